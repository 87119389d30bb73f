"""Variables and their values as a user names them, turned into columns and numbers."""

from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from continent.core.errors import InputError
from continent.core.network import Array
from continent.data.columns import find
from continent.data.levels import ANSWERS, TRUTH_LEVELS, Level
from continent.data.numbers import plain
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
