"""Read one file with pandas. Its rows are indexed by their line in the file, so that errors can point at them."""

import csv
import re
import warnings
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import pandas as pd

from continent.core.errors import InputError, notify
from continent.data.header import Header, find_header
from continent.data.limits import MAX_CELLS, MAX_ROWS, check_size
from continent.data.marks import without_marks
from continent.data.numbers import DECIMAL_MARK, MARKS_ADVICE, STRAY_ADVICE
from continent.data.wild import MISSING_ADVICE

HEAD = 50  # the header must be among so many lines
MAX_GIB = 4  # about what the most cells that are allowed take as text
SEPARATORS = "\t;|,"  # on a tie the earlier one wins, as a comma may also be a decimal mark
TOTAL = re.compile(r"\s*((grand )?totals?|sum|mean|average)\s*:?\s*", re.IGNORECASE)
UNREADABLE = (ValueError, LookupError, OSError, csv.Error, BadZipFile, SyntaxError, pd.errors.ParserWarning)

# Before 3.1, pandas gets the last digit of many floats wrong unless asked not to. From 3.1 on, asking is deprecated.
PANDAS = tuple(int(part) for part in pd.__version__.split(".")[:2])
EXACT_FLOATS = {"float_precision": "round_trip"} if PANDAS < (3, 1) else {}


@dataclass(frozen=True)
class Reading:
    """How files are read and split: the command line's options of the same names."""

    sep: str | None = None
    decimal: str = "."
    thousands: str | None = None
    encoding: str = "utf-8-sig"
    skip_rows: int = 0
    header: bool | None = None
    sheet: str | None = None
    by: str | None = None
    per: str | None = None
    date_format: str | None = None
    missing: Sequence[str] = ()


def read_table(path: Path, how: Reading) -> pd.DataFrame:
    readers = {".parquet": _parquet, ".pq": _parquet, ".xlsx": _excel, ".xlsm": _excel}
    read = readers.get(path.suffix.lower(), _text)
    try:
        _check_file(path)
        frame = read(path, how).dropna(how="all")
        check_size(*frame.shape)
    except UnicodeError:
        raise InputError(f"{path}: not {how.encoding} text; pass its --encoding, such as cp1252 or utf-16") from None
    except UNREADABLE as error:
        raise InputError(f"{path}: {str(error).strip()}") from None
    if frame.empty:
        raise InputError(f"{path}: the file is empty below its header")
    frame.attrs[MARKS_ADVICE] = "pass --decimal , for decimal commas, or --thousands"
    frame.attrs[STRAY_ADVICE] = "mend it, name it with --missing, or pass the column to --exclude or --categorical"
    frame.attrs[MISSING_ADVICE] = "pass --missing"
    return without_marks(_without_total(frame, path), how.missing)


def _check_file(path: Path) -> None:
    if path.is_dir():
        raise InputError("this is a folder; name the files in it")
    if not path.is_file():
        raise InputError("there is no such file")
    size = path.stat().st_size
    if not size:
        raise InputError("the file is empty")
    if size > MAX_GIB * 2**30:
        raise InputError(f"the file is larger than the limit of {MAX_GIB} GiB")


def _without_total(frame: pd.DataFrame, path: Path) -> pd.DataFrame:
    for j, cell in enumerate(frame.iloc[-1]):
        is_label = isinstance(cell, str) and TOTAL.fullmatch(cell)
        if is_label and (frame.iloc[:, j] == cell).sum() == 1:
            notify(f"{path}: left out the last row, as it is labelled {cell!r}")
            return frame.iloc[:-1]
    return frame


def _parquet(path: Path, how: Reading) -> pd.DataFrame:
    from pyarrow.parquet import read_metadata

    metadata = read_metadata(path)
    check_size(metadata.num_rows, metadata.num_columns)
    frame = pd.read_parquet(path)
    index_is_data = any(frame.index.names) or frame.index.dtype.kind == "M"
    if index_is_data:
        frame = frame.reset_index(allow_duplicates=True)
    return frame.set_axis(range(1, len(frame) + 1)).rename(columns=str)


def _excel(path: Path, how: Reading) -> pd.DataFrame:
    sheet = how.sheet or 0
    with pd.ExcelFile(path, engine="openpyxl") as book:
        others = book.sheet_names[1:]
        if others and not how.sheet:
            notify(f"{path}: read the first sheet only; --sheet picks one of {others}")
        head = pd.read_excel(book, sheet, header=None, dtype=str, nrows=how.skip_rows + HEAD, na_filter=False)
        header = _header(head.to_numpy().tolist(), path, how)
        return _named(pd.read_excel(book, sheet, **_body(header, how)), header)


def _text(path: Path, how: Reading) -> pd.DataFrame:
    with path.open(encoding=how.encoding, newline="") as file:
        lines = list(islice(file, how.skip_rows + HEAD))
    if any("\0" in line for line in lines):  # UTF-16 read as UTF-8
        raise UnicodeError
    sep = how.sep or max(SEPARATORS, key=lambda sep: _agreement(lines[how.skip_rows :], sep))
    head = [line.split() for line in lines] if sep == " " else list(csv.reader(lines, delimiter=sep))
    header = _header(head, path, how)
    with warnings.catch_warnings(action="error", category=pd.errors.ParserWarning):
        body = pd.read_csv(
            path,
            sep=r"\s+" if sep == " " else sep,
            encoding=how.encoding,
            skipinitialspace=sep != "\t",
            names=range(len(header.names)),
            index_col=False,
            skip_blank_lines=False,  # so that rows keep their line numbers
            low_memory=False,  # so that a column has one type throughout
            **EXACT_FLOATS,
            **_body(header, how),
        )
    frame = _named(body, header)
    frame.attrs[DECIMAL_MARK] = how.decimal
    return frame


def _agreement(lines: list[str], sep: str) -> int:
    """How many of the lines this separator cuts into the same number of cells."""
    widths = Counter(len(cells) for cells in csv.reader(lines, delimiter=sep) if len(cells) > 1)
    return max(widths.values(), default=0)


def _header(head: list[list[str]], path: Path, how: Reading) -> Header:
    header = find_header(head, how.skip_rows, how.header)
    if header.titled:
        notify(f"{path}: took line {header.start} as the header, and skipped the title")
    return header


def _body(header: Header, how: Reading) -> dict[str, Any]:
    """Reading stops just past the limits. The column that splits the table may hold "NA" or "007"."""
    most_rows = min(MAX_ROWS, MAX_CELLS // len(header.names))
    splitting = [j for j, name in enumerate(header.names) if how.by and name.casefold() == how.by.casefold()]
    return {
        "header": None,
        "skiprows": header.start,
        "nrows": most_rows + 1,
        "converters": dict.fromkeys(splitting, _as_written),
        "decimal": how.decimal,
        "thousands": how.thousands,
    }


def _as_written(cell: object) -> str:
    """The space keeps pandas from taking the text for a gap. Splitting strips it."""
    return "" if cell == "" else f" {cell}"


def _named(body: pd.DataFrame, header: Header) -> pd.DataFrame:
    check_size(*body.shape)
    unnamed = [f"Unnamed: {j}" for j in range(len(header.names), body.shape[1])]
    names = [*header.names, *unnamed]
    frame = body.reindex(columns=range(len(names))).set_axis(names, axis=1)
    frame = frame.replace({"": None})
    frame.index += header.start + 1
    return frame
