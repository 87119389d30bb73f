"""One fitted mechanism for each variable, with the rows that it rests on. Changes, suspects and what-ifs ask these."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import ndtri

from continent.core.findings import Delays
from continent.core.network import Additive, Array, Conditional, GaussianNoise, Indices, Mask, Mechanism
from continent.core.tuning import TUNING
from continent.data.panel import Panel
from continent.model.mechanisms import Fitted, OfNumber
from continent.stream.stream import Stream


@dataclass(frozen=True, eq=False)
class FittedMechanism:
    """A root has no `conditional`: it is its recorded values. `causes` are always by row and parent."""

    column: int
    conditional: Conditional | None
    panel: Panel
    parts: tuple[int, ...]
    levels: int  # of a category; 0 for a number
    delays: Delays

    @cached_property
    def parents(self) -> list[int]:
        return self.conditional.parents if self.conditional else []

    def causes_in(self, panel: Panel) -> Array:
        return panel.aligned(self.parents, self.delays)

    @cached_property
    def keep(self) -> Mask:
        """By row of the panel: is it in those parts, and has it the variable and its parents?"""
        is_complete = self.panel.observed[:, self.column] & ~np.isnan(self.causes_in(self.panel)).any(axis=1)
        return np.isin(self.panel.episode, self.parts) & is_complete

    @cached_property
    def causes(self) -> Array:
        return np.asfortranarray(self.causes_in(self.panel)[self.keep])

    @cached_property
    def values(self) -> Array:
        return self.panel.rows[self.keep, self.column]

    @cached_property
    def some_causes(self) -> Array:
        """At random: in a series with a cycle, every k-th row may be from the same hour."""
        return self.causes[np.random.default_rng(0).permutation(len(self.causes))[: TUNING.curve_rows]]

    def outcomes(self, values: Array) -> Array:
        """By row: the value, or for a category a column for each level that is 1 where it holds."""
        return (values[:, None] == np.arange(self.levels)).astype(float) if self.levels else values[:, None]

    def mean(self, causes: Array) -> Array:
        """Of the `outcomes`. Beyond a parent's data, its curve goes on along a line."""
        if not self.parents:
            return np.tile(self.outcomes(self.values).mean(axis=0), (len(causes), 1))
        inside, beyond = self._split(causes)
        return self._mean_inside(inside) + beyond[:, None]

    @cached_property
    def residuals(self) -> Array:
        return self.outcomes(self.values) - self.mean(self.causes)

    def along(self, k: int, points: Array, causes: Array | None = None) -> Array:
        """The mean with the k-th parent set to each point, in some of the rows: by point, row and level."""
        causes = self.some_causes if causes is None else causes
        stacked = np.tile(causes, (len(points), 1))
        stacked[:, k] = np.repeat(points, len(causes))
        return self._mean_inside(stacked).reshape(len(points), len(causes), -1)

    def curve(self, k: int, values: Array) -> Array:
        """The mean at these values of the k-th parent, or the chance of the last level."""
        shares = np.linspace(0, 1, TUNING.curve_rows // 4 + 1)
        points = np.unique(np.quantile(self.causes[:, k], shares, method="nearest"))
        return np.interp(values, points, self.along(k, points)[:, :, -1].mean(axis=1))

    def draw(self, causes: Array, ranks: Array) -> Array:
        """Each row's quantile at its rank, from 0 to 1. Uniform ranks give a random draw."""
        if not len(self.values):
            return np.full(len(causes), np.nan)
        if not self.parents:
            return np.sort(self.values)[(ranks * len(self.values)).astype(int)]
        (inside, beyond), own = self._split(causes), self.conditional
        if isinstance(own, Fitted):
            return self.as_recorded(own.draw(inside, ranks) + beyond)
        assert isinstance(own, Mechanism)  # another learner's noise need only give bits, so its residuals may stand in
        if isinstance(own.noise, GaussianNoise):
            return self.mean(causes)[:, 0] + own.noise.sd * ndtri(ranks)
        noise = np.quantile(self.residuals, ranks)
        return self.mean(causes)[:, 0] + noise

    def deviations(self, values: Array, causes: Array) -> Array:
        """A number's noise in these rows, on the scale on which that is even."""
        if not self.parents:
            return values
        inside, beyond = self._split(causes)
        if beyond.any():
            left = values - self._mean_inside(inside)[:, 0]
            furthest = TUNING.steepest * beyond
            values = values - np.clip(left, np.minimum(furthest, 0), np.maximum(furthest, 0))
        own = self.conditional
        return own.deviations(values, inside) if isinstance(own, OfNumber) else values - self._mean_inside(inside)[:, 0]

    def is_outside(self, causes: Array) -> Mask:
        """By row and parent: has the mechanism not seen such a value?"""
        columns = zip(causes.T, self.causes.T, self.panel.categories[self.parents])
        return np.array([unseen(*own) for own in columns], dtype=bool).reshape(causes.shape[::-1]).T

    def _mean_inside(self, causes: Array) -> Array:
        own = self.conditional
        if isinstance(own, Mechanism):
            curves = {k: own.mean.curves[parent] for k, parent in enumerate(self.parents)}
            return Additive(own.mean.intercept, curves)(causes)[:, None]
        assert isinstance(own, Fitted)
        values, chances = own.outcomes(causes)
        if not self.levels:
            return (values * chances).sum(axis=0)[:, None]
        return np.column_stack([((np.rint(values) == code) * chances).sum(axis=0) for code in range(self.levels)])

    def _split(self, causes: Array) -> tuple[Array, Array]:
        """With each number brought inside its data; and what straight lines add beyond there."""
        (lowest, highest), added = self._ranges, np.zeros(len(causes))
        is_beyond = ((causes < lowest) | (causes > highest)).any(axis=0) & ~self.panel.categories[self.parents]
        if not is_beyond.any():
            return causes, added
        nearest = np.clip(causes, lowest, highest)
        for k in np.flatnonzero(is_beyond & (not self.is_stepped)).tolist():
            shares = [TUNING.outer_quantile, 0.5, 1 - TUNING.outer_quantile]
            points = np.unique(np.quantile(self.causes[:, k], shares, method="nearest"))
            slopes = np.diff(self.along(k, points).mean(axis=(1, 2))) / np.diff(points) if len(points) > 1 else [0.0]
            distances = np.nan_to_num(causes[:, k] - nearest[:, k])
            added += distances * np.where(distances < 0, slopes[0], slopes[-1])
        return np.where(is_beyond, nearest, causes), added

    @cached_property
    def _ranges(self) -> tuple[Array, Array]:
        return self.causes.min(axis=0), self.causes.max(axis=0)

    @cached_property
    def _distinct(self) -> tuple[Array, Indices]:
        return np.unique(self.values, return_counts=True)

    @property
    def is_stepped(self) -> bool:
        return bool(self.levels) or len(self._distinct[0]) <= TUNING.few_values

    @cached_property
    def limits(self) -> tuple[float, float]:
        """A floor and a cap: values that many rows sit on, the ends of a share, or 0 where the rows crowd above it."""
        if not isinstance(self.conditional, Fitted):  # its noise knows of no limits, so they would shift its mean
            return -np.inf, np.inf
        (distinct, counts), recorded = self._distinct, self.panel.rows[self.panel.observed[:, self.column], self.column]
        is_piled = counts >= max(TUNING.censored * counts.sum(), 2)
        is_share = recorded.min() >= 0 and recorded.max() in (1, 100)
        is_crowded_low = np.quantile(recorded, TUNING.censored) < 2 * TUNING.censored * recorded.max()
        is_amount = recorded.min() >= 0 and is_crowded_low
        floor = distinct[0] if is_piled[0] else 0.0 if is_share or is_amount else -np.inf
        return floor, distinct[-1] if is_piled[-1] else recorded.max() if is_share else np.inf

    def as_recorded(self, drawn: Array) -> Array:
        """Levels stay levels, counts stay whole, and no limit is passed."""
        distinct, _ = self._distinct
        if not isinstance(self.conditional, Fitted):
            return drawn
        if self.is_stepped:
            return distinct[np.searchsorted((distinct[1:] + distinct[:-1]) / 2, drawn)]
        drawn = drawn.clip(*self.limits)
        return np.rint(drawn) if (distinct == np.rint(distinct)).all() else drawn


def unseen(values: Array, seen: Array, is_category: bool) -> Mask:
    if is_category or not len(seen):
        return ~np.isin(values, seen) & ~np.isnan(values)
    return (values < seen.min()) | (values > seen.max())


class Mechanisms:
    """Of a stream. Each is made once, so it can serve as a key."""

    def __init__(self, stream: Stream) -> None:
        self.findings = stream.findings
        self.levels = [len(stream.columns.levels.get(name, [])) for name in stream.variables]
        self._made: dict[tuple[int, tuple[int, ...]], FittedMechanism] = {}

    def of(self, column: int, context: int | None) -> FittedMechanism:
        """None is the usual mechanism. A root may move inside a context, so there it has just that context's rows."""
        findings = self.findings
        if context is None:
            usual = np.flatnonzero(findings.networks == 0)
            return self.in_part(column, int(usual[findings.changes[usual, column].argmin()]))
        own = np.flatnonzero(findings.labels == findings.contexts[context]).tolist()
        return self.in_part(column, own[0]) if findings.parents(column, own[0]) else self._among(column, tuple(own))

    def in_part(self, column: int, part: int) -> FittedMechanism:
        return self._among(column, self.findings.sharing(column, part))

    def _among(self, column: int, parts: tuple[int, ...]) -> FittedMechanism:
        if (column, parts) not in self._made:
            findings = self.findings
            conditional = findings.mechanism(column, parts[0]) if findings.parents(column, parts[0]) else None
            own = findings.panel, parts, self.levels[column], findings.delays(column, parts[0])
            self._made[column, parts] = FittedMechanism(column, conditional, *own)
        return self._made[column, parts]
