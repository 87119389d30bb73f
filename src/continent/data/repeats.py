"""Facts that stand on all the rows of a person or a shop. They show who a row is about, even with no name."""

from itertools import combinations

import numpy as np
import pandas as pd

from continent.core.network import Array, Indices, Mask
from continent.core.tuning import TUNING


def repeated_units(rows: Array) -> Indices | None:
    """By row: its unit, if the values of two or more columns come together and never apart."""
    coded = (_ranks_if_repeated(column) for column in rows.T)
    ranks = sorted((own for own in coded if own is not None), key=lambda own: -own.max())[: TUNING.fact_candidates]
    for first, second in combinations(ranks, 2):
        if _are_facts(first, second):
            return _told_apart(_joined(first, second), rows)
    return None


def constant_within(rows: Array, units: Indices) -> Mask:
    """By column: does each unit have just one value of it?"""
    by_unit = pd.DataFrame(rows).groupby(units)
    return ~(by_unit.max() > by_unit.min()).any().to_numpy()


def _told_apart(units: Indices, rows: Array) -> Indices:
    """Some units share both facts by chance. A further fact splits just those, and a measurement splits nearly all."""
    for column in rows.T:
        finer = _joined(units, np.unique(column, return_inverse=True)[1])
        units = finer if finer.max() < TUNING.split_units * units.max() and _is_repeated(finer) else units
    return units


def _ranks_if_repeated(column: Array) -> Indices | None:
    distinct = len(pd.unique(column))
    if not TUNING.fewest_repeated_units <= distinct <= len(column) / 2:
        return None
    ranks = np.unique(column, return_inverse=True)[1]
    return ranks if _is_repeated(ranks) else None


def _is_repeated(codes: Indices) -> bool:
    return bool(np.count_nonzero(np.bincount(codes) == 1) <= TUNING.lone_rows * len(codes))


def _joined(first: Indices, second: Indices) -> Indices:
    return np.unique(first * (second.max() + 1) + second, return_inverse=True)[1]


def _are_facts(first: Indices, second: Indices) -> bool:
    is_repeated = _is_repeated(_joined(first, second))
    is_sparse = is_repeated and _is_sparse(first, second) and _is_sparse(second, first)
    return is_sparse and abs(np.corrcoef(first, second)[0, 1]) < TUNING.recoded


def _is_sparse(held: Indices, moved: Indices) -> bool:
    """Of the cells that hold rows, do few have rows in the next cell of the second column too?"""
    cells = held * (moved.max() + 2) + moved
    return bool(np.isin(cells + 1, cells).mean() < TUNING.crowded)
