"""Why a model's answer is what it is: how firm its directions are, what was selected on, and what differs."""

from continent.explain.changes import differences, selected_on
from continent.explain.direction import TOSS_UP, direction_bits
from continent.explain.summary import summary

__all__ = ["TOSS_UP", "differences", "direction_bits", "selected_on", "summary"]
