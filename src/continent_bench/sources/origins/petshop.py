"""The source `petshop`: a web shop's latency incidents under low traffic (PetShop). The seed counts through them."""

import json
from typing import TYPE_CHECKING

from numpy.random import Generator

from continent_bench.settings.schema import Experiment
from continent_bench.sources.downloads import catalogue, verified
from continent_bench.sources.incidents import Incident, IncidentSource
from continent_bench.sources.source import Cell, Run

if TYPE_CHECKING:
    import pandas as pd

HEALTHY = "petshop/noissue/metrics.csv"
LABEL = "target.json"  # beside each incident's rows; downloads.toml lists the incidents of latency, and no others
LEAST_KNOWN = 0.5  # the share of its healthy values that a service must have


class PetShop(IncidentSource):
    sizes = (34,)

    def load(self, design: Experiment, run: Run, rng: Generator) -> Incident:
        healthy_file, incident_file, label_file = self.public_files(design, run)
        healthy = _latencies(healthy_file)
        services = healthy.columns[healthy.notna().mean() >= LEAST_KNOWN].tolist()
        episodes = [table[services].to_numpy(float) for table in (healthy, _latencies(incident_file))]
        origin = json.loads(verified(label_file).read_text())["root_cause"]["node"]
        return Incident(episodes, None, origins=[services.index(origin)])

    def cells(self, design: Experiment, seed: int) -> list[Cell]:
        return super().cells(design, seed) if seed < len(_folders()) else []

    def public_files(self, design: Experiment, run: Run) -> list[str]:
        folder = _folders()[run.seed]
        return [HEALTHY, f"{folder}metrics.csv", f"{folder}{LABEL}"]


def _latencies(name: str) -> "pd.DataFrame":
    """The average latency of each service. The header's three rows are the service, the metric and the statistic."""
    import pandas as pd

    table = pd.read_csv(verified(name), header=[0, 1, 2], index_col=0)
    return table.xs(("latency", "Average"), axis="columns", level=(1, 2))


def _folders() -> list[str]:
    labels = [name for name in catalogue() if name.startswith("petshop/") and name.endswith(LABEL)]
    return sorted(name.removesuffix(LABEL) for name in labels)


SOURCE = PetShop()
