"""The source `pump`: runs of a water circuit with induced faults (SKAB). The seed counts through them."""

import numpy as np
from numpy.random import Generator

from continent_bench.settings.schema import Experiment
from continent_bench.sources.downloads import catalogue, verified
from continent_bench.sources.series import Series, SeriesSource
from continent_bench.sources.source import Cell, Run

NO_SENSORS = ["datetime", "anomaly", "changepoint"]  # the last two are the labels
TOLERANCE = 60  # rows: SKAB allows 60 seconds, and has about a row a second


class Pump(SeriesSource):
    task = "breaks"
    sizes = (8,)

    def load(self, design: Experiment, run: Run, rng: Generator) -> Series:
        import pandas as pd

        table = pd.read_csv(verified(_files()[run.seed]), sep=";")
        rows = table.drop(columns=NO_SENSORS).to_numpy(float)
        labelled = [(0, row) for row in np.flatnonzero(table.changepoint).tolist()]
        return Series([rows], None, break_rows=labelled, tolerance=TOLERANCE)

    def cells(self, design: Experiment, seed: int) -> list[Cell]:
        return super().cells(design, seed) if seed < len(_files()) else []

    def public_files(self, design: Experiment, run: Run) -> list[str]:
        return [_files()[run.seed]]


def _files() -> list[str]:
    return sorted(name for name in catalogue() if name.startswith("pump/"))


SOURCE = Pump()
