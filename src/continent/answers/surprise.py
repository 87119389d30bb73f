"""How badly a known mechanism explains new rows, against the worst that it has done on as many rows of its own."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from continent.answers.supported import RECORDED, Supported
from continent.core.network import RAW_BITS, SMALLEST, Array, Mechanism
from continent.model.constants import Splines
from continent.model.mechanisms import OfNumber

STEEPEST = 2.0  # beyond its data, a curve may go on as anything from flat to so many times as steep as it was
LEAST_VARIANCE = 0.25  # of new noise over the old: quiet stretches are common, so no less counts
SHORTEST = 4  # rows: each length of stretch is so many times the last, as one wild row is a slip
STRETCHES = 4  # the known rows must hold so many of a length, to show how far such stretches stray
MARGIN = 2.5  # times the bits of the worst known stretch, or 1.6 times as far: a record is soon broken
SHORT = 64  # rows: a shorter stretch needs twice that margin, as it can be made of one heavy tail
EXACT = 0.01  # of a variable's spread: less noise is rounding, whose size says nothing of the mechanism
CHANCE_BITS = 10.0  # about what the worst of many stretches of independent noise has


class Surprise(NamedTuple):
    """Of the worst stretch of new rows."""

    bits: float  # what an offset and a scale of its own would save, as if the noise were Gaussian and independent
    excess: float  # above 1, it is much worse than any known stretch
    stretch: slice
    is_drift: bool = False  # the known rows wander by about as much, or have no noise to judge by


class Yardstick:
    def __init__(self, known: Supported) -> None:
        self.known = known
        found = self._deviations(known.rows())
        self._centre = float(found.mean()) if len(found) else 0.0
        self._size = float(found.std()) if len(found) and np.ptp(found) else SMALLEST**0.25
        self._usual = (found - self._centre) / self._size

    @cached_property
    def noise(self) -> float:
        """Its size, in the variable's units."""
        known = self.known
        return float(np.std(known.observed() - known.fitted))

    @property
    def _is_exact(self) -> bool:
        return bool(self.known.parents and self.noise < EXACT * self.known.values.std())

    def surprise(self, rows: Array) -> Surprise:
        """The rows have the variable, and each cause at its delay."""
        if not len(rows) or not len(self._usual):
            return Surprise(0.0, 0.0, slice(0))
        deviations = np.clip((self._deviations(rows) - self._centre) / self._size, -(2**20), 2**20)
        longest = min(len(rows), max(len(self._usual) // STRETCHES, 1))
        shorter = (SHORTEST**power for power in range(1, longest.bit_length()))
        found = [
            self._of_length(deviations, own) for own in (longest, *shorter) if own == longest or 2 * own <= longest
        ]
        stretch = max((own.stretch for own in found), key=lambda own: _bits(deviations[own], own.stop - own.start)[0])
        return Surprise(max(own.bits for own in found), max(own.excess for own in found), stretch, found[0].is_drift)

    def _of_length(self, deviations: Array, length: int) -> Surprise:
        new, known = _bits(deviations, length), _bits(self._usual, length).max()
        start = int(new.argmax())
        limit = MARGIN * (2 if length < SHORT else 1) * known + CHANCE_BITS + Splines.min_effect * length
        is_drift = (known > CHANCE_BITS or self._is_exact) and new[start] < MARGIN * known
        return Surprise(
            new[start] / max(known / CHANCE_BITS, 1), new[start] / limit, slice(start, start + length), is_drift
        )

    def _deviations(self, rows: Array) -> Array:
        """From the mean. A level has the deviation that would be as surprising."""
        known, mechanism, values = self.known, self.known.mechanism, rows[:, self.known.column]
        if not len(known.values) or not len(rows):
            return np.zeros(len(rows))
        if mechanism is RECORDED and known.levels:
            shares = np.bincount(known.values.astype(int), minlength=int(values.max()) + 1) / len(known.values)
            return np.sqrt(-2 * np.log(np.maximum(shares[values.astype(int)], 2**-RAW_BITS)))
        if mechanism is RECORDED:
            return values / (np.abs(known.values).max() or 1.0)
        inside, further = known.split(rows)
        if isinstance(mechanism, OfNumber):
            beyond = values - known.expected(inside)[:, 0] if further.any() else further
            explained = np.clip(beyond, STEEPEST * np.minimum(further, 0), STEEPEST * np.maximum(further, 0))
            return mechanism.deviations(values - explained, inside)
        if isinstance(mechanism, Mechanism):
            return np.nan_to_num(values - mechanism.mean(inside) - further)
        return np.sqrt(np.log(4) * np.clip(mechanism.bits(values, inside, 1.0), 0, RAW_BITS))


def _bits(deviations: Array, length: int) -> Array:
    """By stretch: under a mean of 0 and a variance of 1, less those under its own mean and variance."""
    means, squares = _running_means(deviations, length), _running_means(deviations**2, length)
    spreads = np.maximum(squares - means**2, 0)
    variances = np.maximum(spreads, LEAST_VARIANCE if length >= SHORTEST else 1)
    return length * np.maximum(squares - spreads / variances - np.log(variances), 0) / np.log(4)


def _running_means(values: Array, length: int) -> Array:
    sums = np.append(0, np.cumsum(values))
    return (sums[length:] - sums[:-length]) / length
