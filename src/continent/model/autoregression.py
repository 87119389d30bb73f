"""Noise that depends on its past: on the row before, and on a fading average of the rows before that.

With no fading this is an AR(2) process, as a smooth series is. With slow fading it is a level that drifts under
quick noise. Either would otherwise be explained by any other variable that moves slowly.
"""

from typing import NamedTuple

import numpy as np

from continent.core.kernels import fast_kernel
from continent.core.network import Array, Floats, Mask
from continent.core.tuning import TUNING
from continent.model.constants import RIDGE, TINY


class Autoregression(NamedTuple):
    last: float  # the weight of the row before
    average: float = 0.0
    fading: float = 0.0  # the share of the average that each row keeps
    new: float = 1.0  # the share of the variance that is new in a row

    @classmethod
    def first_order(cls, autocorrelation: float) -> "Autoregression":
        return cls(autocorrelation, new=1 - autocorrelation**2)

    def richer(self, noise: Floats, follows: Mask) -> "Autoregression":
        """With the best average, if that pays for its two numbers. The noise has a mean of 0."""
        n = np.count_nonzero(follows)
        grams = _grams(noise, follows, np.array(TUNING.fadings))
        grams[:, 1, 1] *= 1 + RIDGE
        grams[:, :2, :2] += TINY * np.eye(2)
        weights = np.linalg.solve(grams[:, :2, :2], grams[:, :2, 2:])[:, :, 0]
        squares = grams[0, 2, 2] + TINY
        left = np.maximum(squares - (weights * grams[:, :2, 2]).sum(axis=1), TINY * squares)
        first_order = np.maximum(squares - grams[0, 0, 2] ** 2 / grams[0, 0, 0], TINY * squares)
        best = int(left.argmin())
        if n / 2 * np.log2(first_order / left[best]) <= np.log2(n + 2):
            return self
        return Autoregression(weights[best, 0], weights[best, 1], TUNING.fadings[best], left[best] / squares)

    def innovations(self, columns: Floats, follows: Mask, is_conditional: bool) -> float:
        """Leaves what is new in each row, in place (after Prais and Winsten, 1954). Returns the bits of that change.

        Pasts that are parents know what came before a run, and this noise does not. So that they do not win by that,
        a run's first row may count as given. Its second then stands in for it.
        """
        first_weight = np.sqrt(max(self.new, 1 / len(follows)))
        _filter(columns, follows, *map(np.float32, (self.last, self.average, self.fading, first_weight)))
        given = np.flatnonzero(~follows[:-1] & follows[1:] & is_conditional)
        columns[:, given] = columns[:, given + 1]
        price = np.log2(len(follows)) if self.average else 0.0
        return price - (np.count_nonzero(~follows) - len(given)) * np.log2(first_weight)


@fast_kernel
def _grams(noise: Floats, follows: Mask, fadings: Array) -> Array:
    """By fading: of the row before, the average, and the row itself."""
    grams = np.zeros((len(fadings), 3, 3))
    for k, fading in enumerate(fadings):
        before = average = 0.0
        lasts = crossed = averages = by_last = by_average = squares = 0.0
        for row in range(len(noise)):
            now = np.float64(noise[row])
            if follows[row]:
                lasts += before * before
                crossed += before * average
                averages += average * average
                by_last += before * now
                by_average += average * now
                squares += now * now
                average = fading * average + (1 - fading) * before
            else:
                average = now
            before = now
        grams[k, 0, 0], grams[k, 1, 1], grams[k, 2, 2] = lasts, averages, squares
        grams[k, 0, 1] = grams[k, 1, 0] = crossed
        grams[k, 0, 2], grams[k, 1, 2] = by_last, by_average
    return grams


@fast_kernel
def _filter(
    columns: Floats, follows: Mask, last: np.float32, weight: np.float32, fading: np.float32, first_weight: np.float32
) -> None:
    for values in columns:
        before = average = values[0]
        for row in range(len(values)):
            now = values[row]
            if follows[row]:
                values[row] = now - last * before - weight * average
                average = fading * average + (np.float32(1) - fading) * before
            else:
                values[row], average = first_weight * now, now
            before = now
