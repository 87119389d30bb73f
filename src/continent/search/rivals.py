"""The graphs near a given one that turn one of its edges round."""

from collections.abc import Iterator

import networkx as nx

from continent.core.knowledge import Constraints
from continent.core.network import Parents

Graph = dict[int, Parents]
Edges = set[tuple[int, int]]


class Rivals:
    """Of one graph. Each rival is given by the nodes whose parents change."""

    def __init__(self, digraph: nx.DiGraph) -> None:
        self.digraph = digraph
        self.place = {node: place for place, node in enumerate(nx.topological_sort(digraph))}
        self.parents = {node: frozenset(digraph.pred[node]) for node in digraph}
        self.ancestors: dict[int, Parents] = {}
        for node in self.place:
            self.ancestors[node] = self.parents[node].union(*(self.ancestors[own] for own in self.parents[node]))
        self.reversible = self._reversible()

    def allowed(self, cause: int, effect: int, known: Constraints) -> list[Graph]:
        """Those that turn this edge, and that obey the prior knowledge."""

        def obeys(node: int, parents: Parents) -> bool:
            return known.required(node) & self.parents[node] <= parents and not parents & known.forbidden(node)

        return [rival for rival in self.turning(cause, effect) if all(obeys(*own) for own in rival.items())]

    def turning(self, cause: int, effect: int) -> Iterator[Graph]:
        """The same skeleton under other orders; also with both ends sharing their parents, which hides a collider."""
        for order in self._turning_orders(cause, effect):
            parents = self._reordered(order)
            yield self._changed(parents)
            shared = parents[cause] | parents[effect]
            yield self._changed(parents | {end: shared - {*order[order.index(end) :]} for end in (cause, effect)})

    def _turning_orders(self, cause: int, effect: int) -> Iterator[list[int]]:
        """The effect moved up before the cause; the cause moved down after the effect; and one that keeps colliders.

        Each lists only the nodes that take other places among themselves.
        """
        on_a_path = (node for node in self.ancestors[effect] if cause in self.ancestors[node])
        between = sorted(on_a_path, key=self.place.__getitem__)
        yield [effect, cause, *between]
        if between:
            yield [*between, effect, cause]
        if self.reversible.has_edge(cause, effect) and (equivalent := self._equivalent_order(cause, effect)):
            yield equivalent

    def _reordered(self, order: list[int]) -> Graph:
        parents = {}
        for place, node in enumerate(order):
            earlier_neighbours = set(order[:place]).intersection(nx.all_neighbors(self.digraph, node))
            parents[node] = self.parents[node].difference(order) | earlier_neighbours
        return parents

    def _changed(self, parents: Graph) -> Graph:
        return {node: own for node, own in parents.items() if own != self.parents[node]}

    def _equivalent_order(self, cause: int, effect: int) -> list[int] | None:
        """An order that turns the edge and keeps all colliders, if there is one (Dor and Tarsi, 1992)."""
        latest_first = sorted([effect, *nx.ancestors(self.reversible, effect)], key=lambda node: -self.place[node])
        skeleton = nx.Graph(self.reversible.subgraph(latest_first))
        fixed = {(effect, cause)}
        found: list[int] = []
        while skeleton:
            candidates = (node for node in latest_first if node in skeleton and _may_come_last(node, skeleton, fixed))
            last = next(candidates, None)
            if last is None:
                return None
            found.insert(0, last)
            skeleton.remove_node(last)
        return found

    def _reversible(self) -> nx.DiGraph:
        """The edges that some graph with the same independences has the other way round (Chickering, 1995)."""
        reversible = nx.DiGraph()
        compelled = dict(self.parents)
        for node in self.place:
            if not (parents := self.parents[node]):
                continue
            last = max(parents, key=self.place.__getitem__)
            if compelled[last] <= parents and parents - {last} <= self.parents[last]:
                compelled[node] = compelled[last]
                reversible.add_edges_from((cause, node) for cause in sorted(parents - compelled[node]))
        return reversible


def _may_come_last(node: int, skeleton: nx.Graph, fixed: Edges) -> bool:
    """Can all its edges point at it, without turning a fixed one or making a new collider?"""
    neighbours = set(skeleton[node])
    for other in neighbours:
        if (node, other) in fixed:
            return False
        is_free = (other, node) not in fixed
        if is_free and not neighbours <= {other, *skeleton[other]}:
            return False
    return True
