"""Each edge's lead over the best nearby graph that turns it round, and the doubts that a reader should know of."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import networkx as nx
import numpy as np
from scipy.special import xlogy

from continent.core.findings import Doubt, Edge
from continent.core.knowledge import Constraints
from continent.core.network import Array, Floats, Indices, Mask
from continent.core.tuning import TUNING
from continent.core.work import each
from continent.model import curves, regression
from continent.model.score import PLAIN, Nodes, Score, without_cause
from continent.search.graph import Graph
from continent.search.probability import edge_bits
from continent.search.rivals import Rivals

Rival = dict[int, Nodes]  # the nodes whose parents it changes


class Lead(NamedTuple):
    """Both are infinite if prior knowledge leaves no rival."""

    bits: float  # over the best rival that has no more edges
    margin: float  # over the best of all, and over the graph without the edge
    is_shaky: bool  # there is a doubt, or nothing speaks for the direction but the shape of some noise
    doubts: tuple[Doubt, ...]


def leads(score: Score, graph: Graph, known: Constraints, noise: Callable[[int], Floats]) -> dict[Edge, Lead]:
    """`noise` gives a variable's, in a sample of the rows."""
    judge, edges = _Judge(score, graph, known, noise), graph.edges(score)
    return dict(zip(edges, each("Weighing directions", lambda edge: judge.of_edge(*edge), edges)))


class _Judge:
    def __init__(self, score: Score, graph: Graph, known: Constraints, noise: Callable[[int], Floats]) -> None:
        self.score, self.graph, self.parents, self.known, self.noise = score, graph, graph.parents, known, noise
        self.rivals = Rivals(nx.DiGraph({node: list(own) for node, own in graph.parents.items()}).reverse())
        self.sample = slice(None, None, -(-score.table.n // TUNING.sample_rows))
        self._misfit, self._rough_bits = cache(self._information_left), cache(self._gaussian_bits)
        self._noise_curves = cache(self._curves_of_noise)

    def of_edge(self, cause: int, effect: int) -> Lead:
        score, parents = self.score, self.parents[effect]
        hidden: list[Doubt] = ["hidden cause"] if cause in parents and self._shares_noise(cause, effect) else []
        rivals = sorted(self._rivals(cause, effect), key=self._rough_loss)
        if not rivals:
            return Lead(np.inf, np.inf, False, (*self._poor_fit(effect, 0.0), *hidden))

        as_sparse = [rival for rival in rivals if self._further_rows(rival) <= 0] or rivals
        reach = self._rough_loss(as_sparse[0]) + TUNING.slack * score.table.n
        lead = min(self._loss(rival) for rival in as_sparse if self._rough_loss(rival) <= reach)
        best = min((rival for rival in rivals if self._rough_loss(rival) <= reach), key=self._loss)
        rows = min(score.rows[node] for node in best)
        margin = min(self._loss(best), edge_bits(score, effect, parents, effect in self.graph.departing, cause))
        disputed: list[Doubt] = ["episodes disagree"] if margin > TUNING.toss_up and self._is_disputed(best) else []
        doubts = *self._poor_fit(effect, self._loss(best) / rows), *hidden, *disputed
        return Lead(lead, max(margin, 0.0), bool(doubts) or self._is_lone(cause, effect, lead), doubts)

    def _rivals(self, cause: int, effect: int) -> list[Rival]:
        """Time shows the direction of a delayed edge, so its only rival is the graph without it."""
        if cause in self.known.required(effect):
            return []
        if cause not in self.parents[effect]:
            return [{effect: without_cause(self.score, self.parents[effect], cause)}]
        turning = (own for own in self.rivals.allowed(cause, effect, self.known) if max(own) < self.score.table.d)
        distinct = {tuple(sorted((node, tuple(sorted(own))) for node, own in rival.items())) for rival in turning}
        return [dict(rival) for rival in sorted(distinct)]

    def _loss(self, rival: Rival) -> float:
        """On the rows that both can use. The least effect is no evidence against a rival with a further edge."""
        score, may_depart = self.score, not self.graph.departing.isdisjoint(rival)
        involved = tuple({j for node, own in rival.items() for j in (node, *own, *self.parents[node])})
        lost = -score.settings.min_effect * max(self._further_rows(rival), 0)
        for node, own in rival.items():
            theirs, ours = (score.bits(node, parents, may_depart, involved) for parents in (own, self.parents[node]))
            prices = score.prices(node, own).sum() - score.prices(node, self.parents[node]).sum()
            shared = score.complete(score.gappy(node, *involved)).sum() / score.rows[node]
            lost += prices + (theirs - ours - prices) * shared
        return float(lost)

    def _rough_loss(self, rival: Rival) -> float:
        """From the Gram matrix. It spares hopeless rivals their passes over the rows."""
        return sum(self._rough_bits(j, own) - self._rough_bits(j, self.parents[j]) for j, own in rival.items())

    def _gaussian_bits(self, node: int, parents: Nodes) -> float:
        solution = self.score.design(node, parents, PLAIN, (), rough=True).solve(np.zeros(len(parents)))
        return solution.bits + self.score.prices(node, parents).sum()

    def _further_rows(self, rival: Rival) -> int:
        """Summed over the edges that it has more."""
        return sum((len(own) - len(self.parents[node])) * self.score.rows[node] for node, own in rival.items())

    def _is_lone(self, cause: int, effect: int, lead: float) -> bool:
        """Has it no help from other parents or episodes, nor a curve that explains most and leads by much?"""
        others = [other for j in (cause, effect) for other in without_cause(self.score, self.parents[j], j)]
        has_help = any(node in self.graph.departing or node in self.score.targets for node in (cause, effect))
        explained = self._rough_bits(effect, ()) - self._rough_bits(effect, self.parents[effect])
        is_plain = min(explained, lead) > TUNING.lone_lead * self.score.rows[effect]
        return others == [cause] and not has_help and not is_plain

    def _is_disputed(self, rival: Rival) -> bool:
        """Do many episodes clearly favour the rival? Under a very large lead, they cannot."""
        score, layout, lead = self.score, self.score.table.layout, self._loss(rival)
        if not score.has_episodes or lead > TUNING.dissenters * score.table.n:
            return False

        def saved(node: int, parents: Nodes) -> Array:
            view = score.best_view(node, parents, not self.graph.departing.isdisjoint(rival))
            return score.by_row(node, parents, view)

        by_row = np.sum([saved(node, self.parents[node]) - saved(node, own) for node, own in rival.items()], axis=0)
        by_episode = np.add.reduceat(by_row - by_row.mean() + lead / score.table.n, layout.starts[:-1])
        return bool(np.mean(by_episode < -TUNING.toss_up - TUNING.poor_fit * layout.sizes) >= TUNING.dissenters)

    def _poor_fit(self, node: int, lead: float) -> list[Doubt]:
        """The lead is in bits a row. A misfit matters if it could account for a good part of it."""
        return ["poor fit"] if self._misfit(node) > max(TUNING.poor_fit, lead / 2) else []

    def _information_left(self, node: int) -> float:
        """The most bits a row that a number's noise still says of a parent, beyond chance."""
        table, keep = self.score.table, self._complete(node)
        if not table.variables[node].links or keep.sum() < 2:
            return 0.0
        ranks = np.argsort(np.argsort(self.noise(node)[keep]))
        causes = without_cause(self.score, self.parents[node], node)
        return max(_information(ranks, table.variables[cause].ranks[self.sample][keep]) for cause in causes)

    def _shares_noise(self, cause: int, effect: int) -> bool:
        """Does the effect follow the cause's noise better than the cause?

        A cause passes on all of its value. Two effects of something hidden share just what their parents leave.
        """
        score, keep = self.score, self._complete(cause) & self._complete(effect)
        are_numbers = score.table.variables[cause].links and score.table.variables[effect].links
        has_causes = bool(without_cause(score, self.parents[cause], cause))
        if not are_numbers or not has_causes or keep.sum() < TUNING.sample_rows // 100:
            return False
        others = [other for other in self.parents[effect] if other != cause]
        design = score.design(effect, [*others, cause], self.graph.view(score, effect), ())
        terms = [*(own[:, self.sample] for own in design.terms()), self._noise_curves(cause)]
        columns = np.vstack([*terms, design.columns[design.targets, self.sample]])
        columns = columns if keep.all() else columns[:, keep]
        columns -= columns.mean(axis=1, keepdims=True)
        sizes, gram = np.array([len(own) for own in terms]), columns @ columns.T

        def bits(last: int) -> float:
            used = [*range(len(others)), last]
            prices = score.prices(effect, [*others, cause]) * keep.sum() / score.rows[effect]
            own = (np.cumsum(sizes) - sizes)[used], sizes[used], sizes.sum()[None], int(keep.sum())
            kept, _, misfit = regression.fitted(gram, *own, prices)
            return misfit + prices @ (kept > 0)

        return bits(len(others) + 1) < bits(len(others)) - TUNING.toss_up

    def _curves_of_noise(self, node: int) -> Floats:
        score, parents = self.score, self.parents[node]
        gappy = score.gappy(node, *parents)
        noise = np.full(score.table.n, np.nan)
        noise[score.complete(gappy)] = score.mean(node, parents, self.graph.view(score, node), gappy).residuals
        known = np.sort(noise[self.sample][self._complete(node)])
        if known[0] == known[-1]:
            return np.zeros((1, len(noise[self.sample])), dtype=np.float32)
        return curves.of_number(known, TUNING.rough_curves, TUNING.rough_curves)(noise[self.sample])

    def _complete(self, node: int) -> Mask:
        return self.score.complete(self.score.gappy(node, *self.parents[node]))[self.sample]


def _information(first: Indices, second: Indices) -> float:
    """Between two ranked columns, in bits a row, from a grid of counts."""
    n = len(first)
    bins = max(int(n ** (1 / 3) / np.sqrt(TUNING.rows_per_number)), 2)
    rows, columns = ((own - own.min()) * bins // (np.ptp(own) + 1) for own in (first, second))
    shares = np.bincount(rows * bins + columns, minlength=bins**2).reshape(bins, bins) / n
    nats = xlogy(shares, shares).sum() - sum(xlogy(own, own).sum() for own in (shares.sum(axis=0), shares.sum(axis=1)))
    return float((nats - (bins - 1) ** 2 / n) / np.log(2))
