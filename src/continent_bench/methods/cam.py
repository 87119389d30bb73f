"""CAM (Bühlmann, Peters and Ernest, 2014) on all rows pooled: a greedy causal order under additive models, pruned.

It is written from the paper, as its makers' R package has left CRAN and PyPI has no supported port. It omits the
optional selection of neighbours, which serves many variables.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
from scipy.linalg import eigh
from scipy.special import fdtrc
from sklearn.preprocessing import SplineTransformer, scale

from continent_bench.answers import Graph, Rows, pooled

BASIS_FUNCTIONS = 10  # per variable, as in the paper
ROWS_PER_PARENT = 20  # the R package allows a variable at most so many parents
SMOOTHINGS = np.logspace(-3, 5, 17)  # from almost no penalty to almost straight lines
TINY = 1e-8  # keeps a fit solvable where variables or their splines are collinear


class Fit(NamedTuple):
    rss: float
    freedom: float  # the effective number of its parameters


class AdditiveModels:
    """Penalised cubic splines. Every fit is made from one Gram matrix, and chooses its smoothing by GCV."""

    def __init__(self, rows: Rows) -> None:
        self.n, d = rows.shape
        bases, roughness = zip(*map(_splines, rows.T))
        features = np.hstack(bases)
        self.owner = np.repeat(np.arange(d), [len(own) for own in roughness])
        self.roughness = np.concatenate(roughness)
        self.gram, self.cross = features.T @ features, features.T @ rows
        self.fit = cache(self._fit)

    def _fit(self, effect: int, parents: frozenset[int]) -> Fit:
        """The rows are standardised, so an effect's sum of squares is n."""
        if not parents:
            return Fit(self.n, 1.0)
        own = np.isin(self.owner, list(parents))
        gram, penalty = self.gram[np.ix_(own, own)], np.diag(self.roughness[own] + TINY)
        fitted_share, directions = eigh(gram, gram + penalty)  # both matrices are diagonal in these directions
        signal = (self.cross[own, effect] @ directions) ** 2
        inverse = 1 / (fitted_share + SMOOTHINGS[:, None] * np.maximum(1 - fitted_share, TINY))
        shrinkage = fitted_share * inverse
        rss = np.maximum(self.n - (inverse * (2 - shrinkage)) @ signal, TINY * self.n)
        freedom = 1 + shrinkage.sum(axis=1)
        best = np.argmin(rss / np.maximum(self.n - freedom, TINY) ** 2)
        return Fit(rss[best], freedom[best])

    def gain(self, cause: int, effect: int, parents: frozenset[int]) -> float:
        """In the log-likelihood, per row and up to a factor."""
        return float(np.log(self.fit(effect, parents).rss / self.fit(effect, parents | {cause}).rss))

    def p_value(self, cause: int, effect: int, parents: frozenset[int]) -> float:
        """The F-test of one parent's curve."""
        full, without = self.fit(effect, parents), self.fit(effect, parents - {cause})
        spent, left = max(full.freedom - without.freedom, 1), max(self.n - full.freedom, 1)
        ratio = (max(without.rss - full.rss, 0) / spent) / (full.rss / left)
        return float(fdtrc(spent, left, ratio))


def _splines(column: Rows) -> tuple[Rows, Rows]:
    """Centred basis functions, turned so that the penalty on second differences is diagonal, and that diagonal."""
    basis = SplineTransformer(n_knots=BASIS_FUNCTIONS - 2).fit_transform(column[:, None])
    differences = np.diff(np.eye(BASIS_FUNCTIONS), 2, axis=0)
    centred = eigh(np.ones((BASIS_FUNCTIONS,) * 2))[1][:, :-1]  # the weights that add up to 0
    roughness, turn = eigh(centred.T @ differences.T @ differences @ centred)
    return (basis - basis.mean(axis=0)) @ centred @ turn, np.maximum(roughness, 0)


def run(episodes: list[Rows], seed: int, *, alpha: float = 0.001) -> Graph:
    """An edge stays if its p-value is below `alpha`. The default is the paper's."""

    def learn(rows: Rows) -> Graph:
        models = AdditiveModels(scale(rows))
        graph = _greedy_edges(models, rows.shape[1])
        pruned = graph.copy()
        for cause, effect in np.argwhere(graph).tolist():
            pruned[cause, effect] = models.p_value(cause, effect, _parents(graph, effect)) < alpha
        return pruned

    return pooled(learn, episodes)


def _greedy_edges(models: AdditiveModels, d: int) -> Graph:
    """Add the edge that gains most, until every further one would close a cycle."""
    graph = np.zeros((d, d), dtype=bool)
    leads_to = np.eye(d, dtype=bool)
    most_parents = max(1, round(models.n / ROWS_PER_PARENT))
    while (allowed := ~graph & ~leads_to.T & (graph.sum(axis=0) < most_parents)).any():
        parents = [_parents(graph, node) for node in range(d)]
        gains = {(i, j): models.gain(i, j, parents[j]) for i, j in np.argwhere(allowed).tolist()}
        cause, effect = max(gains, key=gains.__getitem__)
        graph[cause, effect] = True
        leads_to |= np.outer(leads_to[:, cause], leads_to[effect])
    return graph


def _parents(graph: Graph, node: int) -> frozenset[int]:
    return frozenset(np.flatnonzero(graph[:, node]).tolist())
