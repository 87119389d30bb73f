"""The bits that speak for two sets of rows having different mechanisms for one variable.

Real rows depend on each other in more ways than a lag-one memory shows. So a difference between episodes is measured
against the differences between blocks of consecutive rows inside them.
"""

from dataclasses import dataclass
from functools import cached_property, reduce
from typing import Literal, NamedTuple

import numpy as np

from continent.core.kernels import kernel
from continent.core.network import Array, Indices, Mask, Parents
from continent.splines.departures import FIRST_CURVE, GAIN, OFFSET, ROWS_PER_TERM
from continent.splines.joint import LEAST_ROWS, JointCode
from continent.splines.noise import TINY
from continent.splines.regression import submatrix

Kind = Literal["offset", "gain", "curve", "scale", "constant", "parents"]

MIN_BITS = 4.0  # beyond its own cost, a change must save so many: there are many places to look for one
CURVE_SIZES = (1, 2, 5, 9)  # of a parent's terms: its usual curve, a line too, and ever more bends
WILD = 4.0  # residuals and curves count only up to so many of their typical sizes, so that a few rows decide nothing
BLOCKS = 48  # in all, so that their variance is known to about a fifth
LEAST_BLOCKS = 6  # in each episode: longer blocks show more of the dependence, but are too few to measure it
LEAST_BLOCK_ROWS = 4
# If the parents tell two sides apart so well that less than this share of an offset still shows, the sides share no
# values of them. A new curve cannot then be told from a bend in the old one.
OVERLAP = 0.01
RIDGE = 1e-6


@dataclass(frozen=True, eq=False)
class Moments:
    """Of a set of rows: their number, and the Gram matrix of the terms with the residuals last."""

    n: int
    gram: Array

    def plus(self, other: "Moments", sign: int = 1) -> "Moments":
        return Moments(self.n + sign * other.n, self.gram + sign * other.gram)

    @cached_property
    def variance(self) -> float:
        return _variance(self.gram, self.n)

    @cached_property
    def look(self) -> Array:
        """Roughly, the departure and the size of the noise."""
        return np.append(self.gram[-1, :-1] / self.n, np.sqrt(self.variance))


class Difference(NamedTuple):
    bits: float  # above 0, two mechanisms are the better account
    kind: Kind


class Yardstick(NamedTuple):
    min_effect: float  # bits a row that a change must save: less may come from a regression's own errors
    sensitivity: float  # all evidence counts so many times


class Evidence:
    """For one variable under its parents. Only the rows that bear on that mechanism have a part in it."""

    def __init__(self, code: JointCode, node: int, parents: Parents, yardstick: Yardstick) -> None:
        parts, own, self._has_part = code.fit(node, parents)  # the last is by row of the whole panel
        self._places = np.cumsum(self._has_part) - 1
        self._of_episode: dict[int, Moments] = {}
        self.node, self.yardstick = node, yardstick
        self.whole, self.panel = code.panel, own.panel
        self.sizes = np.add.reduceat(self._has_part, self.whole.starts[:-1])  # by episode of the whole panel
        self.present = self.sizes >= LEAST_ROWS

        def as_noise(values: Array) -> Array:
            return parts.memory.innovations(values) / parts.scale.values

        terms = own.terms(parts.mean)
        shift = as_noise(parts.departures.shift)
        rest = self._tamed(as_noise(parts.y - parts.mean.values) - shift)
        self.lines = np.vstack([as_noise(terms), shift + rest])
        self.lines /= np.sqrt(np.mean(self.lines**2, axis=1, keepdims=True)) + TINY**2
        self.lines[FIRST_CURVE:-1] = self.lines[FIRST_CURVE:-1].clip(-WILD, WILD)

        self.kinds: list[Kind] = ["offset"]
        spans = [(GAIN, GAIN)]  # by kind: the terms that it changes beside the offset, from the first to past the last
        if parents:
            self.kinds.append("gain")
            spans.append((GAIN, FIRST_CURVE))
        width = own.terms_per_parent
        for first in range(FIRST_CURVE, len(terms), width):
            for size in sorted({min(size, width) for size in CURVE_SIZES}):
                self.kinds.append("curve")
                spans.append((first, first + size))
        self.inflation = self._inflation(rest)
        self._spans = np.array(spans)
        self._inflations = np.array([max(self.inflation[OFFSET], *self.inflation[a:b], 1) for a, b in spans])
        rho = max(parts.memory.rho, 0)
        self.row_worth = (1 - rho) / (1 + rho) / self.inflation[OFFSET]  # in independent rows, for seeing an offset

    def moments(self, rows: Indices) -> Moments:
        """Of these rows of the whole panel."""
        lines = self.lines[:, self._places[rows[self._has_part[rows]]]]
        return Moments(lines.shape[1], lines @ lines.T)

    def of_episode(self, episode: int) -> Moments:
        if episode not in self._of_episode:
            start = self.sizes[:episode].sum()
            lines = self.lines[:, start : start + self.sizes[episode]]
            self._of_episode[episode] = Moments(lines.shape[1], lines @ lines.T)
        return self._of_episode[episode]

    def of_episodes(self, episodes: Mask) -> Moments:
        nothing = Moments(0, np.zeros((len(self.lines), len(self.lines))))
        return reduce(Moments.plus, map(self.of_episode, np.flatnonzero(episodes).tolist()), nothing)

    def kind(self, group: Mask, usual: Mask) -> Kind:
        """How the mechanism of these episodes differs from that of the usual ones."""
        own = self.of_episodes(group)
        return self.between(own, self.of_episodes(usual)).kind if own.n else "constant"

    def against_usual(self, usual: Mask) -> Array:
        """By episode: the bits that a mechanism of its own would save, against the other usual episodes."""
        total = self.of_episodes(usual)
        bits = np.zeros(len(usual))
        for episode in np.flatnonzero(self.present).tolist():
            own = self.of_episode(episode)
            others = total.plus(own, sign=-1) if usual[episode] else total
            bits[episode] = max(self.between(own, others).bits, 0) if others.n >= LEAST_ROWS else 0
        return bits

    def between(self, a: Moments, b: Moments) -> Difference:
        """The kind of change that saves most. Both sides share a fit on all terms, so their parents may differ."""
        rows = a.n * b.n / (a.n + b.n)  # a mean of so many is as sure as the difference
        price = np.log2(len(self.panel.sizes)) + MIN_BITS + self.yardstick.min_effect * rows
        per_term = np.log2(max(rows, 2)) / 2
        variance_a, variance_b = a.variance, b.variance

        pooled = (a.n * variance_a + b.n * variance_b) / (a.n + b.n)
        saving = (a.n * np.log2(pooled / variance_a) + b.n * np.log2(pooled / variance_b)) / 2
        by_scale = self.yardstick.sensitivity * saving / self.inflation[-1] - per_term - price

        savings = _chi_squares(a.gram / variance_a, b.gram / variance_b, self._spans) / (2 * np.log(2))
        terms = 1 + self._spans[:, 1] - self._spans[:, 0]
        by_kind = self.yardstick.sensitivity * savings / self._inflations - terms * per_term - price
        best = by_kind.argmax()
        return max(Difference(by_scale, "scale"), Difference(by_kind[best], self.kinds[best]))

    def _tamed(self, residuals: Array) -> Array:
        tamed = []
        for own in np.split(residuals, self.panel.starts[1:-1]):
            centre = np.median(own)
            reach = WILD * np.abs(own - centre).mean()
            tamed.append(np.clip(own, centre - reach, centre + reach))
        return np.concatenate(tamed)

    def _inflation(self, residuals: Array) -> Array:
        """By term, and last for the scale: how many times its statistic varies more than independent Gaussian rows'."""
        panel, centred = self.panel, self.panel.centred
        noise = centred(residuals)
        noise /= np.sqrt(np.bincount(panel.episode, noise**2) / panel.sizes + TINY**4)[panel.episode]
        terms = np.vstack([self.lines[:1], centred(self.lines[1:-1])])
        scores = centred(np.vstack([terms * noise, noise**2]))
        expected = np.append((terms**2).sum(axis=1), 2 * len(noise)) + TINY**4
        independent = (scores**2).sum(axis=1) / expected

        counts = np.clip(panel.sizes // LEAST_BLOCK_ROWS, 1, max(LEAST_BLOCKS, BLOCKS // len(panel.sizes)))
        place = np.arange(len(noise)) - panel.starts[panel.episode]
        blocks = (np.cumsum(counts) - counts)[panel.episode] + place * counts[panel.episode] // panel.sizes[
            panel.episode
        ]
        freedom = max(counts.sum() - len(counts), 1)
        sums = np.add.reduceat(scores, np.flatnonzero(np.diff(blocks, prepend=-1)), axis=1)
        dependent = (sums**2).sum(axis=1) / expected * counts.sum() / freedom
        error = np.sqrt(2 / freedom)
        is_dependent = dependent > independent * (1 + 2 * error)
        return np.maximum(np.where(is_dependent, dependent * (1 + error), independent), 1)


@kernel
def _variance(gram: Array, n: int) -> float:
    """What the terms leave, or with few rows just the offset and the gain."""
    k = len(gram) - 1 if n >= ROWS_PER_TERM * len(gram) else min(len(gram) - 1, FIRST_CURVE)
    with_residuals = gram[-1, :k].copy()
    explained = with_residuals @ np.linalg.solve(_ridged(gram[:k, :k]), with_residuals)
    return max((gram[-1, -1] - explained) / max(n - k, 1), TINY**2)


@kernel
def _chi_squares(own: Array, other: Array, spans: Indices) -> Array:
    """By span of terms: the score test of whether one side needs its own offset and its own weights for those."""
    both = own + other
    own_terms = own[:-1, :-1].copy()
    shares = np.linalg.solve(_ridged(both[:-1, :-1]), own_terms)
    pull = own[-1, :-1] - both[-1, :-1].copy() @ shares
    information = own_terms - own_terms @ shares + RIDGE * np.diag(both)[:-1].max() * np.eye(len(pull))
    statistics = np.zeros(len(spans))
    if information[OFFSET, OFFSET] < OVERLAP * min(own[OFFSET, OFFSET], other[OFFSET, OFFSET]):
        return statistics
    for k in range(len(spans)):
        places = np.append(OFFSET, np.arange(spans[k, 0], spans[k, 1]))
        statistics[k] = pull[places] @ np.linalg.solve(submatrix(information, places), pull[places])
    return statistics


@kernel
def _ridged(gram: Array) -> Array:
    return gram + (RIDGE * np.diag(gram).max() + TINY**4) * np.eye(len(gram))
