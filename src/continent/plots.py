"""The report's plots, as Matplotlib figures. Each takes a fitted model."""

from continent.report.plots import changes, difference, graph, mechanisms, timeline
from continent.report.style import colour

__all__ = ["changes", "colour", "difference", "graph", "mechanisms", "timeline"]
