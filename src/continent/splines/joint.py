"""The local score over all episodes at once. It picks the rows that bear on a mechanism, and caches the bits."""

from copy import copy
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from continent.core.network import Array, Indices, Mask, Parents
from continent.core.work import each
from continent.search.greedy import Graph
from continent.splines.forms import Column, Forms
from continent.splines.laws import Law, Regressed
from continent.splines.memory import Memory
from continent.splines.panel_regression import Departures, PanelRegression, Parts

LEAST_ROWS = 8  # for each parent, and for an episode that is to depart
KEPT_CELLS = 1_000_000  # rows times variables times fits that are kept of each; one fit always is
UNSEEN_BITS = 1e6  # for each parent, where too few rows have them all


class Fit(NamedTuple):
    parts: Parts
    regression: PanelRegression  # on the rows that were kept
    keep: Mask


@dataclass
class Notes:
    """What has been worked out for one variable, by its parents. Only the last few fits are kept, as they are large."""

    bits: dict[Parents, float] = field(default_factory=dict)
    gaussian: dict[Parents, float] = field(default_factory=dict)
    plain: dict[Parents, bool] = field(default_factory=dict)
    fits: dict[Parents, Fit] = field(default_factory=dict)


class JointCode:
    """Local scores on a standardised panel. `free` says, by episode and variable, where a departure is allowed."""

    def __init__(self, regression: PanelRegression) -> None:
        self.regression, self.panel = regression, regression.panel
        self.free = np.zeros(self.panel.varied.shape, dtype=bool)
        self.rows = np.ones(regression.n, dtype=bool)  # those that count
        usable = self.panel.observed & self.panel.varied[self.panel.episode]
        self.columns = [
            Column(*own) for own in zip(regression.columns, regression.blurred, usable.T, self.panel.categories)
        ]
        self._with_gaps = set(np.flatnonzero(~self.panel.observed.all(axis=0)).tolist())
        self._notes: dict[tuple[int, bytes], Notes] = {}
        self._kept_fits = max(1, KEPT_CELLS // self.panel.rows.size)

    def with_free(self, free: Mask) -> "JointCode":
        """Other departures are allowed. The two codes share their notes on the variables that this does not touch."""
        other = copy(self)
        other.free = free
        return other

    def on(self, rows: Mask) -> "JointCode":
        """Just these rows count."""
        if (rows >= self.rows).all():
            return self
        other = copy(self)
        other.rows, other._notes = self.rows & rows, {}
        return other

    def notes(self, node: int) -> Notes:
        key = node, self.free[:, node].tobytes() if len(self.free) > 1 else b""  # a single episode cannot depart
        return self._notes.setdefault(key, Notes())

    def complete(self, variables: Parents) -> Mask:
        """The rows that have all these."""
        with_gaps = [j for j in variables if j in self._with_gaps]
        return np.logical_and.reduce(self.panel.observed[:, with_gaps], axis=1)

    def rows_for(self, node: int, parents: Parents) -> Mask:
        """An episode that holds the node still says nothing of its mechanism, under any parents."""
        return self.rows & self.columns[node].usable & self.complete(parents)

    def can_fit(self, node: int, parents: Parents) -> bool:
        keep = self.rows_for(node, parents)
        return bool(keep.sum() >= max(2, LEAST_ROWS * len(parents)) and np.ptp(self.columns[node].values[keep]) > 0)

    def bits(self, node: int, parents: Parents) -> float:
        known = self.notes(node).bits
        if parents not in known:
            known[parents] = self._compute(node, parents)
        return known[parents]

    def gaussian_bits(self, node: int, parents: Parents) -> float:
        """As a sum of curves and of Gaussian noise, whether that fits or not. Rows with gaps count as the others do."""
        known = self.notes(node).gaussian
        if parents not in known:
            forms = self._forms(node, parents, self.rows_for(node, parents))
            parts = forms.plain()
            share = forms.regression.n / self.rows_for(node, frozenset()).sum()
            known[parents] = (parts.bits + forms.regression.beyond_gaussian(parts)) / share
        return known[parents]

    def graph_bits(self, graph: Graph) -> float:
        return sum(each("Fitting mechanisms", lambda node: self.bits(node, graph[node]), graph))

    def _compute(self, node: int, parents: Parents) -> float:
        """Where parents have gaps, what they save on the other rows is taken to hold for all."""
        if not self.can_fit(node, parents):
            return UNSEEN_BITS * len(parents)
        keep, own = self.rows_for(node, parents), self.rows_for(node, frozenset())
        bits = self.fit(node, parents).parts.bits
        if keep.sum() == own.sum():
            return bits
        saving = self._forms(node, frozenset(), keep).best().bits - bits
        return self.bits(node, frozenset()) - saving * (own.sum() / keep.sum() if saving > 0 else 1)

    def fit(self, node: int, parents: Parents) -> Fit:
        notes = self.notes(node)
        if not (fit := notes.fits.get(parents)):
            forms = self._forms(node, parents, self.rows_for(node, parents))
            fit = Fit(forms.best(), forms.regression, forms.keep)
        others = [own for own in notes.fits.items() if own[0] != parents]
        notes.fits = dict([(parents, fit), *others][: self._kept_fits])  # in one step, as another thread may be reading
        return fit

    def departs(self, node: int, parents: Parents) -> Mask:
        """By episode."""
        departs = np.zeros(len(self.free), dtype=bool)
        if self.can_fit(node, parents):
            parts, _, keep = self.fit(node, parents)
            departs[self._episodes(keep)] = parts.departures.bits > 0
        return departs

    def is_mapped(self, node: int, parents: Parents) -> bool:
        law = self.fit(node, parents).parts.law
        return isinstance(law, Regressed) and law.link is not None

    def is_reshaped(self, node: int, parents: Parents) -> bool:
        """Has some episode a gain or a curve of its own?"""
        return self.can_fit(node, parents) and bool(self.fit(node, parents).parts.departures.reshaped.any())

    def episode_bits(self, node: int, parents: Parents) -> Array:
        """By episode: the bits of its rows and of its departure."""
        if not self.can_fit(node, parents):
            return np.zeros(len(self.free))
        return self._by_episode(node, parents, self.fit(node, parents).parts.departures)

    def departure_savings(self, node: int, parents: Parents) -> Array:
        """By episode: the bits that it would lose under the usual mechanism."""
        if not self.can_fit(node, parents):
            return np.zeros(len(self.free))
        usual = self._by_episode(node, parents, self.fit(node, parents).regression.no_departures())
        return np.maximum(usual - self.episode_bits(node, parents), 0)

    def laws(self, node: int, parents: Parents) -> tuple[Regressed, Law]:
        """The usual mechanism as a plain sum of curves, and in its best form. Both are for a row on its own."""
        forms = self._forms(node, parents, self.rows_for(node, parents))
        fitted = forms.best(ordered=False) if forms.column.has_levels else self.fit(node, parents).parts
        is_sum = isinstance(fitted.law, Regressed) and fitted.law.link is None
        best = _without_memory(fitted, forms)
        plain = best if is_sum else _without_memory(forms.plain(), forms)
        assert isinstance(plain, Regressed)
        return plain, best

    def _by_episode(self, node: int, parents: Parents, departures: Departures) -> Array:
        parts, regression, keep = self.fit(node, parents)
        episodes = self._episodes(keep)
        sizes = np.bincount(self.panel.episode, self.rows_for(node, frozenset()))
        bits = np.zeros(len(self.free))
        bits[episodes] = regression.by_episode(parts, departures) * sizes[episodes] / regression.panel.sizes
        return bits

    def _episodes(self, keep: Mask) -> Indices:
        return np.flatnonzero(np.add.reduceat(keep, self.panel.starts[:-1]))

    def _forms(self, node: int, parents: Parents, keep: Mask) -> Forms:
        sizes = np.add.reduceat(keep, self.panel.starts[:-1])
        free = (self.free[:, node] & (sizes >= LEAST_ROWS))[sizes > 0]
        causes = np.array(sorted(parents), dtype=np.int64)
        return Forms(self.regression, self.columns, node, causes, keep, free & (len(free) > 1))


def _without_memory(parts: Parts, forms: Forms) -> Law:
    """The noise is then all that the curves leave."""
    if not parts.memory.rho or not isinstance(parts.law, Regressed):
        return parts.law
    regression = forms.regression
    no_memory = Memory(0.0, regression.panel.follows)
    whole = regression.coded(parts.y, forms.parents, parts.mean, no_memory, parts.departures, regression.scaled)
    return replace(parts.law, noise=whole.noise)
