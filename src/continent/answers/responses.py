"""What a variable does when its causes are moved for good.

What-ifs and the report's curves and dots are all read from a `Response`, and that is held to the edges' sizes.
"""

from collections.abc import Mapping
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from continent.answers.intervals import Correction, Typical
from continent.answers.sizes import neighbours, sign_of, size_of
from continent.answers.supported import Supported, along, with_values
from continent.core.network import SMALLEST, Array
from continent.model.mechanisms import Fitted
from continent.stream.stream import Stream

POINTS = np.linspace(0.02, 0.98, 13)  # the quantiles of a cause at which a settled curve is read
ALIKE = 0.1  # that curve is made of a line and the mechanism's curve, unless those differ by less
CLOSE = 0.1  # of a size: a mechanism that is so near to it stands, as it has less noise than the size
DRIFTS = 0.9  # noise goes along with the parents if they leave less than this share of it; more may be chance
STRAYS = 0.3  # of the noise: rows that lie so far from a curve on average are plainly off it
WHOLES = (1, 100)  # a variable that reaches just one of these, and is never negative, is a share
NEAR_ZERO, CROWDED = 0.1, 0.05  # a thin tail has far fewer of its rows in the lowest tenth, so 0 holds these back
CHUNK = 50_000  # rows at a time, which bounds the memory that their means take
AVERAGED_ROWS = 400  # for each point of a curve: its height is then right to 5% of what the other causes add


class Further(NamedTuple):
    """What an edge's size adds to its mechanism's curve, which holds only what the cause does in one row."""

    points: Array
    amounts: Array
    builds_up: bool  # it never settles, and so this is what one row adds

    def __call__(self, values: Array) -> Array:
        """Beyond the points, it goes on along the line through the first and the last."""
        slope = (self.amounts[-1] - self.amounts[0]) / np.ptp(self.points)
        return np.interp(values, self.points, self.amounts) + slope * (values - values.clip(*self.points[[0, -1]]))


class Dots(NamedTuple):
    """Rows against one cause, less what the other causes add."""

    causes: Array
    effects: Array
    recorded: Array | None  # where they lay along the curve's points, if a drift had to be taken out of them too


class Response:
    def __init__(self, stream: Stream, supported: Supported) -> None:
        self.stream, self.supported = stream, supported
        self.further = cache(self._further)

    def draw(self, rows: Array, natural: Array, ranks: Array, moved: set[int]) -> Array:
        """Each row's quantile at its rank. `natural` are the same rows as they would be if nothing were moved."""
        own = self.supported
        if own.levels or not own.parents:
            return own.draw(rows, ranks)
        drawn = self._draw_drifting(rows, natural, ranks) if self.drifts else own.draw(rows, ranks)
        for cause in moved.intersection(own.parents):
            if self.further(cause):
                drawn = own.as_recorded(self._settled(drawn, cause, rows[:, cause], natural[:, cause]))
        return drawn.clip(*self.limits)

    def curve(self, cause: int, points: Array, among: Supported, held: Mapping[int, float] | None = None) -> Array:
        """By point and level: the mean of `draw` with the cause set there. The other causes are as in `among`."""
        own = self.supported
        natural, rows = _some(self._natural()), among.rows()
        rows = rows[~np.isnan(rows[:, own.parents]).any(axis=1)]
        rows = _some(rows) if len(rows) else natural
        means = along(own.expected, with_values(rows, held or {}), cause, points)
        drifted = self._drifted(means[:, :, -1], natural).clip(*self.limits)
        means[:, :, -1] = self._settled(drifted, cause, points[:, None], natural[:, cause])
        return means.clip(*self.limits).mean(axis=1)

    def dots(self, cause: int, points: Array, curve: Array) -> Dots:
        """Slow noise, or the level of each unit, may go along with a cause. The size leaves it out, and so do these."""
        own, typical = self.supported, self._typical
        rows = own.rows()
        causes, means = rows[:, cause], typical.mean(rows)
        noise = own.values - means
        recorded = along(typical.mean, _some(rows), cause, points).mean(axis=(1, 2))
        strays = np.abs(np.interp(causes, points, recorded - curve)).mean() > STRAYS * np.abs(noise).mean()
        centres = np.interp(causes, points, curve if strays else recorded)
        effects = centres + self._shrunk(noise, means, centres)
        return Dots(causes, effects.clip(*self.limits), recorded if strays else None)

    @cached_property
    def limits(self) -> tuple[float, float]:
        """A floor and a cap: values that many rows sit on, the ends of a share, or 0 where the rows crowd above it."""
        own = self.supported
        if own.levels:
            return 0, 1  # of a level's chance
        if not isinstance(own.mechanism, Fitted):  # its noise knows of no limits, so they would shift its mean
            return -np.inf, np.inf
        recorded, (floor, cap) = own.panel.rows[own.panel.observed[:, own.column], own.column], own.bounds
        is_share = recorded.min() >= 0 and recorded.max() in WHOLES
        is_amount = recorded.min() >= 0 and np.quantile(recorded, CROWDED) < NEAR_ZERO * recorded.max()
        return max(floor, 0) if is_share or is_amount else floor, min(cap, recorded.max()) if is_share else cap

    @cached_property
    def drifts(self) -> bool:
        """Does its noise go along with its parents?"""
        own = self.supported
        return bool(own.parents and len(own.values) and not own.is_stepped and self._typical.noise_share < DRIFTS)

    @cached_property
    def _typical(self) -> Typical:
        return Typical(self.supported)

    def _natural(self) -> Array:
        """Its rows in which its causes are as usual too, if it has any: a what-if starts from such rows."""
        own = self.supported
        changes = self.stream.findings.changes[:, [own.column, *own.parents]].sum(axis=1)
        rows = own.rows(changes[own.panel.episode] == 0)
        return rows if len(rows) else own.rows()

    def _draw_drifting(self, rows: Array, natural: Array, ranks: Array) -> Array:
        supported, drawn = self.supported, np.empty(len(rows))
        for start in range(0, len(rows), CHUNK):
            own = slice(start, start + CHUNK)
            mean = supported.expected(rows[own])[:, 0]
            noise = supported.draw(rows[own], ranks[own]) - mean
            drawn[own] = self._drifted(mean, natural[own]) + self._typical.noise_share * noise
        return supported.as_recorded(drawn)

    def _drifted(self, means: Array, natural: Array) -> Array:
        """The drift is no effect of the parents. So it follows the values that they would have had."""
        if not self.drifts:
            return means
        return means + self._shrunk(self._typical.drift(natural), self.supported.expected(natural)[:, 0], means)

    def _shrunk(self, deviations: Array, before: Array, after: Array) -> Array:
        """Of rows whose means have moved."""
        return deviations * np.minimum(self._room(after) / self._room(before), 1)

    def _settled(self, effects: Array, cause: int, moved: Array, natural: Array) -> Array:
        if (further := self.further(cause)) is None:
            return effects
        room = self._room(effects)
        return effects + (further(moved) - further(natural)) * room / room.mean(axis=-1, keepdims=True)

    def _room(self, effects: Array) -> Array:
        """An amount moves by its height above its floor: a quiet night has few customers to lose."""
        floor, cap = self.limits
        is_amount = np.isfinite(floor) and np.isinf(cap)
        return np.maximum(effects - floor, SMALLEST) if is_amount else np.ones_like(effects)

    def _further(self, cause: int) -> Further | None:
        """None where the mechanism acts at once, and with the size that the table gives."""
        own = self.supported
        if cause not in own.parents or own.levels > 2:
            return None
        size = size_of(self.stream, own, cause)
        if size.size is None:
            return None
        if not size.sign:
            return _settling(own, cause) if own.takes_time(cause) and not own.levels else None

        rows = own.rows()
        below, above = neighbours(rows[:, cause])
        lower, upper = (own.expected(with_values(rows, {cause: side}))[:, -1] for side in (below, above))
        slope = np.mean((upper - lower) / (above - below))
        is_inside = np.sign(slope) == size.sign and (size.low or -np.inf) <= slope <= (size.high or np.inf)
        if (is_inside or np.isclose(slope, size.size, rtol=CLOSE, atol=0)) and not own.takes_time(cause):
            return None

        further = _settling(own, cause)
        lacking = size.size - slope - np.mean((further(above) - further(below)) / (above - below))
        at_once = own.curve(cause, further.points)
        curve = at_once + further.amounts + lacking * further.points
        curve = curve if sign_of(curve) == size.sign else size.size * further.points  # its bends are noise then
        return further._replace(amounts=curve - at_once)


def response_of(stream: Stream, supported: Supported) -> Response:
    return stream.derived(_known).setdefault(supported, Response(stream, supported))


def _known(stream: Stream) -> dict[Supported, Response]:
    return {}


def _settling(supported: Supported, cause: int) -> Further:
    """From the regression that gives the size. A number's curve is smoothed, since each knot has noise of its own."""
    values, is_category = supported.recorded(cause), supported.panel.categories[cause]
    points = np.unique(np.quantile(values, POINTS, method="nearest"))
    points = np.unique(values) if is_category or len(points) < 2 else points
    correction = Correction(supported, max(supported.levels - 1, 0), nature=supported.nature(cause))
    settled, builds_up = correction.along(cause, points)
    at_once = supported.curve(cause, points)
    if not is_category:
        shapes = np.column_stack([(own - own.mean()) / (own.std() or 1) for own in (points, at_once)])
        settled = shapes @ np.linalg.lstsq(shapes, settled - settled.mean(), rcond=ALIKE)[0]
    return Further(points, settled - at_once, builds_up)


def _some(rows: Array) -> Array:
    """At random, since every k-th row could be the same hour of each day. Few rows are taken in turn."""
    return rows[np.resize(np.random.default_rng(0).permutation(len(rows)), AVERAGED_ROWS)]
