"""When a direction is firm.

Bits grow with the rows, whether the model is right or not. So the edge must beat the best nearby graph that turns it,
by much in each row, and go on doing so when the rows are resampled, and when the score is varied.
"""

from dataclasses import replace
from functools import cache
from itertools import chain, islice

import networkx as nx
import numpy as np
from scipy.special import xlogy

from continent.core.findings import Doubt, Edge, Firmness
from continent.core.knowledge import Constraints
from continent.core.network import Array, Indices, Parents
from continent.core.work import each
from continent.model.constants import (
    BLOCK,
    DISSENTERS,
    FEWEST_CURVES,
    LEAD,
    LONE_LEAD,
    POOR_FIT,
    ROWS_PER_NUMBER,
    STANDARD_ERRORS,
    TOSS_UP,
    VARIED,
)
from continent.model.parents import without
from continent.model.score import Nodes, Score, without_cause
from continent.model.table import Table
from continent.search.graph import Graph
from continent.search.rivals import Rivals

Rival = dict[int, Parents]  # the nodes whose parents it changes


def firmness(score: Score, graph: Graph, known: Constraints) -> dict[Edge, Firmness]:
    judge = _Judge(score, graph, known)
    edges = graph.edges(score)
    return dict(zip(edges, each("Weighing directions", lambda edge: judge.of_edge(*edge), edges)))


class _Judge:
    def __init__(self, score: Score, graph: Graph, known: Constraints) -> None:
        self.score, self.parents, self.departing, self.known = score, graph.parents, graph.departing, known
        self.rivals = Rivals(nx.DiGraph({node: list(own) for node, own in graph.parents.items()}).reverse())
        changes = {"size": 2 * FEWEST_CURVES}, {"scaled": False}, {"shaped": False, "scaled": False}
        self.variants = [Score(score.table, replace(score.settings, **own)) for own in changes]
        self._misfit = cache(self._information_left)

    def of_edge(self, cause: int, effect: int) -> Firmness:
        score, parents = self.score, self.parents[effect]
        doubts: list[Doubt] = ["hidden cause"] if cause in parents and self._shares_noise(cause, effect) else []
        rivals = self._rivals(cause, effect)
        if not rivals or cause in self.known.required(effect):
            return Firmness(np.inf, True, (*self._poor_fit(effect, 0.0), *doubts))

        best = min(rivals, key=lambda rival: self._loss(score, rival))
        lead, rows = self._loss(score, best), min(score.rows[node] for node in best)
        margin = max(min(lead, edge_bits(score, effect, parents, effect in self.departing, cause)), 0.0)
        doubts = [*self._poor_fit(effect, lead / rows), *doubts]
        if margin < TOSS_UP:
            return Firmness(margin, False, tuple(doubts))
        by_row = self._by_row(best, lead)
        if self._dissent(by_row) >= DISSENTERS:
            doubts.append("episodes disagree")
        as_sparse = min((self._loss(score, own) for own in rivals if self._further_rows(own) <= 0), default=lead)
        is_large = as_sparse / rows > LEAD and (not self._is_lone(cause, effect) or self._is_plain(cause, effect, lead))
        is_stable = is_large and lead > STANDARD_ERRORS * self._standard_error(by_row)
        return Firmness(margin, is_stable and not doubts and self._holds_when_varied(best, lead), tuple(doubts))

    def _is_lone(self, cause: int, effect: int) -> bool:
        """Does nothing speak for the direction but the shapes of one curve and its noise?"""
        others = (without_cause(self.score, self.parents[node], node) for node in (cause, effect))
        return [*chain(*others)] == [cause] and self.departing.isdisjoint((cause, effect))

    def _is_plain(self, cause: int, effect: int, lead: float) -> bool:
        """Does a curve with even noise explain most of the effect, and lead by much?"""
        explained = edge_bits(self.variants[-1], effect, self.parents[effect], False, cause)
        return min(explained, lead) > LONE_LEAD * self.score.rows[effect]

    def _holds_when_varied(self, rival: Rival, lead: float) -> bool:
        """One variant may lose it, since the lead may rest on just what that one leaves out."""
        holding = (own for own in self.variants if self._loss(own, rival) > -max(TOSS_UP, VARIED * lead))
        return len([*islice(holding, len(self.variants) - 1)]) == len(self.variants) - 1

    def _poor_fit(self, node: int, lead: float) -> list[Doubt]:
        """The lead is in bits a row. A misfit matters if it could account for a good part of it."""
        return ["poor fit"] if self._misfit(node) > max(POOR_FIT, lead / 2) else []

    def _rivals(self, cause: int, effect: int) -> list[Rival]:
        """Time shows the direction of a delayed edge, so its only rival is the graph without it."""
        table, parents = self.score.table, self.parents[effect]
        if cause not in parents:
            return [{effect: frozenset(without_cause(self.score, parents, cause))}]
        return [rival for rival in self.rivals.allowed(cause, effect, self.known) if max(rival) < table.d]

    def _may_depart(self, rival: Rival) -> bool:
        return not self.departing.isdisjoint(rival)

    def _loss(self, score: Score, rival: Rival) -> float:
        """The least effect keeps slight edges out of the graph. It is no evidence against a rival that has one."""
        may_depart = self._may_depart(rival)

        def bits(node: int, parents: Nodes) -> float:
            return score.bits_in(self.score.best_view(node, parents, may_depart), node, parents)

        theirs = sum(bits(node, tuple(sorted(own))) for node, own in rival.items())
        ours = sum(bits(node, self.parents[node]) for node in rival)
        return theirs - ours - score.settings.min_effect * max(self._further_rows(rival), 0)

    def _further_rows(self, rival: Rival) -> int:
        """Summed over the edges that it has more."""
        return sum((len(own) - len(self.parents[node])) * self.score.rows[node] for node, own in rival.items())

    def _by_row(self, rival: Rival, lead: float) -> Array:
        """What each row adds to the lead over the rival."""
        score, may_depart = self.score, self._may_depart(rival)

        def saved(node: int, parents: Nodes) -> Array:
            return score.by_row(node, parents, score.best_view(node, parents, may_depart))

        leads = np.sum([saved(j, self.parents[j]) - saved(j, tuple(sorted(rival[j]))) for j in rival], axis=0)
        return leads - leads.mean() + lead / score.table.n

    def _standard_error(self, by_row: Array) -> float:
        """Of the lead, if blocks of rows were resampled (Vuong, 1989)."""
        length = BLOCK if self.score.table.layout.is_series else 1
        blocks = np.add.reduceat(by_row - by_row.mean(), np.arange(0, len(by_row), length))
        return float(np.sqrt(blocks @ blocks))

    def _dissent(self, by_row: Array) -> float:
        """The share of the episodes that clearly favour the rival."""
        layout = self.score.table.layout
        leads = np.add.reduceat(by_row, layout.starts[:-1])
        return float(np.mean(leads < -TOSS_UP - POOR_FIT * layout.sizes))

    def _information_left(self, node: int) -> float:
        """The most bits a row that the noise still says of a parent, beyond chance."""
        score, parents = self.score, self.parents[node]
        gappy = score.gappy(node, *parents)
        residuals = score.fit(node, parents, score.best_view(node, parents, node in self.departing), gappy).residuals
        if residuals is None:
            return 0.0
        ranks, keep = np.argsort(np.argsort(residuals)), score.complete(gappy)
        causes = without_cause(score, parents, node)
        return max(_information(ranks, score.table.variables[cause].ranks[keep]) for cause in causes)

    def _shares_noise(self, cause: int, effect: int) -> bool:
        """Does the effect follow the cause's noise better than the cause?

        A cause passes on all of its value. Two effects of something hidden share just what their parents leave.
        """
        score, table, parents = self.score, self.score.table, self.parents[cause]
        if not without_cause(score, parents, cause) or not table.variables[cause].links:
            return False
        gappy = score.gappy(cause, *parents)
        noise = np.full(table.n, np.nan)
        view = score.best_view(cause, parents, cause in self.departing)
        keep = score.complete(gappy)
        noise[keep] = table.layout.where(keep).centred(score.mean(cause, parents, view, gappy).residuals)
        others = without(self.parents[effect], cause)
        panel = table.panel.of_columns([effect, *others, cause]).with_column(noise)
        own = Score(Table(panel, score.settings.size), score.settings)
        shared, last, may_depart = tuple(range(1, len(others) + 1)), len(others) + 2, effect in self.departing
        options = [shared, *(without(shared, k) for k, other in zip(shared, others) if other in parents)]
        by_noise = min(own.bits(0, (*kept, last), may_depart, (last - 1,)) for kept in options)
        return by_noise < own.bits(0, (*shared, last - 1), may_depart, (last,)) - TOSS_UP


def edge_bits(score: Score, effect: int, parents: Nodes, may_depart: bool, cause: int) -> float:
    """What the edge saves beyond its price, with all its delays."""
    view, others = score.best_view(effect, parents, may_depart), without_cause(score, parents, cause)
    return score.bits_in(view, effect, others, parents) - score.bits_in(view, effect, parents)


def _information(first: Indices, second: Indices) -> float:
    """Between two ranked columns, in bits a row, from a grid of counts."""
    n = len(first)
    bins = max(int(n ** (1 / 3) / np.sqrt(ROWS_PER_NUMBER)), 2)
    shares = np.histogram2d(first, second, bins)[0] / n
    nats = xlogy(shares, shares).sum() - sum(xlogy(own, own).sum() for own in (shares.sum(axis=0), shares.sum(axis=1)))
    return float((nats - (bins - 1) ** 2 / n) / np.log(2))
