"""A tabu search over networks of categories (pyAgrum) on all rows pooled, under the BIC and under BDeu."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd
import pyagrum

from continent_bench.answers import Answer, Rows, from_edges
from continent_bench.methods._series import at_its_best

SCORES = {"BIC": pyagrum.BNLearner.useScoreBIC, "BDeu": pyagrum.BNLearner.useScoreBDeu}


def run(episodes: list[Rows], seed: int, *, categorical: Sequence[int] = (), bins: int = 5, tabu: int = 100) -> Answer:
    """A number is cut into `bins` of equal counts. Under each score, it offers the DAG's class and the DAG."""
    rows = np.vstack(episodes)
    varying = np.flatnonzero(np.ptp(rows, axis=0))
    codes = {f"X{j}": rows[:, j] if j in categorical else _binned(rows[:, j], bins) for j in varying}
    table = "level" + pd.DataFrame(codes).astype(int).astype(str)

    def answer(edges: Iterable[tuple[int, int]]) -> Answer:
        return Answer([from_edges([(varying[cause], varying[effect]) for cause, effect in edges], rows.shape[1])])

    answers: dict[str, Answer] = {}
    for name, use_score in SCORES.items():
        learner = pyagrum.BNLearner(table)
        learner.setNumberOfThreads(1)
        learner.useLocalSearchWithTabuList(tabu, tabu)
        use_score(learner)
        arcs = learner.learnDAG().arcs()
        answers |= {f"{name}, the class": answer(_class_of(arcs, len(varying))), f"{name}, the DAG": answer(arcs)}
    return at_its_best(answers)


def _binned(values: Rows, bins: int) -> Rows:
    """Equal values share a bin."""
    return np.digitize(values, np.quantile(values, np.arange(1, bins) / bins), right=True).astype(float)


def _class_of(arcs: set[tuple[int, int]], d: int) -> list[tuple[int, int]]:
    """An undirected edge is given both ways."""
    network = pyagrum.BayesNet()
    for node in range(d):
        network.add(f"X{node}", 2)
    network.addArcs([(f"X{cause}", f"X{effect}") for cause, effect in arcs])
    essential = pyagrum.EssentialGraph(network)
    return [*essential.arcs(), *essential.edges(), *(edge[::-1] for edge in essential.edges())]
