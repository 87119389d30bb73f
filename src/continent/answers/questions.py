"""A user's question, with its variables and values turned into columns and numbers."""

from collections.abc import Hashable, Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from continent.core.errors import InputError
from continent.core.network import Array
from continent.data.columns import find
from continent.data.episodes import THE_EPISODES
from continent.data.levels import ANSWERS, TRUTH_LEVELS, Level
from continent.data.numbers import MAX_VALUE, plain
from continent.data.panel import Panel
from continent.data.stamps import DAY
from continent.stream.stream import Stream

ROUNDING = 1e-12  # of a cause's range: two values that are closer cannot be told apart

Settings = dict[int, Array]  # by column: one value, or one for each row


def settings_of(stream: Stream, do: Mapping[Any, Any], n: int) -> Settings:
    if not isinstance(do, Mapping):
        raise InputError(f"do: expected a dict such as {{{stream.variables[0]!r}: 1.0}}, got {type(do).__name__}")
    settings: Settings = {}
    for asked, given in do.items():
        name = variable_named(stream, asked)
        column = stream.variables.index(name)
        if column in settings:
            raise InputError(f"{name!r} is set twice")
        is_many = pd.api.types.is_list_like(given, allow_sets=False) and not isinstance(given, Mapping)
        values = list(given) if is_many else [given]
        if is_many and len(values) != n:
            raise InputError(f"{name!r}: expected one value, or one for each of the {n} rows, got {len(values)}")
        levels = stream.columns.levels.get(name)
        settings[column] = np.array([_code(name, own, levels) if levels else _number(name, own) for own in values])
    return settings


def variable_named(stream: Stream, asked: Hashable) -> Hashable:
    if not isinstance(asked, Hashable):
        raise InputError(f"expected the name of one column, got {asked!r}")
    if asked not in stream.variables and asked in stream.columns.left_out:
        raise InputError(f"column {asked!r} is no variable of this model ({stream.columns.left_out[asked]})")
    return find(asked, stream.variables)


def _number(name: Hashable, value: Any) -> float:
    number = _as_float(value)
    if not np.isfinite(number):
        raise InputError(f"{name!r}: expected a finite number, got {value!r}")
    if abs(number) > MAX_VALUE:
        raise InputError(f"{name!r}: the limit for a value is {MAX_VALUE:g}, got {value!r}")
    return number


def _code(name: Hashable, value: Any, levels: list[Level]) -> float:
    """A level may be given as text, in any letter case."""
    if levels == TRUTH_LEVELS and plain(value) in ANSWERS:
        return ANSWERS[plain(value)]
    for code, level in enumerate(levels):
        if plain(level) == plain(value) or (not isinstance(level, str) and level == _as_float(value)):
            return float(code)
    raise InputError(f"{name!r}: expected one of the levels {levels}, got {value!r}")


def _as_float(value: Any) -> float:
    try:
        return float(value)
    except (TypeError, ValueError, OverflowError):
        return np.nan


def columns_of(stream: Stream, cause: Hashable, outcome: Hashable) -> tuple[Panel, int, int]:
    """All rows, and the two columns in them. A clock that is no variable comes after the variables."""
    i, j = _column(stream, cause), stream.variables.index(variable_named(stream, outcome))
    name = stream.variables[j]
    if len(levels := stream.columns.levels.get(name, [])) > 2:
        has = f"{name!r} has {len(levels)}"
        raise InputError(f"an outcome is a number or has two levels, but {has}; `whatif` and `sample` take it")
    if i == j:
        raise InputError(f"{name!r} cannot be both the cause and the outcome")
    return _with_clock(stream, stream.findings.all_rows), i, j


def _has_clock(stream: Stream) -> bool:
    """Beside the variables."""
    return stream.columns.time is not None and stream.columns.time not in stream.variables


def _with_clock(stream: Stream, panel: Panel) -> Panel:
    """Dates count in days."""
    if not _has_clock(stream):
        return panel
    assert panel.timeline
    stamps = panel.timeline.stamps
    return panel.with_column(stamps.times / DAY if stamps.are_dates else stamps.times)


def _column(stream: Stream, asked: Hashable) -> int:
    if _has_clock(stream) and plain(asked) == plain(stream.columns.time) and asked not in stream.variables:
        return len(stream.variables)
    return stream.variables.index(variable_named(stream, asked))


def is_date(stream: Stream, column: int) -> bool:
    timeline = stream.findings.panel.timeline
    return column == len(stream.variables) and timeline is not None and timeline.stamps.are_dates


def compared(stream: Stream, cause: int, seen: Array, values: Any) -> Array | None:
    """The two values of the cause, or None for its mean slope. `seen` are those that it has beside the outcome."""
    name, seen = name_of(stream, cause), np.unique(seen)
    levels = stream.columns.levels.get(name)
    if values is None:
        if levels and len(seen) > 2:
            recorded = [levels[int(code)] for code in seen]
            raise InputError(f"{name!r} has the levels {recorded}; pass the two values to compare")
        return seen if len(seen) == 2 and not is_date(stream, cause) else None
    if isinstance(values, str | set | Mapping) or not hasattr(values, "__len__") or len(values) != 2:
        raise InputError(f"values: expected two values of {name!r}, got {values!r}")
    if is_date(stream, cause):
        raise InputError(f"values: {name!r} holds dates, so it has only its mean slope, for each day")
    pair = np.array([_code(name, own, levels) if levels else _number(name, own) for own in values])
    if abs(pair[1] - pair[0]) <= ROUNDING * np.ptp(seen):
        raise InputError(f"values: expected two different values of {name!r}, got {values!r}")
    if levels and not np.isin(pair, seen).all():
        raise InputError(f"values: no row has the outcome beside both of {values!r}")
    return pair


def held_equal(stream: Stream, adjust: Any, ends: tuple[int, int]) -> list[int]:
    """The columns that `adjust` names. Groups and episodes are held equal anyway, so they may be named too."""
    if not isinstance(adjust, Iterable) or isinstance(adjust, Mapping):
        raise InputError(f"adjust: expected a list of columns, got {adjust!r}")
    columns = stream.columns
    keys = [name for name, reason in columns.left_out.items() if reason == THE_EPISODES]
    labels = {plain(name) for name in (columns.units, *columns.groups, *keys) if name is not None}
    labels -= set(map(plain, stream.variables))

    names = [adjust] if isinstance(adjust, str) else adjust
    held = list(dict.fromkeys(_column(stream, name) for name in names if plain(name) not in labels))
    if twice := [name_of(stream, j) for j in held if j in ends]:
        raise InputError(f"adjust: {twice[0]!r} is the cause or the outcome, so it cannot be held equal")
    return held


def name_of(stream: Stream, column: int) -> Hashable:
    """The clock comes after the variables."""
    return stream.variables[column] if column < len(stream.variables) else stream.columns.time
