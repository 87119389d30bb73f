"""What to hold equal, so that a contrast in a cause is its total effect.

A column that comes before the cause must be held equal, and one that follows from it must not. Only prior knowledge
and time settle which it is. For all others the graph gives a first reading, and the interval must allow for the rest.
"""

from collections.abc import Collection, Iterable
from typing import NamedTuple

import networkx as nx
import numpy as np
from scipy.special import chdtrc

from continent.core.findings import Delays
from continent.core.knowledge import Constraints
from continent.core.network import Array, Mask, thinned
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
    before: list[int]
    open: list[int]  # each may be on either side
    later: set[int]  # those of the open ones that the first reading puts after the cause
    determining: list[int]  # they leave the cause no variation, so they cannot be held equal

    @property
    def held(self) -> list[int]:
        return sorted({*self.before, *self.open} - self.later)


def knowledge(stream: Stream) -> Constraints:
    return stream.settings.knowledge.resolve(stream.variables)


def known_before(known: Constraints, cause: int, columns: Iterable[int]) -> set[int]:
    """Those that it is said not to act on, while they may act on it."""
    return {j for j in columns if cause in known.forbidden(j) and j not in known.forbidden(cause)}


def adjustment(stream: Stream, panel: Panel, keep: Mask, cause: int, outcome: int) -> Adjustment:
    graph, known, ends = stream.findings.causal_graph(), stream.derived(knowledge), {cause, outcome}
    others = set(graph) - ends
    certain = nx.DiGraph([*known.required_edges, *((a, b) for a, b, lags in graph.edges(data="lags") if 0 not in lags)])
    before = known_before(known, cause, others) | (others & _reached(certain.reverse(), [cause]))
    before |= {j for j in others if panel.order != "none" and panel.cycles[j]}
    after = _reached(certain, ends) | {j for j in others if known_before(known, j, ends)}
    after -= known_before(known, cause, others)

    chosen, determining = affordable(panel, keep, graph, [cause], outcome, others - after)
    is_open = [j for j in chosen if j not in before]
    firm = nx.DiGraph(
        [edge for edge, own in stream.findings.all_directions().items() if own.is_firm] if is_open else []
    )
    later = _reached(nx.compose(firm, certain), ends) | _unbalanced_by_outcome(panel, keep, cause, outcome, chosen)
    return Adjustment([j for j in chosen if j in before], is_open, later.intersection(is_open), determining)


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


def _unbalanced_by_outcome(panel: Panel, keep: Mask, cause: int, outcome: int, others: list[int]) -> set[int]:
    """If, at the same outcome, a treatment is as good as drawn by lot, then what differs between its arms follows it."""
    places = thinned(np.flatnonzero(keep & panel.observed[:, others].all(axis=1)), CHOSEN_ON)
    if not others or (len(np.unique(panel.rows[places, cause])) > 2 and not panel.categories[cause]):
        return set()
    arms, own = (_block(panel, places, j) for j in (cause, outcome))
    blocks = {j: _block(panel, places, j) for j in others}

    def chance(block: Array) -> float:
        return float(chdtrc(block.shape[1] * arms.shape[1], len(places) * np.sum((block.T @ arms) ** 2)))

    beyond_outcome = _extended(own, np.column_stack(list(blocks.values())))[:, own.shape[1] :]
    return (
        {j for j, block in blocks.items() if chance(block) < IMBALANCE} if chance(beyond_outcome) > IMBALANCE else set()
    )


def _block(panel: Panel, places: Array, j: int) -> Array:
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
