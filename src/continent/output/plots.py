"""The four plots. Each takes a fitted model; all but `mechanisms` also take its answer or summary."""

import math
from collections.abc import Hashable, Mapping
from typing import TypeVar

import networkx as nx
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from continent.core.errors import InputError
from continent.core.knowledge import Edge
from continent.core.network import Array, Network, thinned
from continent.explain.answer import Answer
from continent.explain.changes import differences
from continent.explain.fitted import Fitted
from continent.explain.summary import Answered, answer_of
from continent.output.drawing import Looks, draw_graph
from continent.output.style import COLOURS, TEXT, WIDTH, colour, short

Item = TypeVar("Item")

MAX_EPISODE_LABELS = 30  # more would overlap
MAX_CONTEXT_LABELS = 20
CROWDED = 60  # from so many episodes on, the timeline's markers are small
PANELS_ACROSS = 4
POINTS = 1000  # per panel
OUTER_SHARE = 0.005  # of the rows at each end are left out of a panel, as a few far ones would squash the rest


def timeline(model: Answered) -> Figure:
    """Each episode's context, in order of arrival."""
    names, labels = _names_and_labels(model)
    contexts = max(labels) + 1
    figure = Figure(figsize=(WIDTH, 1.7 + 0.25 * min(contexts, MAX_CONTEXT_LABELS)), layout="constrained")
    axes = figure.subplots()
    axes.plot(labels, color="#DDDDDD", lw=1, zorder=1)
    size = 70 if len(labels) < CROWDED else 12
    axes.scatter(range(len(labels)), labels, c=[colour(label) for label in labels], s=size, marker="s")
    ticks = _ticks(len(labels), MAX_EPISODE_LABELS)
    axes.set_xticks(ticks, [short(names[episode]) for episode in ticks], rotation=35, ha="right", **TEXT)
    axes.set(ylabel="Context", yticks=_ticks(contexts, MAX_CONTEXT_LABELS), ylim=(contexts - 0.4, -0.6))
    axes.spines[["top", "right"]].set_visible(False)
    return figure


def graph(answer: Answered, context: int = 0) -> Figure:
    """Thicker edges save more bits. A dashed edge's direction is a toss-up. Variables without edges are left out."""
    edges = _of_context(answer_of(answer).contexts, context).edges
    most_bits = max([1, *(edge.bits for edge in edges)])
    looks: Looks = {}
    for edge in edges:
        strength = np.sqrt(max(edge.bits, 0) / most_bits)
        dashes = "--" if edge.direction == "toss-up" else "-"
        looks[edge.cause, edge.effect] = {"color": colour(context), "lw": 0.7 + 1.8 * strength, "ls": dashes}
    return draw_graph(looks, nx.DiGraph(list(looks)), shaded=set())


def difference(answer: Answered, first: int = 0, second: int = 1) -> Figure:
    """Shared edges are grey, and the others blue or orange. Changed variables are shaded."""
    in_first, in_second = _edges(answer, first), _edges(answer, second)
    looks: Looks = {edge: {"color": "#BBBBBB"} for edge in in_first if edge in in_second}
    looks |= {edge: {"color": COLOURS[0], "lw": 1.6} for edge in in_first if edge not in in_second}
    looks |= {edge: {"color": COLOURS[1], "lw": 1.6, "ls": ":"} for edge in in_second if edge not in in_first}
    changed = _changed(answer, first, second)

    layout = nx.DiGraph(in_first)
    layout.add_nodes_from(name for edge in in_second for name in edge)
    layout.add_nodes_from(changed)
    for cause, effect in in_second:
        if not nx.has_path(layout, effect, cause):
            layout.add_edge(cause, effect)
    return draw_graph(looks, layout, shaded=set(changed))


def mechanisms(model: Fitted, context: int = 0, most: int = 12) -> Figure:
    """The strongest edges: each effect, less its other parents' parts, against its cause, with the fitted curve."""
    if isinstance(model, Answer | Mapping):
        raise InputError("this plot shows rows, which an answer does not hold; pass the model")
    own, names = _of_context(model.stream_.contexts(), context), model.stream_.variables
    network = own.network
    edges = sorted(network.edges, key=lambda edge: -network.savings.get(edge, 0))[:most]
    height = max(1, math.ceil(len(edges) / PANELS_ACROSS))
    figure = Figure(figsize=(WIDTH, 1.95 * height))
    figure.subplots_adjust(left=0.08, bottom=0.26 / height, right=0.99, top=1 - 0.1 / height, wspace=0.5, hspace=0.5)
    for k, (cause, effect) in enumerate(edges):
        axes = figure.add_subplot(height, PANELS_ACROSS, k + 1)
        _draw_curve(axes, network, thinned(own.rows, POINTS), cause, effect, colour(context))
        _label(axes, names[cause], names[effect])
    return figure


def _draw_curve(axes: Axes, network: Network, rows: Array, cause: int, effect: int, color: str) -> None:
    low, high = np.quantile(rows[:, cause], [OUTER_SHARE, 1 - OUTER_SHARE])
    rows = rows[(low <= rows[:, cause]) & (rows[:, cause] <= high)]
    x, y = rows[:, cause], rows[:, effect]
    mean = network.mechanisms[effect].mean
    curve = mean.curves[cause]
    level = y.mean() - curve(x).mean()  # puts the curve on the effect's own scale
    residuals = y - mean(rows)
    axes.plot(x, level + curve(x) + residuals, ".", ms=2, color="#AAAAAA", rasterized=True)
    axes.plot(np.sort(x), level + curve(np.sort(x)), color=color)


def _label(axes: Axes, cause: Hashable, effect: Hashable) -> None:
    axes.set_xlabel(short(cause), labelpad=1, **TEXT)
    axes.set_ylabel(short(effect), labelpad=1, **TEXT)
    axes.tick_params(labelsize=7)
    axes.spines[["top", "right"]].set_visible(False)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator(3))


def _ticks(count: int, most: int) -> range:
    return range(0, count, math.ceil(count / most))


def _of_context(items: list[Item], context: int) -> Item:
    if not -len(items) <= context < len(items):
        raise InputError(f"there is no context {context}: they count from 0, and the last is {len(items) - 1}")
    return items[context]


def _edges(answer: Answered, context: int) -> list[Edge]:
    return [(edge.cause, edge.effect) for edge in _of_context(answer_of(answer).contexts, context).edges]


def _names_and_labels(source: Answered) -> tuple[list[str], list[int]]:
    """A model knows these without learning a graph."""
    if isinstance(source, Answer | Mapping):
        episodes = answer_of(source).episodes
        return [episode.name for episode in episodes], [episode.context for episode in episodes]
    return [episode.name for episode in source.stream_.episodes], source.stream_.labels().tolist()


def _changed(source: Answered, first: int, second: int) -> list[Hashable]:
    """An answer with many contexts does not compare every pair, but its model still can."""
    for known in answer_of(source).differences:
        if set(known.contexts) == {first, second}:
            return list(known.changed)
    return [] if isinstance(source, Answer | Mapping) else list(differences(source, first, second))
