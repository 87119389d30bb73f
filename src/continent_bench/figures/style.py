"""One look for all figures: a colour-blind-safe palette (Okabe and Ito, then Tol), one colour and marker per method."""

import textwrap
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.transforms import Bbox

from continent_bench.figures.means import Estimate
from continent_bench.figures.results import Results

KNOWN = {
    "continent_plus": ("#D55E00", "*"),
    "continent": ("#0072B2", "o"),
    "globe": ("#009E73", "s"),
    "ges": ("#E69F00", "^"),
    "resit": ("#CC79A7", "v"),
    "jci_pc": ("#000000", "P"),
    "lingam": ("#888888", "X"),
    "cdnod": ("#999933", ">"),
    "cdnod_kernel": ("#117733", "<"),
    "topic": ("#332288", "d"),
    "boss": ("#56B4E9", "D"),
    "gnies": ("#882255", "p"),
    "linc": ("#44AA99", "h"),
}
# A pooled twin looks like its method, but hollow.
TWINS = {"continent_pooled": "continent_plus", "globe_pooled": "globe", "ges_pooled": "ges", "resit_pooled": "resit"}
SPARE = list(product(["#661100", "#AA4499", "#6699CC", "#EE3377", "#555555"], "osD^vP"))  # for a user's methods

GREY = "#555555"
UNIT_RANGE = (-0.04, 1.04)  # with room for a marker at 0 or 1
LEGEND_COLUMNS = 5
DOTS_PER_INCH = 150

# In inches.
WIDTH = 7.2  # two columns of a paper
ABOVE_PANELS = 0.5
BETWEEN_PANELS = 0.75
BELOW_PANELS = 0.5
LEGEND_LINE = 0.19
FOOTER_LINE = 0.13
FOOTER_MARGIN = 0.05
FOOTER_LETTERS_PER_INCH = 17

mpl.rcParams.update(
    {
        "font.size": 8,
        "axes.titlesize": 8,
        "figure.titlesize": 9.5,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.grid": True,
        "grid.color": "#EBEBEB",
        "axes.axisbelow": True,
        "axes.titley": 1.0,  # a fixed place spares Matplotlib the measuring of every tick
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
        letters = int(FOOTER_LETTERS_PER_INCH * width)
        lines = [line for note in (*common_notes, *self.notes) for line in textwrap.wrap(note, letters)]
        self.figure.text(0.5, 0, "\n".join(lines), ha="center", va="top", fontsize=7, color=GREY, linespacing=1.3)
        footer = FOOTER_MARGIN + FOOTER_LINE * len(lines)
        box = Bbox([[0, -footer], [width, height]])
        self.figure.savefig(folder / f"{self.stem}.png", dpi=DOTS_PER_INCH, bbox_inches=box)
        self.figure.savefig(folder / f"{self.stem}.pdf", bbox_inches=box, metadata={"CreationDate": None})


def panels(rows: int, columns: int, height: float, legend_rows: int = 1, **options: Any) -> tuple[Figure, Any]:
    """A figure whose panels are `height` inches high. Margins are fixed, as a layout engine would triple the time."""
    below = BELOW_PANELS + LEGEND_LINE * legend_rows
    total = ABOVE_PANELS + rows * height + (rows - 1) * BETWEEN_PANELS + below
    figure = Figure(figsize=(WIDTH, total))
    top = 1 - ABOVE_PANELS / total
    figure.subplots_adjust(0.08, below / total, 0.985, top, wspace=0.22, hspace=BETWEEN_PANELS / height)
    return figure, figure.subplots(rows, columns, squeeze=False, **options)


def headline(figure: Figure, text: str) -> None:
    margin = FOOTER_MARGIN / figure.get_figheight()
    figure.suptitle(text, y=1 - margin)


def blank(text: str) -> Figure:
    """In the place of a figure that has nothing to show."""
    figure = Figure(figsize=(WIDTH, 1))
    figure.text(0.5, 0.5, text, ha="center", va="center")
    return figure


def look(results: Results, method: str) -> dict[str, Any]:
    colour, marker = KNOWN.get(TWINS.get(method, method)) or _spare_looks(results)[method]
    size = 8 if marker == "*" else 4.5  # a star fills less of its box
    style = {"color": colour, "marker": marker, "markersize": size, "markeredgewidth": 0.3}
    if method in TWINS:
        style |= {"markerfacecolor": "white", "markeredgewidth": 0.9}
    return style


def _spare_looks(results: Results) -> dict[str, tuple[str, str]]:
    """A name chooses its own look, and takes the next one only if another method of the config has it."""
    looks: dict[str, tuple[str, str]] = {}
    for method in sorted(set(results.config["method"]) - set(KNOWN) - set(TWINS)):
        start = zlib.crc32(method.encode()) % len(SPARE)
        candidates = SPARE[start:] + SPARE[:start]
        looks[method] = next((spare for spare in candidates if spare not in looks.values()), candidates[0])
    return looks


def dodge(rank: int, count: int, width: float) -> float:
    """The offset of one of `count` points that stand side by side within `width`."""
    return width * ((rank + 0.5) / count - 0.5)


def error_bars(axes: Axes, places: Sequence[float], estimates: Sequence[Estimate], **style: Any) -> None:
    """Upright intervals, whose means are joined by a line unless `ls` is empty."""
    means, lows, highs = zip(*estimates)
    axes.vlines(places, lows, highs, color=style["color"], lw=0.7, alpha=0.6)
    axes.plot(places, means, **style)


def method_legend(figure: Figure, results: Results, methods: list[str], extra: list[Line2D] | None = None) -> None:
    handles = [Line2D([], [], ls="", label=results.label(method), **look(results, method)) for method in methods]
    handles += extra or []
    if not handles:
        return
    columns = -(-len(handles) // legend_rows(len(handles)))
    place: dict[str, Any] = {"loc": "lower center", "bbox_to_anchor": (0.5, 0), "bbox_transform": figure.transFigure}
    figure.legend(handles=handles, ncols=columns, handletextpad=0.4, columnspacing=1.0, borderaxespad=0.1, **place)


def legend_rows(entries: int) -> int:
    return -(-entries // LEGEND_COLUMNS)
