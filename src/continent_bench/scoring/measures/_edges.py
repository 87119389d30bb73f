"""What several metrics share."""

from collections.abc import Callable
from statistics import fmean

import numpy as np

from continent_bench.answers import Graph
from continent_bench.scoring.case import Case
from continent_bench.scoring.classes import directed, extension


def share(part: float, whole: float) -> float | None:
    """A share of nothing is undefined."""
    return float(part / whole) if whole else None


def mean_over_pairs(case: Case, measure: Callable[[Graph, Graph], float]) -> float | None:
    """Of a measure of the true and the predicted graph."""
    return fmean(measure(truth, graph) for truth, graph in case.pairs) if case.pairs else None


def mean_over_dags(case: Case, measure: Callable[[Graph, Graph], float]) -> float | None:
    """Of a measure that reads the graphs as DAGs or classes of them, which those of a time series are not."""
    return None if case.is_series else mean_over_pairs(case, measure)


def adjustment_distance(case: Case, distance: Callable[..., tuple[float, int]]) -> float | None:
    """One of gadjid's. Arrows that form a cycle identify no effect, and get the worst score."""

    def measure(truth: Graph, graph: Graph) -> float:
        if extension(directed(graph)) is None:
            return 1.0
        coded = graph.astype(np.int8) + (graph & graph.T)  # 2 is an undirected edge
        return distance(truth.astype(np.int8), coded, edge_direction="from row to column")[0]

    return mean_over_dags(case, measure)


def forwards(tiers: list[list[int]], d: int) -> Graph:
    """Every edge from an earlier tier to a later one. A variable in no tier has none."""
    place = np.full(d, np.nan)
    for number, tier in enumerate(tiers):
        place[tier] = number
    return place[:, None] < place


def true_edges(case: Case) -> Graph | None:
    """Where the contexts share no graph, the edges that are true in any of them."""
    if case.truth is not None:
        return case.truth
    return np.any(case.true_graphs, axis=0) if case.true_graphs else None


def count_across_tiers(graph: Graph, tiers: list[list[int]]) -> tuple[int, int]:
    """The directed edges that run forwards, and all those between different tiers."""
    edges = directed(graph)
    allowed = forwards(tiers, len(graph))
    right = int((edges & allowed).sum())
    wrong = int((edges & allowed.T).sum())
    return right, right + wrong


def count_firm(case: Case) -> tuple[int, int] | None:
    """The firm edges that are right, and all those that can be judged."""
    if case.firm is None:
        return None
    truth = true_edges(case)
    if truth is not None:
        return int((case.firm & truth).sum()), int(case.firm.sum())
    return count_across_tiers(case.firm, case.tiers) if case.tiers else None
