"""Distances between a true DAG and a predicted graph, which may have cycles and undirected edges."""

from collections.abc import Iterator
from functools import cache, lru_cache

import gadjid
import numpy as np
from numpy.typing import NDArray

from continent_bench.answers import Graph
from continent_bench.scoring.classes import Nodes, Spread, directed, over_class

PAIR = 2  # with so few variables, only the direction of the one edge is in question
REMEMBERED_PAIRS = 1024  # a run's steps repeat their graphs, and this holds all the pairs of a long stream


def main_metrics(d: int) -> list[str]:
    """Data is judged by the first of these that its truth allows."""
    return ["direction_credit" if d == PAIR else "f1", "tier_agreement", "break_rows_f1", "origin_first"]


def scores(truth: Graph, graph: Graph) -> dict[str, float]:
    """The three metrics as the figures show them."""
    return edge_scores(truth, graph) | {"sid_norm": sid(truth, graph).mean / ordered_pairs(truth)}


def edge_scores(truth: Graph, graph: Graph) -> dict[str, float]:
    """The two of them that also hold where the truth has cycles."""
    return {"shd_norm": 2 * shd(truth, graph) / ordered_pairs(truth), "f1": f1(truth, graph)}


def ordered_pairs(graph: Graph) -> int:
    return len(graph) * (len(graph) - 1)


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


def sid(truth: Graph, graph: Graph) -> Spread:
    """The wrongly inferred interventions, over the DAGs that the graph stands for."""
    return _sid(np.packbits([truth, graph]).tobytes(), len(truth))


@lru_cache(maxsize=REMEMBERED_PAIRS)
def _sid(pair: bytes, d: int) -> Spread:
    """Each node's mistakes depend only on its own parents. The graphs come as bytes, as arrays cannot be keys."""
    packed = np.frombuffer(pair, dtype=np.uint8)
    truth, graph = np.unpackbits(packed, count=2 * d * d).reshape(2, d, d).astype(bool)
    arrows = directed(graph)

    @cache
    def with_parents(node: int, further: Nodes) -> int:
        star = np.zeros_like(graph)
        star[:, node] = arrows[:, node]
        star[list(further), node] = True
        return _sid_of_dag(truth, star)

    added = over_class(graph, lambda node, further: with_parents(node, further) - with_parents(node, frozenset()))
    certain = _sid_of_arrows(truth, arrows)
    return Spread(added.members, certain + added.mean, certain + added.least, certain + added.most)


def _sid_of_arrows(truth: Graph, graph: Graph) -> int:
    """gadjid takes only DAGs, so it gets the parents of one acyclic group of nodes at a time.

    Each such graph also counts the mistakes of the other nodes without their parents. Over k groups, those add up to
    k - 1 times the empty graph's.
    """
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


def same_partition(a: list[int], b: list[int]) -> bool:
    """Whether the labels match one to one."""
    matches = set(zip(a, b))
    return len(matches) == len(set(a)) == len(set(b))
