"""Read one file. Its rows are indexed by their line in the file, so that errors can point at them."""

import csv
import lzma
import tarfile
import zlib
from collections.abc import Hashable
from pathlib import Path
from zipfile import BadZipFile

import numpy as np
import pandas as pd
from pandas.api import types

from continent.core.errors import InputError, notify
from continent.core.network import Array
from continent.data import margins
from continent.data.cells import doubtful_points, is_key, stray_fault, typed, with_gaps
from continent.data.grid import TEXT, grid
from continent.data.limits import MAX_GIB, check_size
from continent.data.lines import sheet_source, text_source
from continent.data.numbers import FAULTS
from continent.data.options import Reading
from continent.data.tables import with_numpy_types
from continent.data.wild import MISSING_ADVICE

__all__ = ["Reading", "read_table"]

PARQUET = (".parquet", ".pq")
WORKBOOKS = (".xlsx", ".xlsm")
NOT_READ = (".xls", ".xlsb", ".ods", ".numbers", ".sav", ".dta", ".rds", ".rda", ".feather", ".npy", ".npz", ".zst")
BADLY_PACKED = (BadZipFile, EOFError, zlib.error, lzma.LZMAError, tarfile.TarError)
UNREADABLE = (ValueError, LookupError, OSError, csv.Error, SyntaxError, NotImplementedError, *BADLY_PACKED)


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
    if path.suffix.lower() in NOT_READ:
        raise InputError(f"{path.suffix} files are not read; save it as CSV, xlsx or Parquet")
    size = path.stat().st_size
    if not size:
        raise InputError("the file is empty")
    if size > MAX_GIB * 2**30:
        raise InputError(f"the file is larger than the limit of {MAX_GIB} GiB")


def _cells(path: Path, how: Reading, notes: list[str]) -> tuple[pd.DataFrame, str | None]:
    """The file's cells, and the separator of a text file. Only Parquet has columns that are not text."""
    suffix = path.suffix.lower()
    if suffix in PARQUET:
        return _parquet(path), None
    opened = sheet_source if suffix in WORKBOOKS else text_source
    with opened(path, how) as source:
        return grid(source, how, notes), source.sep


def _parquet(path: Path) -> pd.DataFrame:
    from pyarrow.parquet import read_metadata

    metadata = read_metadata(path)
    check_size(metadata.num_rows, metadata.num_columns)
    frame = pd.read_parquet(path)
    index_is_data = any(frame.index.names) or frame.index.dtype.kind == "M"
    if index_is_data:
        frame = frame.reset_index(allow_duplicates=True)
    frame = with_numpy_types(frame).set_axis(range(1, len(frame) + 1)).rename(columns=str)
    for j in range(frame.shape[1]):
        column = frame.iloc[:, j]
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
    rows = margins.body(cells, values, notes)
    cells, values = cells.iloc[rows], values[rows]
    if sep == " ":
        _refuse_short_lines(written.iloc[:, -1].loc[cells.index])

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


def _refuse_short_lines(last_column: pd.Series) -> None:
    """Between blanks, an empty cell leaves no trace, and those to its right move over."""
    is_short = (last_column == "").to_numpy(bool)
    if is_short.any():
        advice = "write NA for a gap, and put quotes round a name that has a blank in it"
        raise InputError(f"line {last_column.index[is_short][0]} has fewer cells than the header; {advice}")
