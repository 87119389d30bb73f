"""Multi-group DirectLiNGAM (lingam): one causal order, and a graph per episode."""

import numpy as np
from lingam import DirectLiNGAM, MultiGroupDirectLiNGAM

from continent_bench.answers import Answer, Rows, Unsupported, from_edges
from continent_bench.methods._rows import jittered


def run(episodes: list[Rows], seed: int) -> list[Answer]:
    """One constant column would make all its scores NaN, and its causal order that of the columns."""
    varies = np.ptp(np.vstack(episodes), axis=0) > 0
    if min(map(len, episodes)) <= varies.sum():
        raise Unsupported("its lasso needs more rows than variables in every episode")
    groups = jittered([rows[:, varies] for rows in episodes], seed)
    if len(groups) == 1:
        matrices = [DirectLiNGAM(random_state=seed).fit(groups[0]).adjacency_matrix_]
    else:
        matrices = MultiGroupDirectLiNGAM(random_state=seed).fit(groups).adjacency_matrices_

    graphs = []
    for rows, matrix in zip(episodes, matrices):
        graph = from_edges([], len(varies))
        graph[np.ix_(varies, varies)] = np.transpose(matrix) != 0  # lingam writes [effect, cause]
        varies_here = np.ptp(rows, axis=0) > 0
        graphs.append(graph & np.outer(varies_here, varies_here))
    return [Answer(graphs, vote=True)]
