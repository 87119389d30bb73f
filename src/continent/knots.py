"""Where a regression may bend."""

import numpy as np

from continent.network import Array


def knot_grid(column: Array, count: int) -> Array:
    """Values that occur, from the least to the greatest. Some may repeat.

    They are spaced half by rank and half by distance, so that neither the bulk nor the tails go short.
    """
    ordered, outliers = np.sort(column), len(column) // 500
    core = np.clip(ordered, ordered[outliers], ordered[-1 - outliers])
    position = np.linspace(0, 1, len(column)) + (core - core[0]) / max(core[-1] - core[0], 1e-300)
    return ordered[np.searchsorted(position, np.linspace(0, position[-1], count) - 1e-9)]
