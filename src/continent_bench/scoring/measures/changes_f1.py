"""The F1 of the changed variables, over the cells of episodes by variables."""

from continent_bench.scoring.case import Case


def score(case: Case) -> float | None:
    """To report no change where there is none is exactly right, and scores 1."""
    if case.changes is None or case.true_changes is None:
        return None
    reported = case.changes != 0
    true = case.true_changes != 0
    shared = int((reported & true).sum())
    total = int(reported.sum() + true.sum())
    return 2 * shared / total if total else 1.0
