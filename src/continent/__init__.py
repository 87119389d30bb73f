"""Causal discovery for data that arrives in episodes."""

from continent.errors import InputError, InputWarning
from continent.estimator import Context, Continent

__all__ = ["Context", "Continent", "InputError", "InputWarning"]
