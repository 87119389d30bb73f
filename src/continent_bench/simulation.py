"""Random structural causal models: each effect is a sum of one function per parent, plus noise."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from continent_bench.answers import Graph, Rows

Function = Callable[[Rows], Rows]
CALIBRATION_ROWS = 5000


def _signed(rng: Generator, size: int) -> Rows:
    return rng.uniform(0.5, 1, size) * rng.choice([-1, 1], size)


def polynomial(rng: Generator) -> Function:
    """Degree 2 or 3, and flat beyond 2.5 standard deviations, so that deep chains do not explode."""
    coefficients = np.r_[0, _signed(rng, int(rng.integers(2, 4)))]
    return lambda x: np.polynomial.legendre.legval(np.clip(x / 2.5, -1, 1), coefficients).astype(float)


def oscillating(rng: Generator) -> Function:
    (a, b), (u, v) = _signed(rng, 2), rng.uniform(1, 2.5, 2)
    return lambda x: a * np.sin(u * x) + b * np.cos(v * x)


def kinked(rng: Generator) -> Function:
    kink, slope = rng.uniform(-0.8, 0.8, 2)
    sign = rng.choice([-1, 1])
    return lambda x: sign * np.abs(x - kink) + slope * x


def linear(rng: Generator) -> Function:
    sign = rng.choice([-1, 1])
    return lambda x: sign * x


MECHANISMS = {"poly": polynomial, "osc": oscillating, "kinked": kinked, "linear": linear}
NOISES: dict[str, Callable[[Generator, int], Rows]] = {  # each has variance 1
    "gaussian": lambda rng, n: rng.standard_normal(n),
    "uniform": lambda rng, n: rng.uniform(-np.sqrt(3), np.sqrt(3), n),
    "student": lambda rng, n: rng.standard_t(3, n) / np.sqrt(3),
}


@dataclass(frozen=True)
class Equation:
    terms: dict[int, tuple[Function, float]]  # by parent: a function and its weight
    noise_sd: float
    centre: float = 0.0
    scale: float = 1.0

    def __call__(self, rows: Rows, noise: Rows) -> Rows:
        signal = sum(weight * function(rows[:, i]) for i, (function, weight) in self.terms.items())
        return (signal + self.noise_sd * noise - self.centre) / self.scale


@dataclass(frozen=True)
class System:
    graph: Graph
    equations: dict[int, Equation]  # in causal order
    noise: str

    def sample(self, n: int, rng: Generator, do: Mapping[int, Rows] | None = None) -> Rows:
        rows = np.empty((n, len(self.graph)))
        for j, equation in self.equations.items():
            rows[:, j] = do[j] if do and j in do else equation(rows, NOISES[self.noise](rng, n))
        return rows


def random_system(d: int, mechanism: str, noise: str, rng: Generator, edges_per_node: float = 2.0) -> System:
    """An Erdős–Rényi graph in a random column order. Each variable has variance 1, which hides its depth."""
    probability = min(2 * edges_per_node / (d - 1), 0.5)
    graph = np.zeros((d, d), dtype=bool)
    while graph.any(axis=0).sum() < 2:  # two different interventions need two non-roots
        graph = np.triu(rng.random((d, d)) < probability, 1)
    place = rng.permutation(d)
    graph = graph[np.ix_(place, place)]
    rows, equations = np.empty((CALIBRATION_ROWS, d)), {}
    for j in np.argsort(place).tolist():
        functions = {i: MECHANISMS[mechanism](rng) for i in np.flatnonzero(graph[:, j]).tolist()}
        terms = {i: (f, rng.uniform(0.7, 1.3) / f(rows[:, i]).std()) for i, f in functions.items()}
        noise_sd = rng.uniform(0.3, 0.6)
        raw = Equation(terms, noise_sd)(rows, NOISES[noise](rng, CALIBRATION_ROWS))
        equations[j] = Equation(terms, noise_sd, raw.mean(), raw.std())
        rows[:, j] = (raw - raw.mean()) / raw.std()
    return System(graph, equations, noise)
