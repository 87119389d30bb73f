"""Read one file with pandas. Its rows are indexed by their line in the file, so that errors can point at them."""

import csv
import re
import warnings
from collections import Counter
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import pandas as pd

from continent import episodes
from continent.errors import InputError, InputWarning

HEAD = 50  # the header must be among so many lines
MAX_BYTES = 4 * 2**30
NUMBER = re.compile(r"\s*[-+−]?(\d[\d.,]*|[.,]\d+)([eE][-+]?\d+)?\s*")
TOTAL = re.compile(r"\s*((grand )?totals?|sum|mean|average)\s*:?\s*", re.IGNORECASE)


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


def read_table(path: Path, how: Reading) -> pd.DataFrame:
    try:
        if not path.is_file():
            raise InputError("this is a folder; name the files in it" if path.is_dir() else "there is no such file")
        if not 0 < path.stat().st_size <= MAX_BYTES:
            raise InputError(
                "the file is larger than the limit of 4 GiB" if path.stat().st_size else "the file is empty"
            )
        read = {".parquet": _parquet, ".pq": _parquet, ".xlsx": _excel, ".xlsm": _excel}.get(path.suffix.lower(), _text)
        frame = read(path, how).dropna(how="all")
        episodes.check_size(*frame.shape)
    except UnicodeError:
        raise InputError(f"{path}: not {how.encoding} text; pass its --encoding, such as cp1252 or utf-16") from None
    except (ValueError, LookupError, OSError, csv.Error, BadZipFile, SyntaxError, pd.errors.ParserWarning) as error:
        raise InputError(f"{path}: {str(error).strip()}") from None
    if frame.empty:
        raise InputError(f"{path}: the file is empty below its header")
    for j, cell in enumerate(frame.iloc[-1]):
        if isinstance(cell, str) and TOTAL.fullmatch(cell) and (frame.iloc[:, j] == cell).sum() == 1:
            warnings.warn(f"{path}: left out the last row, as it is labelled {cell!r}", InputWarning, stacklevel=2)
            return frame.iloc[:-1]
    return frame


def _parquet(path: Path, how: Reading) -> pd.DataFrame:
    from pyarrow.parquet import read_metadata

    episodes.check_size(read_metadata(path).num_rows, read_metadata(path).num_columns)
    frame = pd.read_parquet(path)
    frame = (
        frame.reset_index(allow_duplicates=True) if any(frame.index.names) or frame.index.dtype.kind == "M" else frame
    )
    return frame.set_axis(range(1, len(frame) + 1)).rename(columns=str)


def _excel(path: Path, how: Reading) -> pd.DataFrame:
    with pd.ExcelFile(path, engine="openpyxl") as book:
        if not how.sheet and (others := book.sheet_names[1:]):
            warnings.warn(
                f"{path}: read the first sheet only; --sheet picks one of {others}", InputWarning, stacklevel=2
            )
        head = pd.read_excel(book, how.sheet or 0, header=None, dtype=str, nrows=how.skip_rows + HEAD, na_filter=False)
        start, names = _header(head.to_numpy().tolist(), path, how)
        return _named(pd.read_excel(book, how.sheet or 0, **_body(start, names, how)), start, names, Reading())


def _text(path: Path, how: Reading) -> pd.DataFrame:
    with path.open(encoding=how.encoding, newline="") as file:
        lines = list(islice(file, how.skip_rows + HEAD))
    if any("\0" in line for line in lines):
        raise UnicodeError
    sep = how.sep or max("\t;|,", key=lambda sep: _agreement(lines[how.skip_rows :], sep))
    head = [line.split() for line in lines] if sep == " " else list(csv.reader(lines, delimiter=sep))
    start, names = _header(head, path, how)
    dialect = {"sep": r"\s+" if sep == " " else sep, "encoding": how.encoding, "skipinitialspace": sep != "\t"}
    exact = {"skip_blank_lines": False, "low_memory": False}
    with warnings.catch_warnings(action="error", category=pd.errors.ParserWarning):
        frame = pd.read_csv(
            path, names=range(len(names)), index_col=False, **dialect, **exact, **_body(start, names, how)
        )
    return _named(frame, start, names, how)


def _agreement(lines: list[str], sep: str) -> int:
    """How many of the lines this separator cuts into the same number of cells."""
    return max(Counter(len(row) for row in csv.reader(lines, delimiter=sep) if row[1:]).values(), default=0)


def _header(head: list[list[str]], path: Path, how: Reading) -> tuple[int, list[str]]:
    """How many lines come before the data, and the columns' names."""
    filled = {k: [cell for cell in row if cell.strip()] for k, row in enumerate(head) if k >= how.skip_rows}
    filled = {k: cells for k, cells in filled.items() if cells}
    if not filled:
        raise InputError("the file is empty")
    if (width := max(map(len, filled.values()))) < 2:
        raise InputError("found just one column; pass the separator with --sep, such as --sep ' '")
    episodes.check_size(0, width)
    numeric = [k for k, cells in filled.items() if 2 * sum(bool(NUMBER.fullmatch(c)) for c in cells) >= len(cells) > 1]
    top = min(filled)
    if how.header is False:
        return top, [f"X{j + 1}" for j in range(max(len(head[k]) for k in filled))]
    # A title has fewer cells than the header. A sparse line with numbers below it is no title, as they may be data.
    line = next(k for k, cells in filled.items() if 2 * len(cells) > width or (k in numeric and len(head[k]) >= width))
    names = [cell.strip() for cell in head[line]]
    counted = [str(j) for j in range(len(filled[line]))] == [name for name in names if name]  # pandas' default names
    if line in numeric and not how.header and not counted:
        raise InputError(f"line {line + 1} holds numbers, not names; pass --no-header, or --header if they are names")
    below = [head[k] for k in filled if k > line][:1]
    if any(len(row) > len(names) and any(row[len(names) :]) for row in below):
        raise InputError(
            f"line {line + 1} has fewer cells than the next; if it is a title, pass --skip-rows {line + 1}"
        )
    if line > top:
        warnings.warn(f"{path}: took line {line + 1} as the header, and skipped the title", InputWarning, stacklevel=2)
    return line + 1, [name or f"Unnamed: {j}" for j, name in enumerate(names)]


def _body(start: int, names: list[str], how: Reading) -> dict[str, Any]:
    """Reading stops just past the limits. The column that splits the table may hold "NA" or "007"."""
    most = min(episodes.MAX_ROWS, episodes.MAX_CELLS // len(names)) + 1
    as_written = {j: _as_written for j, name in enumerate(names) if how.by and name.casefold() == how.by.casefold()}
    marks = {"decimal": how.decimal, "thousands": how.thousands}
    return {"header": None, "skiprows": start, "nrows": most, "converters": as_written, **marks}


def _as_written(cell: object) -> str:
    """The space keeps pandas from taking the text for a gap. Splitting strips it."""
    return "" if cell == "" else f" {cell}"


def _named(frame: pd.DataFrame, start: int, names: list[str], how: Reading) -> pd.DataFrame:
    episodes.check_size(*frame.shape)
    names = [*names, *(f"Unnamed: {j}" for j in range(len(names), frame.shape[1]))]
    frame = frame.reindex(columns=range(len(names))).set_axis(names, axis=1).replace({"": None})
    frame.index += start + 1
    frame.attrs["decimal"] = how.decimal
    return frame
