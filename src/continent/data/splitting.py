"""Split one table into episodes, by a column's values or by the months, quarters or years of its dates."""

import warnings
from collections.abc import Hashable, Iterator

import pandas as pd
from pandas.tseries.api import guess_datetime_format

from continent.core.errors import InputError, notify
from continent.data.columns import find
from continent.data.periods import PERIODS
from continent.data.reading import Reading

TIME_OF_DAY = r"[ T]+\d{1,2}:\d\d.*$"


def split(frame: pd.DataFrame, how: Reading) -> Iterator[tuple[str, pd.DataFrame]]:
    """Periods come in the order of time, and other values as they first appear. The column itself is dropped."""
    name = find(how.by, frame.columns)
    text = frame[name].astype("string").str.strip()
    keys = text.replace({"": pd.NA}).dropna()
    if keys.empty:
        raise InputError(f"column {name!r} is empty")
    if missing := len(frame) - len(keys):
        notify(f"dropped {missing:,} rows for their gaps in {name!r}")
    if how.per:
        keys = _periods(keys, PERIODS[how.per], how.date_format)
    rest = frame.loc[keys.index].drop(columns=name)
    for key, part in rest.groupby(keys, sort=bool(how.per)):
        yield str(key), part


def _periods(text: pd.Series, period: str, date_format: str | None) -> pd.Series:
    """Dates are read as written, without their time zone. Day and month are never guessed."""
    if date_format:
        formats = [date_format]
    else:
        text = text.str.replace(TIME_OF_DAY, "", regex=True)
        formats = _formats(text.iloc[0])
    if not formats:
        raise _refusal(text, text.index[0], "cannot be read as a date")

    readings = [pd.to_datetime(text, format=spelling, errors="coerce") for spelling in formats]
    complete = [dates.dt.tz_localize(None).dt.to_period(period) for dates in readings if dates.notna().all()]
    if not complete:
        nearest = min(readings, key=lambda dates: dates.isna().sum())
        raise _refusal(text, nearest.isna().idxmax(), "cannot be read as a date")
    differ = complete[0] != complete[-1]
    if differ.any():
        raise _refusal(text, differ.idxmax(), "may have its day or its month first")
    return complete[0]


def _formats(date: str) -> list[str]:
    """The spellings that this date may have, with the month or with the day first."""
    with warnings.catch_warnings(action="ignore"):
        guesses = [guess_datetime_format(date, dayfirst=day_first) for day_first in (False, True)]
    formats = [guess for guess in guesses if guess and _is_in_use(guess)]
    short_months = [spelling.replace("%B", "%b") for spelling in formats if "%B" in spelling]  # "May" is both
    return formats + short_months


def _is_in_use(spelling: str) -> bool:
    """It needs a full year, and nobody writes year, day, month."""
    year_day_month = spelling.startswith("%Y") and "%d" in spelling and spelling.endswith("%m")
    return "%Y" in spelling and not year_day_month


def _refusal(text: pd.Series, row: Hashable, problem: str) -> InputError:
    return InputError(f"column {text.name!r}, row {row}: {text[row]!r} {problem}; pass --date-format, such as %d/%m/%Y")
