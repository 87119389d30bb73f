"""How the rows lie: in episodes, and perhaps in order of time."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from continent.core.kernels import fast_kernel
from continent.core.network import Floats, Indices, Mask
from continent.model.constants import BLOCK, TINY

# What curves are fitted to: all rows as one, the rows less their episode's mean, or the steps from row to row.
Weighting = Literal["pooled", "within", "steps"]


@dataclass(frozen=True)
class Layout:
    starts: Indices  # where each episode begins, and where the last one ends
    follows: Mask | None  # by row: did it come right after the row above it? None if the rows are independent

    @cached_property
    def sizes(self) -> Indices:
        return np.diff(self.starts)

    @property
    def is_series(self) -> bool:
        return self.follows is not None

    def where(self, keep: Mask) -> "Layout":
        """Of just these rows. An episode keeps its place, even with none."""
        starts = np.append(0, np.cumsum(keep))[self.starts]
        return Layout(starts, None if self.follows is None else (self.follows & np.roll(keep, 1))[keep])

    def gram(self, columns: Floats, weighting: Weighting, start: int = 0) -> Floats:
        """Of all columns, with those from `start` on."""
        if weighting == "steps":
            assert self.follows is not None
            steps = np.diff(columns, axis=1)
            steps *= self.follows[1:] & (columns[:, 1:] != 0) & (columns[:, :-1] != 0)  # a gap is 0, and no step
            return steps @ steps[start:].T
        layout = self if weighting == "within" else Layout(self.starts[[0, -1]], None)
        return layout.within(columns @ columns[start:].T, columns, start)

    def within(self, gram: Floats, columns: Floats, start: int = 0) -> Floats:
        between = _sums(columns, self.starts) / np.sqrt(np.maximum(self.sizes, 1), dtype=np.float32)
        explained = between @ between[start:].T
        return np.subtract(gram, explained, out=explained)

    def centred(self, values: Floats) -> Floats:
        """Less their episode's mean."""
        means = _sums(values[None], self.starts)[0] / np.maximum(self.sizes, 1).astype(np.float32)
        return values - np.repeat(means, self.sizes)

    def autocorrelation(self, values: Floats) -> float:
        """Inside the episodes."""
        return 0.0 if self.follows is None else _autocorrelation(values, self.starts, self.follows)

    def innovations(self, columns: Floats, autocorrelation: float) -> float:
        """Leaves what is new in each row, in place (Prais and Winsten, 1954). Returns the bits of that change."""
        if self.follows is None:
            return 0.0
        first_weight = np.sqrt(max(1 - autocorrelation**2, 1 / self.starts[-1]))
        _filter(columns, self.follows, np.float32(autocorrelation), np.float32(first_weight))
        return -np.count_nonzero(~self.follows) * np.log2(first_weight)

    def variance_inflation(self, residuals: Floats) -> float:
        """How many times more the means of long blocks vary, inside an episode, than those of independent rows."""
        return 1.0 if self.follows is None else max(_variance_inflation(residuals, self.starts), 1.0)


@fast_kernel
def _sums(columns: Floats, starts: Indices) -> Floats:
    sums = np.zeros((len(columns), len(starts) - 1), dtype=np.float32)
    for k in range(len(columns)):
        for episode in range(len(starts) - 1):
            sums[k, episode] = total(columns[k, starts[episode] : starts[episode + 1]])
    return sums


@fast_kernel
def total(values: Floats) -> np.float32:
    """Unlike `sum`, it compiles to vector instructions."""
    result = np.float32(0)
    for row in range(len(values)):
        result += values[row]
    return result


@fast_kernel
def dot(first: Floats, second: Floats) -> np.float32:
    result = np.float32(0)
    for row in range(len(first)):
        result += first[row] * second[row]
    return result


@fast_kernel
def _autocorrelation(values: Floats, starts: Indices, follows: Mask) -> float:
    products, squares = 0.0, TINY
    for episode in range(len(starts) - 1):
        start, end = starts[episode], starts[episode + 1]
        mean = total(values[start:end]) / max(end - start, 1)
        for row in range(start + 1, end):
            now, before = follows[row] * (values[row] - mean), follows[row] * (values[row - 1] - mean)
            products += now * before
            squares += (now**2 + before**2) / 2
    return products / squares


@fast_kernel
def _filter(columns: Floats, follows: Mask, autocorrelation: np.float32, first_weight: np.float32) -> None:
    for values in columns:
        before = values[0]
        for row in range(len(values)):
            now = values[row]
            values[row] = now - autocorrelation * before if follows[row] else first_weight * now
            before = now


@fast_kernel
def _variance_inflation(residuals: Floats, starts: Indices) -> float:
    between, within, blocks, rows = 0.0, TINY, 0, 0
    for episode in range(len(starts) - 1):
        own = residuals[starts[episode] : starts[episode + 1]]
        count = int(np.sqrt(2 * len(own) / BLOCK))  # with more rows, the blocks are both more and longer
        if count > 1:
            length, mean = len(own) // count, total(own) / len(own)
            for block in range(count):
                between += float(total(own[block * length : (block + 1) * length]) - length * mean) ** 2 / length
            within += float(dot(own, own) - len(own) * mean**2)
            blocks += count - 1
            rows += len(own)
    return between / max(blocks, 1) / (max(within, TINY) / max(rows, 1))
