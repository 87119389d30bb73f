"""Causal discovery for data that arrives in episodes."""

from continent.episodes import InputError
from continent.estimator import Continent

__all__ = ["Continent", "InputError"]
