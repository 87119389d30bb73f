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
TOSS_UP = "--"  # the dashes of a line that has no head
STEP = 0.03  # inches between the points that a label must keep clear of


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
        _draw_arrow(axes, route, looks[edge])
    taken = [*map(_filled_in, layout.routes.values()), *(_area(centre, box) for centre in centres)]
    for edge, label in labels.items():
        taken.append(_draw_label(axes, label, layout.routes[edge], looks[edge]["color"], np.concatenate(taken)))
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


def _draw_arrow(axes: Axes, route: np.ndarray, look: dict[str, Any]) -> None:
    if look.get("ls") == TOSS_UP:
        axes.plot(route.real, route.imag, **look)
        return
    last = route[-1] - route[-2]
    head = route[-1] + HEAD * last / abs(last)
    axes.plot(route[:-1].real, route[:-1].imag, **look)
    axes.fill(head.real, head.imag, color=look["color"], lw=0)


def _draw_label(axes: Axes, label: str, route: np.ndarray, colour: str, taken: np.ndarray) -> np.ndarray:
    """Beside its arrow, as near the middle as there is room. Returns the points that it covers, if it is drawn."""
    size, along = complex(inches([label]) + PADDING, LINE), _filled_in(route)
    (left, right), (bottom, top) = axes.get_xlim(), axes.get_ylim()
    sideways, downwards = size.real / 2 + STEP, 1j * (size.imag / 2 + STEP)
    for point in along[np.argsort(np.abs(np.arange(len(along)) - len(along) / 2))]:
        for centre in point + np.array([sideways, -sideways, -downwards, downwards]):
            first, last = centre - size / 2, centre + size / 2
            is_inside = left < first.real and last.real < right and top < first.imag and last.imag < bottom
            is_covered = (abs(taken.real - centre.real) < size.real / 2) & (
                abs(taken.imag - centre.imag) < size.imag / 2
            )
            if is_inside and not is_covered.any():
                axes.text(centre.real, centre.imag, label, ha="center", va="center", color=colour, **TEXT)
                return _area(centre, size)
    return np.zeros(0, complex)


def _filled_in(route: np.ndarray) -> np.ndarray:
    lengths = np.append(0, np.cumsum(np.abs(np.diff(route))))
    return np.interp(np.arange(0, lengths[-1], STEP), lengths, route)


def _area(centre: complex, size: complex) -> np.ndarray:
    across, down = (np.linspace(-side / 2, side / 2, int(side / PADDING) + 2) for side in (size.real, size.imag))
    return (centre + across + 1j * down[:, None]).ravel()
