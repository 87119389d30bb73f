"""An edge's size and a total effect, in words."""

import math

import numpy as np

from continent.answers.answer import Effect
from continent.answers.effects import Estimated
from continent.answers.groups import EPISODES, TIMES, UNITS
from continent.answers.least_squares import Estimate
from continent.answers.mechanisms import FittedMechanism
from continent.answers.regression import Timing
from continent.answers.sizes import Size
from continent.report.wording import (
    POINTS,
    figure,
    kept,
    listed,
    name_of,
    names_of,
    short_figure,
    signed,
    some,
    value_of,
    with_interval,
)
from continent.stream.stream import Stream


def size_clause(stream: Stream, mechanism: FittedMechanism, cause: int, size: Size) -> str:
    name, effect, found = stream.variables[cause], stream.variables[mechanism.column], size.estimate
    if not np.isfinite(found).all():
        return f"{name} does not vary enough to show how much it does to {effect}"
    level = value_of(stream, mechanism.column, size.level % mechanism.levels) if mechanism.levels else None
    factor, unit = (POINTS, " points") if level else (1, "")
    subject = f"the share of {level} in {effect}" if level else effect
    after = _when(mechanism.delays.get(cause, (0,)), size.timing)
    if size.pair and size.either_way:
        start, end = (value_of(stream, cause, own) for own in size.pair)
        how = f"by {with_interval(*found.times(factor))}{unit} as {name} goes from {start} to {end}"
        return f"{subject} moves {how}, up or down depending on its other causes{after}"

    seen = mechanism.causes[:, mechanism.parents.index(cause)]
    is_switch = name in stream.columns.levels
    if size.pair:
        where = f"where {name} is {value_of(stream, cause, size.pair[1])} than where it is {value_of(stream, cause, size.pair[0])}"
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
    return says + after + ("" if size.as_recorded is None else "; as recorded, the two go together the other way")


def effect_of(stream: Stream, found: Estimated) -> Effect:
    levels = stream.columns.levels.get(name_of(stream, found.cause))
    compared = None if found.pair is None else [levels[int(own)] if levels else float(own) for own in found.pair]
    groups = [name for name in found.grouped.held if name not in (EPISODES, UNITS, TIMES)]
    size, low, high, plain = (kept(own) or 0.0 for own in (*found.estimate, found.plain))
    held, deciding = ([stream.variables[j] for j in own] for own in (found.first.held, found.deciding))
    says = ". ".join(_Sentences(stream, found).all())
    ends = name_of(stream, found.cause), stream.variables[found.outcome]
    return Effect(*ends, compared, size, low, high, [*held, *groups], says, plain, found.regression.rows, deciding)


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
        found, shown = self.found, self._shown(self.found.estimate)
        what = (
            f"the share of {value_of(self.stream, found.outcome, 1)} in {self.outcome}"
            if self.has_levels
            else self.outcome
        )
        if shown.is_sure:
            amount = with_interval(*shown.times(math.copysign(1, shown.size)))
            how = f"{'raises' if shown.size > 0 else 'lowers'} {what} by {amount}{self.unit}"
        else:
            how = f"may raise or lower {what}: it changes by {signed(*shown)}{self.unit}"
        how += _when((found.regression.delays or {}).get(found.cause, (0,)), found.timing)
        if found.pair is not None:
            first, second = (value_of(self.stream, found.cause, own) for own in found.pair)
            return f"{self.cause} = {second}, against {first}, {how}"
        timeline = self.stream.findings.panel.timeline
        is_date = found.cause == len(self.stream.variables) and timeline and timeline.stamps.are_dates
        return f"{'One more day' if is_date else 'One more unit' if self.step == 1 else short_figure(self.step) + ' more'} of {self.cause} {how}"

    def _method(self) -> str:
        found = self.found
        held = [*(self.stream.variables[j] for j in found.first.held), *found.grouped.held]
        shape = (
            ""
            if found.pair is not None
            else "the mean slope of a curve from "
            if found.regression.is_bent is None
            else "the slope of "
        )
        method = f"This is {shape}a regression on {found.regression.rows:,} rows, with {listed(held or ['nothing'])} held equal"
        if found.is_staggered:
            method += ", which compares treated rows with untreated ones only"
        if counted := [name for name in found.grouped.counted if name != self.cause]:
            method += f"; {self.cause} is fixed for each value of {listed(counted)}, so each counts once"
        plain = figure(self._shown(Estimate(*[found.plain] * 3)).size, 3)
        return f"{method}. The plain difference is {plain}{self.unit}"

    def _readings(self) -> list[str]:
        found, sentences = self.found, []
        if found.others:
            readings = sorted([found.first, *found.others], key=lambda own: own.estimate.size)
            each = [
                f"{signed(*self._shown(own.estimate))} {self._holding(own.held)}" for own in (readings[0], readings[-1])
            ]
            unsure = some([self.stream.variables[j] for j in found.deciding])
            sentences.append(
                f"The data leave open whether to put {unsure} before {self.cause}: the effect is {' and '.join(each)}"
            )
            sentences.append("The interval spans both. Tiers would settle it, or naming the columns to adjust for")
        if found.as_series:
            other = signed(*self._shown(found.as_series))
            sentences.append(
                f"If the rows are in order of time, it is {other}, which the interval spans; `series` would settle that"
            )
        return sentences

    def _holding(self, held: list[int]) -> str:
        own = [self.stream.variables[j] for j in self.found.deciding if j in held]
        return f"with {some(own)} held equal" if own else "without"

    def _doubts(self) -> list[str]:
        found, doubts = self.found, []
        if found.is_disputed:
            other_way = f"{self.outcome} is firmly found, or was given, as a cause of {self.cause}"
            doubts.append(f"But {other_way}, so this may only say how the two go together")
        if found.pair is not None and (
            found.pair.min() < found.crude.values(found.cause).min()
            or found.pair.max() > found.crude.values(found.cause).max()
        ):
            doubts.append("A value lies outside the data, so this is a guess")
        if wild := sum(own[1] for episode in self.stream.episodes for own in episode.wild if own[0] == found.outcome):
            doubts.append(f"{self.outcome} has {wild:,} wild value{'s' * (wild > 1)}, which a mean counts in full")
        if found.determining:
            doubts.append(
                f"{names_of(self.stream, found.determining)} would leave {self.cause} no variation, and so is not held equal"
            )
        if found.grouped.unheld:
            fixed = f"{self.cause} is fixed for each value of {listed(found.grouped.unheld)}"
            doubts.append(f"{fixed}, so all else that differs between them counts too")
        return doubts


def _step(seen: np.ndarray) -> float:
    """A power of ten that the cause's data span several times: a share cannot follow a whole unit that they lack."""
    return min(10.0 ** math.floor(math.log10(np.ptp(seen) / 4)), 1.0) if len(np.unique(seen)) > 5 else 1.0


def _when(lags: tuple[int, ...], timing: Timing) -> str:
    """How long the cause takes to act, as the end of a sentence."""
    after = f", after {min(lags)} row{'s' * (min(lags) > 1)}" if min(lags) else ""
    if timing == "builds up":
        return f"{after}, and by as much again in each further row: it does not settle"
    return f"{after}, once it has settled" if timing == "settled" or len(lags) > 1 else after
