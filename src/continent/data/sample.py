"""The rows that a model keeps: all of them, or a uniform sample of bounded size."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from continent.core.network import Array, Indices, Mask, varies
from continent.data.stamps import Stamps

RUN = 32  # consecutive rows that are kept or dropped together, so that their dependence can still be seen
GOLDEN = (5**0.5 - 1) / 2  # steps of this size round a circle stay evenly spread, however many are taken


@dataclass(frozen=True, eq=False)
class Sample:
    """Each row draws a random key, and the rows with the least keys are kept.

    So a pooled sample is uniform over all its episodes' rows, whatever the order in which they were pooled.
    """

    rows: Array
    keys: Array
    origins: Indices  # by row: its episode
    varied: Mask  # by column: has it varied inside any one episode?
    limit: int | None
    places: Indices | None = None  # by row: where it stood in its episode; None if the rows are in no order
    stamps: Stamps | None = None

    @classmethod
    def of(cls, rows: Array, episode: int, limit: int | None) -> "Sample":
        keys = np.random.default_rng(episode).random(len(rows))
        origins = np.full(len(rows), episode)
        return cls(rows, keys, origins, varies(rows), None).within(limit)

    @classmethod
    def in_runs(cls, rows: Array, episode: int, stamps: Stamps | None = None) -> "Sample":
        """Runs of consecutive rows share a key, and those with the least keys are spread over the whole episode."""
        places = np.arange(len(rows))
        keys = np.asarray(GOLDEN * (places // RUN) % 1, dtype=float)
        return cls(rows, keys, np.full(len(rows), episode), varies(rows), None, places, stamps)

    @classmethod
    def pooled(cls, samples: Sequence["Sample"]) -> "Sample":
        """Each keeps the order of its rows, and gets keys that are spread alike, so that each is thinned alike."""
        keys, places = [], []
        for k, own in enumerate(samples):
            _, rank = np.unique(own.keys, return_inverse=True)
            keys.append((rank + GOLDEN * k % 1) / (rank.max() + 1))
            places.append(2 * np.arange(len(own.rows)) if own.places is None else own.places)  # none follows another
        rows, origins = np.vstack([own.rows for own in samples]), np.concatenate([own.origins for own in samples])
        varied = np.any([own.varied for own in samples], axis=0)
        stamps = Stamps.joined([own.stamped for own in samples])
        return cls(rows, np.concatenate(keys), origins, varied, None, np.concatenate(places), stamps)

    @property
    def stamped(self) -> Stamps:
        return self.stamps or Stamps.blank(len(self.rows))

    def in_order(self) -> tuple[Indices, Mask]:
        """The order in which the rows came, and for each in turn whether it came right after the one before."""
        if self.places is None:
            return np.argsort(self.keys, kind="stable"), np.zeros(len(self.rows), dtype=bool)
        order = np.lexsort([self.places, self.origins])
        is_next = np.diff(self.places[order], prepend=-2) == 1
        is_same_run = np.diff(self.stamped.runs[order], prepend=-1) == 0
        return order, is_next & is_same_run & (np.diff(self.origins[order], prepend=-1) == 0)

    def of_episode(self, episode: int) -> "Sample":
        own = self.origins == episode
        return Sample(self.rows[own], self.keys[own], self.origins[own], varies(self.rows[own]), self.limit)

    def __add__(self, other: "Sample") -> "Sample":
        rows = np.vstack([self.rows, other.rows])
        keys = np.concatenate([self.keys, other.keys])
        origins = np.concatenate([self.origins, other.origins])
        return Sample(rows, keys, origins, self.varied | other.varied, None).within(self.limit)

    def within(self, limit: int | None) -> "Sample":
        """A bounded sample is in the order of its keys, so its first rows are a uniform sample too."""
        if limit is None:
            return replace(self, limit=None)
        least = np.argsort(self.keys, kind="stable")[:limit]
        places = None if self.places is None else self.places[least]
        stamps = self.stamps.at(least) if self.stamps else None
        return Sample(self.rows[least], self.keys[least], self.origins[least], self.varied, limit, places, stamps)


class Part(NamedTuple):
    """An episode's rows, or those of several episodes that have been pooled."""

    episodes: tuple[int, ...]
    sample: Sample

    @classmethod
    def pooled(cls, parts: Sequence["Part"]) -> "Part":
        if len(parts) == 1:
            return parts[0]
        episodes = tuple(sorted(episode for part in parts for episode in part.episodes))
        return cls(episodes, Sample.pooled([part.sample for part in parts]))
