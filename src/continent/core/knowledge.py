"""Prior knowledge: edges that must or must not be in a graph."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, groupby
from operator import itemgetter

import networkx as nx

from continent.core.errors import InputError
from continent.core.network import Parents

Edge = tuple[Hashable, Hashable]
Edges = frozenset[tuple[int, int]]


@dataclass(frozen=True)
class Constraints:
    """Knowledge as a learner sees it: pairs of (cause, effect) by column number."""

    forbidden_edges: Edges = frozenset()
    required_edges: Edges = frozenset()

    def forbidden(self, node: int) -> Parents:
        return self._forbidden.get(node, frozenset())

    def required(self, node: int) -> Parents:
        return self._required.get(node, frozenset())

    @cached_property
    def _forbidden(self) -> dict[int, Parents]:
        return _by_effect(self.forbidden_edges)

    @cached_property
    def _required(self) -> dict[int, Parents]:
        return _by_effect(self.required_edges)

    def among(self, columns: Sequence[int]) -> "Constraints":
        """The same knowledge about a table that holds just these columns."""
        return Constraints(_by_place(self.forbidden_edges, columns), _by_place(self.required_edges, columns))

    def requiring(self, cause: int, effect: int) -> "Constraints":
        """With one more edge, and without the required ones that would close a cycle with it."""
        graph = nx.DiGraph([*self.required_edges, (cause, effect)])
        closing = {(a, b) for a, b in self.required_edges if a == effect and nx.has_path(graph, b, cause)}
        return Constraints(self.forbidden_edges - {(cause, effect)}, self.required_edges - closing | {(cause, effect)})

    def with_pasts(self, d: int, pasts: Sequence[tuple[int, int]], longest: int | None) -> "Constraints":
        """The pasts are further columns. Each may not cause what its variable may not, nor with too long a delay."""
        forbidden = set(self.forbidden_edges)
        for column, (cause, lag) in enumerate(pasts, d):
            is_late = longest is not None and lag > longest
            forbidden |= {(column, j) for j in range(d) if j != cause and (is_late or cause in self.forbidden(j))}
        return Constraints(frozenset(forbidden), self.required_edges)

    def allowed_order(self, wanted: Sequence[int]) -> list[int]:
        """The wanted order of the variables, as far as it lets every required edge run forwards."""
        if not self.required_edges:
            return list(wanted)
        graph = nx.DiGraph(list(self.required_edges))
        graph.add_nodes_from(wanted)
        places = {node: place for place, node in enumerate(wanted)}
        return list(nx.lexicographical_topological_sort(graph, key=places.get))


@dataclass(frozen=True)
class Knowledge:
    """Edges are pairs of (cause, effect). No edge runs from a later tier to an earlier one."""

    forbidden: Sequence[Edge] = ()
    required: Sequence[Edge] = ()
    tiers: Sequence[Sequence[Hashable]] = ()

    def __bool__(self) -> bool:
        return bool(self.forbidden or self.required or self.tiers)

    def resolve(self, variables: list[Hashable]) -> Constraints:
        """Check the knowledge against itself and the variables, and turn its names into column numbers."""
        self._check_names(variables)
        forbidden = {*map(tuple, self.forbidden), *self._edges_against_tiers()}
        for cause, effect in self.required:
            if (cause, effect) in forbidden:
                raise InputError(f"the edge {cause!r} -> {effect!r} is required, but forbidden or against the tiers")
        cycles = nx.simple_cycles(nx.DiGraph([tuple(edge) for edge in self.required]))
        if cycle := next(cycles, None):
            raise InputError(f"the required edges form a cycle through {cycle}")
        return Constraints(_by_place(forbidden, variables), _by_place(self.required, variables))

    def _check_names(self, variables: list[Hashable]) -> None:
        for group in (*self.forbidden, *self.required, *self.tiers):
            for name in group:
                if name not in variables:
                    raise InputError(f"prior knowledge names {name!r}, which is not among the variables {variables}")

    def _edges_against_tiers(self) -> set[Edge]:
        edges: set[Edge] = set()
        for earlier, later in combinations(self.tiers, 2):
            if twice := [name for name in earlier if name in later]:
                raise InputError(f"{twice[0]!r} is in two tiers")
            edges |= {(cause, effect) for cause in later for effect in earlier}
        return edges


def _by_place(edges: Iterable[Sequence[Hashable]], columns: Sequence[Hashable]) -> Edges:
    """The edges between these columns, with each end given by its place among them."""
    place = {column: k for k, column in enumerate(columns)}
    return frozenset((place[cause], place[effect]) for cause, effect in edges if cause in place and effect in place)


def _by_effect(edges: Edges) -> dict[int, Parents]:
    groups = groupby(sorted(edges, key=itemgetter(1)), key=itemgetter(1))
    return {effect: frozenset(cause for cause, _ in own) for effect, own in groups}
