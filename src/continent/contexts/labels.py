"""What it costs to say which of two sides each row is on."""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from continent.network import Array


def label_bits(a: Array, b: Array) -> tuple[float, Array]:
    """The bits to say which side each row is on: with no help, and given each variable."""
    columns = np.vstack([a, b]).T
    counts = np.arange(columns.shape[1] + 1.0)
    xlogx = counts * np.log2(np.maximum(counts, 1))
    orders = np.argsort(columns, axis=1)
    informed = [_interval_bits(column[order], order < len(a), xlogx) for column, order in zip(columns, orders)]
    return float(xlogx[-1] - xlogx[len(a)] - xlogx[len(b)]), np.array(informed)


@njit(cache=True)
def _interval_bits(values: Array, labels: NDArray[np.bool_], xlogx: Array) -> float:
    """Code sorted labels by their frequency in intervals. An interval is cut in two while that pays."""
    ones = np.concatenate((np.zeros(1, dtype=np.int64), np.cumsum(labels)))

    def entropy(start: int, stop: int) -> float:
        count = ones[stop] - ones[start]
        return xlogx[stop - start] - xlogx[count] - xlogx[stop - start - count]

    total, intervals = 0.0, [(0, len(values))]
    while intervals:
        start, stop = intervals.pop()
        price = 1.5 * np.log2(stop - start) + 1  # where the cut is, and one more frequency
        best, best_bits = -1, entropy(start, stop) - price
        for cut in range(start + 1, stop):
            bits = entropy(start, cut) + entropy(cut, stop)
            if bits < best_bits and values[cut - 1] < values[cut]:
                best, best_bits = cut, bits
        if best < 0:
            total += entropy(start, stop)
        else:
            total += price
            intervals.extend([(start, best), (best, stop)])
    return total
