"""The bits of what a mechanism leaves: noise of any shape, whose scale may follow the mean or a parent."""

import numpy as np
from numpy.typing import NDArray

from continent.core.kernels import fast_kernel, kernel
from continent.core.network import Array, Floats
from continent.core.tuning import TUNING
from continent.model.constants import TINY
from continent.model.layout import dot, total

# A kernel can read only plain numbers.
BANDWIDTHS = TUNING.bandwidths
CLIPPED = TUNING.clipped
HALF_WAY = TUNING.half_way
ROWS_PER_NUMBER = TUNING.rows_per_number
SCALE_BINS = TUNING.scale_bins
SHAPE_BINS = TUNING.shape_bins
TAIL = TUNING.tail

Bins = NDArray[np.uint8]

GAUSSIAN_BITS = np.log2(2 * np.pi * np.e) / 2  # of a value with variance 1


def borders(count: int) -> Array:
    """Of bins that are narrow in the middle, and ever wider."""
    squashed = np.linspace(-1, 1, count + 1) * (1 - 1 / count**2)
    return HALF_WAY * squashed / (1 - np.abs(squashed))


WIDTH_BITS = np.log2(np.diff(borders(SHAPE_BINS)))


@fast_kernel
def bins_of(values: Floats, count: int) -> Bins:
    """For standardised values."""
    bins, half = np.empty(len(values), dtype=np.uint8), np.float32(count / 2 - 1e-3)
    for row in range(len(values)):
        squashed = values[row] / (np.float32(HALF_WAY) + abs(values[row]))
        bins[row] = np.int32((squashed + np.float32(1)) * half)
    return bins


@fast_kernel
def standardise(values: Floats) -> float:
    """In place. Returns the bits that their scale stood for."""
    mean = np.float32(total(values) / len(values))
    for row in range(len(values)):
        values[row] -= mean
    variance = dot(values, values) / len(values) + TINY
    factor = np.float32(1 / np.sqrt(variance))
    for row in range(len(values)):
        values[row] *= factor
    return len(values) / 2 * np.log2(variance)


@fast_kernel
def scales(residuals: Floats, bins: Bins) -> tuple[Floats, float]:
    """The noise's relative scale in each bin, and the bits that these would save beyond their price."""
    counts, spreads = np.zeros(SCALE_BINS), np.zeros(SCALE_BINS)
    for row in range(len(bins)):
        counts[bins[row]] += 1
        spreads[bins[row]] += abs(residuals[row])
    usual, saved = spreads.sum() / len(bins) + TINY, 0.0
    ratios = np.empty(SCALE_BINS, dtype=np.float32)
    for k in range(SCALE_BINS):
        ratios[k] = (spreads[k] / usual + ROWS_PER_NUMBER) / (counts[k] + ROWS_PER_NUMBER)
        saved -= counts[k] * np.log2(np.float64(ratios[k]))
    return ratios, saved - np.count_nonzero(counts) * np.log2(len(bins)) / 2


@kernel
def rescale(residuals: Floats, bins: Bins, ratios: Floats) -> None:
    """A fast kernel would estimate these few quotients or divide, depending on where the arrays lie in memory."""
    factors = np.float32(1) / ratios
    for row in range(len(bins)):
        residuals[row] *= factors[bins[row]]


@fast_kernel
def shorten_tails(residuals: Floats) -> float:
    """In place: beyond the clipping point, a residual grows only as a logarithm. Returns the bits of that change."""
    deviation = mean_deviation(residuals) + TINY
    reach, bits = np.float32(CLIPPED * deviation), 0.0
    for row in range(len(residuals)):
        if abs(residuals[row]) > reach:
            stretch = 1.0 + (abs(residuals[row]) - reach) / (TAIL * deviation)
            residuals[row] = np.sign(residuals[row]) * (reach + TAIL * deviation * np.log(stretch))
            bits += np.log2(stretch)
    return bits


@fast_kernel
def mean_deviation(residuals: Floats) -> float:
    deviations = np.float32(0)
    for row in range(len(residuals)):
        deviations += abs(residuals[row])
    return float(deviations / len(residuals))


@fast_kernel
def saved_by_skew(residuals: Floats) -> float:
    """What a skewed bell curve saves on standardised noise (Jones and Sibson, 1987), up to a skewness of 1.

    In a series, it sees the skew of the slow moves, which shows a direction, and which whitening would lose.
    """
    cubes = np.float32(0)
    for row in range(len(residuals)):
        cubes += residuals[row] ** 3
    return len(residuals) * min(float(cubes / len(residuals)) ** 2, 1.0) / (12 * np.log(2))


def efficiency(residuals: Floats) -> float:
    """About that of least squares under this standardised noise: 1, or less if its tails are heavy."""
    return min(np.pi / 2 * mean_deviation(residuals) ** 2, 1.0)


@fast_kernel
def shape(residuals: Floats) -> tuple[float, Array]:
    """The bits of standardised noise under its own smoothed histogram, and the bits of a value in each bin.

    Each row is priced by the histogram of all the others, so a shape earns only what it predicts.
    """
    counts, n = np.zeros(SHAPE_BINS), len(residuals)
    for k in bins_of(residuals, SHAPE_BINS):
        counts[k] += 1
    best_bits, best = np.inf, counts
    for width in BANDWIDTHS:
        smoothed = _running_mean(_running_mean(counts, width, 0), width, width - 1) + 1 / SHAPE_BINS
        bits = n * np.log2(n)
        for k in range(SHAPE_BINS):
            if counts[k]:
                bits += counts[k] * (WIDTH_BITS[k] - np.log2(max(smoothed[k] - 1 / width, 1 / SHAPE_BINS)))
        if bits < best_bits:
            best_bits, best = bits, smoothed
    return best_bits, WIDTH_BITS - np.log2(np.maximum(best, 1 / SHAPE_BINS) / n)


@fast_kernel
def _running_mean(counts: Array, width: int, ahead: int) -> Array:
    means, window = np.empty(len(counts)), counts[:ahead].sum()
    for k in range(len(counts)):
        if k + ahead < len(counts):
            window += counts[k + ahead]
        if k + ahead >= width:
            window -= counts[k + ahead - width]
        means[k] = window / width
    return means
