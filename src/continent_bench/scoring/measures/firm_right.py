"""The share of firm edges that are true or, where only tiers are known, that run forwards."""

from continent_bench.scoring.case import Case
from continent_bench.scoring.measures._edges import count_firm, share


def score(case: Case) -> float | None:
    counts = count_firm(case)
    if counts is None:
        return None
    right, judged = counts
    return share(right, judged)
