"""Split one table into episodes, by a column's values or by the months, quarters or years of its dates."""

import warnings
from collections.abc import Iterator

import pandas as pd
from pandas.tseries.api import guess_datetime_format

from continent.columns import find
from continent.errors import InputError, InputWarning
from continent.files.reading import Reading

PERIODS = {"month": "M", "quarter": "Q", "year": "Y"}


def split(frame: pd.DataFrame, how: Reading) -> Iterator[tuple[str, pd.DataFrame]]:
    """Periods come in the order of time, and other values as they first appear. The column itself is dropped."""
    name = find(how.by, frame.columns)
    column = frame[name]
    keys = column.astype("string").str.strip().replace({"": pd.NA}).dropna()
    if keys.empty:
        raise InputError(f"column {name!r} is empty")
    if missing := len(column) - len(keys):
        warnings.warn(f"dropped {missing:,} rows for their gaps in {name!r}", InputWarning, stacklevel=2)
    if how.per:
        keys = _periods(keys, PERIODS[how.per], how.date_format)
    for key, part in frame.loc[keys.index].drop(columns=name).groupby(keys, sort=bool(how.per)):
        yield str(key), part


def _periods(text: pd.Series, period: str, date_format: str | None) -> pd.Series:
    """Dates are read as written, without their time zone. Day and month are never guessed."""
    if not date_format:
        text = text.str.replace(r"[ T]+\d{1,2}:\d\d.*$", "", regex=True)
    readings = [pd.to_datetime(text, format=f, errors="coerce") for f in _formats(text.iloc[0], date_format)]
    whole = [dates.dt.tz_localize(None).dt.to_period(period) for dates in readings if dates.notna().all()]
    if not whole:
        row = min(readings, key=lambda dates: dates.isna().sum()).isna().idxmax() if readings else text.index[0]
        problem = "cannot be read as a date"
    elif (differ := whole[0] != whole[-1]).any():
        row, problem = differ.idxmax(), "may have its day or its month first"
    else:
        return whole[0]
    raise InputError(f"column {text.name!r}, row {row}: {text[row]!r} {problem}; pass --date-format, such as %d/%m/%Y")


def _formats(first: str, given: str | None) -> list[str]:
    if given:
        return [given]
    with warnings.catch_warnings(action="ignore"):
        guesses = [guess for day_first in (False, True) if (guess := guess_datetime_format(first, day_first))]
    guesses = [
        guess
        for guess in guesses
        if "%Y" in guess and not (guess.startswith("%Y") and guess.endswith("%m") and "%d" in guess)
    ]
    return [*guesses, *(guess.replace("%B", "%b") for guess in guesses if "%B" in guess)]  # "May" is both
