"""A stream of episodes, and the truth about it."""

from dataclasses import dataclass, field

from continent_bench.answers import Graph, Rows


@dataclass(frozen=True)
class Truth:
    graphs: list[Graph]  # one per context
    labels: list[int] | None  # the context of each episode, where it is known
    overall: Graph | None  # what a single graph is scored against, if the contexts share one
    held_out: list[int] = field(default_factory=list)  # the context of each held-out episode
    selected: list[int | None] = field(default_factory=list)  # per context, the variable that it was sorted by


@dataclass(frozen=True)
class Stream:
    episodes: list[Rows]
    truth: Truth
    held_out: list[Rows] = field(default_factory=list)
