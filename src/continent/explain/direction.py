"""How firmly an edge's direction is decided: the bits lost by the best nearby graph that turns or drops it."""

from collections.abc import Hashable

import networkx as nx
import numpy as np

from continent.core.knowledge import Constraints
from continent.core.network import LocalScore, Parents
from continent.core.threads import one_thread
from continent.explain.fitted import Fitted, local_score, stream_of
from continent.search.rivals import rivals
from continent.stream.stream import Stream

TOSS_UP = 10.0  # bits: odds of about 1,000 to 1


@one_thread()
def direction_bits(model: Fitted | Stream, context: int) -> dict[tuple[Hashable, Hashable], float]:
    """By edge. Below `TOSS_UP` the data hardly decides. It is infinite where prior knowledge does."""
    stream = stream_of(model)
    own, names = stream.contexts()[context], stream.variables
    known = own.learner.constraints
    if stream.settings.is_joint:
        margins = stream.derived(_surveyed_margins)[stream.survey().homes[stream.model_places()[own.episodes[0]]][0]]
    else:
        margins = _margins(own.network.edges, local_score(own.learner, own.rows), known)
    return {(names[i], names[j]): margins[i, j] for i, j in own.network.edges}


def _surveyed_margins(stream: Stream) -> list[dict[tuple[int, int], float]]:
    """By family. All its episodes have a say in each direction, so its contexts agree."""
    margins = []
    for family in stream.survey().families:
        graph, columns = family.graph, family.form.columns
        edges = [(cause, effect) for effect in graph for cause in graph[effect]]
        margins.append({(columns[i], columns[j]): family.weighing.margin(graph, i, j, family.known) for i, j in edges})
    return margins


def _margins(edges: list[tuple[int, int]], bits: LocalScore, known: Constraints) -> dict[tuple[int, int], float]:
    graph = nx.DiGraph(edges)
    return {(cause, effect): _margin(graph, cause, effect, bits, known) for cause, effect in edges}


def _margin(graph: nx.DiGraph, cause: int, effect: int, bits: LocalScore, known: Constraints) -> float:
    present = {node: frozenset(graph.pred[node]) for node in graph}

    def is_allowed(node: int, parents: Parents) -> bool:
        required = known.required(node) & present[node]
        return required <= parents and not parents & known.forbidden(node)

    def loss(rival: dict[int, Parents]) -> float:
        changed = [node for node in rival if rival[node] != present[node]]
        return sum(bits(node, rival[node]) - bits(node, present[node]) for node in changed)

    allowed = [rival for rival in rivals(graph, cause, effect) if all(map(is_allowed, rival, rival.values()))]
    if allowed and cause not in known.required(effect):  # a direction is no surer than its edge
        allowed.append({effect: present[effect] - {cause}})
    return float(min(map(loss, allowed), default=np.inf))
