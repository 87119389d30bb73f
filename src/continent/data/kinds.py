"""What a column holds. Where that is no variable, the kind is also the reason that a user is given."""

import re
from typing import Literal

import numpy as np
import pandas as pd
from pandas.api import types

from continent.core.tuning import TUNING
from continent.data.dates import DATE_FORMAT, is_date, months, seconds_per_tick
from continent.data.levels import count_levels, spellings
from continent.data.numbers import NEARLY_A_NUMBER, plain

Kind = Literal[
    "numbers", "truths", "levels", "labels", "dates", "a row index", "text", "empty", "neither numbers nor text"
]

TELLING = 2000  # distinct values show the kind; to match millions would take seconds

DATE = r"\d{1,4}([-./]|\. )\d{1,2}\1\d{1,4}\.?([ T].*)?"
DATE_NUMBERS = (1900_01_01, 2100_12_31)  # dates that are spelt as one number
DATE_NAMES = ("date", "datetime", "timestamp")
STAMP_NAME = r".*(time|date|stamp|epoch).*|(.*[_ .])?(t|ts|at|ms|us|ns)|created|updated"
INDEX_NAME = r"|index|level_0|row|#|rowid|rownames?|row\.names|unnamed: .*"
ID_NAME = r"(?i:(.*[_ .])?id|subject|participant)|.*[a-z]I[dD]"
MONTH = (
    r"(jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?"
    r"|sep(t|tember)?|oct(ober)?|nov(ember)?|dec(ember)?)"
)
CALENDAR = (
    rf".*\d[-./ ]*{MONTH}\b.*|.*\b{MONTH}[-./ ]*\d.*"  # 31 Jan 2024, Jan-24
    r"|(19|20)\d\d([-/]\d\d?|[- ]?[qw]\d\d?)|\d\d?/(19|20)\d\d"  # 2024-01, 2024Q1, 01/2024
    r"|\d\d?:\d\d(:\d\d)?( ?[ap]m)?"  # 12:30
)


def kind_of(column: pd.Series) -> Kind:
    values = column.dropna()
    if values.empty:
        return "empty"
    if column.dtype.kind in "mM" or isinstance(column.dtype, pd.PeriodDtype):
        return "dates"
    if column.dtype.kind == "b":
        return "truths"
    if types.is_numeric_dtype(column):  # an array's columns have no names, and are all meant
        return _of_numbers(values) if isinstance(column.name, str) and column.dtype.kind != "c" else "numbers"
    if isinstance(values.iloc[0], bytes) or types.is_list_like(values.iloc[0]):
        return "neither numbers nor text"
    return _of_text(values)


def _of_text(values: pd.Series) -> Kind:
    counts = spellings(values)
    some = pd.Series(dict(counts.most_common(TELLING)), dtype=int)
    text = some.index.astype(str)
    if some.empty:
        return "empty"
    if set(text) <= {"True", "False"}:
        return "truths"
    if all(re.fullmatch(DATE, own) for own in text):
        return "dates"
    is_categorical = isinstance(values.dtype, pd.CategoricalDtype)
    if _are_mostly_numbers(some) and not is_categorical:
        return "numbers"
    are_dates = all(re.fullmatch(CALENDAR, plain(own)) for own in text)
    distinct = len(counts) if len(counts) > TELLING else count_levels(counts)
    if not are_dates and 2 <= distinct <= min(TUNING.text_levels, counts.total() // TUNING.rows_per_level):
        return "levels"
    is_day = is_date(text[0], None) or is_date(text[0], values.attrs.get(DATE_FORMAT))
    if is_day or months(pd.Series(text[:1])) is not None:
        return "dates"
    if not are_dates and 2 <= distinct <= counts.total() // TUNING.rows_per_label:
        return "labels"
    return "numbers" if _are_mostly_numbers(some) else "text"


def _are_mostly_numbers(counts: pd.Series) -> bool:
    """The strays among them are then refused, and the column is not dropped. One digit among letters is a level."""
    is_number = pd.to_numeric(counts.index, errors="coerce").notna()
    is_number |= [bool(re.fullmatch(NEARLY_A_NUMBER, own)) and not re.fullmatch(DATE, own) for own in counts.index]
    fill_most_rows = is_number.sum() > 1 and 2 * counts[is_number].sum() > counts.sum()
    return bool(2 * is_number.sum() >= len(counts) or fill_most_rows)


def _of_numbers(values: pd.Series) -> Kind:
    name = plain(values.name)
    if name in DATE_NAMES or (re.fullmatch(STAMP_NAME, name) and seconds_per_tick(values.to_numpy(float))):
        return "dates"
    if (values.iloc[:TELLING] % 1 != 0).any():
        return "numbers"
    if _spell_dates(values):
        return "dates"
    counted = _counted(values)
    is_id, is_index = re.fullmatch(ID_NAME, str(values.name).strip()), re.fullmatch(INDEX_NAME, name)
    if counted == 1 or (is_index and 2 * counted > 1) or ((is_id or is_index) and values.is_unique):
        return "a row index"
    is_label = is_id and TUNING.text_levels < values.nunique() <= len(values) // TUNING.rows_per_label
    return "labels" if is_label else "numbers"


def _counted(values: pd.Series) -> float:
    """The share of its steps that count up by one: as the rows stand, or as their index says that they stood."""
    if len(values) < 2:
        return 1.0
    share = np.mean(np.diff(values.to_numpy(float)) == 1)
    if values.index.dtype.kind != "i" or values.index.is_monotonic_increasing:
        return float(share)
    return float(max(share, np.mean(np.diff(values.sort_index().to_numpy(float)) == 1)))


def _spell_dates(values: pd.Series) -> bool:
    """Numbers such as 20240131."""
    if not values.between(*DATE_NUMBERS).all():
        return False
    dates = pd.to_datetime(values.drop_duplicates().astype(int).astype(str), format="%Y%m%d", errors="coerce")
    return bool(dates.notna().all())
