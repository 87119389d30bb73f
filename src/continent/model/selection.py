"""The episode as a child: what its rows were selected on.

If they were picked by one variable, the episode's density is the pool's times a ratio in that variable alone. The bits
of that ratio are what selection saves.
"""

from functools import lru_cache

import numpy as np
from scipy.linalg import eigh

from continent.core.kernels import fast_kernel
from continent.core.network import Array, Floats, Indices, Mask
from continent.core.tuning import TUNING
from continent.model.constants import RIDGE, TINY
from continent.model.table import Table, normal_scores


class Selection:
    """Its `causes` are each variable alone, and then a linear score of several. `savings` is by cause and episode."""

    def __init__(self, table: Table, min_effect: float, experiments: Mask) -> None:
        starts = table.layout.starts
        self.causes: list[tuple[int, ...]] = [(j,) for j in range(table.d)]
        savings = [_savings(own.ranks, starts) - np.log2(table.d) for own in table.variables[: table.d]]
        most_selected = np.argsort([-own.sum() for own in savings], kind="stable")[: TUNING.scored_variables]
        variables, weights = _linear_score(table, most_selected)
        if len(variables) > 1:
            ranks = _ranks(weights.astype(np.float32) @ table.columns[table.first[variables]])
            price = len(variables) * (np.log2(table.d) + np.log2(table.n) / 2)
            self.causes.append(tuple(sorted(variables.tolist())))
            savings.append(_savings(ranks, starts) - price / (len(starts) - 1))
            savings[-1] -= (len(variables) - 1) * 2 * np.log2(table.layout.sizes)  # or it would undercut their moves
        by_autocorrelation, self.further_inflation = np.array([_inflations(table, j) for j in range(table.d)]).T
        inflations = [max(by_autocorrelation[j] * self.further_inflation[j] for j in own) for own in self.causes]
        prices = TUNING.change_bits + min_effect * table.layout.sizes  # as for a departure
        self.savings = np.maximum(np.array(savings) / np.array(inflations)[:, None] - prices, 0) * ~experiments

        self._masks = {k: sum(1 << j for j in own) for k, own in enumerate(self.causes) if self.savings[k].any()}
        self._relevant = sum(1 << j for j in {j for k in self._masks for j in self.causes[k]})
        self._known: dict[int, float] = {}

    def bits(self, before: int) -> float:
        """Each episode takes the best cause among the variables of this mask."""
        before &= self._relevant
        if before not in self._known:
            allowed = [k for k, mask in self._masks.items() if mask & before == mask]
            self._known[before] = -float(self.savings[allowed].max(axis=0, initial=0).sum())
        return self._known[before]


def _inflations(table: Table, node: int) -> tuple[float, float]:
    """The variance of its mean over that of independent rows: from its autocorrelation, and then from all else."""
    line = table.columns[table.first[node]]
    autocorrelation = max(table.layout.autocorrelation(line), 0)
    by_autocorrelation = (1 + autocorrelation) / max(1 - autocorrelation, TINY)
    return by_autocorrelation, max(table.layout.variance_inflation(line) / by_autocorrelation, 1.0)


def _linear_score(table: Table, variables: Indices) -> tuple[Indices, Array]:
    """Fisher's discriminant between the episodes, without the variables that add next to nothing."""
    lines = np.ix_(table.first[variables], table.first[variables])
    pooled = table.gram("pooled")[lines] + RIDGE * table.n * np.eye(len(variables))
    between = (table.gram("pooled")[lines] - table.gram("within")[lines]).astype(float)
    kept = np.arange(len(variables))
    while True:
        own = np.ix_(kept, kept)
        weights = eigh(between[own], pooled[own], check_finite=False)[1][:, -1]
        shares = weights**2 / np.diag(np.linalg.inv(pooled[own]))
        if len(kept) == 1 or shares.min() > TUNING.scored_share:
            return variables[kept], weights
        kept = np.delete(kept, shares.argmin())


def _ranks(score: Floats) -> Indices:
    """Ties are broken at random. In the order of the rows, they would give the episodes away."""
    shuffled = np.random.default_rng(0).permutation(len(score))
    return np.argsort(shuffled[np.argsort(score[shuffled], kind="stable")])


def _savings(ranks: Indices, starts: Indices) -> Array:
    """By episode: the better of a ratio with steps, as a window gives, and a smooth one."""
    scores, savings = normal_scores(ranks.max() + 1), np.zeros(len(starts) - 1)
    for episode, own in enumerate(np.split(ranks, starts[1:-1])):
        own = np.sort(own[own >= 0])
        if len(own) > 1:
            savings[episode] = max(_by_steps(own, len(scores) - 1, _logs(len(ranks))), _by_bell(scores[own]))
    return savings


@lru_cache(maxsize=1)
def _logs(n: int) -> Array:
    return np.log2(np.maximum(np.arange(n + 1), 1))


@fast_kernel
def _by_bell(scores: Array) -> float:
    mean, square = 0.0, 0.0
    for score in scores:
        mean += score / len(scores)
        square += score**2 / len(scores)
    nats = (square - 1 - np.log(max(square - mean**2, TINY))) / 2
    return len(scores) * nats / np.log(2) - np.log2(len(scores))


@fast_kernel
def _by_steps(ranks: Indices, n: int, logs: Array) -> float:
    """A range of ranks is cut in two, each with its own density, for as long as that pays."""
    saved, ranges = 0.0, [(0, len(ranks), 0, n)]
    while ranges:
        start, end, low, high = ranges.pop()
        whole = (end - start) * (logs[end - start] - logs[high - low])
        best, best_place, best_cut = 1.5 * logs[len(ranks)], -1, -1  # the price of a cut, and of one more density
        price = best
        for row in range(start, end):
            for after in (0, 1):  # the cut lies just below the row, or just above it
                place, cut = row + after, ranks[row] + after
                below = (place - start) * (logs[place - start] - logs[cut - low])
                above = (end - place) * (logs[end - place] - logs[high - cut])
                if below + above - whole > best:
                    best, best_place, best_cut = below + above - whole, place, cut
        if best_place >= 0:
            saved += best - price
            ranges.append((start, best_place, low, best_cut))
            ranges.append((best_place, end, best_cut, high))
    return saved
