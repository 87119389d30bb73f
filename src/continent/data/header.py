"""Find the line of names among a file's first lines."""

from continent.core.errors import InputError
from continent.data.limits import check_size
from continent.data.lines import Cells, Line
from continent.data.numbers import is_number


def find_header(head: list[Line], has_names: bool | None, sep: str | None) -> tuple[int, Cells]:
    """The last line before the data, and the names. `has_names` is what the user said. A sheet has no `sep`."""
    if not head:
        raise InputError("the file is empty")
    lines = _without_comments(head, has_names)
    width = max(len(_filled(cells)) for _, cells in lines)
    if width < 2:
        advice = '; pass the separator with --sep, such as --sep " "' if sep else ""
        raise InputError(f"found just one column{advice}")
    extent = max(len(cells) for _, cells in lines)
    check_size(0, width)
    if has_names is False:
        return lines[0][0] - 1, [f"X{j + 1}" for j in range(extent)]

    place = next(k for k, (_, cells) in enumerate(lines) if not _is_title(cells, width))
    start, cells = lines[place]
    first_row = lines[place + 1][1] if lines[place + 1 :] else []
    names = _uncommented([cell.strip() for cell in cells], first_row, sep)
    if not has_names and _may_be_data(names, first_row):
        raise InputError(f"line {start} holds numbers, not names; pass --no-header, or --header if they are names")
    if not sep:  # a sheet's empty cells are not stored
        names += [""] * (extent - len(names))
    if _filled(first_row[len(names) :]):
        raise InputError(f"line {start} has fewer cells than the next; if it is a title, pass --skip-rows {start}")
    return start, [name or f"Unnamed: {j}" for j, name in enumerate(names)]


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
    above_numbers = {is_number(name) for name, cell in zip(names, first_row) if name and is_number(cell)}
    return (_holds_numbers(names) or above_numbers == {True}) and given != [str(j) for j in range(len(given))]


def _holds_numbers(cells: Cells) -> bool:
    filled = _filled(cells)
    return len(filled) > 1 and 2 * sum(map(is_number, filled)) >= len(filled)


def _filled(cells: Cells) -> Cells:
    return [cell for cell in cells if cell.strip()]
