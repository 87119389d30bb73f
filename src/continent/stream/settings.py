"""A stream's settings, checked and in one form, from the arguments as a user typed them."""

import re
from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import PurePath
from typing import Any

import numpy as np

from continent.core.errors import InputError, check_number
from continent.core.knowledge import Constraints, Edge, Knowledge
from continent.core.tuning import TUNING
from continent.data.batches import episode_name
from continent.default.findings import Options
from continent.default.joint import Joint
from continent.default.learner import SplineLearner
from continent.model.constants import Splines
from continent.paper.algorithms import Loop
from continent.paper.plugins import Gain, Learner, Test
from continent.paper.tests import ResidualTest, SelectionGain

SUFFIXES = re.compile(r"(\.[a-zA-Z]\w*)+$")  # of a file, as in a.csv.gz
SENSITIVITIES = (0.01, 100)  # beyond these, no change is ever found, or one is found everywhere


@dataclass(frozen=True)
class Settings:
    """`Continent` says what each of them means."""

    learner: Splines | Learner
    test: Test | None
    gain: Gain | None
    period: float
    relearn: bool
    max_rows: int | None
    max_models: int | None
    columns: list[Hashable]
    exclude: list[Hashable]
    categorical: list[Hashable]
    knowledge: Knowledge
    sensitivity: float
    lags: int | None
    unit: Hashable
    series: bool | None
    targets: dict[Hashable, list[Hashable]]

    @classmethod
    def checked(cls, given: Mapping[str, Any]) -> "Settings":
        check_number("period", given["period"], 1, whole=True)
        if given["relearn"] not in (True, False):
            raise InputError(f"relearn: expected True or False, got {given['relearn']!r}")
        settings = cls(
            learner=_plugin("learner", given["learner"], "Splines") or Splines(),
            test=_plugin("test", given["test"], "ResidualTest"),
            gain=_plugin("gain", given["gain"], "SelectionGain"),
            period=given["period"],
            relearn=bool(given["relearn"]),
            max_rows=_limit("max_rows", given["max_rows"], least=2),  # nothing varies in one row
            max_models=_limit("max_models", given["max_models"], least=0) or None,
            columns=_names("columns", given["columns"]),
            exclude=_names("exclude", given["exclude"]),
            categorical=_names("categorical", given.get("categorical")),  # format 1 has none
            knowledge=Knowledge(
                _edges("forbidden", given["forbidden"]), _edges("required", given["required"]), _tiers(given["tiers"])
            ),
            sensitivity=checked_sensitivity(given.get("sensitivity", 1.0)),  # format 1 has none
            lags=_limit("lags", given.get("lags"), least=0),  # formats 1 and 2 have neither
            unit=_unit(given.get("unit")),
            series=_series(given.get("series"), given.get("lags")),  # nor has format 3 these
            targets=_targets(given.get("targets")),
        )
        if not settings.is_joint and (settings.series or settings.unit is not None):
            raise InputError("the paper's loop takes rows as independent, so it has no `lags`, `series` or `unit`")
        if not settings.is_joint and settings.targets:
            raise InputError("the paper's loop finds out for itself what changed, so it takes no `targets`")
        return settings

    @property
    def is_joint(self) -> bool:
        """Does the default run? With a test, a gain or another learner, the paper's loop does."""
        return isinstance(self.learner, Splines) and self.test is None and self.gain is None

    def algorithm(self, variables: list[Hashable], categories: list[int]) -> Joint | Loop:
        """Before its first episode."""
        known = self.knowledge.resolve(variables) if self.knowledge else Constraints()
        if strangers := [name for own in self.targets.values() for name in own if name not in variables]:
            raise InputError(f"targets: {strangers[0]!r} is not among the variables {variables}")
        if self.is_joint:
            assert isinstance(self.learner, Splines)
            if self.lags and self.lags * len(variables) > TUNING.most_pasts:
                most = TUNING.most_pasts // len(variables)
                raise InputError(f"lags: the limit for {len(variables):,} variables is {most:,}, got {self.lags:,}")
            options = Options(self.learner, known, categories, self.sensitivity, self.lags, self.series)
            return Joint(options, self.max_rows, self.max_models)
        learner: Any = SplineLearner(self.learner) if isinstance(self.learner, Splines) else self.learner
        if self.knowledge:
            if not hasattr(learner, "informed"):
                raise InputError("prior knowledge needs the default learner, or one that has the method `informed`")
            learner = learner.informed(known)
        scorer = learner if hasattr(learner, "score") else SplineLearner()
        test, gain = self.test or ResidualTest(), self.gain or SelectionGain()
        return Loop(learner, test, gain, scorer, self.period, self.relearn, self.max_rows, self.max_models)

    def targets_by_place(self, episodes: list[str], variables: list[Hashable]) -> dict[int, list[int]]:
        """By episode that has any."""
        targets: dict[int, list[int]] = {}
        for key, own in self.targets.items():
            for place in episodes_called(key, episodes) if own else []:
                targets[place] = sorted({*targets.get(place, ()), *map(variables.index, own)})
        return targets


def episodes_called(key: Hashable, names: list[str]) -> list[int]:
    """An episode answers to its name. Failing that, a file answers to its stem, and one without a name to its place."""
    exact = [k for k, name in enumerate(names) if name == episode_name(key)]
    spellings = {PurePath(str(key)).name, f"episode {key}"}
    return exact or [k for k, name in enumerate(names) if name in spellings or SUFFIXES.sub("", name) == str(key)]


def checked_sensitivity(value: Any) -> float:
    check_number("sensitivity", value, *SENSITIVITIES)
    return float(value)


def without_iterators(name: str, value: Any) -> Any:
    """The very same value, unless it is or holds an iterator."""
    if isinstance(value, Iterator):
        value = list(value)
        if not value:
            raise InputError(f"{name}: this iterator is empty, or has been used up; pass a list")
    if isinstance(value, Mapping) and any(isinstance(item, Iterator) for item in value.values()):
        return {key: without_iterators(name, item) for key, item in value.items()}
    if isinstance(value, list | tuple) and any(isinstance(item, Iterator) for item in value):
        return [without_iterators(name, item) for item in value]
    return value


def _plugin(name: str, value: Any, example: str) -> Any:
    if value is None or (name == "learner" and isinstance(value, Splines)):
        return value
    if isinstance(value, type):
        raise InputError(f"{name}: expected an instance, got the class itself; pass {value.__name__}()")
    if not callable(value):
        raise InputError(f"{name}: expected something to call, such as {example}(), got {value!r}")
    return value


def _limit(name: str, value: Any, least: int) -> int | None:
    if value is None:
        return None
    check_number(name, value, least, whole=True)
    return None if np.isinf(value) else int(value)


def _series(value: Any, lags: int | None) -> bool | None:
    """To allow delays is to say that the rows are a series."""
    if value is not None and not isinstance(value, bool | np.bool_):
        raise InputError(f"series: expected True, False or None, got {value!r}")
    if lags and value is not None and not value:
        raise InputError("lags: rows in no order have no delays, so `series` cannot be False")
    return True if lags else None if value is None else bool(value)


def _targets(value: Any) -> dict[Hashable, list[Hashable]]:
    if value is not None and not isinstance(value, Mapping):
        raise InputError(f"targets: expected a dict from an episode's name to its columns, got {value!r}")
    return {key: _names("targets", own) for key, own in (value or {}).items()}


def _unit(value: Any) -> Hashable:
    if not isinstance(value, Hashable):
        raise InputError(f"unit: expected the name of one column, got {value!r}")
    return value


def _items(name: str, value: Any, expected: str) -> list[Any]:
    if value is None:
        return []
    if isinstance(value, str) or not isinstance(value, Iterable):
        raise InputError(f"{name}: expected {expected}, got {value!r}")
    return list(value)


def _names(name: str, value: Any) -> list[Hashable]:
    return [value] if isinstance(value, str) else _items(name, value, "a list of columns")


def _edges(name: str, value: Any) -> list[Edge]:
    expected = "each edge as a pair (cause, effect)"
    edges = []
    for edge in _items(name, value, "a list of edges"):
        ends = _items(name, edge, expected)
        if len(ends) != 2 or isinstance(edge, set | frozenset):  # a set does not say which end is the cause
            raise InputError(f"{name}: expected {expected}, got {edge!r}")
        edges.append((ends[0], ends[1]))
    return edges


def _tiers(value: Any) -> list[list[Hashable]]:
    tiers = _items("tiers", value, "a list of tiers")
    return [_items("tiers", tier, "each tier as a list of columns") for tier in tiers]
