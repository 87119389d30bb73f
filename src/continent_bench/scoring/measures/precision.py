"""The share of predicted edges that are true."""

from continent_bench.scoring.case import Case
from continent_bench.scoring.measures._edges import share


def score(case: Case) -> float | None:
    right = sum((truth & graph).sum() for truth, graph in case.pairs)
    predicted = sum(graph.sum() for _, graph in case.pairs)
    return share(right, predicted)
