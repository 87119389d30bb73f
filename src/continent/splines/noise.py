"""Noise of any shape, whose scale may follow the mechanism's mean and its parents."""

from dataclasses import dataclass

import numpy as np
from numba import njit

from continent.network import Additive, Array, Curve

BINS = 256
TINY = 1e-4  # in standard deviations of the variable: noise below this counts as none
TAIL = 40.0  # how far the tails of a density reach on the arcsinh scale


@dataclass(frozen=True)
class ShapedNoise:
    """A residual is `by_mean(mean) * exp(by_parents(rows))` times sinh(u), and u takes `shape(u)` bits."""

    by_mean: Curve
    by_parents: Additive
    shape: Curve

    def bits(self, residuals: Array, mean: Array, rows: Array) -> Array:
        scale = self.by_mean(mean) * np.exp(self.by_parents(rows))
        return self.shape(np.arcsinh(residuals / scale)) + np.log2(np.hypot(scale, residuals))


def _kernels() -> tuple[Array, Array]:
    """Gaussian smoothers of a histogram, from narrow to flat. They reflect at its ends, so hard edges stay hard."""
    centres = np.arange(BINS) + 0.5
    mirrors = np.array([centres, -centres, 2 * BINS - centres])[:, None, :]
    kernels = np.array(
        [np.exp(-0.5 * ((centres[:, None] - mirrors) / h) ** 2).sum(axis=0) for h in (1, 2, 4, 8, 16, 32, 128)]
    )
    kernels /= kernels.sum(axis=1, keepdims=True)
    kernels[kernels < 1e-20] = 0  # subnormal numbers are slow
    return kernels.astype(np.float32), kernels.diagonal(axis1=1, axis2=2)


KERNELS, SELF_WEIGHTS = _kernels()


def density(residuals: Array, shaped: bool = True) -> tuple[float, float, Curve]:
    """The bits of the residuals under a Gaussian or under their own smoothed histogram, whichever are fewer.

    The histogram pays for its degrees of freedom. Also returns the width and the shape that `ShapedNoise` needs.
    """
    n, sd = len(residuals), max(np.sqrt(residuals @ residuals / len(residuals)), TINY)
    width = 3 * np.abs(residuals).mean() + TINY
    u = np.arcsinh(residuals / width)
    low, step = u.min(), (np.ptp(u) + 1e-3) / BINS
    centres = low + step * (np.arange(BINS) + 0.5)
    counts = np.bincount(((u - low) / step).astype(np.int64), minlength=BINS)
    smoothed = (KERNELS.reshape(-1, BINS) @ counts.astype(np.float32)).reshape(-1, BINS).astype(float) + 1e-9
    shapes, stretch = np.log2(n * step / smoothed), np.log2(width * np.cosh(centres))
    totals = (shapes + stretch) @ counts + ((SELF_WEIGHTS / smoothed) @ counts + 1) / 2 * np.log2(n)
    bits = n * np.log2(sd * np.sqrt(2 * np.pi * np.e))
    if shaped and totals.min() < bits:
        bits, shape = totals.min(), shapes[totals.argmin()]
    else:
        shape = np.log2(sd * np.sqrt(2 * np.pi)) + (width * np.sinh(centres) / sd) ** 2 / (2 * np.log(2)) - stretch
    shape = np.minimum(shape, np.log2(100 * n * step * BINS))  # a new row may fall where none has yet
    knots = np.concatenate([[centres[0] - TAIL], centres, [centres[-1] + TAIL]])
    return bits, width, Curve(knots, np.concatenate([[shape[0] + 10 * TAIL], shape, [shape[-1] + 10 * TAIL]]))


@njit(cache=True)
def running_mean(position: Array, values: Array, cells: int) -> tuple[Array, Array]:
    """A piecewise linear mean of the values along positions in [0, 1): at its knots, and at each row."""
    sums, weights = np.full(cells + 1, 2 * values.mean()), np.full(cells + 1, 2.0)
    for row in range(len(values)):
        cell = int(position[row] * cells)
        place = position[row] * cells - cell
        sums[cell] += values[row] * (1 - place)
        sums[cell + 1] += values[row] * place
        weights[cell] += 1 - place
        weights[cell + 1] += place
    means, fitted = sums / weights, np.empty(len(values))
    for row in range(len(values)):
        cell = int(position[row] * cells)
        fitted[row] = means[cell] + (position[row] * cells - cell) * (means[cell + 1] - means[cell])
    return means, fitted
