"""A column of text as periods or moments. Day and month are never guessed."""

import re
import warnings
from collections.abc import Hashable

import numpy as np
import pandas as pd
from pandas.tseries.api import guess_datetime_format

from continent.core.errors import InputError
from continent.core.network import Array
from continent.data.periods import PERIODS

TIME_OF_DAY = r"[ T]+(\d{1,2}:\d\d.*)$"
OFFSET = r"(Z|[-+]\d\d:?\d\d)$"
SHORT_DATE = re.compile(r"\d\d?([-./])\d\d?\1\d\d?")  # its year has two digits
NAMED_MONTH = re.compile(r"\d\d?([- /]?)[A-Za-z]{3}\1\d\d")  # 5-Jan-24, as spreadsheets write it
MONTHS = ("%Y-%m", "%Y/%m", "%Y%m", "%YM%m", "%m/%Y", "%m.%Y", "%b %Y", "%B %Y", "%b-%Y", "%b-%y")
ISO_WEEK = "%G-W%V"
# What the user has said of a file travels with its table, in `attrs`.
DATE_FORMAT = "continent_date_format"
ORDERED = "continent_ordered"  # the columns by which the rows were put in order
UNIX_TIMES = (3e8, 4e9)  # seconds since 1970: from 1979 to 2096
ANY_DAY = "2000-01-01"  # on which times of day are read
MEND = 'mend it, or pass its --date-format, such as "%d/%m/%Y"'


def is_date(text: str, date_format: str | None) -> bool:
    day = text if _has_time(date_format) else re.sub(TIME_OF_DAY, "", text)
    return bool(_parsed(pd.Series([day]), date_format).notna().all() if date_format else _formats(day))


def seconds_per_tick(values: Array) -> float | None:
    """If these numbers may be Unix times: whether they count seconds, or their thousandths, and so on."""
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    return next(
        (tick for tick in (1, 1e-3, 1e-6, 1e-9) if UNIX_TIMES[0] < low * tick <= high * tick < UNIX_TIMES[1]), None
    )


def _has_time(date_format: str | None) -> bool:
    """A format may spell the day alone. The time of day is then read as it is without one."""
    return bool(re.search("%[HIXc]|ISO8601|mixed", date_format or ""))


def periods(text: pd.Series, per: str, date_format: str | None) -> pd.Series:
    """The name of each date's period; these sort in the order of time. Dates are read without their time zone."""
    found = _dates(text, PERIODS[per], date_format).dt.to_period(PERIODS[per])
    names = {period: period.start_time.strftime(ISO_WEEK) if per == "week" else str(period) for period in set(found)}
    return found.map(names)


def moments(text: pd.Series, date_format: str | None) -> pd.Series:
    """With the time of day. Where there are time zones, these are in UTC."""
    if text.str.match(r"\d\d?:\d\d").all():  # the date is in a column of its own
        text, date_format = ANY_DAY + " " + text, None
    dates = _dates(text, PERIODS["day"], date_format)
    if _has_time(date_format):
        return dates
    clock = text.str.extract(TIME_OF_DAY, expand=False).fillna("0:00")
    times = pd.to_datetime(ANY_DAY + " " + clock, format="mixed", errors="coerce", utc=True)
    if times.isna().any():
        raise _refusal(text, times.isna().idxmax(), "cannot be read as a time")
    return dates + (times - pd.Timestamp(ANY_DAY, tz="UTC"))


def months(text: pd.Series) -> pd.Series | None:
    """The first day of each month or quarter, if they are all spelt as one of those."""
    quarters = text.str.upper().str.replace(r"^Q([1-4])[- ]?(\d{4})$", r"\2Q\1", regex=True)
    if quarters.str.fullmatch(r"\d{4}[- ]?Q[1-4]").all():
        return pd.Series(pd.PeriodIndex(quarters.str.replace(r"[- ]", "", regex=True), freq="Q").to_timestamp())
    readings = (pd.to_datetime(text, format=spelling, errors="coerce") for spelling in MONTHS)
    return next((dates for dates in readings if dates.notna().all()), None)


def _dates(text: pd.Series, period: str, date_format: str | None) -> pd.Series:
    """Refused unless all the readings that fit put each row into the same period."""
    if not _has_time(date_format):
        text = text.str.replace(TIME_OF_DAY, "", regex=True)
    formats = [date_format] if date_format else _formats(text.iloc[0])
    if not formats:
        raise _refusal(text, text.index[0], "cannot be read as a date")

    readings = {spelling: _parsed(text, spelling) for spelling in formats}
    complete = {spelling: dates for spelling, dates in readings.items() if dates.notna().all()}
    if not complete:
        nearest = min(readings.values(), key=lambda dates: dates.isna().sum())
        raise _refusal(text, nearest.isna().idxmax(), "cannot be read as a date")
    first, *others = complete.values()
    for other in others:
        differ = first.dt.to_period(period) != other.dt.to_period(period)
        if differ.any():
            advice = "pass " + " or ".join(f'--date-format "{spelling}"' for spelling in complete)
            raise _refusal(text, differ.idxmax(), "may have its day, month and year in more than one order", advice)
    return first


def _parsed(text: pd.Series, spelling: str) -> pd.Series:
    """As written: an offset from UTC, which changes in summer, is not read."""
    if spelling.endswith("%z"):
        text, spelling = text.str.replace(OFFSET, "", regex=True), spelling.removesuffix("%z")
    try:
        return pd.to_datetime(text, format=spelling, errors="coerce").dt.tz_localize(None)
    except (ValueError, AttributeError, re.error) as error:  # no such format, or several time zones
        raise InputError(f"--date-format: {error}") from None


def _formats(date: str) -> list[str]:
    """The spellings that this date may have."""
    if short := SHORT_DATE.fullmatch(date):
        orders = [("%m", "%d", "%y"), ("%d", "%m", "%y")]
        year_first = [] if short[1] == "." else [("%y", "%m", "%d")]
        return [short[1].join(order) for order in orders + year_first]
    if named := NAMED_MONTH.fullmatch(date):
        return [named[1].join(("%d", "%b", "%y"))]
    with warnings.catch_warnings(action="ignore"):
        guesses = [guess_datetime_format(date.title(), dayfirst=first) for first in (False, True)]
    formats = [guess for guess in guesses if guess and _is_in_use(guess)]
    short_months = [spelling.replace("%B", "%b") for spelling in formats if "%B" in spelling]  # "May" is both
    return formats + short_months


def _is_in_use(spelling: str) -> bool:
    """It needs a full year, and nobody writes year, day, month."""
    year_day_month = spelling.startswith("%Y") and "%d" in spelling and spelling.endswith("%m")
    return "%Y" in spelling and not year_day_month


def _refusal(text: pd.Series, row: Hashable, problem: str, advice: str = MEND) -> InputError:
    return InputError(f"column {text.name!r}, row {row}: {text[row]!r} {problem}; {advice}")
