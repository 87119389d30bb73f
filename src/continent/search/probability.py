"""How probable an edge is: that it is there, times that it runs this way. Each is a small logistic regression.

Bits alone cannot say, for they are evidence only where the model is right. So both regressions are told how tidy the
table is: how nearly the variables' noises are independent, as the model takes them to be.
"""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from continent.core.findings import Edge
from continent.core.network import Array, Floats
from continent.core.tuning import TUNING
from continent.data.episodes import MIN_ROWS
from continent.model.constants import TINY, Splines
from continent.model.score import Nodes, Score, without_cause
from continent.model.table import Table, normal_scores
from continent.search import weights
from continent.search.graph import Graph


class Strength(NamedTuple):
    if_tidy: float  # how probably the edge is there, if the model is right
    by_row: float  # the bits that it saves
    rank: int  # the stronger edges at one of its ends: that with fewer


def of_presence(strength: Strength, tidiness: float) -> dict[str, float]:
    """An edge that is weak at both its ends is often a shortcut, in a cluster that something hidden holds together."""
    by_row = np.log(strength.by_row + Splines.min_effect)
    return {"constant": 1.0, "strength": by_row, "rank": np.log1p(strength.rank), "tidiness": tidiness}


def of_direction(lead: float, is_shaky: bool, tidiness: float) -> dict[str, float]:
    """With no lead, both directions are as probable, so there is no constant."""
    return {"lead": tidiness * np.log1p(np.clip(lead, 0, TUNING.shaky_bits if is_shaky else np.inf))}


def of_absence(table: Table) -> dict[str, float | Array]:
    """By pair, for those that the search gave no edge. A tie is a partial correlation, in standard errors."""
    scores = np.array([normal_scores(int(own.ranks.max()) + 1)[own.ranks] for own in table.variables[: table.d]])
    precision = np.linalg.inv(scores @ scores.T + table.d * np.eye(table.d))
    partial = np.abs(precision) / np.sqrt(np.outer(precision.diagonal(), precision.diagonal()))
    return {"constant": 1.0, "tie": np.log1p(partial * np.sqrt(table.n)), "variables": np.log(table.d)}


def is_there(strength: Strength, tidiness: float) -> float:
    return min(float(_logistic(weights.PRESENCE, of_presence(strength, tidiness))), strength.if_tidy)


def runs_this_way(lead: float, is_shaky: bool, tidiness: float) -> float:
    return float(_logistic(weights.DIRECTION, of_direction(lead, is_shaky, tidiness)))


def was_missed(table: Table) -> Array:
    return _logistic(weights.ABSENCE, of_absence(table))


def _logistic(by_name: Mapping[str, float], features: Mapping[str, float | Array]) -> Array:
    return expit(sum(by_name[name] * value for name, value in features.items()))


def strengths(score: Score, graph: Graph) -> dict[Edge, Strength]:
    """With gaps, an edge's bits are those of the rows that show it. In very few rows, chance earns more of them."""
    by_row, bits, at_node = {}, {}, defaultdict(list)
    for edge in graph.edges(score):
        cause, effect = edge
        parents, rows = graph.parents[effect], score.rows[effect]
        saved = max(edge_bits(score, effect, parents, effect in graph.departing, cause), 0.0)
        by_row[edge] = saved / rows + score.settings.min_effect
        shown = max(score.complete(score.gappy(effect, *parents)).sum(), 1)
        bits[edge] = by_row[edge] * shown - TUNING.sure_bits * MIN_ROWS / shown
        at_node[cause].append(by_row[edge])
        at_node[effect].append(by_row[edge])
    ranks = {edge: min(sum(other > own for other in at_node[end]) for end in edge) for edge, own in by_row.items()}
    chances = _if_tidy(np.array(list(bits.values())), score.table.d)
    return {edge: Strength(chance, by_row[edge], ranks[edge]) for edge, chance in zip(by_row, chances.tolist())}


def _if_tidy(bits: Array, d: int) -> Array:
    """The prices allow for as many edges as variables. Where the others are fewer, an edge is more likely chance."""
    alone = expit(bits * np.log(2) - np.log(d))
    return expit(bits * np.log(2) + np.log((1 + alone.sum() - alone) / d))


def edge_bits(score: Score, effect: int, parents: Nodes, may_depart: bool, cause: int) -> float:
    """What the edge saves beyond its price, with all its delays."""
    view, others = score.best_view(effect, parents, may_depart), without_cause(score, parents, cause)
    return score.bits_in(view, effect, others, parents) - score.bits_in(view, effect, parents)


def tidiness_of(table: Table, noises: list[Floats]) -> float:
    """1 if no variable's noise, nor its size, says more of the others' than by chance. It falls towards 0."""
    numbers = [node for node in range(table.d) if table.variables[node].links]
    owners = np.array([*range(table.d), *numbers])
    lines = np.array([*noises, *(np.abs(noises[node]) for node in numbers)])
    is_known = np.array([noises[node] != 0 for node in owners], dtype=np.float32)  # shared gaps are no dependence
    rows = np.maximum(is_known.sum(axis=1, keepdims=True), 1)
    lines = (lines - lines.sum(axis=1, keepdims=True) / rows) * is_known
    lines /= np.linalg.norm(lines, axis=1, keepdims=True) + TINY
    is_other = owners != owners[:, None]
    expected = is_other * (is_known @ is_known.T) / (rows * rows.T)  # of a squared correlation
    shared = np.bincount(owners, (is_other * (lines @ lines.T) ** 2 - expected).sum(axis=1))
    by_chance = np.sqrt(2 * np.bincount(owners, (expected**2).sum(axis=1)))
    return float(np.exp(-np.log1p(np.maximum(shared - by_chance, 0) / TUNING.clean).mean()))


def sampled_noise(score: Score, graph: Graph, node: int) -> Floats:
    """In a sample of the rows; a number's as normal scores. A gap gets 0."""
    gappy, step = score.gappy(node, *graph.parents[node]), -(-score.table.n // TUNING.sample_rows)
    noise, keep = np.zeros(score.table.n, dtype=np.float32), score.complete(gappy)
    if keep.sum() > 1:
        noise[keep] = score.fit(node, graph.parents[node], graph.view(score, node), gappy).noise()
    noise, keep = noise[::step].copy(), keep[::step]
    if score.table.variables[node].links:
        noise[np.flatnonzero(keep)[np.argsort(noise[keep])]] = normal_scores(int(keep.sum()))[:-1]
    return noise
