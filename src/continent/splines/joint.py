"""The local score over all episodes at once:

    bits(node, parents) = the usual mechanism + which episodes depart from it + each departure + all rows under them
"""

from copy import copy
from typing import NamedTuple, cast

import numpy as np

from continent.core.network import Additive, Array, Indices, Mask, Mechanism, Parents
from continent.core.panel import Panel
from continent.splines.code import ONE, SCALE_SIZE, ZERO, Code, Fit, Fitted, Scale
from continent.splines.departures import CURVE_SIZE, GAIN, best_departures
from continent.splines.memory import Memory
from continent.splines.noise import TINY, ShapedNoise
from continent.splines.regression import fit_sizes

# An episode with a gain or a curve of its own says little of the usual curves. It keeps this much weight, so that they
# are still fitted if every episode departs.
DEPARTED_WEIGHT = 0.05


class Departures(NamedTuple):
    shift: Array  # by row: what its episode adds to the usual mean
    sds: Array  # by episode: the size of its noise, against the usual one
    reshaped: Mask  # by episode: it has a gain or a curve of its own
    bits: Array  # by episode: the cost of all that


class Parts(NamedTuple):
    """A mechanism over all episodes. A row's noise is its innovation, over its episode's size and over the scale."""

    fit: Fit  # its bits, and the usual mechanism
    mean: Fitted
    memory: Memory
    departures: Departures
    scale: Scale


class JointCode(Code):
    """Local scores on a standardised panel. `free` says, by episode and variable, where a departure is allowed."""

    def __init__(self, panel: Panel, free: Mask, size: int, edge_bits: float, shaped: bool, scaled: bool) -> None:
        super().__init__(panel.rows, size, edge_bits, shaped, scaled)
        self.panel, self.free = panel, free
        self.curve_size = min(CURVE_SIZE, self.basis.size)
        self._narrowed: dict[bytes, JointCode] = {}
        self._last: dict[int, tuple[Parents, Parts]] = {}

    def with_free(self, free: Mask) -> "JointCode":
        """Other departures are allowed. The fits of the variables that this does not touch are kept."""
        other = copy(self)
        same = (free == self.free).all(axis=0)
        other.free, other._narrowed, other._last = free, {}, {}
        other._fits = {key: fit for key, fit in self._fits.items() if same[key[0]]}
        return other

    def where_varied(self, node: int) -> "JointCode":
        """Without the episodes that hold the node still. They say nothing of its mechanism, under any parents."""
        varied = self.panel.varied[:, node]
        if varied.all() or not varied.any():
            return self
        if varied.tobytes() not in self._narrowed:
            keep = varied[self.panel.episode]
            part = self._narrowed[varied.tobytes()] = copy(self)
            part.panel, part.free, part.basis = self.panel.where(keep), self.free[varied], self.basis.on(keep)
            part.columns, part.blurred, part._ones = self.columns[:, keep], self.blurred[:, keep], self._ones[keep]
            part.n = len(part._ones)
        return self._narrowed[varied.tobytes()]

    def episode_bits(self, node: int, parents: Parents) -> Array:
        """By episode: the bits of its rows and of its departure."""
        own, varied = self.where_varied(node), self.panel.varied[:, node]
        bits = np.zeros(len(varied))
        if varied.any():
            parts = self.parts_of(node, parents)
            bits[varied] = own._by_episode(node, parts, parts.departures)
        return bits

    def departure_savings(self, node: int, parents: Parents) -> Array:
        """By episode: the bits that it would lose under the usual mechanism."""
        own, varied = self.where_varied(node), self.panel.varied[:, node]
        usual = np.zeros(len(varied))
        if varied.any():
            usual[varied] = own._by_episode(node, self.parts_of(node, parents), own._no_departures())
        return np.maximum(usual - self.episode_bits(node, parents), 0)

    def parts_of(self, node: int, parents: Parents) -> Parts:
        """On the episodes in which the node varies. Only the last parents of each node are kept, as parts are large."""
        if node not in self._last or self._last[node][0] != parents:
            causes = np.array(sorted(parents), dtype=np.int64)
            self._last[node] = parents, self.where_varied(node)._parts(node, causes)
        return self._last[node][1]

    def mechanism(self, node: int, parents: Parents) -> Mechanism:
        """The usual one, for a row on its own: the noise is then all that the curves leave, memory included."""
        if not self.panel.varied[:, node].all():  # the episodes that hold it at a usual value count too
            return super()._fit(node, np.array(sorted(parents), dtype=np.int64)).mechanism
        parts = self.parts_of(node, parents)
        if not parts.memory.rho:
            return parts.fit.mechanism
        causes = np.array(sorted(parents), dtype=np.int64)
        no_memory = Memory(0.0, self.panel.follows)
        return self._coded(node, causes, parts.mean, no_memory, parts.departures, self.scaled).fit.mechanism

    def _by_episode(self, node: int, parts: Parts, departures: Departures) -> Array:
        noise = self._noise(node, parts.mean, parts.memory, departures)
        by_row = cast(ShapedNoise, parts.fit.mechanism.noise).bits(noise, parts.mean.values, self.panel.rows)
        return np.bincount(self.panel.episode, by_row) + self.panel.sizes * np.log2(departures.sds) + departures.bits

    def _no_departures(self) -> Departures:
        count = len(self.panel.sizes)
        return Departures(np.zeros(self.n), np.ones(count), np.zeros(count, dtype=bool), np.zeros(count))

    def _fit(self, node: int, parents: Indices) -> Fit:
        if not self.panel.varied[:, node].any():  # each episode sets it
            return Fit(self.edge_bits * len(parents), super()._fit(node, parents).mechanism)
        return self.where_varied(node)._parts(node, parents).fit

    def _parts(self, node: int, parents: Indices) -> Parts:
        """Fit with an offset for each free episode, see which episodes depart, and refit without their departures."""
        y, blurred, episode = self.columns[node], self.blurred[node], self.panel.episode
        free = self.free[:, node] & (len(self.free) > 1)
        _, groups = np.unique(np.where(free, np.arange(len(free)), -1), return_inverse=True)

        memory = Memory(0.0, self.panel.follows)
        mean, offsets = self._usual(parents, y, self._ones, memory, groups[episode])
        for _ in range(2):  # the first fit knows of no memory, so it understates a long one
            memory = Memory.of(blurred - mean.values, self.panel)
            if not memory.rho:
                break
            mean, offsets = self._usual(parents, y, self._ones, memory, groups[episode])

        departures = self._departures(node, mean, memory, free, offsets)
        if free.any():
            mean = self._refit(node, parents, memory, departures, self._ones)
            departures = self._departures(node, mean, memory, free, departures.shift)
        return self._with_noise(node, parents, mean, memory, departures)

    def _with_noise(self, node: int, parents: Indices, mean: Fitted, memory: Memory, departures: Departures) -> Parts:
        """As for one episode, the noise may vary in scale. Quiet rows then say more about the curves."""
        plain = self._coded(node, parents, mean, memory, departures, scaled=False)
        if not self.scaled or not len(parents):
            return plain
        scale = self._scale_of(parents, mean.values + self._noise(node, mean, memory, departures), mean)
        if not scale.bits:  # the constant scale won
            return plain
        mean = self._refit(node, parents, memory, departures, scale.values**-2)
        refitted = self._coded(node, parents, mean, memory, departures, scaled=True)
        return min(plain, refitted, key=lambda parts: parts.fit.bits)

    def _coded(
        self, node: int, parents: Indices, mean: Fitted, memory: Memory, departures: Departures, scaled: bool
    ) -> Parts:
        y = mean.values + self._noise(node, mean, memory, departures)
        scale = self._scale_of(parents, y, mean) if scaled and len(parents) else Scale(ONE, ZERO, self._ones, 0.0)
        fit = self._total(y, mean, scale)
        further = memory.bits + departures.bits.sum() + self.panel.sizes @ np.log2(departures.sds)
        return Parts(Fit(float(fit.bits + further), fit.mechanism), mean, memory, departures, scale)

    def _scale_of(self, parents: Indices, y: Array, mean: Fitted) -> Scale:
        return self._scale(parents, y, mean, self.basis.gram(parents, self._ones, min(SCALE_SIZE, self.basis.size)))

    def _noise(self, node: int, mean: Fitted, memory: Memory, departures: Departures) -> Array:
        residuals = self.blurred[node] - mean.values - departures.shift
        return memory.innovations(residuals) / departures.sds[self.panel.episode]

    def _refit(self, node: int, parents: Indices, memory: Memory, departures: Departures, weights: Array) -> Fitted:
        by_episode = np.where(departures.reshaped, DEPARTED_WEIGHT, 1) / departures.sds**2
        weights = weights * by_episode[self.panel.episode]
        one_group = np.zeros(self.n, dtype=np.int64)
        return self._usual(parents, self.columns[node] - departures.shift, weights, memory, one_group)[0]

    def _usual(self, parents: Indices, y: Array, weights: Array, memory: Memory, groups: Indices) -> tuple[Fitted, Array]:
        """Generalised least squares with an offset for each group of rows.

        The median row's offset is the usual one. Also returns each row's offset from that.
        """
        diagonal, band = memory.precision(weights / weights.mean())

        def weighted(values: Array) -> Array:
            if not memory.rho:
                return diagonal * values
            return diagonal * values + band * np.roll(values, 1) + np.roll(band * values, -1)

        basis, size = self.basis, self.basis.size
        of_ones = weighted(self._ones)
        masses = np.bincount(groups, of_ones)
        levels = np.bincount(groups, of_ones * y) / masses
        curves, signal, bits = {}, np.zeros(self.n), 0.0
        if len(parents):
            centred = y - levels[groups]
            sums = basis.project_by(parents, of_ones, groups, size)
            gram = basis.gram(parents, diagonal, size, band if memory.rho else None) - (sums.T / masses) @ sums
            with_y = basis.project(parents, weighted(centred), size)
            coefficients, *_, bits = fit_sizes(gram, with_y, float(centred @ weighted(centred)), self.n, size)
            levels -= sums @ coefficients / masses
            by_parent = coefficients.reshape(-1, size)
            curves, signal = basis.curves(parents, by_parent), basis.evaluate(parents, by_parent)
        usual = _median(levels, np.bincount(groups))
        return Fitted(Additive(usual, curves), usual + signal, bits), levels[groups] - usual

    def terms(self, mean: Fitted) -> Array:
        """What a departure is made of, with a line for each term: see departures.py."""
        lines = [self._ones[None]]
        if mean.function.curves:
            lines.append((mean.values - mean.values.mean())[None])
        for parent, curve in mean.function.curves.items():
            at_knots = np.zeros((1 + self.curve_size, self.basis.size + 1))
            at_knots[0, : len(curve.values)] = curve.values
            at_knots[1:] = self.basis.functions[parent, :, : self.curve_size].T
            lines.append(self.basis.along_rows(parent, at_knots))
        return np.vstack(lines)

    def _departures(
        self, node: int, mean: Fitted, memory: Memory, free: Mask, last_shift: Array
    ) -> Departures:
        count, episode, sizes = len(free), self.panel.episode, self.panel.sizes
        if not free.any():
            return self._no_departures()
        residuals = self.blurred[node] - mean.values
        variances = np.bincount(episode, memory.innovations(residuals - last_shift) ** 2) / sizes
        if not free.all():  # the others share one scale, however they differ
            variances[~free] = np.average(variances[~free], weights=sizes[~free])
        sd = max(np.sqrt(_median(variances, sizes)), TINY)

        terms = self.terms(mean)
        naming_an_episode = np.log2(count) + 1
        coefficients, sds, bits = best_departures(
            memory.innovations(terms),
            memory.innovations(residuals),
            self.panel.starts,
            free,
            sd,
            naming_an_episode,
            1 + self.curve_size,
        )
        shift = np.zeros(self.n)
        for departed in np.flatnonzero(coefficients.any(axis=1)):
            rows = slice(*self.panel.starts[departed : departed + 2])
            shift[rows] = coefficients[departed] @ terms[:, rows]
        return Departures(shift, sds / sd, coefficients[:, GAIN:].any(axis=1), bits)


def _median(values: Array, weights: Indices) -> float:
    order = np.argsort(values, kind="stable")
    middle = np.searchsorted(np.cumsum(weights[order]), weights.sum() / 2)
    return float(values[order[middle]])
