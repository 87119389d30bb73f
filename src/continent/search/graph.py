"""The graph with the fewest bits, as far as the search can find it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from continent.core.knowledge import Constraints
from continent.core.tuning import TUNING
from continent.core.work import each
from continent.model.parents import Chooser, mask_of, without
from continent.model.score import Nodes, Score, View
from continent.search.hints import hinted
from continent.search.neighbours import neighbours
from continent.search.order import Objective, Order, descend, kicked


@dataclass(frozen=True)
class Graph:
    parents: dict[int, Nodes]  # in causal order
    departing: frozenset[int]  # the variables after the episode, whose mechanisms may depart

    def edges(self, score: Score) -> list[tuple[int, int]]:
        """One for each cause and effect, whatever its delays. A variable's own past is none."""
        pairs = ((score.table.sources[parent], node) for node, own in self.parents.items() for parent in own)
        return [(cause, effect) for cause, effect in dict.fromkeys(pairs) if cause != effect]

    def view(self, score: Score, node: int) -> View:
        return score.best_view(node, self.parents[node], node in self.departing)


def find_graph(score: Score, known: Constraints, pasts: Sequence[Sequence[int]] = ()) -> Graph:
    """By variable: the `pasts` that are likely to be among its parents."""
    chooser = Chooser(score, known, neighbours(score, known, pasts))
    search = _Search(chooser, known)
    order = search.by_full_score(search.by_rough_score().nodes)

    graph = _graph_of(order, chooser.episode)
    fresh = list(graph.parents)  # those whose parents are new
    while fresh:
        hints = hinted(score, graph.parents, {node: graph.view(score, node) for node in fresh}, known)
        if not chooser.hint(hints, graph.parents):
            break
        order = search.again(order)
        before, graph = graph, _graph_of(order, chooser.episode)
        fresh = [node for node, parents in graph.parents.items() if parents != before.parents[node]]

    pruned = each("Pruning", lambda node: _pruned(score, graph, node, known), graph.parents)
    return Graph(dict(zip(graph.parents, pruned)), graph.departing)


def rough_graph(chooser: Chooser) -> Graph:
    """From the Gram matrix alone, and from one start."""
    nodes = list(range(chooser.score.table.d))
    return _graph_of(descend(Order(nodes, _Search(chooser, Constraints()).rough)), chooser.episode)


class _Search:
    def __init__(self, chooser: Chooser, known: Constraints) -> None:
        self.chooser, self.known, self.episode = chooser, known, chooser.episode
        self.rng = np.random.default_rng(0)
        self.price = max(chooser.score.term_prices)
        self.table = chooser.score.table
        self.rough = Objective(chooser.rough, chooser.rough, np.inf, chooser.near)
        slack = TUNING.slack * self.table.n + self.price
        self.full = Objective(chooser.full, chooser.rough, slack, chooser.near, cache(chooser.at_stake))

    def by_rough_score(self) -> Order:
        def start() -> Order:
            return self._settled(Order(self._shuffled(), self.rough))

        if self.table.width == self.table.d:
            return self._restarted(start(), start)
        # Pasts can stand in for autocorrelated noise, at a price for each parent. That hides some good orders.
        best = self.chooser.rough_without_pasts
        without = self._settled(Order(self._shuffled(), Objective(best, best, np.inf, self.chooser.near)))
        return self._restarted(self._settled(Order(without.nodes, self.rough)), start)

    def by_full_score(self, nodes: list[int]) -> Order:
        """The episode is one more node. It starts in the last place, where no mechanism departs."""
        return self._settled(Order([*nodes, self.episode] if self.chooser.score.has_episodes else nodes, self.full))

    def again(self, order: Order) -> Order:
        """With new hints. One may pay only where its child departs, so the episode gets a start in the first place."""
        orders = [descend(Order(order.nodes, self.full))]
        fixed = orders[0].nodes[: orders[0].places.get(self.episode, 0)]  # these cannot depart
        if any(self._has_idle_hint(orders[0], node) for node in fixed):
            orders.append(descend(self._with_episode_first([j for j in orders[0].nodes if j != self.episode])))
        return min(orders, key=lambda own: own.bits)

    def _with_episode_first(self, variables: list[int]) -> Order:
        return descend(Order([self.episode, *variables], self.full), fixed=self.episode)

    def _has_idle_hint(self, order: Order, node: int) -> bool:
        """One that it would not take, even if that came before it."""
        hints = self.chooser.hints[node]
        return not set(hints) <= set(self.chooser.full(node, order.before[node] | mask_of(hints)).parents)

    def _settled(self, order: Order) -> Order:
        descend(order)
        return kicked(order, TUNING.reach * self.price, self.rng) if self._is_small(order) else order

    def _restarted(self, best: Order, start: Callable[[], Order]) -> Order:
        for _ in range(TUNING.starts if self._is_small(best) else 0):
            other = start()
            is_alike = abs(other.bits - best.bits) < TUNING.same_end * self.price
            best = other if other.bits < best.bits else best
            if is_alike:
                break
        return best

    def _is_small(self, order: Order) -> bool:
        is_cheap = order.objective is not self.full or self.table.n * self.table.d <= TUNING.restarted_values
        return is_cheap and self.table.d <= TUNING.restarted

    def _shuffled(self) -> list[int]:
        return self.known.allowed_order(self.rng.permutation(self.table.d).tolist())


def _graph_of(order: Order, episode: int) -> Graph:
    variables = [node for node in order.nodes if node != episode]
    departing = frozenset(node for node in variables if order.before[node] >> episode)
    return Graph({node: order.accounts[node].parents for node in variables}, departing)


def _pruned(score: Score, graph: Graph, node: int, known: Constraints) -> Nodes:
    """Drop parents, the most useless first, for as long as that saves bits."""
    parents, view = graph.parents[node], graph.view(score, node)
    while optional := [parent for parent in parents if parent not in known.required(node)]:
        fewer = {without(parents, parent): _surcharge(score, node, parents, parent) for parent in optional}
        bits, best = min((score.bits_in(view, node, own, parents) - spared, own) for own, spared in fewer.items())
        if bits >= score.bits_in(view, node, parents):
            break
        parents = best
    return parents


def _surcharge(score: Score, node: int, parents: Nodes, parent: int) -> float:
    """Beside its own delays, a cause in the same row is one more term and no edge, so no probability will judge it."""
    has_delays = parent in (score.table.sources[other] for other in parents if other != parent)
    return score.term_prices[node] - score.edge_prices[node] if has_delays else 0.0
