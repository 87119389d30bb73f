"""The full score: a mechanism's noise may vary in scale and have any shape, as far as that pays."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from continent.network import Additive, Array, Curve, Mechanism, Parents
from continent.splines.basis import Basis, Indices
from continent.splines.noise import TINY, ShapedNoise, density, running_mean
from continent.splines.regression import fit_sizes

SCALE_SIZE = 6  # functions per parent in the logarithm of the scale
UNIT = Curve(np.zeros(1), np.ones(1))


class Fitted(NamedTuple):
    function: Additive
    values: Array  # at the rows
    bits: float  # of its parameters


class Scale(NamedTuple):
    by_mean: Curve
    by_parents: Additive
    values: Array
    bits: float


class Code:
    """Local scores on one set of standardised rows, cached by (node, parents)."""

    def __init__(self, rows: Array, basis: Basis, edge_bits: float, shaped: bool, scaled: bool) -> None:
        self.columns, self.basis, self.n = np.ascontiguousarray(rows.T), basis, len(rows)
        self.edge_bits, self.shaped, self.scaled = edge_bits, shaped, scaled
        # A rounded value stands for its whole cell. Without this, a fine histogram would code integers for nothing.
        self.dither = np.random.default_rng(0).uniform(-0.5, 0.5, self.columns.shape)
        self.dither *= np.array([_resolution(column) for column in self.columns])[:, None]
        self._fits: dict[tuple[int, Parents], tuple[float, Mechanism]] = {}

    def bits(self, node: int, parents: Parents) -> float:
        return self.fit(node, parents)[0]

    def fit(self, node: int, parents: Parents) -> tuple[float, Mechanism]:
        if (node, parents) not in self._fits:
            self._fits[node, parents] = self._fit(node, np.array(sorted(parents), dtype=np.int64))
        return self._fits[node, parents]

    def _fit(self, node: int, parents: Indices) -> tuple[float, Mechanism]:
        y, blurred, ones = self.columns[node], self.columns[node] + self.dither[node], np.ones(self.n)
        constant = Scale(UNIT, Additive(0.0, {}), ones, 0.0)
        if not len(parents):
            return self._total(blurred, Fitted(Additive(y.mean(), {}), y.mean() * ones, 0.0), constant)
        size = self.basis.size
        gram = self.basis.gram(parents, ones, size)
        mean = self._regress(parents, y, ones, gram)
        options = [self._total(blurred, mean, constant)]
        few = (np.arange(len(gram)) % size) < SCALE_SIZE
        if self.scaled and (scale := self._scale(parents, blurred, mean, gram[few][:, few])).bits:
            weights = scale.values**-2 / np.mean(scale.values**-2)
            mean = self._regress(parents, y, weights, self.basis.gram(parents, weights, size))
            options.append(self._total(blurred, mean, self._scale(parents, blurred, mean, gram[few][:, few])))
        return min(options, key=lambda option: option[0])

    def _total(self, y: Array, mean: Fitted, scale: Scale) -> tuple[float, Mechanism]:
        bits, width, shape = density((y - mean.values) / scale.values, self.shaped)
        bits += np.log2(scale.values).sum() + mean.bits + scale.bits + self.edge_bits * len(mean.function.curves)
        by_mean = replace(scale.by_mean, values=scale.by_mean.values * width)
        return float(bits), Mechanism(mean.function, ShapedNoise(by_mean, scale.by_parents, shape))

    def _regress(self, parents: Indices, y: Array, weights: Array, gram: Array) -> Fitted:
        """Weighted least squares. The weights have a mean of 1."""
        basis, n, size = self.basis, self.n, len(gram) // len(parents)
        centre, means = weights @ y / n, basis.project(parents, weights, size) / n
        y = y - centre
        with_y = basis.project(parents, weights * y, size)
        beta, *_, bits = fit_sizes(gram - n * np.outer(means, means), with_y, float(weights @ y**2), n, size)
        intercept, beta = float(centre - means @ beta), beta.reshape(-1, size)
        return Fitted(Additive(intercept, basis.curves(parents, beta)), intercept + basis.evaluate(parents, beta), bits)

    def _scale(self, parents: Indices, y: Array, mean: Fitted, gram: Array) -> Scale:
        """The size of the residuals as a curve of the mean, times a factor per parent. Each part must pay."""
        n, sizes = self.n, np.abs(y - mean.values)
        sizes += 0.05 * sizes.mean() + TINY

        def total(scale: Scale) -> float:  # under a Laplace code
            return (np.log(scale.values).sum() + (sizes / scale.values).sum()) / np.log(2) + scale.bits

        low, span, none = mean.values.min(), np.ptp(mean.values) + TINY, Additive(0.0, {})
        options = [Scale(Curve(np.zeros(1), sizes.mean(keepdims=True)), none, np.full(n, sizes.mean()), 0.0)]
        for cells in (2, 8, 32):
            at_knots, values = running_mean((mean.values - low) / span, sizes, cells)
            curve = Curve(low + span * np.arange(cells + 1) / cells, at_knots)
            options.append(Scale(curve, none, values, cells / 2 * np.log2(n) + 2))
        best = min(options, key=total)
        # The offset steadies the logarithm of a tiny residual. It also flattens the fit, which the factor undoes.
        factor = self._regress(parents, 1.3 * np.log(sizes / best.values + 0.3), np.ones(n), gram)
        values = best.values * np.exp(factor.values)
        level = np.mean(sizes / values)
        by_parents = replace(factor.function, intercept=factor.function.intercept + float(np.log(level)))
        return min(best, Scale(best.by_mean, by_parents, values * level, best.bits + factor.bits), key=total)


def _resolution(column: Array) -> float:
    """The step to which a column seems rounded: the typical distance from a value to the next distinct one."""
    return float(np.median(np.diff(np.unique(column))))
