"""The total effect of a cause on an outcome: one regression on all recorded rows, with or without an edge.

`effect` is the whole way. `adjustment.py` says which columns are held equal, and `groups.py` which groups.
"""

from collections.abc import Collection, Hashable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import networkx as nx
import numpy as np

from continent.answers import groups, terms
from continent.answers.adjustment import Adjustment, adjustment, as_named, comes_first, delays_towards
from continent.answers.least_squares import UNKNOWN, Estimate
from continent.answers.mechanisms import Mechanisms
from continent.answers.questions import columns_of, compared, held_equal, name_of
from continent.answers.regression import Regression, Timing, of_mechanism
from continent.core.errors import InputError
from continent.core.network import Array
from continent.data.episodes import MIN_ROWS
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
    crude: Regression  # on the cause alone
    regression: Regression
    first: Reading
    timing: Timing
    others: list[Reading]  # those that differ from the first
    deciding: list[int]  # the columns that make them differ, the weightiest first
    as_series: Estimate | None  # if the rows only may be in order of time, and that matters
    detrended: Estimate | None  # with a line in time held equal, if that matters
    plain: float
    grouped: groups.Grouped
    determining: list[int]
    is_rollout: bool  # treated rows are compared with untreated ones only
    is_disputed: bool  # the outcome is firmly found, or was given, to come first

    @property
    def is_share(self) -> bool:
        recorded = self.crude.outcome[self.crude.keep]
        return bool(recorded.min() >= 0 and recorded.max() <= 1)

    @property
    def estimate(self) -> Estimate:
        """It spans all readings. A share cannot move by more than all of it."""
        others = [reading.estimate for reading in self.others]
        others += [reading for reading in (self.as_series, self.detrended) if reading]
        spanned = self.first.estimate.spanning(*others)
        return spanned.clipped(1) if self.is_share and self.pair is not None else spanned


def effect(stream: Stream, cause: Hashable, outcome: Hashable, values: Sequence[Any] | None, adjust: Any) -> Estimated:
    panel, i, j = columns_of(stream, cause, outcome)
    keep = panel.complete([i, j])
    crude = Regression(panel, panel.rows[:, j], keep, [i], is_bent=())
    _check_rows(crude, f"{outcome!r} beside different values of {cause!r}")
    if np.ptp(crude.outcome[keep]) == 0:
        raise InputError(f"{outcome!r} has one value in all rows that have {cause!r}, so no effect can show")
    pair = compared(stream, i, crude.values(i), values)
    crude = crude if pair is None else replace(crude, knots={i: pair}, is_bent=None)
    move = terms.slope(i) if pair is None else terms.between(i, *pair)
    plain = crude.size(move)

    # Hold equal what comes before the cause, and the groups that the rows come in.
    if adjust is None:
        sides = adjustment(stream, panel, keep, i, j)
    else:
        sides = as_named(stream, panel, keep, i, j, held_equal(stream, adjust, (i, j)))
    grouped = groups.of_effect(stream, panel, keep, [i], [j, *sides.after, *sides.open], sides.determining)
    sides = _without_groups(stream, sides, grouped)
    variables, fixed = [i, *sides.before, *sides.open], list(grouped.held.values())
    regression = replace(crude, variables=variables, fixed=fixed, clusters=grouped.clusters, is_bent=None)

    # A treatment that units take up gets an effect for each cohort and duration. Any other may act over time.
    rollout = groups.rollout(panel, keep, i) if len(fixed) > 1 else None
    if rollout and pair is not None:
        regression, in_time = replace(regression, panel=rollout.panel), None
        move = terms.on_the_treated(i, (pair[1] - pair[0]) / rollout.step)
    else:
        regression, in_time = _in_order(stream, regression, i, j, sides.held)
    _check_rows(regression, f"{outcome!r} and all that is held equal, beside different values of {cause!r}")
    regression = _simplest(regression, move, sides.later)
    found, timing = regression.contrast(move, sides.later)
    if not np.isfinite(found).all():
        raise InputError(f"{cause!r} does not vary once all else is held equal; name fewer columns to adjust for")

    # What the data leave open gives further readings.
    others, deciding = _other_readings(regression, move, found, sides)
    as_series = in_time.contrast(move, sides.later)[0] if in_time and regression.autocorrelation else found
    may_trend = adjust is None and stream.columns.time not in grouped.held
    detrended = _detrended(regression, move, sides.later, len(stream.variables)) if may_trend else UNKNOWN
    return Estimated(
        cause=i,
        outcome=j,
        pair=pair,
        crude=crude,
        regression=regression,
        first=Reading(sides.held, found),
        timing=timing,
        others=others,
        deciding=deciding,
        as_series=None if found.is_near(as_series.size) else as_series,
        detrended=None if found.is_near(detrended.size) else detrended,
        plain=plain,
        grouped=grouped,
        determining=sides.determining,
        is_rollout=rollout is not None,
        is_disputed=comes_first(stream, j, i),
    )


def _without_groups(stream: Stream, sides: Adjustment, grouped: groups.Grouped) -> Adjustment:
    """A column that serves as groups needs no other part."""
    before = [j for j in sides.before if j < len(stream.variables) or name_of(stream, j) not in grouped.held]
    determining = [j for j in sides.determining if name_of(stream, j) not in grouped.counted]
    return sides._replace(before=before, determining=determining)


def _check_rows(regression: Regression, needed: str) -> None:
    if regression.rows < MIN_ROWS or np.ptp(regression.values(regression.variables[0])) == 0:
        raise InputError(f"too few rows have {needed}")


def _in_order(
    stream: Stream, regression: Regression, i: int, j: int, held: list[int]
) -> tuple[Regression, Regression | None]:
    """The regression with the order of its rows, and a second one if that order only may be time.

    Where time is only assumed, it moves no estimate unless the cause has a delay.
    """
    panel, graph = regression.panel, stream.findings.causal_graph()
    mechanism = stream.derived(Mechanisms).of(j, None)
    timeless = replace(regression, mechanism=of_mechanism(mechanism, -1, regression.variables, is_timed=False))
    if not panel.is_in_time or i not in graph or panel.cycles[i]:
        return timeless, None
    delays, own_lags = delays_towards(graph, i, j, held)
    term = of_mechanism(mechanism, -1, regression.variables, is_timed=True)
    timed = replace(regression, delays=delays, mechanism=term)
    if nx.has_path(graph, i, j):  # or else the outcome's own past and its breaks may be just the effect
        timed = replace(timed, own_lags=own_lags, fixed=[*timed.fixed, *groups.stretches(stream, panel, j)])
    if panel.order == "assumed" and i not in delays:
        return timeless, timed
    return timed, None


def _simplest(bent: Regression, move: terms.Move, without: Collection[int]) -> Regression:
    """The cause is a line, unless its bends pay by Akaike's criterion. A few groups may afford no bends at all."""
    cause = bent.variables[0]
    mechanism = None if bent.mechanism is None or cause in bent.mechanism.lags else bent.mechanism
    straight_cause = replace(bent, is_bent=set(bent.variables) - {cause}, mechanism=mechanism)
    choices, design_effect = [straight_cause, bent], 1.0
    if bent.clusters:
        all_straight = replace(bent, is_bent=(), mechanism=None)
        choices.append(all_straight)
        design_effect = all_straight.design_effect(move, without)
    return min(choices, key=lambda choice: choice.aic(without, design_effect))


def _detrended(regression: Regression, move: terms.Move, without: Collection[int], clock: int) -> Estimate:
    """The effect with a line in time held equal, if the outcome surely has one. Any two trends go together."""
    panel, variables = regression.panel, regression.variables
    if panel.order != "clock" or clock == panel.rows.shape[1] or clock in variables:
        return UNKNOWN
    is_bent = variables if regression.is_bent is None else regression.is_bent
    with_trend = replace(regression, variables=[*variables, clock], is_bent=is_bent)
    has_trend = with_trend.contrast(terms.slope(clock), without)[0].is_sure
    return with_trend.contrast(move, without)[0] if has_trend else UNKNOWN


def _other_readings(
    regression: Regression, move: terms.Move, first: Estimate, sides: Adjustment
) -> tuple[list[Reading], list[int]]:
    """The readings that differ from the first, and the columns that make them differ, the weightiest first.

    They hold no open column equal, or all, or have those on their other side that push the effect one way.
    """
    undecided, later = frozenset(sides.open), sides.later
    size = regression.size(move, later)
    shifts = {k: regression.size(move, later ^ {k}) - size for k in undecided}
    material = {k for k in undecided if not first.is_near(first.size + shifts[k])}
    raising = {k for k in material if shifts[k] > 0}
    lowering = material - raising

    readings = []
    for without in dict.fromkeys([undecided, frozenset[int](), later ^ raising, later ^ lowering]):
        other = first if without == later else regression.contrast(move, without)[0]
        if np.isfinite(other).all() and not first.is_near(other.size):
            readings.append(Reading(sorted({*sides.before, *undecided} - without), other))
    if not readings:
        return [], []

    unadjusted = regression.size(move, undecided)
    alone = {k: regression.size(move, undecided - {k}) - unadjusted for k in undecided}
    weights = {k: max(abs(shifts[k]), abs(alone[k])) for k in sides.open}
    weightiest, *rest = sorted(weights, key=lambda k: -weights[k])
    return readings, [weightiest] + [k for k in rest if not first.is_near(first.size + weights[k])]
