"""The Tübingen pairs, each as a single episode. The seed counts through them."""

import numpy as np
from numpy.random import Generator

from continent_bench.answers import from_edges
from continent_bench.settings.schema import Experiment
from continent_bench.sources.downloads import catalogue, verified
from continent_bench.sources.source import Cell, Recording, Run, Source

META = "tuebingen/pairmeta.txt"  # by pair: the cause's first and last column, the effect's, and a weight
PREFIX = "tuebingen/pair0"  # a pair's number follows
PAIR = 2


class Tuebingen(Source):
    sizes = (PAIR,)
    least_size = PAIR

    def load(self, design: Experiment, run: Run, rng: Generator) -> Recording:
        file = _pairs()[run.seed]
        number = int(file.removeprefix(PREFIX).removesuffix(".txt"))
        meta = {int(line[0]): line[1:] for line in np.loadtxt(verified(META))}
        cause_column, _, effect_column, _, weight = meta[number]
        columns = [int(cause_column) - 1, int(effect_column) - 1]
        rows = np.loadtxt(verified(file), usecols=columns)
        return Recording([rows], from_edges([(0, 1)], PAIR), weight=float(weight))

    def cells(self, design: Experiment, seed: int) -> list[Cell]:
        return super().cells(design, seed) if seed < len(_pairs()) else []

    def public_files(self, design: Experiment, run: Run) -> list[str]:
        return [_pairs()[run.seed], META]


def _pairs() -> list[str]:
    return sorted(name for name in catalogue() if name.startswith(PREFIX))


SOURCE = Tuebingen()
