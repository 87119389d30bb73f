"""Long loops of independent steps. They use the cores that they are given, and tell whoever watches how far they are.

Threads will do, as the kernels and NumPy let go of the interpreter. No step depends on another, so the result is the
same with any number of them.
"""

from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from numbers import Integral
from typing import Any, TypeVar

from joblib import Parallel, delayed, effective_n_jobs, parallel_config

from continent.core.errors import InputError
from continent.core.threads import one_thread

Item = TypeVar("Item")
Result = TypeVar("Result")
Watcher = Callable[[Iterable[Any], str, int | None], Iterable[Any]]  # passes on the steps, given their name and number

_watcher: ContextVar[Watcher] = ContextVar("watcher", default=lambda steps, doing, count: steps)


def each(doing: str, step: Callable[[Item], Result], items: Collection[Item]) -> list[Result]:
    steps = Parallel(require="sharedmem", return_as="generator")(map(delayed(step), items))
    return list(watched(steps, doing, len(items)))


def watched(steps: Iterable[Item], doing: str, count: int | None = None) -> Iterable[Item]:
    return _watcher.get()(steps, doing, count)


def checked_jobs(n_jobs: Any) -> int:
    """As in scikit-learn: None is one core, and -1 all that this process may use."""
    if n_jobs is not None and (not isinstance(n_jobs, Integral) or (n_jobs < 1 and n_jobs != -1)):
        raise InputError(f"n_jobs: expected a number of cores, or -1 for all, got {n_jobs!r}")
    return int(effective_n_jobs(n_jobs or 1))


@contextmanager
def on_cores(count: int) -> Iterator[None]:
    with one_thread(), parallel_config("threading", n_jobs=count):
        yield


@contextmanager
def watched_by(watcher: Watcher) -> Iterator[None]:
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)
