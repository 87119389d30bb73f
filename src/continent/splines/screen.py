"""The quick score: a Gaussian code read off one Gram matrix. It proposes each node's parents."""

from typing import NamedTuple

import numpy as np

from continent.knowledge import Constraints
from continent.network import Array, Parents
from continent.splines.basis import Basis, Indices
from continent.splines.regression import candidate_gains, fit_sizes, submatrix


class Fit(NamedTuple):
    bits: float
    columns: Indices  # of the Gram matrix
    savings: Array  # by parent, in their sorted order


class Screen:
    def __init__(self, basis: Basis, width: int, edge_bits: float, constraints: Constraints) -> None:
        design = basis.design(width)
        self.gram, self.n, self.width, self.edge_bits = design.T @ design, len(design), width, edge_bits
        self.constraints = constraints
        self._fits: dict[tuple[int, Parents], Fit] = {}
        self._offers: dict[tuple[int, Parents], list[int]] = {}
        self._pruned: dict[tuple[int, Parents], Parents] = {}

    def bits(self, node: int, parents: Parents) -> float:
        return self._fit(node, parents).bits

    def select(self, node: int, allowed: set[int]) -> Parents:
        """Forward steps, then backward steps. Every step is cached, so most calls only walk a known path."""
        parents = self.constraints.required(node)
        while (best := next((i for i in self._offer(node, parents) if i in allowed), None)) is not None:
            parents |= {best}
        return self._prune(node, parents)

    def _offer(self, node: int, parents: Parents) -> list[int]:
        """The variables that would pay as one more parent, best first."""
        if (node, parents) not in self._offers:
            gains = candidate_gains(self.gram, self._fit(node, parents).columns, node * self.width, self.n, self.width)
            gains[[node, *parents, *self.constraints.forbidden(node)]] = 0
            ranked = np.argsort(-gains.round(3), kind="stable")
            self._offers[node, parents] = ranked[: (gains > self.edge_bits).sum()].tolist()
        return self._offers[node, parents]

    def _prune(self, node: int, parents: Parents) -> Parents:
        if (node, parents) not in self._pruned:
            savings = zip(self._fit(node, parents).savings.round(3), sorted(parents))
            useless = [(bits, i) for bits, i in savings if bits < self.edge_bits]
            useless = [pair for pair in useless if pair[1] not in self.constraints.required(node)]
            self._pruned[node, parents] = self._prune(node, parents - {min(useless)[1]}) if useless else parents
        return self._pruned[node, parents]

    def _fit(self, node: int, parents: Parents) -> Fit:
        if (node, parents) not in self._fits:
            n, width = self.n, self.width
            grid = np.array(sorted(parents), dtype=np.int64)[:, None] * width + np.arange(width)
            with_y = self.gram[node * width, grid.ravel()]  # a variable's first function is the variable itself
            _, sizes, savings, rss, bits = fit_sizes(submatrix(self.gram, grid.ravel()), with_y, float(n), n, width)
            bits += n / 2 * np.log2(rss / n) + self.edge_bits * len(parents)
            self._fits[node, parents] = Fit(bits, grid[np.arange(width) < sizes[:, None]], savings)
        return self._fits[node, parents]
