"""An edge's size and a total effect, in words."""

import math

import numpy as np

from continent.answers.answer import Effect
from continent.answers.effects import Estimated, Reading
from continent.answers.groups import EPISODES, TIMES, UNITS
from continent.answers.least_squares import Estimate
from continent.answers.mechanisms import FittedMechanism, unseen
from continent.answers.questions import is_date, name_of
from continent.answers.regression import Timing
from continent.answers.sizes import Size
from continent.report.wording import (
    POINTS,
    count,
    figure,
    kept,
    listed,
    names_of,
    short_figure,
    signed,
    some,
    value_of,
    with_interval,
)
from continent.stream.stream import Stream

FEW_VALUES = 5  # a cause with no more, such as a count of doses, is said by the unit if it spans one


def size_clause(stream: Stream, mechanism: FittedMechanism, cause: int, size: Size) -> str:
    name, effect, found = stream.variables[cause], stream.variables[mechanism.column], size.estimate
    if not np.isfinite(found).all():
        return f"{name} does not vary enough to show how much it does to {effect}"
    level = value_of(stream, mechanism.column, size.level % mechanism.levels) if mechanism.levels else None
    factor, unit = (POINTS, " points") if level else (1, "")
    subject = f"the share of {level} in {effect}" if level else effect
    after = _when(mechanism.delays.get(cause, (0,)), size.timing)
    start, end = (value_of(stream, cause, value) for value in size.pair) if size.pair else ("", "")
    if size.pair and size.either_way:
        how = f"by {with_interval(*found.times(factor))}{unit} as {name} goes from {start} to {end}"
        return f"{subject} moves {how}, up or down depending on its other causes{after}"

    seen = mechanism.causes[:, mechanism.parents.index(cause)]
    is_switch = name in stream.columns.levels
    if size.pair:
        where = f"where {name} is {end} than where it is {start}"
    elif is_switch:
        where = f"where {name} is {value_of(stream, cause, seen.max())}"
    else:
        step = _step(seen) if level else 1.0
        found, where = found.times(step), f"per {'unit' if step == 1 else short_figure(step)} of {name}"
    found = found.clipped(1) if level else found
    amount = with_interval(*found.times(math.copysign(factor, found.size))) + unit
    if not found.is_sure:
        says = f"{subject} moves by {signed(*found.times(factor))}{unit} {where}, which may be no move at all"
    elif level:
        says = f"{effect} is {amount} {'more' if found.size > 0 else 'less'} often {level} {where}"
    elif size.pair or is_switch:
        says = f"{effect} is {amount} {'higher' if found.size > 0 else 'lower'} {where}"
    else:
        says = f"{effect} {'rises' if found.size > 0 else 'falls'} by {amount} {where}"
    disagreement = "" if size.as_recorded is None else "; as recorded, the two go together the other way"
    return says + after + disagreement


def effect_of(stream: Stream, found: Estimated) -> Effect:
    cause = name_of(stream, found.cause)
    levels = stream.columns.levels.get(cause)
    compared = None if found.pair is None else [levels[int(code)] if levels else float(code) for code in found.pair]
    held = [name_of(stream, j) for j in found.first.held]
    groups = [name for name in found.grouped.held if name not in (EPISODES, UNITS, TIMES)]
    size, low, high = (kept(number) or 0.0 for number in found.estimate)
    return Effect(
        cause=cause,
        outcome=stream.variables[found.outcome],
        values=compared,
        size=size,
        low=low,
        high=high,
        adjusted_for=held + groups,
        says=". ".join(_Sentences(stream, found).all()),
        plain=kept(found.plain) or 0.0,
        rows=found.regression.rows,
        deciding=[stream.variables[j] for j in found.deciding],
    )


class _Sentences:
    def __init__(self, stream: Stream, found: Estimated) -> None:
        self.stream, self.found, self.cause = stream, found, name_of(stream, found.cause)
        self.outcome = stream.variables[found.outcome]
        self.has_levels = self.outcome in stream.columns.levels
        self.step = _step(found.crude.values(found.cause)) if found.is_share and found.pair is None else 1.0
        self.factor, self.unit = (POINTS, " points") if self.has_levels else (1, "")

    def all(self) -> list[str]:
        return [self._effect(), self._method(), *self._readings(), *self._doubts()]

    def _shown(self, estimate: Estimate) -> Estimate:
        stepped = estimate.times(self.step)
        return (stepped.clipped(1) if self.found.is_share else stepped).times(self.factor)

    def _effect(self) -> str:
        found, shown, what = self.found, self._shown(self.found.estimate), self.outcome
        if self.has_levels:
            what = f"the share of {value_of(self.stream, found.outcome, 1)} in {self.outcome}"
        if shown.is_sure:
            amount = with_interval(*shown.times(math.copysign(1, shown.size)))
            how = f"{'raises' if shown.size > 0 else 'lowers'} {what} by {amount}{self.unit}"
        else:
            how = f"may raise or lower {what}: it changes by {signed(*shown)}{self.unit}"
        lags = (found.regression.delays or {}).get(found.cause, (0,))
        return f"{self._move()} {how}{_when(lags, found.timing)}"

    def _move(self) -> str:
        if self.found.pair is not None:
            first, second = (value_of(self.stream, self.found.cause, value) for value in self.found.pair)
            return f"{self.cause} = {second}, against {first},"
        unit = "day" if is_date(self.stream, self.found.cause) else "unit"
        if self.step == 1:
            return f"One more {unit} of {self.cause}"
        return f"{short_figure(self.step)} more {'days ' * (unit == 'day')}of {self.cause}"

    def _method(self) -> str:
        found, estimator = self.found, "a regression"
        if found.pair is None:
            is_curved = found.regression.is_bent is None
            estimator = "the mean slope of a curve from a regression" if is_curved else "the slope of a regression"
        held = [name_of(self.stream, j) for j in found.first.held] + list(found.grouped.held)
        method = f"This is {estimator} on {found.regression.rows:,} rows, with {listed(held or ['nothing'])} held equal"
        if found.is_rollout:
            method += ", which compares treated rows with untreated ones only"
        if counted := [name for name in found.grouped.counted if name != self.cause]:
            method += f"; {self.cause} is fixed for each value of {listed(counted)}, so each counts once"
        plain = figure(found.plain * self.step * self.factor, 3)
        return f"{method}. The plain difference is {plain}{self.unit}"

    def _readings(self) -> list[str]:
        found, sentences = self.found, []
        if found.others:
            readings = sorted([found.first, *found.others], key=lambda reading: reading.estimate.size)
            both = f"{self._reading(readings[0])} and {self._reading(readings[-1])}"
            unsure = some([self.stream.variables[j] for j in found.deciding])
            sentences.append(f"The data leave open whether to put {unsure} before {self.cause}: the effect is {both}")
            sentences.append("The interval spans both. Tiers would settle it, or naming the columns to adjust for")
        if found.as_series:
            other = self._spanned(found.as_series)
            sentences.append(f"If the rows are in order of time, it is {other}; `series` would settle that")
        if found.detrended:
            clock, other = self.stream.columns.time, self._spanned(found.detrended)
            advice = "naming the columns to adjust for would settle that"
            sentences.append(f"With the trend in {clock} held equal, it is {other}; {advice}")
        return sentences

    def _spanned(self, estimate: Estimate) -> str:
        return f"{signed(*self._shown(estimate))}, which the interval spans"

    def _reading(self, reading: Reading) -> str:
        held = [self.stream.variables[j] for j in self.found.deciding if j in reading.held]
        holding = f"with {some(held)} held equal" if held else "without"
        return f"{signed(*self._shown(reading.estimate))} {holding}"

    def _doubts(self) -> list[str]:
        found, doubts = self.found, []
        if found.is_disputed:
            other_way = f"{self.outcome} is firmly found, or was given, as a cause of {self.cause}"
            doubts.append(f"But {other_way}, so this may only say how the two go together")
        if found.pair is not None and unseen(found.pair, found.crude.values(found.cause), False).any():
            doubts.append("A value lies outside the data, so this is a guess")
        outliers = [wild for episode in self.stream.episodes for wild in episode.wild]
        if wild := sum(number for column, number, _, _ in outliers if column == found.outcome):
            doubts.append(f"{self.outcome} has {count(wild, 'wild value')}, which a mean counts in full")
        if found.determining:
            determining = names_of(self.stream, found.determining)
            doubts.append(f"{determining} would leave {self.cause} no variation, and so is not held equal")
        if found.grouped.unheld:
            fixed = f"{self.cause} is fixed for each value of {listed(found.grouped.unheld)}"
            doubts.append(f"{fixed}, so all else that differs between them counts too")
        return doubts


def _step(seen: np.ndarray) -> float:
    """A power of ten that the cause's data span several times: a share cannot follow a whole unit that they lack."""
    span = np.ptp(seen)
    if span >= 1 and len(np.unique(seen)) <= FEW_VALUES:
        return 1.0
    return min(10.0 ** math.floor(math.log10(span / 4)), 1.0)


def _when(lags: tuple[int, ...], timing: Timing) -> str:
    """How long the cause takes to act, as the end of a sentence."""
    after = f", after {count(min(lags), 'row')}" if min(lags) else ""
    if timing == "builds up":
        return f"{after}, and by as much again in each further row: it does not settle"
    return f"{after}, once it has settled" if timing == "settled" or len(lags) > 1 else after
