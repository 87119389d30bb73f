"""The forms that a mechanism can take. Each is a code for the same values, so the one with the fewest bits wins."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import cast

import numpy as np

from continent.core.network import Additive, Array, Indices, Mask
from continent.splines.cells import Cells
from continent.splines.latent import latent, link_bits
from continent.splines.laws import Law, Logistic, Regressed, Tabled, nearest
from continent.splines.levels import Coded, by_logit, by_table, normal_residuals
from continent.splines.memory import MIN_BITS
from continent.splines.panel_regression import PanelRegression, Parts

FEW_LEVELS = 8  # a number with no more values than this is also tried as a category
MAP_SIZE = 8  # functions per parent while a map is fitted; the curves are then fitted anew, with all
MAP_SHARE = 0.5  # a map gets a full fit if it saves this share of what a free shape and scale of the noise do
LOGIT_SIZES = (1, 5)  # functions per numeric parent in a logit, which needs them for every level
MOST_LOGIT_TERMS = 300  # over all levels; the time grows with the square of this
SMALL_TABLE = 2  # with no more parents than this, a table leaves little for a sum to save
MOST_TABLE_CELLS = 2_000_000  # over all episodes


@dataclass(frozen=True)
class Column:
    """One variable, on all the rows of a panel."""

    values: Array
    blurred: Array  # a rounded value stands for its whole step
    usable: Mask  # the rows that have it, in the episodes that vary it
    is_category: bool

    @cached_property
    def cells(self) -> Cells:
        return Cells.of(self.values[self.usable], self.blurred[self.usable])

    @cached_property
    def levels(self) -> Array:
        return np.unique(self.values)

    @cached_property
    def level(self) -> Indices:
        return nearest(self.levels, self.values)

    @cached_property
    def unevenness(self) -> float:
        """The log of its range over its standard deviation: least if it fills its range, and large for long tails."""
        values = self.values[self.usable]
        return float(np.log2(np.ptp(values) / values.std()))

    @cached_property
    def has_levels(self) -> bool:
        """Can it be coded by the chance of each value?"""
        if self.is_category or not self.usable.any():
            return self.is_category
        return len(self.levels) <= FEW_LEVELS and bool(self.cells.is_tied.all())


class Forms:
    """Of one variable given its parents, on the rows to `keep`. `free` is by episode of those rows."""

    def __init__(
        self, whole: PanelRegression, columns: list[Column], node: int, parents: Indices, keep: Mask, free: Mask
    ):
        self.regression, self.keep, self.free = whole.on(keep), keep, free
        self.columns, self.column, self.parents = columns, columns[node], parents
        self.y, self.blurred = self.column.values[keep], self.column.blurred[keep]
        self.node = node

    @cached_property
    def uniform(self) -> Array:
        """A number for each row. They are the same under any parents, so that they favour none."""
        return np.random.default_rng([1, self.node]).uniform(1e-9, 1 - 1e-9, len(self.keep))[self.keep]

    def best(self, ordered: bool = True) -> Parts:
        """Without `ordered`, a level does not depend on the one in the row above."""
        return min(self._all(ordered), key=lambda parts: parts.bits)

    def plain(self) -> Parts:
        return self.regression.parts(self.y, self.blurred, self.parents, self.free)

    def _all(self, ordered: bool) -> Iterator[Parts]:
        column = self.column
        if not column.has_levels and not column.cells.is_tied.any():
            plain = self.plain()
            yield plain
            least, unusual = self.regression.min_effect * self.regression.n, self.regression.beyond_gaussian(plain)
            least = max(least, link_bits(column.cells, self.regression.n))
            if unusual > least:  # a variable that needs a map has skewed or uneven noise without it
                yield from self._mapped(least_saving=max(least, MAP_SHARE * unusual))
            return
        if not column.has_levels:
            yield from self._mapped()
            return
        level = column.level[self.keep]
        above = self._level_above(level) if ordered else None
        tables = list(self._tabled(level, above))
        yield from tables
        if tables and column.is_category and len(self.parents) <= SMALL_TABLE:
            return
        is_ordered = not column.is_category or len(column.levels) == 2
        if is_ordered:
            yield from self._mapped()
        if not is_ordered or above is not None:
            yield from self._logistic(level, above)

    def _mapped(self, least_saving: float = -np.inf) -> Iterator[Parts]:
        """The full fit is spared where a map does not even help under Gaussian noise."""
        regression = self.regression
        design = self._design(min(MAP_SIZE, regression.size))
        found = latent(self.column.cells, self.y, self.blurred, self.uniform, design, regression.panel, self.free)
        if found.saving > least_saving or least_saving == -np.inf:
            parts = regression.parts(found.values, found.values, self.parents, self.free)
            bits = parts.bits + float(found.further.sum()) + found.link_bits
            law = replace(cast(Regressed, parts.law), link=found.link)
            yield parts._replace(bits=bits, law=law, further=found.further)

    def _level_above(self, level: Indices) -> Indices | None:
        """By row: the level in the row above, or one more level if there is none. None if it says nothing."""
        panel, count = self.regression.panel, len(self.column.levels)
        above = np.where(panel.follows, np.roll(level, 1), count)
        with_it = by_table(level, count, above, count + 1, panel, self.free)
        without = by_table(level, count, np.zeros_like(level), 1, panel, self.free)
        return above if with_it.bits + MIN_BITS < without.bits else None

    def _tabled(self, level: Indices, above: Indices | None) -> Iterator[Parts]:
        causes = {parent: self.columns[parent] for parent in self.parents.tolist()}
        if not all(len(cause.levels) <= FEW_LEVELS or cause.is_category for cause in causes.values()):
            return
        count = len(self.column.levels)
        lines = [cause.level[self.keep] for cause in causes.values()]
        possible = float(np.prod([float(len(cause.levels)) for cause in causes.values()]))
        for lag in [None] if above is None else [None, above]:
            combination, firsts = _combinations(lines if lag is None else [*lines, lag], len(level))
            if len(firsts) * count * len(self.free) > MOST_TABLE_CELLS:
                return
            all_possible = possible if lag is None else possible * (count + 1)
            coded = by_table(level, count, combination, all_possible, self.regression.panel, self.free)
            table = {tuple(int(line[row]) for line in lines): own for row, own in zip(firsts, coded.parameters)}
            law = Tabled(self.column.levels, {parent: cause.levels for parent, cause in causes.items()}, table)
            yield self._parts(level, coded, law)

    def _logistic(self, level: Indices, above: Indices | None) -> Iterator[Parts]:
        count, basis = len(self.column.levels), self.regression.basis
        lag = np.zeros((0, len(level))) if above is None else np.eye(count + 1)[above].T[1:]
        tried: list[list[int]] = []
        for size in LOGIT_SIZES:
            sizes = self._sizes(min(size, self.regression.size))
            if sizes in tried or (tried and (sum(sizes) + len(lag)) * count > MOST_LOGIT_TERMS):
                continue
            tried.append(sizes)
            coded = by_logit(level, count, np.vstack([self._design(size), lag]), self.regression.panel, self.free)
            by_parent = np.split(coded.parameters[1:], np.cumsum(sizes))
            logits = []
            for k in range(count):
                curves = [basis.curves(np.array([j]), own[None, :, k]) for j, own in zip(self.parents, by_parent)]
                logits.append(Additive(coded.parameters[0, k], {j: c for own in curves for j, c in own.items()}))
            yield self._parts(level, coded, Logistic(self.column.levels, logits))

    def _parts(self, level: Indices, coded: Coded, law: Law) -> Parts:
        residuals = normal_residuals(level, coded.chances, self.uniform)
        return self.regression.of_noise(residuals, self.parents, coded.bits, law, coded.by_row)

    def _sizes(self, size: int) -> list[int]:
        """By parent: so many functions, or all that a category has."""
        most = [len(self.regression.basis.knots[parent]) - 1 for parent in self.parents]
        size = min(size, self.regression.size)
        return [own if self.columns[parent].is_category else min(size, own) for parent, own in zip(self.parents, most)]

    def _design(self, size: int) -> Array:
        lines = [self.regression.basis.lines(parent, own) for parent, own in zip(self.parents, self._sizes(size))]
        return np.vstack([np.zeros((0, self.regression.n)), *lines])


def _combinations(lines: list[Indices], n: int) -> tuple[Indices, Indices]:
    """Number the combinations of levels that occur. Returns each row's number, and the first row of each number."""
    numbers, firsts = np.zeros(n, dtype=np.int64), np.zeros(1, dtype=np.int64)
    for line in lines:
        _, firsts, numbers = np.unique(numbers * (line.max() + 1) + line, return_index=True, return_inverse=True)
    return numbers, firsts
