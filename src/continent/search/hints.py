"""Parents that act only in a product, or only on the spread. The Gram matrix cannot show them, but residuals do."""

from typing import NamedTuple

import networkx as nx
import numpy as np

from continent.core.knowledge import Constraints
from continent.core.network import Array, Floats
from continent.core.tuning import TUNING
from continent.core.work import each
from continent.model import products
from continent.model.constants import TINY
from continent.model.noise import efficiency
from continent.model.parents import Hints
from continent.model.score import Nodes, Score, View, without_cause


class _Signs(NamedTuple):
    rows: Floats  # a sample of the noise, of its size, and of its product with each parent, all standardised
    is_uneven: bool  # has it heavy tails or a changing scale, as an unseen factor leaves?
    in_products: Nodes  # under another order, the Gram matrix may lose sight of these parents


def hinted(score: Score, graph: dict[int, Nodes], views: dict[int, View], known: Constraints) -> Hints:
    """For the variables that have a view: the parents in its products, and further ones that pay."""
    table, nodes = score.table, list(views)
    step = -(-table.n // TUNING.sample_rows)
    curves = np.ascontiguousarray(table.columns[: table.first_link[0], ::step])
    signs = dict(zip(nodes, each("Reading the residuals", lambda j: _signs(score, j, graph[j], views[j], step), nodes)))
    bits = np.vstack([own.rows for own in signs.values()]) @ curves.T
    bits *= bits  # in place, as it is large
    bits /= np.float32(curves.shape[1] * np.log(4))
    bits -= 1  # chance gives 0.72
    by_variable = step * np.add.reduceat(bits, table.first, axis=1)
    promises = dict(zip(nodes, np.split(by_variable, np.cumsum([len(own.rows) for own in signs.values()]))))
    digraph = nx.DiGraph({node: list(parents) for node, parents in graph.items()})  # from effects to causes

    def paying(node: int) -> list[int]:
        parents, view, promise = graph[node], views[node], promises[node]
        promise[:, [node, *parents, *known.forbidden(node)]] = promise[:, table.d :] = 0
        least = TUNING.promising * score.term_prices[node]
        tried = _promising(promise, nx.ancestors(digraph, node), signs[node].is_uneven, least)
        return [other for other in tried if _pays(score, node, parents, view, other)]

    further = each("Trying further parents", paying, nodes)
    return {node: (*signs[node].in_products, *own) for node, own in zip(nodes, further)}


def _promising(promises: Array, descendants: set[int], is_uneven: bool, least: float) -> list[int]:
    """Nearly any descendant would pay, so one must go better with the other signs than with the noise itself."""
    best = promises.max(axis=0)
    ranked = [other for other in np.argsort(-best).tolist() if best[other] > least]
    may_turn = is_uneven & (best > TUNING.turned_hint * promises[0])
    turned = [other for other in ranked if other in descendants and may_turn[other]]
    return turned[: TUNING.hints - 1] + [other for other in ranked if other not in descendants][: TUNING.hints]


def _pays(score: Score, node: int, parents: Nodes, view: View, other: int) -> bool:
    """One that saves a little may act in some episodes only."""
    more = tuple(sorted([*parents, other]))
    now = score.bits_in(view, node, parents, more)
    lost = score.bits_in(view, node, more) - now
    if lost < 0 or not score.has_episodes or lost > score.term_prices[node] - 1:
        return lost < 0
    departing = view._replace(may_depart=True)
    return score.bits_in(departing, node, more) < min(now, score.bits_in(departing, node, parents, more))


def _signs(score: Score, node: int, parents: Nodes, view: View, step: int) -> _Signs:
    table, gappy = score.table, score.gappy(node, *parents)
    noise, keep, fit = np.zeros(table.n, dtype=np.float32), score.complete(gappy), None
    if table.variables[node].links and keep.any():
        fit = score.fit(node, parents, view, gappy)
        assert fit.residuals is not None
        noise[keep] = (table.layout.where(keep) if gappy else table.layout).centred(fit.residuals)
    noise = noise[::step]
    lines = table.columns[table.first[list(parents)], ::step]
    rows = np.vstack([noise, np.abs(noise), products.term(noise, lines)])
    causes = without_cause(score, parents, node)
    if fit and causes != parents:  # its own past may hide a cause that moves slowly
        left = np.zeros(table.n, dtype=np.float32)
        left[keep] = score.mean(node, causes, view, gappy).residuals
        rows = np.vstack([rows, left[::step]])
    rows = (rows - rows.mean(axis=1, keepdims=True) / max(keep.mean(), TINY)) * keep[::step]
    rows = (rows / (rows.std(axis=1, keepdims=True) + TINY)).astype(np.float32)
    is_uneven = efficiency(rows[0]) < TUNING.even or bool(fit and fit.is_scaled)
    return _Signs(rows, is_uneven, tuple(parents[k] for k in fit.in_products) if fit else ())
