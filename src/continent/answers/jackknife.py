"""Least squares for rows that may depend on each other, with a spread from leaving out one block of them at a time.

That asks neither for even noise nor for independent rows. A block is a long run of rows, or some whole units.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

from continent.core.network import Array, Indices
from continent.data.panel import Panel
from continent.model.constants import CHANCE, SERIES
from continent.model.layout import Layout

COVERAGE = 0.95
BLOCKS = 20  # fewer would widen the interval by more than 7%; more would be too short to hold the rows' dependence
FINE_BLOCKS = 500  # of independent rows or units: the spread is then right to 3%
FINE_NUMBERS = 10_000_000  # in the blocks' Gram matrices together, which then take 80 MB
NEAR = 0.15  # of an interval's width: so large a bias leaves a coverage of 91%
FEWEST_UNITS = 8  # with fewer, each is cut into blocks, if the contrast lies inside the units
RIDGE = 1e-9  # for each row: the terms overlap, and a block may hold all the rows of a level
ROUNDS = 4  # of fitting again with a better autocorrelation; each leaves less than a third of the error


class Estimate(NamedTuple):
    size: float
    low: float
    high: float

    @classmethod
    def of(cls, replicates: Array) -> "Estimate":
        """The first is from all rows, and each other one from all but a block."""
        blocks = len(replicates) - 1
        reach = stdtrit(blocks - 1, (1 + COVERAGE) / 2) * np.sqrt((blocks - 1) * np.var(replicates[1:]))
        return cls(*(float(replicates[0] + own) for own in (0, -reach, reach)))

    def holds(self, value: float) -> bool:
        return self.low <= value <= self.high

    def is_near(self, other: "Estimate") -> bool:
        return abs(other.size - self.size) <= NEAR * (self.high - self.low)

    def spanning(self, other: "Estimate") -> "Estimate":
        return Estimate(self.size, min(self.low, other.low), max(self.high, other.high))

    @property
    def is_sure(self) -> bool:
        """Of its sign."""
        return self.low > 0 or self.high < 0


def coefficients(
    terms: Array, target: Array, panel: Panel, inside_units: bool, own_pasts: int = 0, is_fine: bool = False
) -> Array:
    """By replicate and term. The last terms may be the target's own pasts, of which the latest comes first."""
    lines = np.vstack([terms, target])
    units = None if panel.units is None else np.unique(panel.units, return_inverse=True)[1]
    inside_units = inside_units and units is not None and units.max() + 1 < len(units)
    if units is not None and inside_units:
        for groups in [units] if panel.moments is None else ROUNDS * [panel.moments, units]:
            lines -= np.array([np.bincount(groups, own) / np.maximum(np.bincount(groups), 1) for own in lines])[
                :, groups
            ]
    lines, is_series = (lines, True) if own_pasts else _innovations(lines, panel)
    lines = np.vstack([np.ones(len(target)), lines])

    fine = int(np.clip(FINE_NUMBERS / len(lines) ** 2, BLOCKS, FINE_BLOCKS)) if is_fine else BLOCKS
    blocks = _blocks(len(target), units, inside_units, BLOCKS if is_series and units is None else fine)
    grams = np.array([own @ own.T for own in (lines[:, blocks == k] for k in range(blocks.max() + 1))])
    grams, sums = grams[:, :-1, :-1], grams[:, :-1, -1].copy()
    gram = grams.sum(axis=0) + RIDGE * len(target) * np.eye(len(lines) - 1)
    if own_pasts and units is not None and inside_units:
        sums[:, -own_pasts] += _nickell(lines, gram, sums.sum(axis=0), own_pasts, units, blocks)
    total = sums.sum(axis=0)
    replicates = np.linalg.solve([gram, *(gram - grams)], np.array([total, *(total - sums)])[:, :, None])
    return replicates[:, 1:, 0]


def _blocks(n: int, units: Indices | None, inside_units: bool, most: int) -> Indices:
    if units is not None and units.max() + 1 >= (FEWEST_UNITS if inside_units else 2):
        return units % most
    return np.arange(n) * min(most if units is None else BLOCKS, n) // n


def _innovations(lines: Array, panel: Panel) -> tuple[Array, bool]:
    """What is new in each row, by the autocorrelation of the last line's residuals (Cochrane and Orcutt, 1949)."""
    lines = new = lines - lines.mean(axis=1, keepdims=True)
    for _ in range(ROUNDS):
        terms = new[:-1] - new[:-1].mean(axis=1, keepdims=True)
        gram = terms @ terms.T + RIDGE * lines.shape[1] * np.eye(len(terms))
        kept = autocorrelation(lines[-1] - np.linalg.solve(gram, terms @ new[-1]) @ lines[:-1], panel)
        if not kept:
            return lines, False
        new = np.where(panel.follows, lines - kept * np.roll(lines, 1, axis=1), np.sqrt(1 - kept**2) * lines)
    return new, True


def autocorrelation(values: Array, panel: Panel) -> float:
    """0 unless it is beyond chance."""
    standard = ((values - values.mean()) / (values.std() or 1)).astype(np.float32)
    found = Layout(panel.starts, panel.follows).autocorrelation(standard)
    return float(np.clip(found, -1, 1)) if abs(found) > max(SERIES, CHANCE / np.sqrt(len(values))) else 0.0


def _nickell(lines: Array, gram: Array, sums: Array, own_pasts: int, units: Indices, blocks: Indices) -> Array:
    """By block: how far the own past is expected to go against the noise, once both have lost their unit's mean.

    Left as it is, that would make a short panel look as if it settled sooner (Nickell, 1981).
    """
    lengths, added = np.bincount(units), np.zeros(len(sums))
    for _ in range(ROUNDS):
        weights = np.linalg.solve(gram, sums + added)
        variance = np.sum((lines[-1] - weights @ lines[:-1]) ** 2) / (len(units) - len(lengths))
        kept = np.clip(weights[-own_pasts:].sum(), -COVERAGE, COVERAGE)
        by_unit = variance * (1 - (1 - kept**lengths) / (lengths * (1 - kept))) / (1 - kept)
        added[-own_pasts] = by_unit.sum()
    return np.bincount(blocks, (by_unit / lengths)[units]).astype(float)
