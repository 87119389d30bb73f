"""Where one graph cannot serve all episodes, they are split into networks, each with its own.

Episodes are first clustered without any graph, by regressing each variable on all the others. Selection and a few
changes disturb few of those regressions, and another network nearly all. Clusters stay apart only if each one's graph
loses many bits on the other's rows.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, cached_property

import numpy as np
from scipy.spatial.distance import cdist

from continent.core.knowledge import Constraints
from continent.core.network import Array, varies
from continent.core.tuning import TUNING
from continent.core.work import each
from continent.data.panel import Panel
from continent.model.constants import RIDGE, Splines
from continent.model.parents import Chooser, mask_of
from continent.model.score import Score
from continent.model.table import Table
from continent.search.graph import rough_graph


def find_networks(table: Table, settings: Splines) -> tuple[list[list[int]], Array]:
    """Each network's episodes, the one with most rows first; and by episode, what its graph saves over that one's."""
    sizes, bits = table.layout.sizes, np.zeros(len(table.layout.sizes))
    variables = _closely_tied(table)
    if len(sizes) == 1 or len(variables) < 2:
        return [list(range(len(sizes)))], bits
    clusters = sorted(_clusters(table, variables), key=lambda own: -sizes[own.episodes].sum())
    if len(clusters) == 1:
        return [sorted(clusters[0].episodes)], bits

    panel = table.panel.of_columns(variables)
    graphs = each("Comparing networks", lambda own: _Rough(panel.among(own.episodes), settings), clusters)
    skeletons = np.array([graph.skeleton for graph in graphs])
    networks: dict[int, list[int]] = {}  # by their largest clusters
    for k, (cluster, graph) in enumerate(zip(clusters, graphs)):
        near = sorted(networks, key=lambda other: np.count_nonzero(skeletons[k] ^ skeletons[other]))[: TUNING.nearest]
        missed, home = min(((graph.apart_from(graphs[other]), other) for other in near), default=(1.0, k))
        networks.setdefault(home if missed <= TUNING.missed else k, []).extend(cluster.episodes)
    usual, *others = sorted(networks, key=lambda k: -sizes[networks[k]].sum())
    for k in others:
        bits[networks[k]] = graphs[k].missed_by(graphs[usual]) * graphs[k].saving / graphs[k].n * sizes[networks[k]]
    return [sorted(networks[k]) for k in (usual, *others)], bits


def _closely_tied(table: Table) -> list[int]:
    """From the best connected variable on, add the one that goes best with those already chosen."""
    candidates = np.flatnonzero(table.panel.varied.any(axis=0))
    if len(candidates) <= TUNING.clustered_variables or len(table.layout.sizes) == 1:
        return candidates.tolist()
    ties = table.gram("within")[np.ix_(table.first[candidates], table.first[candidates])].astype(float) ** 2
    np.fill_diagonal(ties, 0)
    chosen = [int(ties.sum(axis=0).argmax())]
    while len(chosen) < TUNING.clustered_variables:
        pull = ties[chosen].sum(axis=0)
        pull[chosen] = -1
        chosen.append(int(pull.argmax()))
    return sorted(candidates[chosen].tolist())


@dataclass(frozen=True, eq=False)
class _Cluster:
    episodes: list[int]
    gram: Array  # of as many curves of each variable, and then a constant
    d: int

    def __add__(self, other: "_Cluster") -> "_Cluster":
        return _Cluster(self.episodes + other.episodes, self.gram + other.gram, self.d)

    @property
    def n(self) -> float:
        return self.gram[-1, -1]

    @cached_property
    def _precision(self) -> np.ndarray:
        """By variable, curve, variable and curve."""
        inverse = np.linalg.inv(self.gram + RIDGE * self.n * np.eye(len(self.gram)))[:-1, :-1]
        return inverse.reshape(self.d, -1, self.d, len(inverse) // self.d)

    @cached_property
    def _unexplained(self) -> np.ndarray:
        """By variable: the Gram matrix of what all the others leave of its curves."""
        return np.linalg.inv(self._precision[np.arange(self.d), :, np.arange(self.d), :])

    @property
    def rss(self) -> Array:
        return self._unexplained[:, 0, 0]

    @cached_property
    def look(self) -> Array:
        """How much each variable says of each other one, given the rest."""
        weights = np.einsum("iajb,jb->iaj", self._precision, self._unexplained[:, 0])
        explained = np.einsum("iaj,iab,ibj->ij", weights, self._unexplained, weights)
        return np.sqrt(np.clip(explained / (explained + self.rss), 0, 1)).ravel()


def _clusters(table: Table, variables: list[int]) -> list[_Cluster]:
    """In each round, join pairs that lose little by it. Those that look most alike are tried first."""
    clusters = _one_for_each_episode(table, variables)
    loss: Callable[[_Cluster, _Cluster], float] = cache(_pooling_loss)
    while len(clusters) > 1:
        looks = np.array([cluster.look for cluster in clusters])
        distances = cdist(looks, looks)
        nearest = np.argsort(distances, axis=1, kind="stable")[:, : TUNING.nearest + 1]
        pairs = {(min(a, b), max(a, b)) for a, own in enumerate(nearest.tolist()) for b in own if a != b}
        joined, used = [], set[int]()
        for a, b in sorted(pairs, key=lambda pair: (distances[pair], pair)):
            if used.isdisjoint((a, b)) and loss(clusters[a], clusters[b]) <= TUNING.alike:
                joined.append(clusters[a] + clusters[b])
                used |= {a, b}
        if not joined:
            break
        clusters = joined + [cluster for k, cluster in enumerate(clusters) if k not in used]
    return clusters


def _one_for_each_episode(table: Table, variables: list[int]) -> list[_Cluster]:
    d, starts = len(variables), table.layout.starts
    affordable = int(np.median(table.layout.sizes)) // (TUNING.rows_per_number * d)
    size = max(min(affordable, TUNING.rough_curves, TUNING.clustered_curves // d), 1)
    curves = np.arange(size)
    places = (table.first[variables, None] + np.minimum(curves, table.sizes[variables, None] - 1)).ravel()
    exists = (curves < table.sizes[variables, None]).ravel()
    clusters = []
    for episode in range(len(starts) - 1):
        columns = table.columns[places, starts[episode] : starts[episode + 1]] * exists[:, None]
        columns = np.vstack([columns, np.ones(columns.shape[1])], dtype=float)
        clusters.append(_Cluster([episode], columns @ columns.T, d))
    return clusters


def _pooling_loss(a: _Cluster, b: _Cluster) -> float:
    """In bits a row, for the median variable."""
    n, numbers = a.n + b.n, (len(a.gram) - 1) * (a.d - 1) / a.d + 1
    if min(a.n, b.n) < 2 * numbers:  # too few rows to speak against any company
        return TUNING.alike
    floor = 10 * RIDGE
    together, apart = (a + b).rss / (n - numbers) + floor, (a.rss + b.rss) / (n - 2 * numbers) + floor
    shares = np.array([a.n, b.n]) / n
    balance = -shares @ np.log2(shares)  # a small cluster can spoil only a small part of a large one
    return float(np.median(np.log2(together / apart)) / 2 / balance)


class _Rough:
    """A cluster's graph under the rough score."""

    def __init__(self, panel: Panel, settings: Splines) -> None:
        sample = panel.where(panel.thinning(TUNING.sample_rows))
        self.n, d = sample.rows.shape
        self.columns = np.flatnonzero(varies(sample.rows))
        self.edges = np.zeros((d, d), dtype=bool)  # by effect and cause
        self.saving, self.is_evidence = 0.0, False
        if len(self.columns) > 1:
            least = max(settings.min_bits, TUNING.sure_bits)
            strict = replace(settings, min_bits=least, min_effect=settings.min_change)
            score = Score(Table(sample.of_columns(self.columns.tolist()), TUNING.rough_curves), strict)
            everyone = [mask_of(range(score.table.d)) ^ 1 << node for node in range(score.table.d)]
            self.chooser = Chooser(score, Constraints(), everyone)
            for node, parents in rough_graph(self.chooser).parents.items():
                self.edges[self.columns[node], self.columns[list(parents)]] = True
            self.saving = self._saved_by(self)
            self.is_evidence = self.saving > max(score.term_prices)
        self.skeleton = self.edges | self.edges.T

    def apart_from(self, other: "_Rough") -> float:
        return min(self.missed_by(other), other.missed_by(self))

    def missed_by(self, other: "_Rough") -> float:
        """The share of what its own graph saves on its rows that the other's graph, refitted, does not."""
        luck = TUNING.luck * self.edges.sum()
        return 1 - (self._saved_by(other) + luck) / self.saving if self.is_evidence else 0.0

    def _saved_by(self, other: "_Rough") -> float:
        rough, allowed = self.chooser.rough, other.edges[np.ix_(self.columns, self.columns)]
        return sum(rough(j, 0).bits - rough(j, mask_of(np.flatnonzero(own))).bits for j, own in enumerate(allowed))
