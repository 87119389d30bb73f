"""The report's plots, as Matplotlib figures. Each takes a fitted model."""

from continent.report.plots import breaks, changes, difference, graph, mechanisms, timeline
from continent.report.style import colour

__all__ = ["breaks", "changes", "colour", "difference", "graph", "mechanisms", "timeline"]
