"""Read one file. Its rows are indexed by their line in the file, so that errors can point at them."""

import re
from collections.abc import Hashable, Iterable
from itertools import chain, islice
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow.parquet import read_metadata

from continent.core.errors import InputError, notify
from continent.core.work import watched
from continent.data.cells import TEXT, doubtful_points, is_key, stray_fault, typed, with_decimal_mark, with_gaps
from continent.data.header import HEAD, Line, find_header
from continent.data.limits import MAX_GIB, check_size
from continent.data.lines import UNCALCULATED, TextFile, as_tables, open_text, sheet_lines
from continent.data.margins import data_rows
from continent.data.numbers import FAULTS
from continent.data.options import Reading
from continent.data.wild import MISSING_ADVICE

PARQUET = (".parquet", ".pq")
WORKBOOKS = (".xlsx", ".xlsm")
NULLABLE = {pa.bool_(): pd.BooleanDtype(), pa.int32(): pd.Int32Dtype(), pa.int64(): pd.Int64Dtype()}
NOT_READ = r"(?i)\.(xls|xlsb|ods|numbers|sav|dta|rds|rda|feather|npy|npz|zst|tgz|tar(\.\w+)?)$"


def read_table(path: Path, how: Reading) -> pd.DataFrame:
    notes: list[str] = []
    try:
        return _table(*_cells(path, how, notes), notes)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    finally:
        for note in notes:
            notify(f"{path}: {note}")


def _cells(path: Path, how: Reading, notes: list[str]) -> tuple[pd.DataFrame, Reading, str | None]:
    """The cells, the options that they imply, and a text file's separator. Only Parquet has cells that are not text."""
    suffix = path.suffix.lower()
    try:
        _check_file(path)
        if suffix in PARQUET:
            return _parquet(path, notes), how, None
        if suffix in WORKBOOKS:
            return _grid(sheet_lines(path, how, notes), None, how, notes), how, None
        with open_text(path, how.encoding) as file:
            text = TextFile(file, path.stat().st_size, how, notes)
            cells = _grid(text.lines(), text, how, notes)
    except InputError:
        raise
    except Exception as error:  # on a damaged file, the libraries raise errors of every kind
        if suffix in WORKBOOKS:
            advice = "open it in a spreadsheet program, and save it as CSV or as a plain Excel Workbook (.xlsx)"
            raise InputError(f"this workbook cannot be read ({error}); {advice}") from None
        if isinstance(error, UnicodeError) and suffix not in PARQUET:
            advice = "pass its --encoding, such as cp1252 or utf-16, or if it is no text, give it its proper suffix"
            raise InputError(f"not {how.encoding} text; {advice}") from None
        cause = str(error).strip().partition("\n")[0]
        raise InputError(f"it cannot be read: {cause}") from None
    return cells, with_decimal_mark(cells, how, text.sep, notes), text.sep


def _check_file(path: Path) -> None:
    if not path.is_file():
        raise InputError("this is a folder; name the files in it" if path.is_dir() else "there is no such file")
    if kind := re.search(NOT_READ, path.name):
        raise InputError(f"{kind[0]} files are not read; save it as CSV, xlsx or Parquet")
    if path.stat().st_size > MAX_GIB * 2**30:
        raise InputError(f"the file is larger than the limit of {MAX_GIB} GiB")


def _grid(lines: Iterable[Line], text: TextFile | None, how: Reading, notes: list[str]) -> pd.DataFrame:
    """The cells below the header, stripped. An empty one is "", and one that its line lacks is null."""
    head, sep = list(islice(lines, HEAD)), text.sep if text else None
    start, names = find_header(head, how, sep)
    if start > head[0][0]:
        notes.append(f"skipped the title, and took the rows from line {start + 1} on")
    check_size(text.rows - start if text else 0, len(names))
    body = chain((line for line in head if line[0] > start), [] if text else lines)
    tables, count = [], 0
    for table in chain(as_tables(body, len(names), sep, notes), text.tables(len(names)) if text else []):
        check_size(count := count + len(table), len(names))
        *columns, numbers = table.columns
        tables.append(pa.table([*map(pc.utf8_trim_whitespace, columns), numbers], table.column_names))
    if not tables:
        raise InputError("the file is empty below its header")
    *columns, numbers = pa.concat_tables(tables).columns
    frame = pd.DataFrame(dict(enumerate(map(pd.arrays.ArrowExtensionArray, columns))), numbers.to_numpy())
    return frame.set_axis(names, axis=1)


def _parquet(path: Path, notes: list[str]) -> pd.DataFrame:
    metadata = read_metadata(path)
    check_size(metadata.num_rows, metadata.num_columns)
    # In nanoseconds, Spark's dates of the year 9999 would wrap round to 1816.
    frame = pd.read_parquet(path, dtype_backend="pyarrow", coerce_int96_timestamp_unit="us")
    index_is_data = any(frame.index.names) or frame.index.dtype.kind == "M"
    frame = frame.reset_index(drop=not index_is_data, allow_duplicates=True).rename(columns=str)
    for j, (name, column) in enumerate(frame.items()):
        try:
            frame.isetitem(j, _from_arrow(pa.array(column)).array)
        except (ValueError, OverflowError, NotImplementedError) as error:
            frame.isetitem(j, np.full(len(frame), np.nan))
            notes.append(f"column {name!r} is taken to be empty, as Python cannot hold its values ({error})")
    return frame.set_axis(range(1, len(frame) + 1))


def _from_arrow(cells: pa.Array) -> pd.Series:
    column = cells.to_pandas(types_mapper=NULLABLE.get if cells.null_count else None)
    if column.dtype.kind == "M":
        column.max()  # this fails if its time zone puts it past the year 9999
    kind = pd.api.types.infer_dtype(column)
    if kind == "string":
        return column.astype("string").str.strip().astype(TEXT)
    return column.astype(float) if kind == "decimal" else column


def _table(written: pd.DataFrame, how: Reading, sep: str | None, notes: list[str]) -> pd.DataFrame:
    cells, values = written.copy(deep=False), np.empty(written.shape, order="F")
    for j, (_, column) in enumerate(watched(written.items(), "Reading columns", written.shape[1])):
        blanked, values[:, j] = with_gaps(column, how)
        cells.isetitem(j, blanked)
    if not (is_filled := cells.notna().any(axis=1).to_numpy()).all():
        cells, values = cells[is_filled], values[is_filled]
    if cells.empty:
        raise InputError("the file is empty below its header")
    if not (is_data := data_rows(cells, values, notes)).all():
        cells, values = cells[is_data], values[is_data]
    if sep and not written.columns[-1].startswith("Unnamed: "):
        _check_short_lines(written.iloc[:, -1].isna().loc[cells.index], sep, notes)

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


def _check_short_lines(is_short: pd.Series, sep: str, notes: list[str]) -> None:
    """Between blanks, an empty cell leaves no trace, and those to its right move over."""
    if is_short.any():
        short = f"line {is_short.idxmax()} has fewer cells than the header"
        if sep == " ":
            raise InputError(f"{short}; write NA for a gap, and put quotes round a name that has a blank in it")
        notes.append(f"{short}; such lines are taken to end in gaps")
