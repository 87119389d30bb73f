"""Parents that act together: one's curves, times another's value."""

import numpy as np

from continent.core.kernels import fast_kernel
from continent.core.network import Array, Floats, Indices
from continent.core.tuning import TUNING
from continent.model.constants import TINY
from continent.model.design import Design
from continent.model.layout import dot

# A kernel can read only plain numbers.
FACTOR_BOUND = TUNING.factor_bound
PRODUCT_CURVES = TUNING.product_curves

Pair = tuple[int, int]  # the term that gives the curves, and the one that gives the factor


def promising(design: Design, residuals: Floats, price: float, alone: list[int]) -> dict[Pair, int]:
    """The products that would earn half their price even with the rest of the fit held still, and curves for each.

    The terms that act `alone` are in none.
    """
    savings, counts, bends = _savings(design.columns, design.first, design.sizes, residuals)
    savings[alone], savings[:, alone] = 0, 0
    if savings.max() <= TUNING.promising * price:
        return {}
    savings = np.where(bends > bends.T, np.maximum(savings, savings.T), 0)  # the one that bends more gives the curves
    pairs = [(a, b) for a, b in np.argwhere(savings > TUNING.promising * price).tolist()]
    best = sorted(pairs, key=lambda pair: -savings[pair])[: TUNING.most_products]
    return {pair: 2 * counts[pair] for pair in best}  # the refit shows more than the test


def term(curves: np.ndarray, line: np.ndarray) -> np.ndarray:
    return curves * np.clip(line, -FACTOR_BOUND, FACTOR_BOUND)


@fast_kernel
def _savings(columns: Floats, first: Indices, sizes: Indices, residuals: Floats) -> tuple[Array, Indices, Array]:
    """By pair: a score test for the product's first curves, and how many do best, and what all but the line add."""
    n, bound = len(residuals), np.float32(FACTOR_BOUND)
    savings, weighted = np.zeros((len(first), len(first))), np.empty(n, dtype=np.float32)
    counts, bends = np.ones((len(first), len(first)), dtype=np.int64), np.zeros((len(first), len(first)))
    for b in range(len(first)):
        line = columns[first[b]]
        for row in range(n):
            weighted[row] = residuals[row] * min(max(line[row], -bound), bound)
        variance = dot(weighted, weighted) + TINY
        for a in range(len(first)):
            saved = 0.0
            for curve in range(min(sizes[a], PRODUCT_CURVES) if a != b else 0):
                gain = dot(weighted, columns[first[a] + curve]) ** 2 / variance / np.log(4)
                saved += gain - np.log2(n) / 2
                bends[a, b] += gain if curve else TINY * (a + 1)
                if saved > savings[a, b]:
                    savings[a, b], counts[a, b] = saved, curve + 1
    return savings, counts, bends
