"""Work out a model's answer."""

from collections.abc import Hashable, Mapping
from dataclasses import replace
from itertools import combinations
from typing import Any

import numpy as np

from continent.changes.firmness import Firmness
from continent.explain.answer import Answer, ContextAnswer, Difference, EdgeAnswer, EpisodeAnswer
from continent.explain.change_map import changes_of, reasons
from continent.explain.changes import differences, has_gap, selected_on
from continent.explain.direction import directions
from continent.explain.fitted import Fitted
from continent.explain.sizes import with_size
from continent.stream.graphs import union_graph
from continent.stream.stream import Stream

ALL_PAIRS = 6  # with more contexts than this, the pairs are too many to read, so each meets the largest only

Answered = Fitted | Answer | Mapping[str, Any]


def answer_of(source: Answered) -> Answer:
    """A model's answer. An answer that is already at hand, also as a `summary`, is accepted in its place."""
    if isinstance(source, Answer):
        return source
    if isinstance(source, Mapping):
        return Answer.from_dict(source)
    return source.stream_.derived(_answer)


def summary(model: Fitted) -> dict[str, Any]:
    """The answer as plain data: what `--json` prints."""
    return answer_of(model).as_dict()


def _answer(stream: Stream) -> Answer:
    models = stream.contexts()
    contexts = [_context(stream, k) for k in range(len(models))]
    pairs = _pairs_to_compare([context.rows for context in contexts])

    lowest = np.fmin.reduce([np.fmin.reduce(model.rows) for model in models])  # unlike `min`, this passes over gaps
    highest = np.fmax.reduce([np.fmax.reduce(model.rows) for model in models])
    varies_at_all = lowest < highest
    varies_inside = np.any([model.sample.varied for model in models], axis=0)

    return Answer(
        variables=list(stream.variables),
        contexts=contexts,
        differences=[Difference([a, b], differences(stream, a, b)) for a, b in pairs],
        episodes=[
            EpisodeAnswer(episode.name, episode.rows, episode.dropped, label, reason)
            for episode, label, reason in zip(stream.episodes, stream.labels().tolist(), reasons(stream))
        ],
        left_out=dict(stream.columns.left_out),
        constant=[stream.variables[j] for j in np.flatnonzero(~varies_at_all)],
        per_episode=[stream.variables[j] for j in np.flatnonzero(varies_at_all & ~varies_inside)],
        edges=_whole_graph(stream, contexts),
        changes=changes_of(stream),
    )


def _whole_graph(stream: Stream, contexts: list[ContextAnswer]) -> list[EdgeAnswer]:
    """An edge's direction is as the largest context with that edge has it, unless another context turns it round."""
    graph = union_graph(stream.contexts(), stream.variables)
    largest_last = sorted(contexts, key=lambda context: context.rows)
    edges = {(edge.cause, edge.effect): edge for context in largest_last for edge in context.edges}
    whole = []
    for (cause, effect), edge in edges.items():
        direction = "toss-up" if (effect, cause) in edges else edge.direction
        summed = replace(edge, bits=round(graph[cause][effect]["bits"], 1), direction=direction)
        whole.append(with_size(stream, summed, None))
    return sorted(whole, key=lambda edge: -edge.bits)


def _pairs_to_compare(sizes: list[int]) -> list[tuple[int, int]]:
    pairs = list(combinations(range(len(sizes)), 2))
    largest = sizes.index(max(sizes))
    return pairs if len(sizes) <= ALL_PAIRS else [pair for pair in pairs if largest in pair]


def _context(stream: Stream, k: int) -> ContextAnswer:
    model = stream.contexts()[k]
    episodes = [stream.episodes[index] for index in model.episodes]
    savings = model.network.named_savings(stream.variables)
    found = directions(stream, k)
    strongest_first = sorted(savings, key=lambda edge: -savings[edge])
    selected = selected_on(stream, k)
    effects = {effect for _, effect in savings}
    return ContextAnswer(
        rows=sum(episode.rows for episode in episodes),
        episodes=[episode.name for episode in episodes],
        edges=[with_size(stream, _edge(*edge, savings[edge], found[edge]), k) for edge in strongest_first],
        selected_on=selected,
        selected_root=selected is not None and selected not in effects,
        gap=selected is not None and has_gap(stream, k, selected),
    )


def _edge(cause: Hashable, effect: Hashable, bits: float, found: Firmness) -> EdgeAnswer:
    if np.isinf(found.margin):
        return EdgeAnswer(cause, effect, round(bits, 1), "given", None, found.doubts)
    rounded = round(found.margin, 1) or 0.0  # never -0.0
    return EdgeAnswer(cause, effect, round(bits, 1), "firm" if found.is_firm else "toss-up", rounded, found.doubts)
