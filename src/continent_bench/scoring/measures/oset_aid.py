"""The share of effects that are wrongly identified by adjusting for the optimal set."""

import gadjid

from continent_bench.scoring.case import Case
from continent_bench.scoring.measures._edges import adjustment_distance

LOWER_IS_BETTER = True


def score(case: Case) -> float | None:
    return adjustment_distance(case, gadjid.oset_aid)
