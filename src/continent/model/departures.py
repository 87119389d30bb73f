"""Episodes whose mechanism departs from the others': by an offset, by gains, by new curves, and by its scale."""

import numpy as np

from continent.core.kernels import fast_kernel
from continent.core.network import Array, Floats, Indices, Mask
from continent.model import groups
from continent.model.constants import TINY
from continent.model.layout import Layout


class Departures:
    """Of one variable. While graphs are compared, each episode is in the usual group or pays alone."""

    def __init__(self, features: Floats, residuals: Floats, layout: Layout, min_effect: float) -> None:
        """The residuals are standardised."""
        self.features, self.residuals, self.layout = features, residuals, layout
        self.sums = groups.sums_of_squares(features, residuals, layout.starts)
        evidence = 1 / max(layout.variance_inflation(own) for own in residuals)
        self.sums[:, -2, 0] = evidence * min_effect * layout.sizes  # the least size is not also a test of chance
        whole = self.sums.sum(axis=0)
        self.terms = groups.Terms(len(features), evidence, whole[-1, 0], whole[-1, 1])
        self.labels = np.zeros(len(self.sums), dtype=np.int64)
        together, _, self._shared_price, _ = groups.account(whole, self.terms)
        self.saved = together - groups.regroup(self.sums, self.labels, self.terms, 1)
        self._variances = np.ones(len(self.sums) + 1)

    def take_out(self, residuals: Floats) -> float:
        """Of a number's residuals, in place. Returns the bits of the scales, and the price."""
        if not self.labels.any():
            return 0.0
        weights, self._variances, price = groups.corrections(self.sums, self.labels, self.terms)
        variances = self._variances[self.labels]
        _correct(residuals, self.features, self.layout.starts, weights[self.labels], variances)
        price -= self._shared_price
        distrusted = (self.saved + price) * (1 / self.terms.evidence - 1)
        return float(self.layout.sizes @ np.log2(variances) / 2 + price + distrusted)

    def scale_bits(self) -> Array:
        """By row."""
        return np.repeat(np.log2(self._variances[self.labels]) / 2, self.layout.sizes)

    def saved_by_row(self) -> Array:
        """Of a category: each row's share of what a mechanism of its episode's own would save."""
        squares = np.trace(self.sums[:, self.terms.features : -2, self.terms.features :], axis1=1, axis2=2)
        alone = np.array([groups.bits_with(own, own, 0.0, self.terms) for own in self.sums])
        saved = np.maximum(squares / np.log(4) - alone / self.terms.evidence, 0)
        return np.repeat(saved / np.maximum(self.layout.sizes, 1), self.layout.sizes)

    def _tail_inflation(self) -> float:
        """How many times more the variance of a number's residuals varies than that of Gaussian ones."""
        if len(self.residuals) > 1:
            return 1.0
        by_episode = np.split(self.residuals[0] ** 2, self.layout.starts[1:-1])
        return max(float(np.median([own.var() / (own.mean() + TINY) ** 2 for own in by_episode if len(own)])) / 2, 1.0)

    def grouped(self, sensitivity: float, pooled: Mask, weights: Array) -> Indices:
        """By episode: its group, once episodes that share a departure pay for it once. 0 is the usual one.

        The `pooled` episodes were selected, so they count only together, and have the usual mechanism. An episode's
        rows count by its weight.
        """
        sums = self.sums * np.maximum(weights, 1 / np.maximum(self.layout.sizes, 1))[:, None, None]
        sums[:, -1, 1] = self.sums[:, -1, 1]
        evidence = sensitivity * self.terms.evidence / self._tail_inflation()
        terms = self.terms._replace(evidence=evidence, rows=sums[:, -1, 0].sum(), may_keep_scale=True)
        units = np.unique(np.where(pooled, -1, np.arange(len(pooled))), return_inverse=True)[1]
        sums = groups.by_label(sums, units)[: units.max() + 1]
        is_low = sums[:, 0, self.terms.features] < 0  # a few that are a little low may pay together, and none alone
        starts = np.zeros(len(sums), dtype=np.int64), np.arange(len(sums)), is_low.astype(np.int64)
        _, labels = min((_settled(sums, start, terms) for start in starts), key=lambda found: found[0])
        usual = _middle(groups.by_label(sums, labels)[: labels.max() + 1], terms)
        is_usual = pooled | (labels[units] == usual) | (self.layout.sizes == 0)
        return np.where(is_usual, 0, labels[units] + 1)


def _settled(sums: Array, labels: Indices, terms: groups.Terms) -> tuple[float, Indices]:
    """Move episodes, and then whole groups, for as long as that joins some."""
    while True:
        bits = groups.regroup(sums, labels, terms, len(sums) + 1)
        labels = np.unique(labels, return_inverse=True)[1]
        joined = np.arange(labels.max() + 1)
        by_group = groups.by_label(sums, labels)[: len(joined)]
        if groups.regroup(by_group, joined, terms, len(joined) + 1) > bits - groups.TIE:
            return bits, labels
        labels = joined[labels]


def _middle(sums: Array, terms: groups.Terms) -> int:
    """The group with most of the rows, or else the one from which all rows differ least."""
    rows = sums[:, -1, 0]
    if rows.max() > rows.sum() / 2:
        return int(rows.argmax())
    present = np.flatnonzero(rows)
    level = sums[present] * (terms.rows / rows[present])[:, None, None]  # as if all had as many rows
    level[:, -1, 1], level[:, -2, 0] = 1, 0
    return int(present[np.argmin(_distances(level, terms) @ rows[present])])


@fast_kernel
def _distances(sums: Array, terms: groups.Terms) -> Array:
    """Between groups: the root of what pooling them loses, which grows as the difference does."""
    distances = np.zeros((len(sums), len(sums)))
    for a in range(len(sums)):
        for b in range(a):
            apart = groups.bits_with(sums[a], sums[a], 0.0, terms) + groups.bits_with(sums[b], sums[b], 0.0, terms)
            together = groups.bits_with(sums[a], sums[b], 1.0, terms)
            distances[a, b] = distances[b, a] = np.sqrt(max(together - apart, 0))
    return distances


@fast_kernel
def _correct(residuals: Floats, features: Floats, starts: Indices, weights: Array, variances: Array) -> None:
    for episode in range(len(weights)):
        own = residuals[starts[episode] : starts[episode + 1]]
        for k in range(len(features)):
            weight, feature = np.float32(weights[episode, k]), features[k, starts[episode] : starts[episode + 1]]
            for row in range(len(own) if weight else 0):
                own[row] -= weight * feature[row]
        factor = np.float32(1 / np.sqrt(variances[episode]))
        for row in range(len(own)):
            own[row] *= factor
