"""Around each change inside an episode: where it ends, and which levels moved with it."""

from typing import NamedTuple

import numpy as np

from continent.core.findings import Break, Edge, Firmness
from continent.core.network import Array, Mask
from continent.core.tuning import TUNING
from continent.stream.stream import Stream


class Placed(NamedTuple):
    found: Break
    end: int | None  # the row of the panel from which it is undone
    levels: dict[int, tuple[float, float]]  # by variable that moved there: its plain means before and after
    rows: int  # on each side, of which those are the means
    held: int  # the rows up to the variable's next break, or to the end of the episode
    unsure: list[int]  # its neighbours by a toss-up, of which the break may be one's


def placed(stream: Stream) -> list[Placed]:
    """The breaks by episode, and then in order of time."""
    findings, panel = stream.findings, stream.findings.panel
    if not findings.breaks:
        return []
    assert panel.timeline
    episodes, directions = panel.timeline.episodes, findings.all_directions()
    in_order = sorted(findings.breaks, key=lambda found: (episodes[found.row], found.row, found.variable))
    answers = []
    for found in in_order:
        first, last = np.flatnonzero(episodes == episodes[found.row])[[0, -1]]
        same_variable = [other for other in in_order if other.variable == found.variable]
        earlier = [other for other in same_variable if first <= other.row < found.row]
        later = [other for other in same_variable if found.row < other.row <= last]
        start = earlier[-1].row if earlier else first
        stop = later[0].row if later else last + 1
        count = int(min(found.row - start, stop - found.row))
        before, after = panel.rows[found.row - count : found.row], panel.rows[found.row : found.row + count]

        end = later[0].row if later and _undoes(later[0], found) else None
        levels = _moved(before, after, panel.categories | panel.cycles)
        held = int(np.ptp(panel.timeline.places[found.row : stop])) + 1  # the panel may hold only some of them
        answers.append(Placed(found, end, levels, count, held, _unsure(found, directions)))
    return answers


def _moved(before: Array, after: Array, has_no_level: Mask) -> dict[int, tuple[float, float]]:
    is_comparable = ~has_no_level & ~np.isnan(before).all(axis=0) & ~np.isnan(after).all(axis=0)
    moved = [j for j in np.flatnonzero(is_comparable).tolist() if has_moved(before[:, j], after[:, j])]
    return {j: (float(np.nanmean(before[:, j])), float(np.nanmean(after[:, j]))) for j in moved}


def _unsure(found: Break, directions: dict[Edge, Firmness]) -> list[int]:
    """A slope that turns round may have left no edge at all. Nothing then says which end is the cause."""
    toss_ups = [edge for edge, firmness in directions.items() if found.variable in edge and not firmness.is_firm]
    neighbours = {j for edge in toss_ups for j in edge}
    if found.cause is not None and (found.cause, found.variable) not in directions:
        neighbours.add(found.cause)
    return sorted(neighbours - {found.variable})


def _undoes(later: Break, found: Break) -> bool:
    if later.kind != found.kind:
        return False
    if found.kind in ("offset", "trend"):
        return abs(found.amount + later.amount) < TUNING.undone * abs(found.amount)
    return abs(found.amount * later.amount - 1) < TUNING.undone * abs(found.amount - 1)


def has_moved(before: Array, after: Array, errors: float = TUNING.chance - 2) -> bool:
    """Has the mean moved by so many standard errors of rows with that autocorrelation?"""
    before, after = before[~np.isnan(before)], after[~np.isnan(after)]
    unit = np.ptp(np.append(before, after)) or 1.0
    noise = np.append(before - before.mean(), after - after.mean()) / unit
    carried = max(noise[1:] @ noise[:-1] / (noise @ noise or 1.0), 0)
    variance = noise.var() * (1 + carried) / (1 - carried) * (1 / len(before) + 1 / len(after))
    return bool(((after.mean() - before.mean()) / unit) ** 2 > errors**2 * variance)
