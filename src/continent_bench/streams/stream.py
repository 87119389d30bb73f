"""A stream of episodes, and the truth about it."""

from dataclasses import dataclass, field

from continent_bench.answers import Break, Graph, Link, Rows


@dataclass(frozen=True)
class Timing:
    """The part of the truth that only a series has. `Series` describes the fields."""

    links: list[Link] | None
    breaks: list[Break] | None
    break_rows: list[tuple[int, int]] | None
    tolerance: int


@dataclass(frozen=True)
class Truth:
    graphs: list[Graph]  # one per context; none if no true graph is known
    labels: list[int] | None  # the context of each episode, where it is known
    overall: Graph | None  # what a single graph is scored against, if the contexts share one
    held_out: list[int] = field(default_factory=list)  # the context of each held-out episode
    selected: list[int | None] = field(default_factory=list)  # per context, the variable that it was sorted by
    changes: list[list[int]] | None = None  # by episode and variable: which mechanism holds there; 0 is the usual one
    tiers: list[list[int]] | None = None  # variables, earliest first; no true edge runs to an earlier tier
    weight: float = 1.0  # of this stream in a mean over streams
    timing: Timing | None = None
    origins: list[int] | None = None  # of an incident: a suspect is right if it is one of these


@dataclass(frozen=True)
class Stream:
    """A gap in an episode is NaN."""

    episodes: list[Rows]
    truth: Truth
    held_out: list[Rows] = field(default_factory=list)
    categorical: list[int] = field(default_factory=list)  # the columns whose numbers are codes of unordered levels
    targets: list[list[int]] = field(default_factory=list)  # by episode, if they are known: those intervened on
