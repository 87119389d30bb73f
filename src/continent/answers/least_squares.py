"""Least squares with fixed effects, and an interval that asks neither for even noise nor for independent rows.

Dependent rows are handled here, and in one way: as clusters. A cluster is a row, a run of rows, or a group.
"""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.special import stdtrit

from continent.core.network import Array, Indices, Mask
from continent.core.tuning import TUNING

COVERAGE = 0.95
COLLINEAR = 1e-9  # a mix of standardised columns with less variance is only rounding
ESTIMABLE = 0.01  # of a contrast may lie along such mixes
SWEEPS = 200  # over crossed groups, at most; a balanced panel needs one


class Estimate(NamedTuple):
    size: float
    low: float
    high: float

    def times(self, factor: float) -> "Estimate":
        return Estimate(factor * self.size, *sorted([factor * self.low, factor * self.high]))

    def clipped(self, most: float) -> "Estimate":
        return Estimate(*np.clip(self, -most, most).tolist())

    def holds(self, value: float) -> bool:
        return self.low <= value <= self.high

    def is_near(self, size: float) -> bool:
        return not abs(size - self.size) > TUNING.material_bias * (self.high - self.low)

    def spanning(self, *others: "Estimate") -> "Estimate":
        return Estimate(self.size, min(own.low for own in (self, *others)), max(own.high for own in (self, *others)))

    @property
    def is_sure(self) -> bool:
        """Of its sign."""
        return self.low > 0 or self.high < 0


UNKNOWN = Estimate(np.nan, np.nan, np.nan)


def within(columns: Array, groupings: Sequence[Indices]) -> Array:
    """Less their means, and less a level for each group. The groups of each kind are numbered from 0."""
    columns = columns - columns.mean(axis=0)
    members, sizes = [_members(own) for own in groupings], np.abs(columns).max(axis=0, initial=0)
    for _ in range(SWEEPS if len(groupings) > 1 else len(groupings)):
        for groups, own in zip(groupings, members):
            means = own @ columns / own.sum(axis=1)[:, None]
            columns -= means[groups]
        if (np.abs(means) <= COLLINEAR * sizes).all():
            break
    return columns * (np.abs(columns).max(axis=0, initial=0) > np.sqrt(COLLINEAR) * sizes)


def _members(groups: Indices) -> csr_array:
    return csr_array((np.ones(len(groups)), (groups, np.arange(len(groups)))))


class LeastSquares:
    """The columns have no mean left, and `spent` levels were taken out of them. Any subset of them can be fitted."""

    def __init__(self, design: Array, target: Array, spent: int) -> None:
        self.n, self.spent, self.target = len(target), spent, target
        largest = np.abs(design).max(axis=0, initial=0)
        self.design = design / np.where(largest > 0, largest, 1)  # so that no square overflows
        gram = self.design.T @ self.design
        self.lengths = np.where(largest > 0, np.sqrt(gram.diagonal()), 1)
        self.scales = np.where(largest > 0, largest, 1) * self.lengths
        self.design /= self.lengths
        self.gram, self.sums = gram / np.outer(self.lengths, self.lengths), target @ self.design
        self._inverses = cache(self._inverted)
        self._leverages = cache(lambda used: np.einsum("ij,ji->j", self._inverses(used) @ self.design.T, self.design))

    def _inverted(self, used: bytes) -> Array:
        mask = np.frombuffer(used, dtype=bool)
        variances, directions = np.linalg.eigh(self.gram * np.outer(mask, mask))
        kept = directions[:, variances > COLLINEAR]
        return kept / variances[variances > COLLINEAR] @ kept.T

    def coefficients(self, used: Mask, bias: Array | float = 0.0) -> Array:
        """`bias` is what each column's product with the noise is expected to be."""
        return self._inverses(used.tobytes()) @ (self.sums - bias / self.scales) / self.scales

    def residuals(self, coefficients: Array) -> Array:
        return self.target - self.design @ (coefficients * self.scales)

    def misfit(self, used: Mask) -> tuple[float, float]:
        """Minus twice the log-likelihood, up to a constant; and how many numbers were fitted."""
        residuals = self.residuals(self.coefficients(used))
        numbers = np.vdot(self._inverses(used.tobytes()), self.gram)
        return float(self.n * np.log(residuals @ residuals + COLLINEAR)), float(numbers)

    def textbook_error(self, contrast: Array, used: Mask) -> float:
        weights = self.design @ (self._inverses(used.tobytes()) @ (contrast / self.scales))
        return float(np.std(self.residuals(self.coefficients(used))) * np.hypot.reduce(weights)) or np.nan

    def reach(self, contrast: Array, coefficients: Array, used: Mask, clusterings: Sequence[Indices]) -> float:
        """Half the interval of a sum of the coefficients: the widest that single rows or any kind of cluster gives.

        Each cluster's score is scaled up by its leverage, and the degrees of freedom count the clusters that bear on
        the contrast (after Bell and McCaffrey, 2002).
        """
        inverse, contrast = self._inverses(used.tobytes()), used * contrast / self.scales
        unit = np.abs(contrast).max(initial=0)
        if not unit or np.abs(self.gram @ inverse @ contrast / unit - contrast / unit)[used].max() > ESTIMABLE:
            return np.nan
        weights, residuals = self.design @ (inverse @ (contrast / unit)), self.residuals(coefficients)
        by_row = weights * residuals, weights**2, self._leverages(used.tobytes()) + self.spent / self.n
        reaches = [_reach(*by_row)]
        for clusters in clusterings:
            members = _members(clusters)
            sizes, pulls = members @ weights**2, (members * weights) @ self.design
            leverages = np.einsum("ij,ij->i", pulls @ inverse, pulls) + (members @ weights) ** 2 / self.n
            reaches.append(_reach(members @ by_row[0], sizes, leverages / np.maximum(sizes, COLLINEAR * sizes.max())))
        return unit * max(reaches)


def _reach(scores: Array, sizes: Array, leverages: Array) -> float:
    variance = scores**2 @ (1 / np.maximum(1 - leverages, ESTIMABLE))
    freedom = sizes.sum() ** 2 / (sizes @ sizes) * (1 - sizes @ leverages / sizes.sum())
    return float(stdtrit(max(freedom, 1), (1 + COVERAGE) / 2) * np.sqrt(variance))
