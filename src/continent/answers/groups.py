"""The groups that rows come in. Each is held equal, or counts once if the cause is fixed in it."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from continent.core.network import Array, Indices, Mask
from continent.core.tuning import TUNING
from continent.data.columns import Columns
from continent.data.panel import Panel, Timeline
from continent.data.stamps import crossed
from continent.stream.stream import Stream

EPISODES, UNITS, TIMES = "the episode", "the unit", "the time"  # for those that no column names


class Grouped(NamedTuple):
    """Each kind of group by its name, with every row's group."""

    held: dict[Hashable, Indices]
    counted: dict[Hashable, Indices]  # the cause is fixed in them
    unheld: list[Hashable]  # likewise, but they are too few to count

    @property
    def clusters(self) -> list[Indices]:
        kinds = [labels for name, labels in self.held.items() if name != EPISODES]
        many = [labels for labels in kinds if _count(labels) >= TUNING.fewest_clusters]
        return [*self.counted.values(), *many[:1]]


class Rollout(NamedTuple):
    """A treatment that units take up for good."""

    panel: Panel  # in place of the treatment it has each treated row's cell, and 0 in the untreated rows
    step: float  # the value of the treated less that of the untreated


def groups_of(panel: Panel, columns: Columns) -> dict[Hashable, Indices]:
    """By name: the units, the other labels, and the times that they share. Each gives every row's group."""
    assert panel.timeline
    stamps = panel.timeline.stamps
    groups = {columns.units: stamps.units} | dict(zip(columns.groups, stamps.groups.T))
    groups = {name: labels for name, labels in groups.items() if 1 < _count(labels) < len(labels)}
    if not groups:
        return {} if panel.units is None else {UNITS: panel.units}
    return groups | _shared_times(stamps.times, columns)


def _shared_times(times: Array, columns: Columns) -> dict[Hashable, Indices]:
    moments = pd.factorize(times, use_na_sentinel=False)[0]
    return {columns.time or TIMES: moments} if 0 < moments.max() < len(moments) / TUNING.rows_at_once else {}


def of_effect(
    stream: Stream, panel: Panel, keep: Mask, causes: list[int], later: Iterable[int], determining: Iterable[int] = ()
) -> Grouped:
    """The groups of a total effect: the columns of labels, the episodes, and categories that determine the cause.

    Episodes that are slices by something that may be `later` are pooled, since to hold them equal would bias it.
    """
    assert panel.timeline
    episodes, treatments = panel.timeline.episodes, [panel.rows[:, j] for j in causes]
    groups = groups_of(panel, stream.columns)
    are_new = _count(episodes) > 1 and not any(_are_the_same(episodes, labels) for labels in groups.values())
    if are_new and not any(are_slices(panel.rows[:, j], episodes) for j in later):
        groups[EPISODES] = episodes
        if _run_side_by_side(panel.timeline, stream):
            groups |= _shared_times(panel.timeline.stamps.times, stream.columns)
    found = grouped(groups, treatments, keep)

    categories = {stream.variables[j]: pd.factorize(panel.rows[:, j])[0] for j in determining if panel.categories[j]}
    values = _count(treatments[0][keep])  # a category with no more levels is the cause under another name
    finer = {name: labels for name, labels in categories.items() if _count(labels[keep]) > values}
    found.counted.update(grouped(finer, treatments, keep).counted)
    return found


def _run_side_by_side(timeline: Timeline, stream: Stream) -> bool:
    """Are the episodes the units of a panel? A clock that is a variable too is held equal as one, if at all."""
    times = timeline.stamps.times
    if stream.columns.time in stream.variables or np.isnan(times).any():
        return False
    return _count(crossed(timeline.episodes, times)) >= TUNING.rows_at_once * _count(times)


def _count(labels: np.ndarray) -> int:
    return len(pd.unique(labels))


def _are_the_same(first: Indices, second: Indices) -> bool:
    """Do two kinds of label part the rows alike?"""
    return _count(first) == _count(second) == _count(crossed(first, second))


def grouped(groups: Mapping[Any, np.ndarray], causes: Iterable[Array], keep: Mask) -> Grouped:
    """Each kind of group, by whether all the causes vary inside it."""
    found = Grouped({}, {}, [])
    table = pd.DataFrame(dict(enumerate(causes)))[keep]
    for name, labels in groups.items():
        by_group = table.groupby(labels[keep])
        if by_group.ngroups < 2:
            continue
        varies_inside = (by_group.max() > by_group.min()).any()
        if varies_inside.all():
            found.held[name] = labels
        elif by_group.ngroups >= TUNING.fewest_counted:
            found.counted[name] = labels
        else:
            found.unheld.append(name)
    return found


def are_slices(column: Array, episode: Indices) -> bool:
    """Was one table plainly cut at a value of this column? No episode then crosses it, and the rows are dense there."""
    ranges = pd.Series(column).groupby(episode).agg(["min", "max"]).dropna().sort_values(["min", "max"])
    lowest, highest = ranges["min"].to_numpy(), ranges["max"].to_numpy()
    if (lowest == highest).any():
        return False
    reached = np.maximum.accumulate(highest)[:-1]
    cuts = reached[reached <= lowest[1:]]
    return any(are_touching(column[column <= cut], column[column > cut]) for cut in cuts[: TUNING.border_values])


def are_touching(a: Array, b: Array) -> bool:
    """Does one sample take over from the other while both are dense, as two slices of one population do?"""
    if min(len(a), len(b)) < 2:
        return False
    both = np.concatenate([a, b])
    order = np.argsort(both, kind="stable")
    values, borders = both[order], np.flatnonzero(np.diff(order < len(a)))
    below, above = borders - TUNING.border_values, borders + TUNING.border_values
    spans = values[np.minimum(above, len(both) - 1)] - values[np.maximum(below, 0)]
    usual = max(np.median(np.diff(np.sort(side)[:: min(2 * TUNING.border_values, len(side) - 1)])) for side in (a, b))
    return bool(spans.min() <= TUNING.border_gap * usual)


def stretches(stream: Stream, panel: Panel, variable: int) -> list[Indices]:
    """By row: its stretch between the variable's offsets, if that has any. They would pass for carry-over."""
    rows = [found.row for found in stream.findings.breaks if found.variable == variable and found.kind == "offset"]
    searched, timeline = stream.findings.panel.timeline, panel.timeline
    assert searched and timeline
    stretch = np.zeros(len(panel.rows), dtype=np.int64)
    for number, row in enumerate(rows, 1):
        stretch[(timeline.episodes == searched.episodes[row]) & (timeline.places >= searched.places[row])] = number
    return [stretch] if rows else []


def rollout(panel: Panel, keep: Mask, cause: int) -> Rollout | None:
    """The cause as a treatment that some units take up for good, if it is one. Either value may be the treated one."""
    assert panel.timeline
    units = panel.timeline.episodes if panel.units is None else panel.units
    times, treatment = panel.timeline.stamps.times, np.where(keep, panel.rows[:, cause], np.nan)
    values = np.unique(treatment[keep])
    if np.isnan(times).any() or len(values) != 2:
        return None
    for off, on in (values, values[::-1]):
        if (cells := _cells(treatment == on, treatment == off, units, times)) is not None:
            is_cause = np.arange(panel.rows.shape[1]) == cause
            rows = np.where(is_cause, cells[:, None], panel.rows)
            return Rollout(replace(panel, rows=rows, categories=panel.categories | is_cause), on - off)
    return None


def _cells(is_on: Mask, is_off: Mask, units: Indices, times: Array) -> Array | None:
    """By row: its cell from 1 on, or 0 if it is untreated. None if the treatment ever ends, or nothing compares.

    A cell is a cohort at some time since its start, and has an effect of its own. So treated rows are compared with
    untreated ones only (Wooldridge, 2021). Rows with none to compare with, in their unit or at their time, get a gap.
    """
    tick = pd.Series(times).rank(method="dense")
    start = tick.where(is_on).groupby(units).transform("min")
    last_off = tick.where(is_off).groupby(units).transform("max")
    is_comparable = last_off.notna() & pd.Series(is_off).groupby(tick).transform("any")
    is_treated = is_on & is_comparable
    if (last_off > start).any() or not is_treated.any():
        return None
    cohorts = int(np.clip(_count(units[is_treated]) // TUNING.fewest_counted, 1, TUNING.cohorts))
    durations = TUNING.durations if start.nunique() > 1 else 1  # after a common start, one cell gives the same mean
    cohort = _binned(start[is_treated], cohorts)
    duration = _binned((tick - start)[is_treated], durations)
    cells = np.where(is_off & is_comparable, 0.0, np.nan)
    cells[is_treated] = 1 + crossed(cohort, duration)
    return cells


def _binned(values: pd.Series, most: int) -> Indices:
    ranks = values.rank(method="dense").to_numpy(int) - 1
    return ranks * min(most, ranks.max() + 1) // (ranks.max() + 1)
