"""A mechanism together with the rows that it rests on. Sizes, changes and what-ifs are all read from these."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

from continent.core.findings import Delays
from continent.core.network import Array, Conditional, GaussianNoise, Indices, Mask, Mechanism
from continent.data.panel import Panel
from continent.data.repeats import constant_within
from continent.model.constants import CENSORED
from continent.model.mechanisms import Fitted
from continent.stream.stream import Stream

FEW_VALUES = 12  # a number with no more, such as a month or a rating, has no values between or beyond them
CURVE_ROWS = 200  # over which a curve is averaged: enough to show its shape, and a bound on the time
CURVE_POINTS = 51  # at which it is read: one for each level that a category may have
OUTER = 0.025  # a curve goes on along its line from the median to this quantile; its very ends are least sure
RECORDED = Mechanism.constant(0)  # stands in for a root's, which is never asked


class Nature(NamedTuple):
    """Of a cause. It decides how a contrast in it is read."""

    is_fact: bool = False  # it is fixed for each unit, or the same for all at one time: no contrast lies inside those
    is_cycle: bool = False  # like the hour, it cannot be held, so nothing settles


ORDINARY = Nature()


@dataclass(frozen=True, eq=False)
class Supported:
    """One variable in the episodes that share its mechanism. A root is just its recorded values."""

    column: int
    mechanism: Conditional
    panel: Panel
    episodes: tuple[int, ...]  # by their places in the panel
    levels: int  # of a category; 0 for a number
    delays: Delays = field(default_factory=dict)  # in its rows, each cause stands at its strongest one
    breaks: tuple[int, ...] = ()  # the rows of the panel at which it changed for good
    counted: Mask | bool = True  # by row of the panel

    @property
    def parents(self) -> list[int]:
        return self.mechanism.parents

    @cached_property
    def keep(self) -> Mask:
        """By row of the panel: is it in those episodes, and has it the variable and its parents?"""
        complete = ~np.isnan([self._column(j) for j in (self.column, *self.parents)]).any(axis=0)
        return np.isin(self.panel.episode, self.episodes) & complete & self.counted

    def among(self, rows: Mask | None) -> "Supported":
        return self if rows is None else replace(self, counted=rows)

    def since_breaks(self) -> list[Mask]:
        """For each break, by own row: does it come later in that episode?"""
        episode, places = self.panel.episode, np.arange(len(self.keep))
        own = (row for row in self.breaks if episode[row] in self.episodes)
        return [((places >= row) & (episode == episode[row]))[self.keep] for row in own]

    def rows(self, among: Mask | bool = True) -> Array:
        return self._rows_at(np.flatnonzero(self.keep & among))

    def recorded(self, column: int) -> Array:
        return self._column(column)[self.keep]

    def _rows_at(self, places: Indices) -> Array:
        rows = self.panel.rows[places]
        for cause in self.delays:
            rows[:, cause] = self._column(cause)[places]
        return rows

    def _column(self, j: int) -> Array:
        is_delayed = j != self.column and j in self.delays
        return self.panel.earlier(j, self.delays[j][0]) if is_delayed else self.panel.rows[:, j]

    @cached_property
    def values(self) -> Array:
        return self.recorded(self.column)

    def observed(self) -> Array:
        """By row: the value, or for a category a column for each level that is 1 where it holds."""
        return np.eye(self.levels)[self.values.astype(int)] if self.levels else self.values[:, None]

    def expected(self, rows: Array) -> Array:
        """The mean of `observed`, given the parents in each of these rows."""
        if not self.parents:
            return np.tile(self.observed().mean(axis=0), (len(rows), 1))
        inside, further = self.split(rows)
        return self._expected_inside(inside) + further[:, None]

    @cached_property
    def fitted(self) -> Array:
        """`expected`, in its own rows."""
        return self.expected(self.rows())

    def draw(self, rows: Array, ranks: Array) -> Array:
        """Each row's quantile at its rank, from 0 to 1. Uniform ranks give a random draw."""
        if not len(self.values):
            return np.full(len(rows), np.nan)
        if not self.parents:
            return np.sort(self.values)[(ranks * len(self.values)).astype(int)]
        inside, further = self.split(rows)
        return self.as_recorded(self._draw_inside(inside, ranks) + further)

    def along(self, parent: int, points: Array) -> Array:
        """`expected` with the parent set to each point, in some of the rows: by point, row and level."""
        return along(self._expected_inside, self._some_rows, parent, points)

    def curve(self, parent: int, values: Array, level: int = -1) -> Array:
        """The mean at each of these values of one parent, or the chance of one level. A gap stays one."""
        if parent not in self._curves:
            points = np.unique(np.quantile(self.recorded(parent), np.linspace(0, 1, CURVE_POINTS), method="nearest"))
            self._curves[parent] = points, self.along(parent, points).mean(axis=1)
        points, means = self._curves[parent]
        return np.interp(values, points, means[:, level])

    @cached_property
    def _curves(self) -> dict[int, tuple[Array, Array]]:
        return {}

    def takes_time(self, cause: int) -> bool:
        """Does a lasting move of it go on acting after it has begun to?"""
        return (self.column in self.delays or len(self.delays.get(cause, ())) > 1) and not self.panel.cycles[cause]

    def nature(self, *causes: int) -> Nature:
        panel = self.panel
        is_shared = panel.moments is not None and constant_within(panel.rows[:, list(causes)], panel.moments).any()
        return Nature(bool(is_shared or panel.traits[list(causes)].any()), bool(panel.cycles[list(causes)].all()))

    def outside(self, parent: int, values: Array) -> Mask:
        """Which of these values of a parent has the mechanism not seen?"""
        return unseen(values, self.recorded(parent), bool(self.panel.categories[parent]))

    @cached_property
    def _some_rows(self) -> Array:
        """At random: in a series with a cycle, every k-th row may be from the same hour."""
        places = np.random.default_rng(0).permutation(np.flatnonzero(self.keep))
        return self._rows_at(places[:CURVE_ROWS])

    def _expected_inside(self, rows: Array) -> Array:
        if isinstance(self.mechanism, Mechanism):
            means = self.mechanism.mean(rows)
            return np.eye(self.levels)[means.astype(int)] if self.levels else means[:, None]
        assert isinstance(self.mechanism, Fitted)
        values, chances = self.mechanism.outcomes(rows)
        if not self.levels:
            return (values * chances).sum(axis=0)[:, None]
        codes = np.rint(values)
        return np.column_stack([((codes == code) * chances).sum(axis=0) for code in range(self.levels)])

    def _draw_inside(self, rows: Array, ranks: Array) -> Array:
        """Another learner's noise need only give bits. If it is of a kind of its own, its residuals stand in."""
        mechanism = self.mechanism
        if isinstance(mechanism, Fitted):
            return mechanism.draw(rows, ranks)
        assert isinstance(mechanism, Mechanism)
        if isinstance(mechanism.noise, GaussianNoise):
            return mechanism.mean(rows) + mechanism.noise.sd * ndtri(ranks)
        return mechanism.mean(rows) + np.quantile(self.values - mechanism.mean(self.rows()), ranks)

    def split(self, rows: Array) -> tuple[Array, Array]:
        """The rows with each parent brought inside its data, and what straight lines add beyond there."""
        inside, further = rows, np.zeros(len(rows))
        for parent, (lowest, highest) in self._ranges.items():
            nearest_seen = np.clip(rows[:, parent], lowest, highest)
            beyond = np.nan_to_num(rows[:, parent] - nearest_seen)
            if self.panel.categories[parent] or not beyond.any():
                continue
            inside = rows.copy() if inside is rows else inside
            inside[:, parent] = nearest_seen
            if not self.is_stepped:
                below, above = self._outer_slopes(parent)
                further += beyond * np.where(beyond < 0, below, above)
        return inside, further

    @cached_property
    def _ranges(self) -> dict[int, tuple[float, float]]:
        seen = {parent: self.recorded(parent) for parent in self.parents}
        return {parent: (own.min(), own.max()) for parent, own in seen.items()}

    def _outer_slopes(self, parent: int) -> tuple[float, float]:
        seen = self.recorded(parent)
        points = np.unique(np.quantile(seen, [OUTER, 0.5, 1 - OUTER], method="nearest"))
        if len(points) < 2:
            return 0.0, 0.0
        slopes = np.diff(self.along(parent, points).mean(axis=(1, 2))) / np.diff(points)
        return slopes[0], slopes[-1]

    @cached_property
    def _distinct(self) -> tuple[Array, Indices]:
        return np.unique(self.values, return_counts=True)

    @property
    def is_stepped(self) -> bool:
        return bool(self.levels) or len(self._distinct[0]) <= FEW_VALUES

    @cached_property
    def bounds(self) -> tuple[float, float]:
        """A floor and a cap that many rows sit on."""
        distinct, counts = self._distinct
        is_tied = counts >= max(CENSORED * counts.sum(), 2)
        return distinct[0] if is_tied[0] else -np.inf, distinct[-1] if is_tied[-1] else np.inf

    def as_recorded(self, drawn: Array) -> Array:
        """Levels stay levels, counts stay whole, and no bound is passed."""
        distinct, _ = self._distinct
        if not isinstance(self.mechanism, Fitted):  # its noise knows of none of these, so they would shift its mean
            return drawn
        if self.is_stepped:
            return distinct[np.searchsorted((distinct[1:] + distinct[:-1]) / 2, drawn)]
        drawn = drawn.clip(*self.bounds)
        return np.rint(drawn) if (distinct == np.rint(distinct)).all() else drawn


def with_values(rows: Array, values: Mapping[int, Array | float]) -> Array:
    """A copy, with these columns set."""
    rows = rows.copy()
    for column, own in values.items():
        rows[:, column] = own
    return rows


def along(mean: Callable[[Array], Array], rows: Array, column: int, points: Array) -> Array:
    """The mean with the column set to each point: by point, row and level."""
    stacked = np.tile(rows, (len(points), 1))
    stacked[:, column] = np.repeat(points, len(rows))
    return mean(stacked).reshape(len(points), len(rows), -1)


def unseen(values: Array, seen: Array, is_category: bool) -> Mask:
    if is_category or not len(seen):
        return ~np.isin(values, seen)
    return (values < seen.min()) | (values > seen.max())


class Supports:
    """Finds a stream's mechanisms. Each is made once, so it can serve as a key."""

    def __init__(self, stream: Stream) -> None:
        self.findings = stream.findings
        self.levels = [len(stream.columns.levels.get(name, [])) for name in stream.variables]
        self._made: dict[tuple[int, tuple[int, ...]], Supported] = {}

    def of(self, column: int, context: int | None) -> Supported:
        """None is the usual mechanism. A root may move inside a context, so there it has just that context's rows."""
        findings = self.findings
        if context is None:
            usual = np.flatnonzero(findings.networks == 0)
            return self.in_part(column, int(usual[findings.changes[usual, column].argmin()]))
        own = np.flatnonzero(findings.labels == findings.contexts[context]).tolist()
        return self.in_part(column, own[0]) if findings.parents(column, own[0]) else self._among(column, tuple(own))

    def in_part(self, column: int, part: int) -> Supported:
        return self._among(column, self.findings.sharing(column, part))

    def _among(self, column: int, parts: tuple[int, ...]) -> Supported:
        if (column, parts) not in self._made:
            findings = self.findings
            is_root = not findings.parents(column, parts[0])
            mechanism = RECORDED if is_root else findings.mechanism(column, parts[0])
            own = findings.panel, parts, self.levels[column], findings.delays(column, parts[0])
            self._made[column, parts] = Supported(column, mechanism, *own, findings.break_rows(column))
        return self._made[column, parts]
