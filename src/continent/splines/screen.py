"""The quick score: a Gaussian code read off one Gram matrix. It proposes each node's parents."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from continent.core.knowledge import Constraints
from continent.core.network import Array, Indices, Parents
from continent.splines.basis import Basis
from continent.splines.regression import candidate_gains, fit_sizes, submatrix

DECIMALS = 3  # of the bits by which parents are ranked, so that rounding errors break no tie


class Fit(NamedTuple):
    bits: float
    columns: Indices  # of the Gram matrix
    savings: Array  # by parent, in their sorted order


class Selector(ABC):
    """Chooses parents among some variables, by a score that is quick to update."""

    n: int  # the rows that it stands on

    def __init__(self, variables: Indices, edge_bits: float, constraints: Constraints) -> None:
        self.variables, self.edge_bits, self.constraints = variables, edge_bits, constraints
        self.place = {variable: place for place, variable in enumerate(variables.tolist())}
        self._offers: dict[tuple[int, Parents], list[int]] = {}
        self._pruned: dict[tuple[int, Parents], Parents] = {}

    @abstractmethod
    def bits(self, node: int, parents: Parents) -> float: ...

    @abstractmethod
    def _gains(self, node: int, parents: Parents) -> Array:
        """By place: the bits that a variable would save as one more parent, before the cost of its edge."""

    def _savings(self, node: int, parents: Parents) -> Array:
        """The same for each of the parents, in their sorted order."""
        without = np.array([self.bits(node, parents - {parent}) for parent in sorted(parents)])
        return without - self.bits(node, parents) + self.edge_bits

    def select(self, node: int, allowed: set[int]) -> Parents:
        """Forward steps, then backward steps. Every step is cached, so most calls only walk a known path."""
        parents = self.constraints.required(node)
        while True:
            best = next(filter(allowed.__contains__, self._offer(node, parents)), None)
            if best is None:
                return self._prune(node, parents)
            parents |= {best}

    def _offer(self, node: int, parents: Parents) -> list[int]:
        """The variables that would pay as one more parent, best first."""
        if (node, parents) not in self._offers:
            gains = self._gains(node, parents)
            barred = (parents | {node} | self.constraints.forbidden(node)) & self.place.keys()
            gains[[self.place[variable] for variable in barred]] = 0
            ranked = np.argsort(-gains.round(DECIMALS), kind="stable")
            paying = (gains > self.edge_bits).sum()
            self._offers[node, parents] = self.variables[ranked[:paying]].tolist()
        return self._offers[node, parents]

    def _prune(self, node: int, parents: Parents) -> Parents:
        """Drop the parents that no longer pay, now that others have joined them; the weakest first."""
        if (node, parents) not in self._pruned:
            savings = dict(zip(sorted(parents), self._savings(node, parents).round(DECIMALS)))
            optional = sorted(parents - self.constraints.required(node))
            useless = [parent for parent in optional if savings[parent] < self.edge_bits]
            kept = parents
            if useless:
                weakest = min(useless, key=savings.__getitem__)
                kept = self._prune(node, parents - {weakest})
            self._pruned[node, parents] = kept
        return self._pruned[node, parents]


class Screen(Selector):
    """Each variable has `width` columns in the Gram matrix, of which the first is the variable itself."""

    def __init__(
        self, basis: Basis | Array, width: int, edge_bits: float, constraints: Constraints, among: Sequence[int] = ()
    ) -> None:
        """In place of a basis, its design will do: centred, and with a mean square of 1 in each first column.

        That design may be `among` just some variables, in rising order.
        """
        design = basis.design(width) if isinstance(basis, Basis) else basis
        super().__init__(np.array(among or range(design.shape[1] // width)), edge_bits, constraints)
        self.gram = design.T @ design
        self.n = len(design)
        self.width = width
        self.responses: dict[int, int] = {}  # by node: how many of its functions are explained, if not just the first
        self.floors: dict[int, float] = {}  # by node: a further variance of each response, which nothing explains
        self._fits: dict[tuple[int, Parents], Fit] = {}

    def bits(self, node: int, parents: Parents) -> float:
        return self._fit(node, parents).bits

    def _gains(self, node: int, parents: Parents) -> Array:
        in_use = self._fit(node, parents).columns
        floor = self.floors.get(node, 0.0)
        by_response = [candidate_gains(self.gram, in_use, y, self.n, self.width, floor) for y in self._responses(node)]
        return np.sum(by_response, axis=0)

    def _savings(self, node: int, parents: Parents) -> Array:
        return self._fit(node, parents).savings

    def _fit(self, node: int, parents: Parents) -> Fit:
        if (node, parents) not in self._fits:
            n, width = self.n, self.width
            first_columns = np.array([self.place[parent] for parent in sorted(parents)], dtype=np.int64) * width
            grid = first_columns[:, None] + np.arange(width)  # by parent and function
            gram = submatrix(self.gram, grid.ravel())
            bits, savings, sizes = self.edge_bits * len(parents), np.zeros(len(parents)), np.zeros(len(parents))
            energy = n * (1.0 + self.floors.get(node, 0.0))
            for y in self._responses(node):
                _, own_sizes, own_savings, rss, coefficient_bits = fit_sizes(
                    gram, self.gram[y, grid.ravel()], energy, n, width
                )
                bits += coefficient_bits + n / 2 * np.log2(rss / n)
                savings, sizes = savings + own_savings, np.maximum(sizes, own_sizes)
            in_use = np.arange(width) < sizes[:, None]
            self._fits[node, parents] = Fit(bits, grid[in_use], savings)
        return self._fits[node, parents]

    def _responses(self, node: int) -> range:
        """Columns of the Gram matrix. A category has one for each level but the first."""
        first = self.place[node] * self.width
        return range(first, first + self.responses.get(node, 1))
