"""The rows of several episodes, one episode after another, with what is known of their order."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from continent.core.network import Array, Indices, Mask, varies
from continent.data.sample import RUN, Sample


@dataclass(frozen=True, eq=False)
class Panel:
    rows: Array
    episode: Indices  # by row: its episode's place among these, in rising order
    follows: Mask  # by row: did it come right after the row above it?
    observed: Mask  # by row and column. A gap is NaN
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
        return np.array([varies(rows) for rows in np.split(self.rows, self.starts[1:-1])])

    def where(self, keep: Mask) -> "Panel":
        """Just these rows. Episodes that are left without any lose their places."""
        follows = self.follows & np.roll(keep, 1)
        places = np.cumsum(np.add.reduceat(keep, self.starts[:-1]) > 0) - 1
        return Panel(self.rows[keep], places[self.episode[keep]], follows[keep], self.observed[keep], self.categories)

    def among(self, episodes: Sequence[int]) -> "Panel":
        """Just these episodes, in the order given."""
        rows = np.concatenate([np.arange(*self.starts[k : k + 2]) for k in episodes])
        episode = np.repeat(np.arange(len(episodes)), self.sizes[list(episodes)])
        return Panel(self.rows[rows], episode, self.follows[rows], self.observed[rows], self.categories)

    def of_columns(self, columns: Sequence[int]) -> "Panel":
        own = list(columns)
        return Panel(self.rows[:, own], self.episode, self.follows, self.observed[:, own], self.categories[own])

    def with_column(self, column: Array) -> "Panel":
        rows = np.column_stack([self.rows, column])
        return Panel(rows, self.episode, self.follows, ~np.isnan(rows), np.append(self.categories, False))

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
