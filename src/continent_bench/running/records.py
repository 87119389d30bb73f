"""Check what a method returned, and put it in a form that suits JSON."""

from collections.abc import Sequence
from math import inf
from typing import Any

import numpy as np

from continent_bench.answers import Answer, Graph, Rows, to_edges

DIGITS = 6  # of a score: enough to keep the ranks, and few enough for a snapshot


def as_record(answer: Answer, d: int, seen: int) -> dict[str, Any]:
    """`seen` is the number of episodes that the answer is about."""
    if not len(answer.graphs):
        raise ValueError("expected answers with at least one graph each")
    record: dict[str, Any] = {
        "graphs": [_edges(graph, d) for graph in answer.graphs],
        "episode": answer.episode,
        "vote": answer.vote,
        "labels": _labels(answer, seen),
    }
    if answer.changes is not None:
        record["changes"] = _changes(answer, d, seen)
    if answer.firm is not None:
        record["firm"] = _edges(answer.firm, d)
    for name, limits in (("links", (d, d, inf)), ("breaks", (seen, inf, d)), ("break_rows", (seen, inf))):
        if (entries := getattr(answer, name)) is not None:
            record[name] = _whole_numbers(name, entries, limits)
    if answer.suspects is not None:
        record["suspects"] = _suspects(answer.suspects, d)
    for name, (least, most) in (("scores", (-inf, inf)), ("probabilities", (0, 1))):
        if (matrix := getattr(answer, name)) is not None:
            record[name] = _by_pair(name, matrix, d, least, most)
    for name, view in (("running", answer.running), ("merged", answer.merged)):
        if view is not None:
            record[name] = as_record(view, d, seen)
    if answer.alternatives:
        record["alternatives"] = {name: as_record(other, d, seen) for name, other in answer.alternatives.items()}
    return record


def _edges(graph: Graph, d: int) -> list[list[int]]:
    graph = np.asarray(graph)
    is_adjacency_matrix = graph.shape == (d, d) and np.isin(graph, (0, 1)).all()
    if not is_adjacency_matrix or graph.diagonal().any():
        raise ValueError(f"expected a {d} by {d} matrix of 0 and 1 with an empty diagonal, got\n{graph}")
    return to_edges(graph)


def _by_pair(name: str, matrix: Rows, d: int, least: float, most: float) -> list[tuple[int, int, float]]:
    """The cause, the effect and the value of each pair whose value is not 0. The diagonal is no pair."""
    values = np.array(matrix, dtype=float)
    if values.shape == (d, d):
        np.fill_diagonal(values, 0)
    if values.shape != (d, d) or not (np.isfinite(values) & (least <= values) & (values <= most)).all():
        raise ValueError(f"expected as {name} a {d} by {d} matrix of numbers from {least} to {most}, got\n{matrix}")
    return [(i, j, float(f"{values[i, j]:.{DIGITS}g}")) for i, j in to_edges(values != 0)]


def as_matrix(pairs: Sequence[Sequence[Any]], d: int) -> Rows:
    """Scores or probabilities, back from their record."""
    matrix = np.zeros((d, d))
    for cause, effect, value in pairs:
        matrix[cause, effect] = value
    return matrix


def _whole_numbers(name: str, entries: Sequence[Sequence[int]], limits: Sequence[float]) -> list[list[int]]:
    for entry in entries:
        are_whole = len(entry) == len(limits) and all(isinstance(value, int | np.integer) for value in entry)
        if not are_whole or not all(0 <= value < limit for value, limit in zip(entry, limits)):
            raise ValueError(f"expected each of the {name} as whole numbers from 0 and below {limits}, got {entry}")
    return [[int(value) for value in entry] for entry in entries]


def _suspects(suspects: Sequence[int], d: int) -> list[int]:
    are_variables = all(isinstance(value, int | np.integer) and 0 <= value < d for value in suspects)
    if not are_variables or len(set(suspects)) < len(suspects):
        raise ValueError(f"expected as suspects whole numbers from 0 and below {d}, and none twice, got {suspects}")
    return [int(value) for value in suspects]


def _labels(answer: Answer, seen: int) -> list[int] | None:
    if answer.labels is None:
        return None
    if len(answer.labels) != seen or not set(answer.labels) <= set(range(len(answer.graphs))):
        raise ValueError(f"expected as labels a graph's index for each of {seen} episodes, got {answer.labels}")
    return [int(label) for label in answer.labels]


def _changes(answer: Answer, d: int, seen: int) -> list[list[int]]:
    changes = np.asarray(answer.changes)
    if changes.shape != (seen, d) or changes.dtype.kind not in "biu":
        raise ValueError(f"expected as changes whole numbers for {seen} episodes by {d} variables, got\n{changes}")
    return changes.astype(int).tolist()
