"""Causal discovery for data that arrives in episodes. docs/architecture.md is the guide to the folders."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from continent.core.errors import InputError, InputWarning
from continent.core.moved import keep_importable

if TYPE_CHECKING:
    from continent.estimator import Assignment, Context, Continent

__all__ = ["Assignment", "Context", "Continent", "InputError", "InputWarning"]

# By released module: the modules that hold its names.
MOVED = {
    "continent.atomic": ["continent.storage.atomic"],
    "continent.columns": ["continent.data.columns", "continent.data.numbers"],
    "continent.commands": ["continent.cli.commands"],
    "continent.contexts.residual_test": ["continent.contexts.paper"],
    "continent.contexts.selection": ["continent.contexts.paper"],
    "continent.episodes": ["continent.data.episodes", "continent.data.tables", "continent.data.limits"],
    "continent.errors": ["continent.core.errors"],
    "continent.files": ["continent.data.reading", "continent.data.splitting"],
    "continent.files.reading": ["continent.data.reading"],
    "continent.files.splitting": ["continent.data.splitting"],
    "continent.globe.search": ["continent.search.greedy", "continent.search.pruning"],
    "continent.knots": ["continent.core.knots"],
    "continent.knowledge": ["continent.core.knowledge"],
    "continent.models": ["continent.core.model", "continent.core.plugins", "continent.stream.algorithms"],
    "continent.network": ["continent.core.network", "continent.core.plugins"],
    "continent.sample": ["continent.core.sample"],
    "continent.splines.order": ["continent.search.order"],
    "continent.threads": ["continent.core.threads"],
}
keep_importable(MOVED)


def __getattr__(name: str) -> Any:
    """The numerical libraries take a second to load, so they wait until a model is asked for."""
    if name in ("explain", "plots"):
        return import_module(f"continent.{name}")
    if name in __all__:
        return getattr(import_module("continent.estimator"), name)
    raise AttributeError(f"module 'continent' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "explain", "plots"]
