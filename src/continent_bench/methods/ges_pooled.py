"""GES (causal-learn) on all rows pooled."""

import numpy as np

from continent_bench.answers import Graph, Rows
from continent_bench.methods import ges


def run(episodes: list[Rows], seed: int, *, score: str = "local_score_BIC") -> Graph:
    [answer] = ges.run([np.vstack(episodes)], seed, score=score)
    return answer.graphs[0]
