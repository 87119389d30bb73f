"""Causal discovery for data that arrives in episodes. docs/architecture.md is the guide to the folders."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from continent.core.errors import InputError, InputWarning

if TYPE_CHECKING:
    from continent.estimator import Assignment, Context, Continent, Effect, Splines

__all__ = ["Assignment", "Context", "Continent", "Effect", "InputError", "InputWarning", "Splines"]


def __getattr__(name: str) -> Any:
    """The numerical libraries take a second to load, so they wait until a model is asked for."""
    if name in ("explain", "plots"):
        return import_module(f"continent.{name}")
    if name in __all__:
        return getattr(import_module("continent.estimator"), name)
    raise AttributeError(f"module 'continent' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "explain", "plots"]
