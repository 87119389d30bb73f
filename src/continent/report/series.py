"""Each series that has a break, over time, with its breaks marked."""

from collections import Counter

import numpy as np
from matplotlib.axes import Axes
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter
from matplotlib.figure import Figure

from continent.core.findings import Findings
from continent.report.style import COLOURS, LINE_LETTERS, TEXT, short, size_numbers, wrapped
from continent.stream.stream import Stream

PANEL_HEIGHT = 1.7  # inches
TICKS_PER_INCH = 1.5  # more dates would overlap


def draw_series(stream: Stream, most: int, width: float) -> Figure:
    """The variables with most breaks."""
    findings = stream.findings
    counts = Counter(own.variable for own in findings.breaks)
    shown = sorted(variable for variable, _ in counts.most_common(most))
    figure = Figure(figsize=(width, 0.5 + PANEL_HEIGHT * max(len(shown), 1)), layout="constrained")
    if not shown:
        figure.text(0.5, 0.5, "No breaks", ha="center")
        return figure
    places, label = _places(findings)
    panels = figure.subplots(len(shown), sharex=True, squeeze=False)[:, 0]
    for axes, variable in zip(panels, shown):
        _draw(axes, stream, variable, places)
    panels[-1].set_xlabel(label, **TEXT)
    if places.dtype.kind == "M":
        locator = AutoDateLocator(minticks=int(width / 2), maxticks=int(TICKS_PER_INCH * width))
        panels[-1].xaxis.set(major_locator=locator, major_formatter=ConciseDateFormatter(locator))
    return figure


def _places(findings: Findings) -> tuple[np.ndarray, str]:
    """By row: its time if all have one and the episodes do not overlap, or else its place among all the rows."""
    assert findings.panel.timeline
    episodes, places, stamps = findings.panel.timeline
    by_time = np.argsort(stamps.times, kind="stable")
    are_apart = np.count_nonzero(np.diff(episodes[by_time])) < len(np.unique(episodes))
    if are_apart and not np.isnan(stamps.times).any():
        return ((1000 * stamps.times).astype("datetime64[ms]"), "") if stamps.are_dates else (stamps.times, "Time")
    lengths = np.zeros(episodes.max() + 1, dtype=np.int64)
    np.maximum.at(lengths, episodes, places + 1)
    return (np.cumsum(lengths) - lengths)[
        episodes
    ] + places, "Row, one episode after another" if episodes.any() else "Row"


def _draw(axes: Axes, stream: Stream, variable: int, places: np.ndarray) -> None:
    """The line stops at each hole."""
    panel, name = stream.findings.panel, stream.variables[variable]
    starts = np.flatnonzero(~panel.follows)
    x, y = np.insert(places, starts, places[starts]), np.insert(panel.rows[:, variable], starts, np.nan)
    axes.plot(x, y, lw=0.8, color="#555555", rasterized=True)
    for own in stream.findings.breaks:
        if own.variable == variable:
            axes.axvline(places[own.row], color=COLOURS[1], lw=1.5)
    if levels := stream.columns.levels.get(name):
        axes.set_yticks(range(len(levels)), [short(level, LINE_LETTERS) for level in levels], **TEXT)
    axes.set_ylabel(wrapped(name), **TEXT)
    size_numbers(axes)
    axes.spines[["top", "right"]].set_visible(False)
