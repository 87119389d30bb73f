"""GLOBE (Mian, Marx and Vreeken, AAAI 2021): greedy edge search under an MDL score for additive MARS."""

from dataclasses import dataclass

from continent.core.errors import check_number
from continent.core.network import Array, Network
from continent.paper.greedy import greedy_search
from continent.paper.mars import MarsScore


@dataclass(frozen=True)
class Globe:
    """The paper's learner. `knots` is the size of each variable's grid; an edge must save `min_bits` to be added."""

    knots: int = 20
    min_bits: float = 10.0  # p ≤ 0.001, by the no-hypercompression bound

    def __post_init__(self) -> None:
        check_number("knots", self.knots, 0, whole=True)
        check_number("min_bits", self.min_bits, 0)

    def __call__(self, rows: Array) -> Network:
        score = self.score(rows)
        parents = greedy_search(score.bits, score.variables, self.min_bits)
        mechanisms = tuple(score.mechanism(j, parents.get(j, frozenset())) for j in range(rows.shape[1]))
        return Network.scored(mechanisms, score.bits, parents)

    def score(self, rows: Array) -> MarsScore:
        return MarsScore(rows, self.knots)
