"""How much an edge does while the other parents stay: its sign, its size in the user's units, and an interval.

The mechanism says which contrast is worth giving, and the regression gives it.
"""

from collections.abc import Hashable
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np
from scipy.spatial.distance import cdist

from continent.answers import groups, terms
from continent.answers.least_squares import UNKNOWN, Estimate
from continent.answers.mechanisms import FittedMechanism
from continent.answers.regression import Regression, Timing, of_mechanism
from continent.core.network import Array
from continent.core.tuning import TUNING
from continent.data.wild import without_slips
from continent.stream.stream import Stream

BULK = np.linspace(0.025, 0.975, 20)  # the quantiles of a cause at which its curve is read; its ends are least sure


class Size(NamedTuple):
    estimate: Estimate
    sign: int | None  # 0 if it is not monotone; None if either end is a category of more than two levels
    level: int = -1  # of a categorical effect
    pair: tuple[float, float] | None = None  # the values of the cause that are compared; None for the mean slope
    either_way: bool = False  # other causes decide whether the effect rises or falls
    timing: Timing = "at once"
    as_recorded: float | None = None  # the mechanism's own slope, where that has the other sign


class Sizes:
    """Of the edges into one mechanism."""

    def __init__(self, stream: Stream, mechanism: FittedMechanism) -> None:
        self.stream, self.mechanism, panel = stream, mechanism, mechanism.panel
        named = groups.groups_of(panel, stream.columns)
        self._groups = {
            name: own for name, own in named.items() if name != stream.columns.time or panel.moments is not None
        }
        self._regressions = cache(self._regression)
        self._lasting: dict[int, Regression] = {}
        self.of = cache(self._size)

    def response(self, cause: int, first: Array, second: Array) -> Array | None:
        """By row: what a lasting move of the cause does, from the first of the `causes` to the second.

        None where the rows are independent, for the mechanism then says so itself.
        """
        timing = self.of(cause).timing
        if cause not in self._lasting:
            return None
        before, after = (dict(zip(self.mechanism.parents, own.T)) for own in (first, second))
        return self._lasting[cause].response(before, after, timing)

    def _regression(self, held: tuple[Hashable, ...], is_timed: bool, level: int) -> Regression:
        own, panel = self.mechanism, self.mechanism.panel
        grouped = groups.Grouped({name: self._groups[name] for name in held}, {}, [])
        counted = [rows for name, rows in self._groups.items() if name not in held]
        outcome = np.where(panel.observed[:, own.column], own.outcomes(panel.rows[:, own.column])[:, level], np.nan)
        outcome = without_slips(outcome)
        fixed = [*grouped.held.values(), *groups.stretches(self.stream, panel, own.column)]
        delays = {cause: lags for cause, lags in own.delays.items() if cause != own.column}
        own_lags = tuple(sorted(own.delays.get(own.column, ()))) if is_timed else ()
        term = of_mechanism(own, level, own.parents, True)
        clusters, timed = [*grouped.clusters, *counted], delays if is_timed or delays else None
        return Regression(panel, outcome, own.keep, own.parents, fixed, clusters, timed, own_lags, term, self._knots)

    @cached_property
    def _curves(self) -> dict[int, "_Curve"]:
        return {cause: _Curve(self.mechanism, cause) for cause in self.mechanism.parents}

    @cached_property
    def _knots(self) -> dict[int, Array]:
        """The regression bends at each value of a number that is to be compared with another."""
        compared = {cause: own for cause, own in self._curves.items() if len(own.points) > 2 and not own.sign}
        return {cause: np.array(own.largest.pair) for cause, own in compared.items()}

    def _size(self, cause: int) -> Size:
        own, panel, curve = self.mechanism, self.mechanism.panel, self._curves[cause]
        if len(curve.points) < 2:
            return Size(UNKNOWN, None)
        held = tuple(groups.grouped(self._groups, [panel.rows[:, cause]], own.keep).held) if self._groups else ()
        is_timed = panel.is_in_time and not panel.cycles[cause]
        if curve.sign is None:
            return self._contrast(self._regressions(held, is_timed, curve.largest.level), cause)._replace(sign=None)

        regression = self._regressions(held, is_timed, -1)
        if not regression.rows or np.ptp(regression.values(cause)) == 0:
            return Size(UNKNOWN, None)
        is_dependent = bool(held or own.delays) or (is_timed and bool(regression.autocorrelation))
        if is_dependent:
            self._lasting[cause] = regression
        if not curve.sign and (not is_dependent or curve.largest.either_way or _turns(regression, cause, curve)):
            return self._contrast(regression, cause)
        found, timing = regression.contrast(terms.slope(cause))
        slope = float(np.diff(curve.means[[0, -1], :, -1].mean(axis=1))[0] / np.ptp(curve.points))
        as_recorded = slope if curve.sign * found.size < 0 else None
        return Size(found, int(np.sign(np.nan_to_num(found.size))), timing=timing, as_recorded=as_recorded)

    def _contrast(self, regression: Regression, cause: int) -> Size:
        largest = self._curves[cause].largest
        if not regression.rows:
            return Size(UNKNOWN, 0)
        assert largest.pair
        move = terms.between(cause, *largest.pair)
        move = _either_way(self.mechanism, largest.level, move) if largest.either_way else move
        found, timing = regression.contrast(move)
        if found.size < 0 and not largest.either_way:
            return largest._replace(estimate=found.times(-1), pair=largest.pair[::-1], timing=timing)
        return largest._replace(estimate=found, timing=timing)


class _Curve:
    """What the mechanism makes of one cause: its `means`, by point, row and level."""

    def __init__(self, mechanism: FittedMechanism, cause: int) -> None:
        k, is_category = mechanism.parents.index(cause), mechanism.panel.categories[cause]
        self.points = np.unique(mechanism.causes[:, k]) if is_category else _bulk(np.sort(mechanism.causes[:, k]))
        self.means, self._has_levels = mechanism.along(k, self.points), mechanism.levels > 2
        is_unordered = self._has_levels or (is_category and len(self.points) > 2)
        self.sign = None if is_unordered else sign_of(self.means[:, :, -1])

    @cached_property
    def largest(self) -> Size:
        """The two values of the cause, and the level of the effect, that differ most. It has no estimate yet."""
        levels = self.means if self._has_levels else self.means[:, :, -1:]
        gaps = np.stack([cdist(own, own, "cityblock") for own in levels.transpose(2, 0, 1)], axis=2)
        gaps[np.tril_indices(len(self.points))] = -1
        first, second, level = (int(place) for place in np.unravel_index(gaps.argmax(), gaps.shape))
        level = level if self._has_levels else -1
        steps = self.means[second, :, level] - self.means[first, :, level]
        either_way = bool(abs(steps.mean()) < TUNING.shared_sign * np.abs(steps).mean())
        return Size(UNKNOWN, 0, level, (self.points[first], self.points[second]), either_way)


def sizes_of(stream: Stream, mechanism: FittedMechanism) -> Sizes:
    """Many contexts share a mechanism."""
    known = stream.derived(_known)
    return known[mechanism] if mechanism in known else known.setdefault(mechanism, Sizes(stream, mechanism))


def _known(stream: Stream) -> dict[FittedMechanism, Sizes]:
    return {}


def _either_way(mechanism: FittedMechanism, level: int, move: terms.Move) -> terms.Move:
    """Each row counts with the sign that the mechanism gives its move."""

    def signed(rows: terms.Values) -> tuple[terms.Values, terms.Values, Array]:
        first, second, _ = move(rows)
        causes = (np.column_stack([own.get(j, rows[j]) for j in mechanism.parents]) for own in (first, second))
        before, after = (mechanism.mean(own)[:, level] for own in causes)
        return first, second, np.sign(after - before)

    return signed


def _turns(regression: Regression, cause: int, curve: _Curve) -> bool:
    """Does the regression confirm both a rise and a fall? Slow noise gives a mechanism bends that are not there."""
    means = curve.means[:, :, -1].mean(axis=1)
    rises = np.triu(means - means[:, None])
    ends = [curve.points[list(np.unravel_index(place, rises.shape))] for place in (rises.argmax(), rises.argmin())]
    rise, fall = (regression.contrast(terms.between(cause, *own))[0] for own in ends)
    return rise.low > 0 > fall.high


def _bulk(ordered: Array) -> Array:
    """Recorded values that span most rows. Where nearly all rows share one value, they span the distinct ones."""
    points = np.unique(terms.quantiles(ordered, BULK))
    return points if len(points) > 1 else np.unique(terms.quantiles(np.unique(ordered), BULK))


def sign_of(means: Array) -> int:
    """Of a curve, or of one for each row. The means are by point first."""
    steps = np.diff(means, axis=0)
    rise, fall = steps[steps > 0].sum(), -steps[steps < 0].sum()
    return int(np.sign(rise - fall)) if max(rise, fall) > TUNING.monotone * (rise + fall) else 0
