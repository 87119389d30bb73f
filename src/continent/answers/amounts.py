"""A change in the user's terms: a mechanism's rows, against what the usual one gives at the same parents."""

from typing import NamedTuple

import numpy as np

from continent.answers.answer import Kind
from continent.answers.intervals import Typical
from continent.answers.sizes import POINTS
from continent.answers.supported import Supported, Supports
from continent.answers.wording import figure, kept, listed, value_of
from continent.core.findings import Change
from continent.core.network import SMALLEST, Array
from continent.stream.stream import Stream

NOTABLE = 0.5  # in standard deviations of the noise: a further side of a change is said if it is as large as this
SURE = 4.0  # and if it is so many standard errors, as a few rows differ by chance
ONE_GAIN = 0.8  # all effects are said to change together, if that explains this share of what separate gains do
DRAWS = 10_000  # of the usual noise, which give its size to about 1%
MOSTLY = 0.5  # of a change's rows: with more beyond the usual rows' parents, the comparison is called a guess
LEAST_BASELINE = 0.25  # of the usual mean: a percentage of less says more of the baseline than of the change
TIMES = {"2.0": "twice", "0.50": "half"}


class Clause(NamedTuple):
    kind: Kind
    amount: float | None
    says: str
    weight: float = np.inf  # how far it moves a typical row, in standard deviations of the noise


def described(stream: Stream, column: int, part: int) -> tuple[Kind | Change, float | None, str]:
    """The kind, the amount and the words for the mechanism that holds in this part."""
    supports = stream.derived(Supports)
    typical = stream.findings.typical(column)
    change = _Change(
        stream, *(own.among(typical) for own in (supports.in_part(column, part), supports.of(column, None)))
    )
    named = stream.findings.kind(column, part)
    clauses = change.clauses(named)
    kind, amount = named or clauses[0].kind, clauses[0].amount
    says = ", and ".join(clause.says for clause in sorted(clauses, key=lambda clause: -clause.weight))
    return kind, None if amount is None else kept(amount), says + change.caveat(named)


class _Change:
    def __init__(self, stream: Stream, own: Supported, usual: Supported) -> None:
        self.stream, self.own, self.usual = stream, own, usual
        self.name = stream.variables[own.column]
        rows = own.rows()
        is_complete = ~np.isnan(rows[:, usual.parents]).any(axis=1)
        self.rows, self.observed = rows[is_complete], own.observed()[is_complete]

    def clauses(self, kind: Change | None) -> list[Clause]:
        """Its largest side comes first, and gives its kind. The next follows if it is notable."""
        if held := self._held(kind):
            return [held]
        first = self._other_parents()
        if not len(self.rows) or not len(self.usual.values):
            return [first or Clause("parents", None, f"{self.name} has no rows to compare with the usual ones")]
        if self.own.levels:
            return [first or self._shares()]
        sides = _Sides(self).all(same_parents=first is None)
        first = first or sides.pop(max(sides, key=lambda side: sides[side].weight))
        least = max(NOTABLE, SURE / np.sqrt(len(self.rows)))
        notable = [side for side in sides.values() if side.weight > least]
        return [first, *sorted(notable, key=lambda side: -side.weight)[:1]]

    def caveat(self, kind: Change | None) -> str:
        if self._held(kind) or not len(self.rows):
            return ""
        beyond = [j for j in self.usual.parents if self.usual.outside(j, self.rows[:, j]).mean() > MOSTLY]
        return f" (a guess: the usual episodes lack such values of {self.names(beyond)})" if beyond else ""

    def names(self, columns: list[int]) -> str:
        return listed([self.stream.variables[column] for column in columns])

    def _held(self, kind: Change | None) -> Clause | None:
        values, usual = np.unique(self.own.values), np.unique(self.usual.values)
        if not len(values):
            return Clause("constant", None, f"{self.name} is not recorded")
        lowest, highest = (value_of(self.stream, self.own.column, value) for value in values[[0, -1]])
        if len(values) == 1:
            return Clause("constant", None if self.own.levels else values[0], f"{self.name} is held at {lowest}")
        if kind == "constant" and not self.own.panel.varied[list(self.own.episodes), self.own.column].any():
            says = f"{self.name} is held at one value in each episode, from {lowest} to {highest}"
            return Clause("constant", None, says)
        if len(usual) == 1:
            held_at = value_of(self.stream, self.own.column, usual[0])
            return Clause("constant", None, f"{self.name} varies, where it is usually held at {held_at}")
        return None

    def _other_parents(self) -> Clause | None:
        lost = [parent for parent in self.usual.parents if parent not in self.own.parents]
        gained = [parent for parent in self.own.parents if parent not in self.usual.parents]
        if lost and gained:
            says = f"{self.name} depends on {self.names(gained)} instead of {self.names(lost)}"
            return Clause("parents", None, says)
        if lost:
            return Clause("parents", None, f"{self.name} no longer depends on {self.names(lost)}")
        return Clause("parents", None, f"{self.name} now depends on {self.names(gained)}") if gained else None

    def _shares(self) -> Clause:
        """Of the level whose share moves most. If the moves cancel over the rows, their typical size is said."""
        usual = self.usual.expected(self.rows)
        shifts = (self.observed - usual).mean(axis=0)
        moves = np.abs(self.own.expected(self.rows) - usual).mean(axis=0)
        level = 1 if self.own.levels == 2 else int(np.abs(shifts).argmax())
        if self.own.parents and 2 * abs(shifts[level]) < moves.max():
            how = f"which moves its shares by {figure(POINTS * moves.max())} points in a typical row"
            says = f"{self.name} follows {self.names(self.own.parents)} in another way, {how}"
            return Clause("curve", moves.max(), says)
        how = f"{figure(POINTS * abs(shifts[level]))} points {'more' if shifts[level] >= 0 else 'less'} often"
        says = f"{self.name} is {how} {value_of(self.stream, self.own.column, level)}"
        return Clause("offset", shifts[level], says)


class _Sides:
    """The ways in which a number's mechanism can differ. Values are in units of their range, so no square overflows."""

    def __init__(self, change: _Change) -> None:
        self.change, self.name, self.rows = change, change.name, change.rows
        self.own, self.usual = change.own, change.usual
        self.unit = float(np.ptp(self.own.values))
        self.values = change.observed[:, 0] / self.unit
        self.typical = Typical(self.usual)
        self.own_mean = Typical(self.own).mean(self.rows) / self.unit
        self.usual_mean = self.typical.mean(self.rows) / self.unit
        self.noise = max(float(np.std(self.values - self.own_mean)), SMALLEST)
        is_positive = min(self.values.min(), self.usual_mean.mean()) > 0
        # Under a logarithm, an offset multiplies the effects and the noise by this too. That is no further change.
        self.in_step = self.values.mean() / self.usual_mean.mean() if is_positive else 1.0

    def all(self, same_parents: bool) -> dict[str, Clause]:
        if not same_parents:
            return {"offset": self._offset()}
        sides = {"offset": self._offset(), "scale": self._scale()}
        return sides | self._effects() if self.own.parents else sides

    def _offset(self) -> Clause:
        shift = self.values.mean() - self.usual_mean.mean()
        says = higher_or_lower(self.change.stream, self.own, shift * self.unit, self.usual.values, self.own.values)
        return Clause("offset", shift * self.unit, says, abs(shift) / self.noise)

    def _scale(self) -> Clause:
        picks = np.random.default_rng(0).integers(len(self.rows), size=DRAWS)
        drawn = self.usual.draw(self.rows[picks], (np.arange(DRAWS) + 0.5) / DRAWS) / self.unit
        means = self.usual.expected(self.rows)[picks, 0] / self.unit
        usual_noise = self.typical.noise_share * float(np.std(drawn - means))
        ratio = self.noise / max(usual_noise, SMALLEST)
        what = "noise" if self.own.parents else "spread"
        unexplained = min(abs(np.log(ratio)), abs(np.log(ratio / self.in_step)))
        weight = np.sqrt(2) * unexplained  # a shift of so many standard deviations is as easy to see
        return Clause("scale", ratio, f"the {what} of {self.name} is {times(ratio)} as large", weight)

    def _effects(self) -> dict[str, Clause]:
        """A gain on the usual curves, and what is left of the difference after that."""
        parents = self.own.parents
        curves = np.column_stack([self._curve(self.usual, parent) for parent in parents])
        signal = self.usual_mean - self.usual_mean.mean()
        residuals = self.values - self.values.mean() - signal

        extras = np.linalg.lstsq(curves, residuals, rcond=None)[0]
        moved = curves * extras
        most = int(moved.std(axis=0).argmax())
        gain, shift, changed = 1 + extras[most], moved[:, most], [parents[most]]
        extra = np.linalg.lstsq(signal[:, None], residuals, rcond=None)[0][0]
        if np.var(extra * signal) >= ONE_GAIN * np.var(moved.sum(axis=1)):
            gain, shift, changed = 1 + extra, extra * signal, parents

        names = self.change.names(changed)
        noun, verb = ("effect", "is") if len(changed) == 1 else ("effects", "are")
        subject = f"{noun} of {names} on {self.name} {verb}"
        turned = "reversed and " if gain < 0 else ""
        as_strong = f"the {subject} {turned}{times(abs(gain))} as strong"
        unexplained = min(abs(gain - self.in_step) / max(abs(gain - 1), SMALLEST), 1.0)
        stronger = Clause("gain", gain, as_strong, unexplained * shift.std() / self.noise)

        difference = self.own_mean - self.usual_mean
        own_curves = np.column_stack([self._curve(self.own, parent) for parent in parents])
        bent = parents[int((own_curves - curves).std(axis=0).argmax())]
        name = self.change.names([bent])
        how = f"{name} in another way" if self.own.panel.categories[bent] else f"another curve in {name}"
        distance = difference.std() * self.unit
        says = f"{self.name} follows {how}, typically {figure(distance)} away from the usual"
        return {"gain": stronger, "curve": Clause("curve", distance, says, np.std(difference - shift) / self.noise)}

    def _curve(self, supported: Supported, parent: int) -> Array:
        values = supported.curve(parent, self.rows[:, parent]) / self.unit
        return values - values.mean()


def higher_or_lower(stream: Stream, own: Supported, shift: float, before: Array, after: Array) -> str:
    """The shift is at equal values of the parents. Since those move too, the plain difference stands beside it."""

    def amount(shift: float, baseline: float) -> str:
        """A percentage needs a variable that is never negative, and a baseline that is not next to nothing."""
        size = figure(abs(shift))
        if baseline > LEAST_BASELINE * before.mean() > 0 and min(before.min(), after.min()) >= 0:
            size = f"{figure(POINTS * abs(shift) / baseline)}% ({size})"
        return f"{size} {'higher' if shift >= 0 else 'lower'}"

    says = f"{stream.variables[own.column]} is {amount(shift, after.mean() - shift)}"
    if not own.parents:
        return says
    held = listed([stream.variables[parent] for parent in own.parents])
    return f"{says} at the same {held} [plain averages: {amount(after.mean() - before.mean(), before.mean())}]"


def times(ratio: float) -> str:
    text = figure(ratio)
    return TIMES.get(text, f"{figure(ratio, 3) if text in ('1.0', '1.00') else text} times")
