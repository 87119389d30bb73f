"""The share of true edges that are called firm."""

from continent_bench.scoring.case import Case
from continent_bench.scoring.measures._edges import share, true_edges


def score(case: Case) -> float | None:
    truth = true_edges(case)
    if case.firm is None or truth is None:
        return None
    return share((case.firm & truth).sum(), truth.sum())
