"""The normalised SID of the best DAG that the graph stands for."""

from continent_bench.scoring.case import Case
from continent_bench.scoring.measures._edges import mean_over_dags
from continent_bench.scoring.metrics import ordered_pairs, sid

LOWER_IS_BETTER = True


def score(case: Case) -> float | None:
    return mean_over_dags(case, lambda truth, graph: sid(truth, graph).least / ordered_pairs(truth))
