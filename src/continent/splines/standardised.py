"""A table in a form in which neither its columns' units nor their places can matter."""

import numpy as np

from continent.core.network import Array, Parents, varies

SIGNATURE_ROWS = 64  # two different columns next to never agree in the ranks of so many values


class Standardised:
    """`table` holds the varying `columns`, standardised and in an order of their own. `place` leads there."""

    def __init__(self, rows: Array) -> None:
        varying = np.flatnonzero(varies(rows)).tolist()
        self.columns: list[int] = sorted(varying, key=lambda j: _signature(rows[:, j]))
        self.place = {j: k for k, j in enumerate(self.columns)}

        self.centre = rows[:, self.columns].mean(axis=0)
        centred = rows[:, self.columns] - self.centre
        span = np.ptp(centred, axis=0)
        self.unit = (centred / span).std(axis=0) * span  # the standard deviation, safe from overflow
        self.table = centred / self.unit

    def places(self, parents: Parents) -> Parents:
        return frozenset(self.place[parent] for parent in parents)

    def in_table_columns(self, graph: dict[int, Parents]) -> dict[int, Parents]:
        return {self.columns[node]: frozenset(self.columns[k] for k in parents) for node, parents in graph.items()}


def _signature(column: Array) -> list[int]:
    """The ranks of a column's first values. They stay the same under a change of units."""
    return np.searchsorted(np.sort(column), column[:SIGNATURE_ROWS]).tolist()
