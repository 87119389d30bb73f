"""The look that all plots share."""

import math
import re
from collections.abc import Iterable
from typing import Any

from matplotlib.axes import Axes
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import TextToPath

from continent.report.escaping import AFTER_A_MARK, AT_A_CAPITAL, visible

COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000"]  # Okabe and Ito
CHANGED = [*COLOURS[:-1], "#882255", "#999933", "#332288", "#88CCAA"]  # with four after Tol, as changes can be many
POINTS_PER_INCH = 72
FONT = 9  # points: 12 pixels, where a picture is shown at its own size
TEXT: dict[str, Any] = {"parse_math": False, "fontsize": FONT}  # a name with dollar signs is no formula
LINE = 0.16  # inches for a line of that text
WIDTH = 9  # inches: the report's column of text
NARROW = 3.7  # inches: that column on a phone
NAME_LETTERS = 26  # that are kept of a long name on one line
WRAPPED_LETTERS = 72  # and on several
LINE_LETTERS = 16  # of each of those
DOTS = "dots"  # the name of a picture's rows, in the figure and in the page
SHARP_DOTS = 600  # more are drawn as one image, which keeps the page small


def colour(context: int) -> str:
    return COLOURS[context % len(COLOURS)]


def mechanism_colour(number: int) -> str:
    """The same in the change map and in the mechanisms' panels. The usual one is black."""
    return CHANGED[(number - 1) % len(CHANGED)] if number else "#000000"


def size_numbers(axes: Axes) -> None:
    """Also a factor such as 1e6, which would otherwise follow the user's Matplotlib settings."""
    axes.tick_params(labelsize=FONT)
    for axis in (axes.xaxis, axes.yaxis):
        axis.get_offset_text().set_fontsize(FONT)


def ticks(count: int, most: int) -> range:
    return range(0, count, math.ceil(count / most))


def label_episodes(axes: Axes, names: list[str], room: float) -> None:
    """As many as fit side by side in so many inches."""
    places = ticks(len(names), int(room / LINE))
    labels = [short(names[episode]) for episode in places]
    is_level = inches(labels) + LINE <= room / len(places)
    axes.set_xticks(places, labels, rotation=0 if is_level else 90, **TEXT)


def inches(texts: Iterable[str]) -> float:
    """The width of the widest line."""
    measure, font = TextToPath().get_text_width_height_descent, FontProperties(size=FONT)
    widths = [measure(line, font, ismath=False)[0] for text in texts for line in text.split("\n")]
    return max(widths, default=0) / POINTS_PER_INCH


def wrapped(name: object, letters: int = LINE_LETTERS) -> str:
    """On several lines, which end between words. A word is cut only if it is too long for any line."""
    mark = rf"(?:$|(?<= )|{AFTER_A_MARK})"
    fitting = rf".{{1,{letters}}}{mark}|.{{1,{letters}}}{AT_A_CAPITAL}"
    longer = rf".{{1,{NAME_LETTERS}}}?(?:{mark}|{AT_A_CAPITAL})"
    lines = re.findall(rf"{fitting}|{longer}|.{{{letters}}}", short(name, WRAPPED_LETTERS))
    return "\n".join(line.strip() for line in lines)


def short(name: object, letters: int = NAME_LETTERS) -> str:
    """A long name loses its middle, since its end often tells it from others."""
    text = visible(name)
    if len(text) <= letters:
        return text
    end = letters // 2 - 2
    return f"{text[: letters - end - 1]}…{text[-end:]}"
