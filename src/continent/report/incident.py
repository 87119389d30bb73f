"""The page of `assign`: each episode's verdict, its suspects, and their new rows against the usual mechanisms."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from continent.answers.assignment import Examined, Judged
from continent.core.tuning import TUNING
from continent.data.episodes import Read
from continent.report import record, suspects
from continent.report.report import filled
from continent.report.style import COLOURS, DOTS, LINE_LETTERS, NARROW, SHARP_DOTS, TEXT, short, size_numbers
from continent.report.wording import some
from continent.stream.stream import Stream

DRAWN = 4  # suspects of one episode
LISTED = 10
DRAWN_EPISODES = 24  # more pictures would make the page slow to write and to read
BAND = (0.025, 0.975)
DRAWN_ROWS = 5000  # the worst stretch is among them
PANEL_HEIGHT = 2.1  # inches
USUAL, BORDER = "#D5D5D5", "#888888"  # the border shows a band that is too thin for its fill


@dataclass
class Incident:
    """One episode, as the page tells it."""

    stream: Stream
    name: str
    found: Judged
    read: Read

    @cached_property
    def suspects(self) -> list[Examined]:
        return suspects.suspects(self.found)

    @property
    def verdict(self) -> str:
        return suspects.verdict(self.found, self.read)

    @property
    def advice(self) -> str:
        return suspects.advice(self.stream, self.found, self.read)

    @property
    def unseen(self) -> str:
        """The variables whose values are new, apart from the suspects."""
        return self._names([own.column for own in self.found.examined if own.is_unseen and own not in self.suspects])

    @property
    def blank(self) -> str:
        return self._names([own.column for own in self.found.examined if not len(own.values)])

    @cached_property
    def rivals(self) -> str:
        """The first suspect's neighbours by a toss-up that moved too. The origin may be one of them."""
        if not self.suspects:
            return ""
        linked = suspects.neighbours(self.suspects[0].column, suspects.toss_ups(self.stream, self.found))
        return self._names([j for j in linked if self.found.examined[j].alone.bits >= TUNING.chance_bits])

    def plainly(self, own: Examined) -> str:
        return suspects.plainly(self.stream, own, self.read)

    def _names(self, columns: list[int]) -> str:
        return some([self.stream.variables[j] for j in columns], LISTED)


def page(episodes: list[Incident]) -> str:
    """One file that needs no other. The episodes in which something broke come first."""
    broken = [own for own in episodes if own.found.verdict == "differs"]
    others = [own for own in episodes if own.found.verdict != "differs"]
    limits = {"DRAWN": DRAWN, "LISTED": LISTED, "MOST": DRAWN_EPISODES}
    trust = record.of_suspects() if all(own.stream.settings.is_joint for own in episodes) else ""
    return filled("incident.html.j2", broken=broken, episodes=broken + others, draw=_draw, record=trust, **limits)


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
        axes.axhline(known.values.mean(), color=COLOURS[0], lw=1.2, ls="--")
    size, is_cloud = 6 if len(places) < 100 else 3, len(places) > SHARP_DOTS
    axes.plot(places, values, "o", ms=size, mew=0, color=COLOURS[1], rasterized=is_cloud, gid=DOTS)
    axes.set_xlabel("Row", **TEXT)
    size_numbers(axes)
    axes.xaxis.set_major_locator(MaxNLocator(5, integer=True))
    axes.use_sticky_edges = False
    axes.spines[["top", "right"]].set_visible(False)
    return figure
