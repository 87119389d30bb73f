"""A tabu search over networks of categories (pyAgrum) on all rows pooled, under BDeu and under the BIC."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyagrum

from continent_bench.answers import Answer, Graph, Rows, from_edges
from continent_bench.methods._series import at_its_best

EQUIVALENT_ROWS = (1, 10)  # of BDeu's prior: the usual choices


def run(episodes: list[Rows], seed: int, *, categorical: Sequence[int] = (), bins: int = 5, tabu: int = 100) -> Answer:
    """A number is cut into `bins` of equal counts."""
    rows = np.vstack(episodes)
    columns = {
        f"X{j}": values if j in categorical else pd.qcut(values, bins, labels=False, duplicates="drop")
        for j, values in enumerate(rows.T)
        if np.ptp(values)
    }
    table = "level " + pd.DataFrame(columns).astype(int).astype(str)
    variables = [int(name[1:]) for name in table.columns]

    def as_graph(edges: set[tuple[int, int]]) -> Graph:
        return from_edges([(variables[cause], variables[effect]) for cause, effect in edges], rows.shape[1])

    answers = {}
    for prior in (*EQUIVALENT_ROWS, None):
        learner = pyagrum.BNLearner(table)
        learner.setNumberOfThreads(1)
        learner.useLocalSearchWithTabuList(tabu, tabu)
        if prior:
            learner.useScoreBD()
            learner.useBDeuPrior(prior)
        else:
            learner.useScoreBIC()
        dag = learner.learnDAG()
        name = f"BDeu, {prior} rows" if prior else "BIC"
        answers[name] = Answer([as_graph(dag.arcs())])
    return at_its_best(answers)
