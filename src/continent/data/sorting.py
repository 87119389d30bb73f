"""Was a table sorted by one of its measurements? The order of its rows then says nothing of time."""

import numpy as np
import pandas as pd

from continent.core.network import Array, Indices, Mask
from continent.data.stamps import EVEN, REGULAR, is_even

MANY_VALUES = 10  # a column with fewer, such as a year or a switch, cuts the rows into long groups
NEAR = 8  # consecutive rows, among which a column with many values hardly moves
SERIES = 0.1  # a weaker autocorrelation changes the evidence by under 2%
CHANCE = 5.0  # standard errors, which none of 1,000 variables reaches by chance
RESTARTS = 0.03  # of a key's steps may go back, as it may be sorted inside the groups of another key
SMOOTH = 0.5  # the autocorrelation above which the ratio of two columns' steps is a function of either


def is_sorted(rows: Array) -> bool:
    """A running total only grows too. But beside it, something else still resembles the row before."""
    steps = np.diff(rows, axis=0)
    rises, falls = np.count_nonzero(steps > 0, axis=0), np.count_nonzero(steps < 0, axis=0)
    is_key = np.minimum(rises, falls) < RESTARTS * np.maximum(rises, falls)
    keys, others = list(rows.T[is_key]), rows[:, ~is_key]
    if not keys:
        return False
    key = max(keys, key=lambda column: len(np.unique(column)))
    levels = pd.factorize(key, use_na_sentinel=False)[0]
    if levels.max() + 1 < MANY_VALUES:
        return not _are_dependent(others, levels)
    if _is_clock(key) or any(_grows_apart(key, other) for other in keys):
        return False
    return not _are_dependent(others, np.arange(len(rows)) // NEAR)


def _is_clock(column: Array) -> bool:
    """Its values are evenly spaced, and none or all of them are repeated exactly as often."""
    values, counts = np.unique(column[~np.isnan(column)], return_counts=True)
    return is_even(np.diff(values)) and np.mean(counts == np.median(counts)) > REGULAR + EVEN


def _grows_apart(key: Array, other: Array) -> bool:
    """Is it a total of its own, and not just the key on another scale?"""
    first, second = np.abs(np.diff(key)), np.abs(np.diff(other))
    both: Mask = (first > 0) & (second > 0)
    if both.mean() < REGULAR:
        return False
    ratios = np.log(second[both] / first[both]).round(6)
    if np.ptp(ratios) < EVEN:
        return False
    return bool(np.corrcoef(ratios[1:], ratios[:-1])[0, 1] < SMOOTH)


def _are_dependent(rows: Array, groups: Indices) -> bool:
    """Does some column resemble its value in the row before, inside these runs of rows?"""
    ranks = pd.DataFrame(rows).rank()
    centred = (ranks - ranks.groupby(groups).transform("mean")).fillna(0).to_numpy()
    products = (centred[1:] * centred[:-1])[np.diff(groups) == 0].sum(axis=0)
    squares = (centred**2).sum(axis=0)
    beyond_chance = products[squares > 0] / squares[squares > 0] + (groups.max() + 1) / len(rows)
    return bool((beyond_chance > max(SERIES, (CHANCE - 1) / np.sqrt(len(rows)))).any())
