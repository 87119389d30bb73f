"""A monotone map of a variable may be additive in its parents, where the variable itself is not.

The map is linear in each cell. A tied value stands for a whole range of the mapped value, and costs the probability of
that range. This one family holds skew, caps, counts, ranks and yes or no: it is a transformation model (Hothorn, Möst
and Bühlmann, 2018), with the Tobit and the ordered probit as special cases.

Each tied row is then given one value from its range, so that the rest of the score sees a plain response. The bits of
that choice are not needed, and are given back (Hinton and van Camp, 1993).
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtr, ndtri

from continent.core.kernels import kernel
from continent.core.network import SMALLEST, Array, Indices, Mask, gaussian_bits
from continent.core.panel import Panel
from continent.splines.cells import Cells
from continent.splines.departures import naming_bits
from continent.splines.laws import Link

RIDGE = 0.01  # on the coefficients and the borders. It keeps them finite where the parents tell the cells apart exactly
PRIOR_ROWS = 0.25  # in each cell, so that an empty one keeps some width
FAR = 30.0  # a normal tail beyond this is all but nothing, and still a number
STEPS = 25  # of Newton's method, which mostly needs five
CONVERGED = 0.5  # nats that a further step would save
LEAST_SD = 0.02  # of the normal scores' residuals, for the first guess


class Latent(NamedTuple):
    values: Array
    further: Array  # by row: the bits of the recorded value, given the latent one
    link: Link
    link_bits: float
    saving: float  # with Gaussian noise, against no map at all


def latent(cells: Cells, y: Array, blurred: Array, chances: Array, design: Array, panel: Panel, free: Mask) -> Latent:
    """`design` has a line for each function of the parents, and `chances` are uniform numbers, one for each row."""
    n, index = len(y), cells.index(y)
    is_tied, places = cells.is_tied[index], cells.places(index, blurred)
    counts = np.bincount(index, minlength=len(cells.lows)) + PRIOR_ROWS
    borders = ndtri((np.append(0, np.cumsum(counts)) + 0.5) / (counts.sum() + 1))
    scores = borders[index] + np.where(is_tied, 0.5, places) * np.diff(borders)[index]

    design = np.vstack([design, _offsets(scores, design, panel, free)])
    design -= design.mean(axis=1, keepdims=True)
    gram = design @ design.T + RIDGE * np.eye(len(design))
    coefficients = np.linalg.solve(gram, design @ scores)
    sd = max(np.std(scores - coefficients @ design), LEAST_SD) if not is_tied.any() else 1.0
    borders, coefficients = _maximise(borders / sd, coefficients / sd, index, places, cells.is_tied, design, gram)

    link = Link(cells, borders)
    mean = coefficients @ design
    values = borders[index] + places * np.diff(borders)[index]
    further = -np.log2(np.diff(borders) / cells.widths)[index]
    if is_tied.any():
        low, high = (end[index[is_tied]] - mean[is_tied] for end in link.ranges)
        noise, probability = _truncated_normal(low, high, chances[is_tied])
        values[is_tied] = mean[is_tied] + noise
        further[is_tied] = -np.log2(probability) - gaussian_bits(noise, 1.0)

    unmapped = np.std(blurred - np.linalg.solve(gram, design @ blurred) @ design) + SMALLEST
    saving = n * np.log2(unmapped / np.std(values - mean)) - further.sum() - link_bits(cells, n)
    return Latent(values, further, link, link_bits(cells, n), float(saving))


def link_bits(cells: Cells, n: int) -> float:
    return float(len(cells.lows) / 2 * np.log2(n))


def _offsets(scores: Array, design: Array, panel: Panel, free: Mask) -> Array:
    """By row: its episode's offset in the normal scores, where one would pay."""
    if not free.any():
        return np.zeros(len(scores))
    within = panel.centred(design)
    coefficients = np.linalg.solve(within @ within.T + RIDGE * np.eye(len(design)), within @ scores)
    residuals = scores - coefficients @ design
    offsets = np.bincount(panel.episode, residuals) / panel.sizes
    offsets -= np.median(offsets)
    savings = panel.sizes * offsets**2 / (np.var(panel.centred(residuals)) + SMALLEST) / (2 * np.log(2))
    pays = savings > naming_bits(len(free)) + np.log2(panel.sizes) / 2
    return (offsets * (pays & free))[panel.episode]


def _truncated_normal(low: Array, high: Array, chances: Array) -> tuple[Array, Array]:
    """A draw from each range, and its probability. Upper ranges are mirrored, as only the lower tail is precise."""
    sign = np.where(low > -high, -1, 1)
    low, high = np.sort(np.clip([sign * low, sign * high], -FAR, FAR), axis=0)
    below = ndtr(low)
    probability = np.maximum(ndtr(high) - below, ndtr(-FAR))
    return sign * ndtri(below + chances * probability), probability


def _maximise(
    borders: Array, coefficients: Array, index: Indices, places: Array, is_tied: Mask, design: Array, gram: Array
) -> tuple[Array, Array]:
    """Newton's method. The likelihood is concave in the borders and the coefficients together."""
    count, by_row = len(borders), np.ascontiguousarray(design.T)
    point, last = np.concatenate([borders, coefficients]), np.inf
    step: NDArray[np.floating] = np.zeros_like(point)
    for _ in range(STEPS):
        trial = point + step
        if (np.diff(trial[:count]) <= 0).any():
            step /= 2
            continue
        nats, gradient, hessian, weights = _derivatives(trial[:count], trial[count:], index, places, is_tied, by_row)
        nats += RIDGE / 2 * float(trial @ trial)
        if not nats < last:
            step /= 2
            continue
        point, last = trial, nats
        hessian[count:, count:] = (design * weights) @ design.T if is_tied.any() else gram
        gradient += RIDGE * point
        step = -np.linalg.solve(hessian + RIDGE * np.eye(len(point)), gradient)
        if -gradient @ step / 2 < CONVERGED:
            break
    return point[:count], point[count:]


@kernel
def _derivatives(
    borders: Array, coefficients: Array, index: Indices, places: Array, is_tied: Mask, design: Array
) -> tuple[float, Array, Array, Array]:
    """Minus the log-likelihood, its gradient, and its Hessian less the coefficients' block, which the weights give."""
    count, p = len(borders), len(coefficients)
    gradient, hessian, weights = np.zeros(count + p), np.zeros((count + p, count + p)), np.empty(len(index))
    untied = np.full(count - 1, PRIOR_ROWS)
    nats = 0.0
    means = design @ coefficients
    for row, k in enumerate(index):
        low, high = borders[k] - means[row], borders[k + 1] - means[row]
        if is_tied[k]:
            own, a, b, aa, ab, bb = _of_range(-FAR if k == 0 else low, FAR if k == count - 2 else high)
        else:
            v, u = places[row], 1 - places[row]
            noise = u * low + v * high
            own, a, b, aa, ab, bb = noise**2 / 2, u * noise, v * noise, u * u, u * v, v * v
            untied[k] += 1
        nats += own
        weights[row] = aa + 2 * ab + bb
        _add(gradient, hessian, k, a, b, aa, ab, bb)
        for j in range(p):
            gradient[count + j] -= (a + b) * design[row, j]
            hessian[k, count + j] -= (aa + ab) * design[row, j]
            hessian[k + 1, count + j] -= (ab + bb) * design[row, j]
    for k in range(count - 1):  # the slope of the map
        width = borders[k + 1] - borders[k]
        nats -= untied[k] * np.log(width)
        pull, bend = untied[k] / width, untied[k] / width**2
        _add(gradient, hessian, k, pull, -pull, bend, -bend, bend)
    hessian[count:, :count] = hessian[:count, count:].T
    return nats, gradient, hessian, weights


@kernel
def _add(gradient: Array, hessian: Array, k: int, a: float, b: float, aa: float, ab: float, bb: float) -> None:
    gradient[k] += a
    gradient[k + 1] += b
    hessian[k, k] += aa
    hessian[k, k + 1] += ab
    hessian[k + 1, k] += ab
    hessian[k + 1, k + 1] += bb


@kernel
def _of_range(low: float, high: float) -> tuple[float, float, float, float, float, float]:
    """Minus the log of a normal range's probability, and its derivatives by the two ends."""
    low, high = min(max(low, -FAR), FAR - 1), max(min(high, FAR), 1 - FAR)
    sign = 1.0 if low > -high else -1.0
    probability = max(sign * (math.erfc(sign * low / 2**0.5) - math.erfc(sign * high / 2**0.5)) / 2, SMALLEST)
    at_low = np.exp(-(low**2) / 2) / np.sqrt(2 * np.pi) / probability
    at_high = np.exp(-(high**2) / 2) / np.sqrt(2 * np.pi) / probability
    return (
        -np.log(probability),
        at_low,
        -at_high,
        at_low * (at_low - low),
        -at_low * at_high,
        at_high * (at_high + high),
    )
