"""A test and a gain for the loop with a learner of your own. Both rest on one comparison of two models' rows."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from continent.contexts.additive import pooling_loss
from continent.contexts.gaps import crossed, left_behind, touching
from continent.contexts.overlap import Overlap, overlap
from continent.core.errors import check_number
from continent.core.model import Model
from continent.core.network import Array
from continent.core.plugins import Gain
from continent.core.sample import Sample

ROWS = 5000  # of each side
DECISIVE = 100.0  # the information of a full overlap between two episodes of about 230 rows
USUAL = 0.05  # a value that so many rows take is no sign of an intervention


@dataclass(frozen=True)
class OverlapTest:
    """A match needs a wide overlap, and no difference in it at the level `alpha`. The wider, the firmer."""

    alpha: float = 1e-5

    def __post_init__(self) -> None:
        check_number("alpha", self.alpha, 0, 1)

    def __call__(self, model: Model, episode: Model) -> float:
        found = compare(model, episode)
        return found.overlap.information if not found.differ(self.alpha) and found.decisive else 0.0


@dataclass(frozen=True)
class OverlapGain(Gain):
    """Models merge unless something speaks against it: first those that overlap widely, then by least loss.

    Without a wide overlap, pooling may lose `tolerance` bits a row and variable, or twice that if the sides touch.
    """

    alpha: float = 1e-5
    tolerance: float = 0.15

    def __post_init__(self) -> None:
        check_number("alpha", self.alpha, 0, 1)
        check_number("tolerance", self.tolerance, 0)

    def __call__(self, a: Model, b: Model) -> float | None:
        found = compare(a, b)
        if found.differ(self.alpha):
            return None
        if found.decisive:
            return found.overlap.information
        if found.crossed or found.loss > self.tolerance * (2 if found.touching else 1):
            return None
        if not found.touching and found.intervened:
            return None
        evidence = found.overlap.information / DECISIVE - max(found.overlap.surprise, 0) / 10
        return 0.3 * evidence - found.loss

    def screen(self, a: Model, b: Model) -> bool:
        """The clear cases: those that overlap widely."""
        return compare(a, b).decisive


class Comparison:
    """A column that no episode has varied, such as a batch number, has no say."""

    def __init__(self, a: Sample, b: Sample) -> None:
        self.held, self.crossed = _held(a, b) | _held(b, a), crossed(a, b)
        first, second = a.rows[:ROWS], b.rows[:ROWS]
        varying = (first != first[0]).any(axis=0) | (second != first[0]).any(axis=0)
        self.columns = np.flatnonzero((a.varied | b.varied) & varying)
        self._rows = first, second

    def _sides(self, rows: int = ROWS) -> tuple[Array, Array]:
        return self._rows[0][:rows, self.columns], self._rows[1][:rows, self.columns]

    @cached_property
    def overlap(self) -> Overlap:
        return overlap(*self._sides()) if len(self.columns) else Overlap(0, DECISIVE, 0.0)

    def differ(self, alpha: float) -> bool:
        return bool(self.held.any() or self.overlap.surprise > -np.log(alpha))

    @property
    def decisive(self) -> bool:
        return self.overlap.information >= DECISIVE

    @cached_property
    def touching(self) -> bool:
        return touching(*(side[:, self.columns[self.overlap.variable]] for side in self._rows))

    @cached_property
    def loss(self) -> float:
        """The mean over the variables other than X_s."""
        losses = np.delete(pooling_loss(*self._sides(1500)), self.overlap.variable)
        return float(losses.mean()) if len(losses) else 0.0

    @cached_property
    def intervened(self) -> bool:
        return left_behind(*self._sides(1500), self.overlap.variable)


def _held(one: Sample, other: Sample) -> NDArray[np.bool_]:
    """The variables that one side holds still while the other varies them, at an unusual value: hard interventions."""
    held = ~one.varied & other.varied
    for j in np.flatnonzero(held):
        held[j] = np.isin(other.rows[:, j], one.rows[:, j]).mean() < USUAL
    return held


def compare(a: Model, b: Model) -> Comparison:
    """A pair is compared once for as long as both models live."""
    first, second = sorted((a, b), key=lambda model: model.episodes[0])
    return first.cache.of_pair(Comparison, first.sample, second.sample)
