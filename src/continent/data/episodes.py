"""From a table to its episodes: matrices of floats whose columns are the model's variables, with their stamps.

`read_episodes` is the whole way. The table passes each step once, however many episodes it holds.
"""

from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from continent.core.errors import InputError, notify
from continent.core.network import Array, Indices, Mask
from continent.core.work import watched
from continent.data.batches import Split
from continent.data.clocks import Clocks
from continent.data.collinear import SPARE_ROWS, collinear
from continent.data.columns import Columns, refuse_duplicates
from continent.data.digests import digest, released_digest, row_hashes
from continent.data.kinds import kind_of
from continent.data.levels import coded
from continent.data.numbers import numbers, plain_numbers
from continent.data.sorting import INDEPENDENT, sorting_of
from continent.data.stamps import Stamps
from continent.data.tables import Table, as_frame
from continent.data.wild import MISSING_ADVICE, far_notes, may_be_wild, wild, wild_note

MIN_ROWS = 10  # fewer can show neither a mechanism nor a difference
NAMED_GAPS = 3  # the columns that a notice of gaps names
THE_EPISODES = "it names the episodes"
NOT_TIME = "so their order is not taken for time; if it is, pass --series, or in Python series=True"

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
    sorted_by: int | None = None  # the variable by which its rows were sorted or grouped
    released_digest: str = field(default="", compare=False, repr=False)  # only to compare with; it is not saved


class Read(NamedTuple):
    rows: Array  # by unit and time, where those are known
    record: Episode
    columns: Columns  # as they stand after its table
    stamps: Stamps
    lines: Indices  # by row: where it stood in the table
    source: str  # how messages refer to it

    @property
    def places(self) -> Indices:
        """By row: where the user would look for it, from 0. That is by the clock, or else as in the table."""
        return np.argsort(np.lexsort([self.lines, self.stamps.times]))


def read_episodes(
    table: Table | Split,
    source: str,
    columns: Columns,
    least: int = MIN_ROWS,
    mixed: bool = False,
    series: bool | None = None,
) -> list[Read]:
    """Errors and notices name the source. `series` is the user's word on the order of the rows.

    Without `mixed`, the rows are complete and all numbers, and keep their order. With it, a gap is NaN, and a
    categorical variable holds indices into its `Columns.levels`.
    """
    is_first = not columns.variables
    with _about(source) as notes:
        split = _as_split(table, source, columns, least)
        clocks = Clocks(split.table, split.episode, notes)
        columns, frame = _variables(split, columns, clocks if mixed else None, notes)
        rows, columns = _matrix(frame, columns, notes)
        is_usable = _usable(rows, frame.columns, mixed, notes)
        if (is_first or len(rows) > SPARE_ROWS) and is_usable.any():
            notes += _collinear_notes(rows, columns)

        lines, stamps = clocks.stamped(columns if mixed else Columns(), rows)
        lines, stamps = lines[is_usable[lines]], stamps.at(is_usable[lines])
        gappiest = None if is_usable.all() else frame.columns[np.isnan(rows).sum(axis=0).argmax()]
        if not np.array_equal(lines, np.arange(len(rows))):  # a copy of millions of rows takes time
            rows = rows[lines]
        episode = split.episode[lines]
        sizes = np.bincount(episode, minlength=len(split.names))
        key = None
        if mixed and len(rows):
            stamps, key = _with_sorting(rows, episode, stamps)
        if key is not None and series is None:
            notes.append(f"the rows are sorted or grouped by {columns.variables[key]!r}, {NOT_TIME}")

    reads, hashes, ends = [], row_hashes(rows), np.cumsum(sizes)
    dropped = np.bincount(split.episode) - sizes
    keys = ", ".join(map(str, split.keys)) or "episode"
    for k, name in watched(enumerate(split.names), "Reading episodes", len(split.names)):
        own = slice(ends[k] - sizes[k], ends[k])
        where = f"{source}, {keys} {name}" if isinstance(table, Split) else source
        if sizes[k] < least:
            _too_few(where, least, sizes[k], gappiest if dropped[k] else None, mixed, split.skip_small)
            continue
        outliers = _wild_values(rows[own], frame, lines[own], columns, where) if mixed else ()
        as_given = rows[own][np.argsort(lines[own])] if columns.time or columns.units else rows[own]
        record = Episode(
            name,
            rows=int(sizes[k]),
            dropped=int(dropped[k]),
            digest=digest(hashes[own]),
            wild=outliers,
            sorted_by=key if stamps.sorting[own.start] else None,
            released_digest=released_digest(as_given),
        )
        reads.append(Read(rows[own], record, columns, stamps.at(own), lines[own], where))
    return reads


@contextmanager
def _about(source: str) -> Iterator[list[str]]:
    """Gives a list for notes. They are told at the end, unless the table is refused."""
    notes: list[str] = []
    try:
        yield notes
    except InputError as error:
        raise type(error)(f"{source}: {error}") from None
    for note in dict.fromkeys(notes):
        notify(f"{source}: {note}")


def _as_split(table: Table | Split, name: str, columns: Columns, least: int) -> Split:
    frame = as_frame(table.table if isinstance(table, Split) else table, columns.variables, columns.numeric)
    if len(frame) < least:  # before its columns are judged on so little
        raise TooFewRowsError(f"too few rows: expected at least {least}, got {len(frame)}")
    refuse_duplicates(frame.columns)
    return table._replace(table=frame) if isinstance(table, Split) else Split(frame, np.zeros(len(frame), int), [name])


def _variables(split: Split, columns: Columns, clocks: Clocks | None, notes: list[str]) -> tuple[Columns, pd.DataFrame]:
    """The columns as they stand after this table, and its variables. The paper's loop has no clocks."""
    frame = split.table.drop(columns=split.hidden) if split.hidden else split.table
    if columns.variables:
        return columns.matched(frame, notes)
    kinds = {name: kind_of(column) for name, column in frame.items()}
    if not split.hidden:
        columns = columns.without([key for key in split.keys if kinds.get(key) != "dates"], THE_EPISODES)
    columns = clocks.found(columns, kinds, split.keys) if clocks else columns
    columns = columns.first(kinds, clocks is not None, notes)
    return columns, frame[columns.variables]


def _matrix(frame: pd.DataFrame, columns: Columns, notes: list[str]) -> tuple[Array, Columns]:
    """The frame as floats, and the columns with the levels that it brings."""
    levels = dict(columns.levels)
    if not levels and (rows := plain_numbers(frame)) is not None:
        return rows, columns
    rows = np.empty(frame.shape, order="F")
    for j, (variable, (_, column)) in enumerate(zip(columns.variables, frame.items())):
        if variable in levels:
            rows[:, j], levels[variable], remarks = coded(column, levels[variable])
            notes += remarks
        else:
            rows[:, j] = numbers(column)
    return rows, replace(columns, levels=levels)


def _collinear_notes(rows: Array, columns: Columns) -> list[str]:
    related = ", ".join(repr(columns.variables[j]) for j in collinear(rows))
    advice = "exclude one when you fit"
    return [f"columns {related} are exactly collinear, so their edges are arbitrary; {advice}"] if related else []


def _usable(rows: Array, names: pd.Index, mixed: bool, notes: list[str]) -> Mask:
    gaps = np.isnan(rows)
    if not gaps.any():
        return np.ones(len(rows), dtype=bool)
    is_usable = ~np.asarray(gaps.all(axis=1) if mixed else gaps.any(axis=1))
    gaps = gaps[is_usable]
    counts = gaps.sum(axis=0)
    worst = np.argsort(-counts, kind="stable")[:NAMED_GAPS]
    if named := ", ".join(f"{names.tolist()[j]!r} ({counts[j]:,})" for j in worst if counts[j]):
        incomplete = gaps.any(axis=1).sum()
        notes.append(f"{incomplete:,} of {len(gaps):,} rows have gaps, and are kept; most gaps are in {named}")
    if dropped := len(rows) - len(gaps):
        notes.append(f"dropped {dropped:,} of {len(rows):,} rows {'that have no value' if mixed else 'for their gaps'}")
    return is_usable


def _with_sorting(rows: Array, episode: Indices, stamps: Stamps) -> tuple[Stamps, int | None]:
    """The stamps with their sorting, and the key. Without a clock or units, rows in groups are in no order either."""
    if stamps.groups.any() and np.isnan(stamps.times).all() and not stamps.units.any():
        return stamps._replace(sorting=np.full_like(stamps.sorting, INDEPENDENT)), None
    places = pd.factorize(episode)[0]
    verdicts, key = sorting_of(rows, places, stamps)
    return stamps._replace(sorting=verdicts[places]), key if verdicts.any() else None


def _too_few(source: str, least: int, count: int, gappiest: Hashable, mixed: bool, is_skipped: bool) -> None:
    """`gappiest` is None unless rows were dropped for their gaps."""
    which = "" if gappiest is None else " with a value" if mixed else " without gaps"
    hint = "" if gappiest is None or mixed else f"; column {gappiest!r} has the most gaps"
    message = f"{source}: too few rows: expected at least {least}{which}, got {count}{hint}"
    if not is_skipped:
        raise TooFewRowsError(message)
    notify(f"{message}; skipped it")


def _wild_values(rows: Array, frame: pd.DataFrame, lines: Indices, columns: Columns, source: str) -> tuple[Wild, ...]:
    found = []
    for j in np.flatnonzero(may_be_wild(rows)):
        if columns.variables[j] in columns.levels or len(pd.unique(rows[:, j])) <= 2:
            continue
        name, advice, is_wild = frame.columns.tolist()[j], frame.attrs.get(MISSING_ADVICE), wild(rows[:, j])
        notes = far_notes(name, advice, np.where(is_wild, np.nan, rows[:, j]))
        if is_wild.any():
            as_given = np.argsort(lines[is_wild])
            values, places = rows[is_wild, j][as_given], frame.index[lines[is_wild][as_given]]
            notes.insert(0, wild_note(name, advice, values, places))
            found.append((int(j), len(values), float(values[0]), str(places[0])))
        for note in notes:
            notify(f"{source}: {note}")
    return tuple(found)
