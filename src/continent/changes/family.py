"""One network for a family of episodes: its graph, which mechanism holds where, and why."""

from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from continent.changes.accounts import Account, NoSearch, best_account
from continent.changes.evidence import Evidence, Kind, Yardstick
from continent.changes.groups import groups_of
from continent.changes.selections import Selections, selections
from continent.core.network import Array, Indices, Mask, Parents
from continent.core.panel import Panel
from continent.core.work import each
from continent.search.climb import as_digraph
from continent.search.greedy import Graph
from continent.search.rivals import Rivals
from continent.splines import Splines
from continent.splines.filling import standardised
from continent.splines.joint import JointCode
from continent.splines.panel_search import PanelSearch, joint_code
from continent.splines.weighing import Weighing

PART_OF_SCORE = 0.3  # a variable with this share of the greatest weight in a linear score is named as part of it


@dataclass(frozen=True)
class Findings:
    """By the table's own column numbers. A column that is constant in the family is not in the graph."""

    graph: Graph
    changes: Indices  # by episode and column: which mechanism holds there; 0 is the usual one
    kinds: dict[tuple[int, int], Kind]  # by column and number of a mechanism: how it differs from the usual one
    free: Mask  # by episode and column: was it allowed to depart?
    selected_on: list[list[int]]  # by episode: no column, one, or those of a linear score
    selection_bits: Array  # by episode: what selection would save, as its only explanation
    change_bits: Array  # and what changed mechanisms would
    row_worth: float  # in independent rows, for the effect whose rows depend on each other most


class _Changes(NamedTuple):
    """One variable's part of the findings."""

    numbers: Indices
    kinds: list[Kind]
    bits: Array
    row_worth: float


class Family:
    """The methods take and return the table's own column numbers."""

    def __init__(self, panel: Panel, learner: Splines, sensitivity: float, known: Findings | Graph | None) -> None:
        """The findings from an earlier look at the same panel spare all the work, and a graph spares the search."""
        self.whole, self.learner = panel, learner
        self.yardstick = Yardstick(learner.min_effect, sensitivity)
        self.form, self.panel = standardised(panel)
        self.known = learner.constraints.among(self.form.columns)
        self.findings = known if isinstance(known, Findings) else self._explain(known)

    def bits(self, node: int, parents: Parents) -> float:
        """The local score that chose the graph."""
        return self.code.bits(self.form.place[node], self.form.places(parents))

    def saving(self, cause: int, effect: int) -> float:
        """Against the same graph without this edge."""
        return self.weighing.saving(
            self.form.place[effect], self.graph[self.form.place[effect]], self.form.place[cause]
        )

    @cached_property
    def graph(self) -> Graph:
        """By the places in the standardised panel."""
        return self._in_places(self.findings.graph)

    @cached_property
    def rivals(self) -> Rivals:
        return Rivals(as_digraph(self.graph))

    @cached_property
    def weighing(self) -> Weighing:
        return Weighing(self.code)

    @cached_property
    def code(self) -> JointCode:
        return joint_code(self.panel, self.learner).with_free(self.findings.free[:, self.form.columns])

    def _in_places(self, graph: Graph) -> Graph:
        varying = self.form.place.keys()
        return {k: self.form.places(graph.get(j, frozenset()) & varying) for j, k in self.form.place.items()}

    def _searched(self, found: Selections) -> Account:
        """The last step of the search may find an edge that shows a selection to be a change after all."""
        search = PanelSearch(self.panel, self.learner, self.known)
        account = best_account(search, found, self.yardstick)
        climbed = search.climbed(account.graph, account.code)
        if climbed != account.graph and account.selected.any():
            free, account = account.code.free, best_account(NoSearch(search.code, climbed), found, self.yardstick)
            if (account.code.free != free).any():
                climbed = search.climbed(climbed, account.code)
        return replace(account, graph=climbed)

    def _account_under(self, graph: Graph, found: Selections) -> Account:
        return best_account(NoSearch(joint_code(self.panel, self.learner), graph), found, self.yardstick)

    def _explain(self, graph: Graph | None) -> Findings:
        count, d = self.whole.varied.shape
        changes, free = np.zeros((count, d), dtype=np.int64), np.ones((count, d), dtype=bool)
        kinds: dict[tuple[int, int], Kind] = {}
        change_bits, row_worth = np.zeros(count), 1.0
        if not self.form.columns:
            return Findings({}, changes, kinds, free, [[]] * count, np.zeros(count), change_bits, row_worth)

        found = selections(self.panel)
        account = self._searched(found) if graph is None else self._account_under(self._in_places(graph), found)
        self.code = account.code
        free[:, self.form.columns] = account.code.free
        nodes = [node for node, parents in account.graph.items() if count > 1 and self.code.can_fit(node, parents)]
        for node, own in zip(nodes, each("Mapping changes", partial(self._changes, account, found), nodes)):
            column = self.form.columns[node]
            changes[:, column] = own.numbers
            kinds |= {(column, number): kind for number, kind in enumerate(own.kinds, 1)}
            change_bits += own.bits
            row_worth = min(row_worth, own.row_worth)
        selected_on = [self._named(found, key) if own else [] for key, own in zip(found.key, account.selected)]
        graph = self.form.in_table_columns(account.graph)
        return Findings(graph, changes, kinds, free, selected_on, found.bits, change_bits, row_worth)

    def _changes(self, account: Account, found: Selections, node: int) -> _Changes:
        parents = account.graph[node]
        evidence = Evidence(account.code, node, parents, self.yardstick)
        numbers = groups_of(evidence, _bound(account, found, node))
        kinds = [evidence.kind(numbers == own, numbers == 0) for own in range(1, numbers.max() + 1)]
        return _Changes(numbers, kinds, evidence.against_usual(numbers == 0), evidence.row_worth if parents else 1.0)

    def _named(self, found: Selections, key: int) -> list[int]:
        is_score = key == len(self.form.columns)
        nodes = np.flatnonzero(np.abs(found.weights) > PART_OF_SCORE).tolist() if is_score else [key]
        return sorted(self.form.columns[node] for node in nodes)


def _bound(account: Account, found: Selections, node: int) -> Mask:
    """The episodes that selection explains. But selection on a root cannot be told from a change of that root."""
    is_selected_root = (found.key == node) & (not account.graph[node])
    return ~account.code.free[:, node] & ~is_selected_root
