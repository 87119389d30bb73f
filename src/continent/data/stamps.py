"""When each row was recorded, and whom it is about. Neither is a variable: they put the rows in order."""

from collections.abc import Hashable
from typing import NamedTuple

import numpy as np
import pandas as pd

from continent.core.errors import InputError
from continent.core.network import Array, Indices, Mask
from continent.data.dates import DATE_FORMAT, moments
from continent.data.levels import level_key

EVEN = 0.15  # steps that differ by less are alike, as months are
REGULAR = 0.5  # in a clock, at least this share of the steps are alike
HOLE = 1.5  # of a clock's usual steps: at least one row is missing
LONG_HOLE = 10.0  # of the median step between events that come at random, which pass it once in 1,000 times
DAY = 86_400.0  # seconds


class Times(NamedTuple):
    values: Array  # NaN for a gap
    are_dates: bool  # they are then seconds since 1970


class Stamps(NamedTuple):
    """By row. A run is rows of one unit with no hole between them."""

    times: Array  # NaN if unknown
    units: Indices  # each is a hash of the unit's name, so that it is the same in every episode; 0 if there is none
    runs: Indices
    are_dates: bool

    @classmethod
    def blank(cls, n: int) -> "Stamps":
        return cls(np.full(n, np.nan), np.zeros(n, dtype=np.int64), np.zeros(n, dtype=np.int64), False)

    @classmethod
    def joined(cls, parts: list["Stamps"]) -> "Stamps":
        times, units, runs = (np.concatenate(own) for own in list(zip(*parts))[:-1])
        return cls(times, units, runs, any(own.are_dates for own in parts))

    def at(self, rows: Indices | Mask) -> "Stamps":
        return Stamps(self.times[rows], self.units[rows], self.runs[rows], self.are_dates)

    def time(self, row: int) -> str | float | None:
        """As the answer gives it: a date in ISO 8601, or a number."""
        value = float(self.times[row])
        if np.isnan(value):
            return None
        if not self.are_dates:
            return int(value) if value.is_integer() else value
        moment = pd.Timestamp(round(value * 1000), unit="ms")
        return moment.isoformat(" ") if value % DAY else moment.date().isoformat()


def in_order(times: Times | None, units: Indices | None, rows: Indices) -> tuple[Indices, Stamps | None]:
    """Those rows by unit and then by time, and their stamps. Times that are no clock leave the order as it is."""
    if times is None and units is None:
        return rows, None
    units = np.zeros(len(rows), dtype=np.int64) if units is None else units[rows]
    values = np.full(len(rows), np.nan) if times is None else times.values[rows]
    order = np.argsort(units, kind="stable")
    steps = steps_within(values[order], units[order])
    if np.nanmax(steps, initial=0) == 0 > np.nanmin(steps, initial=0):  # the newest come first
        order = np.lexsort([-np.arange(len(rows)), units])
    elif np.nanmin(steps, initial=0) < 0 and is_clock(values, units):
        order = np.lexsort([values, units])
    elif np.nanmin(steps, initial=0) < 0:
        values = np.full(len(rows), np.nan)
    values, units, are_dates = values[order], units[order], bool(times and times.are_dates)
    is_new = np.append(True, units[1:] != units[:-1]) | _after_holes(values, units, are_dates)
    return rows[order], Stamps(values, units, np.cumsum(is_new), are_dates)


def steps_within(values: Array, units: Indices) -> Array:
    """By row: the step from the row above, or NaN where a unit begins."""
    return np.append(np.nan, np.where(units[1:] == units[:-1], np.diff(values), np.nan))


def is_clock(values: Array, units: Indices) -> bool:
    """Do they tick evenly, and seldom twice for one unit? The hour that repeats in autumn is such a case."""
    order = np.lexsort([values, units])
    steps = steps_within(values[order], units[order])
    return is_even(steps[~np.isnan(steps)]) and np.mean(steps == 0) < EVEN / 2


def is_even(steps: Array) -> bool:
    usual = np.median(steps) if len(steps) else 0
    return bool(usual > 0 and np.mean(np.abs(steps - usual) <= EVEN * usual) > REGULAR)


def _after_holes(values: Array, units: Indices, are_dates: bool) -> Mask:
    steps = steps_within(_working_days(values) if are_dates else values, units)
    ticks = steps[steps > 0]
    if not len(ticks):
        return np.zeros(len(values), dtype=bool)
    return ~(steps <= (HOLE if is_even(ticks) else LONG_HOLE) * np.median(ticks))


def _working_days(seconds: Array) -> Array:
    """In daily rows that never fall on a weekend, Monday comes right after Friday."""
    if (seconds % DAY != 0).any():
        return seconds
    days = seconds.astype("datetime64[s]").astype("datetime64[D]")
    return np.busday_count(days.min(), days).astype(float) if np.is_busday(days).all() else seconds


def times_of(column: pd.Series | pd.Index) -> Times:
    """Of dates in any type or spelling, or of numbers such as years."""
    column = pd.Series(column)
    if isinstance(column.dtype, pd.PeriodDtype):
        column = column.dt.to_timestamp()
    if column.dtype.kind == "m":
        return Times(column.dt.total_seconds().to_numpy(float, na_value=np.nan), False)
    if column.dtype.kind != "M":
        as_numbers = pd.to_numeric(column, errors="coerce").to_numpy(float, na_value=np.nan)
        text = column.astype("string").str.strip().replace("", pd.NA).reset_index(drop=True)
        is_spelt = text.dropna().str.fullmatch(r"(19|20)\d\d[01]\d[0-3]\d").all()  # such as 20240131
        if not is_spelt and np.isfinite(as_numbers).sum() == text.count():
            return Times(as_numbers, False)
        column = _parsed(text, column.index, column.attrs.get(DATE_FORMAT))
    seconds = (pd.to_datetime(column, utc=True) - pd.Timestamp(0, tz="UTC")).dt.total_seconds()
    return Times(seconds.to_numpy(float, na_value=np.nan), True)


def _parsed(text: pd.Series, labels: pd.Index, date_format: str | None) -> pd.Series:
    """Each distinct date is read once. A refusal names the row by its label, where that is unique."""
    distinct = (text.set_axis(labels) if labels.is_unique else text).dropna().drop_duplicates()
    return pd.Series(moments(distinct, date_format).array, index=distinct.array).reindex(text.array)


def units_of(column: pd.Series) -> Indices:
    """Spellings of one name, such as 7 and 7.0, are one unit."""
    codes, names = pd.factorize(column.astype("string").str.strip().replace("", pd.NA))
    if (codes < 0).any():
        row: Hashable = column.index[codes.argmin()]
        raise InputError(f"column {column.name!r}, row {row}: every row needs its unit; fill it in, or drop the row")
    keys = np.array([name if name.isdigit() and len(name) > 15 else str(level_key(name)) for name in names], object)
    return pd.util.hash_array(keys).view(np.int64)[codes]
