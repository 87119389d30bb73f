"""Products of two parents: the curve of one may depend on the value of the other."""

from itertools import combinations

import numpy as np

from continent.core.network import SMALLEST, Array, Curve, Indices
from continent.core.panel import Panel
from continent.splines.basis import Basis
from continent.splines.laws import Product
from continent.splines.memory import Memory

# How many functions of each parent are multiplied: from two straight lines, to a whole curve times a line.
SHAPES = [(1, 1), (2, 2), (3, 3), (4, 4), (6, 6), *(shape for k in (2, 4, 8, 16, 24) for shape in ((1, k), (k, 1)))]
MOST_FUNCTIONS = max(map(max, SHAPES))
MOST_PRODUCTS = 4  # in one mechanism; each costs another fit
ROWS_PER_TERM = 10  # with fewer, the terms could fit the noise
RIDGE = 1e-6


class Products:
    """The products of one mechanism, as they are found one by one. Each must save `least_saving` beyond its cost."""

    def __init__(self, basis: Basis, panel: Panel, memory: Memory, size: int, least_saving: float) -> None:
        self.basis, self.panel, self.memory, self.least_saving = basis, panel, memory, least_saving
        self.size = min(size, MOST_FUNCTIONS)
        self.values: Array | float = 0.0  # of all together, at the rows
        self.terms: tuple[Product, ...] = ()
        self.bits = 0.0
        self._pairs: list[tuple[int, int]] = []

    def grow(self, parents: Indices, residuals: Array) -> bool:
        """Add the product that saves most of these residuals, if any pays."""
        if len(parents) < 2 or len(self._pairs) == MOST_PRODUCTS:
            return False
        noise = self._as_noise(residuals)
        promise, pair, shape = self._most_promising(parents, noise)
        if promise <= 0:
            return False

        first, second = (self.basis.lines(parent, size) for parent, size in zip(pair, shape))
        products = (first[:, None] * second[None]).reshape(-1, len(noise))
        lines = self._as_noise(np.vstack([products, first, second]))  # the two alone, lest they be taken for a product
        with_noise = lines @ noise
        ridged = lines @ lines.T + RIDGE * len(noise) * np.eye(len(lines))
        coefficients = np.linalg.solve(ridged, with_noise).astype(float)
        left = max(1 - float(coefficients @ with_noise / (noise @ noise)), SMALLEST)
        cost = self._cost(len(parents), len(products))
        if -len(noise) / 2 * np.log2(left) < cost + self.least_saving:
            return False

        own = coefficients[: len(products)]
        self.values = self.values + own @ products
        self.terms += self._terms(pair, own.reshape(shape))
        self.bits += cost
        self._pairs.append(pair)
        return True

    def _as_noise(self, lines: Array) -> Array:
        return self.memory.innovations(self.panel.centred(lines))

    def _most_promising(self, parents: Indices, noise: Array) -> tuple[float, tuple[int, int], tuple[int, int]]:
        """By one pass over the rows, as if the parents were independent. That only errs in whether a fit is tried."""
        n, count, size = len(noise), len(parents), self.size
        moments = self.basis.gram(parents, noise, size).reshape(count, size, count, size)
        savings = (moments**2).cumsum(axis=1).cumsum(axis=3) / (noise @ noise + SMALLEST) / (2 * np.log(2))
        shapes = [(k, m) for k, m in SHAPES if max(k, m) <= size and k * m * ROWS_PER_TERM <= n]
        costs = [self._cost(count, k * m) + self.least_saving / 2 for k, m in shapes]
        options = [(0.0, (0, 0), (0, 0))]
        for a, b in combinations(range(count), 2):
            if (pair := (int(parents[a]), int(parents[b]))) not in self._pairs:
                options += [(savings[a, k - 1, b, m - 1] - cost, pair, (k, m)) for (k, m), cost in zip(shapes, costs)]
        return max(options)

    def _cost(self, parents: int, coefficients: int) -> float:
        naming = np.log2(parents * (parents - 1) / 2 * len(SHAPES))
        return float(naming + coefficients / 2 * np.log2(len(self.panel.rows)))

    def _terms(self, pair: tuple[int, int], coefficients: Array) -> tuple[Product, ...]:
        """A matrix of coefficients, as a sum of products of two curves."""
        left, sizes, right = np.linalg.svd(coefficients, full_matrices=False)

        def curve(parent: int, own: Array) -> Curve:
            return self.basis.curves(np.array([parent]), own[None])[parent]

        a, b = pair
        return tuple(Product(a, curve(a, size * u), b, curve(b, v)) for u, size, v in zip(left.T, sizes, right))
