"""The total effect of a cause on an outcome: one regression on all recorded rows, with or without an edge.

1. `adjustment.py` says which columns are held equal, and `groups.py` which groups.
2. The outcome is regressed on the cause and on those. The cause is a line, unless its bends pay by Akaike's criterion.
3. The effect is the regression's mean contrast over the rows.
4. Where a column may be on either side of the cause, the interval spans the other readings too.
"""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import networkx as nx
import numpy as np

from continent.answers import groups
from continent.answers.adjustment import Adjustment, adjustment, delays_towards
from continent.answers.least_squares import Estimate
from continent.answers.mechanisms import Mechanisms
from continent.answers.questions import columns_of, compared, held_equal
from continent.answers.regression import Move, Regression, Timing, of_mechanism
from continent.answers.terms import neighbours
from continent.core.errors import InputError
from continent.core.network import Array, Mask
from continent.data.episodes import MIN_ROWS
from continent.data.panel import Panel
from continent.stream.stream import Stream


class Reading(NamedTuple):
    held: list[int]
    estimate: Estimate


@dataclass(frozen=True)
class Estimated:
    """All that is known of an effect, by column numbers. A clock has the number after the last variable's."""

    cause: int
    outcome: int
    pair: Array | None  # the two values that are compared; None for the mean slope
    seen: Array  # the cause's values
    first: Reading
    others: list[Reading]  # those that differ from it
    deciding: list[int]  # the columns that make them differ, the weightiest first
    as_series: Estimate | None  # if the rows only may be in order of time, and that matters
    plain: float
    rows: int
    grouped: groups.Grouped
    determining: list[int]
    timing: Timing
    lags: tuple[int, ...]
    is_bent: bool
    is_staggered: bool
    is_share: bool
    is_disputed: bool  # the outcome is firmly found, or was given, to come first

    @property
    def estimate(self) -> Estimate:
        spanned = self.first.estimate.spanning(*(own.estimate for own in self.others), *filter(None, [self.as_series]))
        return self.possible(spanned)

    def possible(self, found: Estimate) -> Estimate:
        """A share cannot move by more than all of it."""
        return Estimate(*np.clip(found, -1, 1).tolist()) if self.is_share and self.pair is not None else found


def effect(stream: Stream, cause: Hashable, outcome: Hashable, values: Sequence[Any] | None, adjust: Any) -> Estimated:
    panel, i, j = columns_of(stream, cause, outcome)
    keep = panel.observed[:, [i, j]].all(axis=1)
    if keep.sum() < MIN_ROWS or np.ptp(panel.rows[keep, i]) == 0:
        raise InputError(f"too few rows have {outcome!r} beside different values of {cause!r}")
    pair = compared(stream, i, panel.rows[keep, i], values)
    sides = (
        adjustment(stream, panel, keep, i, j)
        if adjust is None
        else Adjustment(held_equal(stream, adjust, (i, j)), [], set(), [])
    )
    grouped = _grouped(stream, panel, keep, i, j, sides)
    crude = Regression(panel, panel.rows[:, j], keep, [i], is_bent=() if pair is None else None)
    crude = crude if pair is None else replace(crude, knots={i: pair})

    regression, is_staggered, as_series = _regression(stream, crude, i, j, sides, grouped)
    if regression.rows < MIN_ROWS or np.ptp(regression.values(i)) == 0:
        raise InputError(
            f"too few rows have {outcome!r} and all that is held equal beside different values of {cause!r}"
        )
    straight = replace(regression, is_bent=set(regression.variables) - {i})
    straight = (
        replace(straight, mechanism=None) if regression.mechanism and i in regression.mechanism.lags else straight
    )
    regression = min(straight, regression, key=lambda own: own.aic(sides.later))

    move = _treated_move(regression, i, pair) if is_staggered else _move(regression, i, pair)
    found, timing = regression.contrast(move, sides.later)
    if not np.isfinite(found).all():
        raise InputError(f"{cause!r} does not vary once all else is held equal; name fewer columns to adjust for")
    others, deciding = _other_readings(regression, move, found, sides)
    in_time = replace(regression, **as_series) if as_series and regression.is_autocorrelated else None
    other = in_time.contrast(_move(in_time, i, pair), sides.later)[0] if in_time else found

    recorded = panel.rows[keep, j]
    return Estimated(
        *(i, j, pair, panel.rows[keep, i], Reading(sides.held, found), others, deciding),
        as_series=None if found.is_near(other.size) else other,
        plain=crude.size(_move(crude, i, pair)),
        rows=regression.rows,
        grouped=grouped,
        determining=[k for k in sides.determining if stream.variables[k] not in grouped.counted],
        timing=timing,
        lags=(regression.delays or {}).get(i, (0,)),
        is_bent=regression is not straight,
        is_staggered=is_staggered,
        is_share=bool(recorded.min() >= 0 and recorded.max() <= 1),
        is_disputed=_comes_first(stream, j, i),
    )


def _regression(
    stream: Stream, crude: Regression, i: int, j: int, sides: Adjustment, grouped: groups.Grouped
) -> tuple[Regression, bool, dict[str, Any]]:
    """Also whether the treatment is staggered; and if time is only assumed, what would make the regression a series'."""
    panel, graph, variables = crude.panel, stream.findings.causal_graph(), [i, *sides.before, *sides.open]
    regression = replace(
        crude, variables=variables, fixed=[*grouped.held.values()], clusters=grouped.clusters, is_bent=None
    )
    if (cells := _cells(panel, crude.keep, i, grouped)) is not None:
        columns = np.arange(panel.rows.shape[1])
        by_cell = replace(
            panel, rows=np.where(columns == i, cells[:, None], panel.rows), categories=panel.categories | (columns == i)
        )
        return replace(regression, panel=by_cell), True, {}

    delays, own_lags = delays_towards(graph, i, j, sides.held) if i in graph else ({}, ())
    is_movable = panel.is_in_time and i in graph and not panel.cycles[i]
    is_timed = is_movable and (panel.order != "assumed" or i in delays)
    mechanism = of_mechanism(stream.derived(Mechanisms).of(j, None), -1, variables, is_timed)
    acts = is_movable and nx.has_path(graph, i, j)
    fixed = [*regression.fixed, *(stretches(stream, panel, j) if acts and is_timed else [])]
    in_time = {"delays": delays, "own_lags": own_lags if acts else ()} if is_movable else {}
    regression = replace(regression, fixed=fixed, mechanism=mechanism)
    return (replace(regression, **in_time), False, {}) if is_timed else (regression, False, in_time)


def _other_readings(
    regression: Regression, move: Move, first: Estimate, sides: Adjustment
) -> tuple[list[Reading], list[int]]:
    """With all open columns held equal, with none, and with those on the other side that push the effect one way."""
    is_open, later = set(sides.open), sides.later
    here, crude = regression.size(move, later), regression.size(move, is_open)
    shifts = {k: regression.size(move, later ^ {k}) - here for k in sides.open}
    weights = {k: max(abs(shifts[k]), abs(regression.size(move, is_open - {k}) - crude)) for k in sides.open}
    pushing = [
        {k for k in is_open if sign * shifts[k] > 0 and not first.is_near(first.size + shifts[k])} for sign in (1, -1)
    ]
    readings = []
    for without in dict.fromkeys(map(frozenset, [is_open, (), *(later ^ own for own in pushing)])):
        other = first if without == later else regression.contrast(move, without)[0]
        if np.isfinite(other).all() and not first.is_near(other.size):
            readings.append(Reading(sorted({*sides.before, *is_open} - without), other))
    ranked = sorted(is_open, key=lambda k: -weights[k]) if readings else []
    return readings, ranked[:1] + [k for k in ranked[1:] if not first.is_near(first.size + weights[k])]


def stretches(stream: Stream, panel: Panel, variable: int) -> list[np.ndarray]:
    """By row: its stretch between the variable's breaks, if that has any. An offset would pass for carry-over."""
    found = [own.row for own in stream.findings.breaks if own.variable == variable and own.kind == "offset"]
    searched, timeline = stream.findings.panel.timeline, panel.timeline
    assert searched and timeline
    since = [(timeline.episodes == searched.episodes[row]) & (timeline.places >= searched.places[row]) for row in found]
    return [np.max([k * own for k, own in enumerate(since, 1)], axis=0)] if found else []


def _move(regression: Regression, cause: int, pair: Array | None) -> Move:
    values = regression.values(cause)
    if pair is not None:
        return Move(*({cause: np.full(len(values), own)} for own in pair))
    below, above = neighbours(values)
    return Move({cause: below}, {cause: above}, 1 / (above - below))


def _treated_move(regression: Regression, cause: int, pair: Array | None) -> Move:
    """The mean over the treated rows."""
    assert pair is not None
    cells = regression.values(cause)
    return Move({cause: 0 * cells}, {cause: cells}, np.sign(pair[1] - pair[0]) / np.mean(cells > 0))


def _cells(panel: Panel, keep: Mask, cause: int, grouped: groups.Grouped) -> Array | None:
    assert panel.timeline
    stamps, treatment = panel.timeline.stamps, np.where(keep, panel.rows[:, cause], np.nan)
    has_both = len(grouped.held) > 1 and panel.units is not None and not np.isnan(stamps.times).any()
    if not has_both or len(np.unique(treatment[keep])) != 2:
        return None
    assert panel.units is not None
    return groups.staggered(treatment, panel.units, stamps.times)


def _grouped(stream: Stream, panel: Panel, keep: Mask, cause: int, outcome: int, sides: Adjustment) -> groups.Grouped:
    """Episodes that are slices by the outcome, or by what follows, are pooled: to hold them equal would bias it."""
    assert panel.timeline
    episodes, named = panel.timeline.episodes, groups.groups_of(panel, stream.columns)
    unheld = [outcome, *sides.later]
    if episodes.any() and not any(groups.are_slices(panel.rows[:, k], episodes) for k in unheld):
        named[groups.EPISODES] = episodes
    found = groups.grouped(named, [panel.rows[:, cause]], keep)
    kinds = {stream.variables[k]: panel.rows[:, k] for k in sides.determining if panel.categories[k]}
    found.counted.update(groups.grouped(kinds, [panel.rows[:, cause]], keep).counted)
    return found


def _comes_first(stream: Stream, first: int, second: int) -> bool:
    graph = stream.findings.causal_graph()
    if second not in graph or not nx.has_path(graph, first, second):
        return False
    firm = [edge for edge, own in stream.findings.all_directions().items() if own.is_firm]
    same_row = nx.DiGraph([edge for edge in firm if 0 in stream.findings.lags(edge, None)])
    return first in same_row and second in nx.descendants(same_row, first)
