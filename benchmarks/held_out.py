"""The paper's Table 1 under interventions, on the two generators that made its other data: [STREAMS]

`Continent.paper()` gives each held-out episode a model, which is scored against that episode's own graph. The episodes
and the interventions are those of the workflow's experiment. It needs the extra `cdt`.
"""

import random
import sys

from common import FIRST_SEED, design, show

import networkx as nx
import numpy as np
import pandas as pd
from cdt.data import AcyclicGraphGenerator

from continent_bench.figures.means import plus_minus
from continent_bench.methods import continent
from continent_bench.scoring.metrics import scores
from continent_bench.sources.graphs import LEAST_NON_ROOTS
from continent_bench.sources.origins.cdt import GLOBAL_SEEDS, NOISE_COEFFICIENT
from continent_bench.sources.system import Equation, System
from continent_bench.streams.contexts import USUAL_ROWS, simulate

STREAMS = int(sys.argv[1]) if sys.argv[1:] else 12
DESIGN = design(change="interventions", episodes=[4, 3, 3], held_out=2)
COLUMNS = {"SHD": "shd_norm", "SID": "sid_norm", "F1": "f1"}

# As in the authors' `osc` files.
EDGE_PROBABILITY = 0.45
ROOT_SD = np.pi / 2
NOISE_SD = 0.1


def osc_system(d, rng):
    """Each parent adds a unit sine with a random phase."""
    order = rng.permutation(d).tolist()
    graph = np.zeros((d, d), dtype=bool)
    while graph.any(axis=0).sum() < LEAST_NON_ROOTS:
        graph[np.ix_(order, order)] = np.triu(rng.random((d, d)) < EDGE_PROBABILITY, 1)
    equations = {}
    for node in order:
        terms = {parent: (sine(rng.uniform(0, 2 * np.pi)), 1.0) for parent in np.flatnonzero(graph[:, node])}
        equations[node] = Equation(terms, NOISE_SD if terms else ROOT_SD)
    return System(graph, equations, "gaussian")


def sine(phase):
    return lambda x: np.sin(x + phase)


class CdtSystem:
    """cdt cannot intervene, and draws its roots and its noise only once. So each sample replays further rows."""

    def __init__(self, d, rng):
        seed = int(rng.integers(GLOBAL_SEEDS))
        np.random.seed(seed)
        random.seed(seed)
        rows = sum((count + DESIGN.held_out) * DESIGN.rows + USUAL_ROWS for count in DESIGN.episodes)
        generator = AcyclicGraphGenerator(
            "polynomial", "uniform", NOISE_COEFFICIENT, dag_type="erdos", npoints=rows, nodes=d, expected_degree=2
        )
        self.table = generator.generate()[0].to_numpy(float)
        self.graph = generator.adjacency_matrix > 0
        self.order = list(nx.topological_sort(generator.g))
        self.mechanisms = {node: generator.cfunctions[node] for node in range(d) if self.graph[:, node].any()}
        self.noises = {node: mechanism.noise for node, mechanism in self.mechanisms.items()}
        self.unscaled = {node: self._effect(node, self.table, np.arange(rows)) for node in self.mechanisms}
        self.unused = rng.permutation(rows)

    def sample(self, n, rng, do=None):
        picked, self.unused = np.split(self.unused, [n])
        rows = self.table[picked]
        for node in self.order if do else []:
            if node in do:
                rows[:, node] = do[node]
            elif node in self.mechanisms:
                usual = self.unscaled[node]  # cdt standardises each column, and the mechanism must keep that scale
                rows[:, node] = (self._effect(node, rows, picked) - usual.mean()) / usual.std()
        return rows

    def categorical(self):
        return []

    def _effect(self, node, rows, picked):
        mechanism = self.mechanisms[node]
        mechanism.points, mechanism.noise = len(picked), self.noises[node][picked]
        return mechanism(rows[:, self.graph[:, node]])[:, 0]


def held_out_scores(make_system, d, seed):
    rng = np.random.default_rng(seed)
    made = simulate(lambda: make_system(d, rng), DESIGN, rng)
    *_, answer = continent.run(made.episodes, seed, every_episode=False)
    truths = [made.truth.graphs[label] for label in made.truth.held_out]
    given = [answer.graphs[answer.assign(rows)] for rows in made.held_out]
    return pd.DataFrame(map(scores, truths, given)).mean()


def row(name, make_system, d):
    runs = pd.DataFrame(held_out_scores(make_system, d, FIRST_SEED + k) for k in range(STREAMS))
    return {"Generator": name, "d": d} | {title: plus_minus(runs[key]) for title, key in COLUMNS.items()}


if __name__ == "__main__":
    generators = {"osc": osc_system, "poly": CdtSystem}
    rows = [row(name, make_system, d) for name, make_system in generators.items() for d in (5, 10, 15)]
    show(f"Held-out episodes: means of {STREAMS} streams, with 95% intervals", rows)
