"""How firmly an edge's direction is decided: the bits lost by the best nearby graph that turns or drops it."""

from collections.abc import Hashable

import networkx as nx
import numpy as np

from continent.changes.firmness import Firmness, firmness
from continent.core.knowledge import Constraints
from continent.core.network import LocalScore
from continent.core.threads import one_thread
from continent.explain.fitted import Fitted, local_score, stream_of
from continent.search.climb import turned
from continent.search.order import loss_under
from continent.search.rivals import Rivals
from continent.splines.weighing import TOSS_UP
from continent.stream.stream import Stream

__all__ = ["TOSS_UP", "direction_bits", "directions"]


def direction_bits(model: Fitted | Stream, context: int) -> dict[tuple[Hashable, Hashable], float]:
    """By edge. Below `TOSS_UP` the data hardly decides. It is infinite where prior knowledge does."""
    return {edge: own.margin for edge, own in directions(model, context).items()}


@one_thread()
def directions(model: Fitted | Stream, context: int) -> dict[tuple[Hashable, Hashable], Firmness]:
    """By edge. In the paper's loop, a direction is firm from `TOSS_UP` bits on."""
    stream = stream_of(model)
    own, names = stream.contexts()[context], stream.variables
    if stream.settings.is_joint:
        family, _ = stream.survey().homes[stream.model_places()[own.episodes[0]]]
        found = stream.derived(_by_family)[family]
    else:
        margins = _margins(own.network.edges, local_score(own.learner, own.rows), own.learner.constraints)
        found = {edge: Firmness(margin, margin >= TOSS_UP, []) for edge, margin in margins.items()}
    return {(names[i], names[j]): found[i, j] for i, j in own.network.edges}


def _by_family(stream: Stream) -> list[dict[tuple[int, int], Firmness]]:
    """All of a family's episodes have a say in each direction, so its contexts agree."""
    return [firmness(family) for family in stream.survey().families]


def _margins(edges: list[tuple[int, int]], bits: LocalScore, known: Constraints) -> dict[tuple[int, int], float]:
    rivals = Rivals(nx.DiGraph(edges))
    return {(cause, effect): _margin(rivals, cause, effect, bits, known) for cause, effect in edges}


def _margin(rivals: Rivals, cause: int, effect: int, bits: LocalScore, known: Constraints) -> float:
    allowed = list(turned(rivals, cause, effect, known))
    if allowed and cause not in known.required(effect):  # a direction is no surer than its edge
        allowed.append({effect: rivals.parents[effect] - {cause}})
    return float(min((loss_under(bits, rivals.parents, rival) for rival in allowed), default=np.inf))
