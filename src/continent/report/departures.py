"""Changes, breaks and suspects, in words."""

import numpy as np

from continent.answers.answer import Assignment, Suspect
from continent.answers.assignment import Examined, Judged
from continent.answers.breaks import Placed
from continent.answers.changes import Changed
from continent.answers.departures import Departure, departures
from continent.answers.surprise import CHANCE_BITS
from continent.core.findings import Edge
from continent.core.network import Indices
from continent.data.episodes import Read
from continent.report.wording import POINTS, figure, names_of, some, times, value_of
from continent.stream.stream import Stream

LEAST_BASELINE = 0.25  # of the usual mean: a percentage of less says more of the baseline than of the change
NAMED = 3  # of a suspect's parents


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
            says = _other_parents(stream, found)
        else:
            says = clause(stream, own.column, side, usual.parents)
        if side.kind == "offset" and usual.parents and not own.levels:  # the parents move too
            plain = _higher_or_lower(stream, own.column, own.values.mean() - usual.values.mean(), usual.values.mean())
            says += f" [plain averages: {plain}]"
        clauses.append(says)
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
    found, findings = placed.found, stream.findings
    parents = list(findings.parents(found.variable, int(findings.panel.episode[found.row])))
    causes = () if found.cause is None else (found.cause,)
    before = placed.after - found.amount
    departure = Departure(found.kind, found.amount, causes=causes, level=found.level, before=before)
    says = clause(stream, found.variable, departure, parents)
    if until:
        says += f", until {until}"
    return says + _toss_up(stream, "the break may be in", placed.unsure)


def _toss_up(stream: Stream, doubt: str, neighbours: list[int]) -> str:
    names = some([stream.variables[j] for j in neighbours], NAMED)
    return f" (this rests on a toss-up: {doubt} {names})" if neighbours else ""


def assignment_of(stream: Stream, found: Judged, episode: Read) -> Assignment:
    names, levels, places = stream.variables, episode.columns.levels, episode.places
    ranked = sorted(found.examined, key=lambda variable: -variable.blame)
    has_suspects = any(variable.given_parents.bits >= CHANCE_BITS for variable in ranked)
    directions = stream.findings.directions(found.nearest) if has_suspects else {}
    toss_ups = [edge for edge, firmness in directions.items() if not firmness.is_firm]
    suspects = [
        Suspect(names[variable.column], round(variable.blame, 1), _suspect(stream, variable, toss_ups, places))
        for variable in ranked
    ]
    unseen = {names[variable.column]: variable for variable in found.examined if variable.is_unseen}
    return Assignment(
        bits=found.bits.tolist(),
        context=None if found.verdict == "differs" else found.nearest,
        verdict=found.verdict,
        nearest=found.nearest,
        differs=[names[j] for j in found.differs],
        shifted=[names[j] for j in found.shifted],
        unseen={name: _unseen(variable, levels.get(name)) for name, variable in unseen.items()},
        ranking=suspects,
    )


def _suspect(stream: Stream, own: Examined, toss_ups: list[Edge], places: Indices) -> str:
    """How the variable departs. `places` are where the user would look for the episode's rows."""
    known, surprise, name = own.known, own.given_parents, stream.variables[own.column]
    if not len(own.values) or not len(known.values):
        return f"{name} is not recorded"
    held = f" at the same {some([stream.variables[j] for j in known.parents], NAMED)}" if known.parents else ""
    if surprise.bits < CHANCE_BITS:
        return f"{name} is as usual{held}"
    rows = places[own.places[surprise.stretch]]
    is_short = 2 * len(rows) <= len(own.places) and np.ptp(rows) < len(places) / 2
    where = f", most of all in rows {rows.min():,} to {rows.max():,}" if is_short else ""
    neighbours = [j for edge in toss_ups if own.column in edge for j in edge if j != own.column]
    where += _toss_up(stream, "the origin may be", neighbours)
    if known.levels:
        return f"{name} has other levels than usual{held}{where}"
    sides = {side.kind: side for side in departures(known, own.values[surprise.stretch], own.causes[surprise.stretch])}
    offset, ratio = sides["offset"].amount or 0.0, sides["scale"].amount or 0.0
    if sides["offset"].weight < 1 / 2:
        return f"{name} strays {times(ratio)} as far as usual{held}{where}"
    return f"{name} is {figure(abs(offset))} {'higher' if offset > 0 else 'lower'} than usual{held}{where}"


def _unseen(own: Examined, levels: list | None) -> str:
    """`levels` include the episode's new ones."""
    new = own.values[own.is_new]
    if levels:
        return some([repr(levels[int(code)]) for code in np.unique(new)])
    spread = float(np.ptp(np.append(own.seen, own.values)))

    def extent(values: np.ndarray) -> str:
        return " to ".join(dict.fromkeys(figure(end, 3, like=spread) for end in (values.min(), values.max())))

    return f"{extent(new)}, where the model has seen {extent(own.seen) if len(own.seen) else 'none'}"
