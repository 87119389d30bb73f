"""Random structural causal models: each effect is a sum of one function per parent, plus noise."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from continent_bench.answers import Graph, Rows
from continent_bench.sources.mechanisms import MECHANISMS, NOISES, Function

CALIBRATION_ROWS = 5000  # they give each variable's scale to about 1%
MAX_EDGE_PROBABILITY = 0.5  # or else small graphs would be complete
LEAST_NON_ROOTS = 2  # two different interventions need two
TERM_SDS = (0.7, 1.3)  # every parent matters about as much as any other
NOISE_SDS = (0.3, 0.6)  # below any one parent's term


@dataclass(frozen=True)
class Equation:
    terms: dict[int, tuple[Function, float]]  # by parent: a function and its weight
    noise_sd: float
    centre: float = 0.0
    scale: float = 1.0

    def __call__(self, rows: Rows, noise: Rows) -> Rows:
        signal = sum(weight * function(rows[:, parent]) for parent, (function, weight) in self.terms.items())
        raw = signal + self.noise_sd * noise
        return (raw - self.centre) / self.scale


@dataclass(frozen=True)
class System:
    graph: Graph
    equations: dict[int, Equation]  # in causal order
    noise: str

    def sample(self, n: int, rng: Generator, do: Mapping[int, Rows] | None = None) -> Rows:
        """`do` gives the values of the variables that are intervened on."""
        rows = np.empty((n, len(self.graph)))
        for node, equation in self.equations.items():
            if do and node in do:
                rows[:, node] = do[node]
            else:
                noise = NOISES[self.noise](rng, n)
                rows[:, node] = equation(rows, noise)
        return rows


def random_system(d: int, mechanism: str, noise: str, rng: Generator, edges_per_node: float = 2.0) -> System:
    """An Erdős–Rényi graph in a random column order. Each variable has variance 1, which hides its depth."""
    graph, causal_order = _random_graph(d, edges_per_node, rng)
    rows = np.empty((CALIBRATION_ROWS, d))
    equations = {}
    for node in causal_order:
        parents = np.flatnonzero(graph[:, node]).tolist()
        unscaled = _random_equation(parents, mechanism, rows, rng)
        raw = unscaled(rows, NOISES[noise](rng, CALIBRATION_ROWS))
        centre, scale = raw.mean(), raw.std()
        equations[node] = replace(unscaled, centre=centre, scale=scale)
        rows[:, node] = (raw - centre) / scale
    return System(graph, equations, noise)


def _random_graph(d: int, edges_per_node: float, rng: Generator) -> tuple[Graph, list[int]]:
    """Also its nodes in causal order."""
    probability = min(2 * edges_per_node / (d - 1), MAX_EDGE_PROBABILITY)
    ordered = np.zeros((d, d), dtype=bool)
    while ordered.any(axis=0).sum() < LEAST_NON_ROOTS:
        coins = rng.random((d, d)) < probability
        ordered = np.triu(coins, 1)
    ranks = rng.permutation(d)  # each column's place in the causal order
    return ordered[np.ix_(ranks, ranks)], np.argsort(ranks).tolist()


def _random_equation(parents: list[int], mechanism: str, rows: Rows, rng: Generator) -> Equation:
    """The parents' columns of `rows` set the weights."""
    functions = {parent: MECHANISMS[mechanism](rng) for parent in parents}
    terms = {}
    for parent, function in functions.items():
        wanted_sd = rng.uniform(*TERM_SDS)
        actual_sd = function(rows[:, parent]).std()
        terms[parent] = (function, wanted_sd / actual_sd)
    noise_sd = rng.uniform(*NOISE_SDS)
    return Equation(terms, noise_sd)
