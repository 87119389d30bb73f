"""A published Bayesian network with its parameters, as R's bnlearn stores it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from graphlib import TopologicalSorter
from typing import Any

import numpy as np
from numpy.random import Generator

from continent_bench.answers import Graph, Rows, from_edges

UNIT_ROWS = 5000  # give each variable's spread to 1%


@dataclass(frozen=True)
class Table:
    """The mechanism of a category."""

    parents: list[int]
    chances: Rows  # the levels on the first axis, and then an axis for each parent

    def sample(self, rows: Rows, rng: Generator) -> Rows:
        chances = np.moveaxis(self.chances, 0, -1)[tuple(rows[:, self.parents].astype(int).T)]
        ends = np.cumsum(chances, axis=-1)[..., :-1]
        return (rng.random((len(rows), 1)) >= ends).sum(axis=1)


@dataclass(frozen=True)
class Line:
    """The mechanism of a Gaussian variable."""

    parents: list[int]
    coefficients: Rows  # the constant, and then one for each parent
    sd: float

    def sample(self, rows: Rows, rng: Generator) -> Rows:
        return rng.normal(self.coefficients[0] + rows[:, self.parents] @ self.coefficients[1:], self.sd)


@dataclass(frozen=True)
class Network:
    mechanisms: dict[int, Table | Line]  # in causal order
    units: dict[int, float] = field(default_factory=dict)  # by variable: what is recorded as 1

    @property
    def graph(self) -> Graph:
        edges = [(parent, node) for node, mechanism in self.mechanisms.items() for parent in mechanism.parents]
        return from_edges(edges, len(self.mechanisms))

    def categorical(self) -> list[int]:
        return sorted(node for node, mechanism in self.mechanisms.items() if isinstance(mechanism, Table))

    def sample(self, n: int, rng: Generator, do: Mapping[int, Rows] | None = None) -> Rows:
        """`do` gives the values of the variables that are intervened on."""
        rows = np.zeros((n, len(self.mechanisms)))
        units = np.array([self.units.get(node, 1.0) for node in range(len(self.mechanisms))])
        for node, mechanism in self.mechanisms.items():
            rows[:, node] = do[node] * units[node] if do and node in do else mechanism.sample(rows, rng)
        return rows / units

    def in_standard_deviations(self, rng: Generator) -> "Network":
        """In its own units, a variable's spread tends to grow with its depth, and so gives the order away."""
        spreads = self.sample(UNIT_ROWS, rng).std(axis=0)
        numbers = set(self.mechanisms) - set(self.categorical())
        return Network(self.mechanisms, {node: float(spreads[node]) for node in numbers})


def from_bnlearn(nodes: Mapping[str, Mapping[str, Any]]) -> Network:
    place = {str(name): number for number, name in enumerate(nodes)}
    mechanisms = {
        place[name]: _mechanism(node, [place[own] for own in node["parents"]]) for name, node in nodes.items()
    }
    order = TopologicalSorter({node: mechanism.parents for node, mechanism in mechanisms.items()}).static_order()
    return Network({node: mechanisms[node] for node in order})


def _mechanism(node: Mapping[str, Any], parents: list[int]) -> Table | Line:
    if "prob" not in node:
        return Line(parents, np.asarray(node["coefficients"], dtype=float), float(node["sd"][0]))
    chances = np.nan_to_num(np.asarray(node["prob"], dtype=float))
    is_blank = chances.sum(axis=0) == 0  # the parents' levels never met in the authors' data
    chances = np.where(is_blank, 1.0, chances)
    return Table(parents, chances / chances.sum(axis=0))
