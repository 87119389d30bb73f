"""How large a table may be. Past these limits, a quick refusal is kinder than running out of memory."""

from continent.core.errors import InputError

MAX_ROWS = 10_000_000
MAX_COLUMNS = 2000
MAX_CELLS = 200_000_000  # 1.6 GB as floats
MAX_GIB = 4  # about what the most cells that are allowed take as text
MAX_LINE = 2**24  # characters: thousands for each of the most columns that are allowed
MAX_VARIABLES = 1000  # among the columns: the most that has been run


def check_size(rows: int, columns: int) -> None:
    sizes = {"columns": (columns, MAX_COLUMNS), "rows": (rows, MAX_ROWS), "cells": (rows * columns, MAX_CELLS)}
    for what, (count, limit) in sizes.items():
        if count > limit:
            raise InputError(f"too many {what}: the limit is {limit:,}")
