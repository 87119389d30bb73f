"""A column's range, cut into cells. A value that many rows share has its own: a cap, a zero, a count, a yes."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr

from continent.core.network import Array, Indices, Mask

TIE_SHARE = 0.05  # a value that fewer rows share is only rounded
LEAST_TIES = 3
FEWEST_CELLS, MOST_CELLS = 4, 20  # between those, as many as the cube root of the rows
REACH = 3.0  # cells are even in the normal scores, as far out as this, so that the tails have their own
LEAST_CELL_ROWS = 4


@dataclass(frozen=True)
class Cells:
    lows: Array
    highs: Array  # the same as the low, for a tied value

    @classmethod
    def of(cls, values: Array, blurred: Array) -> "Cells":
        levels, counts = np.unique(values, return_counts=True)
        is_tied = counts >= max(TIE_SHARE * len(values), LEAST_TIES)
        rows_below = np.cumsum(counts) - counts
        wanted = int(np.clip(np.cbrt(len(values)), FEWEST_CELLS, MOST_CELLS))
        cuts = ndtr(np.linspace(-REACH, REACH, wanted + 1)[1:-1]) * len(values)
        cuts = cuts[(cuts >= LEAST_CELL_ROWS) & (cuts <= len(values) - LEAST_CELL_ROWS)]
        begins = (np.diff(np.searchsorted(cuts, rows_below), prepend=-1) > 0) | is_tied | np.roll(is_tied, 1)
        firsts = np.flatnonzero(begins)
        lasts = np.append(firsts[1:], len(levels)) - 1
        if not is_tied.any():
            borders = (levels[firsts[1:] - 1] + levels[firsts[1:]]) / 2
            return cls(np.append(blurred.min(), borders), np.append(borders, blurred.max()))
        half_step = np.abs(blurred - values).max() * (firsts < lasts)
        room = np.diff(levels, prepend=-np.inf, append=np.inf) / 2  # a cell stops short of its neighbours' values
        below, above = np.minimum(half_step, room[firsts]), np.minimum(half_step, room[lasts + 1])
        return cls(levels[firsts] - below, levels[lasts] + above)

    @property
    def is_tied(self) -> Mask:
        return self.lows == self.highs

    @property
    def widths(self) -> Array:
        """1 for a tied value, whose bits are those of a probability and not of a density."""
        return np.where(self.is_tied, 1.0, self.highs - self.lows)

    def index(self, values: Array) -> Indices:
        """The nearest cell of each value."""
        return np.searchsorted((self.highs[:-1] + self.lows[1:]) / 2, values)

    def places(self, index: Indices, values: Array) -> Array:
        """In their cells: from 0 to 1."""
        return np.clip((values - self.lows[index]) / self.widths[index], 0, 1)
