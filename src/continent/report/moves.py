"""A move of a plain level, in words that name the rows which are compared."""

from continent.answers.answer import MoveAnswer
from continent.answers.moves import Move, are_in_turn, means
from continent.core.network import Indices
from continent.data.panel import Timeline
from continent.report.wording import POINTS, apart, in_runs, kept
from continent.stream.stream import Stream

TRIPLED = 3  # a larger rise is easier to grasp from its two levels than in percent


def move_of(stream: Stream, move: Move) -> MoveAnswer:
    timeline, name = stream.findings.panel.timeline, stream.variables[move.variable]
    assert timeline
    before, after = means(stream, move)
    old, new = apart(before, after)
    amount, verb = _percent(stream, move), "rose" if after > before else "fell"
    by = f" by {amount}" if amount else ""
    earlier, later = (_span(stream, timeline, rows, move.is_break) for rows in (move.before, move.after))
    if move.is_break:
        start = _place(timeline, move.after[0]) + _of_episode(stream, timeline, move.after[0])
        until = "" if move.end is None else f" until {_place(timeline, move.end)}"
        is_sampled = len(timeline.places) < sum(episode.rows for episode in stream.episodes)
        rows = f"{len(move.after):,}{' sampled' * is_sampled}"
        says = f"{name} {verb}{by} from {start}{until}: {new} in {rows} rows, against {old} in the {rows} before"
    elif are_in_turn(timeline):
        first = stream.episodes[timeline.episodes[move.after[0]]].name
        still_holds = first != later and timeline.stamps.times[move.after[-1]] == timeline.stamps.times.max()
        when = f"from {first} on" if still_holds else f"in {later}"
        says = f"{name} {verb}{by} {when}: {new}, against {old} in {earlier}"
    else:
        how = f"{amount} {'higher' if after > before else 'lower'}".strip()
        says = f"{name} is {how} in {later}: {new}, against {old} in {earlier}"
    levels = [kept(before) or 0.0, kept(after) or 0.0]
    return MoveAnswer(name, levels, [earlier, later], [len(move.before), len(move.after)], move.is_break, says)


def _percent(stream: Stream, move: Move) -> str:
    """Only of a variable that is never negative."""
    before, after = means(stream, move)
    if (stream.findings.panel.rows[:, move.variable] < 0).any() or after >= TRIPLED * before:
        return ""
    percent = POINTS * abs(after / before - 1)
    return f"{percent:.0f}%" if percent >= 1 else ""


def _span(stream: Stream, timeline: Timeline, rows: Indices, is_inside: bool) -> str:
    if is_inside:
        return f"{_place(timeline, rows[0])} to {_place(timeline, rows[-1])}{_of_episode(stream, timeline, rows[0])}"
    return in_runs([[stream.episodes[k].name for k in dict.fromkeys(timeline.episodes[rows].tolist())]])


def _place(timeline: Timeline, row: int) -> str:
    time = timeline.stamps.time(row)
    return f"row {timeline.places[row]:,}" if time is None else str(time)


def _of_episode(stream: Stream, timeline: Timeline, row: int) -> str:
    is_plain = len(stream.episodes) == 1 or are_in_turn(timeline)
    return "" if is_plain else f" (in {stream.episodes[timeline.episodes[row]].name})"
