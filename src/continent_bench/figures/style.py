"""One look for all figures: a colour-blind-safe palette (Okabe and Ito, then Tol), one colour and marker per method."""

import textwrap
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path
from typing import Any

import matplotlib as mpl
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.transforms import Bbox

from continent_bench.figures.results import Results

KNOWN = {
    "continent_plus": ("#D55E00", "*"),
    "continent": ("#0072B2", "o"),
    "globe": ("#009E73", "s"),
    "globe_pooled": ("#56B4E9", "D"),
    "ges": ("#E69F00", "^"),
    "resit": ("#CC79A7", "v"),
    "jci_pc": ("#000000", "P"),
    "lingam": ("#888888", "X"),
    "cdnod": ("#999933", ">"),
    "topic": ("#332288", "<"),
}
SPARE = [("#882255", "p"), ("#44AA99", "h"), ("#661100", "d"), ("#AA4499", "8")]
WIDTH = 7.2  # inches: two columns of a paper

mpl.rcParams.update(
    {
        "font.size": 8,
        "axes.titlesize": 8.5,
        "figure.titlesize": 9.5,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.grid": True,
        "grid.color": "#EBEBEB",
        "axes.axisbelow": True,
        "legend.frameon": False,
        "lines.linewidth": 1.2,
        "pdf.fonttype": 42,
        "text.parse_math": False,
    }
)


@dataclass(frozen=True)
class Plate:
    """A figure, its caption, and what a reader must know to trust it."""

    stem: str
    figure: Figure | None  # None keeps the files that are there
    caption: str
    notes: tuple[str, ...] = ()

    def save(self, folder: Path, *common_notes: str) -> None:
        """The notes go in a strip that is added below the figure."""
        if self.figure is None:
            return
        width, height = self.figure.get_size_inches()
        lines = [line for note in (*common_notes, *self.notes) for line in textwrap.wrap(note, int(17 * width))]
        self.figure.text(0.5, 0, "\n".join(lines), ha="center", va="top", fontsize=7, color="#555555", linespacing=1.3)
        box = Bbox([[0, -0.05 - 0.13 * len(lines)], [width, height]])
        self.figure.savefig(folder / f"{self.stem}.png", dpi=150, bbox_inches=box)
        self.figure.savefig(folder / f"{self.stem}.pdf", bbox_inches=box, metadata={"CreationDate": None})


def panels(rows: int, columns: int, height: float, legend_rows: int = 1, **options: Any) -> tuple[Figure, Any]:
    """A figure whose panels are `height` inches high. Margins are fixed, as a layout engine would triple the time."""
    top, between, bottom = 0.3, 0.7, 0.5 + 0.19 * legend_rows
    total = top + rows * height + (rows - 1) * between + bottom
    figure = Figure(figsize=(WIDTH, total))
    figure.subplots_adjust(0.08, bottom / total, 0.985, 1 - top / total, 0.22, between / height)
    return figure, figure.subplots(rows, columns, squeeze=False, **options)


def look(results: Results, method: str) -> dict[str, Any]:
    others = [name for name in results.config["method"] if name not in KNOWN]
    colour, marker = (KNOWN | dict(zip(others, cycle(SPARE))))[method]
    return {"color": colour, "marker": marker, "markersize": 8 if marker == "*" else 4.5, "markeredgewidth": 0.3}


def method_legend(figure: Figure, results: Results, methods: list[str], extra: list[Line2D] | None = None) -> None:
    handles = [Line2D([], [], ls="", label=results.label(method), **look(results, method)) for method in methods]
    handles += extra or []
    columns = -(-len(handles) // legend_rows(len(handles)))
    place: dict[str, Any] = {"loc": "lower center", "bbox_to_anchor": (0.5, 0), "bbox_transform": figure.transFigure}
    figure.legend(handles=handles, ncols=columns, handletextpad=0.4, borderaxespad=0.1, **place)


def legend_rows(entries: int) -> int:
    return -(-entries // 5)
