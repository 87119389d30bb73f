"""How probable an edge is: that it is there, times that it runs this way. Each is a small logistic regression.

Bits alone cannot say, for they are evidence only where the model is right. So each regression is also told how far the
model is from right: by how much the variables' noises, which should be independent, go together.
"""

from collections.abc import Mapping

import networkx as nx
import numpy as np
from scipy.special import expit

from continent.core.findings import Edge
from continent.core.network import Array, Floats
from continent.model.constants import CLEAN, SAMPLE_ROWS, TINY, Splines
from continent.model.score import Nodes, Score, without_cause
from continent.model.table import Table, normal_scores
from continent.search.graph import Graph

Features = dict[str, float]


def probability(weights: Mapping[str, float], features: Mapping[str, float | Array]) -> Array:
    return expit(weights["constant"] + sum(weights[name] * value for name, value in features.items()))


def of_presence(score: Score, graph: Graph, dependence: float) -> dict[Edge, Features]:
    """By edge. One that closes triangles is often a shortcut, in a cluster that something hidden holds together."""
    edges = graph.edges(score)
    skeleton, features = nx.Graph(edges), {}
    for cause, effect in edges:
        bits = max(edge_bits(score, effect, graph.parents[effect], effect in graph.departing, cause), 0.0)
        rows = score.complete(score.gappy(effect, *graph.parents[effect])).sum()
        per_row = bits / score.rows[effect] + score.settings.min_effect
        features[cause, effect] = {
            "bits": np.log1p(per_row * rows),
            "bits_per_row": np.log(per_row + Splines.min_effect),
            "triangles": np.log1p(len(set(skeleton[cause]) & set(skeleton[effect]))),
            "dependence": dependence,
        }
    return features


def of_direction(lead: float, is_lone: bool, dependence: float) -> Features:
    """Between two variables alone, a hidden switch or a coarse scale buys a large lead in either direction."""
    evidence = float(np.log1p(max(lead, 0.0)))
    return {"lead": evidence, "lone_lead": evidence * is_lone, "dependence": dependence}


def of_absence(table: Table) -> dict[str, float | Array]:
    """By pair, for those that the search gave no edge: their partial correlation, in standard errors."""
    scores = np.array([normal_scores(int(own.ranks.max()) + 1)[own.ranks] for own in table.variables[: table.d]])
    precision = np.linalg.inv(scores @ scores.T + table.d * np.eye(table.d))
    partial = np.abs(precision) / np.sqrt(np.outer(precision.diagonal(), precision.diagonal()))
    return {"tie": np.log1p(partial * np.sqrt(table.n)), "variables": np.log(table.d)}


def noise_dependence(score: Score, noises: Mapping[int, Floats]) -> float:
    """How much a typical variable's noise, and its size, still say of the others', beyond chance. 0 if nothing."""
    numbers = [own for node, own in noises.items() if score.table.variables[node].links]
    lines = np.array([*noises.values(), *map(np.abs, numbers)])
    owners = np.array([*noises, *(node for node in noises if score.table.variables[node].links)])
    lines -= lines.mean(axis=1, keepdims=True)
    lines /= np.linalg.norm(lines, axis=1, keepdims=True) + TINY
    rows, is_other = lines.shape[1], owners != owners[:, None]
    shared = np.bincount(owners, (((lines @ lines.T) ** 2 - 1 / rows) * is_other).sum(axis=1))
    by_chance = np.sqrt(2 * np.bincount(owners, is_other.sum(axis=1))) / rows
    return float(np.mean(np.log1p(np.maximum(shared - by_chance, 0) / CLEAN)))


def sampled_noise(score: Score, graph: Graph, node: int) -> Floats:
    """In a sample of the rows; a number's as normal scores. A gap gets 0."""
    gappy, step = score.gappy(node, *graph.parents[node]), -(-score.table.n // SAMPLE_ROWS)
    noise, keep = np.zeros(score.table.n, dtype=np.float32), score.complete(gappy)
    if keep.sum() > 1:
        noise[keep] = score.fit(node, graph.parents[node], graph.view(score, node), gappy).noise()
    noise, keep = noise[::step].copy(), keep[::step]
    if score.table.variables[node].links:
        noise[np.flatnonzero(keep)[np.argsort(noise[keep])]] = normal_scores(int(keep.sum()))[:-1]
    return noise


def edge_bits(score: Score, effect: int, parents: Nodes, may_depart: bool, cause: int) -> float:
    """What the edge saves beyond its price, with all its delays."""
    view, others = score.best_view(effect, parents, may_depart), without_cause(score, parents, cause)
    return score.bits_in(view, effect, others, parents) - score.bits_in(view, effect, parents)
