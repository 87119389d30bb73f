"""A column's values as numbers, and the signs that a column holds something else."""

import re
import unicodedata
from collections.abc import Hashable

import numpy as np
import pandas as pd
from pandas.api import types

from continent.core.errors import InputError
from continent.core.network import Array, Mask

MAX_VALUE = 1e100  # squares of larger values overflow

ROW_INDEX = "a row index"
TEXT = "text"  # the one reason for leaving a column out that does not keep it from being categorical

DATE = r"\d{1,4}([-./]|\. )\d{1,2}\1\d{1,4}\.?"
DATE_NUMBERS = (1900_01_01, 2100_12_31)  # dates that are spelt as one number
DATE_NAMES = ("date", "datetime", "timestamp")
INDEX_NAMES = ("", "index", "level_0", "id", "row", "#", "rowid", "rowname", "rownames", "row.names")
BLANKS = " \u00a0\u202f\u2009"  # the plain, no-break and narrow spaces
MARKED_NUMBER = rf"[-+−]?[\d.,'’{BLANKS}]*\d([eE][-+]?\d+)?"  # digits with any marks for decimals and thousands
NEARLY_A_NUMBER = rf"[<>≤≥~=$€£{BLANKS}]*[-+−]?[\d.,'’{BLANKS}]*\d([eE][-+]?\d+)?[{BLANKS}]*[%$€£]?"

# What was learned from a whole file or table travels with its parts, in their `attrs`.
FAULTS = "continent_faults"  # by column: why it cannot be taken as numbers
COUNTERS = "continent_counters"  # by column: whether it counts the rows


def plain(name: object) -> str:
    """A name without its letter case, its outer spaces, or the mark of a comment.

    Its inner spaces, accents and apostrophes are each spelt in one way.
    """
    composed = unicodedata.normalize("NFC", str(name)).replace("’", "'")
    return " ".join(composed.split()).removeprefix("# ").casefold()


def is_number(cell: str) -> bool:
    """With any marks for decimals and thousands."""
    return bool(re.fullmatch(MARKED_NUMBER, cell.strip()))


def why_no_variable(column: pd.Series) -> str:
    """Why a column is no variable, or nothing if it is one."""
    values = column.dropna()
    if values.empty:
        return "empty"
    if column.dtype.kind in "mM":
        return "dates"
    if column.attrs.get(COUNTERS, {}).get(column.name):
        return ROW_INDEX
    if not types.is_numeric_dtype(column):
        return _kind_of_text(values)
    if not isinstance(column.name, str) or column.dtype.kind in "bc":  # an array's columns are all meant
        return ""
    return _kind_of_numbers(values, plain(column.name), may_count=column.name not in column.attrs.get(COUNTERS, {}))


def counters(frame: pd.DataFrame) -> list[Hashable]:
    """The columns that are row indices."""
    numeric = [column for _, column in frame.items() if column.dtype.kind in "iuf"]
    return [column.name for column in numeric if why_no_variable(column) == ROW_INDEX]


def _kind_of_text(values: pd.Series) -> str:
    """A single number makes it a variable, so that the strays in it are refused, and not the column dropped."""
    text = values.astype(str).drop_duplicates().str.strip()
    is_date = text.str.fullmatch(DATE) | text.str.match(DATE + "[ T]")
    if is_date.all():
        return "dates"
    is_parsed = pd.to_numeric(text, errors="coerce").notna()
    is_nearly_one = text.str.fullmatch(NEARLY_A_NUMBER) & ~is_date
    is_truth_value = text.isin(["True", "False"])
    return "" if is_parsed.any() or is_nearly_one.any() or is_truth_value.all() else TEXT


def _kind_of_numbers(values: pd.Series, name: str, may_count: bool) -> str:
    if name in DATE_NAMES:
        return "dates"
    if not (values % 1 == 0).all():
        return ""
    if _spell_dates(values):
        return "dates"
    named_as_index = name in INDEX_NAMES or name.startswith("unnamed: ")
    counts_up = may_count and (values.diff().iloc[1:] == 1).all()
    return ROW_INDEX if counts_up or (named_as_index and values.is_unique) else ""


def _spell_dates(values: pd.Series) -> bool:
    """Numbers such as 20240131."""
    if not values.between(*DATE_NUMBERS).all():
        return False
    dates = pd.to_datetime(values.astype(int).astype(str), format="%Y%m%d", errors="coerce")
    return bool(dates.notna().all())


def are_plain_numbers(frame: pd.DataFrame) -> bool:
    """Would `numbers` take each column as it is? It is much quicker to ask this of all at once."""
    values = frame.to_numpy() if set(frame.dtypes) == {np.dtype(float)} else None
    return values is not None and not frame.attrs.get(FAULTS) and not (np.abs(values) > MAX_VALUE).any()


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
