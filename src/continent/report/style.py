"""The look that all plots share."""

import math
from typing import Any

from matplotlib.axes import Axes

from continent.report.escaping import visible

COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000"]  # Okabe and Ito
CHANGED = [*COLOURS[:-1], "#882255", "#999933", "#332288", "#88CCAA"]  # with four after Tol, as changes can be many
TEXT: dict[str, Any] = {"parse_math": False, "fontsize": 9}  # a name with dollar signs is no formula
WIDTH = 9  # inches: the report's column of text
NAME_LETTERS = 26  # that are kept of a long name
MAX_EPISODE_LABELS = 30  # more would overlap


def colour(context: int) -> str:
    return COLOURS[context % len(COLOURS)]


def mechanism_colour(number: int) -> str:
    """The same in the change map and in the mechanisms' panels. The usual one is black."""
    return CHANGED[(number - 1) % len(CHANGED)] if number else "#000000"


def ticks(count: int, most: int) -> range:
    return range(0, count, math.ceil(count / most))


def label_episodes(axes: Axes, names: list[str]) -> None:
    places = ticks(len(names), MAX_EPISODE_LABELS)
    labels = [short(names[episode]) for episode in places]
    axes.set_xticks(places, labels, rotation=35, ha="right", rotation_mode="anchor", **TEXT)


def short(name: object, letters: int = NAME_LETTERS) -> str:
    """A long name loses its middle, since its end often tells it from others."""
    text = visible(name)
    if len(text) <= letters:
        return text
    end = letters // 2 - 2
    return f"{text[: letters - end - 1]}…{text[-end:]}"
