"""A variable as a parent: a few orthonormal curves of it, from the straight line to the most wiggly."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import eigh

from continent.core.kernels import fast_kernel, kernel
from continent.core.network import Array, Curve, Floats, Indices
from continent.core.tuning import TUNING
from continent.model.constants import TINY


@dataclass(frozen=True)
class Curves:
    """Piecewise linear functions with shared knots. They are flat beyond the outer ones."""

    knots: Array
    values: Array  # by curve and knot

    def __len__(self) -> int:
        return len(self.values)

    def __call__(self, column: Array) -> Floats:
        """By curve and row. A gap gets 0, which is each curve's mean."""
        return _evaluate(self.values.astype(np.float32), *_cells(self.knots, column))

    def weighted(self, weights: Array) -> Curve:
        """The sum of the first curves, with these weights."""
        return Curve(self.knots, weights @ self.values[: len(weights)])

    def along(self, weights: Array, column: Array) -> Array:
        """That sum, by row. A gap gets 0."""
        return _broken_line(self.knots, self.weighted(weights).values, np.ascontiguousarray(column, dtype=float))

    def nearest(self, column: Array) -> Indices:
        """By row: the place of its nearest knot, or 0 for a gap."""
        cells, places = _cells(self.knots, column)
        return np.maximum(cells + (places > 0.5), 0)


def of_number(ordered: Array, count: int, most: int) -> Curves:
    """The Demmler-Reinsch basis for these sorted values: it diagonalises both the variance and the roughness."""
    knots = _knots(ordered, count, most)
    gaps = np.diff(knots) / np.ptp(knots)
    slopes = np.diff(np.eye(len(knots)), axis=0) / gaps[:, None]
    bends = np.diff(slopes, axis=0) * (gaps[1:] + gaps[:-1])[:, None]  # a bend counts for less where knots are dense
    overlap = _overlap(len(knots), *_cells(knots, ordered)) + TINY * np.eye(len(knots))
    _, by_roughness = eigh(bends.T @ bends, overlap, check_finite=False)
    by_roughness[:, 0] = 1  # the first two have no roughness, so they came as any two lines
    by_roughness[:, 1] = (knots - knots[0]) / np.ptp(knots)
    return Curves(knots, _orthonormal(by_roughness, overlap))


def with_logarithm(curves: Curves, ordered: Array) -> Curves:
    """It comes second, after the line. Knots for a few curves would be too few to follow it."""
    knots = np.union1d(curves.knots, np.geomspace(ordered[0], ordered[-1], TUNING.log_knots)[1:-1])
    line, *bends = (np.interp(knots, curves.knots, own) for own in curves.values)
    functions = np.column_stack([np.ones(len(knots)), line, np.log(knots), *bends[:-1]])
    return Curves(
        knots, _orthonormal(functions, _overlap(len(knots), *_cells(knots, ordered)) + TINY * np.eye(len(knots)))
    )


def of_category(ordered: Array, most: int) -> Curves:
    """Contrasts between the levels, the commonest first."""
    levels, counts = np.unique(ordered, return_counts=True)
    commonest = np.argsort(-counts, kind="stable")[: min(len(levels) - 1, most)]
    indicators = np.column_stack([np.ones(len(levels)), np.eye(len(levels))[:, commonest]])
    return Curves(levels, _orthonormal(indicators, np.diag(counts / len(ordered))))


def _knots(ordered: Array, count: int, most: int) -> Array:
    """Each value, if they are few. Else half by rank and half by distance, so that neither bulk nor tails go short."""
    distinct = ordered[np.append(True, ordered[1:] > ordered[:-1])]
    if len(distinct) <= most + 1:
        return distinct
    position = np.linspace(0, 1, len(ordered)) + (ordered - ordered[0]) / (ordered[-1] - ordered[0])
    return np.unique(ordered[np.searchsorted(position, np.linspace(0, 2 - TINY, count + 1))])


def _orthonormal(functions: Array, overlap: Array) -> Array:
    """Gram-Schmidt on the columns. The first is the constant, and is dropped."""
    factor = np.linalg.cholesky(functions.T @ overlap @ functions)
    return np.linalg.solve(factor, functions.T)[1:]


@fast_kernel
def _overlap(count: int, cells: Indices, places: Floats) -> Array:
    """The mean products of the hat functions, each of which is 1 at its own knot."""
    overlap = np.zeros((count, count))
    for cell, place in zip(cells, places):
        overlap[cell, cell] += (1 - place) ** 2
        overlap[cell, cell + 1] += (1 - place) * place
        overlap[cell + 1, cell] += (1 - place) * place
        overlap[cell + 1, cell + 1] += place**2
    return overlap / len(cells)


def _cells(knots: Array, column: Array) -> tuple[Indices, Floats]:
    """By row: the knot below it, or -1 for a gap, and how far it lies towards the next."""
    position = _broken_line(knots, np.arange(1.0, len(knots) + 1), np.ascontiguousarray(column, dtype=float)) - 1
    cells = np.minimum(position.astype(np.int64), len(knots) - 2)
    return cells, (position - cells).astype(np.float32)


@kernel
def _broken_line(knots: Array, values: Array, column: Array) -> Array:
    """As `np.interp`, but a gap gets 0. With few knots, a pass for each is much quicker than a search for each row."""
    line = np.full(len(column), values[0])
    for k in range(len(knots) - 1):
        start, end, first = knots[k], knots[k + 1], values[k]
        slope, last = (values[k + 1] - first) / (end - start), values[k + 1]
        for row in range(len(column)):
            inside = last if column[row] >= end else first + slope * (column[row] - start)
            line[row] = inside if column[row] > start else line[row]
    return np.where(np.isnan(column), 0.0, line)


@fast_kernel
def _evaluate(values: Floats, cells: Indices, places: Floats) -> Floats:
    curves = np.empty((len(values), len(cells)), dtype=np.float32)
    for curve in range(len(values)):
        at_knots, at_rows = values[curve], curves[curve]
        for row in range(len(cells)):
            below = np.uint32(max(cells[row], 0))
            between = at_knots[below] + places[row] * (at_knots[below + np.uint32(1)] - at_knots[below])
            at_rows[row] = between if cells[row] >= 0 else np.float32(0)
    return curves
