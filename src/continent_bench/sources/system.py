"""A structural causal model: each effect is a sum of one term per parent, plus noise."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
from numpy.random import Generator

from continent_bench.answers import Graph, Rows
from continent_bench.sources.forms import PLAIN, Form
from continent_bench.sources.mechanisms import Function, Mechanism
from continent_bench.sources.noises import NOISES, autocorrelated


@dataclass(frozen=True)
class Equation:
    terms: dict[int, tuple[Function, float]]  # by parent: a function and its weight
    noise_sd: float
    centre: float = 0.0
    scale: float = 1.0
    factors: dict[int, tuple[Function, int]] = field(default_factory=dict)  # by parent: what multiplies its term
    form: Form = PLAIN

    def __call__(self, rows: Rows, noise: Rows) -> Rows:
        signal = sum(self.term(parent, rows) for parent in self.terms)
        raw = signal + self.noise_sd * noise
        return (raw - self.centre) / self.scale

    def term(self, parent: int, rows: Rows) -> Rows:
        function, weight = self.terms[parent]
        term = weight * function(rows[:, parent])
        if parent not in self.factors:
            return term
        factor, other_parent = self.factors[parent]
        return term * factor(rows[:, other_parent])


@dataclass(frozen=True)
class System:
    graph: Graph  # among the observed variables
    equations: dict[int, Equation]  # in causal order; hidden variables are numbered after the observed ones
    noise: str
    mechanism: Mechanism | None = None  # it draws further functions of the same kind
    autocorrelation: float = 0.0  # of every noise, from one row to the next

    def sample(self, n: int, rng: Generator, do: Mapping[int, Rows] | None = None) -> Rows:
        """`do` gives the values of the variables that are intervened on."""
        return self.sample_with_hidden(n, rng, do)[:, : len(self.graph)]

    def sample_with_hidden(self, n: int, rng: Generator, do: Mapping[int, Rows] | None = None) -> Rows:
        rows = np.empty((n, len(self.equations)))
        for node, equation in self.equations.items():
            if do and node in do:
                rows[:, node] = do[node]
            else:
                shocks = NOISES[self.noise](rng, n)
                noise = autocorrelated(shocks, self.autocorrelation)
                rows[:, node] = equation.form.record(equation(rows, noise), rng)
        return rows

    def categorical(self) -> list[int]:
        return sorted(node for node, equation in self.equations.items() if equation.form.levels)
