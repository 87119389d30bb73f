"""Lines of cells as a frame of text, under the header's names and indexed by line."""

from collections.abc import Iterator
from itertools import chain, islice

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from continent.core.errors import InputError
from continent.data.header import find_header
from continent.data.limits import check_size
from continent.data.lines import HEAD, Cells, Line, Source
from continent.data.options import Reading

CHUNK_CELLS = 200_000  # so many are Python's strings at a time; Arrow holds them in a fifth of the memory
TEXT = pd.ArrowDtype(pa.string())


def grid(source: Source, how: Reading, notes: list[str]) -> pd.DataFrame:
    """The cells are stripped, and an empty one is "". What to tell the user is added to the notes."""
    head = list(islice(source.lines, HEAD))
    header = find_header(head, how.header, source.sep)
    if header.titled:
        notes.append(f"took line {header.start} as the header, and skipped the title")
    width = len(header.names)
    check_size(source.length - header.start, width)

    first = [line for line in head if line[0] > header.start]
    lines = _fitted(chain(first, source.lines), width, source.sep, notes)
    numbers: list[int] = []
    parts: list[list[pa.Array]] = [[] for _ in range(width)]
    while cells := _next_cells(lines, CHUNK_CELLS // width, numbers):
        check_size(len(numbers), width)
        chunk = pc.utf8_trim_whitespace(pa.array(cells, pa.string()))
        for j, part in enumerate(parts):
            part.append(chunk.take(np.arange(j, len(chunk), width)))

    columns = {j: pd.arrays.ArrowExtensionArray(pa.chunked_array(part, pa.string())) for j, part in enumerate(parts)}
    return pd.DataFrame(columns, index=numbers, copy=False).set_axis(header.names, axis=1)


def _next_cells(lines: Iterator[Line], count: int, numbers: list[int]) -> Cells:
    """Those of so many lines, end to end; a list for each line would keep the garbage collector busy.

    The lines' numbers are added to `numbers`.
    """
    joined: Cells = []
    for number, cells in islice(lines, count):
        numbers.append(number)
        joined += cells
    return joined


def _fitted(lines: Iterator[Line], width: int, sep: str | None, notes: list[str]) -> Iterator[Line]:
    """Each with as many cells as the header. In a sheet, cells beside the table cannot have moved the others."""
    beside = []
    for number, cells in lines:
        if len(cells) == width:
            yield number, cells
            continue
        is_wider = any(map(str.strip, cells[width:]))
        if is_wider and sep:
            raise InputError(f"line {number} has {len(cells)} cells, but the header has {width}")
        if is_wider:
            beside.append(number)
        yield number, cells[:width] + [""] * (width - len(cells))
    if beside:
        notes.append(f"left out the cells to the right of the table, from row {beside[0]} on")
