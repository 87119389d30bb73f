"""Find the line of names among a file's first lines."""

import re
from typing import NamedTuple

from continent.core.errors import InputError
from continent.data.limits import check_size
from continent.data.lines import Cells, Line

NUMBER = re.compile(r"\s*[-+−]?(\d[\d.,]*|[.,]\d+)([eE][-+]?\d+)?\s*")
COMMENT = "#"


class Header(NamedTuple):
    start: int  # how many lines come before the data
    names: list[str]
    titled: bool = False  # lines with text in them were passed over


def find_header(head: list[Line], has_names: bool | None, sep: str | None) -> Header:
    """`has_names` is what the user said of the file, if anything. A sheet has no `sep`."""
    if not head:
        raise InputError("the file is empty")
    lines = _without_comments(head, has_names)
    width = max(len(_filled(cells)) for _, cells in lines)
    if width < 2:
        advice = "; pass the separator with --sep, such as --sep ' '" if sep else ""
        raise InputError(f"found just one column{advice}")
    extent = max(len(cells) for _, cells in lines)
    check_size(0, width)
    if has_names is False:
        return Header(lines[0][0] - 1, [f"X{j + 1}" for j in range(extent)])

    place = next(k for k, (_, cells) in enumerate(lines) if not _is_title(cells, width))
    start, cells = lines[place]
    first_row = lines[place + 1][1] if lines[place + 1 :] else []
    names = _uncommented([cell.strip() for cell in cells], first_row, sep)
    if _holds_numbers(names) and not has_names and not _counts_from_zero(names):
        raise InputError(f"line {start} holds numbers, not names; pass --no-header, or --header if they are names")
    if not sep:  # a sheet's empty cells are not stored
        names += [""] * (extent - len(names))
    if _filled(first_row[len(names) :]):
        raise InputError(f"line {start} has fewer cells than the next; if it is a title, pass --skip-rows {start}")
    return Header(start, [name or f"Unnamed: {j}" for j, name in enumerate(names)], titled=start > head[0][0])


def _without_comments(head: list[Line], has_names: bool | None) -> list[Line]:
    """The last of the comments at the top may hold the names, as NumPy writes them, unless names follow it."""
    count = next((k for k, (_, cells) in enumerate(head) if not _is_comment(cells)), 0)
    if not count:
        return head
    following = [cells for _, cells in head[count : count + 2]]
    names_follow = not _has_number(following[0]) and _has_number(following[-1])
    return head[count:] if names_follow or has_names is False else head[count - 1 :]


def _is_comment(cells: Cells) -> bool:
    """A row of data may begin with #1 or #N/A."""
    return cells[0].startswith(COMMENT) and not _holds_numbers(cells[1:])


def _uncommented(names: Cells, first_row: Cells, sep: str | None) -> Cells:
    """A lone # may also be the name of a column that counts the rows."""
    if names[0] == COMMENT and sep == " " and len(names) > len(first_row):
        return names[1:]
    if sep and names[0].startswith(COMMENT + " ") and _holds_numbers(first_row):
        return [names[0].removeprefix(COMMENT).strip(), *names[1:]]
    return names


def _filled(cells: Cells) -> Cells:
    return [cell for cell in cells if cell.strip()]


def _is_title(cells: Cells, width: int) -> bool:
    """A title fills at most half of the cells. A full-length line with numbers is none, as it may be data with gaps."""
    is_sparse = 2 * len(_filled(cells)) <= width
    may_be_data = _holds_numbers(cells) and len(cells) >= width
    return is_sparse and not may_be_data


def _has_number(cells: Cells) -> bool:
    return any(map(NUMBER.fullmatch, cells))


def _holds_numbers(cells: Cells) -> bool:
    filled = _filled(cells)
    numbers = [cell for cell in filled if NUMBER.fullmatch(cell)]
    return len(filled) > 1 and 2 * len(numbers) >= len(filled)


def _counts_from_zero(names: Cells) -> bool:
    """These are the names that pandas gives to an array's columns."""
    given = _filled(names)
    return given == [str(j) for j in range(len(given))]
