"""Our learner: additive splines, a search over causal orders, and a code that adapts to the noise."""

from dataclasses import dataclass, field
from typing import cast

import numpy as np

from continent.globe.search import prune
from continent.knowledge import Constraints
from continent.network import Additive, Array, Curve, Mechanism, Network, Parents, varies
from continent.splines.basis import Basis
from continent.splines.code import Code
from continent.splines.noise import ShapedNoise
from continent.splines.order import improve_order
from continent.splines.screen import Screen

SCREEN_SIZE = 16  # functions per parent in the quick score
ORDER_ROWS = 3000  # the full score judges orders on this many rows


@dataclass(frozen=True)
class Splines:
    """A learner. `size` bounds the functions per parent.

    Beyond its own cost, an edge must save `min_bits`, and `min_effect` bits a row: with many rows, the slightest misfit
    would otherwise earn an edge.
    """

    size: int = 48
    min_bits: float = 8.0
    min_effect: float = 0.01
    shaped: bool = True  # noise may have any density
    scaled: bool = True  # its scale may depend on the parents
    constraints: Constraints = field(default_factory=Constraints)

    def __call__(self, rows: Array) -> Network:
        score = self.score(rows)
        parents = score.search()
        mechanisms = tuple(score.mechanism(j, parents.get(j, frozenset())) for j in range(rows.shape[1]))
        return Network.scored(mechanisms, score.bits, parents)

    def score(self, rows: Array) -> "SplineScore":
        return SplineScore(rows, self)


class SplineScore:
    """Scores and searches on one set of rows.

    It works on the varying columns, standardised and in an order of their own, so that neither their units nor
    their places in the table can matter. Its methods take and return the table's column numbers.
    """

    def __init__(self, rows: Array, settings: Splines) -> None:
        self.rows, self.settings = rows, settings
        self.columns = sorted(np.flatnonzero(varies(rows)).tolist(), key=lambda j: _signature(rows[:, j]))
        self.place = {j: k for k, j in enumerate(self.columns)}
        centred = rows[:, self.columns] - (centre := rows[:, self.columns].mean(axis=0))
        span = np.ptp(centred, axis=0)
        self.centre, self.unit = centre, (centred / span).std(axis=0) * span
        self.table = centred / self.unit
        self.edge_bits = np.log2(max(len(self.columns), 1)) + settings.min_bits
        self.code = self._code(self.table, settings.size, self.edge_bits)

    def _code(self, table: Array, size: int, edge_bits: float) -> Code:
        basis = Basis(table, min(size, max(3, int(0.6 * np.sqrt(len(table))))))
        return Code(table, basis, edge_bits, self.settings.shaped, self.settings.scaled)

    def search(self) -> dict[int, Parents]:
        """Order the variables by the quick score, then by the full score on a sample, and prune on all rows."""
        if not self.columns:
            return {}
        constraints, sample = (
            self.settings.constraints.among(self.columns),
            self.table[:: -(-len(self.table) // ORDER_ROWS)],
        )
        screen = Screen(self.code.basis, min(SCREEN_SIZE, self.code.basis.size), self.edge_bits, constraints)
        sample = sample if varies(sample).all() else self.table
        judge = self._code(sample, self.settings.size // 2, self.edge_bits * len(sample) / len(self.table))
        order = constraints.first_order(len(self.columns))
        for score in (screen, judge):
            order = improve_order(order, screen.select, score.bits)
        found: dict[int, Parents] = {}
        for k, node in enumerate(order):
            found[node] = self._settle(node, screen.select(node, set(order[:k])), found, constraints)
        return {self.columns[j]: frozenset(self.columns[i] for i in own) for j, own in found.items()}

    def _settle(self, node: int, parents: Parents, found: dict[int, Parents], constraints: Constraints) -> Parents:
        """Drop the parents that save too little. A parent that only stands in for its own cause gives way to it."""
        required, floor = constraints.required(node), self.settings.min_effect * len(self.table)

        def bits(node: int, optional: Parents) -> float:
            return self.code.bits(node, optional | required) + floor * len(optional)

        kept = prune(node, parents - required, bits)
        for proxy in sorted(kept):
            causes = found[proxy] - kept - required - constraints.forbidden(node)
            if len(found[proxy]) == len(causes) == 1:
                swapped = kept - {proxy} | causes
                kept = swapped if bits(node, swapped) < bits(node, kept) + self.settings.min_bits else kept
        return kept | required

    def bits(self, node: int, parents: Parents) -> float:
        own = self.code.bits(self.place[node], frozenset(self.place[i] for i in parents))
        return own + len(self.rows) * float(np.log2(self.unit[self.place[node]]))

    def mechanism(self, node: int, parents: Parents) -> Mechanism:
        """In the table's own units."""
        if node not in self.place:
            return Mechanism.constant(self.rows[0, node])
        k = self.place[node]
        fitted, centre, unit = (
            self.code.fit(k, frozenset(self.place[i] for i in parents))[1],
            self.centre[k],
            self.unit[k],
        )
        noise = cast(ShapedNoise, fitted.noise)
        by_mean = Curve(centre + unit * noise.by_mean.knots, unit * noise.by_mean.values)
        noise = ShapedNoise(by_mean, self._restore(noise.by_parents, 0, 1), noise.shape)
        return Mechanism(self._restore(fitted.mean, centre, unit), noise)

    def _restore(self, function: Additive, centre: float, unit: float) -> Additive:
        curves = {
            self.columns[k]: Curve(self.centre[k] + self.unit[k] * curve.knots, unit * curve.values)
            for k, curve in function.curves.items()
        }
        return Additive(float(centre + unit * function.intercept), curves)


def _signature(column: Array) -> list[int]:
    """The ranks of a column's first values. They stay the same under a change of units."""
    return np.searchsorted(np.sort(column), column[:64]).tolist()
