"""Real mixed tables with no true graph, but with tiers. `dataset` names one."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.random import Generator

from continent_bench.settings.errors import require_among
from continent_bench.settings.schema import Experiment
from continent_bench.sources.downloads import verified
from continent_bench.sources.origins._frames import coded
from continent_bench.sources.source import Recording, Run, Source


@dataclass(frozen=True)
class Table:
    d: int
    by: str = ""  # the column that splits it into episodes
    unordered: Sequence[str] = ()  # columns whose numbers stand for levels
    zero_is_gap: Sequence[str] = ()  # columns that cannot be 0


TABLES = {
    "airfoil-self-noise": Table(6),
    "apple-watch-fitbit": Table(18),
    "auto-mpg": Table(8, unordered=["origin"]),
    "pima-diabetes": Table(9, zero_is_gap=["Glucose", "BloodPressure", "SkinThickness", "Insulin", "BMI"]),
    "student-performance": Table(33),
    "wine-quality": Table(12, by="type"),
}
MISSPELT = {"entropy_setps": "entropy_steps"}  # in the watch file's header, but not in its tiers


class Tables(Source):
    def load(self, design: Experiment, run: Run, rng: Generator) -> Recording:
        import pandas as pd

        known = TABLES[design.dataset]
        rows_file, tiers_file = self.public_files(design, run)
        table = pd.read_csv(verified(rows_file), sep="\t").rename(columns=MISSPELT)
        for name in known.unordered:
            table[name] = table[name].astype(str)
        for name in known.zero_is_gap:
            table[name] = table[name].replace(0, np.nan)
        batches = table.pop(known.by).to_numpy(str) if known.by else np.zeros(len(table))

        rows, categorical = coded(table)
        episodes = [rows[batches == batch] for batch in np.unique(batches)]
        names = list(table.columns)
        tiers = [[names.index(name) for name in tier] for tier in _tiers(verified(tiers_file))]
        return Recording(episodes, None, categorical=categorical, tiers=tiers)

    def public_files(self, design: Experiment, run: Run) -> list[str]:
        return [f"tables/{design.dataset}.txt", f"tables/{design.dataset}.knowledge.txt"]

    def complete(self, key: str, design: Experiment, base: Path) -> None:
        require_among(f"{key}.dataset", [design.dataset], TABLES)
        design.sizes = [TABLES[design.dataset].d]


def _tiers(path: Path) -> list[list[str]]:
    """Tetrad's format has a line per tier, earliest first: its number, perhaps with a star, and then its variables."""
    _, _, rest = path.read_text().partition("addtemporal")
    section, _, _ = rest.partition("forbiddirect")
    return [line.split()[1:] for line in section.splitlines() if line.strip()]


SOURCE = Tables()
