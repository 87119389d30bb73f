"""The source `reged`: two small networks of REGED's genes, or all of them."""

import numpy as np
from numpy.random import Generator

from continent_bench.answers import from_edges
from continent_bench.settings.errors import require
from continent_bench.settings.schema import Experiment
from continent_bench.sources.downloads import REGED_FILES, DataError, verified
from continent_bench.sources.source import Pool, Run, Source

GENES = {  # by size; REGED numbers its genes from 1
    5: [22, 29, 65, 711, 995],
    15: [354, 327, 72, 809, 138, 586, 459, 720, 916, 309, 567, 984, 473, 733, 446],
}
ALL_GENES = 999
PARTS = 10  # a file is split into this many disjoint parts, each the size of an episode


class Reged(Source):
    sizes = (*GENES, ALL_GENES)

    def load(self, design: Experiment, run: Run, rng: Generator) -> Pool:
        """A small network pools as many of the parts as there are to be episodes. The whole one takes every row."""
        rows_file, truth_file = self.public_files(design, run)
        rows = np.loadtxt(verified(rows_file))
        all_edges = np.loadtxt(verified(truth_file))
        if rows.shape != (design.reged_rows, ALL_GENES):
            expected = f"{design.reged_rows} rows of {ALL_GENES} genes"
            raise DataError(f"expected {expected} in REGED, got the shape {rows.shape}")

        if run.d == ALL_GENES:
            is_among_genes = all_edges.max(axis=1) <= ALL_GENES  # the next number is the diagnosis
            places = all_edges[is_among_genes].astype(int) - 1
            return Pool(rows, from_edges(places.tolist(), ALL_GENES))

        genes = GENES[run.d]
        edges = [(genes.index(i), genes.index(j)) for i, j in all_edges if i in genes and j in genes]
        columns = np.array(genes) - 1
        parts = np.array(np.split(rows[:, columns], PARTS))
        chosen = rng.choice(parts, sum(design.episodes), replace=False)
        return Pool(np.vstack(list(chosen)), from_edges(edges, run.d))

    def public_files(self, design: Experiment, run: Run) -> list[str]:
        return [REGED_FILES[design.reged_rows], "reged/reged_truth.txt"]

    def check(self, key: str, design: Experiment) -> None:
        require(sum(design.episodes) <= PARTS, f"{key}.episodes", f"at most {PARTS}", design.episodes)


SOURCE = Reged()
