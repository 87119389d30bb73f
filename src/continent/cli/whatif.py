"""whatif: each affected variable before and after some are set. The saved model is only read."""

import json
from argparse import Namespace
from itertools import repeat
from typing import Any

import numpy as np

from continent.answers.questions import settings_of
from continent.answers.whatif import Moved, System
from continent.cli.inputs import saved_model
from continent.cli.terminal import say, search_progress
from continent.core.errors import InputError
from continent.core.network import Array
from continent.core.work import on_cores
from continent.data.levels import Level
from continent.data.numbers import plain
from continent.report.escaping import visible
from continent.report.whatif import doubts as whatif_doubts
from continent.report.wording import figure, kept, listed, some, value_of
from continent.stream.stream import Stream

ROWS = 50_000  # a simulated mean is then right to 0.005 standard deviations
MOST_CELLS = 10_000_000  # rows times variables: among many variables, fewer rows must do
SEED = 0  # before and after share their noise, and the same question gets the same answer
DIGITS = 3  # of the spread; the mean is shown to the same decimal place

Facts = dict[str, Any]


def whatif(options: Namespace) -> int:
    stream = saved_model(options.out).stream_
    settings = settings_of(stream, _asked(stream, options.set), ROWS)
    with search_progress(), on_cores(1):
        system = System(stream, options.context)
        found = system.moves(settings)
        shown = [own.column for own in found if own.has_path or own.by_level]
        rows = min(ROWS, MOST_CELLS // len(stream.variables))
        before, after = system.simulate(rows, settings, SEED, [*settings, *shown])
        doubts = whatif_doubts(system, settings, after)
    affected = [_compared(stream, own, before, after) for own in found if own.has_path]
    others = [_compared(stream, own, before, after) for own in found if not own.has_path and own.by_level]
    if apart := [facts["variable"] for facts in affected if _disagree(facts)]:
        disagreement = f"the simulation and the recorded rows disagree on {some(apart)}"
        doubts.append(f"{disagreement}; the change and its interval are the rows'")
    if unestimated := [stream.variables[own.column] for own in found if not own.by_level]:
        doubts.append(f"there is no interval for {some(unestimated)}; `continent effect` takes one at a time")

    if options.json:
        chosen = [_setting(stream, j, values[0]) for j, values in settings.items()]
        facts = {"set": chosen, "context": options.context, "affected": affected, "others": others}
        print(json.dumps(facts | {"warnings": doubts}))
    else:
        said = listed([f"{stream.variables[j]} = {value_of(stream, j, own[0])}" for j, own in settings.items()])
        where = "under the usual mechanisms" if options.context is None else f"in context {options.context}"
        lines = _table(affected) if affected else []
        if others:
            lines += ["The graph has no path to these, so their changes come from the rows alone:", *_table(others)]
        print(visible(f"With {said}, {where}:"))
        print("\n".join(lines) or "  no variable comes after it in the graph")
    for doubt in doubts:
        say(f"note: {doubt}")
    return 0


def _asked(stream: Stream, words: list[str]) -> dict[str, str]:
    """A name or a level may hold an equals sign too, so a word is cut where that leaves a variable's name."""
    names = set(map(plain, stream.variables))
    asked = {}
    for word in words:
        cuts = [k for k, letter in enumerate(word) if letter == "="]
        if not cuts:
            raise InputError(f"--set: expected NAME=VALUE, got {word!r}")
        cut = next((k for k in reversed(cuts) if plain(word[:k]) in names), cuts[0])
        if word[:cut] in asked:
            raise InputError(f"{word[:cut]!r} is set twice")
        asked[word[:cut]] = word[cut + 1 :]
    return asked


def _setting(stream: Stream, column: int, value: float) -> Facts:
    name = stream.variables[column]
    levels = stream.columns.levels.get(name)
    return {"variable": name, "value": levels[int(value)] if levels else float(value)}


def _compared(stream: Stream, move: Moved, before: dict[int, Array], after: dict[int, Array]) -> Facts:
    """Without a path, what comes after is what was before, plus the estimate."""
    name = stream.variables[move.column]
    levels = stream.columns.levels.get(name)
    first, second = (_summary(rows[move.column], levels) for rows in (before, after))
    changes = [dict(zip(own._fields, map(kept, own))) for own in move.by_level or []]
    if changes and not move.has_path and levels:
        second["shares"] = [kept(np.clip(share + own["size"], 0, 1)) for share, own in zip(first["shares"], changes)]
    elif changes and not move.has_path and first["mean"] is not None:
        second["mean"] = kept(first["mean"] + changes[0]["size"])
    change = (changes if levels else changes[0]) if changes else None
    return {"variable": name, "before": first, "after": second, "change": change}


def _disagree(facts: Facts) -> bool:
    """Is the simulated change outside the regression's interval?"""
    before, after, change = facts["before"], facts["after"], facts["change"]
    if not change or None in (*before.values(), *after.values()):
        return False
    if "shares" in before:
        simulated = np.subtract(after["shares"], before["shares"])
        return not all(level["low"] <= move <= level["high"] for move, level in zip(simulated, change))
    return not change["low"] <= after["mean"] - before["mean"] <= change["high"]


def _summary(values: Array, levels: list[Level] | None) -> Facts:
    if levels:
        return {"levels": levels, "shares": [kept(np.mean(values == code)) for code in range(len(levels))]}
    unit = np.abs(values).max() or 1.0  # so that no square overflows
    return {"mean": kept(np.mean(values / unit) * unit), "sd": kept(np.std(values / unit) * unit)}


def _table(affected: list[Facts]) -> list[str]:
    lines = [["", "before", "simulated after", "change by the rows", "95% interval"]]
    for facts in affected:
        lines += _level_lines(facts) if "levels" in facts["before"] else [_number_line(facts)]
    lines = [[visible(cell) for cell in line] for line in lines]
    widths = [max(map(len, cells)) for cells in zip(*lines)]
    return ["  " + "   ".join([name.ljust(widths[0]), *map(str.rjust, cells, widths[1:])]) for name, *cells in lines]


def _number_line(facts: Facts) -> list[str]:
    before, after = facts["before"], facts["after"]
    if None in (*before.values(), *after.values()):
        return [str(facts["variable"]), "", "too large", "", ""]

    def shown(number: float) -> str:
        return figure(number, DIGITS, like=before["sd"])

    def signed(number: float) -> str:
        return f"{'+' if number >= 0 else '-'}{shown(abs(number))}"

    change = facts["change"]
    size = change["size"] if change else after["mean"] - before["mean"]
    interval = f"{signed(change['low'])} to {signed(change['high'])}" if change else ""
    cells = [f"{shown(own['mean'])} (sd {shown(own['sd'])})" for own in (before, after)]
    return [str(facts["variable"]), *cells, signed(size), interval]


def _level_lines(facts: Facts) -> list[list[str]]:
    lines = []
    shares = zip(facts["before"]["levels"], facts["before"]["shares"], facts["after"]["shares"])
    for (level, before, after), own in zip(shares, facts["change"] or repeat(None)):
        interval = f"{100 * own['low']:+.1f} to {100 * own['high']:+.1f}" if own else ""
        change = f"{100 * (own['size'] if own else after - before):+.1f} points"
        lines.append([f"{facts['variable']} = {level!r}", f"{before:.1%}", f"{after:.1%}", change, interval])
    return lines
