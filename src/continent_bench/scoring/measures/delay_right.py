"""Of the true edges that are found, the share whose delay is right."""

from continent_bench.scoring.case import Case
from continent_bench.scoring.measures._edges import share
from continent_bench.scoring.measures._time import count_delays


def score(case: Case) -> float | None:
    counts = count_delays(case)
    return None if counts is None else share(*counts)
