"""Know a row of totals or means by its arithmetic, whatever it is called."""

import math

import numpy as np

from continent.core.network import Array

LEAST_ROWS = 5  # with fewer, any row is close to some statistic of the others
CHANCE = 1e-5  # a row of data would fit so well in fewer than this share of tables
ROUNDING = 1e-9  # of a sum of floats, relative to it
STRAYING = 3  # rounded terms add up to within so many times their rounding, times the root of their count


def is_summary(row: Array, others: Array) -> bool:
    """Are some of its numbers the sums of the other rows, or are all of them statistics of those, beyond chance?"""
    filled = np.flatnonzero(np.isfinite(row))
    if len(others) < LEAST_ROWS or not len(filled):
        return False
    with np.errstate(over="ignore", invalid="ignore"):  # huge values are refused later, by name
        chances = [chance for j in filled if (chance := _chance_as_sum(row[j], others[:, j]))]
        are_sums = len(chances) > 1 and math.prod(chances) < CHANCE  # one alone may be the next in a doubling series
        return are_sums or _are_statistics(row[filled], others, filled)


def _are_statistics(row: Array, others: Array, columns: np.ndarray) -> bool:
    chance = 1.0
    for value, j in zip(row, columns):
        own = _chance_as_sum(value, others[:, j]) or _chance_as_statistic(value, others[:, j])
        if own is None:
            return False
        chance *= own
    is_repeat = (others[:, columns] == row).all(axis=1).any()  # of the largest, as when running totals stand still
    return chance < CHANCE and not is_repeat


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
