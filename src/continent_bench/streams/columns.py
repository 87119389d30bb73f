"""Public files often list causes before their effects, which would reward a method that breaks ties by position."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from continent_bench.answers import Break, Link
from continent_bench.streams.stream import Stream, Timing


def with_columns_shuffled(stream: Stream, rng: Generator) -> Stream:
    truth = stream.truth
    order = rng.permutation(stream.episodes[0].shape[1])
    place = np.argsort(order).tolist()  # where each column goes
    both_ways = np.ix_(order, order)
    moved = replace(
        truth,
        graphs=[graph[both_ways] for graph in truth.graphs],
        overall=None if truth.overall is None else truth.overall[both_ways],
        selected=[None if column is None else place[column] for column in truth.selected],
        changes=truth.changes and np.array(truth.changes)[:, order].tolist(),
        tiers=truth.tiers and [[place[column] for column in tier] for tier in truth.tiers],
        timing=truth.timing and _moved(truth.timing, place),
        origins=truth.origins and sorted(place[column] for column in truth.origins),
    )
    episodes = [rows.take(order, axis=1) for rows in stream.episodes]
    held_out = [rows.take(order, axis=1) for rows in stream.held_out]
    categorical, *targets = (sorted(place[column] for column in own) for own in (stream.categorical, *stream.targets))
    return Stream(episodes, moved, held_out, categorical, targets)


def _moved(timing: Timing, place: list[int]) -> Timing:
    links = timing.links and [Link(place[cause], place[effect], lag) for cause, effect, lag in timing.links]
    breaks = timing.breaks and [Break(episode, row, place[variable]) for episode, row, variable in timing.breaks]
    return replace(timing, links=links, breaks=breaks)
