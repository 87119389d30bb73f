"""Numbers and values as a person would write them."""

import math
import re
from collections.abc import Hashable, Iterable, Sequence

from continent.answers.questions import name_of
from continent.stream.stream import Stream

KEPT_DIGITS = 6  # in the answer's numbers; further ones depend on the order of sums
FEWEST_DIGITS, MOST_DIGITS = 2, 4  # in a sentence
PLAIN = (1e-5, 1e12)  # numbers of other sizes are written with an exponent
POINTS = 100  # shares are said in percentage points
LEAST_RUN = 3  # episodes in a row are given by their ends; for two, that would be no shorter
TIMES = {"2.0": "twice", "0.50": "half"}


def kept(number: float) -> float | None:
    """As the answer holds it. JSON has no NaN."""
    return float(f"{number:.{KEPT_DIGITS}g}") + 0.0 if math.isfinite(number) else None


def figure(number: float, digits: int = FEWEST_DIGITS, like: float | None = None) -> str:
    """With so many significant digits, or to the same decimal place as `like` then has. Whole digits all stay."""
    size = abs(like or number)
    if not size:
        return "0"
    if not PLAIN[0] <= size < PLAIN[1]:
        return f"{number:.{digits}g}"
    decimals = max(digits - 1 - math.floor(math.log10(size)), 0)
    return f"{round(number, decimals) + 0.0:,.{decimals}f}"


def apart(first: float, second: float, digits: int = 3) -> tuple[str, str]:
    """Two levels, with the digits that it takes to show their difference."""
    largest, gap = max(abs(first), abs(second)), abs(first - second)
    needed = math.ceil(math.log10(largest / gap)) + 1 if gap else digits
    digits = min(max(digits, needed), KEPT_DIGITS)
    return figure(first, digits), figure(second, digits)


def with_interval(size: float, low: float, high: float) -> str:
    """As in 7.6 (7.1 to 8.1), with the digits that it takes to tell the three apart."""
    reach = (high - low) / 2
    largest = max(abs(size), reach)
    needed = math.floor(math.log10(largest)) - math.floor(math.log10(reach)) + 1 if reach > 0 else MOST_DIGITS
    digits = min(max(needed, FEWEST_DIGITS), MOST_DIGITS)
    middle, lower, upper = (figure(number, digits, like=largest) for number in (size, low, high))
    return f"{middle} ({lower} to {upper})"


def signed(size: float, low: float, high: float) -> str:
    """As in -1.2 (-3.0 to +0.6), for a move that may be of either sign."""
    return re.sub(r"(^|\(|to )(?=[\d.,]*[1-9])", r"\1+", with_interval(size, low, high))


def times(ratio: float) -> str:
    text = figure(ratio)
    return TIMES.get(text, f"{figure(ratio, 3) if text in ('1.0', '1.00') else text} times")


def value_of(stream: Stream, column: int, value: float) -> str:
    """A category's level in quotes, or a number without needless zeros."""
    if levels := stream.columns.levels.get(name_of(stream, column)):
        return repr(levels[int(value)])
    return short_figure(value)


def short_figure(value: float) -> str:
    text = figure(value, MOST_DIGITS)
    return text.rstrip("0").rstrip(".") if "." in text and "e" not in text else text


def names_of(stream: Stream, columns: Iterable[int]) -> str:
    return listed([name_of(stream, column) for column in columns])


def listed(names: Sequence[Hashable]) -> str:
    *others, last = map(str, names)
    return f"{', '.join(others)} and {last}" if others else last


def some(items: Sequence[object], most: int = 8) -> str:
    listed = ", ".join(map(str, items[:most]))
    return listed if len(items) <= most else f"{listed} and {len(items) - most:,} more"


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def in_runs(runs: Sequence[Sequence[str]], most: int = 4) -> str:
    """About so many names or runs, as in "2011-03, 2012-01 to 2012-06 and 2 more"."""
    parts: list[Sequence[str]] = []
    for run in runs:
        parts += [run] if len(run) >= LEAST_RUN else [[name] for name in run]
    if len(parts) == most + 1:  # to name the last takes no more room than to count it
        most += 1
    listed = ", ".join(part[0] if len(part) == 1 else f"{part[0]} to {part[-1]}" for part in parts[:most])
    rest = sum(map(len, parts[most:]))
    return f"{listed} and {rest:,} more" if rest else listed
