"""A fitted mechanism as a distribution of a variable, given a row. All work on standardised rows."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np
from scipy.special import ndtr, softmax

from continent.core.network import RAW_BITS, SMALLEST, Additive, Array, Curve, Indices
from continent.splines.cells import Cells
from continent.splines.noise import ShapedNoise

RANGE_POINTS = 32  # at which the noise's density is read, to give the probability of a range
OPEN_END = 8.0  # how far an open range is followed; the noise of a mapped variable has a size of about 1
NODES = np.linspace(-4, 4, 41)  # the normal scores at which noise is read, to give a mean behind a link
NODE_CHANCES = np.exp(-(NODES**2) / 2) / np.exp(-(NODES**2) / 2).sum()


class Outcomes(NamedTuple):
    """Values with their chances, by outcome and row. They have the variable's mean, and its levels' shares."""

    values: Array
    chances: Array


class Law(Protocol):
    def bits(self, values: Array, rows: Array, precision: float) -> Array:
        """Of each value. One that is not tied is coded to this precision."""

    def draw(self, rows: Array, ranks: Array) -> Array:
        """Each row's quantile at its rank, from 0 to 1. Uniform ranks give a random draw."""

    def outcomes(self, rows: Array) -> Outcomes: ...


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

    def recorded(self, mapped: Array) -> Array:
        """The way back. It ends where the cells do."""
        mapped_ends = np.repeat(self.borders, 2)[1:-1]
        recorded_ends = np.column_stack([self.cells.lows, self.cells.highs]).ravel()
        return np.interp(mapped, mapped_ends, recorded_ends)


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

    def draw(self, rows: Array, ranks: Array) -> Array:
        values = self._signal(rows) + _scale(self.noise, self.mean(rows), rows) * _quantiles(self.noise, ranks)
        return values if self.link is None else self.link.recorded(values)

    def outcomes(self, rows: Array) -> Outcomes:
        signal, scale = self._signal(rows), _scale(self.noise, self.mean(rows), rows)
        nodes = _quantiles(self.noise, ndtr(NODES))
        if self.link is None:
            means = signal + scale * (NODE_CHANCES @ nodes)
            return Outcomes(means[None], np.ones((1, 1)))
        if self.link.cells.is_tied.all():
            below = _ranks(self.noise, (self.link.borders[1:-1, None] - signal) / scale)
            return Outcomes(self.link.cells.lows[:, None], np.diff(below, axis=0, prepend=0, append=1))
        mapped = signal[:, None] + scale[:, None] * nodes  # rising along each row, which `interp` is quickest at
        return Outcomes(self.link.recorded(mapped).T, NODE_CHANCES[:, None])

    def _signal(self, rows: Array) -> Array:
        return self.mean(rows) + sum(product(rows) for product in self.products)

    def _density_bits(self, values: Array, rows: Array) -> Array:
        return self.noise.bits(values - self._signal(rows), self.mean(rows), rows)

    def _range_bits(self, low: Array, high: Array, rows: Array) -> Array:
        signal = self._signal(rows)
        low, high = (
            np.maximum(low, np.minimum(high, signal) - OPEN_END),
            np.minimum(high, np.maximum(low, signal) + OPEN_END),
        )
        points = low + (np.arange(RANGE_POINTS)[:, None] + 0.5) / RANGE_POINTS * (high - low)
        densities = 2 ** -self.noise.bits(points - signal, self.mean(rows), rows)
        return -np.log2(np.clip(densities.mean(axis=0) * (high - low), SMALLEST, 1))


@dataclass(frozen=True)
class Levelled(ABC):
    """A variable with a few levels."""

    levels: Array

    @abstractmethod
    def chances(self, rows: Array) -> Array:
        """By row and level."""

    def bits(self, values: Array, rows: Array, precision: float) -> Array:
        level = nearest(self.levels, values)
        bits = -np.log2(self.chances(rows)[np.arange(len(rows)), level] + SMALLEST)
        return np.where(np.isclose(values, self.levels[level]), bits, RAW_BITS)

    def draw(self, rows: Array, ranks: Array) -> Array:
        borders = self.chances(rows).cumsum(axis=1)[:, :-1]
        return self.levels[(ranks[:, None] > borders).sum(axis=1)]

    def outcomes(self, rows: Array) -> Outcomes:
        return Outcomes(self.levels[:, None], self.chances(rows).T)


@dataclass(frozen=True)
class Tabled(Levelled):
    parents: dict[int, Array]  # each with its levels
    table: dict[tuple[int, ...], Array]  # the chances, for each combination of the parents' levels that was seen

    def chances(self, rows: Array) -> Array:
        unseen = np.mean(list(self.table.values()), axis=0)
        lines = [nearest(levels, rows[:, parent]) for parent, levels in self.parents.items()]
        combinations = np.array(lines, dtype=int).reshape(len(lines), len(rows)).T
        chances = [self.table.get(tuple(own), unseen) for own in combinations.tolist()]
        return np.array(chances).reshape(len(rows), len(self.levels))


@dataclass(frozen=True)
class Logistic(Levelled):
    logits: list[Additive]  # by level

    def chances(self, rows: Array) -> Array:
        return softmax(np.column_stack([logit(rows) for logit in self.logits]), axis=1)


def _scale(noise: ShapedNoise, mean: Array, rows: Array) -> Array:
    return noise.by_mean(mean) * np.exp(noise.by_parents(rows))


def _quantiles(noise: ShapedNoise, ranks: Array) -> Array:
    """At a scale of 1."""
    points, below = _distribution(noise)
    return np.sinh(np.interp(ranks, below, points))


def _ranks(noise: ShapedNoise, quantiles: Array) -> Array:
    """The inverse of `_quantiles`."""
    points, below = _distribution(noise)
    return np.interp(np.arcsinh(quantiles), points, below)


def _distribution(noise: ShapedNoise) -> tuple[Array, Array]:
    """The shape's knots, and the chance below each. The outer two only price unseen values, and are left out."""
    points, bits = noise.shape.knots[1:-1], noise.shape.values[1:-1]
    densities = 2 ** (bits.min() - bits)
    masses = (densities[:-1] + densities[1:]) * np.diff(points)
    return points, np.append(0, np.cumsum(masses)) / masses.sum()


def nearest(levels: Array, values: Array) -> Indices:
    return np.searchsorted((levels[:-1] + levels[1:]) / 2, values)
