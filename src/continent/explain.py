"""Parts of a model's answer, as plain data."""

from continent.answers.graphs import differences, direction_bits, selected_on
from continent.report.summary import summary

__all__ = ["differences", "direction_bits", "selected_on", "summary"]
