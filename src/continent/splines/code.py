"""The full score: a mechanism's noise may vary in scale and have any shape, as far as that pays."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from continent.core.network import Additive, Array, Curve, Indices, Mechanism, Parents
from continent.splines.basis import Basis
from continent.splines.noise import TINY, ShapedNoise, density, running_mean
from continent.splines.regression import fit_sizes

FUNCTIONS_PER_ROOT_ROW = 0.6  # n rows get up to 0.6 √n functions per parent, so each cell keeps many rows
MIN_FUNCTIONS = 3  # even ten rows may show a bend

SCALE_SIZE = 6  # functions per parent in the logarithm of the scale, which the rows show less clearly than the mean
SCALE_CELLS = (2, 8, 32)  # the choices of how finely the scale follows the mean
CHOICE_BITS = 2  # to name one of those, or a constant scale
SIZE_FLOOR = 0.05  # the share of the mean size that every residual gains, so that no scale comes out as zero
LOG_OFFSET = 0.3  # steadies the logarithm of a tiny residual; it also flattens the fit by a factor of 1 + LOG_OFFSET

ONE = Curve(np.zeros(1), np.ones(1))
ZERO = Additive(0.0, {})


class Fit(NamedTuple):
    bits: float
    mechanism: Mechanism


class Fitted(NamedTuple):
    function: Additive
    values: Array  # at the rows
    bits: float  # of its parameters


class Scale(NamedTuple):
    by_mean: Curve
    by_parents: Additive  # the logarithm of a further factor
    values: Array  # at the rows
    bits: float  # of its parameters


class Code:
    """Local scores on one set of standardised rows, cached by (node, parents)."""

    def __init__(self, rows: Array, size: int, edge_bits: float, shaped: bool, scaled: bool) -> None:
        self.n = len(rows)
        self.edge_bits, self.shaped, self.scaled = edge_bits, shaped, scaled
        self.basis = Basis(rows, min(size, supported_size(self.n)))
        self.columns = np.ascontiguousarray(rows.T)
        self.blurred = self.columns + _dither(self.columns)
        self._ones = np.ones(self.n)
        self._fits: dict[tuple[int, Parents], Fit] = {}

    def bits(self, node: int, parents: Parents) -> float:
        return self.fit(node, parents).bits

    def fit(self, node: int, parents: Parents) -> Fit:
        if (node, parents) not in self._fits:
            self._fits[node, parents] = self._fit(node, np.array(sorted(parents), dtype=np.int64))
        return self._fits[node, parents]

    def _fit(self, node: int, parents: Indices) -> Fit:
        """Curves are fitted to the values as they are, and the noise to the blurred ones."""
        y, blurred = self.columns[node], self.blurred[node]
        constant = Scale(ONE, ZERO, self._ones, 0.0)
        if not len(parents):
            level = Fitted(Additive(y.mean(), {}), y.mean() * self._ones, 0.0)
            return self._total(blurred, level, constant)

        size = self.basis.size
        gram = self.basis.gram(parents, self._ones, size)
        mean = self._regress(parents, y, self._ones, gram)
        plain = self._total(blurred, mean, constant)
        if not self.scaled:
            return plain

        smoothest = np.arange(len(gram)) % size < SCALE_SIZE
        scale_gram = gram[smoothest][:, smoothest]
        scale = self._scale(parents, blurred, mean, scale_gram)
        if not scale.bits:  # the constant scale won
            return plain

        # Quiet rows say more about the curves than noisy ones, so fit the curves and the scale once more.
        precisions = scale.values**-2
        weights = precisions / np.mean(precisions)
        mean = self._regress(parents, y, weights, self.basis.gram(parents, weights, size))
        scale = self._scale(parents, blurred, mean, scale_gram)
        return min(plain, self._total(blurred, mean, scale), key=lambda fit: fit.bits)

    def _total(self, y: Array, mean: Fitted, scale: Scale) -> Fit:
        residual_bits, width, shape = density((y - mean.values) / scale.values, self.shaped)
        change_of_scale = np.log2(scale.values).sum()
        edge_bits = self.edge_bits * len(mean.function.curves)
        bits = residual_bits + (change_of_scale + mean.bits + scale.bits + edge_bits)
        by_mean = replace(scale.by_mean, values=scale.by_mean.values * width)
        return Fit(float(bits), Mechanism(mean.function, ShapedNoise(by_mean, scale.by_parents, shape)))

    def _regress(self, parents: Indices, y: Array, weights: Array, gram: Array) -> Fitted:
        """Weighted least squares. The weights have a mean of 1."""
        basis, n = self.basis, self.n
        size = len(gram) // len(parents)
        y_mean = weights @ y / n
        function_means = basis.project(parents, weights, size) / n
        centred = y - y_mean
        centred_gram = gram - n * np.outer(function_means, function_means)
        with_y = basis.project(parents, weights * centred, size)
        coefficients, *_, bits = fit_sizes(centred_gram, with_y, float(weights @ centred**2), n, size)

        intercept = float(y_mean - function_means @ coefficients)
        by_parent = coefficients.reshape(-1, size)
        function = Additive(intercept, basis.curves(parents, by_parent))
        return Fitted(function, intercept + basis.evaluate(parents, by_parent), bits)

    def _scale(self, parents: Indices, y: Array, mean: Fitted, gram: Array) -> Scale:
        """The size of the residuals as a curve of the mean, times a factor per parent. Each part must pay."""
        sizes = np.abs(y - mean.values)
        sizes += SIZE_FLOOR * sizes.mean() + TINY

        def laplace_bits(scale: Scale) -> float:
            nats = np.log(scale.values).sum() + (sizes / scale.values).sum()
            return nats / np.log(2) + scale.bits

        by_mean = min(self._scales_by_mean(sizes, mean.values), key=laplace_bits)
        by_both = self._scale_by_parents(sizes, by_mean, parents, gram)
        return min(by_mean, by_both, key=laplace_bits)

    def _scales_by_mean(self, sizes: Array, mean: Array) -> list[Scale]:
        flat = Curve(np.zeros(1), sizes.mean(keepdims=True))
        scales = [Scale(flat, ZERO, np.full(self.n, sizes.mean()), 0.0)]
        low, span = mean.min(), np.ptp(mean) + TINY
        for cells in SCALE_CELLS:
            at_knots, at_rows = running_mean((mean - low) / span, sizes, cells)
            knots = low + span * np.arange(cells + 1) / cells
            bits = cells / 2 * np.log2(self.n) + CHOICE_BITS
            scales.append(Scale(Curve(knots, at_knots), ZERO, at_rows, bits))
        return scales

    def _scale_by_parents(self, sizes: Array, scale: Scale, parents: Indices, gram: Array) -> Scale:
        """The same scale, times a factor for what it leaves unexplained."""
        log_ratios = (1 + LOG_OFFSET) * np.log(sizes / scale.values + LOG_OFFSET)
        factor = self._regress(parents, log_ratios, self._ones, gram)
        values = scale.values * np.exp(factor.values)
        level = np.mean(sizes / values)  # the mean of logarithms is not the logarithm of the mean
        by_parents = replace(factor.function, intercept=factor.function.intercept + float(np.log(level)))
        return Scale(scale.by_mean, by_parents, values * level, scale.bits + factor.bits)


def supported_size(n: int) -> int:
    return max(MIN_FUNCTIONS, int(FUNCTIONS_PER_ROOT_ROW * np.sqrt(n)))


def _dither(columns: Array) -> Array:
    """A rounded value stands for its whole cell. Without this, a fine histogram would code integers for nothing."""
    steps = np.array([_resolution(column) for column in columns])
    return np.random.default_rng(0).uniform(-0.5, 0.5, columns.shape) * steps[:, None]


def _resolution(column: Array) -> float:
    """The step to which a column seems rounded: the typical distance from a value to the next distinct one."""
    return float(np.median(np.diff(np.unique(column))))
