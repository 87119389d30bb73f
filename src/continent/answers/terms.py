"""The columns of a regression: a broken line for each number, a level for each category, and a mechanism's mean.

Also the moves of a cause that it can be asked about.
"""

from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

import numpy as np

from continent.answers.mechanisms import FittedMechanism
from continent.core.network import Array
from continent.core.tuning import TUNING
from continent.data.wild import tamed

Values = Mapping[int, Array]  # by variable
# From the rows' values: those that some variables go from and to, and each row's weight in the mean of what follows.
Move = Callable[[Values], tuple[Values, Values, Array | float]]


class Term(NamedTuple):
    lags: dict[int, int]  # by variable: how many rows back it is read
    columns: Callable[[Values], Array]  # by column and row
    is_bend: bool = False


def pieces(rows: int, variables: int, groups: float = np.inf) -> int:
    """So many can be afforded. `groups` are the observations that there really are, if the rows share values."""
    by_rows, by_memory = rows // (TUNING.rows_per_piece * variables), TUNING.most_cells // (rows * variables)
    affordable = min(by_rows, by_memory, groups // TUNING.groups_per_piece)
    return int(np.clip(affordable, 1, TUNING.most_pieces))


def of_category(variable: int, seen: Array, lag: int = 0) -> list[Term]:
    levels = np.unique(seen)[1:, None]
    return [Term({variable: lag}, lambda values: (values[variable] == levels).astype(float))]


def of_number(variable: int, seen: Array, count: int, lag: int = 0, knots: Iterable[float] = ()) -> list[Term]:
    """A line, and its bends at quantiles and at the `knots`. Wild values get pieces of their own, and tilt no other.

    The values that were `seen` are sorted.
    """
    usual = tamed(seen[:, None], np.ones(1, dtype=bool))[:, 0]
    low = usual[0] if usual[0] > seen[0] else -np.inf
    high = usual[-1] if usual[-1] < seen[-1] else np.inf
    inner = np.union1d(quantiles(usual, np.arange(1, count) / count), list(knots))
    inner = inner[(inner > usual[0]) & (inner < usual[-1])]
    line, bends = np.unique([-np.inf, low, high, np.inf])[:, None], np.append(inner, high)[:, None]
    return [
        Term({variable: lag}, lambda values: values[variable].clip(line[:-1], line[1:])),
        Term({variable: lag}, lambda values: values[variable].clip(bends[:-1], bends[1:]), is_bend=True),
    ]


def quantiles(ordered: Array, shares: Array) -> Array:
    """The nearest of these sorted values."""
    return ordered[np.rint(shares * (len(ordered) - 1)).astype(int)]


def of_mechanism(mechanism: FittedMechanism, level: int) -> Term:
    """Its mean brings the products, the link and the fine bends that the search found. The other terms correct it."""
    lags = {parent: mechanism.delays.get(parent, (0,))[0] for parent in mechanism.parents}
    return Term(lags, lambda values: mechanism.mean(np.array([values[j] for j in lags]).T).T[[level]], True)


def between(cause: int, start: float, end: float) -> Move:
    return lambda rows: ({cause: np.full_like(rows[cause], start)}, {cause: np.full_like(rows[cause], end)}, 1.0)


def setting(values: Mapping[int, float]) -> Move:
    """Against the rows as they are."""
    return lambda rows: ({}, {j: np.full_like(rows[j], value) for j, value in values.items()}, 1.0)


def slope(cause: int) -> Move:
    def move(rows: Values) -> tuple[Values, Values, Array]:
        below, above = _neighbours(rows[cause])
        return {cause: below}, {cause: above}, 1 / np.where(above > below, above - below, np.inf)

    return move


def on_the_treated(cause: int, sign: float) -> Move:
    """Of a cause that is 0 in the untreated rows."""
    return lambda rows: ({cause: 0 * rows[cause]}, {cause: rows[cause]}, sign / np.mean(rows[cause] > 0))


def _neighbours(values: Array) -> tuple[Array, Array]:
    """By row: the nearest points of a grid below and above its value. At either end, one is the value itself."""
    ordered = np.sort(values)
    is_fine = np.count_nonzero(np.diff(ordered)) >= TUNING.slope_steps
    grid = np.unique(quantiles(ordered, np.linspace(0, 1, TUNING.slope_steps + 1)) if is_fine else ordered)
    places = np.searchsorted(grid, values)
    return grid[np.maximum(places - 1, 0)], grid[np.minimum(places + (grid[places] == values), len(grid) - 1)]
