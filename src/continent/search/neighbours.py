"""Which variables may be each other's parents. Among many, only a few of all pairs are worth a try."""

from collections.abc import Sequence

import numpy as np

from continent.core.knowledge import Constraints
from continent.core.tuning import TUNING
from continent.core.work import each
from continent.model.constants import TINY
from continent.model.parents import mask_of
from continent.model.score import Score, View


def neighbours(score: Score, known: Constraints, pasts: Sequence[Sequence[int]] = ()) -> list[int]:
    """By variable, as a mask. Each is near those that are near it, and near its own `pasts` and theirs."""
    d, width = score.table.d, score.table.width
    near = np.full((d, width), d <= TUNING.all_neighbours)
    if d > TUNING.all_neighbours:
        for node, own in enumerate(each("Finding neighbours", lambda node: _likely(score, node), range(d))):
            near[node, [*own, *known.required(node)]] = True
    near[:, :d] |= near[:, :d].T
    for node, likely in enumerate(pasts):
        near[np.ix_([node, *np.flatnonzero(near[node, :d])], likely)] = True
    np.fill_diagonal(near, False)
    return [mask_of(np.flatnonzero(row)) for row in near]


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
        closest = np.argsort(-ties)[: TUNING.neighbours].tolist()
        if not kept:
            # A parent may hide behind a child that is a near copy. Of a category's, least squares misses more.
            found.update(closest[: TUNING.neighbours // 2] if table.variables[node].links else closest)
        tried = [*kept, *(other for other in closest if ties[other] >= 0)]
        design = score.design(node, tried, view, (), rough=True)
        solution = design.solve(np.full(len(tried), TUNING.promising * price))
        paying = [other for other, count in zip(tried, solution.kept) if count]
        if (kept and found.issuperset(paying)) or not paying:
            return found
        found.update(kept := paying)
        columns = np.concatenate([first + np.arange(count) for first, count in zip(design.first, solution.kept)])
        left = gram[targets, curves] - solution.weights.T.astype(np.float32) @ gram[columns, curves]
