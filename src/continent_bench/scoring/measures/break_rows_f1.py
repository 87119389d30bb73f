"""The F1 of the breaks' rows within the tolerance, whatever their variables."""

from continent_bench.scoring.case import Case
from continent_bench.scoring.measures._time import events, matched_f1


def score(case: Case) -> float | None:
    true = case.true_break_rows if case.true_breaks is None else events(case.true_breaks, case.tolerance)
    reported = case.break_rows if case.breaks is None else events(case.breaks, case.tolerance)
    if true is None or reported is None:
        return None
    return matched_f1(true, reported, case.tolerance)
