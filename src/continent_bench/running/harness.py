"""Call a method on one stream.

This file is part of every method's code, so an edit here reruns them all.
"""

import random
import runpy
import sys
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from continent_bench.answers import Answer, Rows, Unsupported
from continent_bench.running.records import as_record

LEAST_COMPLETE_ROWS = 10  # of an episode with gaps: with fewer, no method could fit a mechanism


def load(file: str) -> Callable[..., Any]:
    """A method's `run`. It may import the files beside it, though an installed package of the same name comes first."""
    sys.path.append(str(Path(file).parent))
    return runpy.run_path(file)["run"]


def seed_of(episodes: list[Rows]) -> int:
    """It follows from the data, so it gives nothing else away."""
    rounded = episodes[0].astype(np.float32)  # another processor may simulate other last digits
    return zlib.crc32(rounded.tobytes())


def answers(run: Callable[..., Any], episodes: list[Rows], held_out: list[Rows]) -> list[dict[str, Any]]:
    """A record per answer. The last answer is also asked which context suits all rows, and each held-out episode."""
    given = _call(run, episodes)
    if not given:
        raise ValueError("expected at least one answer")
    d = episodes[0].shape[1]
    records = [as_record(answer, d, answer.episode or len(episodes)) for answer in given]
    assign = given[-1].assign
    if assign:
        records[-1]["best"] = assign(np.vstack(episodes))
        records[-1]["held_out"] = [assign(rows) for rows in held_out]
    return records


def whole_episodes(episodes: list[Rows]) -> list[int]:
    """Those in which every variable has some value."""
    whole = [number for number, rows in enumerate(episodes) if not np.isnan(rows).all(axis=0).any()]
    if not whole:
        raise Unsupported("it takes no gaps, and every episode lacks a variable")
    return whole


def complete_rows(rows: Rows) -> Rows:
    """What a method that takes no gaps is given of an episode."""
    is_complete = ~np.isnan(rows).any(axis=1)
    if is_complete.all():
        return rows
    if is_complete.sum() < LEAST_COMPLETE_ROWS:
        raise Unsupported(f"it takes no gaps, and an episode has only {is_complete.sum()} rows without any")
    return rows[is_complete]


def _call(run: Callable[..., Any], episodes: list[Rows]) -> list[Answer]:
    seed = seed_of(episodes)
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
