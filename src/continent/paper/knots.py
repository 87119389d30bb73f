"""Where a regression may bend."""

import numpy as np

from continent.core.network import SMALLEST, Array

ROWS_PER_OUTLIER = 500  # one value in so many, at each end, may lie far out without drawing the knots after it
ROUNDING = 1e-9  # keeps the last knot from falling just past the last value


def knot_grid(column: Array, count: int) -> Array:
    """Values that occur, from the least to the greatest. Some may repeat.

    They are spaced half by rank and half by distance, so that neither the bulk nor the tails go short.
    """
    ordered = np.sort(column)
    outliers = len(column) // ROWS_PER_OUTLIER
    core = np.clip(ordered, ordered[outliers], ordered[-1 - outliers])
    by_rank = np.linspace(0, 1, len(column))
    by_distance = (core - core[0]) / max(core[-1] - core[0], SMALLEST)
    position = by_rank + by_distance
    wanted = np.linspace(0, position[-1], count) - ROUNDING
    return ordered[np.searchsorted(position, wanted)]
