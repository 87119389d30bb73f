"""With the graph fixed: what each episode was selected on, and which episodes share each mechanism.

While orders are compared, all episodes have one place among the variables. Here each takes its own: just after what it
was selected on and the ancestors of that, or else first. It may depart only in the variables after it.
"""

from dataclasses import dataclass

import numpy as np

from continent.core.network import Array, Indices, Mask
from continent.core.work import each
from continent.model.constants import CHANGE_BITS, SELECTION_SHARE
from continent.model.score import Nodes, Score


@dataclass(frozen=True)
class Changes:
    groups: Indices  # by episode and variable; 0 is the usual one
    selected_on: list[Nodes]  # by episode
    selection_bits: Array
    change_bits: Array
    row_worth: float  # in independent rows, for the variable whose noise is most dependent


def find_changes(score: Score, graph: dict[int, Nodes], sensitivity: float) -> Changes:
    """The graph lists its variables in causal order."""
    count, d = len(score.table.layout.sizes), score.table.d
    if not score.has_episodes:
        return Changes(np.zeros((1, d), dtype=np.int64), [()], np.zeros(1), np.zeros(1), 1.0)
    savings = np.array(each("Comparing episodes", lambda node: _savings(score, node, graph[node]), range(d)))
    causes, distorted = score.selection.causes, _distorted(graph, score.selection.causes)
    leads = score.selection.savings - SELECTION_SHARE * distorted @ savings
    leads[score.selection.savings == 0] = -np.inf
    best, is_selected = leads.argmax(axis=0), leads.max(axis=0) > 0

    # Selection on a root looks just like a move of it, and so may that on several. The change map shows the moves.
    of_roots = np.array([not any(graph[j] for j in causes[k]) for k in best])
    is_single = np.array([len(causes[k]) == 1 for k in best])
    moves = np.einsum("ej,je->e", distorted[best], savings)
    are_moves = of_roots & (is_single | (moves > SELECTION_SHARE * score.selection.savings[best, range(count)]))

    def grouped(node: int) -> tuple[Indices, float]:
        parents = graph[node]
        pooled = is_selected & distorted[best, node] & ~are_moves
        if pooled.any():
            pooled |= savings[node] == 0  # they are like the pool, which need not be like the selected ones alone
        view = score.best_view(node, parents, True)
        departures = score.fit(node, parents, view, score.gappy(node, *parents)).departures()
        return departures.grouped(sensitivity, pooled), departures.terms.evidence

    groups, worth = zip(*each("Grouping episodes", grouped, range(d)))
    selected_on = [causes[best[episode]] if is_selected[episode] else () for episode in range(count)]
    selection_bits = score.selection.savings.max(axis=0)
    return Changes(np.array(groups).T, selected_on, selection_bits, savings.sum(axis=0), min(worth))


def _savings(score: Score, node: int, parents: Nodes) -> Array:
    """By episode: what departing saves. Selection is measured against the pool of all episodes, so this is too."""
    layout, pooled = score.table.layout, score.best_view(node, parents, False)
    views = [view._replace(may_depart=True) for view in score.views(node, False)]
    departing = min(views, key=lambda view: score.bits_in(view, node, parents))
    if score.bits_in(departing, node, parents) >= score.bits_in(pooled, node, parents):
        return np.zeros(len(layout.sizes))
    by_row = score.by_row(node, parents, departing) - score.by_row(node, parents, pooled)
    evidence = score.fit(node, parents, departing, score.gappy(node, *parents)).departures().terms.evidence
    prices = CHANGE_BITS + np.log2(layout.sizes) + score.settings.min_effect * layout.sizes
    return np.maximum(evidence * np.add.reduceat(by_row, layout.starts[:-1]) - prices, 0)


def _distorted(graph: dict[int, Nodes], causes: list[Nodes]) -> Mask:
    """By cause and variable: is it among the cause's variables, or their ancestors?"""
    lineage = np.eye(len(graph), dtype=bool)
    for node, parents in graph.items():
        lineage[node] |= lineage[list(parents)].any(axis=0)
    return np.array([lineage[list(cause)].any(axis=0) for cause in causes])
