"""What the metrics of root causes share."""

from continent_bench.scoring.case import Case


def origin_among_first(case: Case, count: int) -> float | None:
    """Where several variables count as the origin, one is enough. To name no suspect is wrong."""
    if case.suspects is None or case.origins is None:
        return None
    return float(not set(case.origins).isdisjoint(case.suspects[:count]))
