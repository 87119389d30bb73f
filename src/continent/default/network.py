"""One graph and the episodes that follow it, between the data's own numbering and the score's."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from continent.core.findings import Edge, Firmness
from continent.core.knowledge import Constraints
from continent.core.network import Array, Indices, Mask, varies
from continent.data.panel import Panel
from continent.model.changes import Changes, find_changes
from continent.model.constants import ROWS_PER_NUMBER, Splines
from continent.model.score import Nodes, Score
from continent.model.table import Table
from continent.search.graph import Graph, find_graph
from continent.search.stability import edge_bits, firmness


class Arranged:
    """Some parts of a panel, with the varying columns and the parts in an order that follows from their values alone.

    So nothing depends on the order in which they were given, not even the search's random choices.
    """

    def __init__(self, panel: Panel, parts: Sequence[int], settings: Splines) -> None:
        own = panel.among(parts)
        varying = np.flatnonzero(varies(own.rows))
        squares = _standardised(own, varying) ** 2
        lengths = squares.sum(axis=1)
        self.columns: list[int] = varying[np.argsort(lengths @ squares, kind="stable")].tolist()
        by_part = np.argsort(np.add.reduceat(lengths, own.starts[:-1]), kind="stable")
        self.parts: list[int] = np.array(parts)[by_part].tolist()
        self.panel, self.settings = own.among(by_part.tolist()).of_columns(self.columns), settings

    @cached_property
    def score(self) -> Score:
        return Score(Table(self.panel, self.settings.size), self.settings)


def _standardised(panel: Panel, columns: Indices) -> Array:
    rows = panel.rows[:, columns]
    lowest = np.fmin.reduce(rows)
    rows = (rows - lowest) / (np.fmax.reduce(rows) - lowest)
    counts = panel.observed[:, columns].sum(axis=0)
    rows = np.nan_to_num(rows - np.nansum(rows, axis=0) / counts, copy=False)
    return rows / np.sqrt(np.einsum("ij,ij->j", rows, rows) / counts)


@dataclass(frozen=True)
class Found:
    """What the search found for one network. It is saved, so that it need not be searched for again."""

    parts: list[int]
    parents: dict[int, Nodes]  # in causal order
    departing: frozenset[int]


class Network:
    """It speaks in the data's own column numbers, and in the places of the parts among all."""

    def __init__(self, arranged: Arranged, known: Constraints, found: Found | None = None) -> None:
        self.arranged, self.known = arranged, known.among(arranged.columns)
        self.places = {column: node for node, column in enumerate(arranged.columns)}
        self.graph = self._searched() if found is None else self._restored(found)
        columns = arranged.columns
        self.parents = {columns[j]: tuple(sorted(columns[i] for i in own)) for j, own in self.graph.parents.items()}
        self.found = Found(sorted(arranged.parts), self.parents, frozenset(columns[j] for j in self.graph.departing))

    @property
    def score(self) -> Score:
        return self.arranged.score

    def _searched(self) -> Graph:
        return find_graph(self.score, self.known) if self.places else Graph({}, frozenset())

    def _restored(self, found: Found) -> Graph:
        """With other parts than before, some columns may have begun to vary. They are roots."""
        parents = dict.fromkeys(self.places.keys() - found.parents.keys(), ()) | found.parents
        in_places = {self.places[j]: tuple(sorted(self.places[i] for i in own)) for j, own in parents.items()}
        return Graph(in_places, frozenset(self.places[j] for j in found.departing))

    @cached_property
    def edges(self) -> dict[Edge, float]:
        """With the bits that each saves, before the least that it must."""
        columns, graph, bits = self.arranged.columns, self.graph, {}
        for effect, parents in graph.parents.items():
            for cause in parents:
                saved = edge_bits(self.score, effect, parents, effect in graph.departing, cause)
                bits[columns[cause], columns[effect]] = saved + self.score.settings.min_effect * self.score.rows[effect]
        return bits

    @cached_property
    def directions(self) -> dict[Edge, Firmness]:
        columns = self.arranged.columns
        found = firmness(self.score, self.graph, self.known) if self.edges else {}
        return {(columns[cause], columns[effect]): own for (cause, effect), own in found.items()}

    def changes(self, sensitivity: float, d: int) -> Changes:
        """By part, in rising order, and by each of the data's d columns."""
        columns, back = self.arranged.columns, np.argsort(self.arranged.parts)
        groups = np.zeros((len(back), d), dtype=np.int64)
        if not columns:
            return Changes(groups, [()] * len(back), np.zeros(len(back)), np.zeros(len(back)), 1.0)
        found = find_changes(self.score, self.graph.parents, sensitivity)
        groups[:, columns] = found.groups[back]
        selected_on = [tuple(sorted(columns[j] for j in found.selected_on[k])) for k in back]
        return Changes(groups, selected_on, found.selection_bits[back], found.change_bits[back], found.row_worth)

    def acting(self, variable: int, groups: list[tuple[int, ...]]) -> list[Nodes]:
        """For each group of parts: the parents whose edges are not cut there.

        An edge is cut if it saves nothing in a group that has the rows to show it at half its strength.
        """
        parents = self.parents.get(variable, ())
        if not parents or len(groups) == 1:
            return [parents] * len(groups)
        node, episode = self.places[variable], self.arranged.panel.episode
        masks = [np.isin(self.arranged.parts, own)[episode] for own in groups]
        rows = np.array([mask.sum() for mask in masks])[:, None]
        savings = np.array([self._savings(node, mask) for mask in masks])  # by group and parent
        at_half_strength = np.fmax.reduce(savings / rows) / 4 * rows
        least = self.score.settings.min_bits
        is_cut = (savings < least) & (at_half_strength > least + np.log2(rows))
        causes = np.array([self.arranged.columns[j] for j in self.graph.parents[node]])
        is_held = [not varies(self.arranged.panel.rows[mask, node, None])[0] for mask in masks]
        if all(is_held):
            return [parents] * len(groups)
        return [() if held else tuple(sorted(causes[~cut].tolist())) for cut, held in zip(is_cut, is_held)]

    def _savings(self, node: int, keep: Mask) -> Array:
        """By parent: the Gaussian bits that it saves in these rows, or NaN if they cannot tell."""
        score, parents = self.score, self.graph.parents[node]
        keep = keep & score.complete(score.gappy(node, *parents))
        if keep.sum() < ROWS_PER_NUMBER * len(parents):
            return np.full(len(parents), np.nan)
        whole = score.design(node, parents, score.best_view(node, parents, False)._replace(weighting="pooled"), ())
        design = whole.rebuilt(whole.terms(), whole.columns[whole.targets], keep)

        def bits(terms: Mask) -> float:
            fewer = replace(design, first=design.first[terms], sizes=design.sizes[terms])
            return fewer.solve(np.zeros(terms.sum())).bits

        lost = np.array([bits(own) for own in ~np.eye(len(parents), dtype=bool)]) - bits(np.ones(len(parents), bool))
        return np.where(varies(score.table.panel.rows[:, parents][keep]), lost, np.nan)
