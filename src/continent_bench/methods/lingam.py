"""Multi-group DirectLiNGAM (lingam): one causal order, and a graph per episode."""

import numpy as np
from lingam import DirectLiNGAM, MultiGroupDirectLiNGAM

from continent_bench.answers import Answer, Rows


def run(episodes: list[Rows], seed: int) -> list[Answer]:
    if len(episodes) == 1:
        matrices = [DirectLiNGAM(random_state=seed).fit(episodes[0]).adjacency_matrix_]
    else:
        matrices = MultiGroupDirectLiNGAM(random_state=seed).fit(episodes).adjacency_matrices_
    graphs = [np.transpose(matrix) != 0 for matrix in matrices]  # lingam writes [effect, cause]
    return [Answer(graphs, vote=True)]
