"""The normalised SHD between the true and the predicted equivalence class."""

from continent_bench.answers import Graph
from continent_bench.scoring.case import Case
from continent_bench.scoring.classes import cpdag, extension
from continent_bench.scoring.measures._edges import mean_over_dags
from continent_bench.scoring.metrics import ordered_pairs, shd

LOWER_IS_BETTER = True


def score(case: Case) -> float | None:
    return mean_over_dags(case, _distance)


def _distance(truth: Graph, graph: Graph) -> float:
    """A graph that stands for no DAG is taken as it is."""
    dag = extension(graph)
    predicted = graph if dag is None else cpdag(dag)
    return 2 * shd(cpdag(truth), predicted) / ordered_pairs(truth)
