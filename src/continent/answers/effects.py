"""The total effect of a cause on an outcome: one regression on all recorded rows, with or without an edge.

`effect` is the whole way. `adjustment.py` says which columns are held equal, and `groups.py` which groups.
"""

from collections.abc import Collection, Hashable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import networkx as nx
import numpy as np

from continent.answers import groups, terms
from continent.answers.adjustment import Adjustment, adjustment, comes_first, delays_towards
from continent.answers.least_squares import Estimate
from continent.answers.mechanisms import Mechanisms
from continent.answers.questions import columns_of, compared, held_equal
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
    plain: float
    grouped: groups.Grouped
    determining: list[int]
    is_staggered: bool
    is_disputed: bool  # the outcome is firmly found, or was given, to come first

    @property
    def is_share(self) -> bool:
        recorded = self.crude.outcome[self.crude.keep]
        return bool(recorded.min() >= 0 and recorded.max() <= 1)

    @property
    def estimate(self) -> Estimate:
        """It spans all readings. A share cannot move by more than all of it."""
        others = [own.estimate for own in self.others] + ([self.as_series] if self.as_series else [])
        spanned = self.first.estimate.spanning(*others)
        return spanned.clipped(1) if self.is_share and self.pair is not None else spanned


def effect(stream: Stream, cause: Hashable, outcome: Hashable, values: Sequence[Any] | None, adjust: Any) -> Estimated:
    panel, i, j = columns_of(stream, cause, outcome)
    keep = panel.complete([i, j])
    crude = Regression(panel, panel.rows[:, j], keep, [i], is_bent=())
    _check_rows(crude, f"{outcome!r} beside different values of {cause!r}")
    pair = compared(stream, i, crude.values(i), values)
    crude = crude if pair is None else replace(crude, knots={i: pair}, is_bent=None)
    move = plain_move = terms.slope(i) if pair is None else terms.between(i, *pair)

    # Hold equal what comes before the cause, and the groups that the rows come in.
    sides = adjustment(stream, panel, keep, i, j) if adjust is None else Adjustment(held_equal(stream, adjust, (i, j)))
    grouped = groups.of_effect(stream, panel, keep, i, [j, *sides.later], sides.determining)
    variables, fixed = [i, *sides.before, *sides.open], [*grouped.held.values()]
    regression = replace(crude, variables=variables, fixed=fixed, clusters=grouped.clusters, is_bent=None)

    # A staggered treatment gets an effect for each cohort and duration. Any other may act over time.
    by_cell = groups.staggered(panel, keep, i) if len(grouped.held) > 1 else None
    if by_cell is not None and pair is not None:
        regression, move = replace(regression, panel=by_cell), terms.on_the_treated(i, np.sign(pair[1] - pair[0]))
        in_time = None
    else:
        regression, in_time = _in_order(stream, regression, i, j, sides.held)
    _check_rows(regression, f"{outcome!r} and all that is held equal, beside different values of {cause!r}")
    regression = _simplest(regression, move, sides.later)

    found, timing = regression.contrast(move, sides.later)
    if not np.isfinite(found).all():
        raise InputError(f"{cause!r} does not vary once all else is held equal; name fewer columns to adjust for")
    as_series = in_time.contrast(move, sides.later)[0] if in_time and regression.autocorrelation else found
    others, deciding = _other_readings(regression, move, found, sides)
    return Estimated(
        *(i, j, pair, crude, regression, Reading(sides.held, found), timing, others, deciding),
        as_series=None if found.is_near(as_series.size) else as_series,
        plain=crude.size(plain_move),
        grouped=grouped,
        determining=[k for k in sides.determining if stream.variables[k] not in grouped.counted],
        is_staggered=by_cell is not None,
        is_disputed=comes_first(stream, j, i),
    )


def _check_rows(regression: Regression, needed: str) -> None:
    if regression.rows < MIN_ROWS or np.ptp(regression.values(regression.variables[0])) == 0:
        raise InputError(f"too few rows have {needed}")


def _in_order(
    stream: Stream, regression: Regression, i: int, j: int, held: list[int]
) -> tuple[Regression, Regression | None]:
    """Where time is only assumed, it moves no estimate unless the cause has a delay. It then gives a second reading."""
    panel, graph, own = regression.panel, stream.findings.causal_graph(), stream.derived(Mechanisms).of(j, None)
    timeless = replace(regression, mechanism=of_mechanism(own, -1, regression.variables, is_timed=False))
    if not panel.is_in_time or i not in graph or panel.cycles[i]:
        return timeless, None
    delays, own_lags = delays_towards(graph, i, j, held)
    timed = replace(regression, delays=delays, mechanism=of_mechanism(own, -1, regression.variables, is_timed=True))
    if nx.has_path(graph, i, j):  # or else the outcome's own past and its breaks may be just the effect
        timed = replace(timed, own_lags=own_lags, fixed=[*timed.fixed, *groups.stretches(stream, panel, j)])
    return (timed, None) if panel.order != "assumed" or i in delays else (timeless, timed)


def _simplest(bent: Regression, move: terms.Move, without: Collection[int]) -> Regression:
    """The cause is a line, unless its bends pay by Akaike's criterion. A few groups may afford no bends at all."""
    cause = bent.variables[0]
    mechanism = None if bent.mechanism is None or cause in bent.mechanism.lags else bent.mechanism
    choices = [replace(bent, is_bent=set(bent.variables) - {cause}, mechanism=mechanism), bent]
    choices += [replace(bent, is_bent=(), mechanism=None)] if bent.clusters else []
    worth = choices[-1].design_effect(move, without) if bent.clusters else 1.0
    return min(choices, key=lambda own: own.aic(without, worth))


def _other_readings(
    regression: Regression, move: terms.Move, first: Estimate, sides: Adjustment
) -> tuple[list[Reading], list[int]]:
    """With all open columns held equal, with none, and with those on the other side that push the effect one way."""
    is_open, later = set(sides.open), set(sides.later)
    here, crude = regression.size(move, later), regression.size(move, is_open)
    shifts = {k: regression.size(move, later ^ {k}) - here for k in is_open}
    material = {k for k in is_open if not first.is_near(first.size + shifts[k])}
    pushing = [{k for k in material if sign * shifts[k] > 0} for sign in (1, -1)]

    readings = []
    for without in dict.fromkeys(map(frozenset, [is_open, (), *(later ^ own for own in pushing)])):
        other = first if without == later else regression.contrast(move, without)[0]
        if np.isfinite(other).all() and not first.is_near(other.size):
            readings.append(Reading(sorted({*sides.before, *is_open} - without), other))

    weights = {k: max(abs(shifts[k]), abs(regression.size(move, is_open - {k}) - crude)) for k in is_open if readings}
    ranked = sorted(weights, key=lambda k: -weights[k])
    return readings, ranked[:1] + [k for k in ranked[1:] if not first.is_near(first.size + weights[k])]
