"""What the metrics of delays and breaks share."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from statistics import median_low

from continent_bench.answers import Break, Link
from continent_bench.scoring.case import Case

Mark = tuple[Hashable, int]  # a row, after what a match must share, such as the episode


def count_delays(case: Case) -> tuple[int, int] | None:
    """The true edges that are found with just their true delays, and all true edges that are found."""
    if case.links is None or case.true_links is None:
        return None
    reported = _by_edge(case.links)
    verdicts = [reported[edge] == lags for edge, lags in _by_edge(case.true_links).items() if case.graph[edge]]
    return sum(verdicts), len(verdicts)


def _by_edge(links: list[Link]) -> dict[tuple[int, int], set[int]]:
    lags = defaultdict(set)
    for cause, effect, lag in links:
        lags[cause, effect].add(lag)
    return lags


def matched_f1(true: Iterable[Mark], reported: Iterable[Mark], tolerance: int) -> float:
    """Under the largest one-to-one matching. To report nothing where there is nothing scores 1.

    All windows are equally wide, so it is best for each true row in turn to take the earliest report that is left.
    """
    wanted, left = sorted(true, key=lambda mark: mark[1]), sorted(reported, key=lambda mark: mark[1])
    total = len(wanted) + len(left)
    matches = 0
    for key, row in wanted:
        if near := [mark for mark in left if mark[0] == key and abs(mark[1] - row) <= tolerance]:
            left.remove(near[0])
            matches += 1
    return 2 * matches / total if total else 1.0


def events(breaks: list[Break], tolerance: int) -> list[tuple[int, int]]:
    """Episodes and rows. One event may break several variables, and must not count as several reports.

    So breaks of different variables, within half the tolerance of the first of them, are one event at their median row.
    """
    groups: list[list[Break]] = []
    for found in sorted(breaks):
        last = groups[-1] if groups else []
        is_near = last and last[0].episode == found.episode and found.row - last[0].row <= tolerance / 2
        if is_near and all(other.variable != found.variable for other in last):
            last.append(found)
        else:
            groups.append([found])
    return [(group[0].episode, median_low(found.row for found in group)) for group in groups]
