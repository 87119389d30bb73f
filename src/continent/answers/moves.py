"""How the plain levels moved: from one run of episodes to the next, and at each break."""

from collections.abc import Iterator
from typing import NamedTuple

import networkx as nx
import numpy as np
import pandas as pd

from continent.answers.breaks import has_moved, placed
from continent.answers.mechanisms import Mechanisms
from continent.core.network import Array, Indices
from continent.core.tuning import TUNING
from continent.data.panel import Timeline
from continent.stream.stream import Stream


class Move(NamedTuple):
    variable: int
    before: Indices  # rows of the panel, in order of time
    after: Indices
    is_break: bool
    end: int | None = None  # the row from which its break is undone


def moves(stream: Stream) -> list[Move]:
    """The largest first, in standard deviations of their variables. A switch always moves far, so it comes later.

    The brief ones come last.
    """
    rows = stream.findings.panel.rows

    def rank(move: Move) -> tuple[bool, bool, float]:
        (before, after), values = means(stream, move), pd.Series(rows[:, move.variable])
        return is_brief(len(move.after), len(rows)), values.nunique() == 2, -abs(after - before) / values.std()

    distinct: dict[int, list[Move]] = {}
    for move in sorted([*_between_episodes(stream), *_drifts(stream), *_at_breaks(stream)], key=rank):
        known = distinct.setdefault(move.variable, [])
        if not any(_repeats(move, other) for other in known):
            known.append(move)
    return sorted((move for known in distinct.values() for move in known), key=rank)


def means(stream: Stream, move: Move) -> tuple[float, float]:
    values = stream.findings.panel.rows[:, move.variable]
    return float(np.nanmean(values[move.before])), float(np.nanmean(values[move.after]))


def is_brief(rows: int, total: int) -> bool:
    return rows < TUNING.brief_move * total


def are_in_turn(timeline: Timeline) -> bool:
    """Has each row a time, and does each episode end before another begins?"""
    by_time = timeline.episodes[np.argsort(timeline.stamps.times, kind="stable")]
    are_apart = np.count_nonzero(np.diff(by_time)) < len(np.unique(by_time))
    return bool(are_apart and not np.isnan(timeline.stamps.times).any())


def _repeats(move: Move, other: Move) -> bool:
    """Two breaks that lie close together show the same move."""
    pairs = (move.before, other.before), (move.after, other.after)
    return all(2 * np.isin(own, others).sum() > len(own) for own, others in pairs)


def _at_breaks(stream: Stream) -> Iterator[Move]:
    """Of each break's variable, and of its ancestors and descendants: which of them broke may be in doubt.

    Over a few rows, much moves with the time of day. So a brief break shows only its own step.
    """
    findings = stream.findings
    if not findings.breaks:
        return
    graph = findings.causal_graph()
    for around in stream.derived(placed):
        found = around.found
        before, after = np.arange(found.row - around.rows, found.row), np.arange(found.row, found.row + around.rows)
        if is_brief(around.rows, len(findings.panel.rows)):
            shown = {found.variable} if found.kind == "offset" else set()
        else:
            shown = {found.variable, *nx.ancestors(graph, found.variable), *nx.descendants(graph, found.variable)}
        yield from (Move(j, before, after, True, around.end) for j in around.levels if j in shown)


def _between_episodes(stream: Stream) -> Iterator[Move]:
    """For each changed number, the run of episodes that stands out most, against all before it."""
    findings, panel = stream.findings, stream.findings.panel
    assert panel.timeline
    in_order = _in_order(panel.timeline)
    for variable in np.flatnonzero(findings.changes.any(axis=0) & ~panel.categories).tolist():
        rows = in_order[panel.observed[in_order, variable]]
        numbers = findings.changes[panel.episode[rows], variable]
        run = _run(panel.rows[rows, variable], panel.timeline.episodes[rows], numbers)
        if run is None:
            continue
        move = Move(variable, rows[: run.start], rows[run], False)
        if has_moved(panel.rows[move.before, variable], panel.rows[move.after, variable]) and _is_own(stream, move):
            yield move


def _drifts(stream: Stream) -> Iterator[Move]:
    """A level may move too little in each episode for a change, and far over all. Under selection, that is no news."""
    findings, panel = stream.findings, stream.findings.panel
    evidence = map(findings.evidence, range(len(panel.sizes)))
    if len(panel.sizes) == 1 or not all(own and not own.selected_on for own in evidence):
        return
    assert panel.timeline
    in_order = _in_order(panel.timeline)
    for variable in np.flatnonzero(~findings.changes.any(axis=0) & ~panel.categories).tolist():
        rows = in_order[panel.observed[in_order, variable]]
        values, cuts = panel.rows[rows, variable], np.flatnonzero(np.diff(panel.timeline.episodes[rows])) + 1
        if len(cuts) and np.ptp(values):
            sums = np.cumsum((values - values.mean()) / np.ptp(values))[cuts - 1]
            cut = cuts[np.argmax(sums**2 / (cuts * (len(rows) - cuts)))]
            move = Move(variable, rows[:cut], rows[cut:], False)
            if has_moved(values[:cut], values[cut:], TUNING.chance) and _is_own(stream, move):
                yield move


def _in_order(timeline: Timeline) -> Indices:
    return np.argsort(timeline.stamps.times if are_in_turn(timeline) else timeline.episodes, kind="stable")


def _run(values: Array, episodes: Indices, numbers: Indices) -> slice | None:
    """It begins and ends where the mechanism changes, or ends with the rows."""
    borders = np.append(np.flatnonzero(np.diff(numbers)) + 1, len(values))
    if len(borders) == 1 or not np.ptp(values):
        return None
    centred = (values - values.mean()) / np.ptp(values)
    starts, stops = (borders[side] for side in np.triu_indices(len(borders), 1))
    sums, lengths = np.append(0, np.cumsum(centred)), stops - starts
    explained = (sums[stops] - sums[starts]) ** 2 / (lengths * (1 - lengths / len(values)))
    between = np.sum(pd.Series(centred).groupby(episodes).transform("mean") ** 2)
    best = explained.argmax()
    return slice(starts[best], stops[best]) if explained[best] > TUNING.one_step * between else None


def _is_own(stream: Stream, move: Move) -> bool:
    panel, usual = stream.findings.panel, stream.derived(Mechanisms).of(move.variable, None)
    causes, residuals = usual.causes_in(panel), []
    for rows in (move.before, move.after):
        complete = rows[~np.isnan(causes[rows]).any(axis=1)]
        if not len(complete) or not len(usual.values):
            return False
        residuals.append(np.mean(panel.rows[complete, move.variable] - usual.mean(causes[complete])[:, 0]))
    before, after = means(stream, move)
    return bool((residuals[1] - residuals[0]) / (after - before) > TUNING.own_move)
