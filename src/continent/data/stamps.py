"""When each row was recorded, whom it is about, and which groups it is in. None of these is a variable."""

from collections.abc import Hashable
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from continent.core.errors import InputError
from continent.core.network import Array, Indices, Mask
from continent.core.tuning import TUNING
from continent.data.dates import DATE_FORMAT, is_date, moments, months, seconds_per_tick
from continent.data.numbers import plain

SPELT_AS_NUMBER = r"(19|20)\d\d(0[1-9]|1[012])([0-3]\d)?"  # 202401, or 20240131
DAY = 86_400.0  # seconds


class Times(NamedTuple):
    values: Array  # NaN for a gap
    are_dates: bool  # they are then seconds since 1970, in UTC
    local: Array | None = None  # the same on the clock on the wall, if there is a time zone


class Stamps(NamedTuple):
    """By row. A run is rows of one unit with no hole between them."""

    times: Array  # NaN if unknown
    units: Indices  # each is a hash of the unit's name, so that it is the same in every episode; 0 if there is none
    runs: Indices
    groups: Indices  # likewise, with a column for each further kind of label
    sorting: NDArray[np.int8]  # what `sorting.py` made of its episode's order
    are_dates: bool = False

    @classmethod
    def blank(cls, n: int, kinds: int = 0) -> "Stamps":
        units, runs = np.zeros((2, n), dtype=np.int64)
        return cls(np.full(n, np.nan), units, runs, np.zeros((n, kinds), dtype=np.int64), np.zeros(n, dtype=np.int8))

    @classmethod
    def joined(cls, parts: list["Stamps"]) -> "Stamps":
        times, units, runs, groups, sorting = (np.concatenate(own) for own in list(zip(*parts))[:-1])
        return cls(times, units, runs, groups, sorting, any(own.are_dates for own in parts))

    def at(self, rows: Indices | Mask | slice) -> "Stamps":
        times, units, runs, groups, sorting, are_dates = self
        return Stamps(times[rows], units[rows], runs[rows], groups[rows], sorting[rows], are_dates)

    def time(self, row: int) -> str | float | None:
        """As the answer gives it: a date in ISO 8601, or a number."""
        value = float(self.times[row])
        if np.isnan(value):
            return None
        if not self.are_dates:
            return int(value) if value.is_integer() else value
        moment = pd.Timestamp(np.datetime64(round(value * 1000), "ms"))
        return moment.isoformat(" ") if value % DAY else moment.date().isoformat()


def in_order(times: Times | None, series: Indices, rows: Array) -> tuple[Indices, Stamps]:
    """The rows by series and then by time, with their times and runs. A series is one unit in one episode."""
    n, order = len(rows), np.argsort(series, kind="stable")
    if times is None:
        return order, Stamps.blank(n)._replace(runs=series[order])
    steps = steps_within(times.values[order], series[order])
    if np.nanmax(steps, initial=0) == 0 > np.nanmin(steps, initial=0):  # the newest come first
        order = np.lexsort([-np.arange(n), series])
    elif np.nanmin(steps, initial=0) < 0:
        by_time = np.lexsort([times.values, series])
        if not is_clock(times.values, series) and (roughness(rows[by_time]) >= roughness(rows[order])).all():
            return in_order(None, series, rows)  # they are dates of something else, such as of birth
        order = by_time
    values, series = times.values[order], series[order]
    local = values if times.local is None else times.local[order]
    ticks = _working_days(local) if times.are_dates and _is_daily(values, series) else values
    is_new = np.append(True, series[1:] != series[:-1]) | _after_holes(steps_within(ticks, series))
    return order, Stamps.blank(n)._replace(times=local, runs=np.cumsum(is_new), are_dates=times.are_dates)


def roughness(rows: Array) -> Array:
    """By column: the mean step in its ranks, up to chance. Independent rows have 1, and a smooth series next to 0."""
    steps = pd.DataFrame(rows).rank(pct=True).diff().abs().mean().fillna(0).to_numpy()
    return np.minimum(3 * steps, 1 - 3 / np.sqrt(len(rows)))


def steps_within(values: Array, units: Indices) -> Array:
    """By row: the step from the row above, or NaN where a unit begins."""
    return np.append(np.nan, np.where(units[1:] == units[:-1], np.diff(values), np.nan))


def is_clock(values: Array, units: Indices) -> bool:
    """Do they tick evenly, and seldom twice for one unit? The hour that repeats in autumn is such a case."""
    order = np.lexsort([values, units])
    steps = steps_within(values[order], units[order])
    return is_even(steps[~np.isnan(steps)]) and np.mean(steps == 0) < TUNING.even_steps / 2


def is_even(steps: Array) -> bool:
    usual = np.median(steps) if len(steps) else 0
    return bool(usual > 0 and np.mean(np.abs(steps - usual) <= TUNING.even_steps * usual) > TUNING.regular_clock)


def _after_holes(steps: Array) -> Mask:
    ticks = steps[steps > 0]
    if not len(ticks):
        return np.zeros(len(steps), dtype=bool)
    return ~(steps <= (TUNING.hole if is_even(ticks) else TUNING.long_hole) * np.median(ticks))


def _is_daily(seconds: Array, units: Indices) -> bool:
    steps = steps_within(seconds, units)
    return bool((steps > 0).any() and abs(np.median(steps[steps > 0]) / DAY - 1) < TUNING.even_steps)


def _working_days(seconds: Array) -> Array:
    """Where rows seldom fall on a weekend, Monday comes right after Friday."""
    is_known, counts = ~np.isnan(seconds), np.full(len(seconds), np.nan)
    days = np.rint((seconds[is_known] - seconds[is_known][0] % DAY) / DAY).astype(np.int64)
    by_weekday = np.bincount(days % 7, minlength=7)
    is_worked = by_weekday > TUNING.even_steps * by_weekday.max()
    counts[is_known] = days // 7 * is_worked.sum() + np.cumsum(is_worked)[days % 7]
    return counts


def times_of(column: pd.Series) -> Times:
    """Of dates in any type or spelling, or of numbers such as years."""
    if isinstance(column.dtype, pd.PeriodDtype):
        column = column.dt.to_timestamp()
    if column.dtype.kind == "m":
        return Times(column.dt.total_seconds().to_numpy(float, na_value=np.nan), False)
    if column.dtype.kind != "M":
        as_numbers = pd.to_numeric(column, errors="coerce").to_numpy(float, na_value=np.nan)
        if tick := seconds_per_tick(as_numbers):
            return Times(as_numbers * tick, True)
        text = column.astype("string").str.strip().replace("", pd.NA).reset_index(drop=True)
        is_spelt = text.dropna().str.fullmatch(SPELT_AS_NUMBER).all()
        if not is_spelt and np.isfinite(as_numbers).sum() == text.count():
            return Times(as_numbers, False)
        column = _parsed(text, column.index, column.attrs.get(DATE_FORMAT))
    local = _seconds(column.dt.tz_localize(None)) if column.dt.tz else None
    return Times(_seconds(column), True, local)


def _seconds(dates: pd.Series) -> Array:
    """NumPy keeps their resolution, in which a date such as 9999-12-31 fits."""
    in_utc = pd.to_datetime(dates, utc=True).dt.tz_localize(None).to_numpy()
    return (in_utc - np.datetime64(0, "s")) / np.timedelta64(1, "s")


def _parsed(text: pd.Series, labels: pd.Index, date_format: str | None) -> pd.Series:
    """Each distinct date is read once. A refusal names the row by its label, where that is unique."""
    distinct = (text.set_axis(labels) if labels.is_unique else text).dropna().drop_duplicates()
    is_meant = any(is_date(first, date_format) for first in distinct[:1])  # the format may be another column's
    dates = None if date_format and is_meant else months(distinct)
    dates = moments(distinct, date_format if is_meant else None) if dates is None else dates
    return pd.Series(dates.array, index=distinct.array).reindex(text.array)


def labels_of(column: pd.Series) -> Indices:
    """By row: a hash of its label, or 0 for a gap. Spellings of one name, such as 7 and 7.0, are one label."""
    codes, names = pd.factorize(column.astype("string") if column.dtype == object else column)
    keys = np.array([*(plain(name).removesuffix(".0") for name in names), ""], object)
    return np.where(keys == "", 0, pd.util.hash_array(keys).view(np.int64))[codes]


def units_of(column: pd.Series) -> Indices:
    units = labels_of(column)
    if not units.all():
        row: Hashable = column.index[np.argmin(units != 0)]
        raise InputError(f"column {column.name!r}, row {row}: every row needs its unit; fill it in, or drop the row")
    return units


def crossed(first: np.ndarray, second: np.ndarray) -> Indices:
    """By row: the rank of its pair of values."""
    first, second = (pd.factorize(own, sort=True)[0] for own in (first, second))
    return pd.factorize(first * (second.max() + 1) + second, sort=True)[0]
