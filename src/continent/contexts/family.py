"""One network for a family of episodes: its graph, which mechanism holds where, and why."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from continent.contexts.accounts import Account, Search, best_account
from continent.contexts.evidence import Evidence, Yardstick
from continent.contexts.groups import groups_of
from continent.contexts.selections import Selections, selections
from continent.core.network import Array, Indices, Mask, Parents
from continent.core.panel import Panel
from continent.search.greedy import Graph
from continent.splines import Splines
from continent.splines.joint import JointCode
from continent.splines.panel_search import PanelSearch, joint_code
from continent.splines.standardised import Standardised

PART_OF_SCORE = 0.3  # a variable with this share of the greatest weight in a linear score is named as part of it


@dataclass(frozen=True)
class Findings:
    """By the table's own column numbers. A column that is constant in the family is not in the graph."""

    graph: Graph
    changes: Indices  # by episode and column: which mechanism holds there; 0 is the usual one
    free: Mask  # by episode and column: was it allowed to depart?
    selected_on: list[list[int]]  # by episode: no column, one, or those of a linear score
    selection_bits: Array  # by episode: what selection would save, as its only explanation
    change_bits: Array  # and what changed mechanisms would
    surety: Array  # by episode: how many independent rows it is worth, for the variable where that is least


class Family:
    """The methods take and return the table's own column numbers."""

    def __init__(self, panel: Panel, learner: Splines, sensitivity: float, findings: Findings | None = None) -> None:
        """`findings` from an earlier look at the same panel spare the search."""
        self.whole, self.learner = panel, learner
        self.yardstick = Yardstick(learner.min_effect, sensitivity)
        self.form = Standardised(panel.rows)
        self.panel = Panel(self.form.table, panel.episode, panel.follows)
        self._findings = findings

    @property
    def findings(self) -> Findings:
        if self._findings is None:
            known = self.learner.constraints.among(self.form.columns)
            self._findings = self._explain(lambda: PanelSearch(self.panel, self.learner, known).search)
        return self._findings

    def under(self, graph: Graph) -> Findings:
        """The findings if this is the graph. A column that it lacks is a root."""
        parents = {node: self.form.places(graph.get(j, frozenset())) for j, node in self.form.place.items()}

        def search() -> Search:
            code = joint_code(self.panel, self.learner)
            return lambda free, start: (parents, code.with_free(free))

        return self._explain(search)

    def bits(self, node: int, parents: Parents) -> float:
        """The local score that chose the graph."""
        return self.code.bits(self.form.place[node], self.form.places(parents))

    @cached_property
    def code(self) -> JointCode:
        return joint_code(self.panel, self.learner).with_free(self.findings.free[:, self.form.columns])

    def _explain(self, make_search: Callable[[], Search]) -> Findings:
        count, d = self.whole.varied.shape
        changes, free = np.zeros((count, d), dtype=np.int64), np.ones((count, d), dtype=bool)
        change_bits, surety = np.zeros(count), self.whole.sizes.astype(float)
        if not self.form.columns:
            return Findings({}, changes, free, [[] for _ in range(count)], np.zeros(count), change_bits, surety)

        found = selections(self.panel)
        account = best_account(make_search(), found, self.yardstick)
        free[:, self.form.columns] = account.code.free
        for node in np.flatnonzero(self.panel.varied.any(axis=0) & (count > 1)).tolist():
            evidence = Evidence(account.code, node, account.graph[node], self.yardstick)
            numbers = changes[:, self.form.columns[node]] = groups_of(evidence, _bound(account, found, node))
            change_bits += evidence.against_usual(numbers == 0)
            surety = np.minimum(surety, self.whole.sizes * evidence.row_worth)
        selected_on = [self._named(found, key) if own else [] for key, own in zip(found.key, account.selected)]
        graph = self.form.in_table_columns(account.graph)
        return Findings(graph, changes, free, selected_on, found.bits, change_bits, surety)

    def _named(self, found: Selections, key: int) -> list[int]:
        is_score = key == len(self.form.columns)
        nodes = np.flatnonzero(np.abs(found.weights) > PART_OF_SCORE) if is_score else [key]
        return sorted(self.form.columns[node] for node in nodes)


def _bound(account: Account, found: Selections, node: int) -> Mask:
    """The episodes that selection explains. But selection on a root cannot be told from a change of that root."""
    is_selected_root = (found.key == node) & (not account.graph[node])
    return ~account.code.free[:, node] & ~is_selected_root
