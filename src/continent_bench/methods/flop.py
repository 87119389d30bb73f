"""FLOP (Wienöbst, Henckel and Weichwald, 2025; flopsearch) on all rows pooled: a fast search under a linear BIC."""

import numpy as np
from flopsearch import flop
from scipy.special import ndtri
from scipy.stats import rankdata
from sklearn.preprocessing import scale

from continent_bench.answers import Graph, Rows, Unsupported, pooled
from continent_bench.methods._rows import JITTER


def run(
    episodes: list[Rows], seed: int, *, penalty: float = 2.0, restarts: int = 200, normal_scores: bool = False
) -> Graph:
    """The penalty is its makers' advice. The library takes no seed: only enough restarts make its answer the same."""

    def learn(rows: Rows) -> Graph:
        if len(rows) < rows.shape[1]:
            raise Unsupported("it needs as many rows as variables")
        standardised = scale(ndtri(rankdata(rows, axis=0) / (len(rows) + 1)) if normal_scores else rows)
        if np.linalg.matrix_rank(standardised) < rows.shape[1]:  # as where two rare categories coincide
            standardised += JITTER * np.random.default_rng(seed).standard_normal(rows.shape)
        return flop(standardised, penalty, restarts=restarts) != 0

    return pooled(learn, episodes)
