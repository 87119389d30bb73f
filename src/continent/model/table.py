"""The columns that the score works on, and their Gram matrices. They are made once for a fit."""

from collections.abc import Hashable, Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np
from scipy.special import ndtri

from continent.core.network import Array, Floats, Indices, Mask
from continent.core.tuning import TUNING
from continent.core.work import each
from continent.data.panel import Panel
from continent.data.wild import wild
from continent.model import curves, links
from continent.model.categories import Logits
from continent.model.layout import Layout, Weighting
from continent.model.trends import is_trend


@dataclass(frozen=True)
class Variable:
    values: Array  # with the wild ones drawn in
    spread: Array  # and with ties spread over their cells
    ranks: Indices  # by row; -1 for a gap
    curves: curves.Curves
    links: list[links.Link]  # none for a variable that is coded by its levels
    is_category: bool = False

    @cached_property
    def codes(self) -> Indices:
        """By row: the place of its level."""
        return self.curves.nearest(self.values)


class Table:
    """Every column of the panel must vary. `columns` holds each one's curves, and then each one's links.

    The first `d` are the variables. The others, up to `width`, are their pasts, which can only be parents.
    """

    def __init__(self, panel: Panel, most_curves: int, variables: Sequence[Variable] = ()) -> None:
        """The `variables` are made, unless they are at hand."""
        self.panel = panel
        self.n, self.width = panel.rows.shape
        self.d, self.traits = self.width - len(panel.pasts), panel.traits
        self.sources = [*range(self.d), *(column for column, _ in panel.pasts)]  # whose value each column holds
        self.lags = [0] * self.d + [lag for _, lag in panel.pasts]
        self.observed: Mask = np.ascontiguousarray(panel.observed.T)
        self.with_gaps = frozenset(np.flatnonzero(~self.observed.all(axis=1)).tolist())
        most = min(most_curves, TUNING.all_curves // self.width)
        self.variables = list(variables) or each("Making curves", lambda j: _variable(panel, j, most), range(self.d))
        self.variables += each("Making curves", self._past, range(self.d, self.width))

        self.sizes = np.array([len(own.curves) for own in self.variables])
        self.rough_sizes = np.where(panel.categories, self.sizes, np.minimum(self.sizes, TUNING.rough_curves))
        ends = np.cumsum([*self.sizes, *(len(own.links) for own in self.variables)])
        self.first = ends[: self.width] - self.sizes
        self.first_link = ends[self.width - 1 : -1]
        self.columns = np.empty((ends[-1], self.n), dtype=np.float32)
        each("Making curves", self._fill, range(self.width))

        in_order = Layout(panel.starts, panel.follows, panel.units, panel.moments, bool(panel.pasts))
        self.layout = in_order if self._is_series(in_order) else replace(in_order, follows=None)
        self.cycles = panel.cycles if self.layout.is_series else np.zeros(self.width, dtype=bool)
        is_series = self.layout.is_series
        self.trends = [is_series and is_trend(column, panel.episode) for column in panel.rows.T[: self.d]]
        self.logits: dict[Hashable, Logits] = {}  # they are slow to fit, and many views and scores share them
        self._grams: dict[Weighting, Floats] = {}

    def among(self, nodes: list[int]) -> "Table":
        """Just these variables, with the rows in no order."""
        variables = [self.variables[j] for j in nodes]
        rows = np.array([own.values for own in variables]).T
        return Table(Panel.unordered(rows, self.panel.episode, self.panel.categories[nodes]), 0, variables)

    def with_plain_noise(self) -> "Table":
        """Noise that may drift would take up the differences between episodes."""
        plain = copy(self)
        plain.layout = replace(self.layout, has_pasts=False)
        return plain

    def gram(self, weighting: Weighting) -> Floats:
        if weighting not in self._grams:
            if weighting == "within":
                self._grams[weighting] = self.layout.within(self.gram("pooled"), self.columns)
            else:
                self._grams[weighting] = self.layout.gram(self.columns, weighting)
        return self._grams[weighting]

    def targets(self, node: int, link: int) -> Indices:
        """The columns that stand for it as a child: one of its links, or else the contrasts of its levels."""
        if self.variables[node].links:
            return np.array([self.first_link[node] + link])
        return self.first[node] + np.arange(self.sizes[node])

    def _past(self, node: int) -> Variable:
        """It has the first curves of its variable, so that the rows need no second sorting."""
        own, column = self.variables[self.sources[node]], self.panel.rows[:, node]
        knots = own.curves.knots
        values = column if self.panel.categories[node] else np.clip(column, knots[0], knots[-1])
        count = len(own.curves) if self.panel.categories[node] else TUNING.rough_curves
        ranks = np.roll(own.ranks, self.lags[node])  # near enough for a test of fit
        recorded = own.values[own.ranks >= 0]
        points, places = np.unique(recorded, return_inverse=True)
        means = (np.bincount(places, link.values[own.ranks >= 0]) / np.bincount(places) for link in own.links)
        scales = [links.Link(np.nan_to_num(np.interp(column, points, mean)).astype(np.float32), None) for mean in means]
        return Variable(values, values, ranks, replace(own.curves, values=own.curves.values[:count]), scales)

    def _fill(self, node: int) -> None:
        own = self.variables[node]
        as_parent = np.where(self._is_wild(node), np.nan, own.values)
        self.columns[self.first[node] : self.first[node] + self.sizes[node]] = own.curves(as_parent)
        for k, link in enumerate(own.links):
            self.columns[self.first_link[node] + k] = link.values

    def _is_wild(self, node: int) -> Mask:
        """Such a value must be paid for like any other. But it says nothing of its children."""
        column = self.panel.rows[:, node]
        is_drawn_in = self.observed[node] & (column != self.variables[node].values)
        return is_drawn_in & wild(column) if is_drawn_in.any() else is_drawn_in

    def _is_series(self, layout: Layout) -> bool:
        """Does some variable resemble its value in the row before, beyond what its episode explains?"""
        strongest = max(abs(layout.autocorrelation(self.columns[first])) for first in self.first[: self.d])
        return strongest > max(TUNING.series, TUNING.chance / np.sqrt(self.n))


def _variable(panel: Panel, j: int, most: int) -> Variable:
    is_category = bool(panel.categories[j])
    column = np.ascontiguousarray(panel.rows[:, j])
    values = column if is_category else links.tamed(column, panel.starts)
    shares = np.random.default_rng(j).spawn(1)[0].random(len(values), dtype=np.float32)  # unlike any simulated data
    spread = links.untied(values, panel.starts, shares)
    n = int(panel.observed[:, j].sum())
    ranks = np.full(len(values), -1)
    ranks[np.argsort(spread)[:n]] = np.arange(n)

    ordered = np.sort(values)[:n]
    if is_category:
        contrasts = curves.of_category(ordered, TUNING.all_curves // panel.rows.shape[1])
        return Variable(values, spread, ranks, contrasts, [], True)
    is_trait = panel.traits[j] and len(np.unique(ordered)) > TUNING.few_levels  # it has only as many values as units
    independent = len(np.unique(ordered)) if is_trait else n
    count = int(np.clip(TUNING.curves_by_rows * independent ** (1 / 3), TUNING.fewest_curves, TUNING.most_curves))
    most = min(count, most) if is_trait else most
    own = curves.of_number(ordered, min(count, most), most)
    if np.count_nonzero(np.diff(ordered)) < min(TUNING.few_levels, len(own.knots)):
        return Variable(values, spread, ranks, own, [])
    is_free = np.repeat(panel.varied[:, j], panel.sizes)
    scales = links.links(values, is_free, spread, normal_scores(n)[ranks], shares, panel.follows)
    is_bent = len(scales) > 2 and ordered[-1] > TUNING.bent * ordered[0] > 0
    is_logarithmic = is_bent and len(own) > 1 and not np.isin(ordered, own.knots).all()
    return Variable(values, spread, ranks, curves.with_logarithm(own, ordered) if is_logarithmic else own, scales)


@lru_cache(maxsize=1)  # most variables have the same number of values
def normal_scores(n: int) -> Array:
    """By rank, and then 0 for a gap."""
    return np.append(ndtri((np.arange(n) + 0.5) / n), 0)
