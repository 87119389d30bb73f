"""The area under the precision-recall curve of a method's scores or probabilities."""

import numpy as np

from continent_bench.scoring.case import Case


def score(case: Case) -> float | None:
    """As average precision over the ordered pairs. Pairs with equal scores enter together."""
    ranking = case.scores if case.scores is not None else case.probabilities
    if ranking is None or case.truth is None or not case.truth.any():
        return None
    is_pair = ~np.eye(len(ranking), dtype=bool)
    _, rank = np.unique(-ranking[is_pair], return_inverse=True)
    true = np.bincount(rank, case.truth[is_pair])
    precision = true.cumsum() / np.bincount(rank).cumsum()
    return float(true @ precision / true.sum())
