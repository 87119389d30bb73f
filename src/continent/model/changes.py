"""With the graph fixed: what each episode was selected on, and which episodes share each mechanism.

While orders are compared, all episodes have one place among the variables. Here each takes its own: just after what it
was selected on and the ancestors of that, or else first. It may depart only in the variables after it.
"""

from dataclasses import dataclass

import numpy as np

from continent.core.network import Array, Indices, Mask
from continent.core.work import each
from continent.model.constants import SELECTION_SHARE
from continent.model.departures import Departures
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
    savings = np.array(each("Comparing episodes", lambda j: _departures(score, j, graph[j], True).savings(), range(d)))
    causes, distorted = score.selection.causes, _distorted(graph, score.selection.causes)
    leads = score.selection.savings - SELECTION_SHARE * distorted @ savings
    leads[score.selection.savings == 0] = -np.inf
    best = leads.argmax(axis=0)
    is_selected = leads.max(axis=0) > 0

    def grouped(node: int) -> tuple[Indices, float]:
        pooled = (
            is_selected & distorted[best, node] & np.array([bool(graph[node]) or causes[k] != (node,) for k in best])
        )
        if pooled.any():
            pooled |= savings[node] == 0  # they are like the pool, which need not be like the selected ones alone
        departures = _departures(score, node, graph[node], False)
        return departures.grouped(sensitivity, pooled), departures.terms.evidence

    groups, worth = zip(*each("Grouping episodes", grouped, range(d)))
    selected_on = [causes[best[episode]] if is_selected[episode] else () for episode in range(count)]
    return Changes(
        np.array(groups).T, selected_on, score.selection.savings.max(axis=0), savings.sum(axis=0), min(worth)
    )


def _departures(score: Score, node: int, parents: Nodes, from_pool: bool) -> Departures:
    """Selection is measured against the pool of all episodes. So its rival must be too."""
    if from_pool:
        view = score.best_view(node, parents, False)._replace(may_depart=True)
    else:
        view = min(score.views(node, True), key=lambda view: score.bits_in(view, node, parents))
    departures = score.fit(node, parents, view, score.gappy(node, *parents)).departures
    assert departures
    return departures


def _distorted(graph: dict[int, Nodes], causes: list[Nodes]) -> Mask:
    """By cause and variable: is it among the cause's variables, or their ancestors?"""
    lineage = np.eye(len(graph), dtype=bool)
    for node, parents in graph.items():
        lineage[node] |= lineage[list(parents)].any(axis=0)
    return np.array([lineage[list(cause)].any(axis=0) for cause in causes])
