"""Order search: move each variable to its best place in the causal order until nothing improves."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from continent.core.network import LocalScore, Parents
from continent.core.work import watched
from continent.search.greedy import Graph

Select = Callable[[int, set[int]], Parents]  # a node's parents, given the variables before it
Loss = Callable[[Graph, Graph], float]  # the bits that a graph loses if some nodes take other parents

TIE = 0.01  # bits: places this close to the best differ only by rounding, so the earliest of them is taken
WORTH_MOVING = 2 * TIE  # so that every move gains something, and the search ends


def improve_order(order: list[int], select: Select, score: LocalScore) -> list[int]:
    return list(best_graph(order, select, partial(loss_under, score), everyone(len(order))))


def best_graph(order: list[int], select: Select, loss: Loss, near: Sequence[Parents]) -> Graph:
    """It lists its nodes in causal order. Only variables that are `near` each other can share an edge."""
    state = _Order(order, select, near)
    unsettled = set(order)
    while unsettled:
        for node in watched(order, "Ordering the variables", len(order)):
            if node in unsettled:
                unsettled |= state.move_to_best_place(node, loss)
                unsettled.remove(node)
    return {node: state.graph[node] for node in state.nodes}


def loss_under(score: LocalScore, graph: Graph, move: Graph) -> float:
    return sum(score(node, parents) - score(node, graph[node]) for node, parents in move.items())


def everyone(d: int) -> list[Parents]:
    """By variable: all the others."""
    return [frozenset(range(d)) - {node} for node in range(d)]


class _Order:
    """A causal order, in which required edges run forwards, and the graph that follows from it."""

    def __init__(self, order: list[int], select: Select, near: Sequence[Parents]) -> None:
        self.select, self.near = select, near
        self.nodes = list(order)
        self.place = {node: place for place, node in enumerate(order)}
        self.graph = {node: select(node, self._before(node)) for node in order}

    def move_to_best_place(self, node: int, loss: Loss) -> set[int]:
        """Returns the variables for which another place may be the best now."""
        options = [(loss(self.graph, move), place, move) for step in (-1, 1) for place, move in self._slide(node, step)]
        least = min((bits for bits, _, _ in options), default=0.0)
        if least > -WORTH_MOVING:
            return set()
        _, place, move = min((option for option in options if option[0] < least + TIE), key=lambda option: option[1])
        self.nodes.remove(node)
        self.nodes.insert(place, node)
        self.place = {own: place for place, own in enumerate(self.nodes)}
        self.graph |= move
        return {other for changed in [node, *move] for other in self.near[changed]}

    def _slide(self, node: int, step: int) -> Iterator[tuple[int, Graph]]:
        """The places on one side, each with the parents that change. A step changes the node and the one it passes."""
        before = self._before(node)
        passed = before if step < 0 else self.near[node] - before
        parents: Graph = {}
        for other in sorted(passed, key=lambda other: step * self.place[other]):
            before = before ^ {other}
            before_other = self._before(other) ^ {node}
            parents |= {node: self.select(node, before), other: self.select(other, before_other)}
            if not (parents[node] <= before and parents[other] <= before_other):  # a required edge would turn
                return
            parents = {own: new for own, new in parents.items() if new != self.graph[own]}
            yield self.place[other], dict(parents)

    def _before(self, node: int) -> set[int]:
        own = self.place[node]
        return {other for other in self.near[node] if self.place[other] < own}
