"""The source `netsim`: simulated brain signals (Smith et al., 2011), as one table each, in order of time."""

import numpy as np
from numpy.random import Generator

from continent_bench.answers import from_edges
from continent_bench.settings.schema import Experiment
from continent_bench.sources.downloads import verified
from continent_bench.sources.origins._families import Family, in_standard_deviations
from continent_bench.sources.source import Recording, Run

SIZES = {str(number): {3: 15, 11: 10, 17: 10}.get(number, 5) for number in range(1, 28, 2)}


class NetSim(Family):
    def load(self, design: Experiment, run: Run, rng: Generator) -> Recording:
        rows_file, truth_file = map(verified, self.public_files(design, run))
        rows = np.loadtxt(rows_file, delimiter=",", skiprows=1)
        links = np.loadtxt(truth_file, delimiter=",", dtype=int)
        edges = [(cause, effect) for effect, cause, _delay in links if cause != effect]
        return Recording([in_standard_deviations(rows)], from_edges(edges, run.d))

    def every_member(self, design: Experiment) -> dict[str, int]:
        return SIZES

    def public_files(self, design: Experiment, run: Run) -> list[str]:
        number = self.member(design, run)
        return [f"netsim/timeseries{number}.csv", f"netsim/sim{number}_gt_processed.csv"]


SOURCE = NetSim()
