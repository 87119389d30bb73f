"""The three plug-ins of the loop: the paper's A, T and TestScoreDiff.

A plain function serves as any of them. A plug-in that can do more says so by overriding a method of its base class.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

from continent.core.errors import InputError
from continent.core.knowledge import Constraints
from continent.core.network import Array, Network, Parents

if TYPE_CHECKING:
    from continent.core.model import Model

Learn = Callable[[Array], Network]
Weigh = Callable[["Model", "Model"], float | None]


class Score(Protocol):
    """A learner's local score on one set of rows."""

    def bits(self, node: int, parents: Parents) -> float: ...


class Learner(ABC):
    """The paper's A: from rows to a network."""

    constraints: Constraints = Constraints()  # the prior knowledge that it obeys

    @abstractmethod
    def __call__(self, rows: Array) -> Network: ...

    def score(self, rows: Array) -> Score | None:
        """The score that it searches with, if it has one. Its answers are then explained by that score."""
        return None

    def informed(self, constraints: Constraints) -> "Learner":
        """The same learner, but obeying this prior knowledge."""
        raise InputError("prior knowledge needs the default learner, or one that overrides `informed`")


class Test(Protocol):
    """The paper's T: could this episode have come from this model? False or 0 is no; higher is a firmer yes."""

    def __call__(self, model: "Model", episode: "Model", /) -> float: ...


class Gain(ABC):
    """The paper's TestScoreDiff: None if two models must stay apart; otherwise, higher merges first."""

    @abstractmethod
    def __call__(self, a: "Model", b: "Model") -> float | None: ...

    def screen(self, a: "Model", b: "Model") -> bool:
        """Is this pair a clear case, by some cheap sign? Such pairs merge first, which leaves few to be scored."""
        return False


def as_learner(plugin: Learn) -> Learner:
    return plugin if isinstance(plugin, Learner) else _FunctionLearner(plugin)


def as_gain(plugin: Weigh) -> Gain:
    return plugin if isinstance(plugin, Gain) else _FunctionGain(plugin)


@dataclass(frozen=True)
class _FunctionLearner(Learner):
    """A callable without the base class. One that has a `score` all the same keeps it."""

    learn: Learn

    def __call__(self, rows: Array) -> Network:
        return self.learn(rows)

    def score(self, rows: Array) -> Score | None:
        return getattr(self.learn, "score", super().score)(rows)


@dataclass(frozen=True)
class _FunctionGain(Gain):
    """A callable without the base class. One that has a `screen` all the same keeps it."""

    weigh: Weigh

    def __call__(self, a: "Model", b: "Model") -> float | None:
        return self.weigh(a, b)

    def screen(self, a: "Model", b: "Model") -> bool:
        return getattr(self.weigh, "screen", super().screen)(a, b)
