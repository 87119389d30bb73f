"""A column's values as numbers, and how people spell numbers and names."""

import re
import unicodedata

import numpy as np
import pandas as pd
from pandas.api import types

from continent.core.errors import InputError
from continent.core.network import Array, Mask

MAX_VALUE = 1e100  # squares of larger values overflow

BLANKS = " \u00a0\u202f\u2009"  # the plain, no-break and narrow spaces
MARKED_NUMBER = rf"[-+−]?[\d.,'’{BLANKS}]*\d([eE][-+]?\d+)?"  # digits with any marks for decimals and thousands
NEARLY_A_NUMBER = rf"[<>≤≥~=$€£{BLANKS}]*[-+−]?[\d.,'’{BLANKS}]*\d([eE][-+]?\d+)?[{BLANKS}]*[%$€£]?"

FAULTS = "continent_faults"  # a reader leaves this in a frame's `attrs`: by column, why it cannot be taken as numbers


def plain(name: object) -> str:
    """A name without its letter case, its outer spaces, or the mark of a comment.

    Its inner spaces, accents and apostrophes are each spelt in one way.
    """
    composed = unicodedata.normalize("NFC", str(name)).replace("’", "'")
    return " ".join(composed.split()).removeprefix("# ").casefold()


def is_number(cell: str) -> bool:
    """With any marks for decimals and thousands."""
    return bool(re.fullmatch(MARKED_NUMBER, cell.strip()))


def plain_numbers(frame: pd.DataFrame) -> Array | None:
    """All columns at once, if `numbers` would take each as it is. That is much quicker."""
    are_plain = all(isinstance(dtype, np.dtype) and dtype.kind in "iuf" for dtype in frame.dtypes)
    if not are_plain or any(frame.attrs.get(FAULTS, {}).get(name) for name in frame):
        return None
    values = frame.to_numpy(float, copy=True)
    return None if np.fmax.reduce(np.abs(values), axis=None) > MAX_VALUE else values


def numbers(column: pd.Series) -> Array:
    """A gap becomes NaN. Anything else that is not a finite number is refused."""
    if fault := column.attrs.get(FAULTS, {}).get(column.name):
        raise InputError(fault)
    if column.dtype.kind in "mMc":
        raise InputError(f"column {column.name!r}: expected real numbers, got {column.dtype}")
    if not types.is_numeric_dtype(column):
        column = _parsed(column)
    values = column.to_numpy(float, na_value=np.nan)
    _refuse(column, np.isinf(values), "is infinite")
    _refuse(column, np.abs(values) > MAX_VALUE, f"is past the limit of {MAX_VALUE:g}")
    return values


def _parsed(column: pd.Series) -> pd.Series:
    text = column.astype("string").str.strip()
    text = text.replace({"": pd.NA, "True": "1", "False": "0"}).str.replace("−", "-")
    stray = (pd.to_numeric(text, errors="coerce").isna() & text.notna()).to_numpy(bool)
    advice = "mend it, blank it, or fit with the column excluded or declared categorical"
    if text[stray].head(1).str.fullmatch(MARKED_NUMBER).any():
        advice = "read the table with its marks for decimals and thousands"
    _refuse(column, stray, f"is not a number; {advice}")
    return text.astype("Float64")


def _refuse(column: pd.Series, bad: Mask, why: str) -> None:
    if bad.any():
        row = int(bad.argmax())
        raise InputError(f"column {column.name!r}, row {column.index[row]}: {str(column.iloc[row])!r} {why}")
