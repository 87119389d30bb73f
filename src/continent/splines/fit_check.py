"""Does a mechanism fit? Then its noise says nothing more of its parents."""

import numpy as np

from continent.core.network import Array, Indices, Parents
from continent.splines.joint import JointCode
from continent.splines.laws import Regressed, Tabled
from continent.splines.regression import size_bits

ROWS_PER_CELL = 20  # of the table of the noise against a parent
MOST_BINS = 8
SLIGHT = 10.0  # bits that chance may spend on a bend, or save by the shape of the noise
EVEN = 0.15  # noise whose scale varies by less than this share counts as even; a curve's own errors give some


def is_plain(code: JointCode, node: int, parents: Parents) -> bool:
    """Is it a sum of curves and of noise that is independent of the parents, or a table? Then theory backs its bits."""
    parts = code.fit(node, parents).parts
    if not isinstance(parts.law, Regressed):
        return isinstance(parts.law, Tabled)
    return parts.law.link is None and has_plain_noise(code, node, parents)


def has_plain_noise(code: JointCode, node: int, parents: Parents) -> bool:
    """Is it even, and independent of the parents?"""
    spread = np.log(code.fit(node, parents).parts.scale.values).std()
    return bool(spread < EVEN) and misfit(code, node, parents) < code.regression.min_effect


def is_gaussian_line(code: JointCode, node: int, parents: Parents) -> bool:
    """Is it linear in its parents, with Gaussian noise, and the same in every episode?"""
    if not code.can_fit(node, parents):
        return False
    parts, regression, _ = code.fit(node, parents)
    if not isinstance(parts.law, Regressed) or parts.law.link or parts.law.products or parts.departures.bits.any():
        return False
    is_straight = parts.mean.bits <= len(parents) * size_bits(1, regression.n) + SLIGHT
    return is_straight and regression.beyond_gaussian(parts) < SLIGHT


def misfit(code: JointCode, node: int, parents: Parents) -> float:
    """The bits a row that the noise still says of its most telling parent, beyond what chance would give."""
    parts, regression, _ = code.fit(node, parents)
    noise = regression.noise_of(parts)
    bins = int(np.clip(np.sqrt(regression.n / ROWS_PER_CELL), 2, MOST_BINS))
    causes = (regression.panel.rows[:, parent] for parent in parents)
    return max((_information(_binned(noise, bins), _binned(cause, bins), bins) for cause in causes), default=0.0)


def _binned(values: Array, bins: int) -> Indices:
    return np.searchsorted(np.quantile(values, np.arange(1, bins) / bins), values)


def _information(a: Indices, b: Indices, bins: int) -> float:
    """Mutual information, less its mean and two standard deviations under independence."""
    table = np.bincount(a * bins + b, minlength=bins**2).reshape(bins, bins)
    expected = np.outer(table.sum(axis=1), table.sum(axis=0)) / len(a)
    seen = table > 0
    statistic = 2 * table[seen] @ np.log(table[seen] / expected[seen])
    freedom = (bins - 1) ** 2
    return float(max(statistic - freedom - 2 * np.sqrt(2 * freedom), 0) / (2 * np.log(2) * len(a)))
