"""Call a method on one stream, check what it returns, and record it in a form that suits JSON.

This file is part of every method's fingerprint, so an edit here reruns them all.
"""

import random
import zlib
from collections.abc import Callable
from typing import Any

import numpy as np

from continent_bench.answers import Answer, Graph, Rows, Unsupported, to_edges

LEAST_COMPLETE_ROWS = 10  # of an episode with gaps: with fewer, no method could fit a mechanism


def answers(run: Callable[..., Any], episodes: list[Rows], held_out: list[Rows]) -> list[dict[str, Any]]:
    """A record per answer. The last answer is also asked which context suits all rows, and each held-out episode."""
    given = _call(run, episodes)
    if not given:
        raise ValueError("expected at least one answer")
    d = episodes[0].shape[1]
    records = [_record(answer, d, answer.episode or len(episodes)) for answer in given]
    assign = given[-1].assign
    if assign:
        records[-1]["best"] = assign(np.vstack(episodes))
        records[-1]["held_out"] = [assign(rows) for rows in held_out]
    return records


def complete_rows(rows: Rows) -> Rows:
    """What a method that takes no gaps is given of an episode."""
    is_complete = ~np.isnan(rows).any(axis=1)
    if is_complete.all():
        return rows
    if is_complete.sum() < LEAST_COMPLETE_ROWS:
        raise Unsupported(f"it takes no gaps, and an episode has only {is_complete.sum()} rows without any")
    return rows[is_complete]


def _call(run: Callable[..., Any], episodes: list[Rows]) -> list[Answer]:
    seed = zlib.crc32(episodes[0].tobytes())  # it follows from the data, so it gives nothing else away
    random.seed(seed)  # for the methods that draw from the global generators
    np.random.seed(seed)
    copies = [rows.copy() for rows in episodes]
    returned = run(copies, seed)
    if isinstance(returned, np.ndarray):
        return [Answer([returned])]
    given = [returned] if isinstance(returned, Answer) else list(returned)
    if not all(isinstance(answer, Answer) for answer in given):
        raise ValueError("expected a NumPy matrix, or some Answers")
    return given


def _record(answer: Answer, d: int, seen: int) -> dict[str, Any]:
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
    for name, view in (("running", answer.running), ("merged", answer.merged)):
        if view is not None:
            record[name] = _record(view, d, seen)
    return record


def _edges(graph: Graph, d: int) -> list[list[int]]:
    graph = np.asarray(graph)
    is_adjacency_matrix = graph.shape == (d, d) and np.isin(graph, (0, 1)).all()
    if not is_adjacency_matrix or graph.diagonal().any():
        raise ValueError(f"expected a {d} by {d} matrix of 0 and 1 with an empty diagonal, got\n{graph}")
    return to_edges(graph)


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
