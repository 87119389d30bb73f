"""The share of true edges that are predicted."""

from continent_bench.scoring.case import Case
from continent_bench.scoring.measures._edges import share


def score(case: Case) -> float | None:
    found = sum((truth & graph).sum() for truth, graph in case.pairs)
    true = sum(truth.sum() for truth, _ in case.pairs)
    return share(found, true)
