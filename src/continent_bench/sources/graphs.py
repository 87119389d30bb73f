"""The kinds of random graph. Each is drawn in causal order, and then given a random column order."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from continent_bench.answers import Graph

MAX_EDGE_PROBABILITY = 0.5  # or else small graphs would be complete
LEAST_NON_ROOTS = 2  # two different interventions need two


def _erdos_renyi(d: int, edges_per_node: float, rng: Generator) -> Graph:
    probability = min(2 * edges_per_node / (d - 1), MAX_EDGE_PROBABILITY)
    return np.triu(rng.random((d, d)) < probability, 1)


def _scale_free(d: int, edges_per_node: float, rng: Generator) -> Graph:
    """Barabási and Albert's: a new node picks its parents in proportion to their edges, so hubs have many children."""
    graph = np.zeros((d, d), dtype=bool)
    degrees = np.zeros(d)
    for node in range(1, d):
        count = min(int(edges_per_node + rng.random()), node)  # rounded at random, so that a fraction holds on average
        weights = np.maximum(degrees[:node], 1)  # a node without edges has a chance too
        parents = rng.choice(node, count, replace=False, p=weights / weights.sum())
        graph[parents, node] = True
        degrees[parents] += 1
        degrees[node] = count
    return graph


GRAPHS: dict[str, Callable[[int, float, Generator], Graph]] = {"erdos_renyi": _erdos_renyi, "scale_free": _scale_free}


def random_graph(kind: str, d: int, edges_per_node: float, rng: Generator) -> tuple[Graph, list[int]]:
    """Also its nodes in causal order."""
    ordered = np.zeros((d, d), dtype=bool)
    while ordered.any(axis=0).sum() < LEAST_NON_ROOTS:
        ordered = GRAPHS[kind](d, edges_per_node, rng)
    ranks = rng.permutation(d)  # each column's place in the causal order
    return ordered[np.ix_(ranks, ranks)], np.argsort(ranks).tolist()
