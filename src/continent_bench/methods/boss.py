"""BOSS (Andrews et al., 2023; causal-learn) on all rows pooled: a search over causal orders, under a linear BIC."""

import numpy as np
from causallearn.search.PermutationBased.BOSS import boss
from sklearn.preprocessing import scale

from continent_bench.answers import Graph, Rows, each_episode, from_causal_learn


def run(episodes: list[Rows], seed: int, *, penalty: float = 2.0) -> Graph:
    """A parameter costs `penalty` times log n. The default is the library's, and 0.5 is the plain BIC."""

    def learn(rows: Rows) -> Graph:
        found = boss(scale(rows), parameters={"lambda_value": penalty}, verbose=False)
        return from_causal_learn(found.graph)

    [answer] = each_episode(learn, [np.vstack(episodes)])
    return answer.graphs[0]
