"""A mechanism of the default, in the table's own column numbers and units."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import logsumexp

from continent.core.network import Array, Mechanism
from continent.splines.laws import Law, Outcomes, Regressed
from continent.splines.standardised import Standardised


class Shares(NamedTuple):
    """The levels of a category, standardised, and the share of the rows that has each."""

    levels: Array
    shares: Array

    @classmethod
    def of(cls, values: Array) -> "Shares":
        levels, counts = np.unique(values[~np.isnan(values)], return_counts=True)
        return cls(levels, counts / counts.sum())


@dataclass(frozen=True)
class Learned(Mechanism):
    """`mean` and `noise` are the nearest sum of curves, which can be drawn. The `law` is the mechanism itself."""

    law: Law
    columns: list[int]  # of the standardised table
    centre: Array
    unit: Array
    place: int  # of its own variable among those
    categories: dict[int, Shares]  # the parents that are categories, by their places

    @classmethod
    def of(
        cls, form: Standardised, column: int, plain: Regressed, law: Law, is_category: Collection[bool] = ()
    ) -> "Learned":
        """`is_category` is by column of the standardised table."""
        drawn = form.in_units(column, Mechanism(plain.mean, plain.noise))
        places = [place for place, own in enumerate(is_category) if own and place in plain.mean.curves]
        categories = {place: Shares.of(form.table[:, place]) for place in places}
        return cls(drawn.mean, drawn.noise, law, form.columns, form.centre, form.unit, form.place[column], categories)

    def bits(self, values: Array, rows: Array, precision: float) -> Array:
        centre, unit = self.centre[self.place], self.unit[self.place]
        return self._bits((values - centre) / unit, self._standardised(rows), precision / unit)

    def draw(self, rows: Array, ranks: Array) -> Array:
        return self._in_units(self.law.draw(self._standardised_parents(rows), ranks))

    def outcomes(self, rows: Array) -> Outcomes:
        values, chances = self.law.outcomes(self._standardised_parents(rows))
        return Outcomes(self._in_units(values), chances)

    def _bits(self, values: Array, rows: Array, precision: float) -> Array:
        """A parent's level that was never seen may act like any known one. So they are mixed, by their shares."""
        bits = self.law.bits(values, rows, precision)
        for place, known in self.categories.items():
            is_new = ~np.isclose(rows[:, [place]], known.levels).any(axis=1)
            if not is_new.any():
                continue
            stand_ins, by_level = rows[is_new], []
            for level in known.levels:
                stand_ins[:, place] = level
                by_level.append(self.law.bits(values[is_new], stand_ins, precision))
            logs = logsumexp(-np.log(2) * np.array(by_level), axis=0, b=known.shares[:, None])
            bits[is_new] = -logs / np.log(2)
        return bits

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
