"""From a file's cells to columns of numbers, truth values and text, with their gaps."""

from collections.abc import Hashable

import numpy as np
import pandas as pd
import pyarrow as pa
from pandas.api import types

from continent.core.network import Array, Mask
from continent.data.notation import Notation, advice, matches
from continent.data.numbers import MARKED_NUMBER, plain
from continent.data.options import Reading

TEXT = pd.ArrowDtype(pa.string())
# How R, Python, SQL, C and spreadsheets write a gap.
GAPS = (
    *("", "NA", "N/A", "n/a", "<NA>", "NaN", "nan", "-NaN", "-nan", "NULL", "null"),
    *("1.#IND", "-1.#IND", "1.#QNAN", "-1.#QNAN", "#NA", "#N/A N/A"),
    *("#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"),
)
NOTHING = "(?i:none|na|n/a|nan|null)"  # gaps among numbers, but None is a level beside Mild, and so is Na beside Mg
TRUTHS = {"True": True, "TRUE": True, "true": True, "False": False, "FALSE": False, "false": False}
WHOLE = r"[-+−]?[1-9]\d{0,2}"  # a whole number that needs no mark for thousands
GROUPED = WHOLE + r"\.\d{3}"  # 1.050 is a fraction in some countries, and a thousand and fifty in others
EXACT_INTEGERS = 2**53  # up to here, a float holds every whole number
STRAY_ADVICE = "mend it, name it with --missing, or pass the column to --exclude or --categorical of `fit`"


def with_gaps(column: pd.Series, how: Reading) -> tuple[pd.Series, Array]:
    """The column with its gaps blanked, and the number in each cell or else NaN."""
    marks = ["", *map(str.strip, how.missing)]
    numbers = pd.Series(marks, dtype=TEXT)  # so that -999 also matches -999.0
    marked = np.concatenate([Notation(decimal).read(numbers) for decimal in ".,"]) if how.missing else np.empty(0)
    if column.dtype == TEXT:
        values = Notation(how.decimal_mark, how.thousands).read(column)
        is_gap = np.isin(values, marked) | column.isin(marks).to_numpy(bool)
    else:
        values = column.to_numpy(float, na_value=np.nan) if column.dtype.kind in "iuf" else np.full(len(column), np.nan)
        is_single = types.is_float_dtype(column) and column.dtype.itemsize == 4  # -99.9 is another number there
        is_gap = np.isin(values, marked.astype(np.float32) if is_single else marked)
    if column.dtype == TEXT and np.isnan(values).any() and not is_key(column.name, how):  # a region may be called NA
        is_gap |= column.isin(GAPS).to_numpy(bool)
        if column.isin(list(TRUTHS)).any() or not np.isnan(values).all():
            is_gap |= matches(column, NOTHING)
    return (column.mask(is_gap), np.where(is_gap, np.nan, values)) if is_gap.any() else (column, values)


def is_key(name: Hashable, how: Reading) -> bool:
    return plain(name) in map(plain, how.keys)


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
        under = "" if present == Notation() else f" under {present.flags}"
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
