"""Compile the inner loops with Numba, and keep the machine code on disk wherever that is allowed."""

from collections.abc import Callable
from typing import Any, TypeVar

from numba import njit

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    return _compiled(function, fastmath=False)


def fast_kernel(function: Function) -> Function:
    """The compiler may reorder its sums, so that they use vector instructions."""
    return _compiled(function, fastmath=True)


def _compiled(function: Function, fastmath: bool) -> Any:
    try:
        return njit(function, cache=True, nogil=True, fastmath=fastmath)
    except RuntimeError:  # Numba found no folder that it may write to, so each process compiles for itself
        return njit(function, nogil=True, fastmath=fastmath)
