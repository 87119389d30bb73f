"""A table, written as CSV, Markdown and LaTeX."""

import re
from dataclasses import dataclass
from functools import reduce
from operator import or_
from pathlib import Path
from typing import Any

import pandas as pd

from continent_bench.figures import latex
from continent_bench.figures.cells import NOTHING, Cell

MARKDOWN_SPECIAL = re.compile(r"([|<*\[`\\])")
MARKDOWN_CELL = re.compile(r" ((?:\\.|[^\\|])*) \|")
BOLD = "**"
NO_RUNS = "No runs"  # the one heading of a table that has no rows

Grid = list[list[Cell]]  # its first line has the headings


@dataclass(frozen=True)
class Table:
    stem: str
    values: pd.DataFrame  # each is a Cell, a text, a count, or missing
    caption: str
    parts: tuple[pd.DataFrame, ...] = ()  # the same values as a reader gets them, if that is in another layout

    @classmethod
    def read(cls, folder: Path, stem: str) -> "Table":
        """Back from its Markdown, and so without its numbers."""
        blocks = (folder / f"{stem}.md").read_text("utf-8").split("\n\n")
        parts = [_from_markdown(block) for block in blocks if block.startswith("| ")]
        return cls(stem, parts[0], " ".join(blocks[len(parts) :]).strip(), tuple(parts))

    @property
    def cells(self) -> pd.DataFrame:
        """The texts of its first part. Counts stay numbers."""
        return (self.parts or [self.values])[0].map(lambda value: value if type(value) is int else _cell(value).text)

    @property
    def grids(self) -> list[Grid]:
        frames = self.parts or [self.values]
        return [[list(map(_cell, line)) for line in [list(own) or [NO_RUNS], *own.to_numpy(object)]] for own in frames]

    @property
    def numbers(self) -> pd.DataFrame:
        """For the CSV. A column is named after its heading, unless its cells name it."""
        names = [re.sub(r"\W+", "_", heading.lower()).strip("_") for heading in self.values]
        lines = [
            [_cell(value).named(name).numbers for name, value in zip(names, line)]
            for line in self.values.to_numpy(object)
        ]
        columns = dict.fromkeys(key for column in zip(*lines) for numbers in column for key in numbers)
        return pd.DataFrame([reduce(or_, line) for line in lines], columns=list(columns) or [NO_RUNS])

    def markdown(self) -> str:
        return "\n".join(map(_markdown, self.grids))

    def latex(self) -> str:
        return latex.table(self.grids, self.caption, f"tab:{self.stem}")

    def save(self, folder: Path) -> None:
        numbers = self.numbers.convert_dtypes()  # so that a column of counts with gaps is not rounded
        numbers.to_csv(folder / f"{self.stem}.csv", index=False, float_format="%.4g")
        (folder / f"{self.stem}.md").write_text(f"{self.markdown()}\n{self.caption}\n", encoding="utf-8")
        (folder / f"{self.stem}.tex").write_text(self.latex(), encoding="utf-8")


def _cell(value: Any) -> Cell:
    if isinstance(value, Cell):
        return value
    return Cell(NOTHING, {}) if pd.isna(value) else Cell(str(value), {"*": value})


def _markdown(grid: Grid) -> str:
    head, *body = ([_as_markdown(cell) for cell in line] for line in grid)
    return "".join(f"| {' | '.join(line)} |\n" for line in [head, ["---"] * len(head), *body])


def _as_markdown(cell: Cell) -> str:
    text = MARKDOWN_SPECIAL.sub(r"\\\1", cell.text.replace("\n", " "))
    return f"{BOLD}{text}{BOLD}" if cell.is_best else text


def _from_markdown(grid: str) -> pd.DataFrame:
    head, _, *body = (list(map(_markdown_cell, MARKDOWN_CELL.findall(line))) for line in grid.split("\n"))
    return pd.DataFrame(body, columns=[cell.text for cell in head])


def _markdown_cell(written: str) -> Cell:
    is_best = written.startswith(BOLD)
    text = written[len(BOLD) : -len(BOLD)] if is_best else written
    return Cell(re.sub(r"\\(.)", r"\1", text), {}, is_best)
