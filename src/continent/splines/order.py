"""Order search: move each variable to its best place in the causal order until nothing improves."""

from collections.abc import Callable

import numpy as np

from continent.network import LocalScore, Parents

Select = Callable[[int, set[int]], Parents]  # a node's parents, given the variables before it
BROKEN = 1e9  # the bits of placing a variable before a parent that it must have


def improve_order(order: list[int], select: Select, score: LocalScore) -> list[int]:
    def bits(node: int, before: set[int]) -> float:
        parents = select(node, before)
        return score(node, parents) + BROKEN * len(parents - before)

    settled, turn, variables = 0, 0, list(order)
    while settled < len(order):
        moved = _best_place(variables[turn % len(order)], order, bits)
        order, settled, turn = moved, settled + 1 if moved == order else 1, turn + 1
    return order


def _best_place(node: int, order: list[int], bits: Callable[[int, set[int]], float]) -> list[int]:
    others = [i for i in order if i != node]
    before: set[int] = set()
    costs, passed = [bits(node, before)], 0.0
    for other in others:
        passed += bits(other, before) - bits(other, before | {node})
        before.add(other)
        costs.append(passed + bits(node, before))
    excess = np.array(costs) - min(costs)
    if excess[order.index(node)] < 0.02:  # rounding must not break a tie
        return order
    place = int(np.argmax(excess < 0.01))
    return [*others[:place], node, *others[place:]]
