"""From a table to an episode: a finite matrix whose columns are the model's variables."""

import hashlib
from dataclasses import dataclass

import numpy as np
import pandas as pd

from continent.core.errors import InputError, notify
from continent.core.network import Array, Indices, thinned, varies
from continent.data.columns import Columns
from continent.data.numbers import numbers
from continent.data.tables import Table, as_frame

MIN_ROWS = 10  # fewer can show neither a mechanism nor a difference
DIGEST_LENGTH = 32  # hexadecimal digits: 128 bits, so two episodes never share one by chance

COLLINEAR_ROWS = 5000  # an exact relation holds on any sample, so one of this size is enough
NO_VARIANCE = 1e-10  # an eigenvalue of the correlations below this is only rounding
PART_OF_IT = 1e-3  # a column with less weight in such an eigenvector has no part in the relation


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
        columns, frame, notes = columns.match(as_frame(table, columns.variables))
        rows = _complete_rows(frame, least)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None

    dropped = len(frame) - len(rows)
    if dropped:
        notes.append(f"dropped {dropped:,} of {len(frame):,} rows for their gaps")
    if collinear := ", ".join(repr(columns.variables[j]) for j in _collinear(rows)):
        notes.append(f"columns {collinear} are exactly collinear, so their edges are arbitrary; exclude one")
    for note in notes:
        notify(f"{name}: {note}")

    digest = hashlib.sha256(rows.data).hexdigest()[:DIGEST_LENGTH]
    return rows, Episode(name, len(rows), dropped, digest), columns


def _complete_rows(frame: pd.DataFrame, least: int) -> Array:
    rows = np.empty(frame.shape)
    for j in range(rows.shape[1]):
        rows[:, j] = numbers(frame.iloc[:, j])
    gaps = np.isnan(rows)
    hint = ""
    if gaps.any():
        rows = rows[~gaps.any(axis=1)]
        hint = f"; column {frame.columns[gaps.sum(axis=0).argmax()]!r} has the most gaps"
    if len(rows) < least:
        raise InputError(f"too few rows: expected at least {least} without gaps, got {len(rows)}{hint}")
    return rows


def _collinear(rows: Array) -> Indices:
    """The columns that are exact linear functions of others."""
    sample = thinned(rows, COLLINEAR_ROWS)
    varying = np.flatnonzero(varies(sample))
    if not 1 < len(varying) < len(sample) - 2:  # with too few rows, any columns are collinear
        return varying[:0]
    shifted = sample[:, varying] - sample[0, varying]
    correlations = np.corrcoef(shifted / np.ptp(shifted, axis=0), rowvar=False)
    variances, directions = np.linalg.eigh(correlations)
    relations = directions[:, variances < NO_VARIANCE]
    return varying[(np.abs(relations) > PART_OF_IT).any(axis=1)]
