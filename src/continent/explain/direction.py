"""How firmly an edge's direction is decided: the bits lost by the best nearby graph that turns or drops it."""

from collections.abc import Hashable, Iterator
from itertools import combinations

import networkx as nx
import numpy as np

from continent.estimator import Continent
from continent.knowledge import Constraints
from continent.network import LocalScore, Parents
from continent.splines import Splines
from continent.threads import one_thread

TOSS_UP = 10.0  # bits: odds of about 1,000 to 1


@one_thread()
def direction_bits(model: Continent, context: int) -> dict[tuple[Hashable, Hashable], float]:
    """By edge. Below `TOSS_UP` the data hardly decides. It is infinite where prior knowledge does."""
    own, names = model.final_models_[context], model.variables_
    bits = getattr(own.learner, "score", Splines().score)(own.rows).bits
    known = getattr(own.learner, "constraints", Constraints())
    graph = nx.DiGraph(own.network.edges)
    return {(names[i], names[j]): _margin(graph, i, j, bits, known) for i, j in own.network.edges}


def _margin(graph: nx.DiGraph, cause: int, effect: int, bits: LocalScore, known: Constraints) -> float:
    now = {j: frozenset(graph.pred[j]) for j in graph}
    losses = [
        sum(bits(j, rival[j]) - bits(j, now[j]) for j in rival if rival[j] != now[j])
        for rival in _rivals(graph, cause, effect)
        if all(not rival[j] & known.forbidden(j) and known.required(j) & now[j] <= rival[j] for j in rival)
    ]
    if losses and cause not in known.required(effect):  # a direction is no surer than its edge
        losses.append(bits(effect, now[effect] - {cause}) - bits(effect, now[effect]))
    return float(min(losses, default=np.inf))


def _rivals(graph: nx.DiGraph, cause: int, effect: int) -> Iterator[dict[int, Parents]]:
    """The same skeleton under other orders; also with the two ends sharing their parents, which hides a collider."""
    order = list(nx.topological_sort(graph))
    early = nx.ancestors(graph, effect) - nx.descendants(graph, cause) - {cause}
    between = nx.ancestors(graph, effect) & nx.descendants(graph, cause)
    first, middle = ([j for j in order if j in group] for group in (early, between))
    last = [j for j in order if j not in {*early, *between, cause, effect}]
    orders = [[*first, effect, cause, *middle, *last], [*first, *middle, effect, cause, *last]]
    for rival in filter(None, [*orders, _equivalent_order(graph, order, cause, effect)]):
        before = {j: set(rival[:k]) for k, j in enumerate(rival)}
        parents = {j: frozenset(before[j].intersection(nx.all_neighbors(graph, j))) for j in rival}
        yield parents
        shared = parents[cause] | parents[effect]
        yield parents | {j: shared & before[j] for j in (cause, effect)}


def _equivalent_order(graph: nx.DiGraph, order: list[int], cause: int, effect: int) -> list[int] | None:
    """An order that turns the edge and keeps all colliders, if there is one (Dor and Tarsi, 1992)."""
    skeleton = graph.to_undirected()
    pairs = ((a, b, j) for j in graph for a, b in combinations(graph.pred[j], 2) if not skeleton.has_edge(a, b))
    fixed = {(effect, cause)} | {(i, j) for a, b, j in pairs for i in (a, b)}

    def may_come_last(j: int) -> bool:
        free = [i for i in skeleton[j] if (i, j) not in fixed]
        return all((j, i) not in fixed and all(k == i or k in skeleton[i] for k in skeleton[j]) for i in free)

    found: list[int] = []
    while skeleton and (cause, effect) not in fixed:
        if (last := next((j for j in reversed(order) if j in skeleton and may_come_last(j)), None)) is None:
            break
        found.insert(0, last)
        skeleton.remove_node(last)
    return None if skeleton else found
