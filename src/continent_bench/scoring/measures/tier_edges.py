"""The number of directed edges between different tiers."""

from continent_bench.scoring.case import Case
from continent_bench.scoring.measures._edges import count_across_tiers


def score(case: Case) -> float | None:
    if not case.tiers:
        return None
    _, judged = count_across_tiers(case.graph, case.tiers)
    return judged
