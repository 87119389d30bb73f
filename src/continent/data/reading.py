"""Read one file. Its rows are indexed by their line in the file, so that errors can point at them."""

import re
import zlib
from collections.abc import Hashable, Iterator
from itertools import chain, islice
from lzma import LZMAError
from pathlib import Path
from zipfile import BadZipFile

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pandas.api import types
from pyarrow.parquet import read_metadata

from continent.core.errors import InputError, notify
from continent.core.network import Array
from continent.data.cells import TEXT, doubtful_points, is_key, stray_fault, typed, with_gaps
from continent.data.header import find_header
from continent.data.limits import MAX_GIB, check_size
from continent.data.lines import HEAD, UNCALCULATED, Line, sheet_lines, text_lines
from continent.data.margins import data_rows
from continent.data.numbers import FAULTS
from continent.data.options import Reading
from continent.data.tables import with_numpy_types
from continent.data.wild import MISSING_ADVICE

PARQUET = (".parquet", ".pq")
WORKBOOKS = (".xlsx", ".xlsm")
NOT_READ = r"(?i)\.(xls|xlsb|ods|numbers|sav|dta|rds|rda|feather|npy|npz|zst|tgz|tar(\.\w+)?)$"
CHUNK_CELLS = 200_000  # so many are Python's strings at a time; Arrow holds them in a fifth of the memory
UNREADABLE = (ValueError, LookupError, OSError, SyntaxError, RuntimeError, EOFError, BadZipFile, zlib.error, LZMAError)


def read_table(path: Path, how: Reading) -> pd.DataFrame:
    notes: list[str] = []
    try:
        _check_file(path)
        cells, sep = _cells(path, how, notes)
        frame = _table(cells, how, sep, notes)
    except UnicodeError:
        raise InputError(f"{path}: not {how.encoding} text; pass its --encoding, such as cp1252 or utf-16") from None
    except UNREADABLE as error:
        raise InputError(f"{path}: {str(error).strip()}") from None
    for note in notes:
        notify(f"{path}: {note}")
    return frame


def _check_file(path: Path) -> None:
    if path.is_dir():
        raise InputError("this is a folder; name the files in it")
    if not path.is_file():
        raise InputError("there is no such file")
    if kind := re.search(NOT_READ, path.name):
        raise InputError(f"{kind[0]} files are not read; save it as CSV, xlsx or Parquet")
    if path.stat().st_size > MAX_GIB * 2**30:
        raise InputError(f"the file is larger than the limit of {MAX_GIB} GiB")


def _cells(path: Path, how: Reading, notes: list[str]) -> tuple[pd.DataFrame, str | None]:
    """The file's cells, and the separator of a text file. Only Parquet has columns that are not text."""
    suffix = path.suffix.lower()
    if suffix in PARQUET:
        return _parquet(path), None
    lines, sep, count = (sheet_lines(path, how), None, 0) if suffix in WORKBOOKS else text_lines(path, how, notes)
    head = list(islice(lines, HEAD))
    start, names = find_header(head, how.header, sep)
    if start > head[0][0]:
        notes.append(f"skipped the title, and took the rows from line {start + 1} on")
    check_size(count - start, len(names))
    body = chain((line for line in head if line[0] > start), lines)
    return _grid(body, len(names), sep, notes).set_axis(names, axis=1), sep


def _grid(lines: Iterator[Line], width: int, sep: str | None, notes: list[str]) -> pd.DataFrame:
    """The cells are stripped. An empty one is "", and one that its line lacks is null."""
    numbers, beside, chunks = [], [], []
    pending: list[str | None] = []
    for number, cells in lines:
        if len(cells) > width and any(map(str.strip, cells[width:])):
            if sep:  # in a sheet, cells beside the table cannot have moved the others
                raise InputError(f"line {number} has {len(cells)} cells, but the header has {width}")
            beside.append(number)
        numbers.append(number)
        pending += cells if len(cells) == width else [*cells, *[None] * width][:width]
        if len(pending) >= CHUNK_CELLS:
            check_size(len(numbers), width)
            chunks.append(_chunk(pending, width))
            pending = []
    if beside:
        notes.append(f"left out the cells to the right of the table, from row {beside[0]} on")
    table = pa.concat_tables([*chunks, _chunk(pending, width)])
    return table.to_pandas(types_mapper=pd.ArrowDtype).set_axis(numbers)


def _chunk(cells: list[str | None], width: int) -> pa.Table:
    stripped = pc.utf8_trim_whitespace(pa.array(cells, pa.string()))
    return pa.table({str(j): stripped.take(np.arange(j, len(cells), width)) for j in range(width)})


def _parquet(path: Path) -> pd.DataFrame:
    metadata = read_metadata(path)
    check_size(metadata.num_rows, metadata.num_columns)
    frame = pd.read_parquet(path)
    index_is_data = any(frame.index.names) or frame.index.dtype.kind == "M"
    if index_is_data:
        frame = frame.reset_index(allow_duplicates=True)
    frame = with_numpy_types(frame).set_axis(range(1, len(frame) + 1)).rename(columns=str)
    for j, (_, column) in enumerate(frame.items()):
        kind = types.infer_dtype(column)
        if kind == "string":
            frame.isetitem(j, column.astype("string").str.strip().astype(TEXT))
        elif kind == "decimal":
            frame.isetitem(j, column.astype(float))
    return frame


def _table(written: pd.DataFrame, how: Reading, sep: str | None, notes: list[str]) -> pd.DataFrame:
    cells, values = _with_gaps(written, how)
    if cells.empty:
        raise InputError("the file is empty below its header")
    if not (is_data := data_rows(cells, values, notes)).all():
        cells, values = cells[is_data], values[is_data]
    if sep and not written.columns[-1].startswith("Unnamed: "):
        _check_short_lines(written.iloc[:, -1].loc[cells.index], sep, notes)

    frame = cells.copy(deep=False)
    faults: dict[Hashable, str] = {}
    numeric = []
    for j, (name, column) in enumerate(cells.items()):
        if column.dtype != TEXT:
            continue
        converted = column.astype("string") if is_key(name, how) else typed(column, values[:, j])
        frame.isetitem(j, converted)
        if converted.dtype.kind in "if":
            numeric.append(column)
        elif len(rows := column.index[column.isin([UNCALCULATED])]):
            advice = "open the workbook in a spreadsheet program, and save it"
            raise InputError(f"column {name!r}, row {rows[0]}: its formulas have no stored values; {advice}")
        elif converted.dtype.kind != "b":
            faults[name] = stray_fault(column, values[:, j], how)
    if sep:
        faults |= doubtful_points(numeric, how, sep)
    frame.attrs = {FAULTS: faults, MISSING_ADVICE: "pass --missing"}
    return frame


def _with_gaps(written: pd.DataFrame, how: Reading) -> tuple[pd.DataFrame, Array]:
    """The rows that hold something, and their numbers."""
    cells = written.copy(deep=False)
    values = np.empty(written.shape, order="F")
    for j, (_, column) in enumerate(written.items()):
        blanked, values[:, j] = with_gaps(column, how)
        cells.isetitem(j, blanked)
    is_filled = cells.notna().any(axis=1).to_numpy()
    return (cells, values) if is_filled.all() else (cells[is_filled], values[is_filled])


def _check_short_lines(last_column: pd.Series, sep: str, notes: list[str]) -> None:
    """Between blanks, an empty cell leaves no trace, and those to its right move over."""
    if last_column.isna().any():
        short = f"line {last_column.isna().idxmax()} has fewer cells than the header"
        if sep == " ":
            raise InputError(f"{short}; write NA for a gap, and put quotes round a name that has a blank in it")
        notes.append(f"{short}; such lines are taken to end in gaps")
