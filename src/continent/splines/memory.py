"""Noise that remembers: each row's noise is a share `rho` of the last row's, plus something new."""

from dataclasses import dataclass

import numpy as np

from continent.core.network import Array, Mask
from continent.core.panel import Panel

MAX_RHO = 0.999  # next to a random walk; at 1, the first row of a run would be infinitely far out
MIN_BITS = 8.0  # beyond its own cost, memory must save so many, so that independent rows hardly ever get any


@dataclass(frozen=True)
class Memory:
    rho: float
    follows: Mask  # by row

    @classmethod
    def of(cls, residuals: Array, panel: Panel) -> "Memory":
        """The residuals' autocorrelation inside the episodes, or none if that does not pay."""
        residuals, follows = panel.centred(residuals), panel.follows
        later = np.flatnonzero(follows)
        now, before = residuals[later], residuals[later - 1]
        energy = (now @ now + before @ before) / 2
        rho = float(np.clip(now @ before / energy, -MAX_RHO, MAX_RHO)) if energy > 0 else 0.0
        saving = -len(later) / 2 * np.log2(1 - rho**2)
        return cls(rho if saving > np.log2(len(residuals)) / 2 + MIN_BITS else 0.0, follows)

    @property
    def own(self) -> Array:
        """The weight of each row in its own innovation. The first of a run is scaled down to the size of the others."""
        return np.where(self.follows, 1.0, np.sqrt(1 - self.rho**2))

    @property
    def bits(self) -> float:
        """Of `rho` itself, and of that change of scale."""
        return float(np.log2(len(self.follows)) / 2 - np.log2(self.own).sum()) if self.rho else 0.0

    def innovations(self, values: Array) -> Array:
        """What is new in each row. The rows run along the last axis."""
        if not self.rho:
            return values
        return self.own * values - self.rho * self.follows * np.roll(values, 1, axis=-1)

    def precision(self, weights: Array) -> tuple[Array, Array]:
        """The noise's inverse covariance, given the innovations' weights: its diagonal, and the band below that."""
        carried = weights * self.follows
        return weights * self.own**2 + self.rho**2 * np.roll(carried, -1), -self.rho * carried
