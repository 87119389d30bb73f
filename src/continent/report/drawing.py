"""Draw a graph in layers: causes stand above their effects, and each variable near its parents."""

import math
from collections.abc import Hashable, Iterable
from typing import Any

import networkx as nx
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import FancyArrowPatch

from continent.core.knowledge import Edge
from continent.report.style import TEXT, WIDTH, short

Looks = dict[Edge, dict[str, Any]]  # by edge: Matplotlib's properties of its arrow
Places = dict[Hashable, tuple[float, float]]  # x is a share of the width, and y is minus the layer

LAYER_HEIGHT = 0.7  # inches
LETTER_WIDTH = 0.085  # inches
BOX_PADDING = 5  # letters
MARGIN = 0.05  # on each side, as a share of the width
STAGGER = 0.2  # every other layer is shifted by this share of a place, so that long edges miss the boxes between
WIDEST_STAGGER = 0.07  # of the width, or a chain would zigzag across the page
BENDS = (0.03, 0.1, -0.1, 0.2, -0.2, 0.3, -0.3, 0.45, -0.45)  # the straightest first
CLEAR = 0.22  # inches: an edge that passes this far from a box's centre is clear of it
BOX_ASPECT = 2  # a box is about so many times as wide as it is high


def acyclic(edges: Iterable[Edge]) -> nx.DiGraph:
    """The edges in turn, but for those that would close a cycle, as delays and the graphs of several contexts can."""
    layout = nx.DiGraph()
    for cause, effect in edges:
        layout.add_nodes_from((cause, effect))
        if not nx.has_path(layout, effect, cause):
            layout.add_edge(cause, effect)
    return layout


def draw_graph(looks: Looks, layout: nx.DiGraph, shaded: set[Hashable], labels: dict[Edge, str]) -> Figure:
    """`layout` is an acyclic graph that decides the layers. Only its variables are drawn."""
    layers = [line for layer in _layers(layout) for line in _wrapped(layer)]
    places = _places(layers, layout)
    depth = max(len(layers), 1)
    width = max([WIDTH, *map(_inches, layers)])
    figure = Figure(figsize=(width, 0.3 + LAYER_HEIGHT * depth))
    axes = figure.add_axes((0, 0, 1, 1), xlim=(-MARGIN, 1 + MARGIN), ylim=(0.5 - depth, 0.5))
    axes.set_axis_off()
    if not places:
        axes.text(0.5, 0, "No edges", ha="center")

    boxes = {name: _box(axes, name, place, name in shaded) for name, place in places.items()}
    points = {name: complex(x * width / (1 + 2 * MARGIN), y * LAYER_HEIGHT) for name, (x, y) in places.items()}
    for (cause, effect), look in looks.items():
        bend = _bend(points, cause, effect, least=BENDS[3] if (effect, cause) in looks else 0)
        if label := labels.get((cause, effect)):
            middle = points[cause] + (points[effect] - points[cause]) * (1 - 1j * bend) / 2
            place = middle.real * (1 + 2 * MARGIN) / width, middle.imag / LAYER_HEIGHT
            box = {"fc": "white", "ec": "none", "pad": 1}
            axes.text(*place, label, ha="center", va="center", color=look["color"], bbox=box, zorder=5, **TEXT)
        arrow = FancyArrowPatch(
            places[cause],
            places[effect],
            patchA=boxes[cause],
            patchB=boxes[effect],
            connectionstyle=f"arc3,rad={bend}",
            arrowstyle="-|>",
            mutation_scale=13,
            zorder=4,
            **look,
        )
        axes.add_patch(arrow)
    return figure


def _layers(layout: nx.DiGraph) -> list[list[Hashable]]:
    """A root stands just above its first effect, so that its edges are short."""
    depths = {name: depth for depth, names in enumerate(nx.topological_generations(layout)) for name in names}
    for name in depths:
        if not layout.pred[name] and layout.succ[name]:
            depths[name] = min(depths[effect] for effect in layout.succ[name]) - 1
    return [[name for name in depths if depths[name] == depth] for depth in sorted(set(depths.values()))]


def _wrapped(layer: list[Hashable]) -> list[list[Hashable]]:
    """A layer that is wider than the page takes several lines, so that its names keep their size."""
    per_line = math.ceil(len(layer) / math.ceil(_inches(layer) / WIDTH))
    return [layer[start : start + per_line] for start in range(0, len(layer), per_line)]


def _places(layers: list[list[Hashable]], layout: nx.DiGraph) -> Places:
    places: Places = {}

    def below_parents(name: Hashable) -> float:
        across = [places[parent][0] for parent in layout.pred[name]]
        return float(np.mean(across)) if across else 0.0

    for depth, names in enumerate(layers):
        shift = 0.5 + min(STAGGER, WIDEST_STAGGER * len(names)) * (-1) ** depth
        for k, name in enumerate(sorted(names, key=below_parents)):
            places[name] = ((k + shift) / len(names), -depth)
    return places


def _inches(layer: list[Hashable]) -> float:
    longest = max(len(short(name)) for name in layer)
    return LETTER_WIDTH * len(layer) * (longest + BOX_PADDING)


def _bend(points: dict[Hashable, complex], cause: Hashable, effect: Hashable, least: float) -> float:
    """The least bend that keeps an edge clear of the other variables, as far as any does. Points are in inches.

    Two edges between the same variables both bend by the `least`, and so to opposite sides.
    """
    start, end = points[cause], points[effect]
    others = np.array([point for name, point in points.items() if name not in (cause, effect)])
    along = np.linspace(0, 1, 40)[:, None]

    def clearance(bend: float) -> float:
        arc = start + along * (end - start) * (1 - 2j * bend * (1 - along))  # Matplotlib's arc3, a Bézier curve
        away = arc - others
        return np.hypot(away.real / BOX_ASPECT, away.imag).min(initial=CLEAR)

    return max((bend for bend in BENDS if not least or bend >= least), key=clearance)


def _box(axes: Axes, name: Hashable, place: tuple[float, float], shaded: bool) -> Any:
    box = {"boxstyle": "round,pad=0.4", "fc": "#FFE9A8" if shaded else "white", "ec": "#555555", "lw": 0.8}
    return axes.text(*place, short(name), ha="center", va="center", bbox=box, **TEXT).get_bbox_patch()
