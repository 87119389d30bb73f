"""The number of true edges that are found, and whose delay can be judged."""

from continent_bench.scoring.case import Case
from continent_bench.scoring.measures._time import count_delays


def score(case: Case) -> float | None:
    counts = count_delays(case)
    return None if counts is None else counts[1]
