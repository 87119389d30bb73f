"""Which column of a table is its time, and which names its units."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from functools import cache, cached_property

import numpy as np
import pandas as pd

from continent.core.errors import InputError
from continent.core.network import Array, Indices
from continent.core.tuning import TUNING
from continent.data.columns import Columns, Kinds, find
from continent.data.dates import DATE_FORMAT, ORDERED
from continent.data.kinds import kind_of
from continent.data.numbers import plain
from continent.data.stamps import (
    Stamps,
    Times,
    crossed,
    in_order,
    is_clock,
    is_even,
    labels_of,
    roughness,
    times_of,
    units_of,
)

TIME_NAMES = {"year", "yr", "quarter", "month", "week", "day", "hour", "hr", "time", "t", "period", "wave", "visit"}
NO_LABELS = ("dates", "empty", "neither numbers nor text")
INDEX, CALENDAR = "the index", "the year and the month"
THE_TIME, THE_UNITS = "it is the time", "it names the units"


class Clocks:
    """Of one table, whose rows have these episodes. What to tell the user is added to the notes."""

    def __init__(self, table: pd.DataFrame, episode: Indices, notes: list[str]) -> None:
        self.table, self.episode, self.notes = table, episode, notes
        self.times = cache(lambda name: _read(self.frame[name], notes))

    @cached_property
    def frame(self) -> pd.DataFrame:
        return _with_calendar(_with_index(self.table))

    def found(self, columns: Columns, kinds: Kinds, keys: Sequence[Hashable]) -> Columns:
        """The columns with the first table's time and units. One that was asked for as a variable stays one."""
        frame, asked = self.frame, set(map(plain, [*columns.only, *columns.categorical]))
        named = None if columns.unit is None else find(columns.unit, frame.columns)
        if named is not None and plain(named) in asked:
            raise InputError(f"column {named!r} names the units, so it cannot be a variable too")
        free = [name for name in frame if isinstance(name, str) and plain(name) not in asked and name != named]
        kinds = {name: kinds.get(name) or kind_of(frame[name]) for name in free}
        clocks = self._candidates(kinds)
        labels = [name for name in free if kinds[name] not in NO_LABELS and name not in (*clocks, *keys)]

        time, unit = self._time_and_unit(np.flatnonzero(self.episode == 0), clocks, labels, named)
        if time is None and self.episode.any():  # each episode may be one time of a panel
            time, unit = self._time_and_unit(np.arange(len(frame)), clocks, labels, named)
        if unit != named:
            grid = f"{unit!r} and {time!r} form a grid, so this is a panel, and neither is a variable"
            self.notes.append(f"{grid}; to keep one, choose the columns and name it with the others")

        parts = _calendar_parts(self.table).values() if time == CALENDAR else [time]
        is_variable = time is None or (unit is None and self._is_course(time))
        spent = [name for name in parts if name in self.table and name in kinds and kinds[name] != "dates"]
        left_out = {} if is_variable else dict.fromkeys(spent, THE_TIME)
        if not columns.only and unit == named:
            self.notes += [f"left out column {name!r} ({THE_TIME})" for name in left_out if name not in keys]
        left_out |= {unit: THE_UNITS} if unit is not None and unit in self.table else {}
        return replace(columns, time=time, units=unit, left_out=columns.left_out | left_out)

    def stamped(self, columns: Columns, rows: Array) -> tuple[Indices, Stamps]:
        """The order of the rows, and their stamps. A later table may lack a column that the user did not name."""
        times, units, groups = None, None, np.zeros((len(rows), len(columns.groups)), dtype=np.int64)
        if columns.time is not None or columns.units is not None or columns.groups:
            present = {plain(name): name for name in self.frame}
            time, unit = (None if own is None else present.get(plain(own)) for own in (columns.time, columns.units))
            unit = unit if columns.unit is None else find(columns.unit, self.frame.columns)
            times = None if time is None else self.times(time)
            units = None if unit is None else units_of(self.frame[unit])
            for k, name in enumerate(map(plain, columns.groups)):
                groups[:, k] = labels_of(self.frame[present[name]]) if name in present else 0
        order, stamps = in_order(times, self.episode if units is None else crossed(self.episode, units), rows)
        return order, stamps._replace(units=stamps.units if units is None else units[order], groups=groups[order])

    def _candidates(self, kinds: Kinds) -> dict[Hashable, Times]:
        """Dates come before numbers. Where the user has put the rows in order, only that column may be the time."""
        ordered_by = self.table.attrs.get(ORDERED)
        if ordered_by and set(ordered_by) == set(_calendar_parts(self.table).values()):
            ordered_by = [*ordered_by, CALENDAR]
        found = {}
        for name in (own for own in ordered_by or kinds if own in kinds):
            is_counted = plain(name) in TIME_NAMES and kinds[name] in ("numbers", "a row index")
            if (is_counted or kinds[name] == "dates") and (times := self.times(name)):
                found[name] = times
        return dict(sorted(found.items(), key=lambda pair: (not pair[1].are_dates, -len(pd.unique(pair[1].values)))))

    def _time_and_unit(
        self, rows: Indices, clocks: dict[Hashable, Times], labels: list[str], unit: Hashable
    ) -> tuple[Hashable, Hashable]:
        """In these rows: the first clock that tells each unit's rows apart, or else dates that many rows share."""
        if not clocks:
            return None, unit
        frame = self.frame.iloc[rows]
        units = np.zeros(len(frame), dtype=np.int64) if unit is None else units_of(frame[unit])
        clocks = {name: Times(own.values[rows], own.are_dates) for name, own in clocks.items()}
        clocks = {name: own for name, own in clocks.items() if pd.Series(own.values).groupby(units).nunique().max() > 1}
        for name, times in clocks.items():
            if is_clock(times.values, units) or (unit is not None and _is_once_each(units, times.values)):
                return name, unit
            if unit is None and (found := _unit_beside(frame, labels, name, times)):
                return name, found
        return next((name for name, times in clocks.items() if times.are_dates and name != CALENDAR), None), unit

    def _is_course(self, time: Hashable) -> bool:
        """Does it start again in each episode, as the day of a treatment does? It is then a variable too."""
        times = self.times(time)
        if not times or times.are_dates or plain(time) in ("year", "yr"):
            return False
        return len(pd.unique(times.values)) <= min(TUNING.longest_course, len(times.values) / 2)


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


def _read(column: pd.Series, notes: list[str]) -> Times | None:
    try:
        return times_of(column)
    except InputError as error:
        is_from_file = DATE_FORMAT in column.attrs  # Python has no flags
        fault = str(error).rpartition("; ")[0]
        said = error if is_from_file else f"{fault}; convert the column with pandas.to_datetime"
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
        if len(frame) < TUNING.full_grid * len(labels) * ticks or not _is_once_each(units, times.values):
            continue
        is_setting = len(labels) < TUNING.fewest_labelled_units or (is_number and _are_doses(labels.to_numpy(float)))
        if is_setting and not (times.are_dates or plain(time) == "year"):
            continue
        if not (is_number and _is_finer_time(frame, name, times.values)):
            return name
    return None


def _is_once_each(units: Indices, times: Array) -> bool:
    return bool(pd.DataFrame({"unit": units, "time": times}).duplicated().mean() <= TUNING.twice_in_grid)


def _are_doses(labels: Array) -> bool:
    """Numbers that name units count up by one, or follow no rule."""
    return is_even(np.diff(labels)) and bool(np.median(np.diff(labels)) > 1)


def _is_finer_time(frame: pd.DataFrame, name: str, times: Array) -> bool:
    """Hours form a grid with days too. But a row then resembles the hour before more than the day before."""
    numbers = frame.drop(columns=name).select_dtypes("number")
    numbers = numbers.loc[:, (numbers.groupby(times).nunique().max() > 1).to_numpy()].to_numpy(float, na_value=np.nan)
    labels = frame[name].to_numpy(float)
    by_time, by_unit = (roughness(numbers[np.lexsort(keys)]).sum() for keys in ([labels, times], [times, labels]))
    return bool(by_time < TUNING.full_grid * by_unit)
