"""Where a new episode's trouble began: the variables whose known mechanisms explain its rows worst."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from functools import cache, cached_property

import numpy as np

from continent.answers.amounts import times
from continent.answers.frozen import Frozen
from continent.answers.supported import RECORDED, Supported, Supports, unseen
from continent.answers.surprise import CHANCE_BITS, Surprise, Yardstick
from continent.answers.wording import figure, some
from continent.core.network import SMALLEST, Array
from continent.data.levels import Level
from continent.data.panel import Panel
from continent.stream.stream import Stream

SHARED_BLAME = 0.5  # of a parent's bits, for a child that moved with it and may as well be its cause
FAR = 0.5  # of the known range: a value further out is no mere shift
NAMED = 3  # of its parents, in a sentence
MOSTLY = 0.5  # of the rows


@dataclass(frozen=True)
class Suspect(Frozen):
    variable: Hashable
    bits: float
    says: str


class Examined:
    """One variable in the new episode, against one context."""

    def __init__(self, stream: Stream, column: int, context: int, new: Panel) -> None:
        self.stream, self.column, self.name = stream, column, stream.variables[column]
        self.known = stream.derived(Supports).of(column, context)
        rows = new.aligned(self.known.delays, column).rows
        self.places = np.flatnonzero(new.observed[:, column])
        self.rows, self.values = rows[self.places], rows[self.places, column]
        self._count = len(rows)
        self._yardstick = stream.derived(_yardsticks)

    @cached_property
    def alone(self) -> Surprise:
        """Whatever its causes do."""
        return self._yardstick(self.known, True).surprise(self.rows)

    @cached_property
    def given_parents(self) -> Surprise:
        """By the rows whose parents are inside the known ranges; if those are few, by the rows that have them."""
        known = self.known
        if not known.parents:
            return self.alone
        is_complete = ~np.isnan(self.rows[:, known.parents]).any(axis=1)
        is_tried = is_complete & ~np.any([known.outside(j, self.rows[:, j]) for j in known.parents], axis=0)
        for counted in (is_tried, is_complete):
            if counted.sum() > MOSTLY * len(self.rows):
                found, places = self._yardstick(known, False).surprise(self.rows[counted]), np.flatnonzero(counted)
                return found._replace(stretch=slice(places[found.stretch][0], places[found.stretch][-1] + 1))
        return min(self.alone, self._yardstick(known, False).surprise(self.rows), key=lambda own: own.bits)

    @cached_property
    def _seen(self) -> Array:
        panel = self.known.panel
        return panel.rows[panel.observed[:, self.column], self.column]

    @property
    def rows_in_range(self) -> int:
        """Beyond the values that were seen, a new mechanism cannot be told from a bend in the old one."""
        is_new = unseen(self.values, self._seen, bool(self.known.levels))
        return self._count - int(is_new.sum())

    @cached_property
    def is_unseen(self) -> bool:
        """Are most of its values unlike any in the model, or are some very much so?"""
        is_new = unseen(self.values, self._seen, bool(self.known.levels))
        if not is_new.any():
            return False
        is_far = is_new
        if not self.known.levels and len(self._seen):
            is_far = np.abs(self.values - self.values.clip(self._seen.min(), self._seen.max())) > FAR * np.ptp(
                self._seen
            )
        return bool(is_new.mean() > MOSTLY or is_far.sum() > 1)

    def unseen_values(self, levels: list[Level]) -> str:
        """`levels` include the episode's new ones."""
        new = self.values[unseen(self.values, self._seen, bool(levels))]
        if levels:
            return some([repr(levels[int(code)]) for code in np.unique(new)])
        seen = f"the model has seen {self._range(self._seen)}" if len(self._seen) else "the model has seen none"
        return f"{self._range(new)}, where {seen}"

    def _range(self, values: Array) -> str:
        spread = float(np.ptp(np.append(self._seen, self.values)))
        return " to ".join(dict.fromkeys(figure(end, 3, like=spread) for end in (values.min(), values.max())))

    def says(self, bits: float) -> str:
        known, surprise = self.known, self.given_parents
        if not len(self.values) or not len(known.values):
            return f"{self.name} is not recorded"
        held = f" at the same {some([self.stream.variables[j] for j in known.parents], NAMED)}" if known.parents else ""
        if surprise.bits < CHANCE_BITS:
            return f"{self.name} is as usual{held}" + (
                ", but they moved, and it may be their cause" if bits > surprise.bits else ""
            )
        places = self.places[surprise.stretch]
        where = f", most of all in rows {places[0]:,} to {places[-1]:,}" if 2 * len(places) <= len(self.places) else ""
        if known.levels:
            return f"{self.name} has other levels than usual{held}{where}"
        rows = self.rows[surprise.stretch]
        noise = np.nan_to_num(rows[:, self.column] - known.expected(rows)[:, 0])
        ratio = noise.std() / max(self._yardstick(known, not known.parents).noise, SMALLEST)
        if abs(noise.mean()) < noise.std() / 2:
            return f"{self.name} strays {times(ratio)} as far as usual{held}{where}"
        side = "higher" if noise.mean() > 0 else "lower"
        return f"{self.name} is {figure(abs(noise.mean()))} {side} than usual{held}{where}"


def ranked(examined: list[Examined], context: int) -> list[Suspect]:
    """Under a parent that has left its usual values, a mechanism is on trial for the first time, and so is its edge.

    So a child that stayed as it was is the less of a suspect, the further that parent has moved. One that moved along
    may be the cause, unless the direction is firm.
    """
    findings, bits = examined[0].stream.findings, [own.given_parents.bits for own in examined]
    blamed = list(bits)
    for own in examined:
        if moved := [parent for parent in own.known.parents if examined[parent].alone.excess > 1]:
            directions = findings.directions(context)
            unsure = [
                bits[j] for j in moved if not ((j, own.column) in directions and directions[j, own.column].is_firm)
            ]
            shared = min(own.alone.bits, SHARED_BLAME * max(unsure, default=0))
            unexplained = bits[own.column] / max(examined[parent].alone.excess for parent in moved)
            stayed = max(min(bits[own.column], own.alone.bits), unexplained)
            blamed[own.column] = max(bits[own.column], shared) if own.alone.excess > 1 else stayed
    order = sorted(range(len(examined)), key=lambda j: -blamed[j])
    return [Suspect(examined[j].name, round(float(blamed[j]), 1), examined[j].says(blamed[j])) for j in order]


def _yardsticks(stream: Stream) -> Callable[[Supported, bool], Yardstick]:
    """Of a mechanism, or of its variable alone."""
    return cache(lambda known, alone: Yardstick(replace(known, mechanism=RECORDED) if alone else known))
