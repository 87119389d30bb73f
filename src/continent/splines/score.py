"""The full score in a table's own terms: its column numbers and its units."""

from typing import cast

import numpy as np

from continent.core.network import Additive, Array, Curve, Mechanism, Parents, varies
from continent.splines.code import Code
from continent.splines.noise import ShapedNoise

SIGNATURE_ROWS = 64  # two different columns next to never agree in the ranks of so many values


class SplineScore:
    """Local scores on one set of rows.

    Its `table` holds the varying columns, standardised and in an order of their own, so that neither their units nor
    their places can matter. `code` works on that table. The methods here take and return the original column numbers.
    """

    def __init__(self, rows: Array, size: int, min_bits: float, shaped: bool, scaled: bool) -> None:
        self.rows = rows
        varying = np.flatnonzero(varies(rows)).tolist()
        self.columns: list[int] = sorted(varying, key=lambda j: _signature(rows[:, j]))
        self.place = {j: k for k, j in enumerate(self.columns)}

        self.centre = rows[:, self.columns].mean(axis=0)
        centred = rows[:, self.columns] - self.centre
        span = np.ptp(centred, axis=0)
        self.unit = (centred / span).std(axis=0) * span  # the standard deviation, safe from overflow
        self.table = centred / self.unit

        naming_a_parent = np.log2(max(len(self.columns), 1))
        self.code = Code(self.table, size, naming_a_parent + min_bits, shaped, scaled)

    def bits(self, node: int, parents: Parents) -> float:
        k = self.place[node]
        change_of_units = len(self.rows) * float(np.log2(self.unit[k]))
        return self.code.bits(k, self._places(parents)) + change_of_units

    def mechanism(self, node: int, parents: Parents) -> Mechanism:
        if node not in self.place:
            return Mechanism.constant(self.rows[0, node])
        k = self.place[node]
        centre, unit = self.centre[k], self.unit[k]
        standardised = self.code.fit(k, self._places(parents)).mechanism
        noise = cast(ShapedNoise, standardised.noise)

        mean = self._in_units(standardised.mean, centre, unit)
        by_mean = Curve(centre + unit * noise.by_mean.knots, unit * noise.by_mean.values)
        by_parents = self._in_units(noise.by_parents, centre=0, unit=1)  # the logarithm of a factor has no unit
        return Mechanism(mean, ShapedNoise(by_mean, by_parents, noise.shape))

    def in_table_columns(self, graph: dict[int, Parents]) -> dict[int, Parents]:
        return {self.columns[node]: frozenset(self.columns[k] for k in parents) for node, parents in graph.items()}

    def _places(self, parents: Parents) -> Parents:
        return frozenset(self.place[parent] for parent in parents)

    def _in_units(self, function: Additive, centre: float, unit: float) -> Additive:
        curves = {}
        for k, curve in function.curves.items():
            knots = self.centre[k] + self.unit[k] * curve.knots
            curves[self.columns[k]] = Curve(knots, unit * curve.values)
        return Additive(float(centre + unit * function.intercept), curves)


def _signature(column: Array) -> list[int]:
    """The ranks of a column's first values. They stay the same under a change of units."""
    return np.searchsorted(np.sort(column), column[:SIGNATURE_ROWS]).tolist()
