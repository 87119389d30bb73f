"""Whether the incident's origin is among the first three suspects."""

from continent_bench.scoring.case import Case
from continent_bench.scoring.measures._suspects import origin_among_first


def score(case: Case) -> float | None:
    return origin_among_first(case, 3)
