"""BOSS (Andrews et al., 2023; causal-learn) on all rows pooled: a search over causal orders, under a linear BIC."""

import numpy as np
from causallearn.score.LocalScoreFunction import local_score_BIC_from_cov
from causallearn.search.PermutationBased.BOSS import boss
from causallearn.utils.PDAG2DAG import pdag2dag
from numpy.typing import NDArray
from sklearn.preprocessing import scale

from continent_bench.answers import Graph, Rows, from_causal_learn, pooled


def run(episodes: list[Rows], seed: int, *, penalty: float = 2.0, starts: int = 10) -> Graph:
    """A parameter costs `penalty` times log n. The default is the library's, and 0.5 is the plain BIC.

    The library starts from the columns' order, where even a collider can trap it. So it gets several starts.
    """
    rng = np.random.default_rng(seed)

    def learn(rows: Rows) -> Graph:
        standardised = scale(rows)
        results = [_search(standardised, rng.permutation(rows.shape[1]), penalty) for _ in range(starts)]
        _, graph = max(results, key=lambda result: result[0])
        return graph

    return pooled(learn, episodes)


def _search(rows: Rows, order: NDArray[np.int64], penalty: float) -> tuple[float, Graph]:
    """The score that is reached from this order, where higher is better, and the equivalence class that has it."""
    ordered = rows[:, order]
    parameters = {"lambda_value": penalty}
    found = boss(ordered, parameters=parameters, verbose=False)

    member = from_causal_learn(pdag2dag(found).graph)
    moments = np.cov(ordered.T, ddof=0), len(rows)
    score = 0.0
    for node, is_parent in enumerate(member.T):
        score += local_score_BIC_from_cov(moments, node, np.flatnonzero(is_parent).tolist(), parameters)

    places = np.argsort(order)
    return score, from_causal_learn(found.graph)[np.ix_(places, places)]
