"""Noise of any shape, whose scale may follow the mechanism's mean and its parents."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.fft import dct, idct

from continent.core.kernels import kernel
from continent.core.network import Additive, Array, Curve, gaussian_bits

TINY = 1e-4  # in standard deviations of the variable: noise below this counts as none

BINS = 256
BANDWIDTHS = (1, 2, 4, 8, 16, 32, 128)  # in bins: from a histogram that follows every bump to a flat one
EMPTY_BIN = 1e-9  # the count of a bin that no row is near, so that its logarithm is finite
BULK = 3  # in mean absolute residuals: bins are about even within this, and ever wider beyond it
MIN_SPAN = 1e-3  # added to the histogram's range, so that it holds its greatest value and is never a point

# A new row may fall where none has yet.
UNSEEN = 100  # inside the range, no bin is rarer than a single row spread over this many histograms
TAIL = 40.0  # how far the tails reach beyond the range, on the arcsinh scale
TAIL_SLOPE = 10  # the bits that they add per unit of that scale

PRIOR_ROWS = 2.0  # a running mean starts each knot with so many rows at the overall mean


@dataclass(frozen=True)
class ShapedNoise:
    """A residual is `by_mean(mean) * exp(by_parents(rows))` times sinh(u), and u takes `shape(u)` bits."""

    by_mean: Curve
    by_parents: Additive
    shape: Curve

    def bits(self, residuals: Array, mean: Array, rows: Array) -> Array:
        scale = self.by_mean(mean) * np.exp(self.by_parents(rows))
        stretch = np.log2(np.hypot(scale, residuals))  # the derivative of the residual by u
        return self.shape(np.arcsinh(residuals / scale)) + stretch


class Density(NamedTuple):
    bits: float  # of the residuals and of the density itself
    width: float  # a residual is this times sinh(u)
    shape: Curve  # the bits of u


# A smoother that reflects at the ends only damps each cosine of the histogram.
DAMPING = np.exp(-0.5 * (np.pi * np.outer(BANDWIDTHS, np.arange(BINS)) / BINS) ** 2)
SELF_WEIGHTS = DAMPING @ dct(np.eye(BINS), norm="ortho", axis=0) ** 2  # by bandwidth and bin: its weight in itself


def density(residuals: Array, shaped: bool = True) -> Density:
    """Code the residuals by a Gaussian or by their own smoothed histogram, whichever takes fewer bits."""
    n = len(residuals)
    width = BULK * np.abs(residuals).mean() + TINY
    u = np.arcsinh(residuals / width)
    low, step = u.min(), (np.ptp(u) + MIN_SPAN) / BINS
    centres = low + step * (np.arange(BINS) + 0.5)
    stretch = np.log2(width * np.cosh(centres))

    sd = max(float(np.sqrt(residuals @ residuals / n)), TINY)
    bits = n * np.log2(sd * np.sqrt(2 * np.pi * np.e))
    shape = gaussian_bits(width * np.sinh(centres), sd) - stretch
    if shaped:
        counts = np.bincount(((u - low) / step).astype(np.int64), minlength=BINS)
        histogram_bits, histogram = _best_histogram(counts, step, stretch)
        if histogram_bits < bits:
            bits, shape = histogram_bits, histogram

    rarest = np.log2(UNSEEN * n * step * BINS)
    return Density(bits, width, _with_tails(centres, np.minimum(shape, rarest)))


def _best_histogram(counts: np.ndarray, step: float, stretch: Array) -> tuple[float, Array]:
    """The bits and the shape under the best bandwidth. Each pays for its degrees of freedom."""
    n = counts.sum()
    smoothed = np.maximum(idct(DAMPING * dct(counts)), 0) + EMPTY_BIN
    shapes = np.log2(n * step / smoothed)
    freedom = (SELF_WEIGHTS / smoothed) @ counts + 1
    totals = (shapes + stretch) @ counts + freedom / 2 * np.log2(n)
    return totals.min(), shapes[totals.argmin()]


def _with_tails(centres: Array, shape: Array) -> Curve:
    rise = TAIL_SLOPE * TAIL
    knots = np.concatenate([[centres[0] - TAIL], centres, [centres[-1] + TAIL]])
    values = np.concatenate([[shape[0] + rise], shape, [shape[-1] + rise]])
    return Curve(knots, values)


@kernel
def running_mean(position: Array, values: Array, cells: int) -> tuple[Array, Array]:
    """A piecewise linear mean of the values along positions in [0, 1): at its knots, and at each row."""
    sums = np.full(cells + 1, PRIOR_ROWS * values.mean())
    weights = np.full(cells + 1, PRIOR_ROWS)
    for row in range(len(values)):
        cell = int(position[row] * cells)
        place = position[row] * cells - cell
        sums[cell] += values[row] * (1 - place)
        sums[cell + 1] += values[row] * place
        weights[cell] += 1 - place
        weights[cell + 1] += place
    at_knots = sums / weights
    at_rows = np.empty(len(values))
    for row in range(len(values)):
        cell = int(position[row] * cells)
        place = position[row] * cells - cell
        at_rows[row] = at_knots[cell] + place * (at_knots[cell + 1] - at_knots[cell])
    return at_knots, at_rows
