"""Local search over causal orders. Under an order, each node takes its best parents among those before it."""

from collections.abc import Callable, Iterator

import numpy as np

from continent.core.work import watched
from continent.model.constants import KICK, PATIENCE
from continent.model.parents import Account

Best = Callable[[int, int], Account]  # of a node, given the mask of those before it
Move = tuple[int, list[int]]  # from this place on, these nodes

TIE = 0.01  # bits; less is only rounding


class Order:
    def __init__(self, nodes: list[int], best: Best, near: list[int]) -> None:
        """`near` is by node: the mask of those whose place beside it matters."""
        self.nodes, self.best, self.near = list(nodes), best, near
        self.places: dict[int, int] = {}
        self.before = {nodes[0]: 0}
        self.accounts: dict[int, Account] = {}
        self.apply((0, nodes))

    @property
    def bits(self) -> float:
        return sum(account.bits for account in self.accounts.values())

    def edges(self) -> list[tuple[int, int]]:
        return [(cause, effect) for effect in self.nodes for cause in self.accounts[effect].parents]

    def apply(self, move: Move) -> None:
        start, nodes = move
        before = self.before[self.nodes[start]]
        for place, node in enumerate(nodes, start):
            self.nodes[place], self.places[node], self.before[node] = node, place, before
            self.accounts[node] = self.best(node, before)
            before |= 1 << node

    def loss(self, move: Move) -> float:
        start, nodes = move
        before, lost = self.before[self.nodes[start]], 0.0
        for node in nodes:
            if (before ^ self.before[node]) & self.near[node]:
                lost += self.best(node, before).bits - self.accounts[node].bits
            before |= 1 << node
        return lost

    def insertion(self, node: int) -> Move | None:
        """The node in its best place, as in BOSS (Andrews et al., 2023), if that is another one."""
        own, best, near = 1 << node, self.best, self.near[node]
        home = self.places[node]
        place, passed, least = 0, 0.0, best(node, 0).bits
        now = least
        for other in self.nodes:
            if near >> other & 1:
                before = self.before[other] & ~own
                passed += best(other, before).bits - best(other, before | own).bits
                bits = passed + best(node, before | 1 << other).bits
                now = bits if self.places[other] < home else now
                if bits < least:
                    place, least = self.places[other] + 1, bits
        if least > now - TIE:
            return None
        if place > home:
            return home, [*self.nodes[home + 1 : place], node]
        return place, [node, *self.nodes[place:home]]

    def turns(self, cause: int, effect: int) -> Iterator[Move]:
        """The effect just before the cause, with its other ancestors moved up too, as in GRaSP (Lam et al., 2022)."""
        start = self.places[cause]
        between = self.nodes[start + 1 : self.places[effect]]
        ancestors, descendants = set(self.accounts[effect].parents), {cause}
        for node in reversed(between):
            if node in ancestors:
                ancestors.update(self.accounts[node].parents)
        for node in between:
            if not descendants.isdisjoint(self.accounts[node].parents):
                descendants.add(node)
        apart = ancestors - descendants
        for first in (apart, ancestors) if len(ancestors & descendants) > 1 else (apart,):
            moved_up = [node for node in between if node in first]
            yield start, [*moved_up, effect, cause, *(node for node in between if node not in first)]


def descend(order: Order, fixed: int | None = None) -> Order:
    """Move nodes, and turn edges, until neither saves bits. The node with the highest number goes first."""
    while _move_nodes(order, fixed) or _turn_edges(order):
        pass
    return order


def _move_nodes(order: Order, fixed: int | None) -> bool:
    moved = False
    nodes = sorted(set(order.nodes) - {fixed}, reverse=True)
    for node in watched(nodes, "Ordering the variables", len(nodes)):
        if move := order.insertion(node):
            order.apply(move)
            moved = True
    return moved


def _turn_edges(order: Order) -> bool:
    turned = False
    for cause, effect in order.edges():
        if cause in order.accounts[effect].parents:
            lost, move = min((order.loss(move), move) for move in order.turns(cause, effect))
            if lost < -TIE:
                order.apply(move)
                turned = True
    return turned


def kicked(order: Order, reach: float, rng: np.random.Generator) -> Order:
    """Iterated local search. A kick turns a few edges that lose less than `reach` in all; with none, it is done."""
    idle = 0
    while idle < PATIENCE:
        trial, bits = Order(order.nodes, order.best, order.near), order.bits
        for _ in range(KICK):
            moves = [move for edge in trial.edges() for move in trial.turns(*edge)]
            room = bits + reach - trial.bits
            if cheap := [move for move in moves if trial.loss(move) < room]:
                trial.apply(cheap[rng.integers(len(cheap))])
            else:
                break
        if trial.nodes == order.nodes and not cheap:
            break
        idle = 0 if descend(trial).bits < bits - 1 else idle + 1
        order = trial if trial.bits < bits else order
    return order
