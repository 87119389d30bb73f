"""Causal discovery for data that arrives in episodes."""

from continent.errors import InputError, InputWarning
from continent.estimator import Assignment, Context, Continent

__all__ = ["Assignment", "Context", "Continent", "InputError", "InputWarning"]
