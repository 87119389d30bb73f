"""From a file's cells to columns of numbers, truth values and text, with their gaps."""

from collections.abc import Hashable, Sequence

import numpy as np
import pandas as pd
from pandas.api import types

from continent.core.network import Array, Mask
from continent.data.grid import TEXT
from continent.data.notation import GROUPED, USUAL, WHOLE, Notation, advice, matches
from continent.data.numbers import MARKED_NUMBER, plain
from continent.data.options import Reading

# How R, Python, SQL, C and spreadsheets write a gap.
GAPS = (
    *("", "NA", "N/A", "n/a", "<NA>", "NaN", "nan", "-NaN", "-nan", "NULL", "null"),
    *("1.#IND", "-1.#IND", "1.#QNAN", "-1.#QNAN", "#NA", "#N/A N/A"),
    *("#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"),
)
NONE = "None"  # a gap among numbers, but a level beside Mild and Severe
TRUTHS = {"True": True, "TRUE": True, "true": True, "False": False, "FALSE": False, "false": False}
EXACT_INTEGERS = 2**53  # up to here, a float holds every whole number
STRAY_ADVICE = "mend it, name it with --missing, or pass the column to --exclude or --categorical"


def with_gaps(column: pd.Series, how: Reading) -> tuple[pd.Series, Array]:
    """The column with its gaps blanked, and the number in each cell or else NaN."""
    values = _numbers(column, how)
    is_gap = np.isin(values, _marked_numbers(how.missing, column))
    if column.dtype == TEXT:
        is_gap |= column.isin(["", *(mark.strip() for mark in how.missing)]).to_numpy(bool)
    if column.dtype == TEXT and not is_key(column.name, how):  # a region may be called NA
        is_gap |= column.isin(GAPS).to_numpy(bool)
        is_none = column.isin([NONE]).to_numpy(bool)
        is_truth = column.isin(list(TRUTHS)).to_numpy(bool)
        if is_truth.any() or not np.isnan(values).all():
            is_gap |= is_none
    if not is_gap.any():
        return column, values
    return column.mask(is_gap), np.where(is_gap, np.nan, values)


def is_key(name: Hashable, how: Reading) -> bool:
    return plain(name) in map(plain, how.keys)


def _numbers(column: pd.Series, how: Reading) -> Array:
    if column.dtype == TEXT:
        return Notation(how.decimal_mark, how.thousands).read(column)
    if column.dtype.kind in "iuf":
        return column.to_numpy(float, na_value=np.nan)
    return np.full(len(column), np.nan)


def _marked_numbers(marks: Sequence[str], column: pd.Series) -> Array:
    """A mark that is a number matches that number however it is spelt, so -999 also matches -999.0."""
    text = pd.Series([mark.strip() for mark in marks], dtype=TEXT)
    values = np.concatenate([Notation(decimal).read(text) for decimal in ".,"])
    is_single = types.is_float_dtype(column) and column.dtype.itemsize == 4  # -99.9 is another number there
    return values.astype(np.float32) if is_single else values


def typed(text: pd.Series, values: Array) -> pd.Series:
    """Numbers if all its cells are such, and likewise truth values. Anything else stays text."""
    is_filled = text.notna().to_numpy()
    if not np.isnan(values[is_filled]).any():
        are_integers = (np.abs(values) < EXACT_INTEGERS).all() and (values == values.round()).all()
        return pd.Series(values.astype(np.int64) if are_integers else values, text.index)
    if text[is_filled].isin(list(TRUTHS)).all():
        return text.astype(object).map(TRUTHS).astype("boolean")
    return text.astype("string")


def stray_fault(text: pd.Series, values: Array, how: Reading) -> str:
    """Why a column cannot be taken as numbers, or nothing if it can."""
    is_stray = text.notna().to_numpy() & np.isnan(values)
    if not is_stray.any():
        return ""
    has_digits = matches(text, MARKED_NUMBER)
    row = int(is_stray.argmax())
    if has_digits[row] and (options := advice(text[has_digits], text.iloc[row])):
        present = Notation(how.decimal_mark, how.thousands)
        under = "" if present == USUAL[0] else f" under {present.flags}"
        return _fault(text, row, f"is not a number{under}; pass {options}")
    return _fault(text, row, f"is not a number; {STRAY_ADVICE}")


def doubtful_points(columns: list[pd.Series], how: Reading, sep: str) -> dict[Hashable, str]:
    """By column of numbers: why its points may part thousands as well as decimals.

    There is no doubt once any number of the file shows which they do, such as 0.5 or 1.050,5.
    """
    is_told = bool(how.decimal or how.thousands)
    commas_do_both = how.thousands == "." and sep == "," and not how.sep  # likely a plain file after European ones
    if is_told and not commas_do_both:
        return {}
    grouped: list[Mask] = []
    for text in columns:
        grouped.append(matches(text, GROUPED))
        if (matches(text, r".*[.,].*") & ~grouped[-1]).any():
            return {}

    has_whole = [matches(text, WHOLE).any() for text in columns]
    looks_european = sep == ";" and any(has_whole)
    faults = {}
    for text, is_grouped, is_mixed in zip(columns, grouped, has_whole):
        if is_grouped.any() and (is_mixed or looks_european or commas_do_both):
            row = int(is_grouped.argmax())
            whole = "--sep ," if commas_do_both else "--thousands ."
            options = f"{whole} if it is {text.iloc[row].replace('.', '')}, or --decimal . if it is a fraction"
            faults[text.name] = _fault(text, row, f"can be read in two ways; pass {options}")
    return faults


def _fault(text: pd.Series, row: int, why: str) -> str:
    return f"column {text.name!r}, row {text.index[row]}: {text.iloc[row]!r} {why}"
