"""The source `sockshop`: faults injected into a web shop (Ikram et al., 2022). A seed is an incident."""

from itertools import product

from numpy.random import Generator

from continent_bench.settings.schema import Experiment
from continent_bench.sources.downloads import verified
from continent_bench.sources.incidents import Incident, IncidentSource
from continent_bench.sources.origins._families import part
from continent_bench.sources.source import Cell, Run

FAULTS = list(product(("carts", "catalogue", "orders", "payment", "user"), ("cpu", "mem")))
REPEATS = (4, 5)  # the authors' numbers of each fault's last two runs


class SockShop(IncidentSource):
    sizes = (26,)
    sets_aside = True

    def load(self, design: Experiment, run: Run, rng: Generator) -> Incident:
        """The variables are each service's use of the processor and of memory. Both of the faulty one are right."""
        import pandas as pd

        healthy, incident = (pd.read_csv(verified(name)) for name in self.public_files(design, run))
        columns = [name for name in healthy.columns if name.endswith(("_cpu", "_mem"))]
        (service, _), _ = _incidents(design)[run.seed]
        origins = [place for place, name in enumerate(columns) if name.startswith(f"{service}_")]
        return Incident([table[columns].to_numpy(float) for table in (healthy, incident)], None, origins=origins)

    def cells(self, design: Experiment, seed: int) -> list[Cell]:
        return super().cells(design, seed) if seed < len(_incidents(design)) else []

    def public_files(self, design: Experiment, run: Run) -> list[str]:
        (service, resource), repeat = _incidents(design)[run.seed]
        return [f"sockshop/{service}-{resource}/{repeat}/{name}.csv" for name in ("normal", "anomalous")]


def _incidents(design: Experiment) -> list[tuple[tuple[str, str], int]]:
    return list(product(part(FAULTS, design), REPEATS))


SOURCE = SockShop()
