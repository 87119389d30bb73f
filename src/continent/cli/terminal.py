"""What goes to standard error: notices and progress."""

import sys
import warnings
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import TypeVar

from tqdm import tqdm

from continent.core.errors import InputWarning
from continent.core.work import watched_by
from continent.report.escaping import visible

Item = TypeVar("Item")

QUIET = 0.5  # seconds: a shorter step gets no bar


def say(message: str) -> None:
    tqdm.write(visible(message), file=sys.stderr)


def progress(items: Iterable[Item], doing: str, unit: str) -> Iterable[Item]:
    """The items, with a bar that shows only on a terminal and goes when they end."""
    return tqdm(items, doing, unit=unit, disable=None, leave=False)


def search_progress() -> AbstractContextManager[None]:
    """A bar for each long step of a fit."""
    return watched_by(lambda steps, doing, count: tqdm(steps, doing, count, disable=None, leave=False, delay=QUIET))


@contextmanager
def notices() -> Iterator[None]:
    """Warnings are shown as notes, without a line of code."""
    with warnings.catch_warnings(action="default", category=InputWarning):
        warnings.showwarning = lambda message, *_, **__: say(f"note: {message}")
        yield
