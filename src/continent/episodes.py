"""From a table to an episode: a finite matrix whose columns are the model's variables."""

import hashlib
import warnings
from collections.abc import Hashable
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from continent.columns import Columns, numbers
from continent.errors import InputError, InputWarning
from continent.network import Array, varies

Table: TypeAlias = pd.DataFrame | ArrayLike

MIN_ROWS = 10
MAX_ROWS = 10_000_000
MAX_COLUMNS = 2000  # of a table; `columns.MAX_VARIABLES` of them may be variables
MAX_CELLS = 200_000_000


@dataclass(frozen=True)
class Episode:
    """What a model remembers of an episode, beside its rows."""

    name: str
    rows: int
    dropped: int  # rows with gaps
    digest: str  # of its numbers, so that it is recognised under another name or format


def read_episode(table: Table, name: str, columns: Columns, least: int = MIN_ROWS) -> tuple[Array, Episode, Columns]:
    """The rows, their record, and the columns as they stand after this table. Errors and warnings give the name."""
    try:
        frame = _frame(table, columns.variables)
        columns, chosen, notes = columns.match(frame)
        rows = np.empty(chosen.shape)
        for j in range(rows.shape[1]):
            rows[:, j] = numbers(chosen.iloc[:, j])
        gaps = np.isnan(rows)
        if dropped := int(gaps.any(axis=1).sum()):
            rows = rows[~gaps.any(axis=1)]
            notes.append(f"dropped {dropped:,} of {len(gaps):,} rows for their gaps")
        if len(rows) < least:
            worst = f"; column {chosen.columns[gaps.sum(axis=0).argmax()]!r} has the most gaps" if dropped else ""
            raise InputError(f"too few rows: expected at least {least} without gaps, got {len(rows)}{worst}")
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    for note in [*notes, *_collinear(rows, columns.variables)]:
        warnings.warn(f"{name}: {note}", InputWarning, stacklevel=3)
    return rows, Episode(name, len(rows), dropped, hashlib.sha256(rows.data).hexdigest()[:32]), columns


def check_size(rows: int, columns: int) -> None:
    for count, limit, what in (
        (columns, MAX_COLUMNS, "columns"),
        (rows, MAX_ROWS, "rows"),
        (rows * columns, MAX_CELLS, "cells"),
    ):
        if count > limit:
            raise InputError(f"too many {what}: the limit is {limit:,}")


def _frame(table: Table, variables: list[Hashable]) -> pd.DataFrame:
    """An array has no names, so its columns are taken in the model's order."""
    if not isinstance(table, pd.DataFrame):
        try:
            array = (
                np.ma.filled(table.astype(float), np.nan) if isinstance(table, np.ma.MaskedArray) else np.asarray(table)
            )
        except ValueError:
            raise InputError("expected a table, got rows of different lengths") from None
        if array.ndim != 2:
            raise InputError(f"expected a DataFrame or an array of rows by columns, got the shape {array.shape}")
        check_size(*array.shape)
        if variables and array.shape[1] != len(variables):
            raise InputError(f"expected {len(variables)} columns, got {array.shape[1]}")
        table = pd.DataFrame(array, columns=variables or None, copy=False)
    check_size(*table.shape)
    if table.empty:
        raise InputError("it is empty: expected rows of numbers")
    return table


def _collinear(rows: Array, variables: list[Hashable]) -> list[str]:
    sample = rows[:: -(-len(rows) // 5000)]
    varying = np.flatnonzero(varies(sample))
    if not 1 < len(varying) < len(sample) - 2:
        return []
    sample = sample[:, varying] - sample[0, varying]
    values, vectors = np.linalg.eigh(np.corrcoef(sample / np.ptp(sample, axis=0), rowvar=False))
    names = [repr(variables[j]) for j in varying[(np.abs(vectors[:, values < 1e-10]) > 1e-3).any(axis=1)]]
    return (
        [f"columns {', '.join(names)} are exactly collinear, so their edges are arbitrary; exclude one"]
        if names
        else []
    )
