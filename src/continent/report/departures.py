"""Changes and breaks, in words."""

import numpy as np

from continent.answers.breaks import Placed
from continent.answers.changes import Changed
from continent.answers.departures import Departure
from continent.report.wording import POINTS, figure, names_of, some, times, value_of
from continent.stream.stream import Stream

LEAST_BASELINE = 0.25  # of the usual mean: a percentage of less says more of the baseline than of the change
NAMED = 3  # of a variable's parents or neighbours


def clause(stream: Stream, column: int, found: Departure, parents: list[int]) -> str:
    """The one wording of an offset, a trend, a gain, a curve and a scale."""
    name, amount = stream.variables[column], found.amount
    if amount is None or not np.isfinite(amount):
        return f"{name} changes"
    has_levels = name in stream.columns.levels
    if found.kind == "scale":
        return f"the {'noise' if parents else 'spread'} of {name} is {times(amount)} as large"
    if found.kind == "gain":
        noun, verb = ("effect", "is") if len(found.causes) == 1 else ("effects", "are")
        how = f"{'reversed and ' if amount < 0 else ''}{times(abs(amount))} as strong"
        return f"the {noun} of {names_of(stream, found.causes)} on {name} {verb} {how}"
    if found.kind == "curve":
        causes = names_of(stream, found.causes)
        if has_levels:
            moves = f"moves its shares by {figure(POINTS * amount)} points in a typical row"
            return f"{name} follows {causes} in another way, which {moves}"
        how = f"{causes} in another way" if causes in stream.columns.levels else f"another curve in {causes}"
        return f"{name} follows {how}, typically {figure(amount)} away from the usual"
    if has_levels:
        how = f"{figure(POINTS * abs(amount))} points {'more' if amount >= 0 else 'less'} often"
        when = " in each further row" if found.kind == "trend" else ""
        return f"{name} is {how} {value_of(stream, column, found.level)}{when}"
    if found.kind == "trend":
        return f"the trend of {name} turns {'up' if amount >= 0 else 'down'}, by {figure(abs(amount))} a row"
    held = f" at the same {names_of(stream, parents)}" if parents else ""
    return f"{name} is {_higher_or_lower(stream, column, amount, found.before)}{held}"


def _higher_or_lower(stream: Stream, column: int, shift: float, baseline: float) -> str:
    """A percentage needs a variable that is never negative, and a baseline that is not next to nothing."""
    size, recorded = figure(abs(shift)), stream.findings.panel.rows[:, column]
    if baseline > LEAST_BASELINE * np.nanmean(recorded) > 0 and np.nanmin(recorded) >= 0 and baseline + shift >= 0:
        size = f"{figure(POINTS * abs(shift) / baseline)}% ({size})"
    return f"{size} {'higher' if shift >= 0 else 'lower'}"


def change_says(stream: Stream, found: Changed) -> str:
    own, usual = found.own, found.usual
    if not found.sides:
        return f"{stream.variables[own.column]} has no rows to compare with the usual ones"
    if found.sides[0].kind == "constant":
        return _held(stream, found)
    clauses = []
    for side in found.sides:
        if side.kind == "parents":
            clauses.append(_other_parents(stream, found))
        else:
            clauses.append(clause(stream, own.column, side, usual.parents))
    says = ", and ".join(clauses)
    if found.beyond:
        says += f" (a guess: the usual episodes lack such values of {names_of(stream, found.beyond)})"
    return says


def _held(stream: Stream, found: Changed) -> str:
    column, values, usual = found.own.column, np.unique(found.own.values), np.unique(found.usual.values)
    name = stream.variables[column]
    if not len(values):
        return f"{name} is not recorded"
    lowest, highest = (value_of(stream, column, value) for value in values[[0, -1]])
    if len(values) == 1:
        return f"{name} is held at {lowest}"
    if not found.own.panel.varied[list(found.own.parts), column].any():
        return f"{name} is held at one value in each episode, from {lowest} to {highest}"
    usually = f"held at {value_of(stream, column, usual[0])}" if len(usual) else "not recorded"
    return f"{name} varies, where it is usually {usually}"


def _other_parents(stream: Stream, found: Changed) -> str:
    name, own, usual = stream.variables[found.own.column], found.own.parents, found.usual.parents
    lost, gained = [j for j in usual if j not in own], [j for j in own if j not in usual]
    if lost and gained:
        return f"{name} depends on {names_of(stream, gained)} instead of {names_of(stream, lost)}"
    if lost:
        return f"{name} no longer depends on {names_of(stream, lost)}"
    return f"{name} now depends on {names_of(stream, gained)}"


def break_says(stream: Stream, placed: Placed, until: str | None) -> str:
    """It gives no percentage, since a fitted step has no rows to be a share of. The moves have those."""
    found, findings = placed.found, stream.findings
    parents = list(findings.parents(found.variable, int(findings.panel.episode[found.row])))
    causes = () if found.cause is None else (found.cause,)
    departure = Departure(found.kind, found.amount, causes=causes, level=found.level)
    says = clause(stream, found.variable, departure, parents)
    if until:
        says += f", until {until}"
    return says + toss_up(stream, "the break may be in", placed.unsure)


def toss_up(stream: Stream, doubt: str, neighbours: list[int]) -> str:
    names = some([stream.variables[j] for j in neighbours], NAMED)
    return f" (this rests on a toss-up: {doubt} {names})" if neighbours else ""
