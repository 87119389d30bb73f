"""What all figures share: their sizes, their type, and the ways in which markers are kept apart."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from io import BytesIO
from math import ceil
from pathlib import Path
from typing import Any, TypeVar

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure, SubFigure
from matplotlib.lines import Line2D
from matplotlib.markers import MarkerStyle
from matplotlib.transforms import ScaledTranslation
from PIL import Image

from continent_bench.figures.looks import look
from continent_bench.figures.means import Estimate, metric_named
from continent_bench.figures.results import Results

Item = TypeVar("Item")

GREY = "#555555"
UNIT_RANGE = (-0.04, 1.04)
DOTS = 1200  # across a PNG, whatever its width
POINTS = 72  # in an inch
OVERHANG = 1.5  # a word may be this many times as long as its line: its neighbours are seldom full

# In inches. The widths are those of ACM's proceedings, in which the paper appeared.
COLUMN = 3.33
PAGE = 7.0
LINE = 0.125  # of text, with the space below it
LETTER = 0.057
NAMES = 1.25  # the methods' names beside a panel; a longer name takes more lines
Y_AXIS = 0.45  # its ticks and its label
LEGEND_MARKER = 0.2
MARKER_GAP = 0.005  # between two that stand side by side

mpl.rcParams.update(
    {
        "font.size": 7,  # 11 px where a column fills the width of a phone
        "axes.titlesize": 7,
        "axes.labelpad": 2,
        "axes.linewidth": 0.6,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.grid": True,
        "grid.color": "#EBEBEB",
        "grid.linewidth": 0.5,
        "axes.axisbelow": True,
        "axes.titley": 1.0,  # a fixed place spares Matplotlib the measuring of every tick
        "axes.titlepad": 3,
        "xtick.major.size": 2,
        "xtick.major.pad": 2,
        "ytick.major.size": 2,
        "ytick.major.pad": 2,
        "legend.frameon": False,
        "lines.linewidth": 1,
        "figure.constrained_layout.h_pad": 0.02,
        "figure.constrained_layout.w_pad": 0.02,
        "pdf.fonttype": 42,
        "text.parse_math": False,
    }
)


@dataclass(frozen=True)
class Plate:
    """A figure, the sentences that its caption needs besides its target's, and the means that it draws."""

    figure: Figure
    notes: Sequence[str] = ()
    numbers: Sequence[pd.DataFrame] = ()

    def save(self, stem: Path) -> None:
        self._save_png(f"{stem}.png")
        self.figure.set_layout_engine("none")  # once is enough
        self.figure.savefig(f"{stem}.pdf", metadata={"CreationDate": None})
        if self.numbers:
            pd.concat(self.numbers).to_csv(f"{stem}.csv", index=False, float_format="%.4g")

    def _save_png(self, file: str) -> None:
        """With a palette of 256 colours, which keeps the colours of areas, in a third of the bytes."""
        drawn, dpi = BytesIO(), DOTS / self.figure.get_figwidth()
        self.figure.savefig(drawn, format="tiff", dpi=dpi)
        Image.open(drawn).convert("RGB").quantize().save(file, dpi=(dpi, dpi))


def panels(rows: int, columns: int, width: float, height: float, **options: Any) -> tuple[Figure, Any]:
    """`height` is that of a row of panels, with its labels."""
    figure = Figure(figsize=(width, rows * height), layout="constrained")
    return figure, figure.subplots(rows, columns, squeeze=False, **options)


def stack(width: float, heights: Sequence[float]) -> tuple[Figure, list[SubFigure]]:
    """Bands of these heights, each for a row with its own number of panels."""
    figure = Figure(figsize=(width, sum(heights)), layout="constrained")
    return figure, list(figure.subfigures(len(heights), 1, squeeze=False, height_ratios=heights).flat)


def blank(text: str, width: float) -> Figure:
    """In the place of a figure that has nothing to show."""
    figure = Figure(figsize=(width, 0.6))
    figure.text(0.5, 0.5, text, ha="center", va="center")
    return figure


def limits(metric: str) -> tuple[float | None, float | None]:
    """Those of a metric with no known range follow from its values."""
    return UNIT_RANGE if metric_named(metric).most == 1 else (None, None)


def wrapped(text: str, width: float) -> str:
    """In lines that fit so many inches. A word is broken only if it would stick far out."""
    letters = max(1, round(width / LETTER))
    longest = max(map(len, text.split()), default=0)
    return textwrap.fill(text, letters, break_long_words=longest > OVERHANG * letters)


def text_height(texts: Sequence[str]) -> float:
    """Of the tallest, in inches."""
    return LINE * max((len(text.splitlines()) for text in texts), default=0)


def in_rows(items: Sequence[Item], most: int) -> list[list[Item]]:
    """As few rows as hold them, of about the same length."""
    places = np.array_split(range(len(items)), ceil(len(items) / most))
    return [[items[place] for place in row] for row in places]


def marker_widths(results: Results, methods: Sequence[str]) -> np.ndarray:
    """In inches, with the gap to the next one."""
    widths = []
    for method in methods:
        style = look(results, method)
        shape = MarkerStyle(style["marker"])
        points = style["markersize"] * shape.get_path().get_extents(shape.get_transform()).width
        widths.append(points / POINTS + MARKER_GAP)
    return np.array(widths)


def in_groups(results: Results, methods: Sequence[str], room: float) -> list[list[str]]:
    """As few groups as it takes for the markers of each to stand side by side within so many inches."""
    for most in range(len(methods), 1, -1):
        groups = in_rows(methods, most)
        if all(marker_widths(results, group).sum() <= room for group in groups):
            return groups
    return in_rows(methods, 1)


def side_by_side(axes: Axes, results: Results, methods: Sequence[str]) -> dict[str, dict[str, Any]]:
    """By method: its look, moved sideways so that it touches no other. This is for an axis of categories only."""
    widths = marker_widths(results, methods)
    offsets = widths.cumsum() - (widths + widths.sum()) / 2
    inches = axes.figure.dpi_scale_trans
    return {
        method: look(results, method) | {"gid": method, "transform": axes.transData + ScaledTranslation(dx, 0, inches)}
        for method, dx in zip(methods, offsets)
    }


def error_bars(axes: Axes, places: Sequence[float], estimates: Sequence[Estimate], **style: Any) -> None:
    """Upright intervals, whose means are joined by a line unless `ls` is empty."""
    means, lows, highs = zip(*estimates)
    transform = style.get("transform", axes.transData)
    axes.vlines(places, lows, highs, color=style["color"], lw=0.6, alpha=0.6, transform=transform)
    axes.plot(places, means, clip_on=False, **style)
    axes.update_datalim([*zip(places, means), *zip(places, lows), *zip(places, highs)])  # a moved line sets no limits


def name_methods(axes: Axes, results: Results, names: dict[str, str]) -> None:
    """Down the left side, a line for each method, with the focus in bold."""
    axes.set_yticks(range(len(names)), list(names.values()))
    axes.set_ylim(len(names) - 0.5, -0.5)
    for method, label in zip(names, axes.get_yticklabels()):
        label.set_fontweight("bold" if method == results.config["focus"] else "normal")


def method_legend(host: Figure | SubFigure, results: Results, methods: list[str], extra: Sequence[Artist] = ()) -> None:
    handles = [Line2D([], [], ls="", label=results.label(method), **look(results, method)) for method in methods]
    legend(host, [*handles, *extra])
    for method, text in zip(methods, host.legends[-1].get_texts()):
        text.set_fontweight("bold" if method == results.config["focus"] else "normal")


def legend(host: Figure | SubFigure, handles: Sequence[Artist]) -> None:
    """Below the panels, in as few lines as fit. The figure grows by those."""
    figure = host.figure
    width, height = figure.get_size_inches()
    labels = [wrapped(str(handle.get_label()), width - 2 * LEGEND_MARKER) for handle in handles]
    entries = [LEGEND_MARKER + LETTER * len(label) for label in labels]

    def fits(columns: int) -> bool:
        return sum(map(max, np.array_split(entries, columns))) <= width

    lines = ceil(len(handles) / max(filter(fits, range(1, len(handles) + 1)), default=1))
    columns = ceil(len(handles) / lines)
    figure.set_figheight(height + text_height(labels) * lines)
    spacing = {"handlelength": 1.2, "handletextpad": 0.3, "columnspacing": 0.7, "labelspacing": 0.3, "borderpad": 0}
    host.legend(handles, labels, loc="outside lower center", ncols=columns, borderaxespad=0.1, **spacing)
