"""The F1 of the breaks, each with its variable and a row within the tolerance."""

from continent_bench.answers import Break
from continent_bench.scoring.case import Case
from continent_bench.scoring.measures._time import Mark, matched_f1


def score(case: Case) -> float | None:
    if case.breaks is None or case.true_breaks is None:
        return None
    return matched_f1(_marks(case.true_breaks), _marks(case.breaks), case.tolerance)


def _marks(breaks: list[Break]) -> list[Mark]:
    return [((episode, variable), row) for episode, row, variable in breaks]
