"""Order search: move each variable to its best place in the causal order until nothing improves."""

from collections.abc import Callable
from functools import partial
from itertools import cycle

import numpy as np

from continent.core.network import LocalScore, Parents

Select = Callable[[int, set[int]], Parents]  # a node's parents, given the variables before it

BROKEN = 1e9  # the bits of placing a variable before a parent that it must have
TIE = 0.01  # bits: places this close to the best differ only by rounding, so the earliest of them is taken
WORTH_MOVING = 2 * TIE  # so that every move gains something, and the search ends


def order_bits(order: list[int], select: Select, score: LocalScore) -> float:
    return sum(_bits(select, score, node, set(order[:place])) for place, node in enumerate(order))


def _bits(select: Select, score: LocalScore, node: int, before: set[int]) -> float:
    parents = select(node, before)
    return score(node, parents) + BROKEN * len(parents - before)


def improve_order(order: list[int], select: Select, score: LocalScore) -> list[int]:
    bits = partial(_bits, select, score)
    turns = cycle(order)
    settled = 0  # how many variables in a row are known to stand in their best places
    while settled < len(order):
        moved = _best_place(next(turns), order, bits)
        settled = settled + 1 if moved == order else 1
        order = moved
    return order


def _best_place(node: int, order: list[int], bits: Callable[[int, set[int]], float]) -> list[int]:
    """Slide the node from first to last. Each step changes only its own bits and those of the variable it passes."""
    others = [other for other in order if other != node]
    before: set[int] = set()
    costs = [bits(node, before)]
    lost_by_passed = 0.0
    for other in others:
        lost_by_passed += bits(other, before) - bits(other, before | {node})
        before.add(other)
        costs.append(lost_by_passed + bits(node, before))
    excess = np.array(costs) - min(costs)
    if excess[order.index(node)] < WORTH_MOVING:
        return order
    place = int(np.argmax(excess < TIE))
    return [*others[:place], node, *others[place:]]
