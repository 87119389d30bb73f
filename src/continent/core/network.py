"""A fitted causal model: one mechanism per variable. Every learner returns one, in the data's own units."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Floats = NDArray[np.float32]  # the passes over the rows are twice as fast with these
Indices = NDArray[np.int64]
Mask = NDArray[np.bool_]
Parents = frozenset[int]
LocalScore = Callable[[int, Parents], float]  # the bits of a node, given its parents

PRECISION = 2.0**-16  # values are coded to this share of their variable's range
RAW_BITS = 64.0  # no value costs more than writing it out
SMALLEST = 1e-300  # stands in for zero in a divisor or a logarithm


@dataclass(frozen=True)
class Curve:
    """A piecewise linear function. It is flat beyond its outer knots, so it extrapolates tamely."""

    knots: Array
    values: Array

    def __call__(self, x: Array) -> Array:
        return np.interp(x, self.knots, self.values)


@dataclass(frozen=True)
class Additive:
    """An intercept plus one curve per variable."""

    intercept: float
    curves: dict[int, Curve]

    def __call__(self, rows: Array) -> Array:
        total = np.full(len(rows), self.intercept, dtype=float)
        for j, curve in self.curves.items():
            total += curve(rows[:, j])
        return total


class Noise(Protocol):
    def bits(self, residuals: Array, mean: Array, rows: Array) -> Array:
        """Minus log2 of each residual's density."""


@dataclass(frozen=True)
class GaussianNoise:
    sd: float

    def bits(self, residuals: Array, mean: Array, rows: Array) -> Array:
        return gaussian_bits(residuals, self.sd)


class Conditional(Protocol):
    """How a variable follows from its parents, which the rows hold."""

    @property
    def parents(self) -> list[int]: ...

    def bits(self, values: Array, rows: Array, precision: float) -> Array: ...


@dataclass(frozen=True)
class Mechanism:
    """A sum of curves plus noise, as the paper's learners give it. A constant has no noise."""

    mean: Additive
    noise: Noise | None

    @classmethod
    def constant(cls, value: float) -> "Mechanism":
        return cls(Additive(float(value), {}), None)

    @property
    def parents(self) -> list[int]:
        return sorted(self.mean.curves)

    def bits(self, values: Array, rows: Array, precision: float) -> Array:
        mean = self.mean(rows)
        if self.noise is None:
            return RAW_BITS * (values != mean)
        return self.noise.bits(values - mean, mean, rows) - np.log2(precision)


@dataclass(frozen=True)
class Network:
    """The paper's G. `bits` is L(X; G) on the rows that it was learned from, less the cost of their precision."""

    mechanisms: tuple[Mechanism, ...]
    bits: float
    savings: dict[tuple[int, int], float] = field(default_factory=dict)  # by edge: the bits lost without it

    @classmethod
    def scored(cls, mechanisms: tuple[Mechanism, ...], bits: LocalScore, parents: dict[int, Parents]) -> "Network":
        """The network of these mechanisms, with its bits and each edge's savings under a local score."""
        savings = {}
        for effect, causes in parents.items():
            for cause in causes:
                savings[cause, effect] = bits(effect, causes - {cause}) - bits(effect, causes)
        total = sum(bits(effect, causes) for effect, causes in parents.items())
        return cls(mechanisms, total, savings)

    @property
    def edges(self) -> list[tuple[int, int]]:
        """Pairs of (cause, effect)."""
        return sorted((i, j) for j, mechanism in enumerate(self.mechanisms) for i in mechanism.parents)

    def residuals(self, rows: Array) -> Array:
        return rows - np.column_stack([mechanism.mean(rows) for mechanism in self.mechanisms])

    def code_lengths(self, rows: Array, precision: Array) -> Array:
        """The bits that each variable takes in these complete rows."""
        bits = (own.bits(rows[:, j], rows, precision[j]) for j, own in enumerate(self.mechanisms))
        return np.array([np.clip(own, 0, RAW_BITS).sum() for own in bits])


def gaussian_bits(residuals: Array, sd: float) -> Array:
    return np.log2(sd * np.sqrt(2 * np.pi)) + (residuals / sd) ** 2 / (2 * np.log(2))


def shared_precision(*tables: Array) -> Array:
    """One precision per variable for all the rows under comparison, so that it cancels."""
    highest = np.fmax.reduce([np.fmax.reduce(table) for table in tables])
    lowest = np.fmin.reduce([np.fmin.reduce(table) for table in tables])
    spread = highest - lowest
    return PRECISION * np.where(spread > 0, spread, 1.0)


def varies(rows: Array) -> Mask:
    return np.fmax.reduce(rows) > np.fmin.reduce(rows)


def thinned(rows: NDArray[Any], most: int) -> NDArray[Any]:
    """Every k-th row, for the least k that leaves at most so many."""
    return rows[:: math.ceil(len(rows) / most)]
