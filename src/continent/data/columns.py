"""Which columns of a table are the variables."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field, replace
from difflib import get_close_matches

import pandas as pd

from continent.core.errors import InputError
from continent.data.limits import MAX_VARIABLES
from continent.data.numbers import plain, why_no_variable

Names = list[Hashable]


@dataclass(frozen=True)
class Columns:
    """The first table fixes the variables. `only` and `exclude` are the user's choice."""

    only: Names = field(default_factory=list)
    exclude: Names = field(default_factory=list)
    variables: Names = field(default_factory=list)
    left_out: dict[Hashable, str] = field(default_factory=dict)  # each with its reason

    def match(self, frame: pd.DataFrame) -> tuple["Columns", pd.DataFrame, list[str]]:
        """The columns as they now stand, the frame's variables in their order, and what to tell the user."""
        _refuse_duplicates(frame.columns)
        wanted = self._wanted(frame)
        excluded = [] if self.variables else [find(name, frame.columns) for name in self.exclude]
        reasons = {name: why_no_variable(frame[name]) for name in self._undecided(frame, [*wanted, *excluded])}
        new = [name for name, reason in reasons.items() if not reason]
        left_out = {name: reason for name, reason in reasons.items() if reason}
        if self.variables and new:
            advice = "exclude it, or choose the columns"
            raise InputError(f"column {new[0]!r} is missing from the earlier episodes; {advice}")

        chosen = [name for name in [*wanted, *new] if name not in excluded]
        if not 2 <= len(chosen) <= MAX_VARIABLES:
            raise InputError(f"expected from 2 to the limit of {MAX_VARIABLES} numeric columns, got {len(chosen)}")
        columns = replace(self, variables=self.variables or chosen, left_out=self.left_out | left_out)
        notes = [f"left out column {name!r} ({reason})" for name, reason in left_out.items()]
        return columns, frame[chosen], notes

    def without(self, names: Names, reason: str) -> "Columns":
        """Leave these out of every table that has them, unless the user has asked for them."""
        unasked = [name for name in names if name not in self.only]
        return replace(self, left_out=self.left_out | dict.fromkeys(unasked, reason))

    def rechosen(self, only: Names, exclude: Names) -> "Columns":
        """After a new choice by the user. In mid-stream, it can no longer take a variable away or add one."""
        if self.variables and (only, exclude) != (self.only, self.exclude):
            variables = set(map(plain, self.variables))
            chosen = (set(map(plain, only)) or variables) - set(map(plain, exclude))
            if chosen != variables:
                raise InputError(f"the first episode fixed the variables {self.variables}; call fit to start afresh")
        return replace(self, only=only, exclude=exclude)

    def _wanted(self, frame: pd.DataFrame) -> Names:
        """The columns that the frame must have, as it spells them."""
        names = self.variables or self.only
        wanted = [find(name, frame.columns) for name in names]
        if len(set(wanted)) < len(wanted):
            raise InputError(f"two of the variables {names} name the same column")
        return wanted

    def _undecided(self, frame: pd.DataFrame, decided: Names) -> Names:
        """The columns that neither the user nor an earlier table has ruled on."""
        if self.only:
            return []
        earlier = [*self.left_out, *self.exclude] if self.variables else self.left_out
        known, taken = set(map(plain, earlier)), set(decided)
        return [name for name in frame if name not in taken and plain(name) not in known]


def find(name: Hashable, names: Iterable[Hashable]) -> Hashable:
    """The column of this name, or else the only one that differs from it just in letter case and outer spaces."""
    names = list(names)
    found = [own for own in names if own == name]
    found = found or [own for own in names if plain(own) == plain(name)]
    if len(found) == 1:
        return found[0]
    close = get_close_matches(str(name), [str(own) for own in names], 1)
    hint = f" (there is a column {close[0]!r})" if close else ""
    raise InputError(f"column {name!r} is missing{hint}")


def _refuse_duplicates(names: pd.Index) -> None:
    repeated = names[names.duplicated()]
    if len(repeated):
        places = " and ".join(str(k + 1) for k, name in enumerate(names) if name == repeated[0])
        raise InputError(f"duplicate name: columns {places} are all called {repeated[0]!r}")
