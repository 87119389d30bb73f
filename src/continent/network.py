"""A fitted causal model: one mechanism per variable. Every learner returns one, in the data's own units."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Parents = frozenset[int]
LocalScore = Callable[[int, Parents], float]  # the bits of a node, given its parents

PRECISION = 2.0**-16  # values are coded to this share of their variable's range
RAW_BITS = 64.0  # no value costs more than writing it out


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
        return sum((curve(rows[:, j]) for j, curve in self.curves.items()), np.full(len(rows), self.intercept))


class Noise(Protocol):
    def bits(self, residuals: Array, mean: Array, rows: Array) -> Array:
        """Minus log2 of each residual's density."""


@dataclass(frozen=True)
class GaussianNoise:
    sd: float

    def bits(self, residuals: Array, mean: Array, rows: Array) -> Array:
        return np.log2(self.sd * np.sqrt(2 * np.pi)) + (residuals / self.sd) ** 2 / (2 * np.log(2))


@dataclass(frozen=True)
class Mechanism:
    """How a variable follows from its parents. A constant has no noise."""

    mean: Additive
    noise: Noise | None

    @classmethod
    def constant(cls, value: float) -> "Mechanism":
        return cls(Additive(float(value), {}), None)

    @property
    def parents(self) -> list[int]:
        return sorted(self.mean.curves)


@dataclass(frozen=True)
class Network:
    """The paper's G. `bits` is L(X; G) on the rows that it was learned from, less the cost of their precision."""

    mechanisms: tuple[Mechanism, ...]
    bits: float
    savings: dict[tuple[int, int], float] = field(default_factory=dict)  # by edge: the bits lost without it

    @classmethod
    def scored(cls, mechanisms: tuple[Mechanism, ...], bits: LocalScore, parents: dict[int, Parents]) -> "Network":
        savings = {(i, j): bits(j, own - {i}) - bits(j, own) for j, own in parents.items() for i in own}
        return cls(mechanisms, sum(bits(j, own) for j, own in parents.items()), savings)

    @property
    def edges(self) -> list[tuple[int, int]]:
        """Pairs of (cause, effect)."""
        return sorted((i, j) for j, mechanism in enumerate(self.mechanisms) for i in mechanism.parents)

    def residuals(self, rows: Array) -> Array:
        return rows - np.column_stack([mechanism.mean(rows) for mechanism in self.mechanisms])

    def code_lengths(self, rows: Array, precision: Array) -> Array:
        """The bits that each variable of these rows takes under this network."""
        lengths = np.empty(len(self.mechanisms))
        for j, mechanism in enumerate(self.mechanisms):
            mean = mechanism.mean(rows)
            if mechanism.noise is None:
                bits = RAW_BITS * (rows[:, j] != mean)
            else:
                bits = mechanism.noise.bits(rows[:, j] - mean, mean, rows) - np.log2(precision[j])
            lengths[j] = np.clip(bits, 0, RAW_BITS).sum()
        return lengths


class Learner(Protocol):
    """The paper's A."""

    def __call__(self, rows: Array) -> Network: ...


def shared_precision(*tables: Array) -> Array:
    """One precision per variable for all the rows under comparison, so that it cancels."""
    spread = np.max([t.max(axis=0) for t in tables], axis=0) - np.min([t.min(axis=0) for t in tables], axis=0)
    return PRECISION * np.where(spread > 0, spread, 1.0)


def varies(rows: Array) -> NDArray[np.bool_]:
    return np.ptp(rows, axis=0) > 0
