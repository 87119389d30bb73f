"""The selection-aware merge: is the split between two groups of rows explained by selection on one variable?"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from continent.contexts.labels import label_bits
from continent.models import Model
from continent.network import Array, shared_precision, varies


@dataclass(frozen=True)
class PlainGain:
    """Eq. 3 as printed: merge when one network codes the pooled rows in fewer bits than two do."""

    def __call__(self, a: Model, b: Model) -> float | None:
        gain = saving(a, b) / (len(a.rows) + len(b.rows))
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

    def __call__(self, a: Model, b: Model) -> float | None:
        if held_constant(a.rows, b.rows).any():
            return None
        blind, informed = label_bits(a.rows, b.rows)
        gain = (saving(a, b) + blind - informed.min()) / (len(a.rows) + len(b.rows))
        return gain if gain > -self.tolerance or informed.min() < self.determined * blind else None


def saving(a: Model, b: Model) -> float:
    """L(A) + L(B) - L(A and B), each under the network learned from it."""
    pooled = a.pool(b)
    digits = -np.log2(shared_precision(pooled.rows))
    bits = [model.learned.bits + len(model.rows) * digits[varies(model.rows)].sum() for model in (a, b, pooled)]
    return bits[0] + bits[1] - bits[2]


def held_constant(a: Array, b: Array) -> NDArray[np.bool_]:
    """The variables that one side holds at a value which the other never takes: hard interventions."""
    return np.logical_or(*(~varies(one) & ~(other == one[0]).any(axis=0) for one, other in ((a, b), (b, a))))
