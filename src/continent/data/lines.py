"""A text file or a sheet as lines of cells. The header and the body come from the same pass of one reader."""

import csv
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import IO, NamedTuple, TypeAlias

from pandas.io.common import get_handle

from continent.core.errors import InputError, notify
from continent.data.limits import MAX_COLUMNS, MAX_GIB, MAX_LINE, MAX_ROWS, check_size
from continent.data.options import Reading

HEAD = 50  # the header must be among so many lines that are not blank
SEPARATORS = "\t;|,"  # on a tie the earlier one wins, as a comma may also be a decimal mark

Cells: TypeAlias = list[str]
Line: TypeAlias = tuple[int, Cells]  # with its number in the file, from 1


class Source(NamedTuple):
    lines: Iterator[Line]  # without the skipped and the blank ones
    sep: str | None = None  # a sheet has none
    length: int = 0  # its lines, if they can be counted without keeping them


@contextmanager
def text_source(path: Path, how: Reading) -> Iterator[Source]:
    with _opened(path, how) as file:
        length = _count_lines(file)
    with _opened(path, how) as file:
        rest = islice(file, how.skip_rows, None)
        head = list(islice(rest, HEAD))
        sep = how.sep or max(SEPARATORS, key=lambda sep: _agreement(head, sep))
        yield Source(_records(chain(head, rest), sep, how.skip_rows), sep, length)


@contextmanager
def _opened(path: Path, how: Reading) -> Iterator[IO[str]]:
    """As pandas opens files, so a name that ends in .gz, .bz2, .xz or .zip is unpacked on the way."""
    with get_handle(path, "r", encoding=how.encoding, compression="infer") as handles:
        yield handles.handle


def _count_lines(file: IO[str]) -> int:
    """Those that are not blank. It keeps none, so a file that is too large is refused at no cost in memory."""
    count = size = 0
    while line := file.readline(MAX_LINE):
        if "\0" in line:  # UTF-16 read as UTF-8
            raise UnicodeError
        count += not line.isspace()
        size += len(line)
        if len(line) == MAX_LINE:
            raise InputError(f"a line is longer than the limit of {MAX_LINE:,} characters")
        if size > MAX_GIB * 2**30:
            raise InputError(f"unpacked, the file is larger than the limit of {MAX_GIB} GiB")
        if count > MAX_ROWS + HEAD:
            check_size(count, 1)
    return count


def _agreement(lines: list[str], sep: str) -> int:
    """How many of the lines this separator cuts into the same number of cells."""
    widths = Counter(len(cells) for cells in csv.reader(lines, delimiter=sep) if len(cells) > 1)
    return max(widths.values(), default=0)


def _records(lines: Iterator[str], sep: str, skipped: int) -> Iterator[Line]:
    if sep == " ":  # it stands for any run of blanks
        lines = (line.replace("\t", " ").strip() for line in lines)
    ended = chain(lines, ["\n"])  # this comes back as an empty record, unless an open quote swallows it
    reader = csv.reader(ended, delimiter=sep, skipinitialspace=sep != "\t")
    number = following = skipped + 1
    cells: Cells = []
    try:
        for cells in reader:
            number, following = following, skipped + reader.line_num + 1
            if any(map(str.strip, cells)):
                yield number, cells
    except csv.Error as error:
        raise InputError(f"line {following}: {error}; is a quote never closed?") from None
    if cells:
        raise InputError(f"line {number} opens a quote that is never closed")


@contextmanager
def sheet_source(path: Path, how: Reading) -> Iterator[Source]:
    from openpyxl import load_workbook

    with path.open("rb") as file, closing(load_workbook(file, read_only=True, data_only=True)) as book:
        names = [sheet.title for sheet in book.worksheets]
        if how.sheet and how.sheet not in names:
            raise InputError(f"there is no sheet {how.sheet!r}; --sheet picks one of {names}")
        if names[1:] and not how.sheet:
            notify(f"{path}: read the first sheet only; --sheet picks one of {names[1:]}")
        sheet = book[how.sheet or names[0]]
        sheet.reset_dimensions()  # or every row is padded to the furthest cell that was ever touched
        yield Source(_sheet_lines(sheet.iter_rows(values_only=True), how))


def _sheet_lines(rows: Iterator[tuple[object, ...]], how: Reading) -> Iterator[Line]:
    mark = how.decimal_mark
    for number, row in islice(enumerate(rows, 1), how.skip_rows, None):
        cells = [_as_text(value, mark) for value in row]
        while cells and not cells[-1].strip():
            cells.pop()
        if len(cells) > MAX_COLUMNS:
            raise InputError(f"row {number} has a cell in column {len(cells):,}; the limit is {MAX_COLUMNS:,} columns")
        if cells:
            yield number, cells


def _as_text(value: object, decimal_mark: str) -> str:
    """A number is spelt, with all its digits, as the sheet's text cells are said to be."""
    if isinstance(value, float):
        return repr(value).removesuffix(".0").replace(".", decimal_mark)
    return "" if value is None else str(value)
