"""The report's plots, as Matplotlib figures. Each takes a fitted model."""

from continent.output.plots import changes, difference, graph, mechanisms, timeline
from continent.output.style import colour

__all__ = ["changes", "colour", "difference", "graph", "mechanisms", "timeline"]
