"""The local score: the bits of a variable, given its parents."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from continent.core.network import Array, Indices, Mask
from continent.core.tuning import TUNING
from continent.data.episodes import MIN_ROWS
from continent.model import categories
from continent.model.constants import Splines
from continent.model.design import Design
from continent.model.fit import Fit
from continent.model.layout import Layout, Weighting
from continent.model.mean import Mean, fit_mean
from continent.model.noise import GAUSSIAN_BITS
from continent.model.numbers import fit_number
from continent.model.selection import Selection
from continent.model.table import Table

Nodes = tuple[int, ...]  # in rising order


class View(NamedTuple):
    """One way to fit a variable's curves. The score takes the best."""

    link: int
    weighting: Weighting
    may_depart: bool


PLAIN = View(0, "pooled", False)


class Score:
    def __init__(
        self,
        table: Table,
        settings: Splines,
        counted: Mapping[int, Mask] | None = None,
        targets: Mapping[int, Mask] | None = None,
    ) -> None:
        """By variable: the rows that are `counted` for its mechanism, if not all. A trait counts once for each unit.

        Nor do the rows count in which it is one of the `targets` of an intervention: there it has a mechanism apart.
        """
        self.table, self.settings, self.targets = table, settings, dict(targets or {})
        left_alone = {j: ~rows for j, rows in self.targets.items() if table.observed[j, ~rows].sum() >= MIN_ROWS}
        self.counted = _once_for_each_unit(table) | left_alone | dict(counted or {})
        self._apart = left_alone.keys() - (counted or {}).keys()
        self._saved_apart = cache(self._saved_where_targeted)
        self.rows = [int(self.complete(self.gappy(node)).sum()) for node in range(table.d)]
        self.edge_prices = [math.log2(table.d) + settings.min_bits + settings.min_effect * n for n in self.rows]
        least = math.log2(table.d) + max(settings.min_bits, TUNING.sure_bits)
        self.term_prices = [least + settings.min_change * n for n in self.rows]  # of a delay, a product or a change
        self.has_episodes = len(table.layout.sizes) > 1
        self._sizes = np.where(table.panel.categories, table.sizes, np.minimum(table.sizes, settings.size))
        self._unshaped = replace(settings, shaped=False)  # a link takes the place of a free shape
        self.views = cache(self._views)
        self._bits = cache(self._bits_on_rows)
        self._root_bits = cache(self._in_units)
        self._marginal_bits = cache(lambda node, link, gappy: self._marginal(node, link, gappy).bits)

    @cached_property
    def selection(self) -> Selection:
        return Selection(self.table, self.settings.min_change, self.experiments)

    @cached_property
    def experiments(self) -> Mask:
        """By episode: has it known targets? That explains how it differs, so it was not selected."""
        starts = self.table.layout.starts[:-1]
        return np.any([np.zeros(len(starts), dtype=bool), *(rows[starts] for rows in self.targets.values())], axis=0)

    def prices(self, node: int, parents: Sequence[int]) -> Array:
        """A delay adds to an edge's price. One's own last value is free, as is its rival, autocorrelated noise."""
        return np.array([self._price(node, parent) for parent in parents], dtype=float)

    def _price(self, node: int, parent: int) -> float:
        lag = self.table.lags[parent]
        is_own_last = lag == 1 and self.table.sources[parent] == node
        if not lag:
            return self.edge_prices[node]
        return 0.0 if is_own_last else self.term_prices[node] * (1 + lag / TUNING.doubling_lag)

    def bits(self, node: int, parents: Nodes, may_depart: bool, rivals: Nodes = ()) -> float:
        """Where there are gaps, it goes by the rows that have the `rivals` too, so that two sets can be compared."""
        return min(self.bits_in(view, node, parents, rivals) for view in self.all_views(node, may_depart))

    def bits_in(self, view: View, node: int, parents: Nodes, rivals: Nodes = ()) -> float:
        return self._bits(node, parents, view, self.gappy(node, *parents, *rivals))

    def best_view(self, node: int, parents: Nodes, may_depart: bool) -> View:
        return min(self.all_views(node, may_depart), key=lambda view: self.bits_in(view, node, parents))

    def by_row(self, node: int, parents: Nodes, view: View) -> Array:
        """What the parents and the departures save in each row, before any price. It is 0 where there is a gap."""
        gappy = self.gappy(node, *parents)
        saved, keep = np.zeros(self.table.n), self.complete(gappy)
        if self._can_fit(parents, keep):
            is_number = self.table.variables[node].links
            alone = self._marginal(node, view.link, gappy) if is_number else self.fit(node, (), PLAIN, gappy)
            saved[keep] = alone.by_row() - self.fit(node, parents, view, gappy).by_row()
        return saved

    def _views(self, node: int, may_depart: bool) -> list[View]:
        """Curves that episodes may depart from are fitted inside the episodes. Steps or units may do better still."""
        links = self.table.variables[node].links
        weightings: list[Weighting] = ["within" if may_depart else "pooled"]
        if links and not self.table.traits[node]:
            weightings += ["steps"] if self.table.layout.is_series else []
            weightings += ["units"] if self.table.layout.has_units else []
        return [View(link, weighting, may_depart) for link in range(len(links) or 1) for weighting in weightings]

    def all_views(self, node: int, may_depart: bool) -> list[View]:
        return self.views(node, False) + self.views(node, True) if may_depart else self.views(node, False)

    def _bits_on_rows(self, node: int, parents: Nodes, view: View, gappy: Nodes) -> float:
        """What the parents save on the complete rows is taken to hold for all."""
        price, own = self.prices(node, parents).sum() + self.term_prices[node] * view.may_depart, self.gappy(node)
        price -= self._saved_apart(node, parents) if parents and node in self._apart else 0.0
        if gappy == own and (rough := self._hopeless(node, parents, view, own)) is not None:
            return rough + price
        if gappy == own:
            return self._in_units(node, parents, view, own) + price
        as_root, keep = self._bits(node, (), PLAIN, own), self.complete(gappy)
        if not self._can_fit(parents, keep):
            return as_root + price
        saved = self._root_bits(node, (), PLAIN, gappy) - self._in_units(node, parents, view, gappy)
        return as_root - saved * self.rows[node] / keep.sum() + price

    def _saved_where_targeted(self, node: int, parents: Nodes) -> float:
        """An intervention may cut its edges, or just change them. So each such episode may have curves of its own."""
        whole, saved = self.design(node, parents, PLAIN, (), rough=True), 0.0
        is_usable = self.targets[node] & self.table.observed[[node, *parents]].all(axis=0)
        for episode in np.unique(self.table.panel.episode[is_usable]):
            keep = is_usable & (self.table.panel.episode == episode)
            own = whole.rebuilt(whole.terms(), whole.columns[whole.targets], keep)
            alone = replace(own, first=own.first[:0], sizes=own.sizes[:0]).solve(np.zeros(0))
            saved += max(alone.bits - own.solve(np.zeros(len(parents))).bits - TUNING.sure_bits, 0.0)
        return saved

    def _hopeless(self, node: int, parents: Nodes, view: View, gappy: Nodes) -> float | None:
        """The bits with Gaussian noise, if they show that a link does much worse than none. That spares a fit."""
        if not view.link or not parents or self.table.variables[node].links[view.link].censoring:
            return None
        designs = (self.design(node, parents, own, gappy, rough=True) for own in (view._replace(link=0), view))
        as_it_is, linked = (design.solve(np.zeros(len(parents))).bits for design in designs)
        linked += self._marginal_bits(node, 0, gappy)
        return linked if linked > as_it_is + (GAUSSIAN_BITS + TUNING.slack) * self.rows[node] else None

    def _in_units(self, node: int, parents: Nodes, view: View, gappy: Nodes) -> float:
        """A link's Jacobian is what makes the values alone cost the same with it as without."""
        bits = self.fit(node, parents, view, gappy).bits
        if not view.link:
            return bits
        return bits + self._marginal_bits(node, 0, gappy) - self._marginal_bits(node, view.link, gappy)

    def _marginal(self, node: int, link: int, gappy: Nodes) -> Fit:
        """Of a number's values, as if they were independent."""
        mean = self.mean(node, (), PLAIN._replace(link=link), gappy)
        design = replace(mean.design, layout=Layout(mean.design.layout.starts, None))
        return fit_number(replace(mean, design=design), False, self.settings)

    def fit(self, node: int, parents: Nodes, view: View, gappy: Nodes) -> Fit:
        """On the rows that have all the `gappy` variables."""
        own = self.table.variables[node]
        if own.links:
            settings = self._unshaped if view.link else self.settings
            return fit_number(self.mean(node, parents, view, gappy), view.may_depart, settings)
        keep, levels = self.complete(gappy), len(own.curves.knots)
        codes, layout = own.codes[keep], self.table.layout.where(keep) if gappy else self.table.layout
        if self.are_levels(parents):
            cells, possible = self._cells(parents)
            chances = categories.by_table(codes, levels, cells[keep], possible, layout)
        else:
            fitted = self.table.logits.setdefault((node, parents, gappy), {})
            least = np.array([1 if self.table.variables[j].links else self._sizes[j] for j in parents])
            chances = categories.by_logit(codes, levels, self.design(node, parents, view, gappy), least, fitted)
        return categories.fit_category(codes, chances, layout, view.may_depart, self.settings)

    def mean(self, node: int, parents: Nodes, view: View, gappy: Nodes) -> Mean:
        design = self.design(node, parents, view, gappy)
        censoring = self.table.variables[node].links[view.link].censoring
        if censoring and gappy:
            censoring = censoring.where(self.complete(gappy))
        own_pasts = [k for k, parent in enumerate(parents) if self.table.sources[parent] == node]
        return fit_mean(design, censoring, self.term_prices[node] * design.n / self.rows[node], own_pasts)

    def design(self, node: int, parents: Sequence[int], view: View, gappy: Nodes, rough: bool = False) -> Design:
        table, terms = self.table, np.array(parents, dtype=np.int64)
        sizes = (table.rough_sizes if rough else self._sizes)[terms]
        gram, targets = table.gram(view.weighting), table.targets(node, view.link)
        first = table.first[terms]
        if table.width > table.d and table.variables[node].links:  # its own past is a line, on the scale of its link
            is_own = np.array([table.sources[parent] == node for parent in parents], dtype=bool)
            first, sizes = np.where(is_own, table.first_link[terms] + view.link, first), np.where(is_own, 1, sizes)
        design = Design(table.columns, gram, first, sizes, targets, table.layout, view.weighting)
        return design.rebuilt(design.terms(), table.columns[targets], self.complete(gappy)) if gappy else design

    def are_levels(self, nodes: Sequence[int]) -> bool:
        return not any(self.table.variables[j].links for j in nodes)

    def gappy(self, node: int, *parents: int) -> Nodes:
        """Those with gaps. Where not all rows count for the node, its complement stands for those that do."""
        with_gaps = tuple(sorted(self.table.with_gaps.intersection((node, *parents))))
        return (~node, *with_gaps) if node in self.counted else with_gaps

    def complete(self, gappy: Nodes) -> Mask:
        masks = [self.table.observed[j] if j >= 0 else self.counted[~j] for j in gappy]
        return np.all(masks, axis=0) if masks else np.ones(self.table.n, dtype=bool)

    def _can_fit(self, parents: Nodes, keep: Mask) -> bool:
        return bool(keep.sum() >= min(MIN_ROWS + TUNING.rows_per_number * len(parents), len(keep)))

    def _cells(self, parents: Nodes) -> tuple[Indices, float]:
        """Each row's combination of the parents' levels, and how many are possible."""
        cells, possible = np.zeros(self.table.n, dtype=np.int64), 1.0
        for parent in parents:
            own = self.table.variables[parent]
            cells = cells * len(own.curves.knots) + own.codes
            possible *= len(own.curves.knots)
            if possible > self.table.n:  # most are empty
                cells = np.unique(cells, return_inverse=True)[1]
        return cells, possible


def _once_for_each_unit(table: Table) -> dict[int, Mask]:
    if table.panel.units is None:
        return {}
    is_first = np.zeros(table.n, dtype=bool)
    is_first[np.unique(table.panel.units, return_index=True)[1]] = True
    return dict.fromkeys(np.flatnonzero(table.traits[: table.d]).tolist(), is_first)


def without_cause(score: Score, parents: Nodes, cause: int) -> Nodes:
    """Without it, and without its pasts."""
    return tuple(parent for parent in parents if score.table.sources[parent] != cause)
