"""The rows of several episodes, one episode after another, with what is known of their order."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from continent.core.network import Array, Indices, Mask
from continent.core.sample import RUN, Sample


@dataclass(frozen=True, eq=False)
class Panel:
    rows: Array
    episode: Indices  # by row: its episode's place among these, in rising order
    follows: Mask  # by row: did it come right after the row above it?
    observed: Mask  # by row and column. A gap is NaN, until it is filled with a guess
    categories: Mask  # by column: are its numbers codes for levels that have no order?

    @classmethod
    def of(cls, samples: Sequence[Sample], categories: Sequence[int] = ()) -> "Panel":
        tables, follows = zip(*(sample.in_order() for sample in samples))
        episode = np.repeat(np.arange(len(tables)), [len(rows) for rows in tables])
        rows = np.vstack(tables)
        is_category = np.isin(np.arange(rows.shape[1]), categories)
        return cls(rows, episode, np.concatenate(follows), ~np.isnan(rows), is_category)

    @cached_property
    def sizes(self) -> Indices:
        return np.bincount(self.episode)

    @cached_property
    def starts(self) -> Indices:
        """Where each episode begins, and where the last one ends."""
        return np.concatenate([[0], np.cumsum(self.sizes)])

    @cached_property
    def varied(self) -> Mask:
        """By episode and column: does it vary there?"""
        firsts, recorded = self.starts[:-1], np.where(self.observed, self.rows, np.nan)
        return np.fmax.reduceat(recorded, firsts) > np.fmin.reduceat(recorded, firsts)

    def centred(self, lines: Array) -> Array:
        """Values that run along the rows, in their last axis, less the mean of each episode."""
        means = np.add.reduceat(lines, self.starts[:-1], axis=-1) / self.sizes
        return lines - np.repeat(means, self.sizes, axis=-1)

    def where(self, keep: Mask) -> "Panel":
        """Just these rows. Episodes that are left without any lose their places."""
        follows = self.follows & np.roll(keep, 1)
        places = np.cumsum(np.add.reduceat(keep, self.starts[:-1]) > 0) - 1
        return Panel(self.rows[keep], places[self.episode[keep]], follows[keep], self.observed[keep], self.categories)

    def among(self, episodes: Sequence[int]) -> "Panel":
        """Just these episodes, in their order here."""
        chosen = np.sort(episodes)
        rows = np.concatenate([np.arange(*self.starts[k : k + 2]) for k in chosen])
        episode = np.repeat(np.arange(len(chosen)), self.sizes[chosen])
        return Panel(self.rows[rows], episode, self.follows[rows], self.observed[rows], self.categories)

    def of_columns(self, columns: Sequence[int]) -> "Panel":
        own = list(columns)
        return Panel(self.rows[:, own], self.episode, self.follows, self.observed[:, own], self.categories[own])

    def thinning(self, most: int) -> Mask:
        """About so many rows, in runs that are spread evenly over each episode. Small episodes stay whole."""
        quota = fair_share(self.sizes, most)
        place = np.arange(len(self.rows)) - self.starts[self.episode]
        period = np.maximum(RUN * self.sizes / quota, RUN)[self.episode]
        return place % period < RUN


def fair_share(sizes: Indices, total: int) -> int:
    """The greatest cap on each size under which their sum stays within the total, and at least 1."""
    ascending = np.sort(sizes)
    before = np.concatenate([[0], np.cumsum(ascending)[:-1]])
    caps = (total - before) // np.arange(len(sizes), 0, -1)  # if this size and all later ones were capped
    binding = caps < ascending
    return max(1, int(caps[binding.argmax()] if binding.any() else ascending[-1]))
