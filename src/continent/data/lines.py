"""A text file or a sheet as numbered lines of cells, without the skipped and the blank ones."""

import bz2
import csv
import gzip
import lzma
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from io import BytesIO, TextIOWrapper
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any, TypeAlias
from zipfile import ZipFile

from continent.core.errors import InputError, notify
from continent.data.limits import MAX_COLUMNS, MAX_GIB, MAX_LINE
from continent.data.numbers import is_number
from continent.data.options import Reading

HEAD = 50  # the header must be among so many lines that are not blank
SEPARATORS = "\t;|,"  # on a tie the earlier one wins, as a comma may also be a decimal mark
UNCALCULATED = "=?"  # stands for a formula that has no stored value

Cells: TypeAlias = list[str]
Line: TypeAlias = tuple[int, Cells]  # with its number in the file, from 1


def _only_member(path: Path, _mode: str) -> IO[bytes]:
    """Folders do not count, nor do the hidden files that a Mac adds."""
    archive = ZipFile(path)
    names = [name for name in archive.namelist() if not name.endswith("/") and not Path(name).name.startswith(".")]
    if len(names) != 1:
        raise InputError(f"expected one file in it, got {len(names)}; unpack it, and name the files")
    return archive.open(names[0])


OPENERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open, ".zip": _only_member}


def _text(path: Path, how: Reading) -> Iterator[str]:
    with TextIOWrapper(OPENERS.get(path.suffix.lower(), open)(path, "rb"), how.encoding) as file:
        size = 0
        while line := file.readline(MAX_LINE):
            size += len(line)
            if len(line) == MAX_LINE or size > MAX_GIB * 2**30:
                raise InputError(f"it is past the limit of {MAX_GIB} GiB, or of {MAX_LINE:,} characters in a line")
            if "\0" in line:  # UTF-16 read as UTF-8
                raise UnicodeError
            yield line.removeprefix("\ufeff")


def text_lines(path: Path, how: Reading, notes: list[str]) -> tuple[Iterator[Line], str, int]:
    """Also the separator, and their count, by which a file that is too large is refused before it is kept."""
    count = sum(not line.isspace() for line in _text(path, how))
    rest = islice(_text(path, how), how.skip_rows, None)
    head = list(islice(rest, HEAD))
    sep = how.sep or max(SEPARATORS, key=lambda sep: _agreement(head, sep))
    return _records(chain(head, rest), sep, how.skip_rows, notes), sep, count


def _agreement(lines: list[str], sep: str) -> int:
    """How many of the lines hold this separator equally often, outside quotes."""
    counts = [re.sub('"[^"]*"', "", line).count(sep) for line in lines]
    return max(Counter(filter(None, counts)).values(), default=0)


def _records(lines: Iterable[str], sep: str, skipped: int, notes: list[str]) -> Iterator[Line]:
    if sep == " ":  # it stands for any run of blanks
        lines = (line.replace("\t", " ").strip() + "\n" for line in lines)
    ended = chain(lines, ["\n"])  # this comes back as an empty record, unless an open quote swallows it
    reader = csv.reader(ended, delimiter=sep, skipinitialspace=sep != "\t")
    last, joined = skipped, []
    try:
        for cells in reader:
            first, last = last + 1, skipped + reader.line_num
            if last > first and _swallows_rows(cells, sep):
                raise InputError(f"line {first} opens a quote that takes in the rows below it; remove the quote")
            if last > first:
                joined.append(f"quotes join lines {first} to {last} into one row")
            if any(map(str.strip, cells)):
                yield first, cells
    except csv.Error as error:
        raise InputError(f"line {last + 1}: {error}; is a quote never closed?") from None
    if cells:
        raise InputError(f"line {first} opens a quote that is never closed")
    notes += [f"{joined[0]}, and likewise in {len(joined) - 1:,} more"] if joined[1:] else joined


def _swallows_rows(cells: Cells, sep: str) -> bool:
    """Text in quotes may run over several lines. But then no two of them have a row's cells and a number."""
    lines = [line.split(sep) for line in sep.join(cells).split("\n")]
    return sum(len(line) >= max(len(cells), 2) and any(map(is_number, line)) for line in lines) > 1


def sheet_lines(path: Path, how: Reading) -> Iterator[Line]:
    """openpyxl gives either the stored values or the formulas, so a row with gaps is read both ways."""
    from openpyxl import load_workbook  # it is slow to import

    values, formulas = (load_workbook(BytesIO(path.read_bytes()), True, data_only=only) for only in (True, False))
    names = [sheet.title for sheet in values.worksheets]
    name = how.sheet or min(names, key=lambda name: values[name].sheet_state != "visible")
    if name not in names:
        raise InputError(f"there is no sheet {name!r}; --sheet picks one of {names}")
    if names[1:] and not how.sheet:
        notify(f"{path}: read the sheet {name!r} only; --sheet picks one of {names}")
    for book in (values, formulas):
        book[name].reset_dimensions()  # or every row is padded to the furthest cell that was ever touched
    written = enumerate(formulas[name], 1)
    for number, row in islice(enumerate(values[name], 1), how.skip_rows, None):
        has_gaps = any(cell.value is None for cell in row)
        twin = next(twin for place, twin in written if place == number) if has_gaps else row
        cells = [_as_text(*pair, how.decimal_mark) for pair in zip(row, twin)]
        while cells and not cells[-1].strip():
            cells.pop()
        if len(cells) > MAX_COLUMNS:
            raise InputError(f"row {number} has a cell in column {len(cells):,}; the limit is {MAX_COLUMNS:,} columns")
        if cells:
            yield number, cells


def _as_text(stored: Any, written: Any, decimal_mark: str) -> str:
    """A number is spelt, with all its digits, as the sheet's text cells are said to be."""
    if isinstance(stored.value, float):
        return repr(stored.value).removesuffix(".0").replace(".", decimal_mark)
    if stored.value is None:  # a formula that gave an empty text is stored with the type of text
        return UNCALCULATED if (written.data_type, stored.data_type) == ("f", "n") else ""
    return str(stored.value)
