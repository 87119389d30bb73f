"""A fitted mechanism as a distribution of a variable, given a row. All work on standardised rows."""

from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np
from scipy.special import softmax

from continent.core.network import RAW_BITS, SMALLEST, Additive, Array, Curve, Indices
from continent.splines.cells import Cells
from continent.splines.noise import ShapedNoise

RANGE_POINTS = 32  # at which the noise's density is read, to give the probability of a range
OPEN_END = 8.0  # how far an open range is followed; the noise of a mapped variable has a size of about 1


class Law(Protocol):
    def bits(self, values: Array, rows: Array, precision: float) -> Array:
        """Of each value. One that is not tied is coded to this precision."""


class Product(NamedTuple):
    first: int
    first_curve: Curve
    second: int
    second_curve: Curve

    def __call__(self, rows: Array) -> Array:
        return self.first_curve(rows[:, self.first]) * self.second_curve(rows[:, self.second])


@dataclass(frozen=True)
class Link:
    """A monotone map. Each cell of the recorded value goes to the range between two borders."""

    cells: Cells
    borders: Array

    @property
    def ranges(self) -> tuple[Array, Array]:
        """A tied value at either end stands for all that lies beyond, as a cap does."""
        lows, highs = self.borders[:-1].copy(), self.borders[1:].copy()
        lows[0], highs[-1] = -np.inf, np.inf
        return lows, highs


@dataclass(frozen=True)
class Regressed:
    """The variable, or a map of it, is a sum of curves, of products and of noise."""

    mean: Additive
    noise: ShapedNoise
    products: tuple[Product, ...] = ()
    link: Link | None = None

    def bits(self, values: Array, rows: Array, precision: float) -> Array:
        if self.link is None:
            return self._density_bits(values, rows) - np.log2(precision)
        cells, borders = self.link.cells, self.link.borders
        index = cells.index(values)
        mapped = borders[index] + cells.places(index, values) * np.diff(borders)[index]
        bits = self._density_bits(mapped, rows) - np.log2(precision * np.diff(borders) / cells.widths)[index]
        tied = cells.is_tied[index]
        low, high = (end[index[tied]] for end in self.link.ranges)
        bits[tied] = self._range_bits(low, high, rows[tied])
        return np.where(tied & ~np.isclose(values, cells.lows[index]), RAW_BITS, bits)

    def _signal(self, rows: Array) -> Array:
        return self.mean(rows) + sum(product(rows) for product in self.products)

    def _density_bits(self, values: Array, rows: Array) -> Array:
        return self.noise.bits(values - self._signal(rows), self.mean(rows), rows)

    def _range_bits(self, low: Array, high: Array, rows: Array) -> Array:
        signal = self._signal(rows)
        low, high = np.maximum(low, np.minimum(high, signal) - OPEN_END), np.minimum(high, np.maximum(low, signal) + OPEN_END)
        points = low + (np.arange(RANGE_POINTS)[:, None] + 0.5) / RANGE_POINTS * (high - low)
        densities = 2 ** -self.noise.bits(points - signal, self.mean(rows), rows)
        return -np.log2(np.clip(densities.mean(axis=0) * (high - low), SMALLEST, 1))


@dataclass(frozen=True)
class Levelled:
    """A variable with a few levels."""

    levels: Array

    def chances(self, rows: Array) -> Array:
        raise NotImplementedError

    def bits(self, values: Array, rows: Array, precision: float) -> Array:
        level = nearest(self.levels, values)
        bits = -np.log2(self.chances(rows)[np.arange(len(rows)), level] + SMALLEST)
        return np.where(np.isclose(values, self.levels[level]), bits, RAW_BITS)


@dataclass(frozen=True)
class Tabled(Levelled):
    parents: dict[int, Array]  # each with its levels
    table: dict[tuple[int, ...], Array]  # the chances, for each combination of the parents' levels that was seen

    def chances(self, rows: Array) -> Array:
        unseen = np.mean(list(self.table.values()), axis=0)
        combinations = np.array([nearest(levels, rows[:, parent]) for parent, levels in self.parents.items()], dtype=int)
        by_row = combinations.reshape(len(self.parents), len(rows)).T.tolist()
        return np.array([self.table.get(tuple(own), unseen) for own in by_row]).reshape(len(rows), len(self.levels))


@dataclass(frozen=True)
class Logistic(Levelled):
    logits: list[Additive]  # by level

    def chances(self, rows: Array) -> Array:
        return softmax(np.column_stack([logit(rows) for logit in self.logits]), axis=1)


def nearest(levels: Array, values: Array) -> Indices:
    return np.searchsorted((levels[:-1] + levels[1:]) / 2, values)
