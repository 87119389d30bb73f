"""The saved model: one explicit codec per format version, the atomic write, and the lock. See docs/format.md."""

from importlib import import_module
from typing import Any


def __getattr__(name: str) -> Any:
    """The names that release 0.1.0 had here. They load the numerical libraries, which the atomic write does not."""
    if name not in ("FILE", "locate", "reading", "write"):
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module("continent.storage.released"), name)
