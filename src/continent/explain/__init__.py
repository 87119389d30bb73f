"""A model's answer, and why it is what it is: how firm its directions are, what was selected on, and what differs."""

from continent.explain.answer import Answer
from continent.explain.changes import differences, selected_on
from continent.explain.direction import TOSS_UP, direction_bits
from continent.explain.summary import answer_of, summary

__all__ = ["TOSS_UP", "Answer", "answer_of", "differences", "direction_bits", "selected_on", "summary"]
