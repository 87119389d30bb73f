"""Flaws of the record: wild values and gaps. They change no mechanism, and reach no child."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from continent_bench.answers import Rows
from continent_bench.settings.schema import Experiment
from continent_bench.streams.stream import Stream

OUTLIER_SDS = (10, 50)  # as far off as a slipped decimal point puts a value


def with_flaws(stream: Stream, design: Experiment, rng: Generator) -> Stream:
    """Every cell has the same chance of a flaw. Held-out episodes have none."""
    episodes = stream.episodes
    if design.outliers:
        spreads = np.nanstd(np.vstack(episodes), axis=0)
        spreads[stream.categorical] = 0  # a code stays a code
        episodes = [_with_outliers(rows, spreads, design.outliers, rng) for rows in episodes]
    if design.gaps:
        episodes = [_with_gaps(rows, design.gaps, rng) for rows in episodes]
    return replace(stream, episodes=episodes)


def _with_outliers(rows: Rows, spreads: Rows, share: float, rng: Generator) -> Rows:
    is_wild = rng.random(rows.shape) < share
    signs = rng.choice([-1, 1], rows.shape)
    errors = signs * spreads * rng.uniform(*OUTLIER_SDS, rows.shape)
    return np.where(is_wild, rows + errors, rows)


def _with_gaps(rows: Rows, share: float, rng: Generator) -> Rows:
    is_gap = rng.random(rows.shape) < share
    return np.where(is_gap, np.nan, rows)
