"""The look that all plots share."""

from typing import Any

from continent.output.escaping import visible

COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000"]  # Okabe and Ito
TEXT: dict[str, Any] = {"parse_math": False, "fontsize": 9}  # a name with dollar signs is no formula
WIDTH = 9  # inches: the report's column of text
NAME_START, NAME_END = 14, 11  # the letters that are kept of a long name; its end often tells it from others


def colour(context: int) -> str:
    return COLOURS[context % len(COLOURS)]


def short(name: object) -> str:
    text = visible(name)
    if len(text) <= NAME_START + 1 + NAME_END:
        return text
    return f"{text[:NAME_START]}…{text[-NAME_END:]}"
