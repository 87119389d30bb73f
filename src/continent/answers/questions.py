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
from continent.data.numbers import plain
from continent.data.panel import Panel
from continent.data.stamps import DAY
from continent.stream.stream import Stream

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
    if asked not in stream.variables and asked in stream.columns.left_out:
        raise InputError(f"column {asked!r} is no variable of this model ({stream.columns.left_out[asked]})")
    return find(asked, stream.variables)


def _number(name: Hashable, value: Any) -> float:
    number = _as_float(value)
    if not np.isfinite(number):
        raise InputError(f"{name!r}: expected a finite number, got {value!r}")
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
    """All rows, and the two columns in them. The clock becomes one more if it is the cause, with dates in days."""
    panel, j = stream.findings.all_rows, stream.variables.index(variable_named(stream, outcome))
    if len(levels := stream.columns.levels.get(stream.variables[j], [])) > 2:
        has = f"{stream.variables[j]!r} has {len(levels)}"
        raise InputError(f"an outcome is a number or has two levels, but {has}; `whatif` and `sample` take it")
    if plain(cause) == plain(stream.columns.time) and plain(cause) not in map(plain, stream.variables):
        assert panel.timeline
        stamps = panel.timeline.stamps
        return panel.with_column(stamps.times / (DAY if stamps.are_dates else 1)), len(stream.variables), j
    i = stream.variables.index(variable_named(stream, cause))
    if i == j:
        raise InputError(f"{stream.variables[j]!r} cannot be both the cause and the outcome")
    return panel, i, j


def compared(stream: Stream, cause: int, seen: Array, values: Any) -> Array | None:
    """The two values of the cause, or None for its mean slope. `seen` are those that it has beside the outcome."""
    name, seen = [*stream.variables, stream.columns.time][cause], np.unique(seen)
    levels = stream.columns.levels.get(name)
    if values is None:
        if levels and len(seen) > 2:
            raise InputError(
                f"{name!r} has the levels {[levels[int(code)] for code in seen]}; pass the two values to compare"
            )
        return seen if len(seen) == 2 else None
    if isinstance(values, str | set | Mapping) or not hasattr(values, "__len__") or len(values) != 2:
        raise InputError(f"values: expected two values of {name!r}, got {values!r}")
    timeline = stream.findings.panel.timeline
    if cause == len(stream.variables) and timeline and timeline.stamps.are_dates:
        raise InputError(f"values: {name!r} holds dates, so it has only its mean slope, for each day")
    pair = np.array([_code(name, own, levels) if levels else _number(name, own) for own in values])
    if pair[0] == pair[1]:
        raise InputError(f"values: expected two different values of {name!r}, got {values!r}")
    if levels and not np.isin(pair, seen).all():
        raise InputError(f"values: no row has the outcome beside both of {values!r}")
    return pair


def held_equal(stream: Stream, adjust: Any, ends: tuple[int, int]) -> list[int]:
    """The groups and the time are held equal anyway, so they may be named too."""
    if not isinstance(adjust, Iterable) or isinstance(adjust, Mapping):
        raise InputError(f"adjust: expected a list of columns, got {adjust!r}")
    columns = stream.columns
    anyway = [
        columns.units,
        columns.time,
        *columns.groups,
        *(name for name, why in columns.left_out.items() if why == THE_EPISODES),
    ]
    anyway = list({*map(plain, anyway)} - {*map(plain, stream.variables)})
    names = [name for name in ([adjust] if isinstance(adjust, str) else adjust) if plain(name) not in anyway]
    held = list(dict.fromkeys(stream.variables.index(variable_named(stream, name)) for name in names))
    if twice := [stream.variables[j] for j in held if j in ends]:
        raise InputError(f"adjust: {twice[0]!r} is the cause or the outcome, so it cannot be held equal")
    return held
