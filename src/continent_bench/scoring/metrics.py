"""Distances between a true DAG and a predicted graph, which may have cycles and undirected edges."""

import gadjid
import numpy as np
from numpy.random import Generator

from continent_bench.answers import Graph


def scores(truth: Graph, graph: Graph) -> dict[str, float]:
    """The three metrics as the figures show them. The extension's seed follows from the two graphs alone."""
    ordered_pairs = len(truth) * (len(truth) - 1)
    rng = np.random.default_rng(np.packbits([truth, graph]))
    return {
        "shd_norm": 2 * shd(truth, graph) / ordered_pairs,
        "sid_norm": sid(truth, graph, rng) / ordered_pairs,
        "f1": f1(truth, graph),
    }


def shd(truth: Graph, graph: Graph) -> int:
    """The pairs of variables whose edge differs. A reversal counts once."""
    differs = truth != graph
    differs_either_way = differs | differs.T
    return int(np.triu(differs_either_way, 1).sum())


def f1(truth: Graph, graph: Graph) -> float:
    """Over directed edges. An undirected edge counts as both directions."""
    shared = int((truth & graph).sum())
    total = int(truth.sum() + graph.sum())
    return 2 * shared / total if total else 1.0


def sid(truth: Graph, graph: Graph, rng: Generator) -> int:
    """The wrongly inferred interventions. They depend only on each node's parents, so cycles need no repair.

    gadjid takes only DAGs, so it gets one node's parents at a time. Each such graph also counts the mistakes of the
    other d - 1 nodes without their parents, and those add up to d - 1 times the empty graph's.
    """
    d = len(truth)
    graph = consistent_extension(graph, rng)
    total = 0
    for node in range(d):
        only_its_parents = graph & (np.arange(d) == node)
        total += _sid_of_dag(truth, only_its_parents)
    surplus = (d - 1) * _sid_of_dag(truth, np.zeros_like(graph))
    return total - surplus


def _sid_of_dag(truth: Graph, dag: Graph) -> int:
    _, mistakes = gadjid.sid(truth.astype(np.int8), dag.astype(np.int8), edge_direction="from row to column")
    return mistakes


def consistent_extension(graph: Graph, rng: Generator) -> Graph:
    """Orient undirected edges with no new cycle or collider (Dor and Tarsi, 1992), or leave them if none can."""
    oriented = graph.copy()
    rest = graph.copy()
    waiting = rng.permutation(len(graph)).tolist()
    while waiting:
        sink = next((node for node in waiting if _can_be_sink(rest, node)), None)
        if sink is None:
            return graph
        oriented[sink] &= ~rest[sink]  # its undirected edges now point at it
        rest[sink] = False
        rest[:, sink] = False
        waiting.remove(sink)
    return oriented


def _can_be_sink(graph: Graph, node: int) -> bool:
    """It has no child, and each of its undirected neighbours is adjacent to all its other neighbours."""
    children = graph[node] & ~graph[:, node]
    if children.any():
        return False
    undirected_neighbours = graph[node]
    adjacent = graph | graph.T | np.eye(len(graph), dtype=bool)
    return bool(adjacent[np.ix_(undirected_neighbours, adjacent[node])].all())


def same_partition(a: list[int], b: list[int]) -> bool:
    """Whether the labels match one to one."""
    matches = set(zip(a, b))
    return len(matches) == len(set(a)) == len(set(b))
