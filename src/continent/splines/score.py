"""The full score in a table's own terms: its column numbers and its units."""

import numpy as np

from continent.core.network import Array, Mechanism, Parents
from continent.splines.code import Code
from continent.splines.standardised import Standardised


class SplineScore(Standardised):
    """Local scores on one set of rows.

    `code` works on the standardised table. The methods here take and return the original column numbers.
    """

    def __init__(self, rows: Array, size: int, min_bits: float, shaped: bool, scaled: bool) -> None:
        super().__init__(rows)
        self.rows = rows
        naming_a_parent = np.log2(max(len(self.columns), 1))
        self.code = Code(self.table, size, naming_a_parent + min_bits, shaped, scaled)

    def bits(self, node: int, parents: Parents) -> float:
        k = self.place[node]
        change_of_units = len(self.rows) * float(np.log2(self.unit[k]))
        return self.code.bits(k, self.places(parents)) + change_of_units

    def mechanism(self, node: int, parents: Parents) -> Mechanism:
        if node not in self.place:
            return Mechanism.constant(self.rows[0, node])
        return self.in_units(node, self.code.fit(self.place[node], self.places(parents)).mechanism)
