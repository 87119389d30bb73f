"""The plots. Each takes a fitted model; all but `mechanisms` and `breaks` also take its answer or summary."""

import math
from collections.abc import Hashable, Mapping
from typing import TypeVar

import numpy as np
from matplotlib.figure import Figure

from continent.answers.answer import Answer, EdgeAnswer
from continent.answers.graphs import Fitted, differences, labels
from continent.core.errors import InputError
from continent.core.knowledge import Edge
from continent.report import phrases
from continent.report.change_map import draw_changes
from continent.report.drawing import TOSS_UP, Looks, draw_graph
from continent.report.mechanisms import PANEL_HEIGHT, draw_panel, in_context, overlaid
from continent.report.series import draw_series
from continent.report.style import COLOURS, WIDTH, colour, label_episodes, ticks
from continent.report.summary import Answered, answer_of

Item = TypeVar("Item")

MAX_CONTEXT_LABELS = 20  # more would overlap
CROWDED = 60  # from so many episodes on, the timeline's markers are small
PANELS_ACROSS = 2
ALL_BOXES = 12  # variables: with more, those without edges would take the room of the others
SIGN_COLOURS = {1: COLOURS[0], -1: COLOURS[1]}
UNSIGNED = "#555555"


def changes(model: Answered, *, width: float = WIDTH) -> Figure:
    """The change map. Grey is a variable's usual mechanism, a number is another, and a dot is possible selection."""
    return draw_changes(answer_of(model), width)


def breaks(model: Fitted, most: int = 8, *, width: float = WIDTH) -> Figure:
    """Each variable that moved or has a break, with its levels before and after, and a line at each break."""
    if isinstance(model, Answer | Mapping):
        raise InputError("this plot shows rows, which an answer does not hold; pass the model")
    return draw_series(model.stream_, most, width)


def timeline(model: Answered) -> Figure:
    """Each episode's context, in order of arrival."""
    names, places = _names_and_labels(model)
    contexts = max(places) + 1
    figure = Figure(figsize=(WIDTH, 1.7 + 0.25 * min(contexts, MAX_CONTEXT_LABELS)), layout="constrained")
    axes = figure.subplots()
    axes.plot(places, color="#DDDDDD", lw=1, zorder=1)
    size = 70 if len(places) < CROWDED else 12
    axes.scatter(range(len(places)), places, c=[colour(place) for place in places], s=size, marker="s")
    label_episodes(axes, names, WIDTH - 1)
    axes.set(ylabel="Context", yticks=ticks(contexts, MAX_CONTEXT_LABELS), ylim=(contexts - 0.4, -0.6))
    axes.spines[["top", "right"]].set_visible(False)
    return figure


def graph(answer: Answered, context: int | None = 0, most: int | None = None, *, width: float = WIDTH) -> Figure:
    """A context's graph, or with None the whole graph, in which the changed variables are shaded.

    Along a blue edge the effect rises with its cause, and along an orange one it falls. Thicker edges have more
    evidence. A toss-up is dashed, and has no head. A delayed edge bears its delays, in rows, where there is room. Only
    the `most` strongest edges are drawn. Of many variables, those that have none of them are left out.
    """
    answer = answer_of(answer)
    edges = _strongest(answer, context)
    most_bits = max([1, *(edge.bits for edge in edges)])
    looks: Looks = {}
    for edge in edges[:most]:
        strength = np.sqrt(max(edge.bits, 0) / most_bits)
        dashes = TOSS_UP if edge.direction == "toss-up" else "-"
        color = SIGN_COLOURS.get(phrases.sign(answer, edge) or 0, UNSIGNED)
        looks[edge.cause, edge.effect] = {"color": color, "lw": 0.7 + 1.8 * strength, "ls": dashes}
    changed = {change.variable for change in answer.changes} if context is None else set()
    changed |= {own.variable for own in answer.breaks if context is None}
    delays = {(edge.cause, edge.effect): phrases.lags(edge) for edge in edges[:most] if edge.lags != [0]}
    others = answer.variables if looks and len(answer.variables) <= ALL_BOXES else []
    return draw_graph(looks, changed, delays, width, others)


def difference(answer: Answered, first: int = 0, second: int = 1) -> Figure:
    """Shared edges are grey, and the others blue or orange. Changed variables are shaded."""
    in_first, in_second = _edges(answer, first), _edges(answer, second)
    looks: Looks = {edge: {"color": "#BBBBBB"} for edge in in_first if edge in in_second}
    looks |= {edge: {"color": COLOURS[0], "lw": 1.6} for edge in in_first if edge not in in_second}
    looks |= {edge: {"color": COLOURS[1], "lw": 1.6, "ls": ":"} for edge in in_second if edge not in in_first}
    changed = _changed(answer, first, second)
    return draw_graph(looks, changed, {}, WIDTH, others=changed)


def mechanisms(model: Fitted, context: int | None = 0, most: int = 12) -> Figure:
    """The strongest edges: each effect, less its other parents' parts, against its cause, with the fitted curve.

    The band holds the middle 80% of the rows. With None for the context, the edges are those of the whole graph, and
    the changed mechanisms are laid over the usual ones.
    """
    if isinstance(model, Answer | Mapping):
        raise InputError("this plot shows rows, which an answer does not hold; pass the model")
    stream, answer = model.stream_, answer_of(model)
    edges = _strongest(answer, context)[:most]
    height = max(1, math.ceil(len(edges) / PANELS_ACROSS))
    figure = Figure(figsize=(WIDTH, PANEL_HEIGHT * height), layout="constrained")
    for edge, panel in zip(edges, figure.subfigures(height, PANELS_ACROSS, squeeze=False).flat):
        cause, effect = stream.variables.index(edge.cause), stream.variables.index(edge.effect)
        if context is None:
            shown = overlaid(stream, answer, cause, effect)
        else:
            shown = [in_context(stream, effect, stream.findings.contexts[context])]
        draw_panel(panel.subplots(), stream, edge, shown)
    return figure


def _strongest(answer: Answer, context: int | None) -> list[EdgeAnswer]:
    return answer.edges if context is None else _of_context(answer.contexts, context).edges


def _of_context(items: list[Item], context: int) -> Item:
    if not -len(items) <= context < len(items):
        raise InputError(f"there is no context {context}: they count from 0, and the last is {len(items) - 1}")
    return items[context]


def _edges(answer: Answered, context: int) -> list[Edge]:
    return [(edge.cause, edge.effect) for edge in _strongest(answer_of(answer), context)]


def _names_and_labels(source: Answered) -> tuple[list[str], list[int]]:
    """A model knows these without learning a graph."""
    if isinstance(source, Answer | Mapping):
        episodes = answer_of(source).episodes
        return [episode.name for episode in episodes], [episode.context for episode in episodes]
    return [episode.name for episode in source.stream_.episodes], labels(source.stream_).tolist()


def _changed(source: Answered, first: int, second: int) -> list[Hashable]:
    """An answer with many contexts does not compare every pair, but its model still can."""
    for known in answer_of(source).differences:
        if set(known.contexts) == {first, second}:
            return list(known.changed)
    return [] if isinstance(source, Answer | Mapping) else list(differences(source, first, second))
