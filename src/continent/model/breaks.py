"""With the graph fixed: the rows from which a mechanism departs for good, inside an episode of a series.

A stretch of rows departs as an episode does: by an offset, by a gain on one cause, or by the size of its noise.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from continent.core.findings import Break
from continent.core.kernels import fast_kernel
from continent.core.network import Array, Floats, Indices, Mask
from continent.core.tuning import TUNING
from continent.model.constants import TINY
from continent.model.links import is_slow
from continent.model.mean import Mean, fit_mean
from continent.model.score import Nodes, Score
from continent.model.steps import Step, Stepping
from continent.model.table import Variable


class Stretches(NamedTuple):
    breaks: list[Break]
    typical: Mask  # by row: is it in the stretch whose mechanism holds for most of its episode?


def find_breaks(
    score: Score, node: int, parents: Nodes, earlier: list[int], may_depart: bool, series: Indices
) -> Stretches:
    """By row: the `series` that it belongs to, or -1 if there is none. The `earlier` variables may be its causes."""
    table, gappy, typical = score.table, score.gappy(node, *parents), np.ones(score.table.n, dtype=bool)
    rows = np.flatnonzero(score.complete(gappy))
    if table.traits[node] or table.cycles[node] or len(rows) < 2 * TUNING.shortest:
        return Stretches([], typical)
    mean = _mean(score, node, parents, may_depart)
    sources = [table.sources[parent] for parent in parents] + [table.sources[parents[a]] for a, _ in mean.pairs]
    seasons = [table.lags[own] for own in parents if table.sources[own] == node and table.lags[own] > TUNING.own_lags]
    follows = table.panel.follows[rows] & (np.diff(rows, prepend=-2) == 1)
    price = TUNING.change_bits + np.log2(table.d * len(table.layout.sizes))

    breaks = []
    for own in np.split(np.arange(len(rows)), np.flatnonzero(np.diff(series[rows])) + 1):
        if series[rows[own[0]]] >= 0 and len(own) >= 2 * TUNING.shortest + TUNING.own_lags:
            regression = _Regression(mean, own, follows[own], node, sources, seasons)
            others = [other for other in earlier if other not in regression.causes and table.d <= TUNING.restarted]
            lines = table.columns[np.ix_(table.first[others], rows[own])]
            regression.take_turning(others, lines, price + score.term_prices[node])
            found = regression.breaks(price, score.settings.min_change, bool(table.variables[node].links))
            found = [_in_units(one, regression.values, table.variables[node], rows[own]) for one in found]
            breaks += [one._replace(row=int(rows[own[one.row]])) for one in found]
            typical[rows[own]] = _typical([one.row for one in found], len(own))
    return Stretches(breaks, typical)


def _mean(score: Score, node: int, parents: Nodes, may_depart: bool) -> Mean:
    """A variable with levels is taken as the line of its first contrast. Normal scores would shrink a large step."""
    view, gappy = score.best_view(node, parents, may_depart), score.gappy(node, *parents)
    if links := score.table.variables[node].links:
        if view.link == len(links) - 1 and any(is_slow(link.values) for link in links):
            view = view._replace(link=0)
        return score.mean(node, parents, view, gappy)
    design = score.design(node, parents, view, gappy)
    return fit_mean(replace(design, targets=design.targets[:1]), None, 0.0, list(range(len(parents))))


def _in_units(found: Break, linked: Array, variable: Variable, rows: Indices) -> Break:
    """From the scale of the link, on which the rows have the `linked` values, to the variable's own or to a share."""
    if found.kind not in ("offset", "trend"):
        return found
    recorded, level = variable.values[rows], -1
    if variable.is_category:
        level = int(recorded[linked.argmax()])
        recorded = (recorded == level).astype(float)
    order, after = np.argsort(linked), linked[found.row :]
    before = (after - (found.amount if found.kind == "offset" else linked.std() / 2)).clip(linked.min(), linked.max())
    moved = np.interp(after, linked[order], recorded[order]) - np.interp(before, linked[order], recorded[order])
    slope = moved.sum() / ((after - before).sum() or np.inf)
    return found._replace(amount=float(found.amount * slope), level=level)


class _Regression:
    """One variable in one episode: its values, and what each of its causes adds to them."""

    def __init__(
        self, mean: Mean, rows: Indices, follows: Mask, node: int, sources: list[int], seasons: list[int]
    ) -> None:
        self.node, self.follows, self.seasons = node, follows, seasons
        parts = mean.parts[:, rows].astype(float)
        parts -= parts.mean(axis=1, keepdims=True)
        is_acting, owners = parts.std(axis=1) > TINY, np.array(sources, dtype=np.int64)
        self.causes = sorted(set(owners[is_acting].tolist()) - {node})
        self.effects = np.array([parts[owners == cause].sum(axis=0) for cause in self.causes]).reshape(-1, len(rows))
        own_pasts = np.flatnonzero(is_acting & (owners == node))
        self.own_pasts = [(parts[k], float(mean.solution.of_term(int(k))[0, 0])) for k in own_pasts]
        self.values = (mean.values[rows] + mean.residuals[rows]).astype(float)
        self.values -= self.values.mean()
        self.noise = self.values - self.effects.sum(axis=0)

    def take_turning(self, others: list[int], lines: Floats, price: float) -> None:
        """A cause whose slope turns round has none over all rows, and so no edge. The steps of both still show it."""
        products = np.diff(lines, axis=1) * np.diff(self.noise)
        saved = _saved(products, TUNING.shortest) if others else np.zeros(1)
        if saved.max() > 2 * price:
            line = lines[saved.argmax()].astype(float)
            self.causes.append(others[saved.argmax()])
            self.effects = np.vstack([self.effects, line - line.mean()])

    def breaks(self, price: float, min_effect: float, has_scale: bool) -> list[Break]:
        n = len(self.values)
        price += 1.5 * np.log2(n)  # for its row, and for its size
        lines = np.array([self.noise, *(self.effects * self.noise), np.sqrt(np.abs(self.noise))])
        if not self.follows.any() or _saved(lines, TUNING.shortest).max() < TUNING.promising * price:
            return []
        places = np.arange(n)
        depth = places - np.maximum.accumulate(np.where(self.follows, 0, places))
        lags = range(1, min(TUNING.own_lags, int(np.median(depth))) + 1)
        rows = np.flatnonzero(depth >= len(lags))
        prices = price + min_effect * np.minimum(rows, n - rows) / 2

        steps, noise = self._of_mean(rows, lags, prices, np.ones(len(rows)))
        scales = self._of_scale(rows, lags, prices, noise) if has_scale else []
        sizes = _scale_by_stretch(noise, scales)
        if scales:
            steps, _ = self._of_mean(rows, lags, prices, 1 / sizes)
        found = [Break(int(rows[row]), self.node, "gain", size, self.causes[k - 1]) for row, k, size in steps if k > 0]
        found += [
            Break(int(rows[row]), self.node, "trend" if k else "offset", size) for row, k, size in steps if k <= 0
        ]
        found += [Break(int(rows[row]), self.node, "scale", sizes[row] / sizes[row - 1]) for row, *_ in scales]
        return _apart(found, max(TUNING.shortest, n // 100))

    def _of_mean(self, rows: Indices, lags: range, prices: Array, weights: Array) -> tuple[list[Step], Array]:
        """The last rows come in as values and as noise, so that they can stand for either kind of dependence.

        An own past from a season ago would take up a break after one season. So a fixed pattern may take its place.
        """
        lines = [self.noise, self.values] if self.causes else [self.noise]
        pasts = [(line[rows - lag], 1.0) for line in lines for lag in lags]
        pasts += [(part[rows], weight) for part, weight in self.own_pasts]
        long_enough = [season for season in self.seasons if len(rows) > TUNING.rows_per_number * season]
        pasts += [(rows % season == np.arange(1, season)[:, None], 0.0) for season in long_enough]
        fixed = np.vstack([np.ones(len(rows)), self.effects[:, rows]])
        columns = np.vstack([fixed, *(own for own, _ in pasts)]) * weights
        weights = weights * _are_tame(self.values[rows] * weights, columns, self.noise[rows])
        carried = 0.0 if self.own_pasts or not lags else np.corrcoef(self.noise[rows], self.noise[rows - 1])[0, 1]
        features = np.vstack([np.ones(len(rows)), self.effects[:, rows] - carried * self.effects[:, rows - 1]])
        weighted = [(own * weights, share) for own, share in pasts]
        return Stepping(self.values[rows] * weights, fixed * weights, weighted, features * weights, prices).best(
            may_bend=True
        )

    def _of_scale(self, rows: Indices, lags: range, prices: Array, noise: Array) -> list[Step]:
        """The root of the noise's size is nearly Gaussian. It may follow the causes and the level without any break."""
        sizes = np.sqrt(np.abs(noise))
        effects = self.effects[:, rows]
        drivers = [*effects, *np.abs(effects), self.values[rows - 1], *(np.roll(sizes, lag) for lag in lags)]
        constant = np.ones((1, len(rows)))
        return Stepping(sizes, constant, [(own, 0.0) for own in drivers], constant, prices).best(may_bend=False)[0]


def _typical(cuts: list[int], n: int) -> Mask:
    """The stretch that holds most of the rows; or all rows, if none does."""
    stretch = np.searchsorted(cuts, np.arange(n), side="right")
    lengths = np.bincount(stretch)
    return (stretch == lengths.argmax()) | (2 * lengths.max() <= n)


@fast_kernel
def _saved(lines: Array, shortest: int) -> Array:
    """By line: by one step in its mean, if the rows were independent. It spares most episodes a closer look."""
    n, explained = lines.shape[1], np.zeros(len(lines))
    for k in range(len(lines)):
        line, mean, total, best = lines[k], lines[k].mean(), 0.0, 0.0
        for before in range(1, n - shortest + 1):
            total += line[before - 1] - mean
            best = max(best, (before >= shortest) * total**2 / (before * (n - before)))
        explained[k] = best / (line.std() + TINY) ** 2
    return -n / 2 * np.log2(np.maximum(1 - explained, TINY))


def _are_tame(values: Array, columns: Array, noise: Array) -> Mask:
    """A lone spike is no lasting change, and would hide those that are. A row at which the level jumps is none."""
    weights = np.linalg.lstsq(columns @ columns.T, columns @ values, rcond=TINY**2)[0]
    sizes = np.abs(values - weights @ columns)
    around = pd.Series(noise).rolling(TUNING.own_lags).median()
    is_jump = (noise - around.shift(-TUNING.own_lags)).abs() < (noise - around.shift(1)).abs() / 2
    is_tame = (sizes <= TUNING.clipped * sizes.mean()) | is_jump.to_numpy()
    return is_tame if np.ptp(values[is_tame]) > 0 else np.ones_like(is_tame)


def _scale_by_stretch(noise: Array, steps: list[Step]) -> Array:
    stretch = np.searchsorted([step.row for step in steps], np.arange(len(noise)), side="right")
    scales = np.sqrt(np.bincount(stretch, noise**2) / np.bincount(stretch))
    return np.maximum(scales / (scales.max() + TINY), TINY**0.25)[stretch]


def _apart(breaks: list[Break], shortest: int) -> list[Break]:
    """One change may show in several ways at nearly one row. The first in the list stands for them."""
    kept: list[Break] = []
    for one in breaks:
        if all(abs(one.row - other.row) >= shortest for other in kept):
            kept.append(one)
    return sorted(kept)
