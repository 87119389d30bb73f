"""With the graph fixed: what each episode was selected on, and which episodes share each mechanism.

While orders are compared, all episodes have one place among the variables. Here each takes its own: just after what it
was selected on and the ancestors of that, or else first. It may depart only in the variables after it.
"""

from dataclasses import dataclass

import numpy as np

from continent.core.network import Array, Indices, Mask
from continent.core.tuning import TUNING
from continent.core.work import each
from continent.model.score import Nodes, Score, View
from continent.model.selection import Selection


@dataclass(frozen=True)
class Changes:
    groups: Indices  # by episode and variable; 0 is the usual one
    selected_on: list[Nodes]  # by episode
    selection_bits: Array
    change_bits: Array


def find_changes(score: Score, graph: dict[int, Nodes], sensitivity: float) -> Changes:
    """The graph lists its variables in causal order. Own pasts are left out, as they take up changes."""
    count, d = len(score.table.layout.sizes), score.table.d
    savings = np.array(each("Comparing episodes", lambda node: _savings(score, node, graph[node]), range(d)))
    causes, lineage = score.selection.causes, _lineage(graph)
    distorted = np.array([lineage[list(cause)].any(axis=0) for cause in causes])  # by cause: it, and its ancestors
    best, selection_bits = _best_causes(score.selection, distorted, savings)
    is_selected = selection_bits > 0
    are_moves = np.array([len(causes[k]) == 1 and not graph[causes[k][0]] for k in best])  # a root's looks the same
    misfits = TUNING.most_misfit * _given_away(score, selection_bits) * selection_bits

    def grouped(node: int) -> Indices:
        parents, gappy = graph[node], score.gappy(node, *graph[node])
        pooled = is_selected & distorted[best, node] & ~are_moves
        if pooled.any():
            pooled |= savings[node] == 0  # they are like the pool, which need not be like the selected ones alone
        has_other_inputs = (distorted[best] & lineage[node]).any(axis=1) & bool(parents)
        pooled |= is_selected & has_other_inputs & (savings[node] <= misfits)
        view = min(score.all_views(node, True), key=lambda view: _bits(score, view, node, parents))
        fit = score.fit(node, parents, view, gappy)
        groups = fit.departures().grouped(sensitivity, pooled, np.where(is_selected, _overlap(score, parents), 1.0))
        moved = is_selected & are_moves & distorted[best, node]
        if not groups.any() and 2 * moved.sum() < count:  # a root has another shape, which no departure shows
            groups[moved] = 1
        if node not in score.targets:
            return groups
        return _with_targets(groups, score.targets[node][score.table.layout.starts[:-1]])

    groups = each("Grouping episodes", grouped, range(d))
    selected_on = [causes[best[episode]] if is_selected[episode] else () for episode in range(count)]
    return Changes(np.array(groups).T, selected_on, score.selection.savings.max(axis=0), savings.sum(axis=0))


def _with_targets(groups: Indices, is_target: Mask) -> Indices:
    """A target shares its mechanism with no episode that left it alone, and the usual one is among those."""
    if is_target.all():
        return groups
    usual = 0 if (groups[~is_target] == 0).any() else np.bincount(groups[~is_target]).argmax()
    return np.where(is_target, groups + groups.max() + 1, np.where(groups == usual, 0, groups))


def _best_causes(selection: Selection, distorted: Mask, departures: Array) -> tuple[Indices, Array]:
    """By episode: the cause that saves most, of those that beat the departures that they stand for; and its bits.

    One variable has the benefit of the doubt. A score has not, as it may be just a residual, which an offset shifts.
    The episodes where a cause saves most are judged together, since beside a changed one the others look selected.
    """
    standing = np.zeros_like(selection.savings)
    for k in np.flatnonzero(selection.savings.any(axis=1)):
        saved, rivals = selection.savings[k], departures[distorted[k]]
        if len(selection.causes[k]) == 1:
            leads = saved - np.maximum(rivals - TUNING.misfit * saved, 0).sum(axis=0)
        else:
            leads = saved - rivals.sum(axis=0)
        is_top = selection.savings.argmax(axis=0) == k
        standing[k] = saved * np.where(is_top, leads[is_top].sum() > 0, leads > 0)
    return standing.argmax(axis=0), standing.max(axis=0)


def _bits(score: Score, view: View, node: int, parents: Nodes) -> float:
    """A change that is too slight to have a say in the graph may still be worth reporting, so it costs less here."""
    return score.bits_in(view, node, parents) - view.may_depart * (score.term_prices[node] - TUNING.change_bits)


def _overlap(score: Score, parents: Nodes) -> Array:
    """By episode. It falls from 1 to 0 as one parent's values give it away, for then a change is just a bend."""
    causes = [score.table.sources[parent] for parent in parents]
    share = _given_away(score, score.selection.savings[causes].max(axis=0, initial=0))
    return np.maximum(1 - share**2, 0) ** TUNING.overlap_power


def _given_away(score: Score, selection_bits: Array) -> Array:
    """By episode: the share of what it takes to name its rows that selection saves. It is 1 for a disjoint slice."""
    sizes = score.table.layout.sizes
    return selection_bits / (sizes * np.log2(sizes.sum() / sizes))


def _savings(score: Score, node: int, parents: Nodes) -> Array:
    """By episode: what departing saves. Selection is measured against the pool of all episodes, so this is too."""
    layout, pooled = score.table.layout, score.best_view(node, parents, False)
    views = [view._replace(may_depart=True) for view in score.views(node, False)]
    departing = min(views, key=lambda view: score.bits_in(view, node, parents))
    if _bits(score, departing, node, parents) > _bits(score, pooled, node, parents):
        return np.zeros(len(layout.sizes))
    by_row = score.by_row(node, parents, departing) - score.by_row(node, parents, pooled)
    evidence = score.fit(node, parents, departing, score.gappy(node, *parents)).departures().terms.evidence
    evidence = max(evidence, 1 / score.selection.further_inflation[node])  # no less than it is for selection
    prices = TUNING.change_bits + np.log2(layout.sizes) + evidence * score.settings.min_change * layout.sizes
    counted = np.add.reduceat(score.counted[node], layout.starts[:-1]) if node in score.counted else layout.sizes
    saved = np.add.reduceat(by_row, layout.starts[:-1]) * layout.sizes / np.maximum(counted, 1)
    return np.maximum(evidence * saved - prices, 0)


def _lineage(graph: dict[int, Nodes]) -> Mask:
    """By variable: it and its ancestors in the same row."""
    lineage = np.eye(len(graph), dtype=bool)
    for node, parents in graph.items():
        lineage[node] |= lineage[[parent for parent in parents if parent in graph]].any(axis=0)
    return lineage
