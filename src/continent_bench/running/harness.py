"""Call a method on one stream, check what it returns, and record it in a form that suits JSON."""

import random
import zlib
from collections.abc import Callable
from typing import Any

import numpy as np

from continent_bench.answers import Answer, Graph, Rows, to_edges


def answers(run: Callable[..., Any], episodes: list[Rows], held_out: list[Rows]) -> list[dict[str, Any]]:
    """A record per answer. The last answer is also asked which context suits all rows, and each held-out episode."""
    given = _call(run, episodes)
    d = episodes[0].shape[1]
    records = [_record(answer, d) for answer in given]
    if not given or not all(_is_whole(answer, len(episodes)) for answer in given):
        raise ValueError("expected answers with at least one graph each, and if labelled, a graph's index per episode")
    assign = given[-1].assign
    if assign:
        records[-1]["best"] = assign(np.vstack(episodes))
        records[-1]["held_out"] = [assign(rows) for rows in held_out]
    return records


def _call(run: Callable[..., Any], episodes: list[Rows]) -> list[Answer]:
    seed = zlib.crc32(episodes[0].tobytes())  # it follows from the data, so it gives nothing else away
    random.seed(seed)  # for the methods that draw from the global generators
    np.random.seed(seed)
    copies = [rows.copy() for rows in episodes]
    returned = run(copies, seed)
    if isinstance(returned, np.ndarray):
        return [Answer([returned])]
    given = list(returned)
    if not all(isinstance(answer, Answer) for answer in given):
        raise ValueError("expected a NumPy matrix, or some Answers")
    return given


def _record(answer: Answer, d: int) -> dict[str, Any]:
    return {
        "graphs": [to_edges(_checked(graph, d)) for graph in answer.graphs],
        "episode": answer.episode,
        "vote": answer.vote,
        "labels": answer.labels,
    }


def _checked(graph: Graph, d: int) -> Graph:
    graph = np.asarray(graph)
    is_adjacency_matrix = graph.shape == (d, d) and np.isin(graph, (0, 1)).all()
    if not is_adjacency_matrix or graph.diagonal().any():
        raise ValueError(f"expected a {d} by {d} matrix of 0 and 1 with an empty diagonal, got\n{graph}")
    return graph


def _is_whole(answer: Answer, stream_length: int) -> bool:
    if answer.labels is None:
        return bool(answer.graphs)
    seen = answer.episode or stream_length
    indices = set(range(len(answer.graphs)))
    return len(answer.labels) == seen and set(answer.labels) <= indices
