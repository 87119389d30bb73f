"""A mechanism of the default, in the table's own column numbers and units."""

from dataclasses import dataclass

import numpy as np

from continent.core.network import Array, Mechanism
from continent.splines.laws import Law, Outcomes, Regressed
from continent.splines.standardised import Standardised


@dataclass(frozen=True)
class Learned(Mechanism):
    """`mean` and `noise` are the nearest sum of curves, which can be drawn. The `law` is the mechanism itself."""

    law: Law
    columns: list[int]  # of the standardised table
    centre: Array
    unit: Array
    place: int  # of its own variable among those

    @classmethod
    def of(cls, form: Standardised, column: int, plain: Regressed, law: Law) -> "Learned":
        drawn = form.in_units(column, Mechanism(plain.mean, plain.noise))
        return cls(drawn.mean, drawn.noise, law, form.columns, form.centre, form.unit, form.place[column])

    def bits(self, values: Array, rows: Array, precision: float) -> Array:
        centre, unit = self.centre[self.place], self.unit[self.place]
        return self.law.bits((values - centre) / unit, self._standardised(rows), precision / unit)

    def draw(self, rows: Array, ranks: Array) -> Array:
        return self._in_units(self.law.draw(self._standardised_parents(rows), ranks))

    def outcomes(self, rows: Array) -> Outcomes:
        values, chances = self.law.outcomes(self._standardised_parents(rows))
        return Outcomes(self._in_units(values), chances)

    def _in_units(self, values: Array) -> Array:
        return self.centre[self.place] + self.unit[self.place] * values

    def _standardised_parents(self, rows: Array) -> Array:
        """The other columns stay at 0, which spares most of the work on a wide table."""
        table = np.zeros((len(rows), len(self.columns)), order="F")
        for parent in self.parents:
            place = self.columns.index(parent)
            table[:, place] = np.nan_to_num((rows[:, parent] - self.centre[place]) / self.unit[place])
        return table

    def _standardised(self, rows: Array) -> Array:
        return np.nan_to_num((rows[:, self.columns] - self.centre) / self.unit)
