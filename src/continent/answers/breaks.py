"""Each lasting change inside an episode, with its place in time and in the user's terms."""

import numpy as np
import pandas as pd

from continent.answers.amounts import higher_or_lower, times
from continent.answers.answer import BreakAnswer
from continent.answers.supported import Supported, Supports
from continent.answers.wording import kept, value_of
from continent.core.findings import Break
from continent.core.network import SMALLEST, Array, Mask
from continent.stream.stream import Stream

SAME_GAIN = 0.1  # nearer to 1, the change is on another scale than the variable's own, or in a product
COLUMNS = ["episode", "row", "time", "variable", "says"]


def break_table(stream: Stream) -> pd.DataFrame:
    lines = [[getattr(own, name) for name in COLUMNS] for own in stream.derived(breaks_of)]
    table = pd.DataFrame(lines, columns=COLUMNS).astype({"row": int})
    are_dates = any(isinstance(time, str) for time in table.time)
    return table.assign(time=pd.to_datetime(table.time, format="ISO8601", errors="coerce")) if are_dates else table


def breaks_of(stream: Stream) -> list[BreakAnswer]:
    """By episode, and then in order of time."""
    findings = stream.findings
    if not findings.breaks:
        return []
    episodes, places, stamps = findings.timeline
    answers = []
    for found in sorted(findings.breaks, key=lambda own: (episodes[own.row], own.row, own.variable)):
        name, variable = stream.episodes[episodes[found.row]].name, stream.variables[found.variable]
        amount, says = _Stretches(stream, found).compared()
        when = int(places[found.row]), stamps.time(found.row)
        answers.append(BreakAnswer(name, *when, variable, found.kind, kept(amount), says))
    return answers


class _Stretches:
    """The rows on each side of a break, up to the variable's next one."""

    def __init__(self, stream: Stream, found: Break) -> None:
        findings = stream.findings
        self.stream, self.found, self.name = stream, found, stream.variables[found.variable]
        own = stream.derived(Supports).in_part(found.variable, int(findings.panel.episode[found.row]))
        episodes, places = findings.timeline.episodes, np.arange(len(own.keep))
        cuts = own.breaks
        stretch = np.searchsorted(cuts, places, side="right") - cuts.index(found.row)
        is_near = (episodes == episodes[found.row]) & (stretch >= 0) & (stretch <= 1)
        self.supported: Supported = own
        self.rows = own.rows(is_near)
        self.is_after: Mask = stretch[own.keep & is_near] == 1
        self.observed = own.observed()[is_near[own.keep]]

    def compared(self) -> tuple[float, str]:
        own = self.supported
        if self.is_after.all() or not self.is_after.any():
            return np.nan, f"{self.name} changes"
        residuals = self.observed - own.expected(self.rows)
        if self.found.kind == "gain" and self.found.cause in own.parents:
            return self._gain(self.found.cause, residuals[:, -1])
        if own.levels:
            return self._shares(residuals)
        if self.found.kind == "scale":
            earlier, later = (float(np.std(side)) for side in self._sides(residuals[:, 0]))
            ratio = later / max(earlier, SMALLEST)
            return ratio, f"the {'noise' if own.parents else 'spread'} of {self.name} is {times(ratio)} as large"
        before, after = self._sides(self.observed[:, 0])
        shift = float(np.diff([side.mean() for side in self._sides(residuals[:, 0])])[0])
        return shift, higher_or_lower(self.stream, own, shift, before, after)

    def _sides(self, values: Array) -> tuple[Array, Array]:
        return values[~self.is_after], values[self.is_after]

    def _gain(self, cause: int, residuals: Array) -> tuple[float, str]:
        curve = self.supported.curve(cause, self.rows[:, cause])
        pairs = zip(self._sides(curve), self._sides(residuals + curve))
        before, after = (np.cov(x, y)[0, 1] / max(np.var(x, ddof=1), SMALLEST) for x, y in pairs)
        gain = float(after / (before or SMALLEST))
        if abs(gain - 1) < SAME_GAIN:
            return gain, f"{self.name} follows {self.stream.variables[cause]} in another way"
        how = f"{'reversed and ' if gain < 0 else ''}{times(abs(gain))} as strong"
        return gain, f"the effect of {self.stream.variables[cause]} on {self.name} is {how}"

    def _shares(self, residuals: Array) -> tuple[float, str]:
        before, after = (side.mean(axis=0) for side in self._sides(residuals))
        level = int(np.argmax(after - before))
        shift = float(after[level] - before[level])
        which = value_of(self.stream, self.found.variable, level)
        return shift, f"{self.name} is {100 * shift:.0f} points more often {which}"
