"""A fitted mechanism in the data's own units, for rows that the fit has not seen: their bits, means and draws."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import softmax

from continent.core.findings import Delays
from continent.core.network import RAW_BITS, Array, Conditional, Floats, Mechanism, varies
from continent.core.tuning import TUNING
from continent.data.panel import Panel
from continent.data.wild import tamed
from continent.model import categories, noise, products
from continent.model.constants import TINY, Splines
from continent.model.score import PLAIN, Score
from continent.model.table import Table


def fit_mechanism(
    panel: Panel, parts: tuple[int, ...], node: int, parents: tuple[int, ...], delays: Delays, settings: Splines
) -> Conditional:
    """How the variable goes with its parents in the parts' rows, each taken on its own, with wild values drawn in.

    Its methods take the parents' values, by row and parent. A parent that does not vary in those rows is left out.
    """
    rows = np.column_stack([panel.rows[:, node], panel.aligned(parents, delays)])
    keep = np.isin(panel.episode, parts) & ~np.isnan(rows).any(axis=1)
    if not keep.any():
        return fit_mechanism(panel, parts, node, (), {}, settings) if parents else Mechanism.constant(np.nan)
    is_category, episode = panel.categories[[node, *parents]], pd.factorize(panel.episode[keep])[0]
    rows = np.vstack([tamed(own, ~is_category) for own in np.split(rows[keep], np.flatnonzero(np.diff(episode)) + 1)])
    varying = np.flatnonzero(varies(rows)).tolist()
    if 0 not in varying:
        return Mechanism.constant(rows[0, 0])
    table = Table(Panel.unordered(rows[:, varying], episode, is_category[varying]), settings.size)
    return mechanism_in(table, [parents[k - 1] for k in varying[1:]], settings)


def mechanism_in(table: Table, parents: Sequence[int], settings: Splines) -> Conditional:
    """The table holds the variable first, and then its parents."""
    kind = OfNumber if table.variables[0].links else OfLevels
    return kind(Score(table, settings), list(parents))


def code_length(mechanism: Conditional, values: Array, causes: Array, precision: float) -> float:
    """A gap takes no bits, and a value whose parents have one is taken to cost as much as the others do."""
    is_complete = ~np.isnan(values) & ~np.isnan(causes).any(axis=1)
    if not is_complete.any():
        return 0.0
    bits = np.clip(mechanism.bits(values[is_complete], causes[is_complete], precision), 0, RAW_BITS)
    return float(bits.mean() * np.count_nonzero(~np.isnan(values)))


class Fitted(ABC):
    def __init__(self, score: Score, parents: list[int]) -> None:
        self.parents = parents
        self._curves = [own.curves for own in score.table.variables[1:]]
        self._shares = [np.bincount(own.codes) / score.table.n for own in score.table.variables[1:]]
        self._is_category = score.table.panel.categories[1:]

    @abstractmethod
    def outcomes(self, rows: Array) -> tuple[Array, Array]:
        """Some values that stand for its distribution, and their chances. Both are by value and row."""

    @abstractmethod
    def draw(self, rows: Array, ranks: Array) -> Array:
        """Each row's quantile at its rank, from 0 to 1."""

    @abstractmethod
    def _bits(self, values: Array, rows: Array, precision: float) -> Array: ...

    def bits(self, values: Array, rows: Array, precision: float) -> Array:
        """A parent's level that it has not seen is a mixture of those that it has."""
        bits = self._bits(values, rows, precision)
        for k in np.flatnonzero(self._is_category):
            levels = self._curves[k].knots
            if (is_new := ~np.isin(rows[:, k], levels)).any():
                stand_ins = [np.where(np.arange(rows.shape[1]) == k, level, rows[is_new]) for level in levels]
                chances = [2 ** -self._bits(values[is_new], own, precision) for own in stand_ins]
                bits[is_new] = -np.log2(self._shares[k] @ chances)
        return bits

    def _along(self, k: int, weights: Array, rows: Array) -> Array:
        """The k-th parent's first curves, weighted. A gap, or a level that it has not seen, counts as average."""
        values = self._curves[k].along(weights, rows[:, k])
        return values * np.isin(rows[:, k], self._curves[k].knots) if self._is_category[k] else values


class OfNumber(Fitted):
    """On the scale of its link, it is a mean plus scaled noise."""

    def __init__(self, score: Score, parents: list[int]) -> None:
        super().__init__(score, parents)
        own, terms = score.table.variables[0], tuple(range(1, len(parents) + 1))
        view = score.best_view(0, terms, False)
        mean, link = score.mean(0, terms, view, ()), own.links[view.link]
        self._weights = [mean.solution.of_term(k)[:, 0] for k in range(len(mean.parts))]
        self.numbers = mean.solution.weights.size + 1  # that were fitted
        self._pairs, self._intercept = mean.pairs, float(mean.residuals.mean())
        self._centre, self._spread = float(mean.values.mean()), float(mean.values.std()) + TINY

        order = np.argsort(link.values)
        wanted = np.linspace(link.values[order[0]], link.values[order[-1]], TUNING.link_knots if view.link else 2)
        knots = order[np.unique(np.searchsorted(link.values[order], wanted).clip(None, len(order) - 1))]
        self._linked, self._values = link.values[knots].astype(float), own.spread[knots]
        floor, cap = link.censoring.bounds() if link.censoring else (-np.inf, np.inf)
        self._bounds = floor, cap
        self._range = np.where(
            np.isfinite([floor, cap]) | bool(view.link), (own.values.min(), own.values.max()), (floor, cap)
        )

        self._fit_noise(mean.residuals - np.float32(self._intercept), score)

    def _fit_noise(self, residuals: Floats, score: Score) -> None:
        """As it is in a row whose past is not known."""
        rows = score.table.panel.rows[:, 1:]
        self._ratios, mean = {}, self._mean(rows)
        for k in range(-1, len(self.parents)) if score.settings.scaled else []:
            bins = noise.bins_of(self._driver(k, rows, mean), TUNING.scale_bins)
            ratios, saved = noise.scales(residuals, bins)
            if saved > 0:
                self._ratios[k] = ratios
                noise.rescale(residuals, bins, ratios)
        self._sd = float(np.sqrt(np.mean(residuals**2) + TINY))
        standard = residuals / np.float32(self._sd)
        self._shape, self._ordered = noise.shape(standard)[1], np.sort(standard).astype(float)
        strata = np.array_split(self._ordered, min(TUNING.strata, len(standard)))
        self._strata = np.array([[own.mean(), len(own) / len(standard)] for own in strata]).T[:, :, None]

    def outcomes(self, rows: Array) -> tuple[Array, Array]:
        if not np.isfinite(self._range).any():  # the link is straight, so the noise adds nothing to the mean
            return self._unlinked(self._mean(rows)[None] + self._intercept), np.ones((1, 1))
        (mean, scale), (deviations, chances) = self._mean_and_scale(rows), self._strata
        return self._unlinked(mean + scale * deviations), chances

    def draw(self, rows: Array, ranks: Array) -> Array:
        mean, scale = self._mean_and_scale(rows)
        count = len(self._ordered)
        return self._unlinked(mean + scale * np.interp(ranks * count - 0.5, np.arange(count), self._ordered))

    def deviations(self, values: Array, rows: Array) -> Array:
        """From the mean on the scale of the link, in standard deviations of the noise."""
        return self._standardised(values, rows)[0]

    def _bits(self, values: Array, rows: Array, precision: float) -> Array:
        standard, unit = self._standardised(values, rows)
        return self._shape[noise.bins_of(standard.astype(np.float32), TUNING.shape_bins)] + np.log2(unit / precision)

    def _standardised(self, values: Array, rows: Array) -> tuple[Array, Array]:
        """Also what 1 stands for there. A value on a floor or a cap stands for the likeliest one beyond it."""
        mean, scale = self._mean_and_scale(rows)
        linked, slopes = _extended(values, self._values, self._linked)
        floor, cap = self._bounds
        linked = np.where((values == self._range[0]) & np.isfinite(floor), np.minimum(floor, mean), linked)
        linked = np.where((values == self._range[1]) & np.isfinite(cap), np.maximum(cap, mean), linked)
        return np.clip((linked - mean) / scale, -1 / TINY, 1 / TINY), scale / slopes

    def _mean(self, rows: Array) -> Array:
        mean = np.zeros(len(rows))
        for k in range(len(self.parents)):
            mean += self._along(k, self._weights[k], rows)
        for (a, b), weights in zip(self._pairs, self._weights[len(self.parents) :]):
            mean += products.term(self._along(a, weights, rows), self._along(b, np.ones(1), rows))
        return mean

    def _driver(self, k: int, rows: Array, mean: Array) -> Floats:
        """What the noise's scale may follow: the k-th parent, or for -1 the mean."""
        return (self._along(k, np.ones(1), rows) if k >= 0 else (mean - self._centre) / self._spread).astype(np.float32)

    def _mean_and_scale(self, rows: Array) -> tuple[Array, Array]:
        mean, scale = self._mean(rows), np.full(len(rows), self._sd)
        centres = noise.borders(2 * TUNING.scale_bins)[1::2]
        for k, ratios in self._ratios.items():
            scale *= np.interp(self._driver(k, rows, mean), centres, ratios)  # smooth, so that it has slopes
        return mean + self._intercept, scale

    def _unlinked(self, linked: Array) -> Array:
        ends = np.array([linked.min(initial=self._linked[0]) - 1, linked.max(initial=self._linked[-1]) + 1])
        low, high = _extended(ends, self._linked, self._values)[0]
        values = np.interp(linked, [ends[0], *self._linked, ends[1]], [low, *self._values, high]).clip(*self._range)
        if not np.isfinite(self._bounds).any():
            return values
        return np.select([linked <= self._bounds[0], linked >= self._bounds[1]], list(self._range), values)


def _extended(x: Array, knots: Array, values: Array) -> tuple[Array, Array]:
    """A piecewise linear function that goes on straight beyond its knots, and its slopes."""
    cells = np.clip(np.searchsorted(knots, x) - 1, 0, len(knots) - 2)
    slopes = (np.diff(values) / np.maximum(np.diff(knots), TINY * np.ptp(knots)))[cells]
    return values[cells] + slopes * (x - knots[cells]), slopes


class OfLevels(Fitted):
    """Each level has a chance, from a table of the parents' levels or from a logit."""

    def __init__(self, score: Score, parents: list[int]) -> None:
        super().__init__(score, parents)
        own, terms = score.table.variables[0], tuple(range(1, len(parents) + 1))
        self._levels = own.curves.knots
        self._chances = self._by_table(score) if score.are_levels(terms) else self._by_logit(score, terms)

    def _by_table(self, score: Score) -> Callable[[Array], Array]:
        """Each cell starts with one row that has the overall shares, so one that was never seen has those."""
        own, *others = score.table.variables
        is_level = np.eye(len(self._levels))[own.codes]
        shares = is_level.mean(axis=0)
        if not others:
            return lambda rows: np.tile(shares[:, None], len(rows))
        cells, seen = pd.MultiIndex.from_arrays([other.codes for other in others]).factorize()
        counts = np.tile(shares, (len(seen) + 1, 1))
        np.add.at(counts, cells, is_level)
        table = (counts / counts.sum(axis=1, keepdims=True)).T

        def chances(rows: Array) -> Array:
            codes = [curves.nearest(column) for curves, column in zip(self._curves, rows.T)]
            return table[:, seen.get_indexer(pd.MultiIndex.from_arrays(codes))]

        return chances

    def _by_logit(self, score: Score, terms: tuple[int, ...]) -> Callable[[Array], Array]:
        design = score.design(0, terms, PLAIN, ())
        kept = np.maximum(design.solve(np.zeros(len(terms))).kept, 1)
        columns = np.vstack([np.ones(design.n), *replace(design, sizes=kept).terms()], dtype=np.float32)
        weights, _ = categories.logit(columns, score.table.variables[0].codes, len(self._levels))

        def odds(level: Array, rows: Array) -> Array:
            by_parent = np.split(level[1:], np.cumsum(kept)[:-1])
            return level[0] + sum(self._along(k, own, rows) for k, own in enumerate(by_parent))

        return lambda rows: softmax([odds(level, rows) for level in weights], axis=0)

    def outcomes(self, rows: Array) -> tuple[Array, Array]:
        return self._levels[:, None], self._chances(rows)

    def draw(self, rows: Array, ranks: Array) -> Array:
        return self._levels[(np.cumsum(self._chances(rows), axis=0)[:-1] < ranks).sum(axis=0)]

    def _bits(self, values: Array, rows: Array, precision: float) -> Array:
        chances = ((self._levels[:, None] == values) * self._chances(rows)).sum(axis=0)
        return -np.log2(np.maximum(chances, 2**-RAW_BITS))
