"""Our test: where two models' rows overlap in the variable that tells them apart best, are they alike?

If both are selections on X_s from one population, then which side a row is on says nothing more once X_s is known.
That holds whatever the graph and the mechanisms are, so no network has to be learned for it.
"""

from dataclasses import dataclass

import numpy as np

from continent.contexts.additive import full_residuals
from continent.contexts.labels import label_bits
from continent.core.network import Array

BLOCK = 8  # so many neighbours in X_s count as having the same value of it
MAX_BLOCKS = 500


@dataclass(frozen=True)
class Overlap:
    variable: int  # X_s
    information: float  # a quarter of the rows, for two equal sides that overlap fully
    surprise: float  # -ln of a bound on the p-value of "they are alike"


def overlap(a: Array, b: Array) -> Overlap:
    """Every column must vary on the two sides together."""
    informed = label_bits(a, b)[1]
    shuffle = np.random.default_rng(0).permutation(len(a) + len(b))  # so that ties are not sorted by side
    rows, sides = np.vstack([a, b])[shuffle], shuffle < len(a)
    variable = min(np.flatnonzero(informed < informed.min() + 1e-6), key=lambda j: np.argsort(rows[:64, j]).tolist())
    order = np.argsort(rows[:, variable], kind="stable")
    blocks = order[: len(order) // BLOCK * BLOCK].reshape(-1, BLOCK)
    blocks = blocks[sides[blocks].any(axis=1) & ~sides[blocks].all(axis=1)]
    blocks = blocks[:: max(1, -(-len(blocks) // MAX_BLOCKS))]
    weights = sides[blocks] - sides[blocks].mean(axis=1, keepdims=True)
    surprise = _surprise(rows[blocks.ravel()], weights, int(variable)) if len(blocks) > 2 else 0.0
    return Overlap(int(variable), float((weights**2).sum()), surprise)


def _surprise(rows: Array, weights: Array, variable: int) -> float:
    """The largest t-statistic between the sides, over all features and their products, with Bonferroni's correction.

    The features are polynomials of the ranks of each variable, and of its residual on all the others.
    """
    own = rank_polynomials(rows, 3)
    features = np.hstack([own.reshape(len(rows), -1), rank_polynomials(full_residuals(rows), 2).reshape(len(rows), -1)])
    blocks = features.reshape(*weights.shape, -1)
    features = (blocks - blocks.mean(axis=1, keepdims=True)).reshape(len(rows), -1)
    features = np.hstack([features, own[:, variable], np.ones((len(rows), 1))]).astype(np.float32)
    squares, w = features**2, weights.reshape(-1, 1).astype(np.float32)
    expected = np.repeat((weights**2).mean(axis=1), BLOCK)[:, None].astype(np.float32)
    # Each estimate of the variance is too small in one tail when a feature is skewed, so take the larger.
    variance = np.maximum((w**2 * squares).T @ squares, (expected * squares).T @ squares) * BLOCK / (BLOCK - 1)
    t_squared = ((w * features).T @ features) ** 2 / (variance + 1e-3 * (w**2).sum())
    return float(t_squared.max() / 2 - np.log(t_squared.size / 2))


def rank_polynomials(rows: Array, degree: int) -> Array:
    """By row, column and degree: Legendre polynomials of the mid-ranks, each with a variance of about 1."""
    ranks = np.column_stack([_mid_ranks(column) for column in rows.T])
    polynomials = np.polynomial.legendre.legvander(2 * ranks - 1, degree)[:, :, 1:]
    return np.asarray(polynomials * np.sqrt(2 * np.arange(1, degree + 1) + 1), dtype=float)


def _mid_ranks(column: Array) -> Array:
    _, which, counts = np.unique(column, return_inverse=True, return_counts=True)
    return np.asarray((np.cumsum(counts) - counts / 2) / len(column), dtype=float)[which]
