"""A table, written as CSV, Markdown and LaTeX."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

LATEX = {"±": r"$\pm$", "–": "--", "\\": r"\textbackslash{}", "^": r"\^{}", "~": r"\~{}"}
LATEX |= {sign: f"${sign}$" for sign in "<>|"} | {sign: f"{{{sign}}}" for sign in "[*"}  # after \\ these are options
LATEX_SPECIAL = re.compile(r"[±–\\^~<>|\[*&%$#_{}]")
MARKDOWN_SPECIAL = re.compile(r"([|<*\[`\\])")
MARKDOWN_CELL = re.compile(r" ((?:\\.|[^\\|])*) \|")
NO_RUNS = "No runs"  # the one heading of a table that has no rows


@dataclass(frozen=True)
class Table:
    stem: str
    cells: pd.DataFrame  # as a reader sees them
    caption: str
    numbers: pd.DataFrame | None = None  # for the CSV, if it differs

    @classmethod
    def read(cls, folder: Path, stem: str) -> "Table":
        """Back from its Markdown, which holds the cells as a reader sees them."""
        text = (folder / f"{stem}.md").read_text("utf-8")
        grid, caption = text.split("\n\n", 1)
        head, _, *body = (_markdown_cells(line) for line in grid.split("\n"))
        return cls(stem, pd.DataFrame(body, columns=head), caption.strip())

    def markdown(self) -> str:
        head, *body = self._lines()
        rule = ["---"] * len(head)
        return "".join(_markdown_line(line) for line in [head, rule, *body])

    def latex(self) -> str:
        head, *body = self._lines()
        lines = [
            r"\begin{table}",
            r"\centering",
            rf"\caption{{{_as_latex(self.caption)}}}",
            rf"\label{{tab:{self.stem}}}",
            rf"\begin{{tabular}}{{{'l' * len(head)}}}",
            r"\toprule",
            _latex_line(head),
            r"\midrule",
            *map(_latex_line, body),
            r"\bottomrule",
            r"\end{tabular}",
            r"\end{table}",
        ]
        return "\n".join(lines) + "\n"

    def save(self, folder: Path) -> None:
        numbers = self.cells if self.numbers is None else self.numbers
        if numbers.columns.empty:
            numbers = pd.DataFrame(columns=[NO_RUNS])
        numbers.to_csv(folder / f"{self.stem}.csv", index=False, float_format="%.4g")
        (folder / f"{self.stem}.md").write_text(f"{self.markdown()}\n{self.caption}\n", encoding="utf-8")
        (folder / f"{self.stem}.tex").write_text(self.latex(), encoding="utf-8")

    def _lines(self) -> list[list[str]]:
        head = list(self.cells.columns) or [NO_RUNS]
        return [[str(cell).replace("\n", " ") for cell in line] for line in [head, *self.cells.to_numpy()]]


def _markdown_line(cells: Iterable[str]) -> str:
    escaped = [MARKDOWN_SPECIAL.sub(r"\\\1", cell) for cell in cells]
    return f"| {' | '.join(escaped)} |\n"


def _markdown_cells(line: str) -> list[str]:
    return [re.sub(r"\\(.)", r"\1", cell) for cell in MARKDOWN_CELL.findall(line)]


def _latex_line(cells: Iterable[str]) -> str:
    return " & ".join(map(_as_latex, cells)) + r" \\"


def _as_latex(text: str) -> str:
    return LATEX_SPECIAL.sub(lambda found: LATEX.get(found[0], f"\\{found[0]}"), text)
