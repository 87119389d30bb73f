"""GLOBE's local score: the bits of an additive MARS model and its residuals, from one Gram matrix.

Each variable has a pair of hinges for every knot t: first max(0, x - t), then max(0, t - x). A term is a hinge's place
among those of all variables. The first knot is the minimum, so a variable's first hinge is the variable itself.
"""

from typing import NamedTuple

import numpy as np

from continent.core.kernels import fast_kernel, kernel
from continent.core.network import SMALLEST, Additive, Array, Curve, GaussianNoise, Indices, Mechanism, Parents, varies
from continent.paper.knots import knot_grid

MAX_TERMS = 60  # it bounds the time of a fit
ROWS_PER_TERM = 4  # with fewer, a model could pass through its rows
MIN_PAIR_BITS = 10.0  # the forward pass stops when the best pair of hinges saves less
TINY = 1e-9  # a share of variance that counts as none
COLLINEAR = 1e-7  # a hinge of whose variance the chosen terms leave less than this share adds nothing
RISSANEN = 2.865064  # makes the lengths of the universal code satisfy Kraft's inequality
DIGITS = 4  # the significant digits of a knot or a coefficient, as in GLOBE's own code


class Fit(NamedTuple):
    bits: float
    terms: Indices
    coefficients: Array
    variance: float


class MarsScore:
    """Local scores on one set of rows, cached by (node, parents)."""

    def __init__(self, rows: Array, knots: int) -> None:
        self.rows = rows
        self.variables: list[int] = np.flatnonzero(varies(rows)).tolist()
        grid = np.array([knot_grid(column, knots + 2) for column in rows.T])
        self.knots = grid[:, :-1].copy()
        self.highest = grid[:, -1]
        self.gram, self.means = _hinge_gram(rows, self.knots)
        self._fits: dict[tuple[int, Parents], Fit] = {}

    def bits(self, node: int, parents: Parents) -> float:
        return self._fit(node, parents).bits

    def mechanism(self, node: int, parents: Parents) -> Mechanism:
        if node not in self.variables:
            return Mechanism.constant(self.rows[0, node])
        fit = self._fit(node, parents)
        curves = {parent: self._curve(parent, fit) for parent in sorted(parents)}
        intercept = self.rows[:, node].mean() - self.means[fit.terms] @ fit.coefficients
        return Mechanism(Additive(float(intercept), curves), GaussianNoise(float(np.sqrt(fit.variance))))

    def _curve(self, parent: int, fit: Fit) -> Curve:
        """The sum of one parent's terms."""
        hinges_per_variable = 2 * self.knots.shape[1]
        own = fit.terms // hinges_per_variable == parent
        terms = fit.terms[own]
        knots = self.knots.ravel()[terms // 2]
        signs = np.where(terms % 2, -1, 1)
        grid = np.unique([self.knots[parent, 0], *knots, self.highest[parent]])
        hinges = np.maximum(0, (grid[:, None] - knots) * signs)
        return Curve(grid, hinges @ fit.coefficients[own])

    def _fit(self, node: int, parents: Parents) -> Fit:
        if (node, parents) not in self._fits:
            chosen = np.array(sorted(parents), dtype=np.int64)
            self._fits[node, parents] = Fit(*_mars(self.gram, self.knots, len(self.rows), node, chosen))
        return self._fits[node, parents]


def _hinge_gram(rows: Array, knots: Array) -> tuple[Array, Array]:
    """The centred Gram matrix of all hinges, and their means, using max(0, t-x) = max(0, x-t) - (x-t)."""
    right = np.maximum(rows[:, :, None] - knots, 0).reshape(len(rows), -1)
    right_means = right.mean(axis=0)
    right -= right_means
    per_variable = knots.shape[1]
    linear = np.repeat(np.arange(0, knots.size, per_variable), per_variable)  # by hinge: its variable's first

    def with_left(columns: Array) -> Array:
        return np.stack([columns, columns - columns[:, linear]], axis=2).reshape(len(columns), -1)

    gram = with_left(with_left(right.T @ right).T)
    above_minimum = (knots - knots[:, :1]).ravel()
    offsets = np.stack([np.zeros(knots.size), above_minimum], axis=1).ravel()
    return gram, with_left(right_means[None])[0] + offsets


@kernel
def integer_bits(n: float) -> float:
    """Rissanen's universal code for an integer from 1 up."""
    bits = np.log2(RISSANEN)
    while n > 1:
        n = np.log2(n)
        bits += n
    return bits


@kernel
def number_bits(x: float) -> float:
    """A sign, the significant digits and a decimal shift."""
    if abs(x) < SMALLEST:
        return 1.0
    shift = DIGITS - 1 - np.floor(np.log10(abs(x)))
    digits = np.round(abs(x) * 10.0**shift)
    return 1 + integer_bits(digits) + integer_bits(abs(shift) + 1)


@kernel
def _mars(gram: Array, knots: Array, n: int, node: int, parents: Indices) -> tuple[float, Indices, Array, float]:
    """Add terms, then drop them again, the weakest first. Returns the best `Fit` on the way down."""
    d, width = knots.shape[0], 2 * knots.shape[1]
    y = node * width
    candidates = (parents.reshape(-1, 1) * width + np.arange(width)).ravel()
    terms = _forward(gram, candidates, y, n)

    inverse = np.array([gram[a, b] for a in terms for b in terms]).reshape(len(terms), len(terms))
    if len(terms):
        inverse[:] = np.linalg.inv(inverse)
    coefficients = (inverse * gram[y][terms]).sum(axis=1)
    rss = gram[y, y] - (coefficients * gram[y][terms]).sum()

    parent_bits = integer_bits(len(parents) + 1) + len(parents) * np.log2(d)
    term_bits = np.array([np.log2(len(parents)) + number_bits(knots.ravel()[t // 2]) for t in terms])
    kept = np.ones(len(terms), dtype=np.bool_)
    best = (np.inf, terms, coefficients, rss)
    for size in range(len(terms), -1, -1):
        variance = max(rss, TINY * gram[y, y]) / n
        residual_bits = n / 2 * np.log2(2 * np.pi * np.e * variance)
        bits = parent_bits + integer_bits(size + 1) + residual_bits
        weakest, least_loss = -1, np.inf
        for t in np.flatnonzero(kept):
            bits += term_bits[t] + number_bits(coefficients[t])
            loss = coefficients[t] ** 2 / inverse[t, t]
            if loss < least_loss:
                weakest, least_loss = int(t), loss
        if bits < best[0]:
            best = (bits, terms[kept], coefficients[kept], variance)
        if size:
            pivot = inverse[weakest] / inverse[weakest, weakest]
            coefficients = coefficients - coefficients[weakest] * pivot
            inverse -= np.outer(pivot, inverse[weakest])
            kept[weakest] = False
            rss += least_loss
    return best


@fast_kernel
def _forward(gram: Array, candidates: Indices, y: int, n: int) -> Indices:
    """Add the best pair of hinges again and again, extending a Cholesky factor by a row per hinge."""
    m = len(candidates)
    limit = min(MAX_TERMS, n // ROWS_PER_TERM)
    factor = np.empty((limit + 1, m))
    chosen = np.empty(limit + 1, dtype=np.int64)
    size = 0
    # What the chosen terms leave of each hinge's variance, and of its covariance with y and with its twin.
    free = np.array([gram[c, c] for c in candidates])
    with_y = np.array([gram[y, c] for c in candidates])
    twin = np.array([gram[c, c + 1] for c in candidates[::2]])
    floor = COLLINEAR * free + SMALLEST
    rss = gram[y, y]
    while size < limit and rss > TINY * gram[y, y]:
        best = -1
        best_gain = rss * (1 - 2 ** (-2 * MIN_PAIR_BITS / n))  # the fall in RSS that saves so many bits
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
                row = gram[candidates[c]][candidates]
                root = np.sqrt(free[c])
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
                factor[size] = row
                chosen[size] = candidates[c]
                size += 1
    return chosen[:size]
