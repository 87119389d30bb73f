"""A stream's settings, checked and in one form, from the arguments as a user typed them."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from continent.contexts.comparison import OverlapGain, OverlapTest
from continent.core.errors import InputError, check_number
from continent.core.knowledge import Edge, Knowledge
from continent.core.plugins import Gain, Learner, Test, as_gain, as_learner
from continent.splines import Splines

SENSITIVITIES = (0.01, 100)  # beyond these, no change is ever found, or one is found everywhere


@dataclass(frozen=True)
class Settings:
    """`Continent` says what each of them means."""

    learner: Learner
    test: Test
    gain: Gain
    period: float
    relearn: bool
    max_rows: int | None
    max_models: int | None
    columns: list[Hashable]
    exclude: list[Hashable]
    categorical: list[Hashable]
    knowledge: Knowledge
    sensitivity: float

    @classmethod
    def checked(cls, given: Mapping[str, Any]) -> "Settings":
        check_number("period", given["period"], 1, whole=True)
        if given["relearn"] not in (True, False):
            raise InputError(f"relearn: expected True or False, got {given['relearn']!r}")
        return cls(
            learner=as_learner(_plugin("learner", given["learner"], Splines())),
            test=_plugin("test", given["test"], OverlapTest()),
            gain=as_gain(_plugin("gain", given["gain"], OverlapGain())),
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
        )

    @property
    def is_joint(self) -> bool:
        """Is one network learned from all episodes? With any other plug-in, the paper's loop runs."""
        return isinstance(self.learner, Splines) and (self.test, self.gain) == (OverlapTest(), OverlapGain())

    def informed_learner(self, variables: list[Hashable]) -> Learner:
        """The learner, with the prior knowledge about these variables."""
        if not self.knowledge:
            return self.learner
        return self.learner.informed(self.knowledge.resolve(variables))


def checked_sensitivity(value: Any) -> float:
    check_number("sensitivity", value, *SENSITIVITIES)
    return float(value)


def _plugin(name: str, value: Any, default: Any) -> Any:
    if value is None:
        return default
    if isinstance(value, type):
        raise InputError(f"{name}: expected an instance, got the class itself; pass {value.__name__}()")
    if not callable(value):
        raise InputError(f"{name}: expected something to call, such as {type(default).__name__}(), got {value!r}")
    return value


def _limit(name: str, value: Any, least: int) -> int | None:
    if value is None:
        return None
    check_number(name, value, least, whole=True)
    return None if np.isinf(value) else int(value)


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
