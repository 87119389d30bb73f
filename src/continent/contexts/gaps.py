"""Two sides that do not overlap in X_s cannot be compared there. These are the signs that remain."""

import numpy as np

from continent.contexts.overlap import BLOCK, rank_polynomials
from continent.core.network import Array
from continent.core.sample import Sample


def touching(a: Array, b: Array) -> bool:
    """Does one column take over from the other while both are still dense, as two slices of one population do?"""
    both = np.concatenate([a, b])
    order = np.argsort(both, kind="stable")
    values, changes = both[order], np.flatnonzero(np.diff(order < len(a)))
    spans = values[np.minimum(changes + BLOCK, len(both) - 1)] - values[np.maximum(changes - BLOCK, 0)]
    usual = max(np.median(np.diff(np.sort(side)[:: min(2 * BLOCK, len(side) - 1)])) for side in (a, b))
    return bool(spans.min() <= 5 * usual)


def crossed(a: Sample, b: Sample) -> bool:
    """Are each side's episodes thin slices where the other's are wide? Selection on one variable cannot do that."""
    thin_a, thin_b = 5 * a.widths < b.widths, 5 * b.widths < a.widths
    if not (thin_a.any() and thin_b.any()):
        return False
    (low_a, high_a), (low_b, high_b) = (np.quantile(side.rows[:2000], [0.01, 0.99], axis=0) for side in (a, b))
    shared = (low_a < high_b) & (low_b < high_a) & a.varied & b.varied
    return bool((shared & thin_a).any() and (shared & thin_b).any())


def left_behind(a: Array, b: Array, variable: int) -> bool:
    """Is there a variable that goes with X_s inside a side, and yet has not moved with it between the sides?

    Selection on X_s drags its causes along, and an intervention on it does not. Mirror images, such as the two arms
    of a parabola, do not count.
    """
    (low_a, high_a), (low_b, high_b) = (np.quantile(rows[:, variable], [0.05, 0.95]) for rows in (a, b))
    if low_a <= high_b and low_b <= high_a:  # X_s itself has not moved
        return False
    sides = np.split(rank_polynomials(np.vstack([a, b]), 3), [len(a)])
    error = np.sqrt(sum(side.var(axis=0) / len(side) for side in sides) + 1e-12)
    unmoved = (np.abs(sides[0].mean(axis=0) - sides[1].mean(axis=0)) < 3 * error).all(axis=1)
    trend_a, trend_b = (
        np.einsum("njk,nm->jkm", side - side.mean(axis=0), rank_polynomials(rows[:, [variable]], 2)[:, 0]) / len(rows)
        for side, rows in zip(sides, (a, b))
    )
    dependent = (np.abs(trend_a - trend_b * [-1, 1]) > 6 * error[:, :, None]).any(axis=(1, 2))
    return bool((unmoved & dependent).any())
