"""The graphs near a given one that turn one of its edges round."""

from collections.abc import Iterator
from itertools import combinations

import networkx as nx

from continent.core.network import Parents

Edges = set[tuple[int, int]]


def rivals(graph: nx.DiGraph, cause: int, effect: int) -> Iterator[dict[int, Parents]]:
    """The same skeleton under other orders; also with the two ends sharing their parents, which hides a collider."""
    for order in _turning_orders(graph, cause, effect):
        before = {node: frozenset(order[:place]) for place, node in enumerate(order)}
        parents = {node: before[node].intersection(nx.all_neighbors(graph, node)) for node in order}
        yield parents
        shared = parents[cause] | parents[effect]
        yield parents | {end: shared & before[end] for end in (cause, effect)}


def _turning_orders(graph: nx.DiGraph, cause: int, effect: int) -> Iterator[list[int]]:
    """The effect moved up before the cause; the cause moved down after the effect; and one that keeps all colliders."""
    order = list(nx.topological_sort(graph))
    above_effect = nx.ancestors(graph, effect) - {cause}
    below_cause = nx.descendants(graph, cause)
    first = [node for node in order if node in above_effect and node not in below_cause]
    between = [node for node in order if node in above_effect and node in below_cause]
    last = [node for node in order if node not in above_effect and node not in (cause, effect)]
    yield [*first, effect, cause, *between, *last]
    yield [*first, *between, effect, cause, *last]
    if equivalent := _equivalent_order(graph, order, cause, effect):
        yield equivalent


def _equivalent_order(graph: nx.DiGraph, order: list[int], cause: int, effect: int) -> list[int] | None:
    """An order that turns the edge and keeps all colliders, if there is one (Dor and Tarsi, 1992)."""
    skeleton = graph.to_undirected()
    fixed = _collider_edges(graph)
    if (cause, effect) in fixed:
        return None
    fixed.add((effect, cause))
    found: list[int] = []
    while skeleton:
        candidates = (node for node in reversed(order) if node in skeleton and _may_come_last(node, skeleton, fixed))
        last = next(candidates, None)
        if last is None:
            return None
        found.insert(0, last)
        skeleton.remove_node(last)
    return found


def _collider_edges(graph: nx.DiGraph) -> Edges:
    edges: Edges = set()
    for child in graph:
        for a, b in combinations(graph.pred[child], 2):
            if not graph.has_edge(a, b) and not graph.has_edge(b, a):
                edges |= {(a, child), (b, child)}
    return edges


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
