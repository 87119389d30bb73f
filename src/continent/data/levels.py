"""Categorical variables: their values as indices into a list of levels."""

import re
from collections import Counter
from typing import TypeAlias

import numpy as np
import pandas as pd

from continent.core.errors import InputError
from continent.core.network import Array, Indices
from continent.data.numbers import plain

Level: TypeAlias = str | bool | int | float

MAX_LEVELS = 50  # over all episodes; each level costs parameters in every mechanism that it takes part in

TRUTH_LEVELS: list[Level] = [False, True]
ANSWERS = {"false": 0.0, "no": 0.0, "true": 1.0, "yes": 1.0}  # programs save one yes/no column in all these ways
NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d{1,2})?")


def spellings(column: pd.Series) -> Counter[str]:
    """How often each text occurs. A blank one is a gap."""
    return _counted(*_factorised(column))


def count_levels(counts: Counter[str]) -> int:
    return len(set(map(_key, counts)))


def is_text(levels: list[Level]) -> bool:
    return any(isinstance(level, str) for level in levels)


def coded(column: pd.Series, known: list[Level]) -> tuple[Array, list[Level], list[str]]:
    """Each value's index among the levels, the levels as they now stand, and what to tell the user.

    New levels follow the known ones in sorted order, so no code ever changes, and none depends on the order of rows.
    """
    by_row, texts = _factorised(column)
    groups = _grouped(_counted(by_row, texts))
    known_keys = set(map(_key, known))
    new = [_level(own[0]) for key, own in groups.items() if key not in known_keys]
    new.sort(key=_rank)
    levels = [*known, *new]
    _check_levels(column, known, new, seen=len(groups))

    places = {_key(level): place for place, level in enumerate(levels)}
    codes = {text: places[key] for key, own in groups.items() for text in own}
    values = np.array([*(codes.get(text, np.nan) for text in texts), np.nan])[by_row]

    alike = [own for own in groups.values() if len(own) > 1]
    notes = [f"column {column.name!r}: took {own} for one level" for own in alike]
    if known and new:
        notes.append(f"column {column.name!r} has new levels: {new}")
    return values, levels, notes


def _check_levels(column: pd.Series, known: list[Level], new: list[Level], seen: int) -> None:
    count = len(known) + len(new)
    if count > MAX_LEVELS:
        advice = "join its rare levels, or fit without it"
        raise InputError(f"column {column.name!r} has {count:,} levels, past the limit of {MAX_LEVELS}; {advice}")
    were_words = bool(known) and all(isinstance(level, str) for level in known)
    are_numbers = 0 < seen == len(new) and not is_text(new)
    if were_words and are_numbers:
        raise InputError(f"column {column.name!r}: expected levels such as {known[0]!r}, got numbers such as {new[0]}")


def _factorised(column: pd.Series) -> tuple[Indices, list[str]]:
    """Each row's place among the distinct texts, or -1 for a gap."""
    by_row, distinct = pd.factorize(column.astype("string") if column.dtype == object else column)
    return by_row, [str(value).strip() for value in distinct]


def _counted(by_row: Indices, texts: list[str]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for text, count in zip(texts, np.bincount(by_row + 1)[1:].tolist()):
        counts[text] += count
    del counts[""]
    return counts


def _grouped(counts: Counter[str]) -> dict[str | float, list[str]]:
    """By level: its spellings, the commonest first."""
    groups: dict[str | float, list[str]] = {}
    for text in sorted(counts, key=lambda text: (-counts[text], text)):
        groups.setdefault(_key(text), []).append(text)
    return groups


def _key(level: Level) -> str | float:
    """What the spellings of one level share. As in the names of columns, letter case makes no difference."""
    text = plain(level)
    if NUMBER.fullmatch(text):
        return float(text)
    return ANSWERS.get(text, text)


def _level(text: str) -> Level:
    if not NUMBER.fullmatch(plain(text)):
        return text
    number = float(text)
    return int(number) if number.is_integer() else number


def _rank(level: Level) -> tuple[bool, str | float]:
    """Numbers come before words."""
    return (True, plain(level)) if isinstance(level, str) else (False, level)
