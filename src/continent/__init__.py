"""Causal discovery for data that arrives in episodes."""

from continent.episodes import InputError
from continent.estimator import Context, Continent

__all__ = ["Context", "Continent", "InputError"]
