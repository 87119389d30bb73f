"""Additive least squares on a Gram matrix, in which the score chooses how many functions each parent gets."""

import numpy as np

from continent.core.kernels import fast_kernel, kernel
from continent.core.network import SMALLEST, Array, Indices

RIDGE = 1e-8  # relative to a function's own squared norm; it keeps collinear parents finite
SPARE_FUNCTIONS = 4  # beyond those that would pay if the parents were independent
TINY = 1e-8  # a share of variance that counts as none


@kernel
def size_bits(size: int, n: int) -> float:
    """A parent's coefficients at the usual precision, and their number."""
    return size / 2 * np.log2(n) + 2 * np.log2(size + 1)


@kernel
def fit_wide(gram: Array, with_y: Array, yy: float, n: int, width: int) -> tuple[Array, float]:
    """The coefficients and their bits, as by `fit_sizes`. Functions that are plainly idle are left out beforehand."""
    m = len(with_y)
    beta = np.linalg.solve(gram + RIDGE * n * np.eye(m), with_y)
    variance = max(yy - (beta * with_y).sum(), TINY * yy, SMALLEST) / n
    needed = 1
    for first in range(0, m, width):
        own = slice(first, first + width)
        savings = beta[own] ** 2 * np.diag(gram)[own] / variance / (2 * np.log(2))
        needed = max(needed, int(np.argmax(np.cumsum(savings - np.log2(n) / 2))) + 1)
    narrow = min(needed + SPARE_FUNCTIONS, width)
    kept = np.flatnonzero(np.arange(m) % width < narrow)
    coefficients = np.zeros(m)
    coefficients[kept], _, _, _, bits = fit_sizes(submatrix(gram, kept), with_y[kept], yy, n, narrow)
    return coefficients, bits


@kernel
def fit_sizes(gram: Array, with_y: Array, yy: float, n: int, width: int) -> tuple[Array, Indices, Array, float, float]:
    """Fit all functions, then cut each parent's tail where the bits are fewest.

    Returns the coefficients, the sizes, the bits that each parent saves, the residual sum of squares, and the bits of
    the coefficients.
    """
    m = len(with_y)
    sizes = np.ones(m // width, dtype=np.int64)
    savings = np.zeros(m // width)
    model_bits = 0.0
    if m == 0:
        return with_y, sizes, savings, yy, model_bits
    inverse = np.ascontiguousarray(np.linalg.inv(gram + RIDGE * n * np.eye(m)))
    beta = inverse @ with_y
    rss = max(yy - (beta * with_y).sum(), TINY * yy, SMALLEST)
    for parent in range(len(sizes)):
        start, stop = parent * width, (parent + 1) * width
        # Try every size on a copy of this parent's block, from all its functions down to none.
        block = inverse[start:stop, start:stop].copy()
        own = beta[start:stop].copy()
        best = np.inf
        left = rss
        for size in range(width, 0, -1):
            bits = n / 2 * np.log2(left) + size_bits(size, n)
            if bits < best:
                best, rss = bits, left
                sizes[parent] = size
            left += _drop(block, own, size - 1, 0, size - 1, size - 1)
        savings[parent] = n / 2 * np.log2(left) - best
        # Cut the tail for real, so that the later parents are judged without it.
        for column in range(stop - 1, start + sizes[parent] - 1, -1):
            _drop(inverse, beta, column, start, m, m)
            beta[column] = 0.0
        model_bits += size_bits(sizes[parent], n)
    return beta, sizes, savings, rss, model_bits


@fast_kernel
def _drop(inverse: Array, beta: Array, column: int, first: int, rows: int, columns: int) -> float:
    """Take one column out of a fit, updating the given part of its inverse Gram matrix. Returns the rise in RSS."""
    own = inverse[column]
    pivot = max(own[column], SMALLEST)
    step = beta[column] / pivot
    loss = beta[column] * step
    for k in range(columns):
        beta[k] -= step * own[k]
    for row in range(first, rows):
        if row != column and inverse[row, row] != 0:
            target = inverse[row]
            factor = own[row] / pivot
            for k in range(columns):
                target[k] -= factor * own[k]
    inverse[column, column] = 0.0
    return loss


@fast_kernel
def candidate_gains(gram: Array, columns: Indices, y: int, n: int, width: int, floor: float) -> Array:
    """The bits that each variable would save, at its best size, on top of the given columns.

    `floor` is a further variance of y, which nothing explains.
    """
    m, total = len(columns), len(gram)
    factor = np.empty((m, total))  # the rows of a Cholesky factor, extended over all columns
    for a in range(m):
        row = factor[a]
        for k in range(total):
            row[k] = gram[columns[a], k]
        for b in range(a):
            weight, earlier = factor[b, columns[a]], factor[b]
            for k in range(total):
                row[k] -= weight * earlier[k]
        row *= 1 / np.sqrt(max(row[columns[a]], 0.0) + RIDGE * n)
    panel = np.ascontiguousarray(factor.T)
    with_y = gram[y] - panel @ panel[y] if m else gram[y].copy()
    rss = max(with_y[y] + floor * n, TINY * n)
    gains = np.full(total // width, -np.inf)
    for j in range(len(gains)):
        start, stop = j * width, (j + 1) * width
        # What the given columns leave of this variable's functions. They then join one by one.
        block = gram[start:stop, start:stop].copy()
        own = with_y[start:stop]
        left = rss
        if m:
            block -= panel[start:stop] @ panel[start:stop].T
        for a in range(width):
            pivot = max(block[a, a], 0.0) + RIDGE * n
            left = max(left - own[a] ** 2 / pivot, TINY * n)
            gains[j] = max(gains[j], n / 2 * np.log2(rss / left) - size_bits(a + 1, n))
            for b in range(a + 1, width):
                weight = block[a, b] / pivot
                own[b] -= weight * own[a]
                for k in range(b, width):
                    block[b, k] -= weight * block[a, k]
    return gains


@kernel
def submatrix(gram: Array, columns: Indices) -> Array:
    part = np.empty((len(columns), len(columns)))
    for a in range(len(columns)):
        for b in range(len(columns)):
            part[a, b] = gram[columns[a], columns[b]]
    return part


def residuals_of(design: Array, size: int) -> Array:
    """Of each variable on all others, from one inverse. The design has `size` functions for each, itself first."""
    design, d = design - design.mean(axis=0), design.shape[1] // size
    inverse = np.linalg.inv(design.T @ design + 1e-6 * len(design) * np.eye(d * size)).reshape(d, size, d, size)
    own = np.arange(d)
    mixtures = np.linalg.inv(inverse[own, :, own, :])[:, 0]
    return design @ np.einsum("ajb,jb->aj", inverse.reshape(-1, d, size), mixtures)
