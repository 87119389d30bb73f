"""A table in a form in which neither its columns' units nor their places can matter."""

from typing import cast

import numpy as np

from continent.core.network import Additive, Array, Curve, Mechanism, Parents, varies
from continent.splines.noise import ShapedNoise

SIGNATURE_ROWS = 64  # two different columns next to never agree in the ranks of so many values


class Standardised:
    """`table` holds the varying `columns`, standardised and in an order of their own. `place` leads there."""

    def __init__(self, rows: Array) -> None:
        varying = np.flatnonzero(varies(rows)).tolist()
        self.columns: list[int] = sorted(varying, key=lambda j: _signature(rows[:, j]))
        self.place = {j: k for k, j in enumerate(self.columns)}

        self.centre = np.nanmean(rows[:, self.columns], axis=0)
        centred = rows[:, self.columns] - self.centre
        span = np.fmax.reduce(centred) - np.fmin.reduce(centred)
        self.unit = np.nanstd(centred / span, axis=0) * span  # the standard deviation, safe from overflow
        self.table = centred / self.unit

    def places(self, parents: Parents) -> Parents:
        return frozenset(self.place[parent] for parent in parents)

    def in_table_columns(self, graph: dict[int, Parents]) -> dict[int, Parents]:
        return {self.columns[node]: frozenset(self.columns[k] for k in parents) for node, parents in graph.items()}

    def in_units(self, column: int, standardised: Mechanism) -> Mechanism:
        """A column's mechanism, with the table's own column numbers and units."""
        centre, unit = self.centre[self.place[column]], self.unit[self.place[column]]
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


def _signature(column: Array) -> list[int]:
    """The ranks of a column's first values. They stay the same under a change of units."""
    return np.searchsorted(np.sort(column), column[:SIGNATURE_ROWS]).tolist()
