"""Put a model's answer together, from the numbers and their sentences."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from continent.answers.answer import (
    Answer,
    BreakAnswer,
    ChangeAnswer,
    ContextAnswer,
    Difference,
    Direction,
    EdgeAnswer,
    EpisodeAnswer,
    RowsAnswer,
    WildValues,
)
from continent.answers.breaks import Placed, placed
from continent.answers.changes import changed, has_gap, least_seen, reason
from continent.answers.graphs import Fitted
from continent.answers.mechanisms import Mechanisms
from continent.answers.moves import moves
from continent.answers.sizes import sizes_of
from continent.core.findings import Edge, Firmness
from continent.core.network import varies
from continent.core.work import watched
from continent.report.departures import break_says, change_says
from continent.report.effects import size_clause
from continent.report.moves import move_of
from continent.report.wording import kept, listed
from continent.stream.stream import Stream

ALL_PAIRS = 6  # with more contexts than this, the pairs are too many to read, so each meets the largest only
COLUMNS = [
    "cause",
    "effect",
    "sign",
    "size",
    "low",
    "high",
    "bits",
    "direction",
    "direction_bits",
    "says",
    "lags",
    "probability",
]
NUMBERS = {"sign": "Int64"} | dict.fromkeys(["size", "low", "high", "bits", "direction_bits", "probability"], "float")
BREAK_COLUMNS = ["episode", "row", "time", "variable", "says"]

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
    lines = [vars(edge) | {"lags": tuple(edge.lags)} for edge in answer_of(model).edges]
    return pd.DataFrame(lines, columns=COLUMNS).astype(NUMBERS)


def break_table(stream: Stream) -> pd.DataFrame:
    lines = [vars(found) for found in stream.derived(_breaks)]
    table = pd.DataFrame(lines, columns=BREAK_COLUMNS).astype({"row": int})
    are_dates = any(isinstance(time, str) for time in table.time)
    return table.assign(time=pd.to_datetime(table.time, format="ISO8601", errors="coerce")) if are_dates else table


def worked_out(stream: Stream) -> Answer:
    findings, names = stream.findings, stream.variables
    samples = [findings.sample(k) for k in findings.contexts]
    least_edge, least_change = map(kept, least_seen(stream))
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
        changes=_changes(stream),
        wild=[WildValues(names[wild[0]], own.name, *wild[1:]) for own in stream.episodes for wild in own.wild],
        breaks=stream.derived(_breaks),
        categories=[name for name in names if stream.columns.levels.get(name)],
        rows=_rows(stream),
        least_edge=least_edge,
        least_change=least_change,
        moves=[move_of(stream, move) for move in stream.derived(moves)],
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
        whole.append(_with_size(stream, summed, None))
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
        edges=[
            _with_size(stream, _edge(stream, k, edge, savings[edge], found[edge]), k)
            for edge in watched(strongest_first, "Measuring the edges", len(savings))
        ],
        selected_on=None if selected is None else stream.variables[selected],
        selected_root=selected is not None and all(effect != selected for _, effect in savings),
        gap=selected is not None and has_gap(findings.sample(k), selected),
    )


def _edge(stream: Stream, context: int, edge: Edge, saved: float, found: Firmness) -> EdgeAnswer:
    cause, effect = (stream.variables[j] for j in edge)
    bits, doubts, lags = round(float(saved), 1), list(found.doubts), list(stream.findings.lags(edge, context))
    if np.isinf(found.margin):
        return EdgeAnswer(cause, effect, bits, "given", None, doubts, lags=lags, probability=found.probability)
    margin = round(float(found.margin), 1) or 0.0  # never -0.0
    direction: Direction = "firm" if found.is_firm else "toss-up"
    return EdgeAnswer(cause, effect, bits, direction, margin, doubts, lags=lags, probability=found.probability)


def _with_size(stream: Stream, edge: EdgeAnswer, context: int | None) -> EdgeAnswer:
    """Without a context, it is read in the usual mechanism. If that lacks the edge, the size that it has stays."""
    cause, effect = stream.variables.index(edge.cause), stream.variables.index(edge.effect)
    mechanism = stream.derived(Mechanisms).of(effect, context)
    if cause not in mechanism.parents:
        return edge
    found = sizes_of(stream, mechanism).of(cause)
    is_share = mechanism.levels and (found.pair or edge.cause in stream.columns.levels)
    size, low, high = map(kept, np.clip(found.estimate, -1, 1) if is_share else found.estimate)
    says = size_clause(stream, mechanism, cause, found)
    return replace(edge, sign=found.sign, size=size, low=low, high=high, says=says)


def _changes(stream: Stream) -> list[ChangeAnswer]:
    findings, changes = stream.findings, []
    for j, numbers in enumerate(findings.changes[findings.parts].T):
        for number in range(1, numbers.max() + 1):
            own = np.flatnonzero(numbers == number).tolist()
            found = changed(stream, j, int(findings.parts[own[0]]))
            amount = found.sides[0].amount if found.sides else None
            amount = None if amount is None else kept(amount)
            episodes, says = [stream.episodes[k].name for k in own], change_says(stream, found)
            means = [kept(mean) or 0.0 for mean in found.means]
            changes.append(ChangeAnswer(stream.variables[j], number, found.kind, episodes, amount, says, means))
    return changes


def _breaks(stream: Stream) -> list[BreakAnswer]:
    return [_break(stream, found) for found in stream.derived(placed)]


def _break(stream: Stream, around: Placed) -> BreakAnswer:
    found, names, timeline = around.found, stream.variables, stream.findings.panel.timeline
    assert timeline
    end_row, end_time, until = None, None, None
    if around.end is not None:
        end_row, end_time = int(timeline.places[around.end]), timeline.stamps.time(around.end)
        until = f"row {end_row:,}" if end_time is None else str(end_time)
    return BreakAnswer(
        episode=stream.episodes[timeline.episodes[found.row]].name,
        row=int(timeline.places[found.row]),
        time=timeline.stamps.time(found.row),
        variable=names[found.variable],
        kind=found.kind,
        amount=kept(found.amount),
        says=break_says(stream, around, until),
        end_row=end_row,
        end_time=end_time,
        moved={names[j]: [kept(mean) or 0.0 for mean in means] for j, means in around.levels.items()},
        compared_rows=around.rows,
        toss_ups=[names[j] for j in around.unsure],
        held_rows=around.held,
    )


def _rows(stream: Stream) -> RowsAnswer:
    columns, panel = stream.columns, stream.findings.panel
    keys = [stream.variables[own.sorted_by] for own in stream.episodes if own.sorted_by is not None]
    by = columns.time if panel.order == "clock" else keys[0] if panel.order == "sorted" and keys else None
    groups = [name for name in (columns.units, *columns.groups) if name is not None]
    total, searched = sum(own.rows for own in stream.episodes), len(panel.rows)
    in_model = sum(len(part.sample.rows) for part in stream.algorithm.parts) if stream.algorithm else 0
    arranged = "grouped" if by is None else f"sorted or grouped by {by}"
    order = {
        "clock": f"are in order of time, by {by}",
        "told": "are in order of time, as the model was told",
        "assumed": "have no clock, so their order is assumed to be that of time",
        "sorted": f"are {arranged}, so their order is not taken for time",
        "none": "are taken to be in no order",
    }[panel.order]
    grouped = f"; each value of {listed(groups)} has a level of its own" if groups else ""
    used = "all" if in_model == total else f"{in_model:,}"
    sampled = f"; the graph rests on {searched:,} of them, and effects on {used}" if searched < total else ""
    says = f"The {total:,} rows {order}{grouped}{sampled}"
    return RowsAnswer(panel.order, by, groups, total, in_model, searched, says)
