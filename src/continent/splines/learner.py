"""The default learner: its settings, and the steps of its search."""

from dataclasses import dataclass, field, replace

from continent.core.errors import check_number
from continent.core.knowledge import Constraints
from continent.core.network import Array, Network, Parents, thinned, varies
from continent.core.plugins import Learner
from continent.search.order import improve_order
from continent.search.pruning import prune, swap_stand_ins
from continent.splines.code import Code
from continent.splines.score import SplineScore
from continent.splines.screen import Screen

SCREEN_SIZE = 16  # functions per parent in the quick score, whose Gram matrix grows with the square of this
ORDER_ROWS = 3000  # the full score passes over its rows for every parent set, so it judges orders on a sample


@dataclass(frozen=True)
class Splines(Learner):
    """The default learner. `size` bounds the functions per parent.

    Beyond its own cost, an edge must save `min_bits`, and `min_effect` bits a row: with many rows, the slightest misfit
    would otherwise earn an edge.
    """

    size: int = 48
    min_bits: float = 8.0
    min_effect: float = 0.01
    shaped: bool = True  # noise may have any density
    scaled: bool = True  # its scale may depend on the parents
    constraints: Constraints = field(default_factory=Constraints, repr=False)

    def __post_init__(self) -> None:
        check_number("size", self.size, 2, whole=True)
        check_number("min_bits", self.min_bits, 0)
        check_number("min_effect", self.min_effect, 0)

    def __call__(self, rows: Array) -> Network:
        score = self.score(rows)
        parents = self.search(score)
        mechanisms = tuple(score.mechanism(j, parents.get(j, frozenset())) for j in range(rows.shape[1]))
        return Network.scored(mechanisms, score.bits, parents)

    def score(self, rows: Array) -> SplineScore:
        return SplineScore(rows, self.size, self.min_bits, self.shaped, self.scaled)

    def informed(self, constraints: Constraints) -> "Splines":
        return replace(self, constraints=constraints)

    def search(self, score: SplineScore) -> dict[int, Parents]:
        """Order the variables by the quick score, then by the full score on a sample, and prune on all rows."""
        if not score.columns:
            return {}
        known = self.constraints.among(score.columns)
        basis = score.code.basis
        screen = Screen(basis, min(SCREEN_SIZE, basis.size), score.code.edge_bits, known)

        order = known.first_order(len(score.columns))
        order = improve_order(order, screen.select, screen.bits)
        order = improve_order(order, screen.select, self._judge(score).bits)

        graph: dict[int, Parents] = {}
        for place, node in enumerate(order):
            proposed = screen.select(node, set(order[:place]))
            graph[node] = self.settle(score.code, node, proposed, graph, known)
        return score.in_table_columns(graph)

    def _judge(self, score: SplineScore) -> Code:
        """The full score on a sample, with half the functions. An edge costs as much per row as on all rows."""
        sample = thinned(score.table, ORDER_ROWS)
        if not varies(sample).all():
            sample = score.table
        edge_bits = score.code.edge_bits * len(sample) / len(score.table)
        return Code(sample, self.size // 2, edge_bits, self.shaped, self.scaled)

    def settle(
        self, code: Code, node: int, proposed: Parents, graph: dict[int, Parents], known: Constraints
    ) -> Parents:
        """Drop the parents that save too little. A parent that only stands in for its own cause gives way to it."""
        required = known.required(node)
        least_saving = self.min_effect * code.n

        def bits(node: int, optional: Parents) -> float:
            return code.bits(node, optional | required) + least_saving * len(optional)

        kept = prune(node, proposed - required, bits)
        kept = swap_stand_ins(node, kept, bits, graph, required | known.forbidden(node), self.min_bits)
        return kept | required
