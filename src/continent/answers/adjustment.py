"""What to hold equal, so that a contrast in a cause is its total effect.

A column that comes before the cause must be held equal, and one that follows from it must not. Only prior knowledge
and time settle which it is. For any other that is tied to the cause, the graph gives only a first reading.
"""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

import networkx as nx
import numpy as np
from scipy.special import chdtrc

from continent.answers.groups import grouped
from continent.core.findings import Delays, Edge
from continent.core.knowledge import Constraints
from continent.core.network import Array, Indices, Mask, thinned
from continent.core.tuning import TUNING
from continent.data.episodes import MIN_ROWS
from continent.data.panel import Panel
from continent.model.constants import RIDGE
from continent.stream.stream import Stream


class Adjustment(NamedTuple):
    before: list[int]  # or else in no way tied to the cause
    after: list[int]  # by prior knowledge or by time
    determining: list[int]  # they leave the cause no variation, so they cannot be held equal
    open: Sequence[int] = ()  # each may be on either side
    later: frozenset[int] = frozenset()  # those of the open ones that the first reading puts after the cause

    @property
    def held(self) -> list[int]:
        return sorted({*self.before, *self.open} - self.later)


def knowledge(stream: Stream) -> Constraints:
    return stream.settings.knowledge.resolve(stream.variables)


def comes_first(stream: Stream, first: int, second: int) -> bool:
    """Does a path of firm edges lead there, inside the row?"""
    graph = stream.findings.causal_graph()
    if second not in graph or not nx.has_path(graph, first, second):
        return False
    at_once = [edge for edge in _firm_edges(stream) if 0 in stream.findings.lags(edge, None)]
    return second in descendants(nx.DiGraph(at_once), [first])


def known_before(known: Constraints, cause: int, columns: Iterable[int]) -> set[int]:
    """The columns that the cause is said not to act on, while they may act on it."""
    return {j for j in columns if cause in known.forbidden(j) and j not in known.forbidden(cause)}


def adjustment(stream: Stream, panel: Panel, keep: Mask, cause: int, outcome: int) -> Adjustment:
    """The columns to hold equal, where the user has named none."""
    graph, ends = stream.findings.causal_graph(), {cause, outcome}
    before, after = _known_sides(stream, panel, cause, outcome)
    chosen, determining = affordable(panel, keep, graph, [cause], outcome, set(graph) - ends - after)

    tied, unbalanced = _ties(panel, keep, cause, outcome, chosen)
    parents = set(graph.pred[cause]) if cause in graph else set()
    linked = tied | parents | descendants(graph, ends)
    undecided = [j for j in chosen if j in linked and j not in before]
    decided = [j for j in chosen if j not in undecided]

    firmly_later = descendants(nx.DiGraph(_firm_edges(stream)), ends) if undecided else set()
    later = frozenset(undecided) & (firmly_later | unbalanced)
    return Adjustment(decided, sorted(after), determining, undecided, later)


def as_named(stream: Stream, panel: Panel, keep: Mask, cause: int, outcome: int, named: list[int]) -> Adjustment:
    """Just the named columns. A category of many levels still counts, if whole levels of it were treated."""
    levels = {j: panel.rows[:, j] for j in np.flatnonzero(panel.categories).tolist() if j not in (cause, outcome)}
    many = {j: codes for j, codes in levels.items() if len(np.unique(codes[keep])) >= TUNING.fewest_clusters}
    counted = grouped(many, [panel.rows[:, cause]], keep).counted
    determining = [j for j in many if j in counted]
    after = _known_sides(stream, panel, cause, outcome)[1]
    return Adjustment([j for j in named if j not in determining], sorted(after), determining)


def _known_sides(stream: Stream, panel: Panel, cause: int, outcome: int) -> tuple[set[int], set[int]]:
    """The variables that prior knowledge or time puts before the cause, and those that it puts after."""
    graph, known, ends = stream.findings.causal_graph(), stream.derived(knowledge), {cause, outcome}
    others = set(graph) - ends
    required = nx.DiGraph(list(known.required_edges))
    certain = required.copy()
    certain.add_edges_from((a, b) for a, b, lags in graph.edges(data="lags") if 0 not in lags)

    earlier_tiers = known_before(known, cause, others)
    later_tiers = {j for j in others if known_before(known, j, ends)}
    periodic = {j for j in others if panel.order != "none" and panel.cycles[j]}
    before = earlier_tiers | periodic | descendants(certain.reverse(), [cause])
    after = later_tiers | descendants(certain, [cause]) | descendants(required, ends)
    return before & others, (after & others) - earlier_tiers


def _firm_edges(stream: Stream) -> list[Edge]:
    return [edge for edge, firmness in stream.findings.all_directions().items() if firmness.is_firm]


def affordable(
    panel: Panel,
    keep: Mask,
    graph: nx.DiGraph,
    causes: list[int],
    outcome: int,
    pool: Collection[int],
    most: int = TUNING.most_held,
) -> tuple[list[int], list[int]]:
    """As many of the pool as the rows allow: the neighbours in the graph, and then the most closely tied.

    Also those that were passed over, as they would determine a cause.
    """
    places = thinned(np.flatnonzero(keep), TUNING.adjustment_rows)
    lines, ends = _standardised(panel.rows[places]), [*causes, outcome]
    correlations = np.abs(lines[:, ends].T @ lines)
    ties = correlations.prod(axis=0) + correlations[-1] / len(places)  # among equals, the outcome decides
    neighbours = {j for end in ends if end in graph for j in nx.all_neighbors(graph, end)}
    ranked = sorted((j for j in pool if lines[:, j].any()), key=lambda j: (j not in neighbours, -ties[j]))

    chosen: list[int] = []
    determining: list[int] = []
    basis, is_complete = lines[:, :0], np.ones(len(places), dtype=bool)
    for j in ranked[: 2 * most]:
        wider = _extended(basis, _block(panel, places, j))
        explained = np.sum((wider.T @ lines[:, causes]) ** 2, axis=0)
        is_left = is_complete & panel.observed[places, j]
        fewest_rows = MIN_ROWS if j in neighbours else TUNING.complete_share * is_complete.sum()
        if (explained > 1 - TUNING.determined).any():
            determining.append(j)
        elif is_left.sum() >= max(fewest_rows, TUNING.rows_per_number * (wider.shape[1] + 1)):
            chosen.append(j)
            basis, is_complete = wider, is_left
        if len(chosen) == most:
            break
    return chosen, determining


def delays_towards(
    graph: nx.DiGraph, cause: int, outcome: int, held: Collection[int]
) -> tuple[Delays, tuple[int, ...]]:
    """After how many rows the cause and each held variable bear on the outcome, and which own lags carry that over."""
    mediators = (descendants(graph, [cause]) & nx.ancestors(graph, outcome)) - {cause, *held}
    on_the_way = {outcome, *mediators}
    lags: Delays = {outcome: (0,)}
    for effect in nx.bfs_tree(graph.subgraph(on_the_way).reverse(), outcome):
        for parent in set(graph.pred[effect]) - {effect, outcome}:
            totals = [first + rest for first in graph[parent][effect]["lags"] for rest in lags[effect]]
            lags[parent] = tuple(dict.fromkeys([*lags.get(parent, ()), *totals]))[: TUNING.most_delays]
    delays = {j: found for j, found in lags.items() if j in (cause, *held) and found != (0,)}
    return delays, _own_lags(graph, outcome, on_the_way)


def _own_lags(graph: nx.DiGraph, outcome: int, on_the_way: set[int]) -> tuple[int, ...]:
    """The outcome's own lags. Any other loop on the way carries an effect over too, and further lags stand for it."""
    lags = set(graph[outcome][outcome]["lags"]) if graph.has_edge(outcome, outcome) else set()
    loops = [graph.subgraph(nodes) for nodes in nx.strongly_connected_components(graph) if nodes & on_the_way]
    edges = [edge for loop in loops for edge in loop.edges if edge != (outcome, outcome)]
    if edges:
        longest = max(lag for edge in edges for lag in graph.edges[edge]["lags"])
        lags.update(range(1, longest + 3))
    return tuple(sorted(lags))


def _ties(panel: Panel, keep: Mask, cause: int, outcome: int, others: list[int]) -> tuple[set[int], set[int]]:
    """The others that are tied to the cause, alone or beside the rest; and those of them that follow the outcome.

    If, at the same outcome, a treatment looks drawn by lot, then whatever differs between its arms follows it.
    """
    if not others:
        return set(), set()
    places = thinned(np.flatnonzero(keep & panel.complete(others)), TUNING.adjustment_rows)
    arms, outcomes = _block(panel, places, cause), _block(panel, places, outcome)
    blocks = [_block(panel, places, j) for j in others]
    covariates = np.column_stack(blocks)
    owners = np.repeat(others, [block.shape[1] for block in blocks])
    beside_the_rest = covariates @ np.linalg.pinv(covariates.T @ covariates, hermitian=True)
    beside_the_outcome = covariates - outcomes @ (outcomes.T @ covariates)

    def is_tied(columns: Array) -> bool:
        basis = _extended(columns[:, :0], columns)
        chi_square = len(places) * np.sum((basis.T @ arms) ** 2)
        return bool(chdtrc(basis.shape[1] * arms.shape[1], chi_square) < TUNING.imbalance)

    alone = {j for j, block in zip(others, blocks) if is_tied(block)}
    partial = {j for j in others if is_tied(beside_the_rest[:, owners == j])}
    is_treatment = panel.categories[cause] or len(np.unique(panel.rows[places, cause])) == 2
    is_randomised = is_treatment and not is_tied(beside_the_outcome)
    return alone | partial, alone if is_randomised else set()


def _block(panel: Panel, places: Indices, j: int) -> Array:
    """Orthonormal columns: a number's line, or a category's contrasts."""
    column = panel.rows[places, j, None]
    lines = _standardised((column == np.unique(column)[1:]).astype(float) if panel.categories[j] else column)
    return _extended(lines[:, :0], lines)


def _extended(basis: Array, columns: Array) -> Array:
    """The orthonormal basis, with what is new in these columns."""
    directions, sizes, _ = np.linalg.svd(columns - basis @ (basis.T @ columns), full_matrices=False)
    return np.column_stack([basis, directions[:, sizes > RIDGE]])


def _standardised(rows: Array) -> Array:
    """Each column with a mean of 0 and a length of 1. A gap gets 0."""
    lowest = np.fmin.reduce(rows)
    spread = np.fmax.reduce(rows) - lowest
    rows = (rows - lowest) / np.where(spread > 0, spread, np.nan)
    counts = np.count_nonzero(~np.isnan(rows), axis=0)
    means = np.nansum(rows, axis=0) / np.maximum(counts, 1)
    rows = np.nan_to_num(rows - means, copy=False)
    return rows / np.maximum(np.linalg.norm(rows, axis=0), RIDGE)


def descendants(graph: nx.DiGraph, starts: Iterable[int]) -> set[int]:
    return {later for start in starts if start in graph for later in nx.descendants(graph, start)}
