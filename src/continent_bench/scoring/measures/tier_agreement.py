"""The share of directed edges between different tiers that run forwards."""

from continent_bench.scoring.case import Case
from continent_bench.scoring.measures._edges import count_across_tiers, share


def score(case: Case) -> float | None:
    if not case.tiers:
        return None
    right, judged = count_across_tiers(case.graph, case.tiers)
    return share(right, judged)
