"""The source `plant`: faults of the simulated Tennessee Eastman process. The seed counts through them."""

import numpy as np
from numpy.random import Generator

from continent_bench.settings.schema import Experiment
from continent_bench.sources.downloads import verified
from continent_bench.sources.incidents import Incident, IncidentSource
from continent_bench.sources.source import Cell, Run

HEALTHY = "plant/d00.dat"  # it alone is stored transposed

# Columns count from 1: 41 measurements, of which 23 to 41 are sampled slowly, and 11 valves.
COLUMNS = [*range(1, 23), *range(42, 53)]
FIRST_SIGNS = {4: (51, 9, 21), 5: (52, 22), 6: (1, 44), 7: (4, 45), 11: (51, 9, 21), 14: (51, 9, 21)}  # by fault
FAULTS = list(FIRST_SIGNS)


class Plant(IncidentSource):
    sizes = (len(COLUMNS),)

    def load(self, design: Experiment, run: Run, rng: Generator) -> Incident:
        healthy, faulty = (np.loadtxt(verified(name)) for name in self.public_files(design, run))
        episodes = [rows[:, np.subtract(COLUMNS, 1)] for rows in (healthy.T, faulty)]
        return Incident(episodes, None, origins=[COLUMNS.index(column) for column in FIRST_SIGNS[FAULTS[run.seed]]])

    def cells(self, design: Experiment, seed: int) -> list[Cell]:
        return super().cells(design, seed) if seed < len(FAULTS) else []

    def public_files(self, design: Experiment, run: Run) -> list[str]:
        return [HEALTHY, f"plant/d{FAULTS[run.seed]:02}.dat"]


SOURCE = Plant()
