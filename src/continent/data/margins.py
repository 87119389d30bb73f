"""Rows that are about the data and no part of it: units, remarks and totals. A row that may be data stays."""

import math
import re
from itertools import product, takewhile

import numpy as np
import pandas as pd

from continent.core.network import Array, Mask
from continent.data.numbers import NEARLY_A_NUMBER

MARGIN = 10  # rows at either end that may be such
CHANCE = 1e-6  # that a row of data equals the sums of the others as closely as a total without a label must
STRAYING = 3  # rounded terms add up to within so many times their rounding, times the root of their count
NEAR = 0.01  # and to within this share of their total
SUMMED = 0.5  # of a total's numbers are sums; among many columns of small counts, a few add up by chance
FINE = 0.1  # of a column's spread: a value that is further from the mean is no mean, however coarse its digits
EXACT = 1e-9  # a sum of floats is right to this share
TOTAL = r"(grand )?(totals?|sum)\b.*"
LABELS = {"sum": TOTAL, "mean": f"mean|average|avg|{TOTAL}", "median": "median", "std": "sd|std|stdev"}
LABELS |= {"min": "min(imum)?", "max": "max(imum)?", "count": "count"}


def data_rows(cells: pd.DataFrame, values: Array, notes: list[str]) -> Mask:
    """`values` has the cells' numbers. What to tell the user is added to the notes."""
    is_numeric = 2 * (~np.isnan(values)).sum(axis=0) > cells.count().to_numpy()
    is_data = np.ones(len(cells), dtype=bool)
    for end in (range(len(cells) - 1), range(len(cells) - 1, 0, -1)):
        for row in takewhile(lambda row: is_data[row] and _is_remark(cells, values, row, is_numeric), end[:MARGIN]):
            is_data[row] = False
            notes.append(f"left out {_named(cells, row)}, as it holds units or a remark, and no data")

    numbers = values[:, is_numeric]
    rows = np.flatnonzero(is_data)
    ends = [*rows[1:][-MARGIN:], *rows[:1]]
    with np.errstate(all="ignore"):  # huge values are refused later, by name
        inner_sums = np.nansum(numbers[rows[0] + 1 : ends[0]], axis=0)
    summary = len(cells)  # below one, a row may be another under any label
    for row in ends:
        labelled = list(LABELS) if row > summary else _labelled(cells, row)
        start, stop = (0, row) if row > rows[0] else (row + 1, len(cells))
        terms = np.vstack([inner_sums, numbers[[end for end in ends if start <= end < stop]]])
        own, others = numbers[row], numbers[start:stop]
        if _is_total(own, others, terms, "sum" in labelled) or _is_statistic(own, others, labelled):
            numbers[row] = np.nan
            is_data[row], summary = False, min(summary, row)
            notes.append(f"left out {_named(cells, row)}, as it sums up the other rows")
        elif labelled and own.size:
            notes.append(f"kept {_named(cells, row)}, which does not sum up the others; if it is no data, delete it")
    return is_data


def _is_remark(cells: pd.DataFrame, values: Array, row: int, is_numeric: Mask) -> bool:
    """It has text where numbers belong, or one text and no more. It shares no value with any other row."""
    if not np.isnan(values[row]).all():
        return False
    line, texts = cells.iloc[row], _texts(cells, row)
    is_out_of_place = line[is_numeric].count() > 0 or line.count() == 1
    has_number = len(texts) < line.count() or any(re.fullmatch(NEARLY_A_NUMBER, text) for text in texts.values())
    return is_out_of_place and not has_number and all(_is_alone(cells, j, text) for j, text in texts.items())


def _labelled(cells: pd.DataFrame, row: int) -> list[str]:
    """The statistics that it is called. A word that other rows have too is a level."""
    texts = _texts(cells, row)
    words = {j: text.casefold().rstrip(" :.") for j, text in texts.items()}
    named = [(name, j) for name, j in product(LABELS, words) if re.fullmatch(LABELS[name], words[j])]
    return list({name for name, j in named if _is_alone(cells, j, texts[j])})


def _is_total(row: Array, others: Array, terms: Array, is_labelled: bool) -> bool:
    """With a label, one sum may do. Without, it takes several exact ones that chance does not explain.

    The `terms` are a few rows with the same sums as the others.
    """
    with np.errstate(all="ignore"):
        sums, rounding = np.nansum(terms, axis=0), _rounding(row)
        allowed = rounding * (STRAYING * math.sqrt(len(others)) if is_labelled else 1)
        is_telling = ~np.isnan(row) & ((row != 0) | (sums != 0))
        fits = is_telling & (np.abs(row - sums) <= np.minimum(allowed, NEAR * np.abs(row)))
        if not fits.any() or fits.sum() < SUMMED * is_telling.sum():
            return False
        is_proof = fits & ~(others == row).any(axis=0)  # a lone value among zeros is its own sum
        if is_proof.sum() < (1 if is_labelled else 2):
            return False
        distance = np.sqrt(np.nanmean((others[:, is_proof] - row[is_proof]) ** 2, axis=0))
    return is_labelled or bool(np.prod(rounding[is_proof] / distance) < CHANCE)


def _is_statistic(row: Array, others: Array, names: list[str]) -> bool:
    """All its numbers are the same statistic of their columns, and no other row has just these."""
    is_filled = ~np.isnan(row)
    if not names or not is_filled.any() or not len(others) or (others == row)[:, is_filled].all(axis=1).any():
        return False
    row, others = row[is_filled], others[:, is_filled]
    columns = pd.DataFrame(others)
    allowed = np.minimum(2 * _rounding(row), FINE * columns.std().to_numpy() + EXACT * np.abs(row))
    return bool((np.abs(columns.agg(names).to_numpy() - row) <= allowed).all(axis=1).any())


def _rounding(row: Array) -> Array:
    """Half a unit of each number's last digit."""
    decimals = np.array([len(np.format_float_positional(value).partition(".")[2]) for value in row])
    return np.maximum(0.5 * 10.0**-decimals, EXACT * np.abs(row))


def _texts(cells: pd.DataFrame, row: int) -> dict[int, str]:
    return {j: cell for j, cell in enumerate(cells.iloc[row]) if isinstance(cell, str)}


def _is_alone(cells: pd.DataFrame, column: int, text: str) -> bool:
    return bool((cells.iloc[:, column] == text).sum() == 1)


def _named(cells: pd.DataFrame, row: int) -> str:
    return f"row {cells.index[row]} ({str(cells.iloc[row].dropna().iloc[0])!r})"
