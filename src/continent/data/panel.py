"""The rows of several episodes, one episode after another, with what is known of their order."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from continent.core.findings import Delays
from continent.core.network import Array, Indices, Mask, varies
from continent.core.tuning import TUNING
from continent.data.repeats import constant_within, repeated_units
from continent.data.sample import RUN, Sample
from continent.data.sorting import INDEPENDENT
from continent.data.stamps import Stamps

# The rows are in order of time by a clock, by the user's word, or by assumption. Or they are sorted, or in no order.
Order = Literal["clock", "told", "assumed", "sorted", "none"]
Past = tuple[int, int]  # a column, and by how many rows it lags


class Timeline(NamedTuple):
    """By row."""

    episodes: Indices  # by their places in the stream
    places: Indices  # in its episode, in order of time
    stamps: Stamps


@dataclass(frozen=True, eq=False)
class Panel:
    rows: Array
    episode: Indices  # by row: its episode's place among these, in rising order
    follows: Mask  # by row: did it come right after the row above it?
    observed: Mask  # by row and column. A gap is NaN
    categories: Mask  # by column: are its numbers codes for levels that have no order?
    units: Indices | None = None  # by row: a number for whom or what it is about
    origins: Indices | None = None  # by row: where it stands in the panel of all samples
    pasts: tuple[Past, ...] = ()  # what the last columns hold
    moments: Indices | None = None  # by row: a number for its time, if many units share that
    order: Order = "assumed"
    timeline: Timeline | None = None  # only a panel of samples has one

    @classmethod
    def of(cls, samples: Sequence[Sample], categories: Sequence[int] = (), series: bool | None = None) -> "Panel":
        """Here, and only here, is it settled what the rows are. `series` is the user's word on their order."""
        orders, are_next = zip(*map(Sample.in_order, samples))
        episode = np.repeat(np.arange(len(samples)), [len(order) for order in orders])
        rows = np.vstack([sample.rows[order] for sample, order in zip(samples, orders)])
        stamps = Stamps.joined([sample.stamped.at(order) for sample, order in zip(samples, orders)])
        origins = np.concatenate([sample.origins[order] for sample, order in zip(samples, orders)])
        places = [order if sample.places is None else sample.places[order] for sample, order in zip(samples, orders)]
        follows = np.concatenate(are_next) & (stamps.sorting != INDEPENDENT if series is None else series)
        units = _units(rows, stamps)
        return cls(
            rows,
            episode,
            follows,
            observed=~np.isnan(rows),
            categories=np.isin(np.arange(rows.shape[1]), categories),
            units=units,
            origins=np.arange(len(rows)),
            moments=_shared(stamps.times, episode) if units is not None and stamps.units.any() else None,
            order=_order(stamps, follows, series),
            timeline=Timeline(origins, np.concatenate(places), stamps),
        )

    @classmethod
    def unordered(cls, rows: Array, episode: Indices, categories: Mask) -> "Panel":
        return cls(rows, episode, np.zeros(len(rows), dtype=bool), ~np.isnan(rows), categories)

    @property
    def is_in_time(self) -> bool:
        """Only then may there be delays and breaks. Otherwise a row may still resemble the one that it `follows`."""
        return self.order in ("clock", "told", "assumed")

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

    @cached_property
    def depth(self) -> Indices:
        """By row: how many rows came right before it."""
        places = np.arange(len(self.rows))
        return places - np.maximum.accumulate(np.where(self.follows, 0, places))

    @cached_property
    def traits(self) -> Mask:
        """By column: is it a fact about the unit, which stands on all its rows?"""
        if self.units is None or len(np.unique(self.units)) == len(self.units):
            return np.zeros(self.rows.shape[1], dtype=bool)
        return constant_within(self.rows, self.units)

    @cached_property
    def cycles(self) -> Mask:
        """By column: does it go round its values in a fixed order, as the hour does? It has no causes or delays."""
        return np.array([_is_cycle(column, self.follows) for column in self.rows.T])

    def complete(self, columns: Sequence[int]) -> Mask:
        """By row: has it all these?"""
        return np.asarray(self.observed[:, list(columns)].all(axis=1))

    def where(self, keep: Mask) -> "Panel":
        """Just these rows. Episodes that are left without any lose their places."""
        places = np.cumsum(np.add.reduceat(keep, self.starts[:-1]) > 0) - 1
        return self._at(keep, places[self.episode[keep]], (self.follows & np.roll(keep, 1))[keep])

    def among(self, episodes: Sequence[int]) -> "Panel":
        """Just these episodes, in the order given."""
        rows = np.concatenate([np.arange(*self.starts[k : k + 2]) for k in episodes])
        return self._at(rows, np.repeat(np.arange(len(episodes)), self.sizes[list(episodes)]), self.follows[rows])

    def _at(self, rows: Indices | Mask, episode: Indices, follows: Mask) -> "Panel":
        def at(labels: Indices | None) -> Indices | None:
            return None if labels is None else labels[rows]

        return replace(
            self,
            rows=self.rows[rows],
            episode=episode,
            follows=follows,
            observed=self.observed[rows],
            units=at(self.units),
            origins=at(self.origins),
            moments=at(self.moments),
            timeline=None,
        )

    def of_columns(self, columns: Sequence[int]) -> "Panel":
        own = list(columns)
        rows, observed = self.rows[:, own], self.observed[:, own]
        return replace(self, rows=rows, observed=observed, categories=self.categories[own], pasts=())

    def with_column(self, column: Array) -> "Panel":
        rows = np.column_stack([self.rows, column])
        return replace(self, rows=rows, observed=~np.isnan(rows), categories=np.append(self.categories, False))

    def earlier(self, column: int, lag: int) -> Array:
        """By row: the value so many rows before, or a gap where a hole or a beginning lies between."""
        values = self.rows[:, column]
        return np.where(self.depth >= lag, np.roll(values, lag), np.nan) if lag else values

    def aligned(self, causes: Sequence[int], delays: Delays) -> Array:
        """By row and cause, with each delayed one moved down to the row in which it acts most."""
        columns = [self.earlier(cause, delays.get(cause, (0,))[0]) for cause in causes]
        return np.array(columns).reshape(len(causes), len(self.rows)).T

    def with_pasts(self, pasts: Sequence[Past]) -> "Panel":
        """A column more for each. Rows that lack them serve only as the past of others, where most rows remain.

        In a past, the last recorded value stands in for a gap, so that a gap costs one row and not several.
        """
        if not pasts:
            return self
        filled = self if self.observed.all() else replace(self, rows=pd.DataFrame(self.rows).ffill().bfill().to_numpy())
        rows = np.column_stack([self.rows, *(filled.earlier(*past) for past in pasts)])
        categories = np.append(self.categories, self.categories[[column for column, _ in pasts]])
        wider = replace(self, rows=rows, observed=~np.isnan(rows), categories=categories, pasts=tuple(pasts))
        is_complete = self.depth >= max(lag for _, lag in pasts)
        is_short = 2 * np.add.reduceat(is_complete, self.starts[:-1]) < self.sizes
        return wider.where(is_complete | is_short[self.episode])

    def thinning(self, most: int) -> Mask:
        """About so many rows, in runs that are spread evenly over each episode. Small episodes stay whole."""
        quota = fair_share(self.sizes, most)
        place = np.arange(len(self.rows)) - self.starts[self.episode]
        period = np.maximum(RUN * self.sizes / quota, RUN)[self.episode]
        return place % period < RUN


def _is_cycle(column: Array, follows: Mask) -> bool:
    if len(pd.unique(column[: 2 * TUNING.most_phases])) > TUNING.most_phases:
        return False
    codes, phases = pd.factorize(column, use_na_sentinel=False)
    moves = np.flatnonzero(follows & (codes != np.roll(codes, 1)))
    if not 2 < len(phases) <= TUNING.most_phases:
        return False
    if len(moves) <= 2 * len(phases):  # too few rounds to show an order, unless it is one round in even steps
        is_even = len(set(np.diff([0, *moves]))) == 1 and (moves[0] > 1 or len(set(np.diff(phases))) == 1)
        return len(moves) == len(phases) - 1 and is_even
    counts = np.bincount(codes[moves - 1] * len(phases) + codes[moves], minlength=len(phases) ** 2)
    return bool(counts.reshape(len(phases), -1).max(axis=1).sum() > TUNING.cyclic * len(moves))


def _order(stamps: Stamps, follows: Mask, series: bool | None) -> Order:
    if series is None and 2 * np.count_nonzero(stamps.sorting) > len(follows):
        return "sorted"
    if not follows.any():
        return "none"
    if 2 * np.isnan(stamps.times).sum() < len(follows):
        return "clock"
    return "told" if series else "assumed"


def _units(rows: Array, stamps: Stamps) -> Indices | None:
    """Those of a panel, or else the first kind of group, or else those that repeated facts give away."""
    labels = next((own for own in (stamps.units, *stamps.groups.T) if own.any()), None)
    units = repeated_units(rows) if labels is None else np.unique(labels, return_inverse=True)[1]
    return units if units is not None and 0 < units.max() < len(units) - 1 else None


def _shared(times: Array, episode: Indices) -> Indices | None:
    """Where each episode is one time, its level is a change, and is not to be taken out."""
    distinct, moments = np.unique(times, return_inverse=True)
    ticks_inside = (np.diff(moments) != 0) & (np.diff(episode) == 0)
    return moments if ticks_inside.any() and len(distinct) <= len(times) / TUNING.units_at_once else None


def fair_share(sizes: Indices, total: int) -> int:
    """The greatest cap on each size under which their sum stays within the total, and at least 1."""
    ascending = np.sort(sizes)
    before = np.concatenate([[0], np.cumsum(ascending)[:-1]])
    caps = (total - before) // np.arange(len(sizes), 0, -1)  # if this size and all later ones were capped
    binding = caps < ascending
    return max(1, int(caps[binding.argmax()] if binding.any() else ascending[-1]))
