"""Compile the inner loops with Numba, and keep the machine code on disk wherever that is allowed."""

import hashlib
import inspect
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from numba import njit
from numba.core.errors import NumbaError
from numba.extending import is_jitted

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    return _compiled(function, fastmath=False)


def fast_kernel(function: Function) -> Function:
    """The compiler may reorder its sums, so that they use vector instructions."""
    return _compiled(function, fastmath=True)


def _compiled(function: Function, fastmath: bool) -> Any:
    function.__qualname__ += f"_{_digest_of_imports(function)}"
    options: dict[str, Any] = {"nogil": True, "fastmath": fastmath, "error_model": "numpy"}
    try:
        compiled: Any = njit(function, cache=True, **options)
    except RuntimeError:  # Numba found no folder that it may write to, so each process compiles for itself
        return njit(function, **options)
    if compiled is not function:  # as it is under NUMBA_DISABLE_JIT
        compiled.compile = _mending_cache(compiled.compile, function)
    return compiled


def _mending_cache(load_or_compile: Callable[[Any], Any], function: Callable[..., Any]) -> Callable[[Any], Any]:
    """Numba reads the cache when a kernel is first called, from Python or from a kernel, and lets any error through."""

    def mending(signature: Any) -> Any:
        try:
            return load_or_compile(signature)
        except NumbaError:  # the fault is in the code
            raise
        except Exception:  # damaged files give errors of every kind
            with suppress(OSError):  # on a full disk, the code is compiled by now, and just not kept
                njit(function, cache=True).recompile()  # a twin empties the cache, and leaves running code alone
            return load_or_compile(signature)

    return mending


def _digest_of_imports(function: Function) -> str:
    """Numba builds in constants and kernels from other files, but sees no change in them. A new name makes it."""
    digest = hashlib.sha256()
    for value in function.__globals__.values():
        if isinstance(value, int | float | tuple):
            digest.update(repr(value).encode())
        elif is_jitted(value) and value.__module__ != function.__module__:
            digest.update(Path(inspect.getfile(value.py_func)).read_bytes())
    return digest.hexdigest()[:8]
