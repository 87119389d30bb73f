"""The rows that a model keeps: all of them, or a uniform sample of bounded size."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from continent.core.network import Array, Indices, Mask, varies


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

    @classmethod
    def of(cls, rows: Array, episode: int, limit: int | None) -> "Sample":
        keys = np.random.default_rng(episode).random(len(rows))
        origins = np.full(len(rows), episode)
        return cls(rows, keys, origins, varies(rows), None).within(limit)

    def __add__(self, other: "Sample") -> "Sample":
        rows = np.vstack([self.rows, other.rows])
        keys = np.concatenate([self.keys, other.keys])
        origins = np.concatenate([self.origins, other.origins])
        return Sample(rows, keys, origins, self.varied | other.varied, None).within(self.limit)

    @cached_property
    def widths(self) -> Array:
        """By column: the standard deviation inside a typical episode."""
        return pd.DataFrame(self.rows).groupby(self.origins).std().median().to_numpy()

    def within(self, limit: int | None) -> "Sample":
        """A bounded sample is in the order of its keys, so its first rows are a uniform sample too."""
        if limit is None:
            return replace(self, limit=None)
        least = np.argsort(self.keys, kind="stable")[:limit]
        return Sample(self.rows[least], self.keys[least], self.origins[least], self.varied, limit)
