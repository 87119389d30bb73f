"""One graph and the episodes that follow it, between the data's own numbering and the score's."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import chain

import networkx as nx
import numpy as np

from continent.core.findings import Break, Delays, Edge, Firmness
from continent.core.knowledge import Constraints
from continent.core.network import Array, Conditional, Indices, Mask, varies
from continent.core.tuning import TUNING
from continent.core.work import each
from continent.data.panel import Panel, Past
from continent.model.breaks import Stretches, find_breaks
from continent.model.changes import Changes, find_changes
from continent.model.constants import Splines
from continent.model.cuts import acting_causes
from continent.model.mechanisms import mechanism_in
from continent.model.pasts import likely_pasts
from continent.model.score import Nodes, Score, without_cause
from continent.model.table import Table
from continent.search import probability
from continent.search.directions import Lead, leads
from continent.search.graph import Graph, find_graph


class Arranged:
    """Some parts of a panel, with the varying columns and the parts in an order that follows from their values alone.

    So nothing depends on the order in which they were given, not even the search's random choices.
    """

    def __init__(
        self, panel: Panel, parts: Sequence[int], settings: Splines, targets: Mapping[int, Mask] | None = None
    ) -> None:
        """By column: the rows of the panel in which it is one of the `targets`."""
        self.targets = dict(targets or {})
        own, self.width = panel.among(parts), panel.rows.shape[1]
        varying = np.flatnonzero(varies(own.rows))
        squares = _standardised(own, varying) ** 2
        lengths = squares.sum(axis=1)
        self.columns: list[int] = varying[np.argsort(lengths @ squares, kind="stable")].tolist()
        by_part = np.argsort(np.add.reduceat(lengths, own.starts[:-1]), kind="stable")
        self.parts: list[int] = np.array(parts)[by_part].tolist()
        self.panel, self.settings = own.among(by_part.tolist()).of_columns(self.columns), settings

    @cached_property
    def score(self) -> Score:
        return self._score_of(self.panel)

    def score_with(self, pasts: list[Past]) -> Score:
        return self._score_of(self.panel.with_pasts(pasts)) if pasts else self.score

    def _score_of(self, panel: Panel) -> Score:
        targets = {node: self.targets[j][panel.origins] for node, j in enumerate(self.columns) if j in self.targets}
        targets = {node: rows for node, rows in targets.items() if rows.any()}
        return Score(Table(panel, self.settings.size), self.settings, targets=targets)

    def usable(self, pasts: list[Past]) -> list[Past]:
        """None, if some variable varies only in the first rows, which they would take away."""
        return pasts if not pasts or varies(self.panel.with_pasts(pasts).rows).all() else []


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
    parents: dict[int, Nodes]  # in causal order. Beyond the data's columns, the numbers go on with the pasts
    departing: frozenset[int]
    pasts: list[Past]
    tidiness: float = 1.0
    presence: dict[Edge, float] | None = None  # how probably each edge is there, the dropped ones too
    directions: dict[Edge, Firmness] | None = None  # once they have been weighed


class Network:
    """It speaks in the data's own column numbers, and in the places of the parts among all."""

    def __init__(self, arranged: Arranged, known: Constraints, lags: int | None, found: Found | None = None) -> None:
        self.arranged, self.parts = arranged, sorted(arranged.parts)
        self.places = {column: node for node, column in enumerate(arranged.columns)}
        likely = likely_pasts(arranged.score, lags) if found is None and self.places else []
        wanted = [(self.places[j], lag) for j, lag in found.pasts] if found else sorted({*chain(*likely)})
        self.pasts = arranged.usable(wanted)
        self.columns = [*arranged.columns, *(arranged.columns[node] for node, _ in self.pasts)]  # by node
        self.known = known.among(arranged.columns).with_pasts(len(self.places), self.pasts, lags)

        self.noise = cache(lambda node: probability.sampled_noise(self.score, self.searched, node))
        self.searched = self.graph = self._searched(likely) if found is None else self._restored(found)
        weighed = (found.tidiness, found.presence) if found and found.presence else self._presence()
        self.tidiness, self.presence = weighed
        self._directions = found.directions if found else None
        self.graph = self._without_improbable_edges()
        causes = {self.columns[j]: {self.columns[i] for i in own} for j, own in self.graph.parents.items()}
        self.parents = {j: tuple(sorted(own - {j})) for j, own in causes.items()}

    @cached_property
    def score(self) -> Score:
        return self.arranged.score_with(self.pasts)

    @property
    def found(self) -> Found:
        numbers = [*self.arranged.columns, *range(self.arranged.width, self.arranged.width + len(self.pasts))]
        parents = {numbers[j]: tuple(sorted(numbers[i] for i in own)) for j, own in self.searched.parents.items()}
        pasts = [(numbers[node], lag) for node, lag in self.pasts]
        departing = frozenset(numbers[j] for j in self.graph.departing)
        return Found(self.parts, parents, departing, pasts, self.tidiness, self.presence, self._directions)

    def _searched(self, likely: list[list[Past]]) -> Graph:
        if not self.places:
            return Graph({}, frozenset())
        nodes = {past: node for node, past in enumerate(self.pasts, len(self.places))}
        return find_graph(self.score, self.known, [[nodes[past] for past in own if past in nodes] for own in likely])

    def _presence(self) -> tuple[float, dict[Edge, float]]:
        if not self.places or not self.searched.edges(self.score):
            return 1.0, {}
        noises = each("Reading the noise", self.noise, range(len(self.places)))
        tidiness, presence = probability.tidiness_of(self.score.table, noises), {}
        for (cause, effect), strength in probability.strengths(self.score, self.searched).items():
            there = 1.0 if cause in self.known.required(effect) else probability.is_there(strength, tidiness)
            presence[self.columns[cause], self.columns[effect]] = there
        return tidiness, presence

    def _without_improbable_edges(self) -> Graph:
        def stays(cause: int, effect: int) -> bool:
            return self.presence.get((self.columns[cause], self.columns[effect]), 1.0) > TUNING.present

        parents = {j: tuple(i for i in own if stays(i, j)) for j, own in self.searched.parents.items()}
        return replace(self.searched, parents=parents)

    def _restored(self, found: Found) -> Graph:
        """With other parts than before, some columns may have begun to vary. They are roots."""
        places = self.places | {self.arranged.width + k: len(self.places) + k for k in range(len(self.pasts))}
        parents = dict.fromkeys(self.places.keys() - found.parents.keys(), ()) | found.parents
        in_places = {places[j]: tuple(sorted(places[i] for i in own if i in places)) for j, own in parents.items()}
        return Graph(in_places, frozenset(places[j] for j in found.departing))

    @cached_property
    def edges(self) -> dict[Edge, float]:
        """With the bits that each saves, before the least that it must."""
        graph, bits = self.graph, {}
        for cause, effect in graph.edges(self.score) if self.places else []:
            saved = probability.edge_bits(self.score, effect, graph.parents[effect], effect in graph.departing, cause)
            least = self.score.settings.min_effect * self.score.rows[effect]
            bits[self.columns[cause], self.columns[effect]] = saved + least
        return bits

    @cached_property
    def delays(self) -> dict[int, Delays]:
        """By variable."""
        with_pasts = [j for j, own in self.graph.parents.items() if own and own[-1] >= len(self.places)]
        return {self.columns[node]: self._delays(node) for node in with_pasts}

    def _delays(self, node: int) -> Delays:
        score, parents = self.score, self.graph.parents[node]
        design = score.design(node, parents, self.graph.view(score, node), score.gappy(node, *parents))
        solution = design.solve(np.zeros(len(parents)))
        lags: Delays = {}
        for k in sorted(range(len(parents)), key=lambda k: -np.sum(solution.of_term(k) ** 2)):
            cause = self.columns[parents[k]]
            lags[cause] = (*lags.get(cause, ()), score.table.lags[parents[k]])
        return {cause: own for cause, own in lags.items() if own != (0,)}

    @cached_property
    def leads(self) -> dict[Edge, Lead]:
        found = leads(self.score, self.graph, self.known, self.noise) if self.edges else {}
        return {(self.columns[cause], self.columns[effect]): own for (cause, effect), own in found.items()}

    @property
    def directions(self) -> dict[Edge, Firmness]:
        if self._directions is None:
            self._directions = {edge: self._firmness(edge, lead) for edge, lead in self.leads.items()}
        return self._directions

    def _firmness(self, edge: Edge, lead: Lead) -> Firmness:
        """A direction that prior knowledge decides is settled, however probable the edge is."""
        is_given = bool(np.isinf(lead.bits))
        this_way = 1.0 if is_given else probability.runs_this_way(lead.bits, lead.is_shaky, self.tidiness)
        both = round(self.presence[edge] * this_way, 3)
        return Firmness(lead.margin, is_given or both >= TUNING.firm, lead.doubts, both)

    def probabilities(self) -> Array:
        """By cause and effect. A pair without an edge may have one either way, unless prior knowledge says which."""
        width, columns = self.arranged.width, self.arranged.columns
        is_allowed, there = np.zeros((width, width), dtype=bool), np.zeros((width, width))
        is_allowed[np.ix_(columns, columns)] = ~np.eye(len(columns), dtype=bool)
        for cause, effect in self.known.forbidden_edges:
            is_allowed[self.columns[cause], self.columns[effect]] &= cause >= len(columns)
        if columns:
            there[np.ix_(columns, columns)] = np.minimum(probability.was_missed(self.score.table), TUNING.present)
        for (cause, effect), present in self.presence.items():
            there[cause, effect] = there[effect, cause] = present
        chances = there * is_allowed / np.maximum(is_allowed * 1 + is_allowed.T, 1)
        for (cause, effect), own in self.directions.items():
            other_way = max(self.presence[cause, effect] - (own.probability or 0), 0)
            chances[effect, cause] = other_way * is_allowed[effect, cause]
        for edge, own in self.directions.items():
            chances[edge] = own.probability
        return chances

    @cached_property
    def causal_graph(self) -> nx.DiGraph:
        graph = nx.empty_graph(self.arranged.width, nx.DiGraph)
        graph.add_edges_from(((cause, effect) for effect, own in self.parents.items() for cause in own), lags=(0,))
        for effect, delays in self.delays.items():
            for cause, lags in delays.items():
                graph.add_edge(cause, effect, lags=lags)
        return graph

    def mechanism(self, variable: int, parts: Sequence[int], parents: Nodes) -> Conditional | None:
        """On the search's own curves, if it has the very rows that the search had."""
        if list(parts) != self.parts or self.pasts or variable not in self.places:
            return None
        table, nodes = self.score.table, [self.places[j] for j in (variable, *parents)]
        is_whole = table.with_gaps.isdisjoint(nodes) and not table.layout.is_series
        return mechanism_in(table.among(nodes), parents, self.score.settings) if is_whole else None

    def stretches(self, series: Indices) -> tuple[list[Break], dict[int, Mask]]:
        """The breaks; and by node that has any, its typical rows. Breaks and `series` go by the rows of all parts."""
        if not self.places or not self.arranged.panel.is_in_time:
            return [], {}
        score, graph, origins = self.score, self.graph, self.score.table.panel.origins
        assert origins is not None
        order = list(graph.parents)

        def of_node(node: int) -> Stretches:
            earlier = [other for other in order[: order.index(node)] if other not in self.known.forbidden(node)]
            return find_breaks(score, node, graph.parents[node], earlier, node in graph.departing, series[origins])

        found = each("Looking for breaks", of_node, range(score.table.d))
        breaks = [
            Break(
                int(origins[row]),
                self.columns[node],
                kind,
                amount,
                None if cause is None else self.columns[cause],
                level,
            )
            for own in found
            for row, node, kind, amount, cause, level in own.breaks
        ]
        return breaks, {node: own.typical for node, own in enumerate(found) if own.breaks}

    def changes(self, sensitivity: float, typical: dict[int, Mask]) -> Changes:
        """By part, in rising order, and by each of the data's columns. An episode is judged by its typical rows."""
        columns, back = self.arranged.columns, np.argsort(self.arranged.parts)
        groups = np.zeros((len(back), self.arranged.width), dtype=np.int64)
        if not columns or len(back) == 1:
            return Changes(groups, [()] * len(back), np.zeros(len(back)), np.zeros(len(back)))
        score = self.score
        if typical or self.pasts or score.targets:
            every_row = dict.fromkeys(score.targets, np.ones(score.table.n, dtype=bool))
            score = Score(score.table.with_plain_noise(), score.settings, every_row | typical, score.targets)
        causes = {node: without_cause(score, own, node) for node, own in self.graph.parents.items()}
        found = find_changes(score, causes, sensitivity)
        groups[:, columns] = found.groups[back]
        selected_on = [tuple(sorted(columns[j] for j in found.selected_on[k])) for k in back]
        return Changes(groups, selected_on, found.selection_bits[back], found.change_bits[back])

    def acting(self, variable: int, groups: list[tuple[int, ...]]) -> list[Nodes]:
        """For each group of parts: the causes whose edges are not cut there."""
        causes = self.parents.get(variable, ())
        if not causes or len(groups) == 1:
            return [causes] * len(groups)
        node, episode = self.places[variable], self.score.table.panel.episode
        masks = [np.isin(self.arranged.parts, own)[episode] for own in groups]
        acting = acting_causes(self.score, node, self.graph.parents[node], masks)
        return [tuple(sorted(self.columns[cause] for cause in own)) for own in acting]
