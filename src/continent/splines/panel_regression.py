"""One real-valued response, given its parents, over all episodes at once:

bits = the usual mechanism + which episodes depart from it + each departure + all rows under them
"""

from copy import copy
from typing import NamedTuple, cast

import numpy as np

from continent.core.network import Additive, Array, Indices, Mask
from continent.core.panel import Panel
from continent.splines.code import ONE, SCALE_SIZE, ZERO, Code, Fitted, Scale, supported_size
from continent.splines.departures import CURVE_SIZE, GAIN, best_departures, naming_bits
from continent.splines.laws import Law, Regressed
from continent.splines.memory import Memory
from continent.splines.noise import TINY, ShapedNoise
from continent.splines.products import Products
from continent.splines.regression import fit_wide

# An episode with a gain or a curve of its own says little of the usual curves. It keeps this much weight, so that they
# are still fitted if every episode departs.
DEPARTED_WEIGHT = 0.05
MANY_RESHAPED = 0.3  # if more than this share of the episodes do, the usual curves may be nobody's
REWEIGHINGS = 2


class Departures(NamedTuple):
    shift: Array  # by row: what its episode adds to the usual mean
    sds: Array  # by episode: the size of its noise, against the usual one
    reshaped: Mask  # by episode: it has a gain or a curve of its own
    bits: Array  # by episode: the cost of all that


class Parts(NamedTuple):
    """A fitted mechanism. A row's noise is its innovation, over its episode's size and over the scale."""

    bits: float
    y: Array  # the response, less any products of its parents
    mean: Fitted
    memory: Memory
    departures: Departures
    scale: Scale
    noise: ShapedNoise
    law: Law  # the usual mechanism
    noise_bits: float  # of the noise, with its scale and its shape
    further: Array | float = 0.0  # by row: the bits that lead from the response to the recorded value


class PanelRegression(Code):
    """On a standardised panel, or on some of its rows. A product of parents must save `min_effect` bits a row."""

    def __init__(
        self, panel: Panel, size: int, edge_bits: float, shaped: bool, scaled: bool, min_effect: float
    ) -> None:
        super().__init__(panel.rows, size, edge_bits, shaped, scaled)
        self.panel, self.size, self.min_effect = panel, self.basis.size, min_effect
        self._last_part: tuple[Mask, PanelRegression] | None = None  # fits in a row often share their rows

    def on(self, keep: Mask) -> "PanelRegression":
        """On just these rows, with the same basis."""
        if keep.all():
            return self
        if (last := self._last_part) and np.array_equal(keep, last[0]):
            return last[1]
        part = copy(self)
        part._last_part = None
        part.panel, part.basis, part._ones = self.panel.where(keep), self.basis.on(keep), self._ones[keep]
        part.n = len(part._ones)
        part.size = min(self.size, supported_size(part.n))
        self._last_part = keep, part
        return part

    def parts(self, y: Array, blurred: Array, parents: Indices, free: Mask) -> Parts:
        """Fit with an offset for each free episode, see which episodes depart, and refit without their departures.

        Curves are fitted to the values as they are, and the noise to the blurred ones.
        """
        _, groups = np.unique(np.where(free, np.arange(len(free)), -1), return_inverse=True)
        groups = groups[self.panel.episode]

        memory = Memory(0.0, self.panel.follows)
        mean, offsets = self._usual(parents, y, self._ones, memory, groups)
        for _ in range(2):  # the first fit knows of no memory, so it understates a long one
            memory = Memory.of(blurred - mean.values, self.panel)
            if not memory.rho:
                break
            mean, offsets = self._usual(parents, y, self._ones, memory, groups)

        products = Products(self.basis, self.panel, memory, self.size, self.min_effect * self.n)
        while products.grow(parents, y - mean.values - products.values):
            mean, offsets = self._usual(parents, y - products.values, self._ones, memory, groups)
        y, blurred = y - products.values, blurred - products.values

        departures = self._departures(blurred, mean, memory, free, offsets)
        if departures.reshaped.sum() > max(MANY_RESHAPED * len(free), 2):  # among two there is no majority
            mean, offsets = self._of_the_majority(y, parents, mean, memory, groups)
            departures = self._departures(blurred, mean, memory, free, offsets)
        if free.any():
            mean = self._refit(y, parents, memory, departures, self._ones)
        if departures.bits.any():
            departures = self._departures(blurred, mean, memory, free, departures.shift)
        parts = self._with_noise(y, blurred, parents, mean, memory, departures)
        law = Regressed(parts.mean.function, parts.noise, products.terms)
        return parts._replace(bits=parts.bits + products.bits, law=law)

    def of_noise(self, y: Array, parents: Indices, bits: float, law: Law, by_row: Array) -> Parts:
        """For a response that is what a law leaves unexplained: standard normal noise, wherever that law holds."""
        flat = self.basis.curves(parents, np.zeros((len(parents), 1)))
        mean = Fitted(Additive(0.0, flat), np.zeros(self.n), 0.0)
        parts = self.coded(y, parents, mean, Memory(0.0, self.panel.follows), self.no_departures(), scaled=False)
        further = by_row - parts.noise.bits(y, mean.values, self.panel.rows)
        return parts._replace(bits=bits + self.edge_bits * len(parents), law=law, further=further)

    def by_episode(self, parts: Parts, departures: Departures) -> Array:
        """The bits of each episode's rows, and of its departure."""
        noise = self._noise(parts.y, parts.mean, parts.memory, departures)
        by_row = parts.noise.bits(noise, parts.mean.values, self.panel.rows) + parts.further
        return np.bincount(self.panel.episode, by_row) + self.panel.sizes * np.log2(departures.sds) + departures.bits

    def noise_of(self, parts: Parts) -> Array:
        """By row, with the same size everywhere."""
        return self._noise(parts.y, parts.mean, parts.memory, parts.departures) / parts.scale.values

    def beyond_gaussian(self, parts: Parts) -> float:
        """The bits that the noise's shape and scale save."""
        noise = self._noise(parts.y, parts.mean, parts.memory, parts.departures)
        gaussian = self.n * np.log2(max(float(noise.std()), TINY) * np.sqrt(2 * np.pi * np.e))
        return float(gaussian - parts.noise_bits)

    def no_departures(self) -> Departures:
        count = len(self.panel.sizes)
        return Departures(np.zeros(self.n), np.ones(count), np.zeros(count, dtype=bool), np.zeros(count))

    def terms(self, mean: Fitted) -> Array:
        """What a departure is made of, with a line for each term: see departures.py."""
        lines = [self._ones[None]]
        if mean.function.curves:
            lines.append((mean.values - mean.values.mean())[None])
        for parent, curve in mean.function.curves.items():
            at_knots = np.zeros((self.terms_per_parent, self.basis.size + 1))
            at_knots[0, : len(curve.values)] = curve.values
            at_knots[1:] = self.basis.functions[parent, :, : self.terms_per_parent - 1].T
            lines.append(self.basis.along_rows(parent, at_knots))
        return np.vstack(lines)

    @property
    def terms_per_parent(self) -> int:
        return 1 + min(CURVE_SIZE, self.size)

    def coded(
        self, y: Array, parents: Indices, mean: Fitted, memory: Memory, departures: Departures, scaled: bool
    ) -> Parts:
        """Fit the noise to what all else leaves."""
        level = mean.values + self._noise(y, mean, memory, departures)
        scale = self._scale_of(parents, level, mean) if scaled and len(parents) else Scale(ONE, ZERO, self._ones, 0.0)
        fit = self._total(level, mean, scale)
        bits = fit.bits + memory.bits + departures.bits.sum() + self.panel.sizes @ np.log2(departures.sds)
        noise = cast(ShapedNoise, fit.mechanism.noise)
        noise_bits = fit.bits - mean.bits - self.edge_bits * len(parents)
        return Parts(
            float(bits), y, mean, memory, departures, scale, noise, Regressed(mean.function, noise), noise_bits
        )

    def _with_noise(
        self, y: Array, blurred: Array, parents: Indices, mean: Fitted, memory: Memory, departures: Departures
    ) -> Parts:
        """As for one episode, the noise may vary in scale. Quiet rows then say more about the curves."""
        plain = self.coded(blurred, parents, mean, memory, departures, scaled=False)
        if not self.scaled or not len(parents):
            return plain
        scale = self._scale_of(parents, mean.values + self._noise(blurred, mean, memory, departures), mean)
        if not scale.bits:  # the constant scale won
            return plain
        mean = self._refit(y, parents, memory, departures, scale.values**-2)
        refitted = self.coded(blurred, parents, mean, memory, departures, scaled=True)
        return min(plain, refitted, key=lambda parts: parts.bits)

    def _scale_of(self, parents: Indices, y: Array, mean: Fitted) -> Scale:
        return self._scale(parents, y, mean, self.basis.gram(parents, self._ones, min(SCALE_SIZE, self.size)))

    def _noise(self, y: Array, mean: Fitted, memory: Memory, departures: Departures) -> Array:
        return memory.innovations(y - mean.values - departures.shift) / departures.sds[self.panel.episode]

    def _of_the_majority(
        self, y: Array, parents: Indices, mean: Fitted, memory: Memory, groups: Indices
    ) -> tuple[Fitted, Array]:
        """A few very different episodes pull the curves away from all. So weigh each by how well it fits, and refit."""
        for _ in range(REWEIGHINGS):
            noise = memory.innovations(self.panel.centred(y - mean.values))
            variances = np.bincount(self.panel.episode, noise**2) / self.panel.sizes + TINY**2
            weights = np.minimum(_median(variances, self.panel.sizes) / variances, 1) ** 2
            mean, offsets = self._usual(parents, y, weights[self.panel.episode], memory, groups)
        return mean, offsets

    def _refit(self, y: Array, parents: Indices, memory: Memory, departures: Departures, weights: Array) -> Fitted:
        by_episode = np.where(departures.reshaped, DEPARTED_WEIGHT, 1) / departures.sds**2
        weights = weights * by_episode[self.panel.episode]
        one_group = np.zeros(self.n, dtype=np.int64)
        return self._usual(parents, y - departures.shift, weights, memory, one_group)[0]

    def _usual(
        self, parents: Indices, y: Array, weights: Array, memory: Memory, groups: Indices
    ) -> tuple[Fitted, Array]:
        """Generalised least squares with an offset for each group of rows.

        The median row's offset is the usual one. Also returns each row's offset from that.
        """
        diagonal, band = memory.precision(weights / weights.mean())

        def weighted(values: Array) -> Array:
            if not memory.rho:
                return diagonal * values
            return diagonal * values + band * np.roll(values, 1) + np.roll(band * values, -1)

        basis, size = self.basis, self.size
        of_ones = weighted(self._ones)
        masses = np.bincount(groups, of_ones)
        levels = np.bincount(groups, of_ones * y) / masses
        curves, signal, bits = {}, np.zeros(self.n), 0.0
        if len(parents):
            centred = y - levels[groups]
            sums = basis.project_by(parents, of_ones, groups, size)
            gram = basis.gram(parents, diagonal, size, band if memory.rho else None) - (sums.T / masses) @ sums
            with_y = basis.project(parents, weighted(centred), size)
            coefficients, bits = fit_wide(gram, with_y, float(centred @ weighted(centred)), self.n, size)
            levels -= sums @ coefficients / masses
            by_parent = coefficients.reshape(-1, size)
            curves, signal = basis.curves(parents, by_parent), basis.evaluate(parents, by_parent)
        usual = _median(levels, np.bincount(groups))
        return Fitted(Additive(usual, curves), usual + signal, bits), levels[groups] - usual

    def _departures(self, y: Array, mean: Fitted, memory: Memory, free: Mask, last_shift: Array) -> Departures:
        if not free.any():
            return self.no_departures()
        episode, sizes = self.panel.episode, self.panel.sizes
        residuals = y - mean.values
        variances = np.bincount(episode, memory.innovations(residuals - last_shift) ** 2) / sizes
        if not free.all():  # the others share one scale, however they differ
            variances[~free] = np.average(variances[~free], weights=sizes[~free])
        sd = max(np.sqrt(_median(variances, sizes)), TINY)

        terms = self.terms(mean)
        coefficients, sds, bits = best_departures(
            memory.innovations(terms),
            memory.innovations(residuals),
            self.panel.starts,
            free,
            sd,
            naming_bits(len(free)),
            self.terms_per_parent,
        )
        shift = np.zeros(self.n)
        for departed in np.flatnonzero(coefficients.any(axis=1)):
            rows = slice(*self.panel.starts[departed : departed + 2])
            shift[rows] = coefficients[departed] @ terms[:, rows]
        return Departures(shift, sds / sd, np.count_nonzero(coefficients[:, GAIN:], axis=1) > 0, bits)


def _median(values: Array, weights: Indices) -> float:
    order = np.argsort(values, kind="stable")
    middle = np.searchsorted(np.cumsum(weights[order]), weights.sum() / 2)
    return float(values[order[middle]])
