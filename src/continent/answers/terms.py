"""The columns of a regression: a broken line for each number, a level for each category, and a mechanism's mean.

Also the moves of a cause that it can be asked about.
"""

from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

import numpy as np

from continent.answers.mechanisms import FittedMechanism
from continent.core.network import Array
from continent.data.wild import tamed

MOST_PIECES = 5  # of a broken line; the mechanism's mean holds the finer bends
ROWS_PER_PIECE = 20  # with fewer, a bend would add more noise than it takes bias away
MOST_CELLS = 60_000_000  # rows times pieces of all variables, which then take 500 MB
STEPS = 100  # a row's slope is read across its percentile of the cause, or between its neighbouring values

Values = Mapping[int, Array]  # by variable
# From the rows' values: those that some variables go from and to, and each row's weight in the mean of what follows.
Move = Callable[[Values], tuple[Values, Values, Array | float]]


class Term(NamedTuple):
    lags: dict[int, int]  # by variable: how many rows back it is read
    columns: Callable[[Values], Array]
    is_bend: bool = False


def pieces(rows: int, variables: int, groups: float = np.inf) -> int:
    """So many can be afforded. `groups` are the observations that there really are, if the rows share values."""
    return int(
        np.clip(
            min(rows // (ROWS_PER_PIECE * variables), MOST_CELLS // (rows * variables), groups // 5), 1, MOST_PIECES
        )
    )


def of_category(variable: int, seen: Array, lag: int = 0) -> list[Term]:
    levels = np.unique(seen)[1:]
    return [Term({variable: lag}, lambda values: (values[variable][:, None] == levels).astype(float))]


def of_number(variable: int, seen: Array, count: int, lag: int = 0, knots: Iterable[float] = ()) -> list[Term]:
    """A line, and its bends at quantiles and at the `knots`. Wild values get pieces of their own, and tilt no other."""
    usual = tamed(seen[:, None], np.ones(1, dtype=bool))[:, 0]
    low, high = (
        usual.min() if usual.min() > seen.min() else -np.inf,
        usual.max() if usual.max() < seen.max() else np.inf,
    )
    inner = np.union1d(np.quantile(usual, np.arange(1, count) / count, method="nearest"), list(knots))
    inner = inner[(inner > usual.min()) & (inner < usual.max())]
    line, bends = np.unique([-np.inf, low, high, np.inf]), np.append(inner, high)
    return [
        Term({variable: lag}, lambda values: np.clip(values[variable][:, None], line[:-1], line[1:])),
        Term({variable: lag}, lambda values: np.clip(values[variable][:, None], bends[:-1], bends[1:]), is_bend=True),
    ]


def of_mechanism(mechanism: FittedMechanism, level: int) -> Term:
    """Its mean brings the products, the link and the fine bends that the search found. The other terms correct it."""
    lags = {parent: mechanism.delays.get(parent, (0,))[0] for parent in mechanism.parents}
    return Term(lags, lambda values: mechanism.mean(np.column_stack([values[j] for j in lags]))[:, [level]], True)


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
    grid = np.unique(values)
    if len(grid) > STEPS:
        grid = np.union1d(np.quantile(values, np.linspace(0, 1, STEPS + 1), method="nearest"), grid[[0, -1]])
    below = np.maximum(np.searchsorted(grid, values, "left") - 1, 0)
    above = np.minimum(np.searchsorted(grid, values, "right"), len(grid) - 1)
    return grid[below], grid[above]
