"""Weigh a graph against nearby ones with the full score. Parents with gaps are compared on the rows that have them."""

import numpy as np

from continent.core.knowledge import Constraints
from continent.core.network import SMALLEST, Array, Parents
from continent.search.climb import climb, turned
from continent.search.greedy import Graph
from continent.search.pruning import swap_stand_ins
from continent.splines.joint import JointCode

HINT_SIZE = 4  # functions per variable, by which the residuals hint at a further parent
MOST_HINTS = 3  # that get a full fit, for each node and round
HINT_SHARE = 0.25  # a hint is followed up if it promises this share of what an edge must save; the refit often adds more


class Weighing:
    """Beyond its own cost, an edge must save `min_effect` bits for each independent row."""

    def __init__(self, code: JointCode, min_effect: float | None = None) -> None:
        self.code = code
        self.min_effect = code.regression.min_effect if min_effect is None else min_effect
        self._narrowed: dict[tuple[int, bytes], JointCode] = {}
        self._hints: dict[tuple[int, Parents], list[Parents]] = {}
        self._design: Array | None = None

    def loss(self, graph: Graph, rival: Graph) -> float:
        """The bits that are lost if some nodes take the rival's parents."""
        if len(rival) == 1:
            [(node, parents)] = rival.items()
            code = self._on_rows_with(node, parents | graph[node])
            return self._bits(code, node, parents) - self._bits(code, node, graph[node])
        return sum(self._bits(self.code, node, rival[node]) - self._bits(self.code, node, graph[node]) for node in rival)

    def saving(self, node: int, parents: Parents, cause: int) -> float:
        code = self._on_rows_with(node, parents)
        return code.bits(node, parents - {cause}) - code.bits(node, parents)

    def margin(self, graph: Graph, cause: int, effect: int, known: Constraints) -> float:
        """What the best nearby graph that turns or drops the edge loses. It is infinite where knowledge decides."""
        rivals = list(turned(graph, cause, effect, known))
        if rivals and cause not in known.required(effect):  # a direction is no surer than its edge
            rivals.append({effect: graph[effect] - {cause}})
        return min((self.loss(graph, rival) for rival in rivals), default=np.inf)

    def pruned(self, node: int, parents: Parents, required: Parents) -> Parents:
        """Drop parents, the most useless first, for as long as that saves bits."""
        while parents - required:
            losses = {cause: self.loss({node: parents}, {node: parents - {cause}}) for cause in sorted(parents - required)}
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
        return climb(graph, self.loss, self._suggest, known)

    def _bits(self, code: JointCode, node: int, parents: Parents) -> float:
        return code.bits(node, parents) + self._least_saving(code, node) * len(parents)

    def _least_saving(self, code: JointCode, node: int) -> float:
        return self.min_effect * int(code.rows_for(node, frozenset()).sum())

    def _on_rows_with(self, node: int, parents: Parents) -> JointCode:
        complete = self.code.complete(parents)
        if complete.all():
            return self.code
        return self._narrowed.setdefault((node, np.packbits(complete).tobytes()), self.code.on(complete))

    def _suggest(self, node: int, parents: Parents, barred: Parents) -> list[Parents]:
        if (node, parents) not in self._hints:
            self._hints[node, parents] = self._hinted(node, parents) if self.code.can_fit(node, parents) else []
        return [more for more in self._hints[node, parents] if not more & barred][:MOST_HINTS]

    def _hinted(self, node: int, parents: Parents) -> list[Parents]:
        """The variables that go with the residuals' mean or spread, or whose product does. The best come first."""
        parts, regression, keep = self.code.fit(node, parents)
        n, size = regression.n, min(HINT_SIZE, regression.size)
        if self._design is None:
            self._design = self.code.regression.basis.design(min(HINT_SIZE, self.code.regression.size))
        d = len(self.code.columns)
        design = self._design[keep].reshape(n, d, -1)[:, :, :size] * self.code.panel.observed[keep][:, :, None]
        design = regression.panel.centred(design.reshape(n, -1).T)
        noise = parts.memory.innovations(parts.y - parts.mean.values - parts.departures.shift)
        noise = _standard(noise / parts.scale.values / parts.departures.sds[regression.panel.episode])

        known = np.isin(np.arange(d * size) // size, list(parents))
        new = parts.memory.innovations(design) / parts.scale.values
        new -= np.linalg.lstsq(new[known] @ new[known].T, new[known] @ new.T, rcond=1e-8)[0].T @ new[known]
        in_mean = _promise(new, noise, size)
        in_spread = _promise(design, _standard(np.abs(noise)), size)
        hints = {frozenset([j]): bits for j, bits in enumerate(in_mean + in_spread)}

        lines = design.reshape(d, size, n)[:, :2].reshape(-1, n)
        products = ((lines * noise) @ lines.T) ** 2 / (lines**2 @ (lines**2).T + SMALLEST) / (2 * np.log(2))
        by_pair = products.reshape(d, -1, d, len(lines) // d).max(axis=(1, 3)) - np.log2(n) / 2
        least = HINT_SHARE * (regression.edge_bits + self._least_saving(self.code, node))
        for pair in np.argwhere(np.triu(by_pair > least + np.log2(d), 1)).tolist():
            more = frozenset(pair) - parents
            hints[more] = max(hints.get(more, 0), by_pair[tuple(pair)] / max(len(more), 1))
        worthwhile = [more for more, bits in hints.items() if bits > least and more and not more & {node, *parents}]
        return sorted(worthwhile, key=lambda more: -round(hints[more], 2))


def _standard(values: Array) -> Array:
    return (values - values.mean()) / (values.std() + SMALLEST)


def _promise(lines: Array, noise: Array, size: int) -> Array:
    """By variable: about the bits that its functions would save of this noise, each where it pays."""
    savings = (lines @ noise) ** 2 / ((lines**2).sum(axis=1) + 1e-6 * len(noise)) / (2 * np.log(2))
    return np.maximum(savings - np.log2(len(noise)) / 2, 0).reshape(-1, size).sum(axis=1)
