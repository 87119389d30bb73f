"""One look for all figures: a colour-blind-safe palette (Okabe and Ito, then Tol), one colour and marker per method."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from math import ceil
from pathlib import Path
from typing import Any

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from continent_bench.figures.means import Estimate, metric_named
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
    "cam": ("#CC3311", "H"),
    "dagma": ("#997700", "8"),
    "flop": ("#004488", ">"),
    "pcmci": ("#0072B2", "s"),
    "var_lingam": ("#888888", "D"),
    "ruptures": ("#332288", "^"),
    "ruptures_columns": ("#56B4E9", "v"),
    "changeforest": ("#117733", "o"),
    "dowhy": ("#332288", "s"),
    "own_shift": ("#888888", "o"),
}
# A pooled twin looks like its method, but hollow.
TWINS = {"continent_pooled": "continent_plus", "globe_pooled": "globe", "ges_pooled": "ges", "resit_pooled": "resit"}
SPARE = list(product(["#661100", "#AA4499", "#6699CC", "#EE3377", "#555555"], "osD^vP"))  # for a user's methods

GREY = "#555555"
UNIT_RANGE = (-0.04, 1.04)  # with room for a marker at 0 or 1
DOTS = 1200  # across a PNG, whatever its width

# In inches. The widths are those of ACM's proceedings, in which the paper appeared.
COLUMN = 3.33
PAGE = 7.0
LEGEND_LINE = 0.14
LEGEND_LETTER = 0.057
LEGEND_MARKER = 0.2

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
        self.figure.savefig(f"{stem}.png", dpi=DOTS / self.figure.get_figwidth())
        self.figure.set_layout_engine("none")  # once is enough
        self.figure.savefig(f"{stem}.pdf", metadata={"CreationDate": None})
        if self.numbers:
            pd.concat(self.numbers).to_csv(f"{stem}.csv", index=False, float_format="%.4g")


def panels(rows: int, columns: int, width: float, height: float, **options: Any) -> tuple[Figure, Any]:
    """`height` is that of a row of panels, with its labels."""
    figure = Figure(figsize=(width, rows * height), layout="constrained")
    return figure, figure.subplots(rows, columns, squeeze=False, **options)


def blank(text: str, width: float) -> Figure:
    """In the place of a figure that has nothing to show."""
    figure = Figure(figsize=(width, 0.6))
    figure.text(0.5, 0.5, text, ha="center", va="center")
    return figure


def limits(metric: str) -> tuple[float | None, float | None]:
    """Those of a metric with no known range follow from its values."""
    return UNIT_RANGE if metric_named(metric).most == 1 else (None, None)


def look(results: Results, method: str) -> dict[str, Any]:
    entry = results.config["method"][method]
    colour, marker = KNOWN.get(TWINS.get(method, method)) or _spare_looks(results)[method]
    colour, marker = entry["colour"] or colour, entry["marker"] or marker
    size = 6.5 if marker == "*" else 3.6  # a star fills less of its box
    style = {"color": colour, "marker": marker, "markersize": size, "markeredgewidth": 0.3}
    if method in TWINS:
        style |= {"markerfacecolor": "white", "markeredgewidth": 0.7}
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
    axes.vlines(places, lows, highs, color=style["color"], lw=0.6, alpha=0.6)
    axes.plot(places, means, **style)


def method_legend(figure: Figure, results: Results, methods: list[str], extra: Sequence[Artist] = ()) -> None:
    handles = [Line2D([], [], ls="", label=results.label(method), **look(results, method)) for method in methods]
    legend(figure, [*handles, *extra])


def legend(figure: Figure, handles: Sequence[Artist]) -> None:
    """Below the panels, in as few lines as fit. The figure grows by those."""
    if not handles:
        return
    width, height = figure.get_size_inches()
    entries = [LEGEND_MARKER + LEGEND_LETTER * len(str(handle.get_label())) for handle in handles]

    def fits(columns: int) -> bool:
        return sum(map(max, np.array_split(entries, columns))) <= width

    lines = ceil(len(handles) / max(filter(fits, range(1, len(handles) + 1)), default=1))
    columns = ceil(len(handles) / lines)
    figure.set_figheight(height + LEGEND_LINE * lines)
    spacing = {"handlelength": 1.2, "handletextpad": 0.3, "columnspacing": 0.7, "labelspacing": 0.3, "borderpad": 0}
    figure.legend(handles=handles, loc="outside lower center", ncols=columns, borderaxespad=0.1, **spacing)
