"""Rows that are about the data and no part of it: units below the header, and totals and remarks at the foot."""

import re

import numpy as np
import pandas as pd

from continent.core.network import Array, Mask
from continent.data.numbers import NEARLY_A_NUMBER
from continent.data.summaries import are_summaries

MARGIN = 10  # rows at either end that may be such
TOTAL = re.compile(r"((grand )?totals?|sum|mean|average)\s*:?", re.IGNORECASE)  # these need not add up


def body(cells: pd.DataFrame, values: Array, notes: list[str]) -> slice:
    """The rows that are data. `values` has the cells' numbers. What to tell the user is added to the notes."""
    counts = (~np.isnan(values)).sum(axis=0)
    is_numeric = 2 * counts > cells.count().to_numpy()
    start, stop = 0, len(cells)

    while start < min(MARGIN, stop - 1) and _is_text_among_numbers(cells.iloc[start], values[start], is_numeric):
        notes.append(f"left out {_named(cells, start)}, as it holds units or other text in place of numbers")
        start += 1
    while stop > max(start + 1, len(cells) - MARGIN) and _is_footer(cells, values, stop - 1, is_numeric):
        stop -= 1

    numbers = values if is_numeric.all() else values[:, is_numeric]
    feet = range(max(start, stop - MARGIN), stop)
    stop = next((row for row in feet if are_summaries(numbers[row:], numbers[start:row])), stop)
    if stop < len(cells):
        rest = " and the rows below it" if stop < len(cells) - 1 else ""
        notes.append(f"left out {_named(cells, stop)}{rest}: totals or remarks at the foot of the table")
    if are_summaries(numbers[start : start + 1], numbers[start + 1 : stop]):
        notes.append(f"left out {_named(cells, start)}, as it sums up the rows below it")
        start += 1
    return slice(start, stop)


def _is_footer(cells: pd.DataFrame, values: Array, row: int, is_numeric: Mask) -> bool:
    line = cells.iloc[row]
    labels = {j: cell for j, cell in enumerate(line) if isinstance(cell, str) and np.isnan(values[row, j])}
    is_alone = line.count() == 1
    for j, label in labels.items():
        may_be_one = TOTAL.fullmatch(label) or (is_alone and not _is_nearly_a_number(label))
        if may_be_one and (cells.iloc[:, j] == label).sum() == 1:
            return True
    return _is_text_among_numbers(line, values[row], is_numeric)


def _is_text_among_numbers(line: pd.Series, values: Array, is_numeric: Mask) -> bool:
    """The columns of numbers have text in this row, and nothing like a number."""
    texts = line[is_numeric].dropna()
    has_number = not np.isnan(values[is_numeric]).all() or any(map(_is_nearly_a_number, texts))
    return len(texts) > 0 and not has_number


def _is_nearly_a_number(cell: object) -> bool:
    return bool(re.fullmatch(NEARLY_A_NUMBER, str(cell)))


def _named(cells: pd.DataFrame, row: int) -> str:
    return f"row {cells.index[row]} ({str(cells.iloc[row].dropna().iloc[0])!r})"
