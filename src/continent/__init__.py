"""Causal discovery for data that arrives in episodes."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from continent.errors import InputError, InputWarning

if TYPE_CHECKING:
    from continent.estimator import Assignment, Context, Continent

__all__ = ["Assignment", "Context", "Continent", "InputError", "InputWarning"]


def __getattr__(name: str) -> Any:
    """The numerical libraries take a second to load, so they wait until a model is asked for."""
    if name not in __all__:
        raise AttributeError(f"module 'continent' has no attribute {name!r}")
    return getattr(import_module("continent.estimator"), name)
