"""Selection and changed mechanisms are rival accounts of how a family's episodes differ. They are compared in bits."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from continent.changes.evidence import Evidence, Yardstick
from continent.changes.selections import Selections, matched_rows, saving_without
from continent.core.network import Array, Indices, Mask
from continent.core.work import each
from continent.search.greedy import Graph, ancestors
from continent.splines.joint import JointCode

# Selected episodes are pooled, and their pool is itself a somewhat biased sample, the more so the harder they were
# selected. So changes must beat selection by this share of what selection saves: in all, and in a single episode.
LEAD = 0.1
LEAD_IN_ONE = 0.5
HOPELESS = 0.2  # selection is not even tried if it saves less than this share of what changes do
OUT_OF_REACH = 0.2  # of what selection saves: the full search does not gain so much on a sketch
FARTHER = 2.0  # an episode that departs so many times as far as another is no yardstick for it
LEAST_MATCHED = 20  # rows; fewer show nothing


class Search(Protocol):
    """`free` says where departures are allowed."""

    code: JointCode

    def sketch(self, free: Mask) -> Graph:
        """A good graph, quickly."""

    def refine(self, free: Mask, start: Graph) -> Graph:
        """The best one."""


@dataclass
class NoSearch:
    """For a graph that stands."""

    code: JointCode
    graph: Graph

    def sketch(self, free: Mask) -> Graph:
        return self.graph

    def refine(self, free: Mask, start: Graph) -> Graph:
        return self.graph


@dataclass(frozen=True)
class Account:
    graph: Graph
    code: JointCode  # its `free` says where departures were allowed
    selected: Mask  # by episode
    credit: Array  # by episode: the bits that its selection saves

    @property
    def bits(self) -> float:
        """With selection's allowance."""
        rows = self.code.graph_bits(self.graph)
        return rows - (1 + LEAD) * self.credit.sum()

    @property
    def departure_savings(self) -> float:
        """Against the same graph with no departure at all."""
        pooled = self.code.with_free(np.zeros_like(self.code.free))
        return pooled.graph_bits(self.graph) - self.code.graph_bits(self.graph)

    @property
    def by_episode(self) -> Array:
        return sum(self.code.episode_bits(node, parents) for node, parents in self.graph.items()) - self.credit


def best_account(search: Search, found: Selections, yardstick: Yardstick) -> Account:
    """Try changes alone; then selection, with the changes that it leaves; then each episode by what suits it."""

    def account(selected: Mask, free: Mask, graph: Graph) -> Account:
        code = search.code.with_free(free)
        return Account(graph, code, selected, _credit(found, selected, graph, code))

    def refined(own: Account, rival: Account | None = None) -> Account:
        if rival and own.bits - rival.bits > OUT_OF_REACH * found.bits.sum():
            return own
        return account(own.selected, own.code.free, search.refine(own.code.free, own.graph))

    everywhere = np.ones_like(search.code.free)
    by_changes = account(np.zeros_like(found.selected), everywhere, search.sketch(everywhere))
    found = _without_plain_changes(found, by_changes)
    if not found.selected.any() or found.bits.sum() < HOPELESS * by_changes.departure_savings:
        return refined(by_changes)

    unselected = everywhere & ~found.selected[:, None]
    by_selection = account(found.selected, unselected, search.sketch(unselected))
    by_changes, by_selection = refined(by_changes, by_selection), refined(by_selection, by_changes)
    changed = _changed_despite_selection(by_selection, found, yardstick)
    if changed.any():
        graphs = by_selection.graph, by_changes.graph
        starts = [account(found.selected, unselected | changed, graph) for graph in graphs]
        by_selection = refined(_best(starts), by_changes)
    best = _best([by_changes, by_selection])

    refuted = by_selection.by_episode - by_changes.by_episode > LEAD_IN_ONE * by_selection.credit
    standing = found.selected & ~refuted & (by_selection.credit > 0)
    if standing.any() and not standing.all():
        standing &= account(standing, ~standing[:, None] | changed, best.graph).credit > 0
    if not standing.any() or (standing == found.selected).all():
        return best
    by_both = account(standing, ~standing[:, None] | changed, best.graph)
    return _best([best, refined(by_both, best)])


def _best(accounts: list[Account]) -> Account:
    return min(accounts, key=lambda own: own.bits)


def _credit(found: Selections, selected: Mask, graph: Graph, code: JointCode) -> Array:
    """A change upstream of the selected variable moves that variable too. What it saves is not credited twice."""
    credit = found.bits * selected
    if not selected.any():
        return credit
    upstream = np.array([_upstream(key, graph) for key in found.key])
    for key in np.unique(found.key[selected]).tolist():
        moved = _departing(code, graph, _upstream(key, graph))
        own = selected & (found.key == key) & ~moved
        if moved.any() and own.any():  # a fair episode looks selected beside those that have changed
            credit[own] = np.minimum(credit, saving_without(moved, key, found, code.panel))[own]
    shared = code.free & upstream & selected[:, None]
    for node in np.flatnonzero(shared.any(axis=0)).tolist():
        credit -= shared[:, node] * code.departure_savings(node, graph[node])
    return np.maximum(credit, 0)


def _changed_despite_selection(account: Account, found: Selections, yardstick: Yardstick) -> Mask:
    """By episode and variable: does it differ even from other rows with the same values of the selected variable?"""
    panel = account.code.panel

    def match(episode: int, left_out: Mask) -> tuple[Indices, Indices]:
        values, is_own = found.values[:, found.key[episode]], panel.episode == episode
        return matched_rows(values, np.flatnonzero(is_own), np.flatnonzero(~is_own & ~left_out[panel.episode]))

    nobody = np.zeros_like(account.selected)
    matches = {episode: match(episode, nobody) for episode in np.flatnonzero(account.selected).tolist()}

    def by_episode(node: int) -> Array:
        code, parents, bits = account.code, account.graph[node], np.zeros(len(nobody))
        if not code.can_fit(node, parents):
            return bits
        evidence = Evidence(code, node, parents, yardstick)
        for episode, rows in matches.items():
            bits[episode] = _between(evidence, *rows)
        if (bits > 0).any():  # it may differ only from those that have changed, so look again without the farthest
            distances = code.with_free(np.ones_like(code.free)).departure_savings(node, parents) / panel.sizes
            for episode in np.flatnonzero(bits > 0).tolist():
                bits[episode] = _between(evidence, *match(episode, distances > FARTHER * distances[episode]))
        return bits

    bits = np.transpose(each("Testing the selection", by_episode, sorted(account.graph)))
    changed = bits > 0
    for episode in matches:
        # At a given value of the selected variable, its causes make up for each other. So one change shows in all.
        upstream = _upstream(found.key[episode], account.graph)
        changed[episode] &= ~upstream | (bits[episode] == bits[episode, upstream].max())
    return changed


def _without_plain_changes(found: Selections, account: Account) -> Selections:
    """Selection on an effect moves its causes too. If a single effect's change says it all, there is no selection."""
    bits, graph = found.bits.copy(), account.graph
    for key in np.unique(found.key[found.selected]).tolist():
        upstream = np.flatnonzero(_upstream(key, graph)).tolist()
        departing = [node for node in upstream if account.code.departs(node, graph[node]).any()]
        if len(departing) == 1 and graph[departing[0]]:
            bits[found.key == key] = 0
    return found._replace(bits=bits)


def _departing(code: JointCode, graph: Graph, nodes: Mask) -> Mask:
    """By episode: does it depart from the usual mechanism of any of these?"""
    free = np.flatnonzero(nodes & code.free.any(axis=0)).tolist()
    return np.any([np.zeros(len(code.free), dtype=bool), *(code.departs(node, graph[node]) for node in free)], axis=0)


def _between(evidence: Evidence, own: Indices, others: Indices) -> float:
    sides = evidence.moments(own), evidence.moments(others)
    return evidence.between(*sides).bits if min(side.n for side in sides) >= LEAST_MATCHED else 0.0


def _upstream(key: int, graph: Graph) -> Mask:
    """The variables whose mechanisms look different under selection on this key. A score involves them all."""
    if key not in graph:
        return np.ones(len(graph), dtype=bool)
    return np.isin(np.arange(len(graph)), [key, *ancestors(key, graph)])
