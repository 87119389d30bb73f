"""The page of `assign`: each episode's verdict, its suspects, and their new rows against the usual mechanisms."""

from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from continent.answers.assignment import Assignment
from continent.answers.suspects import Examined
from continent.report.report import filled
from continent.report.style import COLOURS, TEXT, WIDTH, short

DRAWN = 4  # suspects of one episode
LISTED = 10
DRAWN_EPISODES = 24  # more pictures would make the page slow to write and to read
BAND = (0.025, 0.975)
DRAWN_ROWS = 5000  # the worst stretch is among them
PANEL_HEIGHT = 1.9  # inches


class Judged(NamedTuple):
    name: str
    assignment: Assignment
    examined: list[Examined]


def page(episodes: list[Judged]) -> str:
    """One file that needs no other."""
    return filled("incident.html.j2", episodes=episodes, draw=draw_suspects, LISTED=LISTED, MOST=DRAWN_EPISODES)


def draw_suspects(episode: Judged) -> Figure:
    by_name = {own.name: own for own in episode.examined if len(own.values) and len(own.known.values)}
    shown = [by_name[own.variable] for own in episode.assignment.ranking if own.variable in by_name][:DRAWN]
    figure = Figure(figsize=(WIDTH, 0.4 + PANEL_HEIGHT * len(shown)), layout="constrained")
    for k, own in enumerate(shown):
        _draw(figure.add_subplot(len(shown), 1, k + 1), own)
    figure.supxlabel("Row", fontsize=TEXT["fontsize"])
    return figure


def _draw(axes: Axes, own: Examined) -> None:
    start = np.clip(own.given_parents.stretch.start or 0, 0, max(len(own.rows) - DRAWN_ROWS, 0))
    rows, places = own.rows[start : start + DRAWN_ROWS], own.places[start : start + DRAWN_ROWS]
    if own.known.levels:
        levels = own.stream.columns.levels[own.name]
        axes.set_yticks(range(len(levels)), [short(level) for level in levels], parse_math=False)
        axes.plot(places, own.known.expected(rows).argmax(axis=1), "_", ms=9, color="#999999")
    else:
        low, high = (own.known.draw(rows, np.full(len(rows), share)) for share in BAND)
        edges = np.append(places, places[-1] + 1) - 0.5
        axes.stairs(high, edges, baseline=low, fill=True, color="#CCCCCC", rasterized=True)
    axes.plot(places, rows[:, own.column], "o", ms=5 if len(rows) < 100 else 2, color=COLOURS[1], rasterized=True)
    axes.set_title(short(own.name, 80), loc="left", **TEXT)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.use_sticky_edges = False
    axes.spines[["top", "right"]].set_visible(False)
