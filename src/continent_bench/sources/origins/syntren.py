"""The source `syntren`: simulated gene expression (Van den Bulcke et al., 2006), in the ten sets of GraN-DAG."""

import numpy as np
from numpy.random import Generator

from continent_bench.settings.schema import Experiment
from continent_bench.sources.downloads import verified
from continent_bench.sources.origins._families import Family, in_standard_deviations
from continent_bench.sources.source import Recording, Run

FILE = "syntren/syntren_p20.zip"


class SynTReN(Family):
    def load(self, design: Experiment, run: Run, rng: Generator) -> Recording:
        number = self.member(design, run)
        with np.load(verified(FILE)) as arrays:
            rows, truth = arrays[f"syntren/data{number}"], arrays[f"syntren/DAG{number}"]
        return Recording([in_standard_deviations(rows)], truth > 0)

    def every_member(self, design: Experiment) -> dict[str, int]:
        return {str(number): 20 for number in range(1, 11)}

    def public_files(self, design: Experiment, run: Run) -> list[str]:
        return [FILE]


SOURCE = SynTReN()
