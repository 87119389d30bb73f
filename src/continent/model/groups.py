"""The bits of a group of episodes that share a mechanism, from sums of squares that add up over its episodes.

`sums` is the upper triangle of the Gram matrix of some features and then the residuals. Two more lines hold the least
that a departure must save, and the numbers of rows and of episodes. The group corrects the shared fit by the first few
features.
"""

from typing import NamedTuple

import numpy as np

from continent.core.kernels import fast_kernel
from continent.core.network import Array, Floats, Indices
from continent.core.tuning import TUNING
from continent.model.constants import RIDGE
from continent.model.layout import dot, total
from continent.model.regression import eliminate

# A kernel can read only plain numbers.
CHANGE_BITS = TUNING.change_bits
CLIPPED = TUNING.clipped
LEAST_VARIANCE = TUNING.least_variance
ROWS_PER_NUMBER = TUNING.rows_per_number

TIE = 1e-3  # bits; less is only rounding


class Terms(NamedTuple):
    """What holds for all groups of one variable."""

    features: int
    evidence: float  # what a bit that a departure saves counts for
    rows: float
    episodes: float
    may_keep_scale: bool = False  # may a group have the usual size of noise, and not pay for its own?


@fast_kernel
def sums_of_squares(features: Floats, residuals: Floats, starts: Indices) -> Array:
    """By episode. The residuals are one line for a number, and one for each level of a category."""
    count = len(features) + len(residuals)
    sums = np.zeros((len(starts) - 1, count + 2, count))
    for episode in range(len(starts) - 1):
        start, end, own = starts[episode], starts[episode + 1], sums[episode]
        own[-1, 0], own[-1, 1] = end - start, end > start
        for a in range(len(features)):
            for b in range(a, len(features)):
                own[a, b] = dot(features[a, start:end], features[b, start:end])
        for t in range(len(features), count):
            values = residuals[t - len(features), start:end]
            if len(residuals) == 1 and end > start:
                values = _clipped(values)
            for a in range(len(features)):
                own[a, t] = dot(features[a, start:end], values)
            own[t, t] = dot(values, values)
    return sums


@fast_kernel
def _clipped(values: Floats) -> Floats:
    mean, deviations = np.float32(total(values) / len(values)), np.float32(0)
    for row in range(len(values)):
        deviations += abs(values[row] - mean)
    reach, clipped = np.float32(CLIPPED * deviations / len(values)), np.empty_like(values)
    for row in range(len(values)):
        clipped[row] = min(max(values[row], mean - reach), mean + reach)
    return clipped


@fast_kernel
def account(sums: Array, terms: Terms) -> tuple[float, int, float, float]:
    """A group's bits, how many features it takes, the part of the bits that is a price, and the variance that is left.

    It leaves the Cholesky factor in `sums`.
    """
    targets, rows, episodes = sums.shape[1] - terms.features, sums[-1, 0], sums[-1, 1]
    if episodes == 0:
        return 0.0, 0, 0.0, 1.0
    left = 0.0
    for t in range(terms.features, sums.shape[1]):
        left += sums[t, t]
    usable = min(terms.features, max(int(rows / ROWS_PER_NUMBER), 1))
    for a in range(usable):
        sums[a, a] += RIDGE * rows
    eliminate(sums, usable)

    number_bits = np.log2(rows) / 2
    membership = episodes * np.log2(terms.episodes / episodes)
    price = CHANGE_BITS + number_bits + membership + sums[-2, 0] * (1 - rows / terms.rows) / 2
    best = np.inf, 0, 0.0, 1.0
    for count in range(usable + 1):
        variance = max(left / rows, LEAST_VARIANCE)
        misfit = rows / 2 * np.log2(variance) if targets == 1 else left / np.log(4)  # a category has no scale
        if terms.evidence * misfit + price < best[0]:
            best = terms.evidence * misfit + price, count, price, variance
        unscaled = terms.evidence * (left - rows) / np.log(4) + price - number_bits
        if terms.may_keep_scale and targets == 1 and unscaled < best[0]:
            best = unscaled, count, price - number_bits, 1.0
        price += max(targets - 1, 1) * number_bits
        for t in range(terms.features, sums.shape[1]):
            left -= sums[count, t] ** 2
    return best


@fast_kernel
def bits_with(group: Array, other: Array, sign: float, terms: Terms) -> float:
    """Of a group with another one added (1), or taken away (-1), or alone (0)."""
    sums = group.copy()
    _add(sums, other, sign)
    return account(sums, terms)[0]


@fast_kernel
def _add(group: Array, other: Array, sign: float) -> None:
    for a in range(len(group)):
        for b in range(group.shape[1]):
            group[a, b] += sign * other[a, b]


@fast_kernel
def by_label(sums: Array, labels: Indices) -> Array:
    groups = np.zeros((len(sums) + 1, sums.shape[1], sums.shape[2]))
    for episode in range(len(sums)):
        _add(groups[labels[episode]], sums[episode], 1.0)
    return groups


@fast_kernel
def regroup(sums: Array, labels: Indices, terms: Terms, shared: int) -> float:
    """Move each episode to where it costs least, until none moves: into one of the first `shared` groups, or alone.

    Changes the labels in place, and returns the bits.
    """
    groups = by_label(sums, labels)
    bits, alone = np.zeros(len(groups)), np.zeros(len(sums))
    for k in range(len(groups)):
        bits[k] = bits_with(groups[k], groups[k], 0.0, terms)
    for k in range(len(sums)):
        alone[k] = bits_with(sums[k], sums[k], 0.0, terms)

    for _ in range(len(sums)):
        moved = False
        for episode in range(len(sums)):
            own, home = sums[episode], labels[episode]
            without = bits_with(groups[home], own, -1.0, terms)
            best, least = home, bits[home] - without - TIE
            for label in range(len(groups)):
                added = np.inf
                if not groups[label, -1, 1]:
                    added = alone[episode] if label else np.inf
                elif label != home and label < shared:
                    added = bits_with(groups[label], own, 1.0, terms) - bits[label]
                if added < least:
                    best, least = label, added
            if best != home:
                _add(groups[home], own, -1.0)
                _add(groups[best], own, 1.0)
                labels[episode], bits[home], bits[best], moved = best, without, bits[best] + least, True
        if not moved:
            break
    return bits.sum()


@fast_kernel
def corrections(sums: Array, labels: Indices, terms: Terms) -> tuple[Array, Array, float]:
    """For a number, by label: the features' weights, and the variance. Also the price of them all."""
    groups = by_label(sums, labels)
    weights, variances, prices = np.zeros((len(groups), terms.features)), np.ones(len(groups)), 0.0
    for label in range(len(groups)):
        factor, own = groups[label], weights[label]
        _, count, price, variances[label] = account(factor, terms)
        prices += price
        for a in range(count - 1, -1, -1):
            own[a] = factor[a, -1]
            for b in range(a + 1, count):
                own[a] -= factor[a, b] * own[b]
            own[a] /= factor[a, a]
    return weights, variances, prices
