"""Find the line of names among a file's first lines."""

import re
from typing import NamedTuple

from continent.core.errors import InputError
from continent.data.limits import check_size

NUMBER = re.compile(r"\s*[-+−]?(\d[\d.,]*|[.,]\d+)([eE][-+]?\d+)?\s*")

Line = list[str]


class Header(NamedTuple):
    start: int  # how many lines come before the data
    names: list[str]
    titled: bool = False  # lines with text in them were passed over


def find_header(head: list[Line], skip_rows: int, has_names: bool | None) -> Header:
    """`has_names` is what the user said of the file, if anything."""
    lines = {k: line for k, line in enumerate(head) if k >= skip_rows and _filled(line)}
    if not lines:
        raise InputError("the file is empty")
    width = max(len(_filled(line)) for line in lines.values())
    if width < 2:
        raise InputError("found just one column; pass the separator with --sep, such as --sep ' '")
    check_size(0, width)

    top = min(lines)
    if has_names is False:
        count = max(map(len, lines.values()))
        return Header(top, [f"X{j + 1}" for j in range(count)])

    place = next(k for k, line in lines.items() if not _is_title(line, width))
    names = [cell.strip() for cell in lines[place]]
    start = place + 1
    if _holds_numbers(names) and not has_names and not _counts_from_zero(names):
        raise InputError(f"line {start} holds numbers, not names; pass --no-header, or --header if they are names")
    first_row = next((line for k, line in lines.items() if k > place), [])
    if any(first_row[len(names) :]):
        raise InputError(f"line {start} has fewer cells than the next; if it is a title, pass --skip-rows {start}")
    return Header(start, [name or f"Unnamed: {j}" for j, name in enumerate(names)], titled=place > top)


def _filled(line: Line) -> Line:
    return [cell for cell in line if cell.strip()]


def _is_title(line: Line, width: int) -> bool:
    """A title fills at most half of the cells. A full-length line with numbers is none, as it may be data with gaps."""
    is_sparse = 2 * len(_filled(line)) <= width
    may_be_data = _holds_numbers(line) and len(line) >= width
    return is_sparse and not may_be_data


def _holds_numbers(line: Line) -> bool:
    cells = _filled(line)
    numbers = [cell for cell in cells if NUMBER.fullmatch(cell)]
    return len(cells) > 1 and 2 * len(numbers) >= len(cells)


def _counts_from_zero(names: Line) -> bool:
    """These are the names that pandas gives to an array's columns."""
    given = _filled(names)
    return given == [str(j) for j in range(len(given))]
