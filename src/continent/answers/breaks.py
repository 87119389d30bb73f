"""Around each lasting change inside an episode: where it ends, and which levels moved with it."""

from typing import NamedTuple

import numpy as np

from continent.core.findings import Break
from continent.core.network import Array
from continent.model.constants import CHANCE
from continent.stream.stream import Stream

UNDONE = 0.5  # of a break's amount: the next break ends it if no more is left


class Placed(NamedTuple):
    found: Break
    end: int | None  # the row of the panel from which it is undone
    levels: dict[int, tuple[float, float]]  # by variable that moved there: its plain means before and after
    rows: int  # on each side, of which those are the means
    after: float  # the variable's own mean in them
    unsure: list[int]  # its neighbours by a toss-up, of which the break may be one's


def placed(stream: Stream) -> list[Placed]:
    """By episode, and then in order of time."""
    findings, panel = stream.findings, stream.findings.panel
    if not findings.breaks:
        return []
    assert panel.timeline
    episodes, directions = panel.timeline.episodes, findings.all_directions()
    in_order = sorted(findings.breaks, key=lambda own: (episodes[own.row], own.row, own.variable))
    answers = []
    for found in in_order:
        rows = np.flatnonzero(episodes == episodes[found.row])
        own = [other for other in in_order if other.variable == found.variable and rows[0] <= other.row <= rows[-1]]
        cuts = [rows[0], *(other.row for other in own), rows[-1] + 1]
        k = own.index(found)
        count = int(min(found.row - cuts[k], cuts[k + 2] - found.row))
        before, after = panel.rows[found.row - count : found.row], panel.rows[found.row : found.row + count]
        is_number = ~panel.categories & ~np.isnan(before).all(axis=0) & ~np.isnan(after).all(axis=0)
        moved = [j for j in np.flatnonzero(is_number).tolist() if _has_moved(before[:, j], after[:, j])]
        levels = {j: (float(np.nanmean(before[:, j])), float(np.nanmean(after[:, j]))) for j in moved}
        end = own[k + 1].row if own[k + 1 :] and _undoes(own[k + 1], found) else None
        toss_ups = [edge for edge, firmness in directions.items() if found.variable in edge and not firmness.is_firm]
        unsure = {j for edge in toss_ups for j in edge} | (
            {found.cause} if (found.cause, found.variable) not in directions else set()
        )
        others = sorted(j for j in unsure if j is not None and j != found.variable)
        answers.append(Placed(found, end, levels, count, float(np.nanmean(after[:, found.variable])), others))
    return answers


def _undoes(later: Break, found: Break) -> bool:
    if later.kind != found.kind:
        return False
    if found.kind in ("offset", "trend"):
        return abs(found.amount + later.amount) < UNDONE * abs(found.amount)
    return abs(found.amount * later.amount - 1) < UNDONE * abs(found.amount - 1)


def _has_moved(before: Array, after: Array) -> bool:
    """By far more than rows with that autocorrelation would by chance."""
    before, after = before[~np.isnan(before)], after[~np.isnan(after)]
    unit = np.ptp(np.append(before, after)) or 1.0
    noise = np.append(before - before.mean(), after - after.mean()) / unit
    carried = max(noise[1:] @ noise[:-1] / (noise @ noise or 1.0), 0)
    variance = noise.var() * (1 + carried) / (1 - carried) * (1 / len(before) + 1 / len(after))
    return bool(((after.mean() - before.mean()) / unit) ** 2 > (CHANCE - 2) ** 2 * variance)
