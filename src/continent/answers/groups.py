"""The groups that rows come in. Each is held equal, or counts once if the cause is fixed in it."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from continent.core.network import Array, Indices, Mask
from continent.data.columns import Columns
from continent.data.panel import Panel
from continent.data.stamps import crossed
from continent.stream.stream import Stream

FEWEST_COUNTED = 4  # groups in which the cause is fixed; fewer show nothing of how such groups differ
FEWEST_CLUSTERS = 8  # groups that are held equal; from so many on, their rows may be alike in other ways too
AT_ONCE = 4  # rows at each time; with fewer, to hold the time equal would leave little to compare
NEIGHBOURS = 8  # values on each side of a border, whose span says how dense the rows are there
SPARSE = 5  # times the usual span is a gap
COHORTS, DURATIONS = 8, 20  # the most that a staggered treatment's effect may differ by; it bounds the time

EPISODES, UNITS, TIMES = "the episode", "the unit", "the time"  # for those that no column names


class Grouped(NamedTuple):
    held: dict[Hashable, Indices]
    counted: dict[Hashable, Indices]
    unheld: list[Hashable]  # the cause is fixed in them, and they are too few to count

    @property
    def clusters(self) -> list[Indices]:
        many = [own for name, own in self.held.items() if name != EPISODES and len(pd.unique(own)) >= FEWEST_CLUSTERS]
        return [*self.counted.values(), *many[:1]]


def groups_of(panel: Panel, columns: Columns) -> dict[Hashable, Indices]:
    """By name: the units, the other labels, and the times that they share. Each gives every row's group."""
    assert panel.timeline
    stamps = panel.timeline.stamps
    groups = {columns.units: stamps.units} | dict(zip(columns.groups, stamps.groups.T))
    groups = {name: own for name, own in groups.items() if 1 < len(pd.unique(own)) < len(own)}
    if not groups:
        return {} if panel.units is None else {UNITS: panel.units}
    times = pd.factorize(stamps.times, use_na_sentinel=False)[0]
    return groups | ({columns.time or TIMES: times} if 0 < times.max() < len(times) / AT_ONCE else {})


def of_effect(
    stream: Stream, panel: Panel, keep: Mask, cause: int, later: list[int], determining: Iterable[int]
) -> Grouped:
    """Episodes that are slices by something `later` are pooled, since to hold them equal would bias the effect.

    A category that determines the cause is a grouping too.
    """
    assert panel.timeline
    episodes, named = panel.timeline.episodes, groups_of(panel, stream.columns)
    count = len(pd.unique(episodes))
    is_new = not any(crossed(episodes, own).max() + 1 == len(pd.unique(own)) == count for own in named.values())
    if count > 1 and is_new and not any(are_slices(panel.rows[:, j], episodes) for j in later):
        named[EPISODES] = episodes
    found = grouped(named, [panel.rows[:, cause]], keep)
    kinds = {stream.variables[j]: pd.factorize(panel.rows[:, j])[0] for j in determining if panel.categories[j]}
    found.counted.update(grouped(kinds, [panel.rows[:, cause]], keep).counted)
    return found


def grouped(groups: Mapping[Hashable, Indices], causes: Iterable[Array], keep: Mask) -> Grouped:
    found, table = Grouped({}, {}, []), pd.DataFrame(dict(enumerate(causes)))[keep]
    for name, own in groups.items():
        by_group = table.groupby(own[keep])
        if by_group.ngroups < 2:
            continue
        if (by_group.max() > by_group.min()).any().all():
            found.held[name] = own
        elif by_group.ngroups >= FEWEST_COUNTED:
            found.counted[name] = own
        else:
            found.unheld.append(name)
    return found


def are_slices(column: Array, episode: Indices) -> bool:
    """Was one table plainly cut at a value of this column? No episode then crosses it, and the rows are dense there."""
    ranges = pd.Series(column).groupby(episode).agg(["min", "max"]).dropna().sort_values(["min", "max"])
    reached = ranges["max"].cummax().to_numpy()[:-1]
    cuts = reached[(reached <= ranges["min"].to_numpy()[1:]) & (ranges["max"] > ranges["min"]).all()]
    return any(are_touching(column[column <= cut], column[column > cut]) for cut in cuts[:NEIGHBOURS])


def are_touching(a: Array, b: Array) -> bool:
    """Does one take over from the other while both are still dense, as two slices of one population do?"""
    if min(len(a), len(b)) < 2:
        return False
    both = np.concatenate([a, b])
    order = np.argsort(both, kind="stable")
    values, borders = both[order], np.flatnonzero(np.diff(order < len(a)))
    spans = values[np.minimum(borders + NEIGHBOURS, len(both) - 1)] - values[np.maximum(borders - NEIGHBOURS, 0)]
    usual = max(np.median(np.diff(np.sort(side)[:: min(2 * NEIGHBOURS, len(side) - 1)])) for side in (a, b))
    return bool(spans.min() <= SPARSE * usual)


def stretches(stream: Stream, panel: Panel, variable: int) -> list[Indices]:
    """By row: its stretch between the variable's offsets, if that has any. They would pass for carry-over."""
    found = [own.row for own in stream.findings.breaks if own.variable == variable and own.kind == "offset"]
    searched, timeline = stream.findings.panel.timeline, panel.timeline
    assert searched and timeline
    since = [(timeline.episodes == searched.episodes[row]) & (timeline.places >= searched.places[row]) for row in found]
    return [np.max([k * own for k, own in enumerate(since, 1)], axis=0)] if found else []


def staggered(panel: Panel, keep: Mask, cause: int) -> Panel | None:
    """If units take up a treatment for good, at different times: with each treated row's cell in its place.

    A cell is a cohort at some time since its start, and has an effect of its own. So treated rows are compared with
    untreated ones only (Wooldridge, 2021). Rows with none to compare with, in their unit or at their time, get a gap.
    """
    assert panel.timeline
    treatment, units, times = np.where(keep, panel.rows[:, cause], np.nan), panel.units, panel.timeline.stamps.times
    if units is None or np.isnan(times).any() or len(np.unique(treatment[keep])) != 2:
        return None
    rows = pd.DataFrame({"on": treatment == np.nanmax(treatment), "off": treatment == np.nanmin(treatment)})
    rows["time"] = pd.Series(times).rank(method="dense")
    start, last_off = (
        rows.time.where(rows[own]).groupby(units).transform(how) for own, how in (("on", "min"), ("off", "max"))
    )
    if (last_off > start).any() or start.nunique() < 2:
        return None
    is_comparable = last_off.notna() & rows.off.groupby(rows.time).transform("any")
    treated = rows.on & is_comparable
    if not treated.any():
        return None
    cohorts = int(np.clip(len(pd.unique(units[treated])) // FEWEST_COUNTED, 1, COHORTS))
    cells = np.where(rows.off & is_comparable, 0.0, np.nan)
    cells[treated] = 1 + crossed(_binned(start[treated], cohorts), _binned((rows.time - start)[treated], DURATIONS))
    is_cause = np.arange(panel.rows.shape[1]) == cause
    return replace(panel, rows=np.where(is_cause, cells[:, None], panel.rows), categories=panel.categories | is_cause)


def _binned(values: pd.Series, most: int) -> Indices:
    ranks = values.rank(method="dense").to_numpy(int) - 1
    return ranks * min(most, ranks.max() + 1) // (ranks.max() + 1)
