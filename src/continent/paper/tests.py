"""The paper's test (Algorithm 2) and its gain (Eq. 3): as printed, and with selection paid for."""

from dataclasses import dataclass

import numpy as np
from scipy.special import kolmogorov

from continent.core.errors import check_number
from continent.core.network import Array, Mask, shared_precision, varies
from continent.paper.labels import label_bits
from continent.paper.model import Model


@dataclass(frozen=True)
class ResidualTest:
    """Algorithm 2: does an episode leave the same residuals as a model's own rows?

    It is a Kolmogorov-Smirnov test per variable, with Bonferroni's correction. A match is a failure to reject.
    """

    alpha: float = 0.001  # as in the authors' code

    def __post_init__(self) -> None:
        check_number("alpha", self.alpha, 0, 1)

    def __call__(self, model: Model, episode: Model) -> bool:
        own = model.network.residuals(model.rows).T
        new = model.network.residuals(episode.rows).T
        level = self.alpha / len(own)
        return all(ks_pvalue(a, b) >= level for a, b in zip(own, new))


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

    def __post_init__(self) -> None:
        check_number("tolerance", self.tolerance, -np.inf)
        check_number("determined", self.determined, 0, 1)

    def __call__(self, a: Model, b: Model) -> float | None:
        if held_constant(a.rows, b.rows).any():
            return None
        blind, by_variable = label_bits(a.rows, b.rows)
        informed = by_variable.min()
        gain = (saving(a, b) + blind - informed) / (len(a.rows) + len(b.rows))
        loses_little = gain > -self.tolerance
        is_selection = informed < self.determined * blind
        return gain if loses_little or is_selection else None


def saving(a: Model, b: Model) -> float:
    """L(A) + L(B) - L(A and B), each under the network learned from it."""
    pooled = a.pool(b)
    precision_bits = -np.log2(shared_precision(pooled.rows))  # by variable; a constant one needs none

    def length(model: Model) -> float:
        return model.learned.bits + len(model.rows) * precision_bits[varies(model.rows)].sum()

    return length(a) + length(b) - length(pooled)


def held_constant(a: Array, b: Array) -> Mask:
    """The variables that one side holds at a value which the other never takes: hard interventions."""

    def held(one: Array, other: Array) -> Mask:
        taken_by_other = (other == one[0]).any(axis=0)
        return ~varies(one) & ~taken_by_other

    return held(a, b) | held(b, a)


def ks_pvalue(a: Array, b: Array) -> float:
    """The two-sample test's asymptotic p-value. Importing scipy.stats for it would take longer than most streams."""
    both = np.sort(np.concatenate([a, b]))
    cdf_a = np.sort(a).searchsorted(both, "right") / len(a)
    cdf_b = np.sort(b).searchsorted(both, "right") / len(b)
    distance = np.abs(cdf_a - cdf_b).max()
    return float(kolmogorov(distance * np.sqrt(len(a) * len(b) / len(both))))
