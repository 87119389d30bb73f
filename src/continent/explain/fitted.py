"""What the explanations need of a model: its stream, and the score that its learner went by."""

from typing import Protocol

from continent.core.network import Array, LocalScore
from continent.core.plugins import Learner
from continent.splines import Splines
from continent.stream.stream import Stream


class Fitted(Protocol):
    """A `Continent` that has seen an episode."""

    @property
    def stream_(self) -> Stream: ...


def stream_of(model: Fitted | Stream) -> Stream:
    return model if isinstance(model, Stream) else model.stream_


def local_score(learner: Learner, rows: Array) -> LocalScore:
    """The learner's own score. Only for one that offers none does the default learner's stand in."""
    score = learner.score(rows) or Splines().score(rows)
    return score.bits
