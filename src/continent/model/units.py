"""Each unit may have a level of its own, and a size of noise. Each is drawn from one distribution, and so paid for."""

from typing import NamedTuple

import numpy as np
from scipy.special import gammaln

from continent.core.network import Array, Floats, Indices
from continent.core.tuning import TUNING
from continent.model.constants import TINY


class Levels(NamedTuple):
    """Random effects, taken out by generalised least squares (Baltagi and Li, 1991)."""

    units: Indices  # by row
    pattern: Floats  # by row: what a level of 1 adds to the noise that is new in it
    kept: Array  # by unit: the share of its level that is left, which is then no larger than chance would make it
    variance: float  # of the noise inside the units

    @classmethod
    def of(cls, noise: Floats, pattern: Floats, units: Indices) -> "Levels":
        weights = np.bincount(units, pattern**2)
        is_there = weights > 0
        explained = np.bincount(units, pattern * noise) ** 2 / np.where(is_there, weights, 1)
        variance = max(float(noise @ noise) - explained.sum(), 0) / max(len(units) - is_there.sum(), 1) + TINY
        between = max((explained[is_there] - variance).sum(), 0) / weights.sum()
        return cls(units, pattern, np.sqrt(variance / (variance + weights * between)), variance)

    @property
    def bits(self) -> float:
        return -float(np.log2(self.kept).sum())

    def take_out(self, columns: Floats) -> None:
        """In place."""
        shares = (1 - self.kept) / np.maximum(np.bincount(self.units, self.pattern**2), TINY)
        for values in columns:
            values -= (shares * np.bincount(self.units, self.pattern * values))[self.units] * self.pattern


def scales(noise: Floats, units: Indices) -> tuple[Floats, float]:
    """By row: its unit's size of this standardised noise. Also what those save, under an inverse gamma prior."""
    counts, squares = np.bincount(units), np.bincount(units, noise**2)
    priors = np.array(TUNING.scale_priors)[:, None]
    by_unit = gammaln((priors + counts) / 2) - gammaln(priors / 2) - counts / 2 * np.log(priors / 2)
    typical = np.exp(counts @ np.log(squares / np.maximum(counts, 1) + TINY) / len(noise))
    nats = by_unit - (priors + counts) / 2 * np.log1p(squares / typical / priors) - counts / 2 * np.log(typical)
    saved = (nats.sum(axis=1) + len(noise) / 2) / np.log(2) - np.log2(len(counts)) / 2
    prior = TUNING.scale_priors[int(saved.argmax())]
    return np.sqrt((prior * typical + squares) / (prior + counts)).astype(np.float32)[units], float(saved.max())
