"""A text file or a sheet as numbered lines of cells, without the skipped and the blank ones."""

import bz2
import csv
import gzip
import lzma
import math
import warnings
from collections.abc import Iterator
from contextlib import suppress
from io import BytesIO, StringIO, TextIOWrapper
from itertools import chain, islice, zip_longest
from pathlib import Path
from typing import IO, Any
from zipfile import ZipFile

import numpy as np
import pyarrow as pa
from pyarrow.csv import ConvertOptions, ParseOptions, ReadOptions, read_csv

from continent.core.errors import InputError
from continent.core.work import watched
from continent.data.header import HEAD, Cells, Line, find_separator
from continent.data.limits import MAX_COLUMNS, MAX_GIB, MAX_LINE
from continent.data.numbers import is_number
from continent.data.options import Reading

BLOCK = 2**22  # characters at a time: few calls of Arrow, and little to split again if it declines them
CHUNK_CELLS = 200_000  # so many are Python's strings at a time; Arrow holds them in a fifth of the memory
UNCALCULATED = "=?"  # stands for a formula that has no stored value


def _only_member(path: Path, _mode: str) -> IO[bytes]:
    """Folders do not count, nor do the hidden files that a Mac adds."""
    archive = ZipFile(path)
    names = [name for name in archive.namelist() if not name.endswith("/") and not Path(name).name.startswith(".")]
    if len(names) != 1:
        raise InputError(f"expected one file in it, got {len(names)}; unpack it, and name the files")
    return archive.open(names[0])


def open_text(path: Path, encoding: str) -> IO[str]:
    packed: dict[str, Any] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open, ".zip": _only_member}
    return TextIOWrapper(packed.get(path.suffix.lower(), open)(path, "rb"), encoding)


class TextFile:
    """It is measured first, so that one that is too large is refused before it is kept."""

    def __init__(self, file: IO[str], size: int, how: Reading, notes: list[str]) -> None:
        self.file, self.notes = file, notes
        self.last = how.skip_rows  # the number of the last line that was taken
        self.joined: list[str] = []
        blocks = watched(self._pieces(BLOCK), "Measuring", math.ceil(size / BLOCK))
        counts = [block.count("\n") - block.count("\n\n") for block in blocks]
        self.rows, self.blocks = sum(counts), len(counts)
        self.sep = how.sep or find_separator(self._from_top(how.skip_rows, HEAD), how)
        self._from_top(how.skip_rows, 0)

    def _from_top(self, skipped: int, count: int) -> list[str]:
        self.file.seek(0)
        return list(islice(self._pieces(), skipped, skipped + count))

    def _pieces(self, least: int = 0) -> Iterator[str]:
        """The rest of the file, in pieces of whole lines that have at least so many characters."""
        size = 0
        while piece := self.file.read(least) + (end := self.file.readline(MAX_LINE)):
            size += len(piece)
            if len(end) == MAX_LINE or size > MAX_GIB * 2**30:
                raise InputError(f"it is past the limit of {MAX_GIB} GiB, or of {MAX_LINE:,} characters in a line")
            if "\0" in piece:  # UTF-16 read as UTF-8
                raise UnicodeError
            yield piece.replace("\ufeff", "").removesuffix("\n") + "\n"

    def lines(self, block: str = "") -> Iterator[Line]:
        """The rows that begin in a block that was just read, or else all that are left."""
        lines: Iterator[str] = chain(StringIO(block), self._pieces())
        if self.sep == " ":  # it stands for any run of blanks
            lines = (line.replace("\t", " ").strip() + "\n" for line in lines)
        reader = csv.reader(lines, delimiter=self.sep, skipinitialspace=self.sep != "\t")
        above, count = self.last, block.count("\n") or math.inf
        try:
            while reader.line_num < count and (cells := next(reader, None)) is not None:
                first, self.last = self.last + 1, above + reader.line_num
                if self.last > first and _swallows_rows(cells, self.sep):
                    raise InputError(f"line {first} opens a quote that takes in the rows below it; remove the quote")
                if "".join(cells).count("\n") > self.last - first:  # even its last line's end is in a cell
                    raise InputError(f"line {first} opens a quote that is never closed")
                if self.last > first:
                    self.joined.append(f"quotes join lines {first} to {self.last} into one row")
                if any(map(str.strip, cells)):
                    yield first, cells
        except csv.Error as error:
            raise InputError(f"line {self.last + 1}: {error}; is a quote never closed?") from None

    def tables(self, width: int) -> Iterator[pa.Table]:
        """The rest of the file, as `as_tables` gives it."""
        for block in watched(self._pieces(BLOCK), "Reading", self.blocks):
            table = self._regular(block, width)
            yield from [table] if table else as_tables(self.lines(block), width, self.sep, self.notes)
        if self.joined:
            more = f", and likewise in {len(self.joined) - 1:,} more" if self.joined[1:] else ""
            self.notes.append(self.joined[0] + more)

    def _regular(self, block: str, width: int) -> pa.Table | None:
        """Arrow splits a block if each line is one whole row. It knows no runs of blanks, nor a blank before quotes."""
        if self.sep == " " or ('"' in block and ' "' in block):
            return None
        names, count = list(map(str, range(width))), block.count("\n")
        text = (block + "\n").encode()  # the blank line is one more row, unless an open quote swallows it
        reading = ReadOptions(column_names=names, use_threads=False, block_size=len(text) + 1)
        as_text = ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False)
        with suppress(ValueError):
            parsing = ParseOptions(delimiter=self.sep, ignore_empty_lines=False)
            table = read_csv(pa.BufferReader(text), reading, parsing, as_text)
            if len(table) == count + 1:
                first, self.last = self.last + 1, self.last + count
                return table[:count].append_column(str(width), pa.array(np.arange(first, first + count)))
        return None


def _swallows_rows(cells: Cells, sep: str) -> bool:
    """Text in quotes may run over several lines. But then no two of them have a row's cells and a number."""
    lines = [line.split(sep) for line in sep.join(cells).split("\n")]
    return sum(len(line) >= len(cells) and any(map(is_number, line)) for line in lines) > 1


def as_tables(lines: Iterator[Line], width: int, sep: str | None, notes: list[str]) -> Iterator[pa.Table]:
    """Columns of text, and then one of the lines' numbers. A cell that its line lacks is null."""
    beside: list[Line] = []
    while chunk := list(islice(lines, CHUNK_CELLS // width)):
        beside = beside or [(number, cells) for number, cells in chunk if "".join(cells[width:]).strip()]
        if beside and sep:  # in a sheet, cells beside the table cannot have moved the others
            raise InputError(f"line {beside[0][0]} has {len(beside[0][1])} cells, but the header has {width}")
        numbers, rows = zip(*chunk)
        columns = chain(zip_longest(*rows), [[None] * len(rows)] * width)
        texts = [pa.array(column, pa.string()) for column in islice(columns, width)]
        yield pa.table([*texts, pa.array(numbers)], list(map(str, range(width + 1))))
    if beside:
        notes.append(f"left out the cells to the right of the table, from row {beside[0][0]} on")


def sheet_lines(path: Path, how: Reading, notes: list[str]) -> Iterator[Line]:
    """openpyxl gives either the stored values or the formulas, so a row with gaps is read both ways."""
    from openpyxl import load_workbook  # it is slow to import

    with warnings.catch_warnings(action="ignore"):  # they are about styles and other parts that are not used
        values, formulas = (load_workbook(BytesIO(path.read_bytes()), True, data_only=only) for only in (True, False))
    names = [sheet.title for sheet in values.worksheets]
    if not names:
        raise ValueError("found no sheet, as happens in the format Strict Open XML")
    name = how.sheet or min(names, key=lambda name: values[name].sheet_state != "visible")
    if name not in names:
        raise InputError(f"there is no sheet {name!r}; --sheet picks one of {names}")
    if names[1:] and not how.sheet:
        notes.append(f"read the sheet {name!r} only; --sheet picks one of {names}")
    count = values[name].max_row
    for book in (values, formulas):
        book[name].reset_dimensions()  # or every row is padded to the furthest cell that was ever touched
    written = enumerate(formulas[name], 1)
    for number, row in islice(enumerate(watched(values[name], "Reading", count), 1), how.skip_rows, None):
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
