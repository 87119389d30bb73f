"""Other networks. Where one graph cannot serve all episodes, they are split into families, each with its own.

Two steps find them. Episodes are first clustered without any graph, by regressing each variable on all the others.
Selection and a few changes disturb few of those regressions, and another network nearly all. Clusters are then put
into one family, unless their graphs show that they have next to nothing in common.
"""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from continent.changes.nearest import NEAREST, disjoint, near_pairs, nearest
from continent.contexts.additive import basis_size, hinges
from continent.core.knowledge import Constraints
from continent.core.network import Array, Parents
from continent.core.panel import Panel
from continent.core.work import each, watched
from continent.search.order import best_graph, everyone
from continent.splines.basis import Basis
from continent.splines.filling import standardised
from continent.splines.panel_screen import by_curves

MOST_VARIABLES = 32  # of more, the most closely tied stand for all: another network would show among them too
CLUSTER_ROWS = 600  # of each episode
MOST_TERMS = 160  # in a regression on all others: the time grows with the cube of this
RIDGE = 1e-6  # keeps a regression finite where a hinge is constant
NO_VARIANCE = 1e-4  # a share of variance that counts as none

# Bits a row that the median variable may lose in a cluster. Slices of one population lose up to about this much, as
# the regression is only additive. A split here decides nothing yet.
ALIKE = 0.12
GRAPH_ROWS = 3000  # of a cluster
GRAPH_SIZE = 12  # functions per parent
MISSED = 0.25  # graphs are of two networks if each misses this share of what the other saves on the other's rows
LEAST_SAVING = 50.0  # bits: a graph that saves less is no evidence of any network


def families(panel: Panel, edge_bits: float) -> tuple[list[list[int]], Array]:
    """Each family's episodes, the one with most rows first; and by episode, what its graph saves over that one's."""

    def largest_first(episodes: list[int]) -> tuple[int, int]:
        return -panel.sizes[episodes].sum(), min(episodes)

    panel = _narrowed(panel)
    clusters = sorted(_clusters(panel), key=largest_first)
    bits = np.zeros(len(panel.sizes))
    if len(clusters) == 1:
        return clusters, bits
    found: list[tuple[_Sketch, list[int]]] = []  # each family with the sketch of its largest cluster
    sketches = each("Sketching networks", lambda cluster: _Sketch(panel.among(cluster), edge_bits), clusters)
    for sketch, cluster in watched(zip(sketches, clusters), "Comparing networks", len(clusters)):
        near = nearest(sketch.look, [other.look for other, _ in found])
        missed, home = min(((sketch.apart_from(found[k][0]), k) for k in near), default=(1, 0))
        if missed > MISSED:
            found.append((sketch, cluster))
        else:
            found[home][1].extend(cluster)
    found.sort(key=lambda family: largest_first(family[1]))
    for sketch, own in found[1:]:
        bits[own] = sketch.missed_by(found[0][0]) * sketch.own_saving * panel.sizes[own] / sketch.n
    return [sorted(own) for _, own in found], bits


def _narrowed(panel: Panel) -> Panel:
    """From the best connected variable on, add the one that goes best with those already chosen."""
    if panel.rows.shape[1] <= MOST_VARIABLES or len(panel.sizes) == 1:
        return panel
    form, sample = standardised(panel.where(panel.thinning(GRAPH_ROWS)))
    if len(form.columns) <= MOST_VARIABLES:
        return panel.of_columns(sorted(form.columns))
    lines = sample.centred(sample.rows.T)
    ties = (lines @ lines.T) ** 2
    np.fill_diagonal(ties, 0)
    chosen = [int(ties.sum(axis=0).argmax())]
    while len(chosen) < MOST_VARIABLES:
        pull = ties[chosen].sum(axis=0)
        pull[chosen] = -1
        chosen.append(int(pull.argmax()))
    return panel.of_columns(sorted(form.columns[k] for k in chosen))


@dataclass(frozen=True, eq=False)
class _Cluster:
    episodes: list[int]
    gram: Array  # of the hinges, with a constant last
    rss: Array  # by variable, given all the others
    look: Array  # how much each pair of variables says of each other, given the rest

    @classmethod
    def of(cls, episodes: list[int], gram: Array, size: int) -> "_Cluster":
        n, sums = gram[-1, -1], gram[-1, :-1]
        centred = gram[:-1, :-1] - np.outer(sums, sums) / n + RIDGE * n * np.eye(len(sums))
        d = len(sums) // size
        inverse = np.linalg.inv(centred).reshape(d, size, d, size)
        mixtures = np.linalg.inv(inverse[np.arange(d), :, np.arange(d), :])[:, 0]
        weights = np.einsum("ibja,ja->ibj", inverse, mixtures)  # of each function in each regression
        own_grams = centred.reshape(d, size, d, size)[np.arange(d), :, np.arange(d), :] / n
        shares = np.einsum("iaj,iab,ibj->ij", weights, own_grams, weights)
        return cls(episodes, gram, mixtures[:, 0], np.sqrt(np.clip(shares, 0, 1)).ravel())

    @property
    def n(self) -> float:
        return self.gram[-1, -1]


def _clusters(panel: Panel) -> list[list[int]]:
    """Join the two clusters that lose least, again and again. While there are many, join several pairs at once."""
    _, sample = standardised(panel.where(panel.thinning(CLUSTER_ROWS * len(panel.sizes))))
    if not sample.rows.size:
        return [list(range(len(panel.sizes)))]
    rows = sample.rows[:, sample.varied.any(axis=0)]
    d = rows.shape[1]
    if d < 2 or len(panel.sizes) < 2:
        return [list(range(len(panel.sizes)))]
    size = min(basis_size(int(np.median(sample.sizes)), d), max(1, MOST_TERMS // d))
    design = hinges(rows, size)
    design = np.column_stack([design - design.mean(axis=0), np.ones(len(design))])
    parts = np.split(design, sample.starts[1:-1])
    clusters = [_Cluster.of([k], part.T @ part, size) for k, part in enumerate(parts)]
    terms = (d - 1) * size + 1

    def joined(a: _Cluster, b: _Cluster) -> _Cluster:
        return _Cluster.of(a.episodes + b.episodes, a.gram + b.gram, size)

    @cache
    def loss(a: _Cluster, b: _Cluster) -> float:
        if min(a.n, b.n) < 2 * terms:  # too few rows to speak against any company
            return ALIKE
        n = a.n + b.n
        together = joined(a, b).rss / (n - terms) + NO_VARIANCE
        apart = (a.rss + b.rss) / (n - 2 * terms) + NO_VARIANCE
        shares = np.array([a.n, b.n]) / n
        balance = -shares @ np.log2(shares)  # a small cluster can spoil only a small part of a large one
        return float(np.median(np.log2(together / apart) / 2) / balance)

    while True:
        pairs = near_pairs([cluster.look for cluster in clusters])
        weighed = sorted((loss(clusters[a], clusters[b]), a, b) for a, b in pairs)
        alike = disjoint([(a, b) for bits, a, b in weighed if bits <= ALIKE])
        if not alike:
            return [sorted(cluster.episodes) for cluster in clusters]
        chosen = alike[: max(1, len(clusters) - 2 * NEAREST)]
        used = {k for pair in chosen for k in pair}
        new = [joined(clusters[a], clusters[b]) for a, b in chosen]
        clusters = [cluster for k, cluster in enumerate(clusters) if k not in used] + new


class _Sketch:
    """A cluster's graph under the quick score."""

    def __init__(self, panel: Panel, edge_bits: float) -> None:
        self.form, sample = standardised(panel.where(panel.thinning(GRAPH_ROWS)))
        self.n = len(sample.rows)
        self.graph: dict[int, Parents] = {}
        self.look = np.zeros(panel.rows.shape[1] ** 2)  # its skeleton
        if not self.form.columns:
            return
        pooled = np.zeros(len(sample.sizes), dtype=bool)
        size = min(GRAPH_SIZE, max(1, int(np.sqrt(len(sample.rows)) / 2)))
        near = everyone(len(self.form.columns))
        self.screen = by_curves(sample, Basis(sample.rows, size), pooled, edge_bits, Constraints(), near)
        found = best_graph(list(range(len(near))), self.screen.select, self.screen.loss, near)
        self.graph = self.form.in_table_columns(found)
        skeleton = self.look.reshape(-1, panel.rows.shape[1])
        for node, parents in self.graph.items():
            skeleton[node, list(parents)] = skeleton[list(parents), node] = 1

    def apart_from(self, other: "_Sketch") -> float:
        return min(self.missed_by(other), other.missed_by(self))

    @cached_property
    def own_saving(self) -> float:
        return self._saving(self.graph)

    def missed_by(self, other: "_Sketch") -> float:
        """The share of what its own graph saves on its rows that the other's graph, refitted, does not."""
        return 1 - self._saving(other.graph) / self.own_saving if self.own_saving > LEAST_SAVING else 0.0

    def _saving(self, graph: dict[int, Parents]) -> float:
        total = 0.0
        for column, node in self.form.place.items():
            allowed = self.form.places(graph.get(column, frozenset()) & self.form.place.keys())
            parents = self.screen.select(node, set(allowed))
            total += self.screen.bits(node, frozenset()) - self.screen.bits(node, parents)
        return total
