"""Spline bases whose first k functions are a good basis of size k, from a straight line upwards."""

from collections.abc import Sequence
from copy import copy

import numpy as np
from scipy.linalg import eigh

from continent.core.kernels import kernel
from continent.core.knots import knot_grid
from continent.core.network import Array, Curve, Indices, Mask

MIN_GAP = 1e-9  # as a share of the range: knots closer than this differ only by rounding


class Basis:
    """`size` piecewise linear functions per variable: centred, orthonormal on the rows, and ever more wiggly.

    Each value is stored as its cell between two knots and its place in that cell. Only two of the underlying hat
    functions are then non-zero per row, so a weighted regression is one cheap pass.
    """

    def __init__(self, rows: Array, size: int) -> None:
        n, d = rows.shape
        self.size = size
        self.knots = [_knots(column, size + 1) for column in rows.T]
        self.cells = np.empty((d, n), dtype=np.int64)
        self.places = np.empty((d, n))
        self.functions = np.zeros((d, size + 1, size))  # by variable, knot and function; ties leave some at zero
        for j, knots in enumerate(self.knots):
            cells = np.searchsorted(knots[1:-1], rows[:, j], "right")
            self.cells[j] = cells
            self.places[j] = (rows[:, j] - knots[cells]) / np.diff(knots)[cells]
            hats = len(knots)
            gram = _hat_gram(self.cells, self.places, np.array([j]), np.ones(n), size + 1)
            self.functions[j, :hats, : hats - 1] = _smoothest_first(knots, gram[:hats, :hats] / n)

    def on(self, keep: Mask) -> "Basis":
        """The same functions on just these rows, where they need no longer be orthonormal."""
        part = copy(self)
        part.cells, part.places = np.compress(keep, self.cells, axis=1), np.compress(keep, self.places, axis=1)
        return part

    def design(self, size: int) -> Array:
        """The first `size` functions of every variable, side by side."""
        return _design(self.cells, self.places, np.ascontiguousarray(self.functions[:, :, :size]))

    def all_lines(self, variables: Sequence[int], size: int) -> Array:
        """By variable, function and row."""
        return np.array([self.lines(variable, size) for variable in variables])

    def along_rows(self, variable: int, at_knots: Array) -> Array:
        """Functions of one variable, given by their values at its knots: a line of values for each."""
        return _along_rows(self.cells[variable], self.places[variable], np.ascontiguousarray(at_knots))

    def lines(self, variable: int, size: int) -> Array:
        """A variable's first functions, with a line of values for each."""
        return self.along_rows(variable, self.functions[variable, :, :size].T)

    def gram(self, variables: Indices, weights: Array, size: int, band: Array | None = None) -> Array:
        """The weighted Gram matrix of these variables' first `size` functions.

        `band` weighs the product of each row with the row above it.
        """
        count, hats = len(variables), self.size + 1
        from_hats = np.ascontiguousarray(self.functions[variables, :, :size].transpose(0, 2, 1))

        def rows_as_functions(matrix: Array) -> Array:
            return (from_hats @ matrix.reshape(count, hats, -1)).reshape(count * size, -1)

        of_hats = _hat_gram(self.cells, self.places, variables, weights, hats)
        if band is not None:
            lagged = _hat_lags(self.cells, self.places, variables, band, hats)
            of_hats += lagged + lagged.T
        return rows_as_functions(rows_as_functions(of_hats).T.copy())

    def project_by(self, variables: Indices, y: Array, groups: Indices, size: int) -> Array:
        """As `project`, with a line for each group of rows."""
        sums = _hat_sums_by(self.cells, self.places, variables, y, groups, self.size + 1)
        return np.hstack(list(sums @ self.functions[variables, :, :size]))

    def project(self, variables: Indices, y: Array, size: int) -> Array:
        """The product of y with each of those functions."""
        sums = _hat_sums(self.cells, self.places, variables, y, self.size + 1)
        return (sums[:, None] @ self.functions[variables, :, :size]).ravel()

    def at_knots(self, variables: Indices, coefficients: Array) -> Array:
        """By variable and knot: the sum of its functions, given their coefficients by variable."""
        functions = self.functions[variables, :, : coefficients.shape[1]]
        return (functions @ coefficients[:, :, None])[:, :, 0]

    def evaluate(self, variables: Indices, coefficients: Array) -> Array:
        return _interpolate(self.cells, self.places, variables, self.at_knots(variables, coefficients))

    def curves(self, variables: Indices, coefficients: Array) -> dict[int, Curve]:
        values = self.at_knots(variables, coefficients)
        return {j: Curve(self.knots[j], own[: len(self.knots[j])]) for j, own in zip(variables.tolist(), values)}


def _knots(column: Array, count: int) -> Array:
    knots = np.unique(column)
    if len(knots) > count:
        knots = np.unique(knot_grid(column, count))
    apart = np.diff(knots) > MIN_GAP * (knots[-1] - knots[0])
    return knots[np.r_[True, apart]]


def _smoothest_first(knots: Array, mass: Array) -> Array:
    """The Demmler-Reinsch basis: the eigenfunctions of a penalty on changes of slope, with the straight line first."""
    x = (knots - knots[0]) / (knots[-1] - knots[0])
    slopes = np.diff(np.eye(len(x)), axis=0) / np.diff(x)[:, None]
    bends = np.diff(slopes, axis=0)
    bends /= np.linalg.norm(bends, axis=1, keepdims=True)
    _, eigenfunctions = eigh(bends.T @ bends, mass, check_finite=False)
    # The first two have no bend, and come as any mixture of a constant and a line. Keep just the centred line.
    functions = eigenfunctions[:, 1:]
    line = x - mass.sum(axis=0) @ x
    functions[:, 0] = line / np.sqrt(line @ mass @ line)
    return functions


@kernel
def _design(cells: Indices, places: Array, functions: Array) -> Array:
    d, n = cells.shape
    size = functions.shape[2]
    design = np.empty((n, d * size))
    for row in range(n):
        for j in range(d):
            cell, place = cells[j, row], places[j, row]
            for k in range(size):
                design[row, j * size + k] = (1 - place) * functions[j, cell, k] + place * functions[j, cell + 1, k]
    return design


@kernel
def _hat_gram(cells: Indices, places: Array, variables: Indices, weights: Array, hats: int) -> Array:
    one = np.uint64(1)  # unsigned indices spare the check for negative ones
    gram = np.empty((len(variables) * hats, len(variables) * hats))
    for a in range(len(variables)):
        for b in range(a + 1):
            block = np.zeros((hats, hats))
            cell_a, place_a = cells[variables[a]], places[variables[a]]
            cell_b, place_b = cells[variables[b]], places[variables[b]]
            for row in range(len(weights)):
                i, j = np.uint64(cell_a[row]), np.uint64(cell_b[row])
                v = place_b[row]
                upper = weights[row] * place_a[row]
                lower = weights[row] - upper
                block[i, j] += lower - lower * v
                block[i, j + one] += lower * v
                block[i + one, j] += upper - upper * v
                block[i + one, j + one] += upper * v
            for k in range(hats):
                for m in range(hats):
                    gram[a * hats + k, b * hats + m] = gram[b * hats + m, a * hats + k] = block[k, m]
    return gram


@kernel
def _hat_sums(cells: Indices, places: Array, variables: Indices, y: Array, hats: int) -> Array:
    sums = np.zeros((len(variables), hats))
    for a, j in enumerate(variables):
        for row in range(len(y)):
            sums[a, cells[j, row]] += y[row] * (1 - places[j, row])
            sums[a, cells[j, row] + 1] += y[row] * places[j, row]
    return sums


@kernel
def _hat_sums_by(cells: Indices, places: Array, variables: Indices, y: Array, groups: Indices, hats: int) -> Array:
    sums = np.zeros((len(variables), groups.max() + 1, hats))
    for a, j in enumerate(variables):
        for row in range(len(y)):
            sums[a, groups[row], cells[j, row]] += y[row] * (1 - places[j, row])
            sums[a, groups[row], cells[j, row] + 1] += y[row] * places[j, row]
    return sums


@kernel
def _hat_lags(cells: Indices, places: Array, variables: Indices, weights: Array, hats: int) -> Array:
    lags = np.zeros((len(variables) * hats, len(variables) * hats))
    for a, now in enumerate(variables):
        for b, before in enumerate(variables):
            for row in range(1, len(weights)):
                i, j = a * hats + cells[now, row], b * hats + cells[before, row - 1]
                v = places[before, row - 1]
                upper = weights[row] * places[now, row]
                lower = weights[row] - upper
                lags[i, j] += lower - lower * v
                lags[i, j + 1] += lower * v
                lags[i + 1, j] += upper - upper * v
                lags[i + 1, j + 1] += upper * v
    return lags


@kernel
def _along_rows(cells: Indices, places: Array, at_knots: Array) -> Array:
    lines = np.empty((len(at_knots), len(cells)))
    for k, values in enumerate(at_knots):
        for row in range(len(cells)):
            low = values[cells[row]]
            lines[k, row] = low + places[row] * (values[cells[row] + 1] - low)
    return lines


@kernel
def _interpolate(cells: Indices, places: Array, variables: Indices, values: Array) -> Array:
    total = np.zeros(cells.shape[1])
    for a, j in enumerate(variables):
        for row in range(len(total)):
            low = values[a, cells[j, row]]
            total[row] += low + places[j, row] * (values[a, cells[j, row] + 1] - low)
    return total
