"""Which column of a table is its time, and which names its units."""

from collections.abc import Hashable
from dataclasses import replace

import numpy as np
import pandas as pd

from continent.core.errors import InputError
from continent.core.network import Array, Indices
from continent.data.columns import Columns, find
from continent.data.dates import DATE_FORMAT, ORDERED, is_date, months
from continent.data.numbers import DATE_NAMES, ROW_INDEX, TEXT, plain, why_no_variable
from continent.data.stamps import Stamps, Times, in_order, is_clock, is_even, roughness, times_of, units_of

TIME_NAMES = {"year", "yr", "quarter", "month", "week", "day", "hour", "hr", "time", "t", "period", "wave", "visit"}
FULL = 0.6  # of the cells of a grid of units by times: units may come late or leave early
TWICE = 0.02  # of its rows may share their cell with another
FEWEST_UNITS = 8  # beside a time that is no date, fewer labels are more likely the settings of an experiment
INDEX, CALENDAR = "the index", "the year and the month"
THE_TIME, THE_UNITS = "it is the time", "it names the units"


def with_clock(columns: Columns, table: pd.DataFrame, notes: list[str]) -> Columns:
    """For the first table. A column that the user has asked for as a variable stays one."""
    frame = _with_calendar(_with_index(table))
    asked = set(map(plain, [*columns.only, *columns.categorical]))
    unit = None if columns.unit is None else find(columns.unit, frame.columns)
    if unit is not None and plain(unit) in asked:
        raise InputError(f"column {unit!r} names the units, so it cannot be a variable too")
    free = [name for name in frame if isinstance(name, str) and plain(name) not in asked and name != unit]
    time, found = _time_and_unit(frame, free, unit, notes)
    if found != unit:
        grid = f"{found!r} and {time!r} form a grid, so this is a panel, and neither is a variable"
        notes.append(f"{grid}; to keep one, choose the columns and name it with the others")

    left_out = {name: why for name, why in ((time, THE_TIME), (found, THE_UNITS)) if name in table.columns}
    if time == CALENDAR:
        parts = [name for name in _calendar_parts(table).values() if plain(name) not in asked]
        left_out |= dict.fromkeys(parts, THE_TIME)
        notes += [f"left out column {name!r} ({THE_TIME})" for name in parts if not columns.only]
    elif time in left_out and why_no_variable(frame[time]) not in ("", TEXT):  # it is left out anyway
        del left_out[time]
    elif time in left_out and found == unit and not columns.only:
        notes.append(f"left out column {time!r} ({THE_TIME})")
    return replace(columns, time=time, units=found, left_out=columns.left_out | left_out)


def ordered_rows(table: pd.DataFrame, columns: Columns, rows: Array, notes: list[str]) -> tuple[Indices, Stamps] | None:
    """The order of the table's rows, and their stamps. A later table may lack a column that the user did not name."""
    frame = _with_calendar(_with_index(table))
    present = {plain(name): name for name in frame}
    time, unit = (None if own is None else present.get(plain(own)) for own in (columns.time, columns.units))
    unit = unit if columns.unit is None else find(columns.unit, frame.columns)
    if time is None and unit is None:
        return None
    times = None if time is None else _read(frame[time], notes)
    return in_order(times, None if unit is None else units_of(frame[unit]), rows)


def _with_index(table: pd.DataFrame) -> pd.DataFrame:
    """An index may hold the time or the units, though never a variable."""
    index = table.index
    if index.nlevels == 1 and index.name is None:
        if index.dtype.kind in "iuf":
            return table
        index = index.rename(INDEX)
    levels = {name: index.get_level_values(name) for name in index.names if isinstance(name, str)}
    return table.assign(**{name: values for name, values in levels.items() if name not in table.columns})


def _calendar_parts(table: pd.DataFrame) -> dict[str, Hashable]:
    return {plain(name): name for name in table if plain(name) in ("year", "month", "day")}


def _with_calendar(table: pd.DataFrame) -> pd.DataFrame:
    """A year and a month in two columns, and perhaps a day in a third, make one column of dates."""
    parts = _calendar_parts(table)
    if not {"year", "month"} <= parts.keys():
        return table
    text = {part: table[name].astype("string").str.strip().str.removesuffix(".0") for part, name in parts.items()}
    spelt = text["year"] + " " + text["month"] + " " + text.get("day", "1")
    readings = (pd.to_datetime(spelt, format=f"%Y {month} %d", errors="coerce") for month in ("%m", "%b", "%B"))
    dates = next((dates for dates in readings if dates.count() == spelt.count() > 0), None)
    return table if dates is None else table.assign(**{CALENDAR: dates.array})


def _time_and_unit(
    frame: pd.DataFrame, names: list[str], unit: Hashable, notes: list[str]
) -> tuple[Hashable, Hashable]:
    """The first column that tells each unit's rows apart, or else dates that many rows share."""
    units = np.zeros(len(frame), dtype=np.int64) if unit is None else units_of(frame[unit])
    candidates = _candidates(frame, names, notes)
    candidates = [own for own in candidates if pd.Series(own[1].values).groupby(units).nunique().max() > 1]
    labels = (
        [name for name in names if name not in dict(candidates) and why_no_variable(frame[name]) != "dates"]
        if candidates
        else []
    )
    for name, times in candidates:
        if is_clock(times.values, units) or (unit is not None and _is_once_each(units, times.values)):
            return name, unit
        if unit is None and (found := _unit_beside(frame, labels, name, times)):
            return name, found
    return next((name for name, times in candidates if times.are_dates and name != CALENDAR), None), unit


def _candidates(frame: pd.DataFrame, names: list[str], notes: list[str]) -> list[tuple[Hashable, Times]]:
    """Dates come before numbers. Where the user has put the rows in order, only that column may be the time."""
    ordered_by = frame.attrs.get(ORDERED)
    if ordered_by and set(ordered_by) == set(_calendar_parts(frame).values()):
        ordered_by = [*ordered_by, CALENDAR]
    dated, counted = [], []
    for name in names if not ordered_by else [own for own in ordered_by if own in names]:
        column = frame[name]
        if column.dtype.kind == "f" and plain(name) not in {*TIME_NAMES, *DATE_NAMES}:
            continue
        reason = why_no_variable(column)
        if reason == "dates" or isinstance(column.dtype, pd.PeriodDtype) or (reason == TEXT and _is_date(column)):
            dated.append(name)
        elif plain(name) in {*TIME_NAMES, *DATE_NAMES} and reason in ("", ROW_INDEX):
            counted.append(name)
    read = [(name, _read(frame[name], notes)) for name in dated + counted]
    usable = [(name, times) for name, times in read if times]
    return sorted(usable, key=lambda pair: (not pair[1].are_dates, -len(pd.unique(pair[1].values))))


def _is_date(column: pd.Series) -> bool:
    first = column.dropna()[:1].astype(str).str.strip()
    spellings = {None, column.attrs.get(DATE_FORMAT)}
    return any(is_date(first.iloc[0], spelling) for spelling in spellings) or months(first) is not None


def _read(column: pd.Series, notes: list[str]) -> Times | None:
    try:
        return times_of(column)
    except InputError as error:
        is_from_file = DATE_FORMAT in column.attrs  # Python has no flags
        said = (
            error if is_from_file else f"{str(error).rpartition('; ')[0]}; convert the column with pandas.to_datetime"
        )
        notes.append(f"{said}. As it is, the rows keep their order, and holes in the dates go unseen")
        return None


def _unit_beside(frame: pd.DataFrame, names: list[str], time: Hashable, times: Times) -> str | None:
    """The column of labels that forms a grid with the times."""
    ticks = len(pd.unique(times.values))
    for name in names if ticks < len(frame) else []:
        column = frame[name]
        is_number = column.dtype.kind in "biuf"
        if plain(name) in TIME_NAMES or column.isna().any() or (is_number and (column % 1 != 0).any()):
            continue
        units, labels = pd.factorize(column, sort=is_number)
        if len(frame) < FULL * len(labels) * ticks or not _is_once_each(units, times.values):
            continue
        is_setting = len(labels) < FEWEST_UNITS or (is_number and _are_doses(labels.to_numpy(float)))
        if (times.are_dates or plain(time) == "year" or not is_setting) and not (
            is_number and _is_finer_time(frame, name, times.values)
        ):
            return name
    return None


def _is_once_each(units: Indices, times: Array) -> bool:
    return bool(pd.DataFrame({"unit": units, "time": times}).duplicated().mean() <= TWICE)


def _are_doses(labels: Array) -> bool:
    """Numbers that name units count up by one, or follow no rule."""
    return is_even(np.diff(labels)) and bool(np.median(np.diff(labels)) > 1)


def _is_finer_time(frame: pd.DataFrame, name: str, times: Array) -> bool:
    """Hours form a grid with days too. But a row then resembles the hour before more than the day before."""
    numbers = frame.drop(columns=name).select_dtypes("number")
    numbers = numbers.loc[:, (numbers.groupby(times).nunique().max() > 1).to_numpy()].to_numpy(float, na_value=np.nan)
    labels = frame[name].to_numpy(float)
    by_time, by_unit = (roughness(numbers[np.lexsort(keys)]).sum() for keys in ([labels, times], [times, labels]))
    return bool(by_time < FULL * by_unit)
