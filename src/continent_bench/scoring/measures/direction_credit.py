"""The mean credit per true edge: 1 if right, 0 if reversed, and a half if absent or undirected."""

from continent_bench.scoring.case import Case
from continent_bench.scoring.classes import directed
from continent_bench.scoring.measures._edges import share


def score(case: Case) -> float | None:
    if case.is_series:  # an edge that is set both ways is not undirected there
        return None
    credit = 0.0
    true = 0
    for truth, graph in case.pairs:
        right = truth & directed(graph)
        undecided = truth & (graph == graph.T)
        credit += right.sum() + undecided.sum() / 2  # what a coin would earn
        true += int(truth.sum())
    return share(credit, true)
