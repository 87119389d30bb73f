"""Regress every variable on all the others at once. It shows dependence without a graph."""

import numpy as np

from continent.core.knots import knot_grid
from continent.core.network import Array, varies
from continent.splines.regression import residuals_of


def basis_size(rows: int, columns: int) -> int:
    """Up to eight functions per variable, with four rows or more for each."""
    return int(np.clip(rows // (4 * columns), 1, 8))


def hinges(rows: Array, size: int) -> Array:
    """`size` standardised hinges per variable. The first bends at the minimum, so it is the variable itself."""
    rows = (rows - rows.min(axis=0)) / np.ptp(rows, axis=0)
    knots = np.array([knot_grid(column, size + 1)[:-1] for column in rows.T])
    design = np.maximum(rows[:, :, None] - knots, 0).reshape(len(rows), -1)
    return design / (design.std(axis=0) + 1e-12)


def full_residuals(rows: Array) -> Array:
    """Standardised. A constant column has none."""
    residuals, varying = np.zeros(rows.shape), varies(rows)
    if varying.any():
        size = basis_size(len(rows), varying.sum())
        residuals[:, varying] = residuals_of(hinges(rows[:, varying], size), size)
    return residuals


def pooling_loss(a: Array, b: Array) -> Array:
    """By variable: the bits a row that are lost when one regression must serve both sides."""
    rows, d = np.vstack([a, b]), a.shape[1]
    if not (varying := varies(rows)).all():
        losses = np.zeros(d)
        losses[varying] = pooling_loss(a[:, varying], b[:, varying]) if varying.any() else 0
        return losses
    size = basis_size(min(len(a), len(b)), d)
    terms = (d - 1) * size + 1
    if min(len(a), len(b)) < 2 * terms:
        return np.zeros(d)
    design = hinges(rows, size)
    pooled, *apart = ((residuals_of(part, size) ** 2).sum(axis=0) for part in (design, *np.split(design, [len(a)])))
    return np.log2((pooled / (len(rows) - terms) + 1e-4) / (sum(apart) / (len(rows) - 2 * terms) + 1e-4)) / 2
