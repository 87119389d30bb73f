"""Local search over causal orders. Under an order, each node takes its best parents among those before it."""

from collections.abc import Callable, Iterator
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from continent.core.tuning import TUNING
from continent.core.work import watched
from continent.model.parents import Account, members

Best = Callable[[int, int], Account]  # of a node, given the mask of those before it
Move = tuple[int, list[int]]  # from this place on, these nodes

TIE = 0.01  # bits; less is only rounding


class Objective(NamedTuple):
    """The rough score is much cheaper than the one to lower, and screens the moves for it.

    A move is hopeless if its rough loss is more than the slack, plus all that the rough score now overlooks in the
    nodes that it changes.
    """

    best: Best
    rough: Best
    slack: float
    near: list[int]  # by node: the mask of those whose place beside it matters
    at_stake: Callable[[int], float] = lambda node: 0.0  # what the rough score would overlook if a root got parents


class Order:
    def __init__(self, nodes: list[int], objective: Objective) -> None:
        self.nodes, self.objective = list(nodes), objective
        self.places: dict[int, int] = {}
        self.before = {nodes[0]: 0}
        self.accounts: dict[int, Account] = {}
        self.rough_accounts: dict[int, Account] = {}
        self.apply((0, nodes))

    @property
    def bits(self) -> float:
        return sum(account.bits for account in self.accounts.values())

    def edges(self) -> list[tuple[int, int]]:
        """Those that can be turned: a past has no place."""
        return [(i, j) for j in self.nodes for i in self.accounts[j].parents if i in self.places]

    def apply(self, move: Move) -> None:
        start, nodes = move
        before = self.before[self.nodes[start]]
        for place, node in enumerate(nodes, start):
            self.nodes[place], self.places[node], self.before[node] = node, place, before
            self.accounts[node] = self.objective.best(node, before)
            self.rough_accounts[node] = self.objective.rough(node, before)
            before |= 1 << node

    def loss(self, move: Move) -> float:
        """Infinite if the move is hopeless."""
        start, nodes = move
        before, changed = self.before[self.nodes[start]], {}
        for node in nodes:
            if (before ^ self.before[node]) & self.objective.near[node]:
                changed[node] = before
            before |= 1 << node
        rough_loss = sum(self._change(self.objective.rough, *own) for own in changed.items())
        if self.objective.rough == self.objective.best:
            return rough_loss
        if rough_loss > self.objective.slack + sum(map(self._overlooked, changed)):
            return np.inf
        return sum(self._change(self.objective.best, *own) for own in changed.items())

    def insertion(self, node: int) -> Move | None:
        """The node in its best place, as in BOSS (Andrews et al., 2023), if that is another one."""
        home = self.places[node]
        places = sorted(self.places[other] for other in members(self.objective.near[node]) if other in self.places)
        earlier = [self.nodes[place] for place in reversed(places) if place < home]
        later = [self.nodes[place] for place in places if place > home]
        least, place = 0.0, home
        for others in (earlier, later):
            for other, lost in zip(others, self._passing(self.objective.best, node, self._in_reach(node, others))):
                if lost < least - TIE:
                    least, place = lost, self.places[other]
        if place > home:
            return home, [*self.nodes[home + 1 : place + 1], node]
        return (place, [node, *self.nodes[place:home]]) if place < home else None

    def _passing(self, best: Best, node: int, others: list[int]) -> Iterator[float]:
        """What is lost in all, as the node passes one of the others after another."""
        before, passed = self.before[node], 0.0
        for other in others:
            before ^= 1 << other
            passed += self._change(best, other, self.before[other] ^ 1 << node)
            yield passed + self._change(best, node, before)

    def _in_reach(self, node: int, others: list[int]) -> list[int]:
        """Up to the last one that it is not hopeless to pass."""
        if self.objective.rough == self.objective.best:
            return others
        hopes = accumulate(map(self._overlooked, others))
        losses = self._passing(self.objective.rough, node, others)
        slack = self.objective.slack + self._overlooked(node)
        counts = [count for count, (lost, hope) in enumerate(zip(losses, hopes), 1) if lost <= slack + hope]
        return others[: max(counts, default=0)]

    def _change(self, best: Best, node: int, before: int) -> float:
        now = self.accounts[node] if best is self.objective.best else self.rough_accounts[node]
        return best(node, before).bits - now.bits

    def _overlooked(self, node: int) -> float:
        own = self.accounts[node]
        return abs(self.rough_accounts[node].bits - own.bits) + (0 if own.parents else self.objective.at_stake(node))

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
        options = [apart, ancestors] if len(ancestors & descendants) > 1 else [apart]
        if (episode := len(self.objective.near) - 1) in between:  # the effect may need it, in order to depart
            options.append(apart | {episode})
        for first in options:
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
    while idle < TUNING.patience:
        trial, bits = Order(order.nodes, order.objective), order.bits
        for _ in range(TUNING.kick):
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
