"""Work out a model's answer."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from continent.answers.answer import Answer, ContextAnswer, Difference, EdgeAnswer, EpisodeAnswer, WildValues
from continent.answers.breaks import breaks_of
from continent.answers.changes import changes_of, has_gap, reason
from continent.answers.graphs import Fitted
from continent.answers.sizes import with_size
from continent.core.findings import Edge, Firmness
from continent.core.network import varies
from continent.stream.stream import Stream

ALL_PAIRS = 6  # with more contexts than this, the pairs are too many to read, so each meets the largest only
COLUMNS = ["cause", "effect", "sign", "size", "low", "high", "bits", "direction", "direction_bits", "says", "lags"]
NUMBERS = {"sign": "Int64", "size": float, "low": float, "high": float, "bits": float, "direction_bits": float}

Answered = Fitted | Answer | Mapping[str, Any]


def answer_of(source: Answered) -> Answer:
    """A model's answer. An answer that is already at hand, also as a `summary`, is accepted in its place."""
    if isinstance(source, Answer):
        return source
    if isinstance(source, Mapping):
        return Answer.from_dict(source)
    return source.stream_.derived(worked_out)


def summary(model: Fitted) -> dict[str, Any]:
    """The answer as plain data: what `--json` prints."""
    return answer_of(model).as_dict()


def edge_table(model: Fitted) -> pd.DataFrame:
    lines = [[getattr(edge, name) for name in COLUMNS] for edge in answer_of(model).edges]
    return pd.DataFrame([[*line[:-1], tuple(line[-1])] for line in lines], columns=COLUMNS).astype(NUMBERS)


def worked_out(stream: Stream) -> Answer:
    findings, names = stream.findings, stream.variables
    samples = [findings.sample(k) for k in findings.contexts]
    contexts = [_context(stream, k) for k in findings.contexts]
    reasons = [reason(stream, part) for part in range(len(findings.labels))]
    varies_at_all = varies(findings.panel.rows)
    varies_inside = np.any([sample.varied for sample in samples], axis=0)

    return Answer(
        variables=list(names),
        contexts=contexts,
        differences=[
            Difference([a, b], {names[j]: kind for j, kind in findings.differences(a, b).items()})
            for a, b in _pairs_to_compare([context.rows for context in contexts])
        ],
        episodes=[
            EpisodeAnswer(episode.name, episode.rows, episode.dropped, int(findings.labels[part]), reasons[part])
            for episode, part in zip(stream.episodes, findings.parts)
        ],
        left_out=dict(stream.columns.left_out),
        constant=[names[j] for j in np.flatnonzero(~varies_at_all)],
        per_episode=[names[j] for j in np.flatnonzero(varies_at_all & ~varies_inside)],
        edges=_whole_graph(stream, contexts),
        changes=changes_of(stream),
        wild=[WildValues(names[wild[0]], own.name, *wild[1:]) for own in stream.episodes for wild in own.wild],
        breaks=stream.derived(breaks_of),
        categories=[name for name in names if stream.columns.levels.get(name)],
    )


def _whole_graph(stream: Stream, contexts: list[ContextAnswer]) -> list[EdgeAnswer]:
    """An edge's direction is as the largest context with that edge has it, unless another context turns it round."""
    names, largest_last = stream.variables, sorted(contexts, key=lambda context: context.rows)
    bits = {(names[i], names[j]): own for (i, j), own in stream.findings.edges(None).items()}
    edges = {(edge.cause, edge.effect): edge for context in largest_last for edge in context.edges}
    whole = []
    for (cause, effect), edge in edges.items():
        lags = list(stream.findings.lags((names.index(cause), names.index(effect)), None))
        is_turned = (effect, cause) in edges and 0 in lags and 0 in edges[effect, cause].lags
        direction = "toss-up" if is_turned else edge.direction
        summed = replace(edge, bits=round(float(bits[cause, effect]), 1), direction=direction, lags=lags)
        whole.append(with_size(stream, summed, None))
    return sorted(whole, key=lambda edge: -edge.bits)


def _pairs_to_compare(sizes: list[int]) -> list[tuple[int, int]]:
    pairs = list(combinations(range(len(sizes)), 2))
    largest = sizes.index(max(sizes))
    return pairs if len(sizes) <= ALL_PAIRS else [pair for pair in pairs if largest in pair]


def _context(stream: Stream, k: int) -> ContextAnswer:
    findings = stream.findings
    episodes = [stream.episodes[index] for index in np.flatnonzero(findings.labels[findings.parts] == k)]
    savings, found, selected = findings.edges(k), findings.directions(k), findings.selected_on(k)
    strongest_first = sorted(savings, key=lambda edge: (-savings[edge], edge))
    return ContextAnswer(
        rows=sum(episode.rows for episode in episodes),
        episodes=[episode.name for episode in episodes],
        edges=[with_size(stream, _edge(stream, k, edge, savings[edge], found[edge]), k) for edge in strongest_first],
        selected_on=None if selected is None else stream.variables[selected],
        selected_root=selected is not None and all(effect != selected for _, effect in savings),
        gap=selected is not None and has_gap(findings.sample(k), selected),
    )


def _edge(stream: Stream, context: int, edge: Edge, saved: float, found: Firmness) -> EdgeAnswer:
    cause, effect = (stream.variables[j] for j in edge)
    bits, doubts, lags = round(float(saved), 1), list(found.doubts), list(stream.findings.lags(edge, context))
    if np.isinf(found.margin):
        return EdgeAnswer(cause, effect, bits, "given", None, doubts, lags=lags)
    margin = round(float(found.margin), 1) or 0.0  # never -0.0
    return EdgeAnswer(cause, effect, bits, "firm" if found.is_firm else "toss-up", margin, doubts, lags=lags)
