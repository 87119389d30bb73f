"""Distances between a true DAG and a predicted graph, which may have cycles and undirected edges."""

from collections.abc import Iterator
from functools import lru_cache

import gadjid
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from continent_bench.answers import Graph

REMEMBERED_PAIRS = 1024  # a run's steps repeat their graphs, and this holds all the pairs of a long stream


def scores(truth: Graph, graph: Graph) -> dict[str, float]:
    """The three metrics as the figures show them. The extension's seed follows from the two graphs alone."""
    packed = np.packbits([truth, graph])
    return dict(_scores(packed.tobytes(), len(truth)))


@lru_cache(maxsize=REMEMBERED_PAIRS)
def _scores(pair: bytes, d: int) -> dict[str, float]:
    """The graphs come as bytes, as arrays cannot be keys."""
    packed = np.frombuffer(pair, dtype=np.uint8)
    truth, graph = np.unpackbits(packed, count=2 * d * d).reshape(2, d, d).astype(bool)
    rng = np.random.default_rng(packed.astype(np.uint32))  # the same seed as the bytes, which NumPy reads one by one
    ordered_pairs = d * (d - 1)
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

    gadjid takes only DAGs, so it gets the parents of one acyclic group of nodes at a time. Each such graph also counts
    the mistakes of the other nodes without their parents. Over k groups, those add up to k - 1 times the empty graph's.
    """
    graph = consistent_extension(graph, rng)
    mistakes = [_sid_of_dag(truth, graph & group) for group in _acyclic_groups(graph)]
    if len(mistakes) == 1:
        return mistakes[0]
    surplus = (len(mistakes) - 1) * _sid_of_dag(truth, np.zeros_like(graph))
    return sum(mistakes) - surplus


def _acyclic_groups(graph: Graph) -> Iterator[NDArray[np.bool_]]:
    """Masks that share out the nodes so that no cycle lies within one. A DAG is one group."""
    waiting = np.ones(len(graph), dtype=bool)
    while waiting.any():
        group = np.zeros_like(waiting)
        candidates = waiting.copy()
        while candidates.any():
            parents = graph[candidates].sum(axis=0)
            roots = candidates & (parents == 0)
            if not roots.any():
                roots[np.flatnonzero(candidates)[parents[candidates].argmin()]] = True
                candidates &= ~graph[:, roots].any(axis=1)  # its parents wait for a later group, which cuts the cycles
            group |= roots
            candidates &= ~roots
        waiting &= ~group
        yield group


def _sid_of_dag(truth: Graph, dag: Graph) -> int:
    _, mistakes = gadjid.sid(truth.astype(np.int8), dag.astype(np.int8), edge_direction="from row to column")
    return mistakes


def consistent_extension(graph: Graph, rng: Generator) -> Graph:
    """Orient undirected edges with no new cycle or collider (Dor and Tarsi, 1992), or leave them if none can."""
    if not (graph & graph.T).any():
        return graph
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
    undirected = np.flatnonzero(graph[node])
    neighbours = np.flatnonzero(graph[:, node])
    adjacent = graph[undirected][:, neighbours] | graph[neighbours][:, undirected].T
    is_itself = undirected[:, None] == neighbours
    return bool((adjacent | is_itself).all())


def same_partition(a: list[int], b: list[int]) -> bool:
    """Whether the labels match one to one."""
    matches = set(zip(a, b))
    return len(matches) == len(set(a)) == len(set(b))
