"""Cut one context's rows into episodes, under each kind of selection."""

from collections.abc import Callable
from typing import TypeVar

import numpy as np
from numpy.random import Generator

from continent_bench.answers import Rows
from continent_bench.settings.schema import Experiment

Item = TypeVar("Item")
Cut = tuple[list[Rows], int | None]  # episodes, and the variable that they were selected on

# The authors' released code sorts by the first variable, and deals each slice into two episodes.
RELEASED_COLUMN = 0
RELEASED_EPISODES_PER_SLICE = 2


def cut(rows: Rows, count: int, design: Experiment, rng: Generator) -> Cut:
    """Episodes in random order, and the variable that they were selected on."""
    select = SELECTIONS[design.selection]
    return select(rng.permutation(rows), count, design, rng)


def shuffled(items: list[Item], rng: Generator) -> list[Item]:
    return [items[k] for k in rng.permutation(len(items))]


def _none(rows: Rows, count: int, design: Experiment, rng: Generator) -> Cut:
    return np.array_split(rows, count), None


def _hard(rows: Rows, count: int, design: Experiment, rng: Generator) -> Cut:
    """Each episode is a slice of one random variable's range."""
    column = int(rng.integers(rows.shape[1]))
    return _slices(rows, rows[:, column], count, rng), column


def _soft(rows: Rows, count: int, design: Experiment, rng: Generator) -> Cut:
    """The variable is blurred before it is sliced, so the episodes overlap."""
    column = int(rng.integers(rows.shape[1]))
    values = rows[:, column]
    blur = design.softness * values.std() * rng.standard_normal(len(values))
    return _slices(rows, values + blur, count, rng), column


def _released(rows: Rows, count: int, design: Experiment, rng: Generator) -> Cut:
    episodes = _slices(rows, rows[:, RELEASED_COLUMN], count, rng, RELEASED_EPISODES_PER_SLICE)
    return episodes, RELEASED_COLUMN


def _slices(rows: Rows, key: Rows, count: int, rng: Generator, episodes_per_slice: int = 1) -> list[Rows]:
    """Sort the rows by the key, slice them evenly, and deal each slice into episodes."""
    in_order = rows[np.argsort(key, kind="stable")]
    episodes = []
    for piece in np.array_split(in_order, count // episodes_per_slice):
        episodes += np.array_split(rng.permutation(piece), episodes_per_slice)
    return shuffled(episodes, rng)


SELECTIONS: dict[str, Callable[[Rows, int, Experiment, Generator], Cut]] = {
    "none": _none,
    "hard": _hard,
    "soft": _soft,
    "released": _released,
}
