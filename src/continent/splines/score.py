"""The full score in a table's own terms: its column numbers and its units."""

from typing import cast

import numpy as np

from continent.core.network import Additive, Array, Curve, Mechanism, Parents
from continent.splines.code import Code
from continent.splines.noise import ShapedNoise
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
        k = self.place[node]
        centre, unit = self.centre[k], self.unit[k]
        standardised = self.code.fit(k, self.places(parents)).mechanism
        noise = cast(ShapedNoise, standardised.noise)

        mean = self._in_units(standardised.mean, centre, unit)
        by_mean = Curve(centre + unit * noise.by_mean.knots, unit * noise.by_mean.values)
        by_parents = self._in_units(noise.by_parents, centre=0, unit=1)  # the logarithm of a factor has no unit
        return Mechanism(mean, ShapedNoise(by_mean, by_parents, noise.shape))

    def _in_units(self, function: Additive, centre: float, unit: float) -> Additive:
        curves = {}
        for k, curve in function.curves.items():
            knots = self.centre[k] + self.unit[k] * curve.knots
            curves[self.columns[k]] = Curve(knots, unit * curve.values)
        return Additive(float(centre + unit * function.intercept), curves)
