"""Know a row of totals or means by its arithmetic, whatever it is called."""

import math

import numpy as np

from continent.core.network import Array, Indices

LEAST_ROWS = 5  # with fewer, any row is close to some statistic of the others
CHANCE = 1e-5  # a row of data would fit so well in fewer than this share of tables
CHANCE_OF_FIRST = 1e-3  # or the last row of data could be taken along with the totals below it
ROUNDING = 1e-9  # of a sum of floats, relative to it
STRAYING = 3  # rounded terms add up to within so many times their rounding, times the root of their count


def are_summaries(rows: Array, others: Array) -> bool:
    """Does the first of these rows sum up the others? The rows after it, such as Max after Min, add to the evidence."""
    first = _chance_of_row(rows[0], others)
    if first >= CHANCE_OF_FIRST:
        return False
    return first * math.prod(_chance_of_row(row, others) for row in rows[1:]) < CHANCE


def _chance_of_row(row: Array, others: Array) -> float:
    """That a row of data would fit as well. Several of its numbers must be sums, or all of them statistics."""
    filled = np.flatnonzero(np.isfinite(row))
    if len(others) < LEAST_ROWS:
        return 1.0
    with np.errstate(over="ignore", invalid="ignore"):  # huge values are refused later, by name
        sums = [chance for j in filled if (chance := _chance_as_sum(row[j], others[:, j]))]
        as_sums = math.prod(sums) if len(sums) > 1 else 1.0  # one alone may be the next in a doubling series
        return min(as_sums, _chance_as_statistics(row[filled], others, filled))


def _chance_as_statistics(row: Array, others: Array, columns: Indices) -> float:
    chance = 1.0
    for value, j in zip(row, columns):
        own = _chance_as_sum(value, others[:, j]) or _chance_as_statistic(value, others[:, j])
        if own is None:
            return 1.0
        chance *= own
    is_repeat = (others[:, columns] == row).all(axis=1).any()  # of the largest, as when running totals stand still
    return 1.0 if is_repeat else chance


def _chance_as_sum(value: float, column: Array) -> float | None:
    """None if it is not the sum. The terms may have been rounded after they were added."""
    miss = abs(value - np.nansum(column))
    rounding = _rounding(value)
    allowed = rounding * STRAYING * math.sqrt(len(column))
    if not miss <= allowed:
        return None
    is_one_of_them = (column == value).any()  # as when -999 stands twice among small values
    return 1.0 if is_one_of_them else _chance(value, column, max(miss, rounding))


def _chance_as_statistic(value: float, column: Array) -> float | None:
    """None if it is none of the usual ones."""
    known = column[np.isfinite(column)]
    if len(known) < 2:
        return None
    is_exact = value in (known.min(), known.max(), len(known))
    rounded = np.array([known.mean(), np.median(known), known.std(), known.std(ddof=1)])
    miss = 0.0 if is_exact else np.abs(value - rounded).min()
    rounding = _rounding(value)
    return _chance(value, column, max(miss, rounding)) if miss <= 2 * rounding else None


def _chance(value: float, column: Array, tolerance: float) -> float:
    """Roughly, that a value of this column would come so close to this one."""
    known = column[np.isfinite(column)]
    if not len(known):
        return 1.0
    as_close = np.mean(np.abs(known - value) <= tolerance)
    scale = max(known.std(), abs(value - known.mean()), tolerance)
    return max(float(as_close), float(tolerance / scale))


def _rounding(value: float) -> float:
    """Half a unit of its last digit."""
    decimals = np.format_float_positional(value).partition(".")[2]
    return max(0.5 * 10.0 ** -len(decimals), ROUNDING * abs(value))
