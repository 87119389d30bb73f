"""How a file spells its numbers: the marks for decimals and thousands. Nothing is read that does not fit them."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from continent.core.network import Array, Mask
from continent.data.numbers import BLANKS

LOOKALIKES = {" ": BLANKS, "'": "'’"}  # programs set thousands apart with any of these
WHOLE = r"[-+−]?[1-9]\d{0,2}"  # a whole number that needs no mark for thousands
GROUPED = WHOLE + r"\.\d{3}"  # 1.050 is a fraction in some countries, and a thousand and fifty in others


@dataclass(frozen=True)
class Notation:
    decimal: str = "."
    thousands: str | None = None

    def read(self, text: pd.Series) -> Array:
        """NaN for what is no number in this notation."""
        cells = pc.replace_substring(pa.array(text), "−", "-")
        is_number = pc.match_substring_regex(cells, f"^(?:{self._pattern})$")
        cells = pc.if_else(is_number, cells, None)
        for mark in self._thousands_marks:
            cells = pc.replace_substring(cells, mark, "")
        if self.decimal != ".":
            cells = pc.replace_substring(cells, self.decimal, ".")
        return np.array(pc.cast(cells, pa.float64()))

    @property
    def flags(self) -> str:
        """The options that ask for it."""
        thousands = {" ": "' '", "'": '"\'"'}.get(self.thousands or "", self.thousands)
        return f"--decimal {self.decimal}" + (f" --thousands {thousands}" if thousands else "")

    @property
    def _thousands_marks(self) -> str:
        return LOOKALIKES.get(self.thousands, self.thousands) if self.thousands else ""

    @property
    def _pattern(self) -> str:
        decimal = re.escape(self.decimal)
        whole = r"\d+"
        if self.thousands:
            mark = f"[{re.escape(self._thousands_marks)}]"
            lead = r"[1-9]\d{0,2}" if self.thousands in ".," else r"\d{1,3}"  # 0.125 is a fraction everywhere
            whole += rf"|{lead}(?:{mark}\d{{2,3}})*{mark}\d{{3}}"  # India has groups of two, as in 1,23,456
        return rf"[-+]?(?:(?:(?:{whole})(?:{decimal}\d*)?|{decimal}\d+)(?:[eE][-+]?\d+)?|(?i:inf|infinity))"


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
