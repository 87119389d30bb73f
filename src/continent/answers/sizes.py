"""How much an edge does while the other parents stay: its sign, its size in the user's units, and an interval."""

from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np

from continent.answers.answer import EdgeAnswer
from continent.answers.intervals import Correction
from continent.answers.jackknife import Estimate
from continent.answers.supported import Supported, Supports, with_values
from continent.answers.wording import kept, value_of, with_interval
from continent.core.network import Array
from continent.stream.stream import Stream

BULK = np.linspace(0.025, 0.975, 20)  # the quantiles of a cause at which its curve is read; its ends are least sure
MONOTONE = 0.8  # a curve has a sign if this share of its movement goes one way
STEPS = 100  # a row's slope is read across its percentile of the cause, or between its neighbouring values
SHARED = 0.5  # if less of the largest contrast survives the mean over the rows, its direction depends on the row
POINTS = 100  # shares are said in percentage points


class Size(NamedTuple):
    sign: int | None = None
    size: float | None = None
    low: float | None = None
    high: float | None = None
    says: str = ""


def with_size(stream: Stream, edge: EdgeAnswer, context: int | None) -> EdgeAnswer:
    """Without a context, it is read in the usual mechanism. If that lacks the edge, the size that it has stays."""
    cause, effect = stream.variables.index(edge.cause), stream.variables.index(edge.effect)
    supported = stream.derived(Supports).of(effect, context)
    return replace(edge, **size_of(stream, supported, cause)._asdict()) if cause in supported.parents else edge


def size_of(stream: Stream, supported: Supported, cause: int) -> Size:
    known = stream.derived(_known_sizes)
    if supported not in known:
        reader = _Reader(stream, supported)
        known[supported] = {parent: reader.size(parent) for parent in supported.parents}
    return known[supported][cause]


def _known_sizes(stream: Stream) -> dict[Supported, dict[int, Size]]:
    """Many contexts share a mechanism."""
    return {}


class _Reader:
    """Of the edges into one mechanism."""

    def __init__(self, stream: Stream, supported: Supported) -> None:
        self.stream, self.supported, self.rows = stream, supported, supported.rows()
        self.effect = stream.variables[supported.column]
        self.level = max(supported.levels - 1, 0)  # of two levels, the second says it all
        self._for_slopes = cache(lambda nature: Correction(supported, self.level, nature=nature))
        self._building_up: set[int] = set()

    def size(self, cause: int) -> Size:
        found = self._size(cause)
        return found._replace(says=found.says + when(self.supported, cause, cause in self._building_up))

    def _size(self, cause: int) -> Size:
        values, name = self.rows[:, cause], self.stream.variables[cause]
        if len(np.unique(values)) < 2:
            return Size(says=f"{name} does not vary where it acts on {self.effect}")
        cause_levels = len(self.stream.columns.levels.get(name, []))
        points = np.unique(values) if cause_levels else _bulk(values)
        means = self.supported.along(cause, points)
        if self.supported.levels > 2 or cause_levels > 2:
            return self._largest_contrast(cause, points, means)._replace(sign=None)
        is_stock = self._for_slopes(self.supported.nature(cause)).may_build_up  # its curve says nothing then
        if not is_stock and not sign_of(means[:, :, -1]):
            return self._largest_contrast(cause, points, means)
        return self._slope(cause, is_switch=bool(cause_levels))

    def _slope(self, cause: int, is_switch: bool) -> Size:
        below, above = neighbours(self.rows[:, cause])
        found = self._contrast(self._for_slopes(self.supported.nature(cause)), cause, below, above, 1 / (above - below))
        name = self.stream.variables[cause]
        where = f"where {name} is {value_of(self.stream, cause, 1)}" if is_switch else f"per unit of {name}"
        if is_switch or self.supported.levels:
            return _size(int(np.sign(found.size)), found, f"{self._differs(found, self.level)} {where}")
        verb = "rises" if found.size >= 0 else "falls"
        return _size(int(np.sign(found.size)), found, f"{self.effect} {verb} by {self._amount(found)} {where}")

    def _largest_contrast(self, cause: int, points: Array, means: Array) -> Size:
        """Between the two values of the cause, and for the level of the effect, that differ most."""
        skipped = self.level if self.supported.levels == 2 else 0
        gaps = np.array([np.abs(means - own)[:, :, skipped:].mean(axis=1) for own in means])
        gaps[np.tril_indices(len(points))] = -1
        first, second, level = (int(own) for own in np.unravel_index(gaps.argmax(), gaps.shape))
        level += skipped
        steps = means[second, :, level] - means[first, :, level]
        start, end = points[first], points[second]
        correction = Correction(self.supported, level, {cause: points[[first, second]]}, self.supported.nature(cause))

        name = self.stream.variables[cause]
        at_start, at_end = (value_of(self.stream, cause, point) for point in (start, end))
        if abs(steps.mean()) >= SHARED * np.abs(steps).mean():
            found = self._contrast(correction, cause, start, end, 1.0)
            if found.size < 0:
                found, at_start, at_end = Estimate(-found.size, -found.high, -found.low), at_end, at_start
            where = f"where {name} is {at_end} than where it is {at_start}"
            return _size(0, found, f"{self._differs(found, level)} {where}")
        before, after = (self.supported.expected(self._with(cause, point))[:, level] for point in (start, end))
        found = self._contrast(correction, cause, start, end, np.sign(after - before))
        subject = f"the share of {self._level(level)} in {self.effect}" if self.supported.levels else self.effect
        how = f"by {self._amount(found, signed=True)} as {name} goes from {at_start} to {at_end}"
        return _size(0, found, f"{subject} moves {how}, up or down depending on its other causes")

    def _contrast(
        self, correction: Correction, cause: int, start: Array, end: Array, weights: Array | float
    ) -> Estimate:
        shares = np.full(len(self.rows), 1 / len(self.rows)) * weights
        found, builds_up = correction.contrast(self._with(cause, start), self._with(cause, end), shares)
        if builds_up:
            self._building_up.add(cause)
        return found

    def _with(self, cause: int, values: Array) -> Array:
        return with_values(self.rows, {cause: values})

    def _differs(self, found: Estimate, level: int) -> str:
        if self.supported.levels:
            how = "more" if found.size >= 0 else "less"
            return f"{self.effect} is {self._amount(found)} {how} often {self._level(level)}"
        return f"{self.effect} is {self._amount(found)} {'higher' if found.size >= 0 else 'lower'}"

    def _amount(self, found: Estimate, signed: bool = False) -> str:
        """Unless it is `signed`, the words around it give the direction."""
        if not np.isfinite(found).all():
            return "an unknown amount"
        factor = (POINTS if self.supported.levels else 1) * (1 if signed or found.size >= 0 else -1)
        low, high = sorted([factor * found.low, factor * found.high])
        return with_interval(factor * found.size, low, high) + (" points" if self.supported.levels else "")

    def _level(self, level: int) -> str:
        return value_of(self.stream, self.supported.column, level)


def when(supported: Supported, cause: int, builds_up: bool) -> str:
    """How long the cause takes to act, as the end of a sentence."""
    lags = sorted(supported.delays.get(cause, (0,)))
    after = f", after {lags[0]} row{'s' * (lags[0] > 1)}" if lags[0] else ""
    if builds_up:
        return f"{after}, and by as much again in each further row: it does not settle"
    return f"{after}, once it has settled" if supported.takes_time(cause) else after


def _size(sign: int, found: Estimate, says: str) -> Size:
    return Size(sign, kept(found.size), kept(found.low), kept(found.high), says)


def _bulk(values: Array) -> Array:
    """Recorded values that span most rows. Where nearly all rows share one value, they span the distinct ones."""
    points = np.unique(np.quantile(values, BULK, method="nearest"))
    return points if len(points) > 1 else np.unique(np.quantile(np.unique(values), BULK, method="nearest"))


def sign_of(means: Array) -> int:
    """Of a curve, or of one for each row. The means are by point first."""
    steps = np.diff(means, axis=0)
    rise, fall = steps[steps > 0].sum(), -steps[steps < 0].sum()
    return int(np.sign(rise - fall)) if max(rise, fall) > MONOTONE * (rise + fall) else 0


def neighbours(values: Array) -> tuple[Array, Array]:
    """By row: the nearest points of a grid below and above its value. At either end, one is the value itself."""
    grid = np.unique(values)
    if len(grid) > STEPS:
        grid = np.unique(np.quantile(values, np.linspace(0, 1, STEPS + 1), method="nearest"))
    below = np.maximum(np.searchsorted(grid, values, "left") - 1, 0)
    above = np.minimum(np.searchsorted(grid, values, "right"), len(grid) - 1)
    return grid[below], grid[above]
