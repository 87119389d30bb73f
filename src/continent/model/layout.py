"""How the rows lie: in episodes, and perhaps in order of time, or in units."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from continent.core.kernels import fast_kernel
from continent.core.network import Floats, Indices, Mask
from continent.core.tuning import TUNING
from continent.data.episodes import MIN_ROWS
from continent.model.autoregression import Autoregression
from continent.model.constants import TINY
from continent.model.units import Levels

# A kernel can read only plain numbers.
BLOCK = TUNING.block

# What curves are fitted to: all rows as one, the rows less their episode's mean or also their unit's, or the steps
# from row to row.
Weighting = Literal["pooled", "within", "units", "steps"]


class Dependence(NamedTuple):
    """Of a variable's noise, between rows."""

    autoregression: Autoregression
    levels: tuple[Levels, ...] = ()  # of the units, and then of the moments


@dataclass(frozen=True)
class Layout:
    starts: Indices  # where each episode begins, and where the last one ends
    follows: Mask | None  # by row: did it come right after the row above it? None if the rows are independent
    units: Indices | None = None  # by row
    moments: Indices | None = None  # by row, in a panel
    has_pasts: bool = False  # as parents. The noise is their rival, and so may reach further back than one row

    @cached_property
    def sizes(self) -> Indices:
        return np.diff(self.starts)

    @property
    def is_series(self) -> bool:
        return self.follows is not None

    @cached_property
    def has_units(self) -> bool:
        """Do enough rows share their unit with another, to tell its level from the noise?"""
        return self.units is not None and len(self.units) - len(np.unique(self.units)) >= MIN_ROWS

    def where(self, keep: Mask) -> "Layout":
        """Of just these rows. An episode keeps its place, even with none."""
        starts = np.append(0, np.cumsum(keep))[self.starts]
        moments = None if self.moments is None else self.moments[keep]
        follows = None if self.follows is None else (self.follows & np.roll(keep, 1))[keep]
        return Layout(starts, follows, None if self.units is None else self.units[keep], moments, self.has_pasts)

    def gram(self, columns: Floats, weighting: Weighting, start: int = 0) -> Floats:
        """Of all columns, with those from `start` on."""
        if weighting == "steps":
            assert self.follows is not None
            steps = np.diff(
                columns if self.moments is None else [less_means(own, self.moments) for own in columns], axis=1
            )
            steps *= self.follows[1:] & (columns[:, 1:] != 0) & (columns[:, :-1] != 0)  # a gap is 0, and no step
            drifts = steps.sum(axis=1) / np.float32(np.sqrt(max(self.follows.sum(), 1)))
            return steps @ steps[start:].T - np.outer(drifts, drifts[start:])
        if weighting == "units" and self.has_units:
            columns = np.array([self._inside_units(own) for own in columns])
        layout = self if weighting != "pooled" else Layout(self.starts[[0, -1]], None)
        return layout.within(columns @ columns[start:].T, columns, start)

    def within(self, gram: Floats, columns: Floats, start: int = 0) -> Floats:
        between = _sums(columns, self.starts) / np.sqrt(np.maximum(self.sizes, 1), dtype=np.float32)
        explained = between @ between[start:].T
        return np.subtract(gram, explained, out=explained)

    def centred(self, values: Floats) -> Floats:
        """Less their episode's mean."""
        means = _sums(values[None], self.starts)[0] / np.maximum(self.sizes, 1).astype(np.float32)
        return values - np.repeat(means, self.sizes)

    def autocorrelation(self, values: Floats) -> float:
        """Inside the episodes."""
        return 0.0 if self.follows is None else _autocorrelation(values, self.starts, self.follows)

    def dependence(self, noise: Floats) -> Dependence:
        """A unit's level passes for autocorrelation. So the autocorrelation inside the units is tried too."""
        if not self.has_units:
            return Dependence(self._autoregression(noise))
        inside = Autoregression.first_order(self.autocorrelation(self._inside_units(noise)))
        trials = [self._with_levels(noise, own) for own in {self._autoregression(noise), inside}]
        best = min(trials, key=lambda trial: trial[0])[1]
        if self.moments is None:
            return best
        left = self.centred(noise)[None]
        self.whiten(left, best)
        shared = Levels.of(left[0] - left[0].mean(), np.ones_like(noise), self.moments)
        return best._replace(levels=(*best.levels, shared))

    def _autoregression(self, noise: Floats) -> Autoregression:
        first_order = Autoregression.first_order(self.autocorrelation(noise))
        if self.follows is None or not self.has_pasts:
            return first_order
        return first_order.richer(self.centred(noise), self.follows)

    def _with_levels(self, noise: Floats, autoregression: Autoregression) -> tuple[float, Dependence]:
        assert self.units is not None
        lines = np.array([self.centred(noise), np.ones_like(noise)])
        bits = self.whiten(lines, Dependence(autoregression))
        levels = Levels.of(lines[0], lines[1], self.units)
        return bits + levels.bits + len(noise) / 2 * np.log2(levels.variance), Dependence(autoregression, (levels,))

    def whiten(self, columns: Floats, dependence: Dependence) -> float:
        """Leaves independent rows, in place. Returns the bits of that change."""
        bits = 0.0
        if self.follows is not None:
            bits = dependence.autoregression.innovations(columns, self.follows, self.has_pasts)
        for levels in dependence.levels:
            levels.take_out(columns)
        return bits + sum(levels.bits for levels in dependence.levels)

    def _inside_units(self, values: Floats) -> Floats:
        """Less their unit's mean, and less what all units share at the time."""
        assert self.units is not None
        inside = less_means(values, self.units)
        return inside if self.moments is None else less_means(inside, self.moments)

    def variance_inflation(self, residuals: Floats) -> float:
        """How many times more the means of long blocks vary, inside an episode, than those of independent rows."""
        return 1.0 if self.follows is None else max(_variance_inflation(residuals, self.starts), 1.0)


def less_means(values: Floats, groups: Indices) -> Floats:
    means = np.bincount(groups, values) / np.maximum(np.bincount(groups), 1)
    return values - means.astype(np.float32)[groups]


@fast_kernel
def _sums(columns: Floats, starts: Indices) -> Floats:
    sums = np.zeros((len(columns), len(starts) - 1), dtype=np.float32)
    for k in range(len(columns)):
        for episode in range(len(starts) - 1):
            sums[k, episode] = total(columns[k, starts[episode] : starts[episode + 1]])
    return sums


@fast_kernel
def total(values: Floats) -> np.float32:
    """Unlike `sum`, it compiles to vector instructions."""
    result = np.float32(0)
    for row in range(len(values)):
        result += values[row]
    return result


@fast_kernel
def dot(first: Floats, second: Floats) -> np.float32:
    result = np.float32(0)
    for row in range(len(first)):
        result += first[row] * second[row]
    return result


@fast_kernel
def _autocorrelation(values: Floats, starts: Indices, follows: Mask) -> float:
    products, squares = 0.0, TINY
    for episode in range(len(starts) - 1):
        start, end = starts[episode], starts[episode + 1]
        mean = total(values[start:end]) / max(end - start, 1)
        for row in range(start + 1, end):
            now, before = follows[row] * (values[row] - mean), follows[row] * (values[row - 1] - mean)
            products += now * before
            squares += (now**2 + before**2) / 2
    return products / squares


@fast_kernel
def _variance_inflation(residuals: Floats, starts: Indices) -> float:
    between, within, blocks, rows = 0.0, TINY, 0, 0
    for episode in range(len(starts) - 1):
        own = residuals[starts[episode] : starts[episode + 1]]
        count = int(np.sqrt(2 * len(own) / BLOCK))  # with more rows, the blocks are both more and longer
        if count > 1:
            length, mean = len(own) // count, total(own) / len(own)
            for block in range(count):
                between += float(total(own[block * length : (block + 1) * length]) - length * mean) ** 2 / length
            within += float(dot(own, own) - len(own) * mean**2)
            blocks += count - 1
            rows += len(own)
    return between / max(blocks, 1) / (max(within, TINY) / max(rows, 1))
