"""DirectLiNGAM (Shimizu et al., 2011; lingam) on all rows pooled. An edge's score is its standardised weight."""

import numpy as np
from lingam import DirectLiNGAM
from sklearn.preprocessing import scale

from continent_bench.answers import Answer, Rows, Unsupported


def run(episodes: list[Rows], seed: int) -> Answer:
    rows = np.vstack(episodes)
    varies = np.ptp(rows, axis=0) > 0
    if len(rows) <= varies.sum():
        raise Unsupported("its lasso needs more rows than variables")
    matrix = DirectLiNGAM(random_state=seed).fit(scale(rows[:, varies])).adjacency_matrix_
    weights = np.zeros((len(varies), len(varies)))
    weights[np.ix_(varies, varies)] = np.abs(matrix.T)  # lingam writes [effect, cause]
    return Answer([weights > 0], scores=weights)
