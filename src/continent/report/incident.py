"""The page of `assign`: each episode's verdict, its suspects, and their new rows against the usual mechanisms."""

from typing import NamedTuple

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from continent.answers.answer import Assignment
from continent.answers.assignment import Examined
from continent.data.episodes import Read
from continent.report.report import filled
from continent.report.style import COLOURS, LINE_LETTERS, NARROW, TEXT, short, size_numbers

DRAWN = 4  # suspects of one episode
LISTED = 10
DRAWN_EPISODES = 24  # more pictures would make the page slow to write and to read
BAND = (0.025, 0.975)
DRAWN_ROWS = 5000  # the worst stretch is among them
PANEL_HEIGHT = 2.1  # inches
USUAL, BORDER = "#D5D5D5", "#888888"  # the border shows a band that is too thin for its fill


class Incident(NamedTuple):
    name: str
    assignment: Assignment
    examined: list[Examined]
    read: Read


def page(episodes: list[Incident]) -> str:
    """One file that needs no other."""
    return filled("incident.html.j2", episodes=episodes, drawn=_drawn, draw=_draw, LISTED=LISTED, MOST=DRAWN_EPISODES)


def _drawn(episode: Incident) -> list[Examined]:
    names = episode.read.columns.variables
    by_name = {names[own.column]: own for own in episode.examined if len(own.values) and len(own.known.values)}
    return [by_name[own.variable] for own in episode.assignment.ranking if own.variable in by_name][:DRAWN]


def _draw(own: Examined, read: Read) -> Figure:
    """The rows stand in the order of their clock, or else as they stood in the table."""
    figure = Figure(figsize=(NARROW, PANEL_HEIGHT), layout="constrained")
    axes = figure.subplots()
    ranks = read.places[own.places]
    worst = int(np.sum(ranks < ranks[own.given_parents.stretch.start or 0]))
    start = min(worst, max(len(ranks) - DRAWN_ROWS, 0))
    drawn = np.argsort(ranks)[start : start + DRAWN_ROWS]
    places, values, causes, known = ranks[drawn], own.values[drawn], own.causes[drawn], own.known
    if known.levels:
        levels = read.columns.levels[read.columns.variables[own.column]]
        axes.set_yticks(range(len(levels)), [short(level, LINE_LETTERS) for level in levels], **TEXT)
        axes.plot(places, known.mean(causes).argmax(axis=1), "_", ms=9, color=BORDER)
    else:
        low, high = (known.draw(causes, np.full(len(causes), share)) for share in BAND)
        edges = np.append(places, places[-1] + 1) - 0.5
        axes.stairs(high, edges, baseline=low, fill=True, fc=USUAL, ec=BORDER, lw=0.6, rasterized=True)
    axes.plot(places, values, "o", ms=5 if len(places) < 100 else 2, color=COLOURS[1], rasterized=True)
    axes.set_xlabel("Row", **TEXT)
    size_numbers(axes)
    axes.xaxis.set_major_locator(MaxNLocator(5, integer=True))
    axes.use_sticky_edges = False
    axes.spines[["top", "right"]].set_visible(False)
    return figure
