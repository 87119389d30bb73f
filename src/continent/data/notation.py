"""How a file spells its numbers: the marks for decimals and thousands. Nothing is read that does not fit them."""

import re
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from continent.core.network import Array, Mask
from continent.data.numbers import BLANKS

LOOKALIKES = {" ": BLANKS, "'": "'’"}  # programs set thousands apart with any of these


class Notation(NamedTuple):
    decimal: str = "."
    thousands: str | None = None

    def read(self, text: pd.Series) -> Array:
        """NaN for what is no number in this notation."""
        marks = LOOKALIKES.get(self.thousands, self.thousands) if self.thousands else ""
        mark, decimal = f"[{re.escape(marks)}]", re.escape(self.decimal)
        lead = r"[1-9]\d{0,2}" if marks in ".," else r"\d{1,3}"  # 0.125 is a fraction everywhere
        whole = rf"\d+|{lead}(?:{mark}\d{{2,3}})*{mark}\d{{3}}" if marks else r"\d+"  # India writes 1,23,456
        number = rf"[-+−]?(?:(?:(?:{whole})(?:{decimal}\d*)?|{decimal}\d+)(?:[eE][-+−]?\d+)?|(?i:inf|infinity))"
        cells = pc.if_else(matches(text, number), pa.array(text), None)
        for written, meant in (dict.fromkeys(marks, "") | {self.decimal: ".", "−": "-"}).items():
            cells = pc.replace_substring(cells, written, meant)
        return np.array(pc.cast(cells, pa.float64()))

    @property
    def flags(self) -> str:
        """The options that ask for it, as any shell takes them."""
        thousands = f'"{self.thousands}"' if self.thousands in LOOKALIKES else self.thousands
        return f"--decimal {self.decimal}" + (f" --thousands {thousands}" if thousands else "")


# Those without a mark for thousands come first, so advice never names a mark that the cells do not have.
USUAL = [Notation(decimal, mark) for mark in (None, ",", ".", " ", "'") for decimal in ".," if mark != decimal]


def advice(text: pd.Series, stray: str) -> str:
    """The options under which these cells are all numbers, with what each makes of the stray one."""
    readings: dict[float, Notation] = {}
    for notation in USUAL:
        values = notation.read(text)
        if not np.isnan(values).any():
            readings.setdefault(values[matches(text, re.escape(stray))][0], notation)
    return ", or ".join(f"{notation.flags} if it is {value:.15g}" for value, notation in readings.items())


def matches(text: pd.Series, pattern: str) -> Mask:
    found = pc.match_substring_regex(pa.array(text), f"^(?:{pattern})$")
    return np.array(pc.fill_null(found, False), dtype=bool)
