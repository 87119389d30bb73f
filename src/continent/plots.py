"""The report's plots, as Matplotlib figures. `answer` is `continent.explain.summary(model)`."""

from typing import Any

import networkx as nx
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import FancyArrowPatch
from matplotlib.ticker import MaxNLocator

from continent.estimator import Continent
from continent.output.text import visible

COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000"]  # Okabe and Ito
TEXT: dict[str, Any] = {"parse_math": False, "fontsize": 9}


def colour(context: int) -> str:
    return COLOURS[context % len(COLOURS)]


def timeline(model: Continent) -> Figure:
    """Each episode's context, in order of arrival."""
    labels, count = model.labels_, len(model.final_models_)
    figure = Figure(figsize=(9, 1.7 + 0.25 * min(count, 20)), layout="constrained")
    axes = figure.subplots()
    axes.plot(labels, color="#DDDDDD", lw=1, zorder=1)
    axes.scatter(
        range(len(labels)), labels, c=[colour(k) for k in labels], s=70 if len(labels) < 60 else 12, marker="s"
    )
    ticks = range(0, len(labels), -(-len(labels) // 30))
    axes.set_xticks(ticks, [_short(model.episodes_[e].name) for e in ticks], rotation=35, ha="right", **TEXT)
    axes.set(ylabel="Context", yticks=range(0, count, -(-count // 20)), ylim=(count - 0.4, -0.6))
    axes.spines[["top", "right"]].set_visible(False)
    return figure


def graph(answer: dict[str, Any], context: int) -> Figure:
    """Thicker edges save more bits. A dashed edge's direction is a toss-up."""
    edges = answer["contexts"][context]["edges"]
    most = max([1, *(edge["bits"] for edge in edges)])
    looks = {
        (edge["cause"], edge["effect"]): {
            "color": colour(context),
            "lw": 0.7 + 1.8 * np.sqrt(max(edge["bits"], 0) / most),
            "ls": "--" if edge["direction"] == "toss-up" else "-",
        }
        for edge in edges
    }
    return _draw(looks, nx.DiGraph(list(looks)), set())


def difference(answer: dict[str, Any], first: int, second: int) -> Figure:
    """Shared edges are grey, and the others blue or orange. Changed variables are shaded."""
    a, b = ([(e["cause"], e["effect"]) for e in answer["contexts"][k]["edges"]] for k in (first, second))
    looks: dict[Any, dict[str, Any]] = {edge: {"color": "#BBBBBB"} for edge in a if edge in b}
    looks |= {edge: {"color": COLOURS[0], "lw": 1.6} for edge in a if edge not in b}
    looks |= {edge: {"color": COLOURS[1], "lw": 1.6, "ls": ":"} for edge in b if edge not in a}
    changed = [
        name for pair in answer["differences"] if {*pair["contexts"]} == {first, second} for name in pair["changed"]
    ]
    layers = nx.DiGraph(a)
    layers.add_nodes_from([*(name for edge in b for name in edge), *changed])
    for cause, effect in b:
        if not nx.has_path(layers, effect, cause):
            layers.add_edge(cause, effect)
    return _draw(looks, layers, set(changed))


def mechanisms(model: Continent, context: int, most: int = 12) -> Figure:
    """The strongest edges: each effect, less its other parents' parts, against its cause, with the fitted curve."""
    own, names = model.final_models_[context], model.variables_
    edges = sorted(own.network.edges, key=lambda edge: -own.network.savings.get(edge, 0))[:most]
    sample, height = own.rows[:: -(-len(own.rows) // 1000)], max(1, -(-len(edges) // 4))
    figure = Figure(figsize=(9, 1.95 * height))
    figure.subplots_adjust(0.08, 0.26 / height, 0.99, 1 - 0.1 / height, 0.5, 0.5)
    for k, (i, j) in enumerate(edges):
        axes, curve = figure.add_subplot(height, 4, k + 1), own.network.mechanisms[j].mean.curves[i]
        low, high = np.quantile(sample[:, i], [0.005, 0.995])  # a few far rows would squash the rest
        rows = sample[(low <= sample[:, i]) & (sample[:, i] <= high)]
        residuals = own.network.residuals(rows)
        x, level = np.sort(rows[:, i]), rows[:, j].mean() - curve(rows[:, i]).mean()
        axes.plot(rows[:, i], level + curve(rows[:, i]) + residuals[:, j], ".", ms=2, color="#AAAAAA", rasterized=True)
        axes.plot(x, level + curve(x), color=colour(context))
        axes.set_xlabel(_short(names[i]), labelpad=1, **TEXT)
        axes.set_ylabel(_short(names[j]), labelpad=1, **TEXT)
        axes.tick_params(labelsize=7)
        axes.spines[["top", "right"]].set_visible(False)
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_locator(MaxNLocator(3))
    return figure


def _draw(looks: dict[Any, dict[str, Any]], layers: nx.DiGraph, shaded: set[Any]) -> Figure:
    """Causes stand above their effects, each variable near its parents. Variables without edges are left out."""
    place: dict[Any, tuple[float, float]] = {}
    generations = list(nx.topological_generations(layers))
    for depth, names in enumerate(generations):
        names.sort(key=lambda name: np.mean([place[i][0] for i in layers.pred[name]] or [0]))
        place |= {name: ((k + 0.5 + 0.2 * (-1) ** depth) / len(names), -depth) for k, name in enumerate(names)}
    width = max([9, *(0.085 * len(names) * max(len(_short(name)) + 3 for name in names) for names in generations)])
    figure = Figure(figsize=(width, 0.3 + 0.7 * max(len(generations), 1)))
    axes = figure.add_axes((0, 0, 1, 1), xlim=(-0.05, 1.05), ylim=(0.5 - max(len(generations), 1), 0.5))
    axes.set_axis_off()
    boxes = {name: _box(axes, name, xy, name in shaded) for name, xy in place.items()}
    for (cause, effect), look in looks.items():
        bend = _bend(place, cause, effect, (width / 1.1, 0.7))
        ends = {"patchA": boxes[cause], "patchB": boxes[effect], "connectionstyle": f"arc3,rad={bend}"}
        axes.add_patch(
            FancyArrowPatch(place[cause], place[effect], arrowstyle="-|>", mutation_scale=13, zorder=4, **ends, **look)
        )
    if not place:
        axes.text(0.5, 0, "No edges", ha="center")
    return figure


def _bend(place: dict[Any, tuple[float, float]], cause: Any, effect: Any, inches: tuple[float, float]) -> float:
    """The least bend that keeps an edge clear of the other variables, as far as any does."""
    points = {name: complex(x * inches[0], y * inches[1]) for name, (x, y) in place.items()}
    start, end, t = points.pop(cause), points.pop(effect), np.linspace(0, 1, 40)[:, None]

    def clearance(bend: float) -> float:
        away = start + t * (end - start) * (1 - 2j * bend * (1 - t)) - np.array(list(points.values()))
        return np.hypot(away.real / 2, away.imag).min(initial=0.22)

    return max((0.03, 0.1, -0.1, 0.2, -0.2, 0.3, -0.3, 0.45, -0.45), key=clearance)


def _box(axes: Axes, name: object, xy: tuple[float, float], shaded: bool) -> Any:
    box = {"boxstyle": "round,pad=0.4", "fc": "#FFE9A8" if shaded else "white", "ec": "#555555", "lw": 0.8}
    return axes.text(*xy, _short(name), ha="center", va="center", bbox=box, **TEXT).get_bbox_patch()


def _short(name: object) -> str:
    text = visible(name)
    return text if len(text) <= 26 else f"{text[:14]}…{text[-11:]}"
