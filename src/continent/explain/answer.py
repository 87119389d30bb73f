"""A model's whole answer. The text, the exports, the plots and the report all show this, and `--json` prints it."""

from collections.abc import Hashable, Mapping
from dataclasses import asdict, dataclass
from typing import Any, Literal

Direction = Literal["firm", "toss-up", "given"]
Change = Literal["parents", "function", "distribution", "constant"]


@dataclass(frozen=True)
class EdgeAnswer:
    cause: Hashable
    effect: Hashable
    bits: float  # saved against the same graph without it
    direction: Direction
    direction_bits: float | None  # lost by the best nearby graph that turns or drops it; None if it is given


@dataclass(frozen=True)
class ContextAnswer:
    rows: int
    episodes: list[str]
    edges: list[EdgeAnswer]  # the strongest first
    selected_on: Hashable | None  # the variable in which its episodes differ
    selected_root: bool  # that variable is a root, so an intervention on it would look the same
    gap: bool  # its episodes leave a gap in that variable's range


@dataclass(frozen=True)
class Difference:
    contexts: list[int]
    changed: dict[Hashable, Change]


@dataclass(frozen=True)
class EpisodeAnswer:
    name: str
    rows: int
    dropped: int  # rows with gaps
    context: int


@dataclass(frozen=True)
class Answer:
    variables: list[Hashable]
    contexts: list[ContextAnswer]
    differences: list[Difference]
    episodes: list[EpisodeAnswer]
    left_out: dict[Hashable, str]  # the columns that are no variables, each with its reason
    constant: list[Hashable]  # the variables that have had one value so far
    per_episode: list[Hashable]  # those that vary only from one episode to another

    def as_dict(self) -> dict[str, Any]:
        """As plain data, under the fields' names. Those are the keys of the JSON, so none may be renamed."""
        return asdict(self)

    @classmethod
    def from_dict(cls, plain: Mapping[str, Any]) -> "Answer":
        contexts = []
        for context in plain["contexts"]:
            edges = [EdgeAnswer(**edge) for edge in context["edges"]]
            contexts.append(ContextAnswer(**{**context, "edges": edges}))
        return cls(
            variables=plain["variables"],
            contexts=contexts,
            differences=[Difference(**difference) for difference in plain["differences"]],
            episodes=[EpisodeAnswer(**episode) for episode in plain["episodes"]],
            left_out=plain["left_out"],
            constant=plain["constant"],
            per_episode=plain["per_episode"],
        )
