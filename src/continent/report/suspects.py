"""The verdict on new rows and its suspects, in words."""

import numpy as np

from continent.answers.answer import Assignment, Suspect
from continent.answers.assignment import Examined, Judged
from continent.answers.departures import Departure, departures
from continent.answers.symptoms import symptom
from continent.core.findings import Edge
from continent.core.network import Indices
from continent.core.tuning import TUNING
from continent.data.episodes import Read
from continent.report.departures import NAMED, toss_up
from continent.report.wording import apart, count, figure, some, times, value_of
from continent.stream.stream import Stream

SHIFTED = 0.5  # standard deviations of the noise: with a smaller offset, a suspect strays both ways


def assignment_of(stream: Stream, found: Judged, episode: Read) -> Assignment:
    names, levels, places = stream.variables, episode.columns.levels, episode.places
    edges = toss_ups(stream, found)
    ranking = [
        Suspect(names[own.column], round(own.blame, 1), _suspect(stream, own, edges, places)) for own in _ranked(found)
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
        ranking=ranking,
        says=" ".join(filter(None, [verdict(found, episode), advice(stream, found, episode)])),
    )


def suspects(found: Judged) -> list[Examined]:
    """Those worth a look, the likeliest origin first. Rows that do not differ have none."""
    if found.verdict != "differs":
        return []
    compared = [own for own in _ranked(found) if _is_compared(own)]
    return [
        own for own in compared if own is compared[0] or min(own.blame, own.given_parents.bits) >= TUNING.chance_bits
    ]


def verdict(found: Judged, episode: Read) -> str:
    if found.verdict == "differs":
        return "Something broke."
    if found.verdict == "fits":
        return "Nothing broke." if found.shifted else "All is well."
    if any(own.given_parents.excess > 1 for own in found.examined):
        return "There are too few rows to tell."
    return f"All looks well, but it is hard to tell from {count(len(episode.rows), 'row')}."


def advice(stream: Stream, found: Judged, episode: Read) -> str:
    """What follows the verdict."""
    if worth_a_look := suspects(found):
        first = worth_a_look[0]
        return f"Look first at {stream.variables[first.column]}: {plainly(stream, first, episode)}."
    if found.shifted:
        return f"{some([stream.variables[j] for j in found.shifted], NAMED)} moved, and the rest follows as usual."
    return ""


def plainly(stream: Stream, own: Examined, episode: Read) -> str:
    """As in "about 0.24 from row 2, against a usual 0.0060"."""
    if own.known.levels and own.is_new.any():
        new = _unseen(own, episode.columns.levels[stream.variables[own.column]])
        return f"never before {new}, and now in {own.is_new.sum():,} of {count(len(own.values), 'row')}"
    if not own.known.levels and (sides := _sides(own))["offset"].weight < SHIFTED:
        return f"it strays {times(sides['scale'].amount or 0.0)} as far as usual{_worst_rows(own, episode.places)}"
    found = symptom(own, episode.places)
    if own.known.levels:
        level = value_of(stream, own.column, found.level)
        return f"{level} in {found.mean:.0%} of the rows, where {found.expected:.0%} were expected"
    where, moved = _rows(found.first, found.last, episode), found.mean - found.usual
    is_plain = abs(moved) > found.spread and moved * (found.mean - found.expected) > 0
    if is_plain or not own.known.parents:
        mean, usual = apart(found.mean, found.usual, 2)
        return f"about {mean} {where}, against a usual {usual}"
    mean, expected = apart(found.mean, found.expected, 2)
    return f"about {mean} {where}, where its causes would give {expected}"


def toss_ups(stream: Stream, found: Judged) -> list[Edge]:
    """The directions take long to work out, and matter only if there is a suspect."""
    has_suspects = any(variable.given_parents.bits >= TUNING.chance_bits for variable in found.examined)
    directions = stream.findings.directions(found.nearest) if has_suspects else {}
    return [edge for edge, firmness in directions.items() if not firmness.is_firm]


def neighbours(column: int, edges: list[Edge]) -> list[int]:
    return list(dict.fromkeys(j for edge in edges if column in edge for j in edge if j != column))


def _ranked(found: Judged) -> list[Examined]:
    return sorted(found.examined, key=lambda variable: -variable.blame)


def _is_compared(own: Examined) -> bool:
    return bool(len(own.values) and len(own.known.values))


def _rows(first: int, last: int, episode: Read) -> str:
    total = len(episode.rows)
    if last - first + 1 == total > 1:
        return f"over all {total:,} rows"
    time = episode.stamps.time(int(np.argmax(episode.places == first)))
    start = f"{first:,}" if time is None else f"{first:,} ({time})"
    if first == last:
        return f"in row {start}"
    return f"from row {start}" if last == total - 1 else f"in rows {start} to {last:,}"


def _suspect(stream: Stream, own: Examined, edges: list[Edge], places: Indices) -> str:
    """How the variable departs. `places` are where the user would look for the episode's rows."""
    known, name = own.known, stream.variables[own.column]
    if not _is_compared(own):
        return f"{name} is not recorded"
    held = f" at the same {some([stream.variables[j] for j in known.parents], NAMED)}" if known.parents else ""
    if own.given_parents.bits < TUNING.chance_bits:
        return f"{name} is as usual{held}"
    where = _worst_rows(own, places) + toss_up(stream, "the origin may be", neighbours(own.column, edges))
    if known.levels:
        return f"{name} has other levels than usual{held}{where}"
    sides = _sides(own)
    if sides["offset"].amount is None:
        return f"{name} is not as usual, but its causes are not recorded{where}"
    offset, ratio = sides["offset"].amount, sides["scale"].amount or 0.0
    if sides["offset"].weight < SHIFTED:
        return f"{name} strays {times(ratio)} as far as usual{held}{where}"
    return f"{name} is {figure(abs(offset))} {'higher' if offset > 0 else 'lower'} than usual{held}{where}"


def _sides(own: Examined) -> dict[str, Departure]:
    """Of its worst stretch. Where its causes are never recorded, only its level can be compared."""
    rows = np.arange(len(own.values))[own.given_parents.stretch]
    rows = rows[~np.isnan(own.causes[rows]).any(axis=1)]
    if not len(rows):
        return {"offset": Departure("offset", None)}
    return {side.kind: side for side in departures(own.known, own.values[rows], own.causes[rows])}


def _worst_rows(own: Examined, places: Indices) -> str:
    rows = places[own.places[own.given_parents.stretch]]
    is_short = 2 * len(rows) <= len(own.places) and np.ptp(rows) < len(places) / 2
    return f", most of all in rows {rows.min():,} to {rows.max():,}" if is_short else ""


def _unseen(own: Examined, levels: list | None) -> str:
    """`levels` include the episode's new ones."""
    new = own.values[own.is_new]
    if levels:
        return some([repr(levels[int(code)]) for code in np.unique(new)])
    spread = float(np.ptp(np.append(own.seen, own.values)))

    def extent(values: np.ndarray) -> str:
        return " to ".join(dict.fromkeys(figure(end, 3, like=spread) for end in (values.min(), values.max())))

    return f"{extent(new)}, where the model has seen {extent(own.seen) if len(own.seen) else 'none'}"
