"""The number of firm edges that could be judged."""

from continent_bench.scoring.case import Case
from continent_bench.scoring.measures._edges import count_firm


def score(case: Case) -> float | None:
    counts = count_firm(case)
    if counts is None:
        return None
    _, judged = counts
    return judged
