"""Which column of a table is its time, and which names its units."""

from collections.abc import Hashable
from dataclasses import replace

import numpy as np
import pandas as pd

from continent.core.errors import InputError
from continent.core.network import Array, Indices
from continent.data.columns import Columns, find
from continent.data.dates import ORDERED, is_date
from continent.data.numbers import ROW_INDEX, TEXT, plain, why_no_variable
from continent.data.stamps import Stamps, Times, in_order, is_clock, times_of, units_of

TIME_NAMES = {"year", "yr", "quarter", "month", "week", "day", "hour", "hr", "time", "period", "wave", "visit"}
FULL = 0.6  # of the cells of a grid of units by times: units may come late or leave early
FEWEST_TIMES = 3  # two are a pair of conditions, such as before and after, and show no clock
THE_TIME, THE_UNITS = "it is the time", "it names the units"


def with_clock(columns: Columns, frame: pd.DataFrame, notes: list[str]) -> Columns:
    """For the first table. A column that the user has asked for as a variable stays one."""
    asked = set(map(plain, [*columns.only, *columns.categorical]))
    free = [name for name in frame if isinstance(name, str) and plain(name) not in asked]
    unit = None if columns.unit is None else find(columns.unit, frame.columns)
    if unit is not None and plain(unit) in asked:
        raise InputError(f"column {unit!r} names the units, so it cannot be a variable too")
    time = None
    for name, times in _candidates(frame, [own for own in free if own != unit], notes):
        units = np.zeros(len(frame), dtype=np.int64) if unit is None else units_of(frame[unit])
        is_time = times.are_dates or is_clock(times.values, units)
        if unit is None and (found := _unit_beside(frame, [own for own in free if own != name], times.values)):
            unit, is_time = found, True
            notes.append(f"{unit!r} and {name!r} form a grid, so this is a panel; to keep one, name it in the columns")
        if is_time:
            time = name
            break
    left_out = {name: why for name, why in ((time, THE_TIME), (unit, THE_UNITS)) if name is not None}
    if time is not None and why_no_variable(frame[time]) not in ("", TEXT):  # it is left out anyway
        del left_out[time]
    elif time is not None and unit is None:
        notes.append(f"left out column {time!r} ({THE_TIME})")
    return replace(columns, time=time, units=unit, left_out=columns.left_out | left_out)


def ordered_rows(
    frame: pd.DataFrame, columns: Columns, rows: Indices, notes: list[str]
) -> tuple[Indices, Stamps | None]:
    """Those rows in order, and their stamps. A later table may lack either column, unless the user named it."""
    present = {plain(name): name for name in frame}
    time, unit = (None if own is None else present.get(plain(own)) for own in (columns.time, columns.units))
    unit = unit if columns.unit is None else find(columns.unit, frame.columns)
    if time is not None:
        times = _read(frame[time], notes)
    else:
        times = times_of(frame.index) if isinstance(frame.index, pd.DatetimeIndex | pd.PeriodIndex) else None
    return in_order(times, None if unit is None else units_of(frame[unit]), rows)


def _candidates(frame: pd.DataFrame, names: list[str], notes: list[str]) -> list[tuple[Hashable, Times]]:
    """Dates come before numbers. Where the user has put the rows in order, only that column may be the time."""
    ordered_by = frame.attrs.get(ORDERED)
    dated, counted = [], []
    for name in names if not ordered_by else [own for own in ordered_by if own in names]:
        column = frame[name]
        if column.dtype.kind == "f" and plain(name) not in TIME_NAMES | {"date", "datetime", "timestamp"}:
            continue
        reason = why_no_variable(column)
        if reason == "dates" or (reason == TEXT and is_date(str(column.dropna().iloc[0]), None)):
            dated.append(name)
        elif plain(name) in TIME_NAMES and reason in ("", ROW_INDEX):
            counted.append(name)
    read = [(name, _read(frame[name], notes)) for name in dated + counted]
    usable = [(name, times) for name, times in read if times and len(pd.unique(times.values)) >= FEWEST_TIMES]
    return sorted(usable, key=lambda pair: (not pair[1].are_dates, -len(pd.unique(pair[1].values))))


def _read(column: pd.Series, notes: list[str]) -> Times | None:
    try:
        return times_of(column)
    except InputError as error:
        notes.append(f"{error}. As it is, the rows keep their order, and holes in the dates go unseen")
        return None


def _unit_beside(frame: pd.DataFrame, names: list[str], times: Array) -> str | None:
    """The column of labels that forms a grid with the times."""
    ticks, distinct = pd.factorize(times, use_na_sentinel=False)
    if len(distinct) == len(frame):
        return None
    for name in names:
        column = frame[name]
        is_number = column.dtype.kind in "biuf"
        if plain(name) in TIME_NAMES or column.isna().any() or (is_number and (column % 1 != 0).any()):
            continue
        units, labels = pd.factorize(column)
        cells = len(labels) * len(distinct)
        is_grid = FULL * cells <= len(frame) <= cells and len(np.unique(units * len(distinct) + ticks)) == len(frame)
        if is_grid and is_clock(times, units) and not (is_number and _is_finer_time(frame, name, times)):
            return name
    return None


def _is_finer_time(frame: pd.DataFrame, name: str, times: Array) -> bool:
    """Hours form a grid with days too. But a row then resembles the hour before more than the day before."""
    numbers = frame.drop(columns=name).select_dtypes("number").rank().to_numpy(float, na_value=np.nan)
    labels = frame[name].to_numpy(float)
    numbers = numbers[:, pd.DataFrame(numbers).groupby(times).nunique().max().to_numpy() > 1]
    if not numbers.size:
        return False
    by_time, by_unit = (np.diff(numbers[np.lexsort(keys)], axis=0) for keys in ([labels, times], [times, labels]))
    return bool(np.nanmean(np.abs(by_time)) < FULL * np.nanmean(np.abs(by_unit)))
