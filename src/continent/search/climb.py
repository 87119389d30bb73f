"""The last step of a search: take the best nearby graph, again and again, until none is better."""

from collections.abc import Callable, Iterator
from functools import partial

import networkx as nx

from continent.core.knowledge import Constraints
from continent.core.network import Parents
from continent.core.work import each
from continent.search.greedy import Graph
from continent.search.order import Loss
from continent.search.rivals import Rivals

TIE = 0.05  # bits; less is only rounding

# Given a node, its parents and the variables that are barred: further parents that might pay, alone or in pairs.
Suggest = Callable[[int, Parents, Parents], list[Parents]]


def climb(graph: Graph, loss: Loss, suggest: Suggest, known: Constraints) -> Graph:
    """The result lists its nodes in causal order. Moves at different nodes are made in one round, the best first."""
    seen = set()
    while (key := frozenset(graph.items())) not in seen:  # with gaps, comparisons are on other rows, and may go round
        seen.add(key)
        weigh = partial(_weighed_moves, Rivals(as_digraph(graph)), loss, suggest, known)
        weighed = [pair for own in each("Trying nearby graphs", weigh, graph) for pair in own]
        moved: set[int] = set()
        for bits, move in sorted(weighed, key=lambda pair: round(pair[0], 2)):
            if bits < -TIE and not moved & move.keys() and nx.is_directed_acyclic_graph(as_digraph(graph | move)):
                graph = graph | move
                moved |= move.keys()
    return {node: graph[node] for node in nx.lexicographical_topological_sort(as_digraph(graph))}


def turned(rivals: Rivals, cause: int, effect: int, known: Constraints) -> Iterator[Graph]:
    """The nearby graphs that turn an edge round, and that the prior knowledge allows."""
    for move in rivals.turning(cause, effect):
        if all(_is_allowed(node, parents, rivals.parents, known) for node, parents in move.items()):
            yield move


def as_digraph(graph: Graph) -> nx.DiGraph:
    digraph = nx.DiGraph()
    digraph.add_nodes_from(sorted(graph))
    digraph.add_edges_from((cause, effect) for effect in sorted(graph) for cause in sorted(graph[effect]))
    return digraph


def _weighed_moves(
    rivals: Rivals, loss: Loss, suggest: Suggest, known: Constraints, node: int
) -> list[tuple[float, Graph]]:
    """Those that add, drop or turn an edge into this node."""
    parents = rivals.parents[node]
    barred = nx.descendants(rivals.digraph, node) | known.forbidden(node)
    moves = [{node: parents | more} for more in suggest(node, parents, frozenset(barred))]
    for cause in sorted(parents - known.required(node)):
        moves += [{node: parents - {cause}}, *turned(rivals, cause, node, known)]
    return [(loss(rivals.parents, move), move) for move in moves]


def _is_allowed(node: int, parents: Parents, graph: Graph, known: Constraints) -> bool:
    return known.required(node) & graph[node] <= parents and not parents & known.forbidden(node)
