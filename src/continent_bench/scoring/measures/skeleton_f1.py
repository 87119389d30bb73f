"""The F1 of the edges, whatever their directions."""

from continent_bench.scoring.case import Case
from continent_bench.scoring.measures._edges import mean_over_pairs
from continent_bench.scoring.metrics import f1


def score(case: Case) -> float | None:
    return mean_over_pairs(case, lambda truth, graph: f1(truth | truth.T, graph | graph.T))
