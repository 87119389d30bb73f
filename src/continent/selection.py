"""The selection-aware merge: is the split between two groups of rows explained by selection on one variable?"""

from dataclasses import dataclass

import numpy as np
from numba import njit
from numpy.typing import NDArray

from continent.models import Model
from continent.network import Array, shared_precision, varies


@dataclass(frozen=True)
class PlainGain:
    """Eq. 3 as printed: merge when one network codes the pooled rows in fewer bits than two do."""

    def __call__(self, a: Model, b: Model, pooled: Model) -> float | None:
        gain = saving(a, b, pooled) / len(pooled.rows)
        return gain if gain > 0 else None


@dataclass(frozen=True)
class SelectionGain:
    """Eq. 3 plus the cost of saying which rows went where, in bits a row.

    apart:     L(A) + L(B) + n H(label)
    together:  L(A and B) + min over variables s of L(label | X_s)

    A pair merges if it loses less than `tolerance`, or if one variable leaves less than the share `determined` of
    the label's entropy: then nothing in the data speaks against selection.
    """

    tolerance: float = 0.1
    determined: float = 0.08

    def __call__(self, a: Model, b: Model, pooled: Model) -> float | None:
        if held_constant(a.rows, b.rows).any():
            return None
        blind, informed = label_bits(a.rows, b.rows)
        gain = (saving(a, b, pooled) + blind - informed.min()) / len(pooled.rows)
        return gain if gain > -self.tolerance or informed.min() < self.determined * blind else None


def saving(a: Model, b: Model, pooled: Model) -> float:
    """L(A) + L(B) - L(A and B), each under the network learned from it."""
    digits = -np.log2(shared_precision(pooled.rows))
    bits = [model.learned.bits + len(model.rows) * digits[varies(model.rows)].sum() for model in (a, b, pooled)]
    return bits[0] + bits[1] - bits[2]


def held_constant(a: Array, b: Array) -> NDArray[np.bool_]:
    """The variables that one side holds at a value which the other never takes: hard interventions."""
    return np.logical_or(*(~varies(one) & ~(other == one[0]).any(axis=0) for one, other in ((a, b), (b, a))))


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
