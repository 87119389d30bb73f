"""GLOBE's local score: the bits of an additive MARS model and its residuals, from one Gram matrix."""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from continent.knots import knot_grid
from continent.network import Additive, Array, Curve, GaussianNoise, Mechanism, varies

MAX_TERMS = 60
MIN_PAIR_BITS = 10.0  # the forward pass stops when the best pair of hinges saves less
TINY = 1e-9  # a share of variance that counts as none


class MarsScore:
    """Local scores on one set of rows, cached by (node, parents).

    Each variable has a pair of hinges, max(0, x - t) and max(0, t - x), for every knot t. The first knot is the
    minimum, so the first hinge is the variable itself.
    """

    def __init__(self, rows: Array, knots: int) -> None:
        self.rows = rows
        self.variables: list[int] = np.flatnonzero(varies(rows)).tolist()
        grid = np.array([knot_grid(column, knots + 2) for column in rows.T])
        self.knots, self.highest = grid[:, :-1].copy(), grid[:, -1]
        self.gram, self.means = _hinge_gram(rows, self.knots)
        self._cache: dict[tuple[int, frozenset[int]], tuple] = {}

    def bits(self, node: int, parents: frozenset[int]) -> float:
        return self._fit(node, parents)[0]

    def mechanism(self, node: int, parents: frozenset[int]) -> Mechanism:
        if node not in self.variables:
            return Mechanism.constant(self.rows[0, node])
        _, terms, coefficients, variance = self._fit(node, parents)
        owners, knots = terms // (2 * self.knots.shape[1]), self.knots.ravel()[terms // 2]
        curves = {}
        for i in sorted(parents):
            mine = owners == i
            grid = np.unique([self.knots[i, 0], *knots[mine], self.highest[i]])
            hinges = np.maximum(0, (grid[:, None] - knots[mine]) * np.where(terms[mine] % 2, -1, 1))
            curves[i] = Curve(grid, hinges @ coefficients[mine])
        intercept = self.rows[:, node].mean() - self.means[terms] @ coefficients
        return Mechanism(Additive(float(intercept), curves), GaussianNoise(float(np.sqrt(variance))))

    def _fit(self, node: int, parents: frozenset[int]) -> tuple:
        if (node, parents) not in self._cache:
            chosen = np.array(sorted(parents), dtype=np.int64)
            self._cache[node, parents] = _mars(self.gram, self.knots, len(self.rows), node, chosen)
        return self._cache[node, parents]


def _hinge_gram(rows: Array, knots: Array) -> tuple[Array, Array]:
    """The centred Gram matrix of all hinges, and their means, using max(0, t-x) = max(0, x-t) - (x-t)."""
    right = np.maximum(rows[:, :, None] - knots, 0).reshape(len(rows), -1)
    means = right.mean(axis=0)
    right -= means
    linear = np.repeat(np.arange(0, knots.size, knots.shape[1]), knots.shape[1])

    def with_left(columns: Array) -> Array:
        return np.stack([columns, columns - columns[:, linear]], axis=2).reshape(len(columns), -1)

    offsets = np.stack([np.zeros(knots.size), (knots - knots[:, :1]).ravel()], axis=1).ravel()
    return with_left(with_left(right.T @ right).T), with_left(means[None])[0] + offsets


@njit(cache=True)
def integer_bits(n: float) -> float:
    """Rissanen's universal code for an integer from 1 up."""
    bits = np.log2(2.865064)
    while n > 1:
        n = np.log2(n)
        bits += n
    return bits


@njit(cache=True)
def number_bits(x: float) -> float:
    """A sign, four significant digits and a decimal shift."""
    if abs(x) < 1e-300:
        return 1.0
    shift = 3 - np.floor(np.log10(abs(x)))
    return 1 + integer_bits(np.round(abs(x) * 10.0**shift)) + integer_bits(abs(shift) + 1)


@njit(cache=True)
def _mars(gram: Array, knots: Array, n: int, node: int, parents: NDArray[np.int64]) -> tuple:
    """The bits, terms, coefficients and noise variance of the best model that pruning passes through."""
    d, width = knots.shape[0], 2 * knots.shape[1]
    y = node * width
    terms = _forward(gram, (parents.reshape(-1, 1) * width + np.arange(width)).ravel(), y, n)
    inverse = np.array([gram[a, b] for a in terms for b in terms]).reshape(len(terms), len(terms))
    if len(terms):
        inverse[:] = np.linalg.inv(inverse)
    coefficients = (inverse * gram[y][terms]).sum(axis=1)
    rss = gram[y, y] - (coefficients * gram[y][terms]).sum()
    structure = integer_bits(len(parents) + 1) + len(parents) * np.log2(d)
    term_bits = np.array([np.log2(len(parents)) + number_bits(knots.ravel()[t // 2]) for t in terms])
    kept = np.ones(len(terms), dtype=np.bool_)
    best = (np.inf, terms, coefficients, rss)
    for size in range(len(terms), -1, -1):
        variance = max(rss, TINY * gram[y, y]) / n
        bits = structure + integer_bits(size + 1) + n / 2 * np.log2(2 * np.pi * np.e * variance)
        weakest, loss = -1, np.inf
        for t in [k for k in range(len(terms)) if kept[k]]:
            bits += term_bits[t] + number_bits(coefficients[t])
            if coefficients[t] ** 2 / inverse[t, t] < loss:
                weakest, loss = t, coefficients[t] ** 2 / inverse[t, t]
        if bits < best[0]:
            best = (bits, terms[kept], coefficients[kept], variance)
        if size:
            pivot = inverse[weakest] / inverse[weakest, weakest]
            coefficients = coefficients - coefficients[weakest] * pivot
            inverse -= np.outer(pivot, inverse[weakest])
            kept[weakest] = False
            rss += loss
    return best


@njit(cache=True, fastmath=True)
def _forward(gram: Array, candidates: NDArray[np.int64], y: int, n: int) -> NDArray[np.int64]:
    """Add the best pair of hinges again and again, extending a Cholesky factor by a row per hinge."""
    m, limit = len(candidates), min(MAX_TERMS, n // 4)
    factor, chosen, size = np.empty((limit + 1, m)), np.empty(limit + 1, dtype=np.int64), 0
    # What the chosen terms leave of each hinge's variance, and of its covariance with y and with its twin.
    free = np.array([gram[c, c] for c in candidates])
    with_y = np.array([gram[y, c] for c in candidates])
    twin = np.array([gram[c, c + 1] for c in candidates[::2]])
    floor = 1e-7 * free + 1e-300
    rss = gram[y, y]
    while size < limit and rss > TINY * gram[y, y]:
        best, best_gain = -1, rss * (1 - 2 ** (-2 * MIN_PAIR_BITS / n))
        for a in range(0, m, 2):
            slope = twin[a // 2] / free[a] if free[a] > floor[a] else 0.0
            gain = with_y[a] ** 2 / free[a] if free[a] > floor[a] else 0.0
            left = free[a + 1] - slope * twin[a // 2]
            if left > floor[a + 1]:
                gain += (with_y[a + 1] - slope * with_y[a]) ** 2 / left
            if gain > best_gain:
                best, best_gain = a, gain
        if best < 0:
            break
        for c in (best, best + 1):
            if free[c] > floor[c]:
                row, root = gram[candidates[c]][candidates], np.sqrt(free[c])
                for k in range(size):
                    weight = factor[k, c]
                    for other in range(m):
                        row[other] -= weight * factor[k, other]
                row /= root
                explained = with_y[c] / root
                for other in range(m):
                    with_y[other] -= explained * row[other]
                    free[other] -= row[other] ** 2
                for pair in range(m // 2):
                    twin[pair] -= row[2 * pair] * row[2 * pair + 1]
                rss -= explained**2
                factor[size], chosen[size], size = row, candidates[c], size + 1
    return chosen[:size]
