"""Find the separator and the line of names among a file's first lines."""

import re
from collections import Counter
from typing import TypeAlias

from continent.core.errors import InputError
from continent.data.cells import GAPS
from continent.data.limits import check_size
from continent.data.numbers import is_number
from continent.data.options import Reading

HEAD = 50  # the header must be among so many lines that are not blank
SEPARATORS = "\t;|,"  # on a tie the earlier one wins, as a comma may also be a decimal mark
NO_SEPARATOR = "\x1f"  # for a file of one column: a character that text does not hold
ONE_NUMBER = re.compile(r"[-+−]?(\d*\.?\d+|\d+(\.\d{3})*,\d+)([eE][-+]?\d+)?")  # with either decimal mark
NO_NAME = re.compile(r"(?i)[\W\d]*(inf|infinity|none|nan?|null)?|.*\s[-+]?\d+[.,]\d+")  # but a value: <5, inf, ca. 0.5

Cells: TypeAlias = list[str]
Line: TypeAlias = tuple[int, Cells]  # with its number in the file, from 1


def find_separator(head: list[str], how: Reading) -> str:
    """The one that most lines hold equally often, outside quotes. Lines such as 52,9 below one name have none."""
    lines = [re.sub('"[^"]*"', "text", line) for line in head if line.strip()]
    numbers = [line for line in lines if ONE_NUMBER.fullmatch(line.strip())]
    if 2 * len(numbers) > len(lines):
        with_comma = next((line for line in numbers if "," in line), None)
        words = [line for line in lines[: lines.index(with_comma)] if line not in numbers] if with_comma else []
        if with_comma and not words and not how.decimal and how.header is False:
            options = "--decimal , if it is one number, or --sep , if it is two"
            raise InputError(f"the line {with_comma.strip()!r} can be read in two ways; pass {options}")
        if not with_comma or ("," not in words[-1] if words else how.decimal == ","):
            return NO_SEPARATOR
    counts = {sep: Counter(line.count(sep) for line in lines if sep in line) for sep in SEPARATORS}
    return max(counts, key=lambda sep: max(counts[sep].values(), default=0))


def find_header(head: list[Line], how: Reading, sep: str | None) -> tuple[int, Cells]:
    """The last line before the data, and the names. A sheet has no `sep`."""
    if not head:
        raise InputError("the file is empty")
    lines = _without_comments(head, how.header)
    width = max(len(_filled(cells)) for _, cells in lines)
    if width == 1 and sep and not how.thousands and 2 * sum(_may_be_several(cells) for _, cells in lines) > len(lines):
        raise InputError('found just one column; pass the separator with --sep, such as --sep " "')
    extent = max(len(cells) for _, cells in lines)
    check_size(0, width)
    if how.header is False:
        return lines[0][0] - 1, [f"X{j + 1}" for j in range(extent)]

    below_titles = (k for k, (_, cells) in enumerate(lines) if not _is_title(cells, width))
    place = next(below_titles) if width > 1 else _place_of_name(lines, how)
    start, cells = lines[place]
    first_row = lines[place + 1][1] if lines[place + 1 :] else []
    names = _uncommented([cell.strip() for cell in cells], first_row, sep)
    if not how.header and _may_be_data(names, first_row):
        raise InputError(f"line {start} holds numbers, not names; pass --no-header, or --header if they are names")
    if not sep:  # a sheet's empty cells are not stored
        names += [""] * (extent - len(names))
    if _filled(first_row[len(names) :]):
        raise InputError(f"line {start} has fewer cells than the next; if it is a title, pass --skip-rows {start}")
    return start, [name or f"Unnamed: {j}" for j, name in enumerate(names)]


def _may_be_several(cells: Cells) -> bool:
    text = "".join(cells).strip()
    return bool(re.search(r"[ \t,;:|]", text)) and not ONE_NUMBER.fullmatch(text)


def _place_of_name(lines: list[Line], how: Reading) -> int:
    """Titles are as wide as a single column's name. It is the last line of words above the numbers."""
    column, gaps = ["".join(cells).strip() for _, cells in lines], {*GAPS, *how.missing}
    numbers = [k for k, cell in enumerate(column) if is_number(cell)]
    above = column[: numbers[0]] if 2 * len(numbers) > sum(cell not in gaps for cell in column) else []
    return max((k for k, cell in enumerate(above) if cell not in gaps and not NO_NAME.fullmatch(cell)), default=0)


def _without_comments(head: list[Line], has_names: bool | None) -> list[Line]:
    """The last of the comments at the top may hold the names, as NumPy writes them, unless names follow it."""
    is_comment = [cells[0].startswith("#") and not _holds_numbers(cells[1:]) for _, cells in head]  # unlike #1 or #N/A
    count = next((k for k in range(len(head)) if not is_comment[k]), 0)
    names_follow = [any(map(is_number, cells)) for _, cells in head[count : count + 2]] == [False, True]
    return head[count:] if not count or names_follow or has_names is False else head[count - 1 :]


def _uncommented(names: Cells, first_row: Cells, sep: str | None) -> Cells:
    """A lone # may also be the name of a column that counts the rows."""
    if names[0] == "#" and sep == " " and len(names) > len(first_row):
        return names[1:]
    return [names[0].removeprefix("# ").strip(), *names[1:]] if sep and _holds_numbers(first_row) else names


def _is_title(cells: Cells, width: int) -> bool:
    """A title fills at most half of the cells. A full-length line with numbers is none, as it may be data with gaps."""
    return 2 * len(_filled(cells)) <= width and not (_holds_numbers(cells) and len(cells) >= width)


def _may_be_data(names: Cells, first_row: Cells) -> bool:
    """Half of them are numbers, or all that stand above numbers. But pandas calls an array's columns 0, 1, 2."""
    given = _filled(names)
    if len(given) == 1 and (is_number(given[0]) or given[0] in GAPS):
        return True
    above_numbers = {is_number(name) for name, cell in zip(names, first_row) if name and is_number(cell)}
    return (_holds_numbers(names) or above_numbers == {True}) and given != [str(j) for j in range(len(given))]


def _holds_numbers(cells: Cells) -> bool:
    filled = _filled(cells)
    return len(filled) > 1 and 2 * sum(map(is_number, filled)) >= len(filled)


def _filled(cells: Cells) -> Cells:
    return [cell for cell in cells if cell.strip()]
