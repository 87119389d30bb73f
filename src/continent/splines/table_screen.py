"""The quick score where every variable is a category: a table of counts, under the same code as in the full score."""

import math

import numpy as np

from continent.core.kernels import kernel
from continent.core.knowledge import Constraints
from continent.core.network import Array, Indices, Parents
from continent.splines.levels import PRIOR_ROWS
from continent.splines.screen import Selector


class TableScreen(Selector):
    def __init__(self, rows: Array, edge_bits: float, known: Constraints) -> None:
        super().__init__(np.arange(rows.shape[1]), edge_bits, known)
        self.n = len(rows)
        self.levels = np.array([np.unique(column, return_inverse=True)[1] for column in rows.T])
        self.counts = self.levels.max(axis=1) + 1
        self._bits: dict[tuple[int, Parents], float] = {}

    def bits(self, node: int, parents: Parents) -> float:
        if (node, parents) not in self._bits:
            nothing_more = np.zeros((1, self.n), dtype=np.int64)
            [bits] = self._with_one_more(node, parents, nothing_more, np.ones(1, dtype=np.int64))
            self._bits[node, parents] = bits + self.edge_bits * len(parents)
        return self._bits[node, parents]

    def _gains(self, node: int, parents: Parents) -> Array:
        now = self.bits(node, parents) - self.edge_bits * len(parents)
        return now - self._with_one_more(node, parents, self.levels, self.counts)

    def _with_one_more(self, node: int, parents: Parents, levels: Indices, counts: Indices) -> Array:
        combination = np.zeros(self.n, dtype=np.int64)
        for parent in sorted(parents):
            combination = combination * self.counts[parent] + self.levels[parent]
            if combination.max() > self.n:
                combination = np.unique(combination, return_inverse=True)[1]
        possible = math.prod(float(self.counts[parent]) for parent in parents)
        return _table_bits(self.levels[node], self.counts[node], combination, possible, levels, counts)


@kernel
def _table_bits(
    y: Indices, count: int, combination: Indices, possible: float, levels: Indices, counts: Indices
) -> Array:
    """By further parent: the bits of y, given that and the combination of the others."""
    bits = np.zeros(len(counts))
    for j in range(len(counts)):
        table = np.zeros(((combination.max() + 1) * counts[j], count), dtype=np.int32)
        for row in range(len(y)):
            table[combination[row] * counts[j] + levels[j, row], y[row]] += 1
        prior = PRIOR_ROWS / (possible * counts[j] * count)
        for k in range(len(table)):
            total = table[k].sum()
            if total > 0:
                bits[j] += math.lgamma(total + count * prior) - math.lgamma(count * prior)
                for cell in table[k]:
                    if cell > 0:
                        bits[j] -= math.lgamma(cell + prior) - math.lgamma(prior)
    return bits / np.log(2)
