"""How badly a mechanism explains new rows, against how it does on as many known ones.

Each row's noise becomes a normal score among the known rows', so spikes that were always there are no surprise. A
stretch of rows then has the bits that a mean and a variance of its own would save.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.special import ndtr, ndtri, xlogy

from continent.answers.mechanisms import FittedMechanism
from continent.core.network import SMALLEST, Array, Indices
from continent.core.tuning import TUNING
from continent.model.constants import TINY, Splines
from continent.model.mechanisms import OfNumber


class Surprise(NamedTuple):
    """Of the worst stretch of new rows."""

    bits: float = 0.0  # less what the known rows' own wandering accounts for
    excess: float = 0.0  # above 1, it is much worse than any known stretch
    stretch: slice = slice(0)
    whole: float = 0.0  # the bits of all the rows together


class Reference:
    """The known rows of one mechanism, or of its variable `alone`."""

    def __init__(self, mechanism: FittedMechanism, alone: bool) -> None:
        self.mechanism, self.alone = mechanism, alone or not mechanism.parents
        known = self._deviations(mechanism.values, mechanism.causes, 0)
        if not self.alone and isinstance(mechanism.conditional, OfNumber):  # as if each row were left out of the fit
            known /= 1 - min(mechanism.conditional.numbers / len(known), 0.5)
        self._ordered = np.sort(known)
        self._scores = ndtri((np.arange(len(known)) + 0.5) / len(known))
        self._usual = self._scored(known)[_as_they_came(mechanism)]

    def surprise(self, values: Array, causes: Array, is_in_order: bool) -> Surprise:
        """Of the new rows as a whole, and of each stretch of them if they are in order."""
        scores, n = self._scored(self._deviations(values, causes, 1)), len(values)
        lengths = [TUNING.stretch_factor**power for power in range(1, n.bit_length())] if is_in_order else []
        found = [self._of_length(scores, n)] + [self._of_length(scores, rows) for rows in lengths if 2 * rows <= n]
        stretches = [surprise.stretch for surprise in found]
        return Surprise(
            bits=max(surprise.bits for surprise in found),
            excess=max(surprise.excess for surprise in found),
            stretch=max(stretches, key=lambda rows: _bits(scores[rows], rows.stop - rows.start)[0]),
            whole=_bits(scores, n, TINY)[0],
        )

    def divergence(self, values: Array, causes: Array) -> float:
        """Kullback and Leibler's, of the new rows from the known ones. Unlike a mean and a variance, it sees a cut."""
        ranks = ndtr(self._scored(self._deviations(values, causes, 1)))
        shares = np.histogram(ranks, TUNING.compared_ranges, range=(0, 1))[0] / len(values)
        return float(xlogy(shares, TUNING.compared_ranges * shares).sum() / np.log(2))

    def _of_length(self, scores: Array, length: int) -> Surprise:
        shown = min(length, max(len(self._usual) // TUNING.known_stretches, 1))
        new, known = _bits(scores, length), _bits(self._usual, shown).max()
        known *= length / shown if known > TUNING.chance_bits else 1  # rows that wander gain nothing by their number
        places = 1 + TUNING.stretch_factor**2 * (len(scores) / length - 1)  # stretches overlap
        tries = self.mechanism.panel.rows.shape[1] * places
        margin = 2 * TUNING.stretch_margin if length < TUNING.short_stretch else TUNING.stretch_margin
        limit = max(margin * known, TUNING.chance_bits + np.log2(tries)) + Splines().min_change * length
        start = int(new.argmax())
        bits = new[start] / max(known / TUNING.chance_bits, 1)
        return Surprise(bits, new[start] / limit, slice(start, start + length))

    def _deviations(self, values: Array, causes: Array, seed: int) -> Array:
        """Each row's noise. A level stands for a place in its share of the chances. Ties are broken at random."""
        own, rng = self.mechanism, np.random.default_rng([seed, self.mechanism.column])
        if own.levels:
            chances = self._shares if self.alone else own.mean(causes)
            order = np.argsort(-self._shares[0], kind="stable")
            at = own.outcomes(values)[:, order]
            above = np.cumsum(chances[:, order], axis=1) - rng.random((len(values), 1)) * chances[:, order]
            return ndtri(np.clip(np.where(at.any(axis=1), (at * above).sum(axis=1), 1), TINY, 1 - TINY))
        deviations = values / self._unit if self.alone else own.deviations(values, causes) / self._noise
        return deviations + self._rounding * rng.normal(size=len(values))

    @cached_property
    def _shares(self) -> Array:
        return self.mechanism.outcomes(self.mechanism.values).mean(axis=0, keepdims=True)

    @cached_property
    def _unit(self) -> float:
        return float(np.ptp(self.mechanism.values) or abs(self.mechanism.values[0]) or 1.0)

    @cached_property
    def _noise(self) -> float:
        own = self.mechanism
        return float(np.abs(own.deviations(own.values, own.causes)).mean()) or SMALLEST

    @cached_property
    def _rounding(self) -> float:
        """The noise that is added to the deviations, on their scale."""
        spread = np.std(self.mechanism.values / self._unit) or TUNING.least_noise
        scale = 1.0 if self.alone else max(np.abs(self.mechanism.residuals).mean() / self._unit, TINY)
        return float(TUNING.least_noise * spread / scale)

    def _scored(self, deviations: Array) -> Array:
        """Normal scores among the known rows. Beyond those, they go on as steeply as in the known tail."""
        ordered, scores = self._ordered, self._scores
        tail = min(len(ordered) // 10 + 1, len(ordered) - 1)
        widths = np.array([ordered[tail] - ordered[0], ordered[-1] - ordered[-1 - tail]])
        lower, upper = np.maximum(widths / max(scores[tail] - scores[0], TINY), max(ordered.std(), TINY))
        beyond = deviations - deviations.clip(ordered[0], ordered[-1])
        found = np.interp(deviations, ordered, scores) + beyond / np.where(beyond < 0, lower, upper)
        return found.clip(-1 / TINY, 1 / TINY)


def _as_they_came(mechanism: FittedMechanism) -> Indices:
    """The order of its rows. Those that have none are shuffled, inside their episodes and units."""
    panel, n = mechanism.panel, len(mechanism.values)
    if panel.follows.any():
        return np.arange(n)
    units = np.zeros(n) if panel.units is None else panel.units[mechanism.keep]
    return np.lexsort([np.random.default_rng(0).permutation(n), units, panel.episode[mechanism.keep]])


def _bits(scores: Array, length: int, least_variance: float = TUNING.quietest_stretch) -> Array:
    """By stretch: under a mean of 0 and a variance of 1, less those under its own mean and variance."""
    means, squares = _running_means(scores, length), _running_means(scores**2, length)
    spreads = np.maximum(squares - means**2, 0)
    variances = np.maximum(spreads, least_variance if length >= TUNING.stretch_factor else 1)
    return length * np.maximum(squares - spreads / variances - np.log(variances), 0) / np.log(4)


def _running_means(values: Array, length: int) -> Array:
    sums = np.append(0, np.cumsum(values))
    return (sums[length:] - sums[:-length]) / length
