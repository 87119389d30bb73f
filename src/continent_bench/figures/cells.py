"""What stands in a table. A cell has a text for the reader, and numbers for the CSV."""

import re
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from continent_bench.figures.means import Estimate, counts

COLUMN = "*"  # in the name of a number, it stands for the name of the cell's column
NOTHING = "–"
ONE_PIECE = re.compile(r"\(\S+ to \S+\)|\bd = | ± ")  # no line may end inside these


@dataclass(frozen=True)
class Cell:
    text: str
    numbers: dict[str, Any]  # by their columns in the CSV
    is_best: bool = False

    def __str__(self) -> str:
        return self.text

    def named(self, name: str) -> "Cell":
        """For a column whose name in the CSV does not follow from its heading."""
        return replace(self, numbers={key.replace(COLUMN, name): value for key, value in self.numbers.items()})

    def remarked(self, remark: str, **numbers: Any) -> "Cell":
        """With a remark in brackets, unless it is empty, and with further numbers."""
        text = f"{self.text} ({remark})" if remark else self.text
        return replace(self, text=text, numbers=self.numbers | {f"*_{key}": value for key, value in numbers.items()})


def unbroken(text: str) -> str:
    return ONE_PIECE.sub(lambda found: found[0].replace(" ", "\N{NO-BREAK SPACE}"), text)


def number(value: float, digits: int = 2) -> Cell:
    return Cell(NOTHING if pd.isna(value) else f"{value:z.{digits}f}", {"*": value})


def interval(value: Estimate, text: str = "") -> Cell:
    return Cell(text or format(value), {"*": value.mean, "*_low": value.low, "*_high": value.high})


def counted(rows: pd.DataFrame, column: str) -> Cell:
    """A share of edges as its counts over all runs, such as "10 of 13"."""
    hits, total = counts(rows, column)
    return Cell(f"{hits} of {total}", {"*": hits / total if total else float("nan"), "*_hits": hits, "*_of": total})


def absent(reason: str) -> Cell:
    """In place of a score."""
    return Cell(reason or NOTHING, {"*": float("nan"), "*_absent": reason})
