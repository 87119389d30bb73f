"""Selection and changed mechanisms are rival accounts of how a family's episodes differ. They are compared in bits."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from continent.changes.evidence import Evidence, Yardstick
from continent.changes.selections import Selections, matched_rows
from continent.core.network import Array, Mask
from continent.search.greedy import Graph, ancestors
from continent.splines.joint import JointCode

# Each is told where departures are allowed, and gives a graph with the score that it is to be judged by.
Sketch = Callable[[Mask], tuple[Graph, JointCode]]  # quickly
Refine = Callable[[Mask, Graph], tuple[Graph, JointCode]]  # the best one, from a start

# Selected episodes are pooled, and their pool is itself a somewhat biased sample, the more so the harder they were
# selected. So changes must beat selection by this share of what selection saves: in all, and in a single episode.
LEAD = 0.1
LEAD_IN_ONE = 0.5
HOPELESS = 0.2  # selection is not even tried if it saves less than this share of what changes do
OUT_OF_REACH = 0.2  # of what selection saves: the full search does not gain so much on a sketch
LEAST_MATCHED = 20  # rows; fewer show nothing


@dataclass(frozen=True)
class Account:
    graph: Graph
    code: JointCode  # its `free` says where departures were allowed
    selected: Mask  # by episode
    credit: Array  # by episode: the bits that its selection saves

    @property
    def bits(self) -> float:
        """With selection's allowance."""
        rows = sum(self.code.bits(node, parents) for node, parents in self.graph.items())
        return rows - (1 + LEAD) * self.credit.sum()

    @property
    def departure_savings(self) -> float:
        """Against the same graph with no departure at all."""
        pooled = self.code.with_free(np.zeros_like(self.code.free))
        return sum(pooled.bits(node, parents) - self.code.bits(node, parents) for node, parents in self.graph.items())

    @property
    def by_episode(self) -> Array:
        return sum(self.code.episode_bits(node, parents) for node, parents in self.graph.items()) - self.credit


def best_account(sketch: Sketch, refine: Refine, found: Selections, yardstick: Yardstick) -> Account:
    """Try changes alone; then selection, with the changes that it leaves; then each episode by what suits it."""
    count, d = len(found.key), len(found.weights)

    def account(selected: Mask, changed: Mask, start: Account | None) -> Account:
        free = ~selected[:, None] | changed
        graph, code = refine(free, start.graph) if start else sketch(free)
        return Account(graph, code, selected, _credit(found, selected, graph, code))

    nobody, nowhere = np.zeros(count, dtype=bool), np.zeros((count, d), dtype=bool)
    by_changes = account(nobody, nowhere, None)
    if not found.selected.any() or found.bits.sum() < HOPELESS * by_changes.departure_savings:
        return account(nobody, nowhere, by_changes)

    by_selection = account(found.selected, nowhere, None)
    lead = (by_changes.bits - by_selection.bits) / found.bits.sum()
    if lead < OUT_OF_REACH:
        by_changes = account(nobody, nowhere, by_changes)
    if lead > -OUT_OF_REACH:
        by_selection = account(found.selected, nowhere, by_selection)
    changed = _changed_despite_selection(by_selection, found, yardstick)
    if changed.any():
        by_selection = account(found.selected, changed, by_selection)
    accounts = [by_changes, by_selection]

    refuted = by_selection.by_episode - by_changes.by_episode > LEAD_IN_ONE * by_selection.credit
    standing = found.selected & ~refuted & (by_selection.credit > 0)
    if standing.any() and (standing != found.selected).any():
        accounts.append(account(standing, changed, min(accounts, key=lambda own: own.bits)))
    return min(accounts, key=lambda own: own.bits)


def _credit(found: Selections, selected: Mask, graph: Graph, code: JointCode) -> Array:
    """A change upstream of the selected variable moves that variable too. What it saves is not credited twice."""
    credit = found.bits * selected
    upstream = np.array([_upstream(key, graph) for key in found.key])
    shared = code.free & upstream & selected[:, None]
    for node in np.flatnonzero(shared.any(axis=0)).tolist():
        credit -= shared[:, node] * code.departure_savings(node, graph[node])
    return np.maximum(credit, 0)


def _changed_despite_selection(account: Account, found: Selections, yardstick: Yardstick) -> Mask:
    """By episode and variable: does it differ even from other rows with the same values of the selected variable?"""
    panel = account.code.panel
    matches = {}
    for episode in np.flatnonzero(account.selected):
        values, is_own = found.values[:, found.key[episode]], panel.episode == episode
        matches[episode] = matched_rows(values, np.flatnonzero(is_own), np.flatnonzero(~is_own))

    bits = np.zeros(panel.varied.shape)
    for node, parents in account.graph.items():
        if not account.code.can_fit(node, parents):
            continue
        evidence = Evidence(account.code, node, parents, yardstick)
        for episode, (own, others) in matches.items():
            sides = evidence.moments(own), evidence.moments(others)
            if min(side.n for side in sides) >= LEAST_MATCHED:
                bits[episode, node] = evidence.between(*sides).bits

    changed = bits > 0
    for episode in matches:
        # At a given value of the selected variable, its causes make up for each other. So one change shows in all.
        upstream = _upstream(found.key[episode], account.graph)
        changed[episode] &= ~upstream | (bits[episode] == bits[episode, upstream].max())
    return changed


def _upstream(key: int, graph: Graph) -> Mask:
    """The variables whose mechanisms look different under selection on this key. A score involves them all."""
    if key not in graph:
        return np.ones(len(graph), dtype=bool)
    return np.isin(np.arange(len(graph)), [key, *ancestors(key, graph)])
