"""Draw a graph: a box for each variable, and an arrow for each edge."""

from collections.abc import Collection, Hashable
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import FancyBboxPatch

from continent.core.knowledge import Edge
from continent.report.layout import Layers, Layout
from continent.report.style import LINE, LINE_LETTERS, NAME_LETTERS, TEXT, inches, wrapped

Looks = dict[Edge, dict[str, Any]]  # by edge: Matplotlib's properties of its line

PADDING = 0.08  # inches around a name, and around the graph
HEAD = np.array([0, -0.1 + 0.045j, -0.1 - 0.045j])  # of an arrow that points along x
FEWEST_LETTERS = 12  # on a line of a name; fewer would break most words
SHADED = "#FFE9A8"


def draw_graph(
    looks: Looks, shaded: Collection[Hashable], labels: dict[Edge, str], width: float, others: Collection[Hashable] = ()
) -> Figure:
    """Only the edges' variables are drawn, and the `others`. Edges with labels give way where the layers conflict."""
    layers, room = Layers(sorted(looks, key=labels.__contains__), list(others)), width - 2 * PADDING
    if not layers.places:
        figure = Figure(figsize=(width, 1))
        figure.add_subplot(frame_on=False, xticks=[], yticks=[]).text(0.5, 0.5, "No edges", ha="center")
        return figure
    names, layout = _laid_out(layers, room)

    box, centres = _box(names), np.array(list(layout.centres.values()))
    points = np.concatenate([centres - box / 2, centres + box / 2, *layout.routes.values()])
    middle, top, bottom = (points.real.min() + points.real.max()) / 2, points.imag.min(), points.imag.max()
    figure = Figure(figsize=(width, bottom - top + 2 * PADDING))
    axes = figure.add_axes((0, 0, 1, 1), xlim=(middle - width / 2, middle + width / 2))
    axes.set_ylim(bottom + PADDING, top - PADDING)
    axes.set_axis_off()
    for name, centre in layout.centres.items():
        _draw_box(axes, names[name], centre, box, SHADED if name in shaded else "white")
    for edge, route in layout.routes.items():
        _draw_arrow(axes, route, looks[edge], labels.get(edge))
    return figure


def _laid_out(layers: Layers, room: float) -> tuple[dict[Hashable, str], Layout]:
    """In layers, if need be with the names on shorter lines."""
    for letters in (LINE_LETTERS, FEWEST_LETTERS):
        names = {name: wrapped(name, letters) for name in layers.places}
        if layout := layers.fitted(_box(names), room):
            return names, layout
    names = {name: wrapped(name, NAME_LETTERS) for name in layers.places}
    return names, layers.in_a_column(_box(names), room)


def _box(names: dict[Hashable, str]) -> complex:
    """One size that holds each of them."""
    lines = max(name.count("\n") + 1 for name in names.values())
    return complex(inches(names.values()) + 2 * PADDING, LINE * lines + 2 * PADDING)


def _draw_box(axes: Axes, name: str, centre: complex, box: complex, colour: str) -> None:
    corner, style = centre - box / 2, f"round,pad=0,rounding_size={PADDING}"
    axes.add_patch(FancyBboxPatch((corner.real, corner.imag), box.real, box.imag, style, fc=colour, ec="#555555"))
    axes.text(centre.real, centre.imag, name, ha="center", va="center", **TEXT)


def _draw_arrow(axes: Axes, route: np.ndarray, look: dict[str, Any], label: str | None) -> None:
    last = route[-1] - route[-2]
    head = route[-1] + HEAD * last / abs(last)
    axes.plot(route[:-1].real, route[:-1].imag, **look)
    axes.fill(head.real, head.imag, color=look["color"], lw=0)
    if label:
        middle, backing = route[len(route) // 2], {"fc": "white", "ec": "none", "pad": 0.5}
        left, right = axes.get_xlim()
        reach = inches([label]) / 2 + PADDING
        x = np.clip(middle.real, left + reach, right - reach)
        axes.text(x, middle.imag, label, ha="center", va="center", color=look["color"], bbox=backing, **TEXT)
