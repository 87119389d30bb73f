"""The method job: run one method on each stream of a batch, and record its graphs or how it failed."""

import gc
import json
import os
import random
import runpy
import sys
import traceback
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from continent_bench import external
from continent_bench.answers import Answer, Graph, Rows
from continent_bench.files import write_atomically
from continent_bench.isolation import Outcome, isolated


def answers(run: Callable[..., Any], episodes: list[Rows], held_out: list[Rows]) -> list[dict[str, Any]]:
    """Call a method, check what it returns, and ask its last answer about the held-out episodes."""
    seed = zlib.crc32(episodes[0].tobytes())
    random.seed(seed)
    np.random.seed(seed)
    returned = run([rows.copy() for rows in episodes], seed)
    given = [Answer([returned])] if isinstance(returned, np.ndarray) else list(returned)
    d = episodes[0].shape[1]
    if not all(isinstance(answer, Answer) for answer in given):
        raise ValueError("expected a NumPy matrix, or some Answers")
    records: list[dict[str, Any]] = [
        {"graphs": [_edges(graph, d) for graph in a.graphs], "episode": a.episode, "vote": a.vote, "labels": a.labels}
        for a in given
    ]
    if not given or not all(_is_whole(answer, len(episodes)) for answer in given):
        raise ValueError("expected answers with at least one graph each, and if labelled, a graph's index per episode")
    if assign := given[-1].assign:
        records[-1] |= {"best": assign(np.vstack(episodes)), "held_out": [assign(rows) for rows in held_out]}
    return records


def _is_whole(answer: Answer, episodes: int) -> bool:
    if answer.labels is None:
        return bool(answer.graphs)
    return len(answer.labels) == (answer.episode or episodes) and set(answer.labels) <= set(range(len(answer.graphs)))


def _edges(graph: Graph, d: int) -> list[list[int]]:
    graph = np.asarray(graph)
    if graph.shape != (d, d) or not np.isin(graph, (0, 1)).all() or graph.diagonal().any():
        raise ValueError(f"expected a {d} by {d} matrix of 0 and 1 with an empty diagonal, got\n{graph}")
    return np.argwhere(graph).tolist()


def streams(path: str) -> Iterator[tuple[list[Rows], list[Rows]]]:
    with np.load(path) as arrays:
        for k in dict.fromkeys(name.split("/")[0] for name in arrays):
            episodes, held_out = (
                [arrays[name] for name in arrays if name.startswith(f"{k}/{part}/")] for part in ("episode", "held_out")
            )
            yield episodes, held_out


def main(settings: str, limits: str, episodes_file: str, output: str, *method: str) -> None:
    """The method is a Python file, or "--" and a command."""
    gc.disable()  # collecting garbage during a large import, or among its objects afterwards, costs seconds a job
    try:
        loaded = partial(external.run, list(method[1:])) if method[0] == "--" else runpy.run_path(method[0])["run"]
        run = partial(loaded, **json.loads(settings))
    except (Exception, SystemExit):
        traceback.print_exc()
        run = None
    gc.freeze()
    gc.enable()
    results: list[dict[str, Any]] = []
    bounds = json.loads(limits)
    max_d = bounds.pop("max_d") or np.inf
    for k, stream in enumerate(streams(episodes_file)):
        if stream[0][0].shape[1] > max_d:
            results.append({"status": "not asked for"})
            continue
        outcome = isolated(partial(answers, run, *stream), **bounds) if run else Outcome("error", 0)
        print(f"run {k}: {outcome.status} after {outcome.seconds} s", flush=True)
        results.append({"status": outcome.status, "seconds": outcome.seconds, "answers": outcome.value})
    write_atomically(Path(output), json.dumps(results).encode())


if __name__ == "__main__":
    main(*sys.argv[1:])
    sys.stdout.flush()
    os._exit(0)  # unloading the baselines' libraries would take another second
