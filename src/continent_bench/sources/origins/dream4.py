"""The source `dream4`: simulated gene expression under many small perturbations (Marbach et al., 2010)."""

import numpy as np
from numpy.random import Generator

from continent_bench.answers import from_edges
from continent_bench.settings.schema import Experiment
from continent_bench.sources.origins._families import Family, from_r, in_standard_deviations
from continent_bench.sources.source import Recording, Run


class Dream4(Family):
    sets_aside = False

    def load(self, design: Experiment, run: Run, rng: Generator) -> Recording:
        """The networks have cycles. Their files count the genes from 1."""
        rows, links = (np.asarray(from_r(name)) for name in self.public_files(design, run))
        edges = [(int(regulator) - 1, int(target) - 1) for regulator, target, is_edge in links if is_edge]
        return Recording([in_standard_deviations(rows)], from_edges(edges, run.d))

    def every_member(self, design: Experiment) -> dict[str, int]:
        return {"1": 100, "2": 100}

    def public_files(self, design: Experiment, run: Run) -> list[str]:
        return [f"dream4/{prefix}D4_multi_{self.member(design, run)}.RData" for prefix in ("", "G_")]


SOURCE = Dream4()
