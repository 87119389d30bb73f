"""What it costs to say which of two sides each row is on."""

import numpy as np

from continent.core.kernels import kernel
from continent.core.network import Array, Mask


def label_bits(a: Array, b: Array) -> tuple[float, Array]:
    """The bits to say which side each row is on: with no help, and given each variable."""
    columns = np.vstack([a, b]).T
    counts = np.arange(len(a) + len(b) + 1.0)
    xlogx = counts * np.log2(np.maximum(counts, 1))  # a table, as every entropy below is made of such terms
    blind = float(xlogx[-1] - xlogx[len(a)] - xlogx[len(b)])
    orders = np.argsort(columns, axis=1)
    informed = [_interval_bits(column[order], order < len(a), xlogx) for column, order in zip(columns, orders)]
    return blind, np.array(informed)


@kernel
def _interval_bits(values: Array, labels: Mask, xlogx: Array) -> float:
    """Code sorted labels by their frequency in intervals. An interval is cut in two while that pays."""
    ones_before = np.concatenate((np.zeros(1, dtype=np.int64), np.cumsum(labels)))

    def entropy(start: int, stop: int) -> float:
        ones = ones_before[stop] - ones_before[start]
        return xlogx[stop - start] - xlogx[ones] - xlogx[stop - start - ones]

    total = 0.0
    intervals = [(0, len(values))]
    while intervals:
        start, stop = intervals.pop()
        price = 1.5 * np.log2(stop - start) + 1  # a log for the cut's place, half for one more frequency, and a flag
        best = -1
        best_bits = entropy(start, stop) - price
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
