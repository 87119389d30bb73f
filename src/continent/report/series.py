"""Each variable that moved or has a break, over time, with its levels before and after."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter
from matplotlib.figure import Figure

from continent.answers.moves import Move, are_in_turn, means, moves
from continent.core.findings import Findings
from continent.report.style import COLOURS, DOTS, LINE_LETTERS, SHARP_DOTS, TEXT, short, size_numbers, wrapped
from continent.report.wording import apart
from continent.stream.stream import Stream

PANEL_HEIGHT = 1.9  # inches
LETTERS_PER_INCH = 9  # of a title
TICKS_PER_INCH = 1.5  # more dates would overlap
BACKING = {"fc": "white", "ec": "none", "pad": 1, "alpha": 0.8}


def draw_series(stream: Stream, most: int, width: float) -> Figure:
    findings, shown = stream.findings, drawn_variables(stream)[:most]
    figure = Figure(figsize=(width, 0.5 + PANEL_HEIGHT * max(len(shown), 1)), layout="constrained")
    if not shown:
        figure.text(0.5, 0.5, "No breaks", ha="center")
        return figure
    places, label = _places(findings)
    panels = figure.subplots(len(shown), sharex=True, squeeze=False)[:, 0]
    for axes, variable in zip(panels, shown):
        _draw(axes, stream, variable, places)
        axes.set_title(wrapped(stream.variables[variable], int(LETTERS_PER_INCH * width)), loc="left", **TEXT)
    panels[-1].set_xlabel(label, **TEXT)
    if places.dtype.kind == "M":
        locator = AutoDateLocator(minticks=int(width / 2), maxticks=int(TICKS_PER_INCH * width))
        panels[-1].xaxis.set(major_locator=locator, major_formatter=ConciseDateFormatter(locator))
    return figure


def drawn_variables(stream: Stream) -> list[int]:
    """Those with the largest moves come first. The paper's loop does not keep the order of the rows, so has none."""
    if not stream.settings.is_joint:
        return []
    moved = [move.variable for move in stream.derived(moves)]
    return list(dict.fromkeys(moved + [found.variable for found in stream.findings.breaks]))


def _places(findings: Findings) -> tuple[np.ndarray, str]:
    """By row: its time if all have one and the episodes do not overlap, or else its place among all the rows."""
    assert findings.panel.timeline
    episodes, places, stamps = findings.panel.timeline
    if are_in_turn(findings.panel.timeline):
        return ((1000 * stamps.times).astype("datetime64[ms]"), "") if stamps.are_dates else (stamps.times, "Time")
    lengths = np.zeros(episodes.max() + 1, dtype=np.int64)
    np.maximum.at(lengths, episodes, places + 1)
    starts = np.cumsum(lengths) - lengths
    return starts[episodes] + places, "Row, one episode after another" if episodes.any() else "Row"


def _draw(axes: Axes, stream: Stream, variable: int, places: np.ndarray) -> None:
    values, name = stream.findings.panel.rows[:, variable], stream.variables[variable]
    is_cloud = len(values) > SHARP_DOTS
    axes.plot(places, values, ".", ms=2 if is_cloud else 5, mew=0, color="#999999", rasterized=is_cloud, gid=DOTS)
    for own in stream.findings.breaks:
        if own.variable == variable:
            axes.axvline(places[own.row], color="#555555", lw=0.8, ls=":")
    own_moves = [move for move in stream.derived(moves) if move.variable == variable]
    for move in own_moves:
        _draw_levels(axes, move, means(stream, move), places, is_labelled=move is own_moves[0])
    if levels := stream.columns.levels.get(name):
        axes.set_yticks(range(len(levels)), [short(level, LINE_LETTERS) for level in levels], **TEXT)
    size_numbers(axes)
    axes.spines[["top", "right"]].set_visible(False)


def _draw_levels(axes: Axes, move: Move, levels: tuple[float, float], places: np.ndarray, is_labelled: bool) -> None:
    """Each spans the rows of which it is the mean. Its figure stands at the end that meets the other."""
    sides = zip((move.before, move.after), levels, apart(*levels), COLOURS, ("right", "left"))
    for rows, level, label, colour, side in sides:
        ends = places[rows[[0, -1]]]
        axes.plot(ends, [level, level], color=colour, lw=2.5, solid_capstyle="butt", gid="level")
        if is_labelled:
            border, away = (ends[1], -3) if side == "right" else (ends[0], 3)
            look: dict[str, Any] = {"ha": side, "color": colour, "weight": "bold", "bbox": BACKING, **TEXT}
            axes.annotate(label, (border, level), (away, 5), textcoords="offset points", **look)
