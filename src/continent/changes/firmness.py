"""When a direction is firm.

Bits grow with the rows, whether the model is right or not. So the best nearby graph that turns the edge must be ruled
out for a reason that does not rest on them alone:

- The mechanism is of the plain kind for which theory says that the right direction wins, and it wins beyond chance.
- The edge is part of a collider whose parents show no trace of a tie between them.
- A second method with other assumptions, the evenness of the two variables, agrees.
- Where that method has no say, the margin is large in each row.
"""

from dataclasses import replace
from typing import Literal, NamedTuple

import numpy as np

from continent.changes.family import Family
from continent.core.network import Parents
from continent.core.work import each
from continent.search.climb import turned
from continent.search.greedy import Graph
from continent.splines.fit_check import is_gaussian_line, misfit
from continent.splines.panel_search import joint_code
from continent.splines.weighing import TOSS_UP, Weighing

Doubt = Literal["poor fit", "episodes disagree", "hidden cause"]

SURE = 30.0  # bits: over three standard errors of the difference between two good fits
TRACE = 3.0  # bits that an edge between a collider's parents may save by chance, in 24 of 25 cases
CLEAR = 0.2  # bits a row: as much as a correlation of one half says
POOR_FIT = 0.05  # bits a row that the noise still says of a parent: as much as a correlation of a quarter
DISSENT = 0.05  # bits a row by which an episode must favour the other direction, beyond `TOSS_UP`
DISSENTERS = 0.25  # the share of the episodes that makes a disagreement


class Firmness(NamedTuple):
    margin: float  # what the best nearby graph that turns or drops the edge loses; infinite if knowledge decides
    is_firm: bool
    doubts: list[Doubt]


def firmness(family: Family) -> dict[tuple[int, int], Firmness]:
    """By edge, in the table's own column numbers."""
    columns = family.form.columns

    def into(effect: int) -> dict[tuple[int, int], Firmness]:
        parents = family.graph[effect]
        fits_poorly = family.code.can_fit(effect, parents) and misfit(family.code, effect, parents) > POOR_FIT
        return {(columns[cause], columns[effect]): _of_edge(family, cause, effect, fits_poorly) for cause in parents}

    effects = [node for node, parents in family.graph.items() if parents]
    return {edge: own for found in each("Weighing directions", into, effects) for edge, own in found.items()}


def _of_edge(family: Family, cause: int, effect: int, fits_poorly: bool) -> Firmness:
    graph, weighing = family.graph, family.weighing
    doubts: list[Doubt] = ["poor fit"] if fits_poorly else []
    if _share_noise(family, cause, effect):
        doubts.append("hidden cause")
    rivals = list(turned(family.rivals, cause, effect, family.known))
    if not rivals or cause in family.known.required(effect):
        return Firmness(np.inf, True, doubts)

    best = min(rivals, key=lambda rival: weighing.loss(graph, rival))
    turning = weighing.loss(graph, best)
    margin = min(turning, weighing.loss(graph, {effect: graph[effect] - {cause}}))  # no surer than the edge itself
    if margin < TOSS_UP:
        return Firmness(margin, False, doubts)
    if _episodes_disagree(family, best):
        doubts.append("episodes disagree")
    return Firmness(margin, _rules_out(family, rivals, cause, effect) and not doubts, doubts)


def _rules_out(family: Family, rivals: list[Graph], cause: int, effect: int) -> bool:
    graph, weighing, code = family.graph, family.weighing, family.code

    def by_fit(rival: Graph) -> float:
        """Without the price of its further edges, which may be real, and only too weak to pay."""
        return weighing.plain_loss(graph, rival) - weighing.price(graph, rival)

    best = min(rivals, key=by_fit)
    bits = by_fit(best)
    if not weighing.is_plain(effect, graph[effect]):
        evenness = weighing.evenness(graph, best)
        if evenness is None:
            return bool(bits >= CLEAR * code.rows_for(effect, frozenset()).sum())
        return bits >= TOSS_UP and evenness > 0
    if weighing.price(graph, best) and -TRACE < bits < SURE and _is_collider(graph, cause, effect):
        return True
    if any(code.departs(node, graph[node]).any() for node in best):
        return bits >= TOSS_UP  # the price of the rival's further departures is no matter of chance
    return bits >= SURE and not _are_all_lines(family, best)


def _is_collider(graph: Graph, cause: int, effect: int) -> bool:
    others = graph[effect] - graph[cause] - {cause}
    return any(cause not in graph[other] for other in others)


def _are_all_lines(family: Family, rival: Graph) -> bool:
    """Lines with Gaussian noise fit as well in any direction. A rival then loses only by the edges that it lacks."""
    return all(is_gaussian_line(family.code, node, family.graph[node]) for node in rival)


def _episodes_disagree(family: Family, rival: Graph) -> bool:
    code, sizes = family.code, family.panel.sizes
    if len(sizes) == 1:
        return False
    own = sum(code.episode_bits(node, family.graph[node]) for node in rival)
    losses = sum(code.episode_bits(node, parents) for node, parents in rival.items()) - own
    return bool(np.mean(losses < -TOSS_UP - DISSENT * sizes) >= DISSENTERS)


def _share_noise(family: Family, cause: int, effect: int) -> bool:
    """Does the effect follow only the cause's noise, and not what the cause's own parents or changes add to it?

    A cause passes on all of its value. Two effects of something hidden share just what their parents leave unexplained.
    """
    code, graph = family.code, family.graph
    has_changed = family.findings.changes[:, family.form.columns[cause]].any()
    if not graph[cause] or not (has_changed or graph[cause] & graph[effect]) or code.columns[cause].has_levels:
        return False
    if not (code.can_fit(cause, graph[cause]) and code.can_fit(effect, graph[effect])):
        return False
    parts, _, keep = code.fit(cause, graph[cause])
    noise = parts.y - parts.mean.values - parts.departures.shift
    if not noise.std():
        return False

    nodes = [effect, cause, *sorted(graph[effect] - {cause})]
    panel = family.panel.where(keep)
    rows = np.column_stack([panel.rows[:, nodes], noise / noise.std()])
    sources = [*nodes, cause]
    if (np.ptp(rows, axis=0) == 0).any():
        return False
    both = replace(panel, rows=rows, observed=panel.observed[:, sources], categories=panel.categories[sources])
    free = code.free[np.unique(family.panel.episode[keep])][:, sources]
    weighing = Weighing(joint_code(both, family.learner).with_free(free))
    others: Parents = frozenset(range(2, len(nodes)))
    its_noise = frozenset([len(nodes)])
    by_noise = weighing.pruned(0, others | its_noise, required=its_noise)
    return weighing.loss({0: others | {1}}, {0: by_noise}) < -TOSS_UP
