"""What the library refuses, and what it warns of."""

import sys
import warnings
from numbers import Real
from types import FrameType

OWN_FRAMES = ("continent", "contextlib")  # contextlib's come from our decorators


class InputError(ValueError):
    """Input that is refused. The message names the cause."""


class InputWarning(UserWarning):
    """Input that was used, but not all of it or not as it stood."""


def notify(message: str) -> None:
    """Give an `InputWarning` that points at the caller's line, however deep inside the library it arises."""
    frame: FrameType | None = sys._getframe()
    level = 1
    while frame and frame.f_globals.get("__name__", "").partition(".")[0] in OWN_FRAMES:
        frame = frame.f_back
        level += 1
    warnings.warn(message, InputWarning, stacklevel=level)


def check_number(name: str, value: object, least: float, most: float = float("inf"), *, whole: bool = False) -> None:
    """Refuse a setting that is no number in this range."""
    if isinstance(value, Real):
        number = float(value)
        if least <= number <= most and not (whole and number % 1 > 0):
            return
    kind = "a whole number" if whole else "a number"
    bounds = f"of at least {least:g}" if most == float("inf") else f"from {least:g} to {most:g}"
    raise InputError(f"{name}: expected {kind} {bounds}, got {value!r}")
