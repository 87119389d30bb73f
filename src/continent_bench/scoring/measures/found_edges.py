"""The number of predicted edges. An undirected one counts as both directions."""

from continent_bench.scoring.case import Case


def score(case: Case) -> float:
    return int(case.graph.sum())
