"""Least squares from a Gram matrix, with no pass over the rows: which terms pay, and with how many curves.

A term is a run of columns, from the smoothest on, of which a fit keeps the first few. It is given by its `first`
column and its `size`. The `targets` are the columns to explain: one for a number, and several for a category.
"""

import numpy as np

from continent.core.kernels import fast_kernel
from continent.core.network import Array, Floats, Indices
from continent.core.tuning import TUNING
from continent.model.constants import RIDGE, TINY

# A kernel can read only plain numbers.
ROWS_PER_NUMBER = TUNING.rows_per_number


@fast_kernel
def gains(gram: Floats, first: Indices, sizes: Indices, chosen: int, targets: Indices, n: int) -> Array:
    """The bits that each further term would save, beside the first `chosen` ones."""
    columns = columns_of(first, sizes, targets)
    known, wanted = sizes[:chosen].sum(), len(columns) - len(targets)
    factor = _gathered(gram, columns[:known], columns, n)
    eliminate(factor, known)
    left = np.empty(len(targets))
    for t, target in enumerate(targets):
        left[t] = max(gram[target, target] - (factor[:, wanted + t] ** 2).sum(), 0) + TINY * n

    explained = np.ascontiguousarray(factor.T)
    saved, start = np.zeros(len(first) - chosen), known
    for term in range(chosen, len(first)):
        size = max(min(sizes[term], n // ROWS_PER_NUMBER - known), 0)
        block = np.empty((size, size + len(targets)))
        for a in range(size):
            for b in range(a, size + len(targets)):
                other = start + b if b < size else wanted + b - size
                block[a, b] = gram[columns[start + a], columns[other]] - _dot(explained[start + a], explained[other])
            block[a, a] += RIDGE * n
        saved[term - chosen] = _best_run(block, left, n, 1.0, 0.0)[1]
        start += sizes[term]
    return saved


@fast_kernel
def _dot(first: Array, second: Array) -> float:
    result = 0.0
    for k in range(len(first)):
        result += first[k] * second[k]
    return result


@fast_kernel
def fitted(
    gram: Floats, first: Indices, sizes: Indices, targets: Indices, n: int, prices: Array
) -> tuple[Indices, Array, float]:
    """Start with all curves, and drop what does not pay. A term's price is saved only when all of it goes.

    Returns how many curves each term keeps, their weights by column and target, and the bits of a Gaussian fit.
    """
    sizes = np.minimum(sizes, max(n // ROWS_PER_NUMBER // max(len(sizes), 1), 1))
    columns = columns_of(first, sizes, targets)
    wanted, starts = len(columns) - len(targets), np.cumsum(sizes) - sizes
    swept = _gathered(gram, columns, columns, n)
    for column in range(wanted):
        _sweep(swept, column, 1.0)

    kept = sizes.copy()
    while True:
        left = np.maximum(np.diag(swept)[wanted:], TINY * n)
        best, best_count, best_saving = -1, 0, 0.0
        for term in np.flatnonzero(kept):
            block = _from_the_end(swept, starts[term], kept[term], wanted)
            count, saving = _best_run(block, left, n, -1.0, prices[term])
            saving += (count == kept[term]) * n  # a whole term goes first: its curves may be what others need
            if count and saving > best_saving:
                best, best_count, best_saving = int(term), count, saving
        if best < 0:
            break
        for _ in range(best_count):
            kept[best] -= 1
            _sweep(swept, starts[best] + kept[best], -1.0)

    weights = swept[columns_of(starts, kept, targets[:0]), wanted:]
    bits = n / 2 * np.log2(left / n).sum() + weights.size * np.log2(n) / 2
    return kept, weights, bits


@fast_kernel
def eliminate(rows: Array, count: int) -> None:
    """Cholesky's method in place, on the first rows of a Gram matrix. It reads only the upper triangle.

    An entry is then what its row's column explains of its own, beyond those before it, as a root of a sum of squares.
    """
    for a in range(count):
        factor = 1 / np.sqrt(max(rows[a, a], TINY))
        for c in range(a, rows.shape[1]):
            rows[a, np.uint32(c)] *= factor
        for b in range(a + 1, count):
            weight = rows[a, b]
            for c in range(np.uint64(b), np.uint64(rows.shape[1])):  # unsigned, so that the loop is vectorised
                rows[b, c] -= weight * rows[a, c]


@fast_kernel
def _best_run(block: Array, left: Array, n: int, sign: float, price: float) -> tuple[int, float]:
    """How many of the block's curves to add (1) or to drop (-1), and the bits that this saves."""
    size = len(block)
    eliminate(block, size)
    now, best_count, best_saving = left.copy(), 0, 0.0
    for count in range(1, size + 1):
        saving = price if count == size else 0.0
        for t in range(len(left)):
            now[t] = max(now[t] - sign * block[count - 1, size + t] ** 2, TINY * n)
            saving += n / 2 * np.log2(left[t] / now[t]) - sign * count * np.log2(n) / 2
        if saving > best_saving:
            best_count, best_saving = count, saving
    return best_count, best_saving


@fast_kernel
def columns_of(first: Indices, sizes: Indices, targets: Indices) -> Indices:
    columns, place = np.empty(sizes.sum() + len(targets), dtype=np.int64), 0
    for term in range(len(first)):
        for curve in range(sizes[term]):
            columns[place] = first[term] + curve
            place += 1
    for t in range(len(targets)):
        columns[place + t] = targets[t]
    return columns


@fast_kernel
def _gathered(gram: Floats, rows: Indices, columns: Indices, n: int) -> Array:
    """The rows must be the first of the columns. A slight ridge keeps collinear curves apart."""
    block = np.empty((len(rows), len(columns)))
    for a in range(len(rows)):
        source = gram[rows[a]]
        for b in range(len(columns)):
            block[a, b] = source[columns[b]]
        block[a, a] += RIDGE * n
    return block


@fast_kernel
def _from_the_end(swept: Array, start: int, size: int, wanted: int) -> Array:
    """A term's part of the inverse, and its weights, with the most wiggly curve first."""
    block, last = np.empty((size, size + len(swept) - wanted)), start + size - 1
    for a in range(size):
        for b in range(size):
            block[a, b] = -swept[last - a, last - b]
        for t in range(wanted, len(swept)):
            block[a, size + t - wanted] = swept[last - a, t]
    return block


@fast_kernel
def _sweep(matrix: Array, column: int, sign: float) -> None:
    """Take a column into the regression (1), or out of it (-1) (Goodnight, 1979)."""
    pivot = matrix[column].copy()
    inverse = sign / max(sign * pivot[column], TINY**2)
    for a in range(len(matrix)):
        row, weight = matrix[a], pivot[a] * inverse
        for b in range(len(row)):
            row[b] -= weight * pivot[b]
    for a in range(len(matrix)):
        matrix[a, column] = matrix[column, a] = sign * pivot[a] * inverse
    matrix[column, column] = -inverse
