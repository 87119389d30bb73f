"""Weigh a graph against nearby ones with the full score. Parents with gaps are compared on the rows that have them."""

import numpy as np

from continent.core.knowledge import Constraints
from continent.core.network import Parents
from continent.search.greedy import Graph
from continent.search.order import loss_under
from continent.search.pruning import swap_stand_ins
from continent.search.rivals import is_equivalent
from continent.splines.fit_check import has_plain_noise, is_plain
from continent.splines.joint import JointCode
from continent.splines.panel_screen import PanelScreen
from continent.splines.regression import size_bits

TOSS_UP = 10.0  # bits: a smaller margin may be chance

# Bits a row that a rival loses by the quick score.
CLOSE = 0.1  # up to here, the shape of the noise or a few departures may well make up for it
FAR = 1.0  # from here on, nothing does

# Between graphs with the same independences, the bits say little if they are a toss-up, or if the winner's mechanisms
# are not plain: the richer forms fit either direction. Two simpler signs then count too, in bits a row. Plain curves
# leave less of an effect than of its cause (Blöbaum et al., 2018), and a cause fills its range more evenly (Janzing et
# al., 2012).
SLIGHT_BY_CURVES = 0.05  # uneven noise alone gives so much to the wrong direction; it counts only against a mapped fit
MOST_BY_CURVES = 0.6  # with little noise, a skewed outcome gives any number to the wrong direction
EVENNESS_CHANCE = 0.3  # two samples of one bell curve differ by up to about this much, which counts for nothing


class Weighing:
    """Beyond its own cost, an edge must save `min_effect` bits for each independent row."""

    def __init__(self, code: JointCode, min_effect: float | None = None, screen: PanelScreen | None = None) -> None:
        """With a `screen`, hopeless rivals are spared their fits."""
        self.code, self.screen = code, screen
        self.min_effect = code.regression.min_effect if min_effect is None else min_effect
        self._narrowed: dict[tuple[int, bytes], JointCode] = {}

    def loss(self, graph: Graph, rival: Graph) -> float:
        """The bits that are lost if some nodes take the rival's parents."""
        if self.is_hopeless(graph, rival):
            return np.inf
        bits = self.plain_loss(graph, rival)
        if len(rival) == 1:
            return self._unless_it_pays_turned(graph, rival, bits) if bits < 0 else bits
        return bits + self._by_simpler_signs(graph, rival, bits)

    def is_hopeless(self, graph: Graph, rival: Graph) -> bool:
        """Does the quick score rule the rival out? It can be trusted only where the mechanisms are plain."""
        if not self.screen or len(rival) == 1 or (self.evenness(graph, rival) or 0) < 0:
            return False
        if any(self.code.columns[node].has_levels for node in rival):  # it takes them for Gaussian
            return False
        by_row = self.screen.loss_by_row(graph, rival)
        return by_row > FAR or (by_row > CLOSE and all(self.is_plain(node, graph[node]) for node in rival))

    def plain_loss(self, graph: Graph, rival: Graph) -> float:
        """By the mechanisms alone."""
        if len(rival) == 1:
            [(node, parents)] = rival.items()
            code = self._on_rows_with(node, parents | graph[node])
            return self._bits(code, node, parents) - self._bits(code, node, graph[node])
        return sum(
            self._bits(self.code, node, rival[node]) - self._bits(self.code, node, graph[node]) for node in rival
        )

    def is_plain(self, node: int, parents: Parents) -> bool:
        known = self.code.notes(node)
        if parents not in known.plain:
            known.plain[parents] = self.code.can_fit(node, parents) and is_plain(self.code, node, parents)
        return known.plain[parents]

    def evenness(self, graph: Graph, rival: Graph) -> float | None:
        """By how much, beyond chance, the graph's cause is more even than the rival's.

        It speaks only if the rival turns one edge between numbers and keeps all independences, and so all colliders.
        """
        if len(rival) != 2:
            return None
        cause, effect = sorted(rival, key=lambda node: len(graph[node]))
        shared = graph[cause]
        if (graph[effect], rival[cause], rival[effect]) != (shared | {cause}, shared | {effect}, shared):
            return None
        columns = self.code.columns[cause], self.code.columns[effect]
        if any(column.has_levels or not column.usable.any() for column in columns):
            return None
        return self._evenness_of(cause, effect)

    def _evenness_of(self, cause: int, effect: int) -> float:
        difference = self.code.columns[effect].unevenness - self.code.columns[cause].unevenness
        return float(difference - np.clip(difference, -EVENNESS_CHANCE, EVENNESS_CHANCE))

    def _by_simpler_signs(self, graph: Graph, rival: Graph, bits: float) -> float:
        if not is_equivalent(graph, rival) or any(self.code.columns[node].has_levels for node in rival):
            return 0.0
        favourite = graph if bits > 0 else rival
        if abs(bits) >= TOSS_UP and all(self.is_plain(node, favourite[node]) for node in rival):
            return 0.0
        if not all(self.code.can_fit(node, own[node]) for own in (graph, rival) for node in rival):
            return 0.0
        rows = int(self.code.complete(frozenset(rival)).sum())
        by_evenness = sum(self._evenness_of(cause, node) for node in rival for cause in graph[node] - rival[node])
        return rows * (self._by_curves(graph, rival, favourite, rows) + by_evenness)

    def _by_curves(self, graph: Graph, rival: Graph, favourite: Graph, rows: int) -> float:
        """It has no say against a skewed outcome that a map makes plain."""
        code = self.code
        by_row = loss_under(code.gaussian_bits, graph, rival) / max(rows, 1)
        loser = rival if by_row > 0 else graph
        effects = [node for node in rival if loser[node]]
        if all(code.is_mapped(node, loser[node]) and has_plain_noise(code, node, loser[node]) for node in effects):
            return 0.0
        if not any(code.is_mapped(node, favourite[node]) for node in rival if favourite[node]):
            by_row -= np.clip(by_row, -SLIGHT_BY_CURVES, SLIGHT_BY_CURVES)
        return float(np.clip(by_row, -MOST_BY_CURVES, MOST_BY_CURVES))

    def _unless_it_pays_turned(self, graph: Graph, rival: Graph, bits: float) -> float:
        """An edge that pays only against the evenness of its ends stays, or it would come back the wrong way round."""
        [(node, parents)] = rival.items()
        for cause in (graph[node] - parents) & graph.keys():
            turned = {node: parents, cause: graph[cause] | {node}}
            if (self.evenness(graph, turned) or 0) > 0 and self.loss(graph, turned) > 0:
                return max(bits, bits - self.plain_loss(graph, turned))
        return bits

    def price(self, graph: Graph, rival: Graph) -> float:
        """Of the rival's further edges, if each is a straight line."""
        regression = self.code.regression
        further = sum(len(parents) - len(graph[node]) for node, parents in rival.items())
        least_saving = max(self._least_saving(self.code, node) for node in rival)
        return max(further, 0) * (regression.edge_bits + size_bits(1, regression.n) + least_saving)

    def saving(self, node: int, parents: Parents, cause: int) -> float:
        code = self._on_rows_with(node, parents)
        return code.bits(node, parents - {cause}) - code.bits(node, parents)

    def pruned(self, node: int, parents: Parents, required: Parents) -> Parents:
        """Drop parents, the most useless first, for as long as that saves bits."""
        while parents - required:
            losses = {
                cause: self.loss({node: parents}, {node: parents - {cause}}) for cause in sorted(parents - required)
            }
            weakest = min(losses, key=losses.__getitem__)
            if losses[weakest] >= 0:
                break
            parents -= {weakest}
        return parents

    def without_stand_ins(self, node: int, kept: Parents, graph: Graph, known: Constraints, margin: float) -> Parents:
        """A parent that only stands in for its own cause gives way to it."""
        required = known.required(node)

        def bits(node: int, optional: Parents) -> float:
            return self.loss({node: kept}, {node: optional | required})

        return swap_stand_ins(node, kept - required, bits, graph, required | known.forbidden(node), margin) | required

    def _bits(self, code: JointCode, node: int, parents: Parents) -> float:
        return code.bits(node, parents) + self._least_saving(code, node) * len(parents)

    def _least_saving(self, code: JointCode, node: int) -> float:
        return self.min_effect * int(code.rows_for(node, frozenset()).sum())

    def _on_rows_with(self, node: int, parents: Parents) -> JointCode:
        complete = self.code.complete(parents)
        if complete.all():
            return self.code
        return self._narrowed.setdefault((node, np.packbits(complete).tobytes()), self.code.on(complete))
