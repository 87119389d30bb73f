"""The default's score and search as a learner for the paper's loop, which wants a sum of curves with Gaussian noise."""

from dataclasses import dataclass, replace

import numpy as np

from continent.core.knowledge import Constraints
from continent.core.network import Additive, Array, GaussianNoise, Mechanism, Network, Parents
from continent.data.panel import Panel
from continent.data.sample import Sample
from continent.default import network
from continent.model.constants import TINY, Splines
from continent.model.score import PLAIN


@dataclass(frozen=True)
class SplineLearner:
    settings: Splines = Splines()
    constraints: Constraints = Constraints()

    def __call__(self, rows: Array) -> Network:
        score = self.score(rows)
        parents = network.Network(score.arranged, self.constraints, 0).parents
        mechanisms = tuple(score.mechanism(j, parents.get(j, ())) for j in range(rows.shape[1]))
        return Network.scored(mechanisms, score.bits, {j: frozenset(own) for j, own in parents.items()})

    def score(self, rows: Array) -> "_InUnits":
        return _InUnits(rows, self.settings)

    def informed(self, constraints: Constraints) -> "SplineLearner":
        return replace(self, constraints=constraints)


class _InUnits:
    def __init__(self, rows: Array, settings: Splines) -> None:
        self.rows = rows
        self.arranged = network.Arranged(Panel.of([Sample.of(rows, 0, None)]), [0], settings)
        self.places = {column: node for node, column in enumerate(self.arranged.columns)}

    def bits(self, node: int, parents: Parents) -> float:
        score, own = self.arranged.score, self.places[node]
        bits = score.bits(own, tuple(sorted(self.places[j] for j in parents)), False)
        variable = score.table.variables[own]
        return bits + len(self.rows) * np.log2(variable.spread.std()) if variable.links else bits

    def mechanism(self, node: int, parents: tuple[int, ...]) -> Mechanism:
        column = self.rows[:, node]
        if node not in self.places:
            return Mechanism.constant(column[0])
        score, terms = self.arranged.score, [self.places[j] for j in parents]
        variables = score.table.variables
        whole = score.design(self.places[node], terms, PLAIN, ())
        line = score.table.columns[score.table.first[self.places[node]]]
        solution = whole.rebuilt(whole.terms(), line[None]).solve(np.zeros(len(terms)))
        unit = variables[self.places[node]].values.std()
        curves = {
            j: variables[k].curves.weighted(unit * solution.of_term(n)[:, 0])
            for n, (j, k) in enumerate(zip(parents, terms))
        }
        residuals = column - Additive(0.0, curves)(self.rows)
        return Mechanism(Additive(float(residuals.mean()), curves), GaussianNoise(float(residuals.std() + TINY * unit)))
