"""The source `authors`: the paper's own files. The seed counts through them."""

from itertools import product

import numpy as np
from numpy.random import Generator

from continent_bench.settings.schema import Experiment
from continent_bench.sources.downloads import verified
from continent_bench.sources.source import Cell, Pool, Run, Source, draw_pool

AUTHORS = {  # by mechanism and size: the numbers of the files on which the published runs were made
    ("poly", 5): range(1, 16, 2),
    ("poly", 10): range(17, 30, 2),
    ("poly", 15): range(31, 46, 2),
    ("osc", 5): range(1, 26, 2),
    ("osc", 10): range(27, 50, 2),
    ("osc", 15): range(51, 76, 2),
}
AUTHORS_NOISE = {"poly": "uniform", "osc": "gaussian"}


class Authors(Source):
    sizes = sorted({d for _, d in AUTHORS})
    mechanisms = AUTHORS_NOISE

    def load(self, design: Experiment, run: Run, rng: Generator) -> Pool:
        rows_file, truth_file = self.public_files(design, run)
        rows = np.loadtxt(verified(rows_file), delimiter=",")
        truth = np.loadtxt(verified(truth_file), delimiter=",")
        return draw_pool(rows, truth > 0, design, rng)

    def cells(self, design: Experiment, seed: int) -> list[Cell]:
        cells = []
        for mechanism, d in product(design.mechanisms, design.sizes):
            numbers = AUTHORS.get((mechanism, d), ())
            if seed < len(numbers):
                cells.append(Cell(mechanism, AUTHORS_NOISE[mechanism], d))
        return cells

    def public_files(self, design: Experiment, run: Run) -> list[str]:
        number = AUTHORS[run.mechanism, run.d][run.seed]
        stem = f"authors/{run.mechanism}/data{number}"
        return [f"{stem}.txt", f"{stem}_truth.txt"]


SOURCE = Authors()
