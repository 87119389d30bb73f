"""What to hold equal, so that a contrast in a cause is its total effect.

A column that comes before the cause must be held equal, and one that follows from it must not. Only prior knowledge
and time settle which it is. For any other that is tied to the cause, the graph gives only a first reading.
"""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

import networkx as nx
import numpy as np
from scipy.special import chdtrc

from continent.core.findings import Delays
from continent.core.knowledge import Constraints
from continent.core.network import Array, Indices, Mask, thinned
from continent.data.episodes import MIN_ROWS
from continent.data.panel import Panel
from continent.model.constants import RIDGE, ROWS_PER_NUMBER
from continent.stream.stream import Stream

MOST_HELD = 60  # variables; it bounds the time
CHOSEN_ON = 20_000  # rows show a tie of 0.02
COMPLETE = 0.8  # of the rows must be left by the gaps of variables that the graph does not call for
DETERMINED = 0.005  # of a cause's variance: with less left, to hold something equal is to hold the cause equal
IMBALANCE = 0.05  # a tie that chance gives less often speaks against a cause having been drawn by lot


class Adjustment(NamedTuple):
    before: list[int]  # or else in no way tied to the cause
    open: Sequence[int] = ()  # each may be on either side
    later: frozenset[int] = frozenset()  # those of the open ones that the first reading puts after the cause
    determining: Sequence[int] = ()  # they leave the cause no variation, so they cannot be held equal

    @property
    def held(self) -> list[int]:
        return sorted({*self.before, *self.open} - self.later)


def knowledge(stream: Stream) -> Constraints:
    return stream.settings.knowledge.resolve(stream.variables)


def comes_first(stream: Stream, first: int, second: int) -> bool:
    """Does a path of firm edges lead there, inside the row?"""
    findings, graph = stream.findings, stream.findings.causal_graph()
    if second not in graph or not nx.has_path(graph, first, second):
        return False
    firm = [edge for edge, own in findings.all_directions().items() if own.is_firm]
    return second in _reached(nx.DiGraph([edge for edge in firm if 0 in findings.lags(edge, None)]), [first])


def known_before(known: Constraints, cause: int, columns: Iterable[int]) -> set[int]:
    """Those that it is said not to act on, while they may act on it."""
    return {j for j in columns if cause in known.forbidden(j) and j not in known.forbidden(cause)}


def adjustment(stream: Stream, panel: Panel, keep: Mask, cause: int, outcome: int) -> Adjustment:
    graph, known, ends = stream.findings.causal_graph(), stream.derived(knowledge), {cause, outcome}
    others = set(graph) - ends
    certain = nx.DiGraph([*known.required_edges, *((a, b) for a, b, lags in graph.edges(data="lags") if 0 not in lags)])
    before = known_before(known, cause, others) | (others & _reached(certain.reverse(), [cause]))
    before |= {j for j in others if panel.order != "none" and panel.cycles[j]}
    after = _reached(certain, [cause]) | _reached(nx.DiGraph([*known.required_edges]), ends)
    after |= {j for j in others if known_before(known, j, ends)}
    after -= known_before(known, cause, others)

    chosen, determining = affordable(panel, keep, graph, [cause], outcome, others - after)
    tied, unbalanced = _ties(panel, keep, cause, outcome, chosen)
    linked = tied | _reached(graph, ends) | set(graph.pred[cause] if cause in graph else ())
    is_open = [j for j in chosen if j in linked and j not in before]
    firm = [edge for edge, own in stream.findings.all_directions().items() if own.is_firm] if is_open else []
    later = _reached(nx.DiGraph(firm), ends) | unbalanced
    return Adjustment(
        [j for j in chosen if j not in is_open], is_open, frozenset(later.intersection(is_open)), determining
    )


def affordable(
    panel: Panel,
    keep: Mask,
    graph: nx.DiGraph,
    causes: list[int],
    outcome: int,
    pool: Collection[int],
    most: int = MOST_HELD,
) -> tuple[list[int], list[int]]:
    """As many of the pool as the rows allow: the neighbours in the graph, and then the most closely tied.

    Also those that were passed over, as they would determine a cause.
    """
    places = thinned(np.flatnonzero(keep), CHOSEN_ON)
    lines = _standardised(panel.rows[places])
    ties = np.abs(lines[:, [*causes, outcome]].T @ lines).prod(axis=0) + np.abs(lines[:, outcome] @ lines) / len(places)
    near = {other for end in (*causes, outcome) if end in graph for other in nx.all_neighbors(graph, end)}
    chosen, determining, basis, is_complete = list[int](), [], lines[:, :0], np.ones(len(places), dtype=bool)
    for j in sorted((j for j in pool if lines[:, j].any()), key=lambda j: (j not in near, -ties[j]))[: 2 * most]:
        wider, left = _extended(basis, _block(panel, places, j)), is_complete & panel.observed[places, j]
        if (np.sum((wider.T @ lines[:, causes]) ** 2, axis=0) > 1 - DETERMINED).any():
            determining.append(j)
        elif left.sum() >= max(
            ROWS_PER_NUMBER * (wider.shape[1] + 1), MIN_ROWS if j in near else COMPLETE * is_complete.sum()
        ):
            chosen, basis, is_complete = [*chosen, j], wider, left
        if len(chosen) == most:
            break
    return chosen, determining


def delays_towards(
    graph: nx.DiGraph, cause: int, outcome: int, held: Collection[int]
) -> tuple[Delays, tuple[int, ...]]:
    """After how many rows the cause and each held variable bear on the outcome, and which own pasts carry that over."""
    between = (_reached(graph, [cause]) & nx.ancestors(graph, outcome)) - {cause, *held}
    lags: Delays = {outcome: (0,)}
    for effect in nx.bfs_tree(graph.subgraph({outcome, *between}).reverse(), outcome):
        for parent in set(graph.pred[effect]) - {effect, outcome}:
            total = [own + later for own in graph[parent][effect]["lags"] for later in lags[effect]]
            lags[parent] = tuple(dict.fromkeys([*lags.get(parent, ()), *total]))[:MIN_ROWS]
    own_lags = set(graph[outcome][outcome]["lags"]) if graph.has_edge(outcome, outcome) else set()
    loops = [graph.subgraph(own) for own in nx.strongly_connected_components(graph) if own & {outcome, *between}]
    carrying = [
        lag for loop in loops for a, b, own in loop.edges(data="lags") if (a, b) != (outcome, outcome) for lag in own
    ]
    own_lags |= set(range(1, max(carrying) + 3) if carrying else ())
    return {j: own for j, own in lags.items() if j in (cause, *held) and own != (0,)}, tuple(sorted(own_lags))


def _ties(panel: Panel, keep: Mask, cause: int, outcome: int, others: list[int]) -> tuple[set[int], set[int]]:
    """The others that are tied to the cause, alone or beside the rest; and those of them that follow the outcome.

    If, at the same outcome, a treatment looks drawn by lot, then whatever differs between its arms follows it.
    """
    places = thinned(np.flatnonzero(keep & panel.complete(others)), CHOSEN_ON)
    if not others:
        return set(), set()
    arms, results = (_block(panel, places, j) for j in (cause, outcome))
    blocks = {j: _block(panel, places, j) for j in others}
    every, owners = np.column_stack(list(blocks.values())), np.repeat(others, [own.shape[1] for own in blocks.values()])
    beside_the_rest = every @ np.linalg.pinv(every.T @ every, hermitian=True)

    def is_tied(columns: Array) -> bool:
        basis = _extended(columns[:, :0], columns)
        return bool(chdtrc(basis.shape[1] * arms.shape[1], len(places) * np.sum((basis.T @ arms) ** 2)) < IMBALANCE)

    alone = {j for j in others if is_tied(blocks[j])}
    tied = alone | {j for j in others if is_tied(beside_the_rest[:, owners == j])}
    is_treatment = panel.categories[cause] or len(np.unique(panel.rows[places, cause])) == 2
    return tied, alone if is_treatment and not is_tied(every - results @ (results.T @ every)) else set()


def _block(panel: Panel, places: Indices, j: int) -> Array:
    """Orthonormal columns: a number's line, or a category's contrasts."""
    column = panel.rows[places, j, None]
    lines = _standardised((column == np.unique(column)[1:]).astype(float) if panel.categories[j] else column)
    return _extended(lines[:, :0], lines)


def _extended(basis: Array, columns: Array) -> Array:
    """With what is new in these columns."""
    directions, sizes, _ = np.linalg.svd(columns - basis @ (basis.T @ columns), full_matrices=False)
    return np.column_stack([basis, directions[:, sizes > RIDGE]])


def _standardised(rows: Array) -> Array:
    """To a mean of 0 and a length of 1. A gap gets 0."""
    lowest = np.fmin.reduce(rows)
    spread = np.fmax.reduce(rows) - lowest
    rows = (rows - lowest) / np.where(spread > 0, spread, np.nan)
    rows = np.nan_to_num(rows - np.nansum(rows, axis=0) / np.maximum(np.sum(rows == rows, axis=0), 1), copy=False)
    return rows / np.maximum(np.linalg.norm(rows, axis=0), RIDGE)


def _reached(graph: nx.DiGraph, starts: Iterable[int]) -> set[int]:
    return {later for start in starts if start in graph for later in nx.descendants(graph, start)}
