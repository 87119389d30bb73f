"""Which columns of a table are variables, and their values as numbers."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field, replace
from difflib import get_close_matches

import numpy as np
import pandas as pd
from pandas.api import types

from continent.errors import InputError
from continent.network import Array

MAX_VARIABLES = 300
MAX_VALUE = 1e100  # squares of larger values overflow
DATE = r"\d{1,4}([-./])\d{1,2}\1\d{1,4}\.?"
NEARLY_A_NUMBER = r"[<>≤≥~=$€£]*\s*[-+−]?[\d.,'’\s]*\d([eE][-+]?\d+)?\s*[%$€£]?"


@dataclass(frozen=True)
class Columns:
    """The first table fixes the variables. `only` and `exclude` are the user's choice."""

    only: list[Hashable] = field(default_factory=list)
    exclude: list[Hashable] = field(default_factory=list)
    variables: list[Hashable] = field(default_factory=list)
    left_out: dict[Hashable, str] = field(default_factory=dict)  # each with its reason

    def match(self, frame: pd.DataFrame) -> tuple["Columns", pd.DataFrame, list[str]]:
        """The columns as they now stand, the frame's variables in their order, and what to tell the user."""
        if len(twice := frame.columns[frame.columns.duplicated()]):
            places = " and ".join(str(k + 1) for k, name in enumerate(frame.columns) if name == twice[0])
            raise InputError(f"duplicate name: columns {places} are all called {twice[0]!r}")
        wanted = [find(name, frame.columns) for name in self.variables or self.only]
        if len(set(wanted)) < len(wanted):
            raise InputError(f"two of the variables {self.variables or self.only} name the same column")
        excluded = {find(name, frame.columns) for name in self.exclude} if not self.variables else set()
        known = {_plain(name) for name in (*self.exclude, *self.left_out)} if self.variables else set()
        rest = (
            []
            if self.only
            else [name for name in frame if name not in {*wanted, *excluded} and _plain(name) not in known]
        )
        reasons = {name: _no_variable(frame[name]) for name in rest}
        new = [name for name, reason in reasons.items() if not reason]
        if self.variables and new:
            raise InputError(
                f"column {new[0]!r} is missing from the earlier episodes; exclude it, or choose the columns"
            )
        chosen = [name for name in [*wanted, *new] if name not in excluded]
        if not 2 <= len(chosen) <= MAX_VARIABLES:
            raise InputError(f"expected from 2 to the limit of {MAX_VARIABLES} numeric columns, got {len(chosen)}")
        left_out = {name: reason for name, reason in reasons.items() if reason}
        notes = [f"left out column {name!r} ({reason})" for name, reason in left_out.items()]
        return (
            replace(self, variables=self.variables or chosen, left_out=self.left_out | left_out),
            frame[chosen],
            notes,
        )


def find(name: Hashable, names: Iterable[Hashable]) -> Hashable:
    """The column of this name, or else the only one that differs from it just in letter case and outer spaces."""
    names = list(names)
    found = [own for own in names if own == name] or [own for own in names if _plain(own) == _plain(name)]
    if len(found) != 1:
        close = get_close_matches(str(name), [str(own) for own in names], 1)
        raise InputError(f"column {name!r} is missing" + (f" (there is a column {close[0]!r})" if close else ""))
    return found[0]


def _plain(name: Hashable) -> str:
    return str(name).strip().casefold()


def _no_variable(column: pd.Series) -> str:
    """Why a column is no variable, or nothing if it is one. A single number makes it one, so that strays are seen."""
    values, name = column.dropna(), _plain(column.name)
    if values.empty:
        return "empty"
    if column.dtype.kind in "mM":
        return "dates"
    if not types.is_numeric_dtype(column):
        text = pd.Series(values.unique()).astype(str).str.strip()
        dates = text.str.fullmatch(DATE) | text.str.match(DATE + "[ T]")
        if dates.all():
            return "dates"
        numeric = pd.to_numeric(text, errors="coerce").notna() | text.str.fullmatch(NEARLY_A_NUMBER) & ~dates
        return "" if numeric.any() or text.isin(["True", "False"]).all() else "text"
    if not isinstance(column.name, str) or column.dtype.kind in "bc":
        return ""
    whole = bool((values % 1 == 0).all())
    if name in ("date", "datetime", "timestamp") or (whole and _spell_dates(values)):
        return "dates"
    unnamed = name in ("", "index", "level_0", "id", "row", "#") or name.startswith("unnamed: ")
    return "a row index" if whole and ((unnamed and values.is_unique) or (values.diff().iloc[1:] == 1).all()) else ""


def _spell_dates(values: pd.Series) -> bool:
    """Numbers such as 20240131."""
    if not values.between(19000101, 21001231).all():
        return False
    return bool(pd.to_datetime(values.astype(int).astype(str), format="%Y%m%d", errors="coerce").notna().all())


def numbers(column: pd.Series) -> Array:
    """A gap becomes NaN. Anything else that is not a finite number is refused."""
    if column.dtype.kind in "mMc":
        raise InputError(f"column {column.name!r}: expected real numbers, got {column.dtype}")
    if not types.is_numeric_dtype(column):
        text = column.astype("string").str.strip().replace({"": pd.NA, "True": "1", "False": "0"})
        if column.attrs.get("decimal") == ",":
            text = text.str.translate(str.maketrans(",.", ".,"))
        text = text.str.replace("−", "-")
        stray = (pd.to_numeric(text, errors="coerce").isna() & text.notna()).to_numpy(bool)
        marks = text[stray].head(1).str.fullmatch(r"[-+]?[\d.,'’\s]*\d([eE][-+]?\d+)?").any()
        fix = (
            "pass --decimal , for decimal commas, or --thousands"
            if marks
            else "mend it, blank it, or exclude the column"
        )
        _refuse(column, stray, f"is not a number; {fix}")
        column = text.astype("Float64")
    values = column.to_numpy(float, na_value=np.nan)
    _refuse(column, np.isinf(values), "is infinite")
    _refuse(column, np.abs(values) > MAX_VALUE, f"is past the limit of {MAX_VALUE:g}")
    return values


def _refuse(column: pd.Series, bad: np.typing.NDArray[np.bool_], why: str) -> None:
    if bad.any():
        row = int(bad.argmax())
        raise InputError(f"column {column.name!r}, row {column.index[row]}: {str(column.iloc[row])!r} {why}")
