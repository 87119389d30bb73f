"""The page of `assign`: each episode's verdict, its suspects, and their new rows against the usual mechanisms."""

from typing import NamedTuple

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from continent.answers.assignment import Assignment
from continent.answers.suspects import Examined
from continent.report.report import filled
from continent.report.style import COLOURS, LINE_LETTERS, NARROW, TEXT, short, size_numbers

DRAWN = 4  # suspects of one episode
LISTED = 10
DRAWN_EPISODES = 24  # more pictures would make the page slow to write and to read
BAND = (0.025, 0.975)
DRAWN_ROWS = 5000  # the worst stretch is among them
PANEL_HEIGHT = 2.1  # inches
USUAL, BORDER = "#D5D5D5", "#888888"  # the border shows a band that is too thin for its fill


class Judged(NamedTuple):
    name: str
    assignment: Assignment
    examined: list[Examined]


def page(episodes: list[Judged]) -> str:
    """One file that needs no other."""
    return filled("incident.html.j2", episodes=episodes, drawn=_drawn, draw=_draw, LISTED=LISTED, MOST=DRAWN_EPISODES)


def _drawn(episode: Judged) -> list[Examined]:
    by_name = {own.name: own for own in episode.examined if len(own.values) and len(own.known.values)}
    return [by_name[own.variable] for own in episode.assignment.ranking if own.variable in by_name][:DRAWN]


def _draw(own: Examined) -> Figure:
    figure = Figure(figsize=(NARROW, PANEL_HEIGHT), layout="constrained")
    axes = figure.subplots()
    start = np.clip(own.given_parents.stretch.start or 0, 0, max(len(own.rows) - DRAWN_ROWS, 0))
    rows, places = own.rows[start : start + DRAWN_ROWS], own.places[start : start + DRAWN_ROWS]
    values = rows[:, own.column]
    if own.known.levels:
        levels = own.stream.columns.levels[own.name]
        axes.set_yticks(range(len(levels)), [short(level, LINE_LETTERS) for level in levels], **TEXT)
        axes.plot(places, own.known.expected(rows).argmax(axis=1), "_", ms=9, color=BORDER)
    else:
        usual = own.known.expected(rows)[:, 0] if own.known.parents else 0  # or its moves would dwarf a thin band
        low, high = (own.known.draw(rows, np.full(len(rows), share)) - usual for share in BAND)
        values, edges = values - usual, np.append(places, places[-1] + 1) - 0.5
        axes.stairs(high, edges, baseline=low, fill=True, fc=USUAL, ec=BORDER, lw=0.6, rasterized=True)
        axes.set_ylabel("Above the usual" if own.known.parents else "Value", **TEXT)
    axes.plot(places, values, "o", ms=5 if len(rows) < 100 else 2, color=COLOURS[1], rasterized=True)
    axes.set_xlabel("Row", **TEXT)
    size_numbers(axes)
    axes.xaxis.set_major_locator(MaxNLocator(5, integer=True))
    axes.use_sticky_edges = False
    axes.spines[["top", "right"]].set_visible(False)
    return figure
