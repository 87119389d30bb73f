"""Long loops of independent steps. They use the cores that they are given, and tell whoever watches how far they are.

Threads will do, as the kernels and NumPy let go of the interpreter. No step depends on another, so the result is the
same with any number of them.
"""

import os
from collections.abc import Callable, Collection, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from numbers import Integral
from typing import Any, TypeVar

from continent.core.errors import InputError

Item = TypeVar("Item")
Result = TypeVar("Result")
Watcher = Callable[[Iterable[Any], str, int | None], Iterable[Any]]  # passes on the steps, given their name and number

_jobs: ContextVar[int] = ContextVar("jobs", default=1)  # a new thread starts from the defaults, so loops do not nest
_watcher: ContextVar[Watcher] = ContextVar("watcher", default=lambda steps, doing, count: steps)


def each(doing: str, step: Callable[[Item], Result], items: Collection[Item]) -> list[Result]:
    if len(items) < 2:
        return [step(item) for item in items]
    if _jobs.get() == 1:
        return list(watched(map(step, items), doing, len(items)))
    pool = ThreadPoolExecutor(_jobs.get())
    try:
        return list(watched(pool.map(step, items), doing, len(items)))
    finally:
        pool.shutdown(cancel_futures=True)  # so that Ctrl-C need not wait for them all


def watched(steps: Iterable[Item], doing: str, count: int | None = None) -> Iterable[Item]:
    return _watcher.get()(steps, doing, count)


def checked_jobs(n_jobs: Any) -> int:
    """As in scikit-learn: None is one core, and -1 all that this process may use."""
    if n_jobs is None:
        return 1
    if not isinstance(n_jobs, Integral) or (n_jobs < 1 and n_jobs != -1):
        raise InputError(f"n_jobs: expected a number of cores, or -1 for all, got {n_jobs!r}")
    return _usable_cores() if n_jobs == -1 else int(n_jobs)


def _usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def on_cores(count: int) -> AbstractContextManager[None]:
    return _set(_jobs, count)


def watched_by(watcher: Watcher) -> AbstractContextManager[None]:
    return _set(_watcher, watcher)


@contextmanager
def _set(variable: ContextVar[Item], value: Item) -> Iterator[None]:
    token = variable.set(value)
    try:
        yield
    finally:
        variable.reset(token)
