"""Which variables may be each other's parents. Among many, only a few of all pairs are worth a try."""

import networkx as nx
import numpy as np

from continent.core.knowledge import Constraints
from continent.core.network import Floats
from continent.core.work import each
from continent.model import products
from continent.model.constants import ALL_NEIGHBOURS, HINTS, NEIGHBOURS, SAMPLE_ROWS, TINY
from continent.model.parents import mask_of
from continent.model.score import Nodes, Score, View


def neighbours(score: Score, known: Constraints) -> list[int]:
    """By variable, as a mask. Each is near those that are near it."""
    d = score.table.d
    near = np.full((d, d), d <= ALL_NEIGHBOURS)
    if d > ALL_NEIGHBOURS:
        for node, own in enumerate(each("Finding neighbours", lambda node: _likely(score, node), range(d))):
            near[node, [*own, *known.required(node)]] = True
    np.fill_diagonal(near, False)
    return [mask_of(np.flatnonzero(row)) for row in near | near.T]


def _likely(score: Score, node: int) -> set[int]:
    views = [view for may_depart in {False, score.has_episodes} for view in score.views(node, may_depart)]
    return {other for view in views if view.link == views[-1].link for other in _pursued(score, node, view)}


def _pursued(score: Score, node: int, view: View) -> set[int]:
    """Matching pursuit: regress on the variables that go best with what is left, for as long as new ones pay."""
    table, price = score.table, score.edge_prices[node]
    curves = slice(table.first_link[0])
    gram, targets = table.gram(view.weighting), table.targets(node, view.link)
    weights = 1 / np.maximum(gram.diagonal()[curves], np.sqrt(TINY) * table.n)
    left, found, kept = gram[targets, curves], set(), list[int]()
    while True:
        ties = np.add.reduceat((left**2).sum(axis=0) * weights, table.first)
        ties[[node, *kept]] = -1
        closest = np.argsort(-ties)[:NEIGHBOURS].tolist()
        if not kept:
            # A parent may hide behind a child that is a near copy. Of a category's, least squares misses more.
            found.update(closest[: NEIGHBOURS // 2] if table.variables[node].links else closest)
        tried = [*kept, *(other for other in closest if ties[other] >= 0)]
        design = score.design(node, tried, view, (), rough=True)
        solution = design.solve(np.full(len(tried), price / 2))
        paying = [other for other, count in zip(tried, solution.kept) if count]
        if (kept and found.issuperset(paying)) or not paying:
            return found
        found.update(kept := paying)
        columns = np.concatenate([first + np.arange(count) for first, count in zip(design.first, solution.kept)])
        left = gram[targets, curves] - solution.weights.T.astype(np.float32) @ gram[columns, curves]


def hinted(score: Score, graph: dict[int, Nodes], departing: set[int], known: Constraints) -> list[Nodes]:
    """By variable: further parents that pay, of those that go with its noise, its size, or its product with a parent.

    One that acts only in a product, or only on the spread, has no part in the Gram matrix.
    """
    table = score.table
    step = -(-table.n // SAMPLE_ROWS)
    curves = np.ascontiguousarray(table.columns[: table.first_link[0], ::step])
    views = {node: score.best_view(node, parents, node in departing) for node, parents in graph.items()}
    signs = [_signs(score, node, graph[node], views[node], step) for node in range(table.d)]
    bits = (np.vstack(signs) @ curves.T) ** 2 / curves.shape[1] / np.log(4) - 1  # chance gives 0.72
    promises = np.split(step * np.add.reduceat(bits, table.first, axis=1), np.cumsum([len(own) for own in signs]))
    digraph = nx.DiGraph({node: list(parents) for node, parents in graph.items()})  # from effects to causes

    def paying(node: int) -> Nodes:
        parents, view, promise = graph[node], views[node], promises[node].max(axis=0)
        descendants = nx.ancestors(digraph, node)
        following = [other for other in descendants if promises[node][0, other] == promise[other]]
        promise[[node, *parents, *following, *known.forbidden(node)]] = 0
        ranked = np.argsort(-promise).tolist()
        turned = [other for other in ranked if other in descendants][: HINTS - 1]  # nearly any of these would pay
        hints, tried = [], {view, view._replace(may_depart=score.has_episodes)}  # it may act in some episodes only
        for other in turned + [other for other in ranked if other not in descendants][:HINTS]:
            more = tuple(sorted([*parents, other]))
            if promise[other] > score.edge_prices[node] / 4:
                now = score.bits_in(view, node, parents, more)
                hints += [other] * any(score.bits_in(own, node, more) < now for own in sorted(tried))
        return tuple(hints)

    return each("Trying further parents", paying, range(table.d))


def _signs(score: Score, node: int, parents: Nodes, view: View, step: int) -> Floats:
    """In every so many rows: the noise, its size, and its product with each parent. All are standardised."""
    table, gappy = score.table, score.gappy(node, *parents)
    noise, keep = np.zeros(table.n, dtype=np.float32), score.complete(gappy)
    if table.variables[node].links and keep.any():
        noise[keep] = score.fit(node, parents, view, gappy).residuals
    noise = noise[::step]
    lines = table.columns[table.first[list(parents)], ::step]
    signs = np.vstack([noise, np.abs(noise), products.term(noise, lines)])
    signs = (signs - signs.mean(axis=1, keepdims=True) / max(keep.mean(), TINY)) * keep[::step]
    return (signs / (signs.std(axis=1, keepdims=True) + TINY)).astype(np.float32)
