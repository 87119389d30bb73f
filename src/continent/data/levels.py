"""Categorical variables: which columns are such, and their values as indices into a list of levels."""

import re
from collections import Counter
from typing import TypeAlias

import numpy as np
import pandas as pd

from continent.core.errors import InputError
from continent.core.network import Array
from continent.data.numbers import plain

Level: TypeAlias = str | bool | int | float

FEW_LEVELS = 20  # text with more is taken for names or free text, unless it is declared categorical
VALUES_PER_LEVEL = 4  # on average; with fewer, the values name rows and do not group them
MAX_LEVELS = 50  # over all episodes; each level costs parameters in every mechanism that it takes part in
MAX_SPELLINGS = 10 * MAX_LEVELS  # a column with more is not worth tidying to count its levels

TRUTH_LEVELS: list[Level] = [False, True]
ANSWERS = {"false": 0.0, "no": 0.0, "true": 1.0, "yes": 1.0}  # programs save one yes/no column in all these ways
NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d{1,2})?")

MONTH = (
    r"(jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?"
    r"|sep(t|tember)?|oct(ober)?|nov(ember)?|dec(ember)?)"
)
CALENDAR = re.compile(
    rf".*\d[-./ ]*{MONTH}\b.*|.*\b{MONTH}[-./ ]*\d.*"  # 31 Jan 2024, Jan-24
    r"|(19|20)\d\d([-/]\d\d?|[- ]?[qw]\d\d?)|\d\d?/(19|20)\d\d"  # 2024-01, 2024Q1, 01/2024
    r"|\d\d?:\d\d(:\d\d)?( ?[ap]m)?"  # 12:30
)


def holds_truths(column: pd.Series) -> bool:
    """True and False, as values or as text."""
    if column.dtype.kind in "iufc":
        return False
    spellings = set(_spellings(column))
    return bool(spellings) and spellings <= {"True", "False"}


def has_few_levels(column: pd.Series) -> bool:
    """Do its values put the rows into a few groups? Dates do not count as such."""
    spellings = _spellings(column)
    if len(spellings) > MAX_SPELLINGS:
        return False
    count = len(set(map(_key, spellings)))
    most = min(FEW_LEVELS, spellings.total() // VALUES_PER_LEVEL)
    are_dates = all(CALENDAR.fullmatch(plain(text)) for text in spellings)
    return 2 <= count <= most and not are_dates


def is_text(levels: list[Level]) -> bool:
    return any(isinstance(level, str) for level in levels)


def coded(column: pd.Series, known: list[Level]) -> tuple[Array, list[Level], list[str]]:
    """Each value's index among the levels, the levels as they now stand, and what to tell the user.

    New levels follow the known ones in sorted order, so no code ever changes, and none depends on the order of rows.
    """
    groups = _grouped(_spellings(column))
    known_keys = set(map(_key, known))
    new = [_level(spellings[0]) for key, spellings in groups.items() if key not in known_keys]
    new.sort(key=_rank)
    levels = [*known, *new]
    _check_levels(column, known, new, seen=len(groups))

    places = {_key(level): place for place, level in enumerate(levels)}
    codes = {text: places[key] for key, spellings in groups.items() for text in spellings}
    values = _text(column).map(codes).to_numpy(float, na_value=np.nan)

    alike = [spellings for spellings in groups.values() if len(spellings) > 1]
    notes = [f"column {column.name!r}: took {spellings} for one level" for spellings in alike]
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


def _text(column: pd.Series) -> pd.Series:
    return column.astype("string").str.strip()


def _spellings(column: pd.Series) -> Counter[str]:
    """How often each text occurs. A blank one is a gap."""
    counts = Counter(_text(column).value_counts().to_dict())
    del counts[""]
    return counts


def _grouped(spellings: Counter[str]) -> dict[str | float, list[str]]:
    """By level: its spellings, the commonest first."""
    groups: dict[str | float, list[str]] = {}
    for text in sorted(spellings, key=lambda text: (-spellings[text], text)):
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
