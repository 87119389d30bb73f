"""Prior knowledge: edges that must or must not be in a graph."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from itertools import combinations

import networkx as nx

from continent.errors import InputError
from continent.network import Parents

Edge = tuple[Hashable, Hashable]


@dataclass(frozen=True)
class Constraints:
    """Knowledge as a learner sees it: pairs of (cause, effect) by column number."""

    forbidden_edges: frozenset[tuple[int, int]] = frozenset()
    required_edges: frozenset[tuple[int, int]] = frozenset()

    def forbidden(self, node: int) -> Parents:
        return frozenset(i for i, j in self.forbidden_edges if j == node)

    def required(self, node: int) -> Parents:
        return frozenset(i for i, j in self.required_edges if j == node)

    def among(self, columns: Sequence[int]) -> "Constraints":
        """The same knowledge about a table that holds just these columns."""
        place = {j: k for k, j in enumerate(columns)}
        both = (self.forbidden_edges, self.required_edges)
        return Constraints(
            *(frozenset((place[i], place[j]) for i, j in edges if {i, j} <= place.keys()) for edges in both)
        )

    def first_order(self, d: int) -> list[int]:
        graph = nx.DiGraph(list(self.required_edges))
        graph.add_nodes_from(range(d))
        return list(nx.lexicographical_topological_sort(graph))


@dataclass(frozen=True)
class Knowledge:
    """Edges are pairs of (cause, effect). No edge runs from a later tier to an earlier one."""

    forbidden: Sequence[Edge] = ()
    required: Sequence[Edge] = ()
    tiers: Sequence[Sequence[Hashable]] = ()

    def resolve(self, variables: list[Hashable]) -> Constraints:
        groups = [*self.forbidden, *self.required, *self.tiers]
        if any(isinstance(group, str) for group in groups) or any(
            len(e) != 2 for e in (*self.forbidden, *self.required)
        ):
            raise InputError("expected each edge as a pair (cause, effect), and each tier as a list of columns")
        if unknown := [name for group in groups for name in group if name not in variables]:
            raise InputError(f"prior knowledge names {unknown[0]!r}, which is not among the variables {variables}")
        forbidden = {(cause, effect) for cause, effect in self.forbidden}
        for earlier, later in combinations(self.tiers, 2):
            if twice := [name for name in earlier if name in later]:
                raise InputError(f"{twice[0]!r} is in two tiers")
            forbidden |= {(cause, effect) for cause in later for effect in earlier}
        required = [(cause, effect) for cause, effect in self.required]
        if clash := [edge for edge in required if edge in forbidden]:
            raise InputError("the edge {!r} -> {!r} is required, but forbidden or against the tiers".format(*clash[0]))
        if cycle := next(nx.simple_cycles(nx.DiGraph(required)), None):
            raise InputError(f"the required edges form a cycle through {cycle}")
        place = {name: j for j, name in enumerate(variables)}
        return Constraints(*(frozenset((place[i], place[j]) for i, j in edges) for edges in (forbidden, required)))
