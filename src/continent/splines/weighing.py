"""Weigh a graph against nearby ones with the full score. Parents with gaps are compared on the rows that have them."""

import numpy as np

from continent.core.knowledge import Constraints
from continent.core.network import Parents
from continent.search.climb import climb
from continent.search.greedy import Graph
from continent.search.pruning import swap_stand_ins
from continent.splines.fit_check import is_plain
from continent.splines.hints import Hints
from continent.splines.joint import JointCode

TOSS_UP = 10.0  # bits: a smaller margin may be chance

# Where neither direction of an edge is a plain mechanism, or the bits are a toss-up, those bits say little. There a
# cause is expected to fill its range more evenly than its effect does (Janzing et al., 2012).
EVENNESS_WEIGHT = 0.5  # bits a row, for each bit of difference in `Column.unevenness`
EVENNESS_CHANCE = 0.3  # two samples of one bell curve differ by up to about this much, which counts for nothing


class Weighing:
    """Beyond its own cost, an edge must save `min_effect` bits for each independent row."""

    def __init__(self, code: JointCode, min_effect: float | None = None) -> None:
        self.code = code
        self.min_effect = code.regression.min_effect if min_effect is None else min_effect
        self._narrowed: dict[tuple[int, bytes], JointCode] = {}
        self._plain: dict[tuple[int, Parents], bool] = {}

    def loss(self, graph: Graph, rival: Graph) -> float:
        """The bits that are lost if some nodes take the rival's parents."""
        bits = self.plain_loss(graph, rival)
        return bits + self._by_evenness(graph, rival, bits)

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
        if (node, parents) not in self._plain:
            self._plain[node, parents] = self.code.can_fit(node, parents) and is_plain(self.code, node, parents)
        return self._plain[node, parents]

    def _by_evenness(self, graph: Graph, rival: Graph, bits: float) -> float:
        """It speaks only if the rival turns one edge and keeps all independences, so it can undo no collider."""
        if len(rival) != 2:
            return 0.0
        cause, effect = sorted(rival, key=lambda node: len(graph[node]))
        shared = graph[cause]
        if (graph[effect], rival[cause], rival[effect]) != (shared | {cause}, shared | {effect}, shared):
            return 0.0
        columns = self.code.columns[cause], self.code.columns[effect]
        if any(column.has_levels or not column.usable.any() for column in columns):
            return 0.0
        difference = columns[1].unevenness - columns[0].unevenness
        beyond_chance = difference - np.clip(difference, -EVENNESS_CHANCE, EVENNESS_CHANCE)
        favourite = (effect, graph[effect]) if bits > 0 else (cause, rival[cause])
        if not beyond_chance or (abs(bits) >= TOSS_UP and self.is_plain(*favourite)):
            return 0.0
        return float(EVENNESS_WEIGHT * beyond_chance * self.code.complete(frozenset(rival)).sum())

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

    def settled(self, node: int, proposed: Parents, graph: Graph, known: Constraints, margin: float) -> Parents:
        """Drop the parents that save too little. A parent that only stands in for its own cause gives way to it."""
        required = known.required(node)
        kept = self.pruned(node, proposed, required)

        def bits(node: int, optional: Parents) -> float:
            return self.loss({node: kept}, {node: optional | required})

        return swap_stand_ins(node, kept - required, bits, graph, required | known.forbidden(node), margin) | required

    def climbed(self, graph: Graph, known: Constraints) -> Graph:
        return climb(graph, self.loss, Hints(self.code), known)

    def _bits(self, code: JointCode, node: int, parents: Parents) -> float:
        return code.bits(node, parents) + self._least_saving(code, node) * len(parents)

    def _least_saving(self, code: JointCode, node: int) -> float:
        return self.min_effect * int(code.rows_for(node, frozenset()).sum())

    def _on_rows_with(self, node: int, parents: Parents) -> JointCode:
        complete = self.code.complete(parents)
        if complete.all():
            return self.code
        return self._narrowed.setdefault((node, np.packbits(complete).tobytes()), self.code.on(complete))
