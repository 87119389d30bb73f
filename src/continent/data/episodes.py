"""From a table to an episode: a matrix of floats whose columns are the model's variables."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from continent.core.errors import InputError, notify
from continent.core.network import Array, Indices, Mask
from continent.data.clocks import ordered_rows, with_clock
from continent.data.collinear import collinear
from continent.data.columns import Columns, refuse_duplicates
from continent.data.digests import digest, released_digest
from continent.data.levels import coded
from continent.data.numbers import are_plain_numbers, numbers
from continent.data.stamps import Stamps
from continent.data.tables import Table, as_frame
from continent.data.wild import far_notes, may_be_wild, wild, wild_note

MIN_ROWS = 10  # fewer can show neither a mechanism nor a difference
NAMED_GAPS = 3  # the columns that a notice of gaps names

Wild = tuple[int, int, float, str]  # a column, how many wild values it has, and the first of them with its row


class TooFewRowsError(InputError):
    """The one refusal after which a caller may well go on with the next episode."""


@dataclass(frozen=True)
class Episode:
    """What a model remembers of an episode, beside its rows."""

    name: str
    rows: int
    dropped: int  # rows without any value; in the paper's loop, rows with any gap
    digest: str  # of its numbers, so that it is recognised under another name or format
    wild: tuple[Wild, ...] = ()
    released_digest: str = field(default="", compare=False, repr=False)  # only to compare with; it is not saved

    def repeats(self, earlier: "Episode") -> bool:
        return earlier.digest in (self.digest, self.released_digest)


class Read(NamedTuple):
    rows: Array  # by unit and time, where those are known
    record: Episode
    columns: Columns  # as they stand after this table
    stamps: Stamps | None


def read_episode(table: Table, name: str, columns: Columns, least: int = MIN_ROWS, mixed: bool = False) -> Read:
    """Errors and warnings give the name.

    Without `mixed`, the rows are complete and all numbers, and keep their order. With it, a gap is NaN, and a
    categorical variable holds indices into its `Columns.levels`.
    """
    try:
        whole = as_frame(table, columns.variables, columns.numeric)
        if len(whole) < least:  # before its columns are judged on so little
            raise TooFewRowsError(f"too few rows: expected at least {least}, got {len(whole)}")
        refuse_duplicates(whole.columns)
        notes: list[str] = []
        columns = with_clock(columns, whole, notes) if mixed and not columns.variables else columns
        columns, frame, remarks = columns.match(whole, mixed)
        notes += remarks
        rows, columns = _matrix(frame, columns, notes)
        digests = _digests(rows, mixed)
        if mixed:
            notes += _gap_notes(rows, frame.columns)
        far = _wild_values(rows, frame, columns, notes) if mixed else ()
        usable = _usable_rows(rows, frame.columns, least, mixed)
        if len(usable) < len(rows):
            rows, whole = rows[usable], whole.iloc[usable]
        order, stamps = (mixed and ordered_rows(whole, columns, rows, notes)) or (slice(None), None)
        rows = rows[order]
    except InputError as error:
        raise type(error)(f"{name}: {error}") from None

    dropped = len(frame) - len(rows)
    if dropped:
        why = "that have no value" if mixed else "for their gaps"
        notes.append(f"dropped {dropped:,} of {len(frame):,} rows {why}")
    if related := ", ".join(repr(columns.variables[j]) for j in collinear(rows)):
        notes.append(f"columns {related} are exactly collinear, so their edges are arbitrary; exclude one when you fit")
    for note in dict.fromkeys(notes):
        notify(f"{name}: {note}")
    return Read(rows, Episode(name, len(rows), dropped, digests[0], far, digests[1]), columns, stamps)


def _matrix(frame: pd.DataFrame, columns: Columns, notes: list[str]) -> tuple[Array, Columns]:
    """Also the columns with the levels that this frame brings. What to tell the user is added to the notes."""
    rows = np.empty(frame.shape)
    levels = dict(columns.levels)
    if not levels and are_plain_numbers(frame):
        return frame.to_numpy(float, copy=True), columns
    for j, variable in enumerate(columns.variables):
        if variable in levels:
            rows[:, j], levels[variable], remarks = coded(frame.iloc[:, j], levels[variable])
            notes += remarks
        else:
            rows[:, j] = numbers(frame.iloc[:, j])
    return rows, replace(columns, levels=levels)


def _digests(rows: Array, mixed: bool) -> tuple[str, str]:
    return digest(_without_gaps(rows, mixed)), released_digest(rows)


def _without_gaps(rows: Array, mixed: bool) -> Array:
    is_useless = _is_useless(rows, mixed)
    return rows[~is_useless] if is_useless.any() else rows


def _is_useless(rows: Array, mixed: bool) -> Mask:
    gaps = np.isnan(rows)
    return np.asarray(gaps.all(axis=1) if mixed else gaps.any(axis=1))


def _usable_rows(rows: Array, names: pd.Index, least: int, mixed: bool) -> Indices:
    usable = np.flatnonzero(~_is_useless(rows, mixed))
    if len(usable) >= least:
        return usable
    if mixed:
        raise TooFewRowsError(f"too few rows: expected at least {least} with a value, got {len(usable)}")
    gaps = np.isnan(rows).sum(axis=0)
    hint = f"; column {names[gaps.argmax()]!r} has the most gaps" if gaps.any() else ""
    raise TooFewRowsError(f"too few rows: expected at least {least} without gaps, got {len(usable)}{hint}")


def _gap_notes(rows: Array, names: pd.Index) -> list[str]:
    gaps = np.isnan(_without_gaps(rows, mixed=True))
    if not gaps.any():
        return []
    counts = gaps.sum(axis=0)
    worst = np.argsort(-counts, kind="stable")[:NAMED_GAPS]
    named = ", ".join(f"{names.tolist()[j]!r} ({counts[j]:,})" for j in worst if counts[j])
    return [f"{gaps.any(axis=1).sum():,} of {len(gaps):,} rows have gaps, and are kept; most gaps are in {named}"]


def _wild_values(rows: Array, frame: pd.DataFrame, columns: Columns, notes: list[str]) -> tuple[Wild, ...]:
    """What to tell the user is added to the notes."""
    found = []
    for j in np.flatnonzero(may_be_wild(rows)):
        if columns.variables[j] not in columns.levels:
            column, is_wild = frame.iloc[:, j], wild(rows[:, j])
            if is_wild.any():
                notes.append(wild_note(column, rows[:, j], is_wild))
                first = int(is_wild.argmax())
                found.append((int(j), int(is_wild.sum()), float(rows[first, j]), str(column.index[first])))
            notes += far_notes(column, np.where(is_wild, np.nan, rows[:, j]))
    return tuple(found)
