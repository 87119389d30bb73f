"""Distances between a true DAG and a predicted graph, which may have cycles and undirected edges."""

import gadjid
import numpy as np
from numpy.random import Generator

from continent_bench.answers import Graph


def shd(truth: Graph, graph: Graph) -> int:
    """The pairs of variables whose edge differs. A reversal counts once."""
    differs = truth != graph
    return int(np.triu(differs | differs.T, 1).sum())


def f1(truth: Graph, graph: Graph) -> float:
    """Over directed edges. An undirected edge counts as both directions."""
    total = int(truth.sum() + graph.sum())
    return 2 * int((truth & graph).sum()) / total if total else 1.0


def sid(truth: Graph, graph: Graph, rng: Generator) -> int:
    """The wrongly inferred interventions. They depend only on each node's parents, so cycles need no repair."""

    def mistakes(guess: Graph) -> int:
        return gadjid.sid(truth.astype(np.int8), guess.astype(np.int8), edge_direction="from row to column")[1]

    graph, d = consistent_extension(graph, rng), len(truth)
    return sum(mistakes(graph & (np.arange(d) == i)) for i in range(d)) - (d - 1) * mistakes(np.zeros_like(graph))


def consistent_extension(graph: Graph, rng: Generator) -> Graph:
    """Orient undirected edges with no new cycle or collider (Dor and Tarsi, 1992), or leave them if none can."""
    oriented, rest = graph.copy(), graph.copy()
    waiting = rng.permutation(len(graph)).tolist()
    while waiting:
        sink = next((node for node in waiting if _can_be_sink(rest, node)), None)
        if sink is None:
            return graph
        oriented[sink] &= ~rest[sink]
        rest[sink] = rest[:, sink] = False
        waiting.remove(sink)
    return oriented


def _can_be_sink(graph: Graph, node: int) -> bool:
    if (graph[node] & ~graph[:, node]).any():
        return False
    adjacent = graph | graph.T | np.eye(len(graph), dtype=bool)
    return bool(adjacent[np.ix_(graph[node], adjacent[node])].all())


def scores(truth: Graph, graph: Graph) -> dict[str, float]:
    """The three metrics as the figures show them. The extension's seed follows from the two graphs alone."""
    pairs = len(truth) * (len(truth) - 1)
    rng = np.random.default_rng(np.packbits([truth, graph]))
    return {
        "shd_norm": 2 * shd(truth, graph) / pairs,
        "sid_norm": sid(truth, graph, rng) / pairs,
        "f1": f1(truth, graph),
    }


def same_partition(a: list[int], b: list[int]) -> bool:
    return len(set(zip(a, b))) == len(set(a)) == len(set(b))
