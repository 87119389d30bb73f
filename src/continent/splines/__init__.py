"""Our learner: additive splines, a search over causal orders, and a code that adapts to the noise."""

from continent.splines.learner import Splines
from continent.splines.score import SplineScore

__all__ = ["SplineScore", "Splines"]
