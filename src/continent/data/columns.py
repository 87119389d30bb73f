"""Which columns of a table are the variables."""

from collections.abc import Collection, Hashable, Iterable
from dataclasses import dataclass, field, replace
from difflib import get_close_matches

import pandas as pd

from continent.core.errors import InputError
from continent.data.kinds import Kind, kind_of
from continent.data.levels import TRUTH_LEVELS, Level, is_text
from continent.data.limits import MAX_VARIABLES
from continent.data.numbers import plain

Names = list[Hashable]
Kinds = dict[Hashable, Kind]

THE_GROUPS = "it names groups of rows"


@dataclass(frozen=True)
class Columns:
    """The first table fixes the variables. `only`, `exclude`, `categorical` and `unit` are the user's choice."""

    only: Names = field(default_factory=list)
    exclude: Names = field(default_factory=list)
    variables: Names = field(default_factory=list)
    left_out: dict[Hashable, str] = field(default_factory=dict)  # each with its reason
    levels: dict[Hashable, list[Level]] = field(default_factory=dict)  # by categorical variable; they only grow
    categorical: Names = field(default_factory=list)
    unit: Hashable = None
    time: Hashable = None  # the columns that put the rows in order, whether they were named or found
    units: Hashable = None
    groups: Names = field(default_factory=list)  # further columns whose labels repeat

    @property
    def numeric(self) -> Names:
        """The variables that do not hold text. Every table must have these."""
        return [name for name in self.variables if not is_text(self.levels.get(name, []))]

    def first(self, kinds: Kinds, mixed: bool, notes: list[str]) -> "Columns":
        """After a first table with columns of these kinds. Only with `mixed` are there categories and groups."""
        wanted = _found(self.only, kinds)
        excluded = [find(name, kinds) for name in self.exclude]
        declared = [find(name, kinds) for name in self.categorical]
        offered = [name for name in wanted or _undecided(kinds, self.left_out) if name not in excluded]

        levels: dict[Hashable, list[Level]] = {}
        for name in offered if mixed else []:
            is_wanted_text = name in wanted and kinds[name] in ("labels", "text")
            if kinds[name] == "truths":
                levels[name] = list(TRUTH_LEVELS)
            elif kinds[name] == "levels" or name in declared or is_wanted_text:
                levels[name] = []

        chosen = [name for name in offered if wanted or name in levels or not _reason(kinds[name])]
        fewest = 1 if mixed else 2  # one series is enough for its breaks
        if not fewest <= len(chosen) <= MAX_VARIABLES:
            what = "numeric or categorical" if mixed else "numeric"
            allowed = f"from {fewest} to the limit of {MAX_VARIABLES}"
            raise InputError(f"expected {allowed} {what} columns, got {len(chosen)}")
        groups = [name for name in offered if mixed and kinds[name] == "labels" and name not in chosen]
        left_out = {name: _reason(kinds[name]) for name in offered if name not in (*chosen, *groups)}

        notes += _left_out_notes(left_out)
        notes += [f"took column {name!r} for groups of rows, each with a level of its own" for name in groups]
        if unasked := [name for name in levels if kinds[name] == "levels" and name not in declared + wanted]:
            notes.append(f"took the text in {unasked} as categorical")
        if declared and not mixed:
            notes.append(f"the paper's loop has no categorical variables, so {declared} are read as any other column")
        left_out = self.left_out | left_out | dict.fromkeys(groups, THE_GROUPS)
        return replace(self, variables=chosen, left_out=left_out, levels=levels, groups=groups)

    def matched(self, frame: pd.DataFrame, notes: list[str]) -> tuple["Columns", pd.DataFrame]:
        """After a later table, and that table's variables in their order."""
        if frame.columns.tolist() == self.variables:
            return self, frame
        present = set(map(plain, frame.columns))
        numeric = self.numeric
        absent = [name for name in self.variables if name not in numeric and plain(name) not in present]
        if absent:
            frame = frame.reindex(columns=[*frame.columns, *absent])
        chosen = _found(self.variables, frame.columns)

        undecided = [] if self.only else _undecided(frame, [*self.left_out, *self.exclude])
        left_out = {name: _reason(kind_of(frame[name])) for name in undecided if name not in chosen}
        if new := [name for name, reason in left_out.items() if not reason]:
            advice = "exclude it, or drop it from the table"
            raise InputError(f"column {new[0]!r} is missing from the earlier episodes; {advice}")
        notes += _left_out_notes(left_out)
        notes += [f"column {name!r} is missing, so it is all gaps here" for name in absent]
        return replace(self, left_out=self.left_out | left_out), frame[chosen]

    def without(self, names: Names, reason: str) -> "Columns":
        """Leave these out of every table that has them, unless the user has asked for them."""
        unasked = [name for name in names if name not in self.only]
        return replace(self, left_out=self.left_out | dict.fromkeys(unasked, reason))

    def rechosen(self, only: Names, exclude: Names, categorical: Names, unit: Hashable) -> "Columns":
        """After a new choice by the user. In mid-stream, it can no longer take a variable away or add one."""
        if self.variables and (only, exclude) != (self.only, self.exclude):
            variables = set(map(plain, self.variables))
            chosen = (set(map(plain, only)) or variables) - set(map(plain, exclude))
            if chosen != variables:
                raise InputError(f"the first episode fixed the variables {self.variables}; call fit to start afresh")
        if self.variables and set(map(plain, categorical)) != set(map(plain, self.categorical)):
            raise InputError("the first episode fixed which variables are categorical; call fit to start afresh")
        if self.variables and plain(unit) != plain(self.unit):
            raise InputError("the first episode fixed the unit; call fit to start afresh")
        return replace(self, only=only, exclude=exclude, categorical=categorical, unit=unit)


def _undecided(names: Iterable[Hashable], decided: Iterable[Hashable]) -> Names:
    """The columns that neither the user nor an earlier table has ruled on."""
    known = set(map(plain, decided))
    return [name for name in names if plain(name) not in known]


def _found(names: Names, among: Collection[Hashable]) -> Names:
    """These columns, as the table spells them."""
    found = [name if name in among else find(name, among) for name in names]
    if len(set(found)) < len(found):
        raise InputError(f"two of the variables {names} name the same column")
    return found


def _reason(kind: Kind) -> str:
    """Why a column cannot be taken as numbers, or nothing if it can."""
    return {"numbers": "", "truths": "", "levels": "text", "labels": "text"}.get(kind, kind)


def _left_out_notes(left_out: dict[Hashable, str]) -> list[str]:
    return [f"left out column {name!r} ({reason})" for name, reason in left_out.items()]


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


def refuse_duplicates(names: pd.Index) -> None:
    repeated = names[names.duplicated()]
    if len(repeated):
        places = " and ".join(str(k + 1) for k, name in enumerate(names) if name == repeated[0])
        raise InputError(f"duplicate name: columns {places} are all called {repeated[0]!r}")
