"""A model's whole answer. The text, the exports, the plots and the report all show this, and `--json` prints it."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

import pandas as pd

from continent.answers.frozen import Frozen, as_plain
from continent.core.findings import Change, Doubt, Verdict
from continent.data.panel import Order

Direction = Literal["firm", "toss-up", "given"]
Kind = Literal["offset", "trend", "gain", "curve", "scale", "constant", "parents"]
Account = Literal["usual", "selection", "changes", "selection and changes", "network"]


@dataclass(frozen=True)
class EdgeAnswer(Frozen):
    cause: Hashable
    effect: Hashable
    bits: float  # saved against the same graph without it
    direction: Direction
    direction_bits: float | None  # lost by the best nearby graph that turns or drops it; None if it is given
    doubts: list[Doubt] = field(default_factory=list)  # an edge with any of these is not firm
    sign: int | None = None  # 0 if it is not monotone; None if either end is a category of more than two levels
    size: float | None = None  # the effect's mean rise per unit of the cause; without a sign, the largest contrast
    low: float | None = None  # the ends of the size's 95% interval
    high: float | None = None
    says: str = ""  # all that as one clause, in the user's terms
    lags: list[int] = field(default_factory=lambda: [0])  # the rows after which the cause acts
    probability: float | None = None  # that it is there, and runs this way; the paper's loop gives none


@dataclass(frozen=True)
class ContextAnswer(Frozen):
    rows: int
    episodes: list[str]
    edges: list[EdgeAnswer]  # the strongest first
    selected_on: Hashable | None  # the variable in which its episodes differ
    selected_root: bool  # that variable is a root, so an intervention on it would look the same
    gap: bool  # its episodes leave a gap in that variable's range


@dataclass(frozen=True)
class Difference(Frozen):
    contexts: list[int]
    changed: dict[Hashable, Change]


@dataclass(frozen=True)
class ChangeAnswer(Frozen):
    """One mechanism that is not its variable's usual one."""

    variable: Hashable
    mechanism: int  # its number in `changes_`
    kind: Kind | Change
    episodes: list[str]
    amount: float | None = None  # of that kind: a difference in the variable's units, a ratio, or a held value
    says: str = ""  # the change against the usual mechanism, at the same values of the parents
    means: list[float] = field(default_factory=list)  # of a number with an offset: its usual plain mean, and that here


@dataclass(frozen=True)
class BreakAnswer(Frozen):
    """A change in one variable's mechanism, inside an episode of a series."""

    episode: str
    row: int  # the first under the new mechanism; from 0, in order of time
    time: str | float | None  # of that row: a date in ISO 8601, or a number such as a year
    variable: Hashable
    kind: Kind
    amount: float | None  # as for a change
    says: str  # against the stretch before
    end_row: int | None = None  # the first in which it is undone, if it is
    end_time: str | float | None = None
    moved: dict[Hashable, list[float]] = field(default_factory=dict)  # by variable: its plain means before and after
    compared_rows: int = 0  # on each side, for those
    toss_ups: list[Hashable] = field(default_factory=list)  # the break may be that of one of these neighbours
    held_rows: int = 0  # up to the variable's next break, or to the end of the episode


@dataclass(frozen=True)
class MoveAnswer(Frozen):
    """A variable's plain mean against what came before. Each list holds the earlier side, and then the later."""

    variable: Hashable
    means: list[float]
    spans: list[str]  # the episodes, dates or rows of which those are the means
    rows: list[int]
    is_break: bool  # it lies inside an episode
    says: str


@dataclass(frozen=True)
class Reason(Frozen):
    """Why an episode is as it is. Each rival account comes with the bits that it would save on its own."""

    account: Account
    selected_on: list[Hashable]  # one variable, or those of a linear score
    changed: list[Hashable]
    selection_bits: float
    change_bits: float
    network_bits: float


@dataclass(frozen=True)
class EpisodeAnswer(Frozen):
    name: str
    rows: int
    dropped: int  # rows with gaps
    context: int
    reason: Reason | None = None  # the paper's loop gives none


@dataclass(frozen=True)
class WildValues(Frozen):
    """Values that lie far from all the others of one variable in one episode. They are kept, and count for little."""

    variable: Hashable
    episode: str
    count: int
    first: float
    row: str  # of the first


@dataclass(frozen=True)
class RowsAnswer(Frozen):
    """How the rows were read."""

    order: Order
    by: Hashable | None  # the clock, or the variable by which they are sorted
    groups: list[Hashable]  # the columns that name units, or other groups of rows
    total: int
    kept: int  # for effects
    searched: int  # for all else
    says: str = ""


@dataclass(frozen=True)
class Answer(Frozen):
    variables: list[Hashable]
    contexts: list[ContextAnswer]
    differences: list[Difference]
    episodes: list[EpisodeAnswer]
    left_out: dict[Hashable, str]  # the columns that are no variables, each with its reason
    constant: list[Hashable]  # the variables that have had one value so far
    per_episode: list[Hashable]  # those that vary only from one episode to another
    edges: list[EdgeAnswer] = field(default_factory=list)  # of the whole graph, the strongest first
    changes: list[ChangeAnswer] = field(default_factory=list)
    wild: list[WildValues] = field(default_factory=list)
    breaks: list[BreakAnswer] = field(default_factory=list)
    categories: list[Hashable] = field(default_factory=list)  # the variables whose values are levels
    rows: RowsAnswer | None = None
    least_edge: float | None = None  # a weaker partial correlation is often missed
    least_change: float | None = None  # as is a smaller shift of an episode, in standard deviations of the noise
    moves: list[MoveAnswer] = field(default_factory=list)  # the largest first, and the brief ones last

    def as_dict(self) -> dict[str, Any]:
        """As plain data, under the fields' names. Those are the keys of the JSON, so none may be renamed."""
        return as_plain(self)

    @classmethod
    def from_dict(cls, plain: Mapping[str, Any]) -> "Answer":
        contexts = []
        for context in plain["contexts"]:
            edges = [EdgeAnswer(**edge) for edge in context["edges"]]
            contexts.append(ContextAnswer(**{**context, "edges": edges}))
        episodes = []
        for episode in plain["episodes"]:
            reason = Reason(**episode["reason"]) if episode.get("reason") else None
            episodes.append(EpisodeAnswer(**{**episode, "reason": reason}))
        return cls(
            variables=plain["variables"],
            contexts=contexts,
            differences=[Difference(**difference) for difference in plain["differences"]],
            episodes=episodes,
            left_out=plain["left_out"],
            constant=plain["constant"],
            per_episode=plain["per_episode"],
            edges=[EdgeAnswer(**edge) for edge in plain.get("edges", [])],  # a stored answer may lack these
            changes=[ChangeAnswer(**change) for change in plain.get("changes", [])],
            wild=[WildValues(**own) for own in plain.get("wild", [])],
            breaks=[BreakAnswer(**own) for own in plain.get("breaks", [])],
            categories=plain.get("categories", []),
            rows=RowsAnswer(**plain["rows"]) if plain.get("rows") else None,
            least_edge=plain.get("least_edge"),
            least_change=plain.get("least_change"),
            moves=[MoveAnswer(**own) for own in plain.get("moves", [])],
        )


@dataclass(frozen=True)
class Effect(Frozen):
    cause: Hashable
    outcome: Hashable
    values: list[Any] | None  # the second is compared with the first; None for the mean slope
    size: float  # for an outcome with two levels, in the share of the second
    low: float  # the ends of its 95% interval, which spans all readings
    high: float
    adjusted_for: list[Hashable]  # the columns that are held equal
    says: str  # all that in words, with what is in doubt
    plain: float  # the difference with nothing held equal
    rows: int  # that were used
    deciding: list[Hashable]  # the columns whose side of the cause is open, and matters


@dataclass(frozen=True)
class Suspect(Frozen):
    variable: Hashable
    bits: float
    says: str


@dataclass(frozen=True)
class Assignment(Frozen):
    bits: list[float]  # the episode's code length under each context
    context: int | None  # the shortest among the contexts that it could join; None if it differs from all
    verdict: Verdict = "fits"
    nearest: int | None = None  # the context from which it differs least
    differs: list[Hashable] = field(default_factory=list)  # the variables whose mechanisms are not that context's
    shifted: list[Hashable] = field(default_factory=list)  # the roots that moved, and the variables selected on
    unseen: dict[Hashable, str] = field(default_factory=dict)  # by variable: values unlike any in the model
    ranking: list[Suspect] = field(default_factory=list, repr=False)
    says: str = ""  # the verdict, and where to look first

    @property
    def suspects(self) -> pd.DataFrame:
        """All variables, the likeliest origin of a difference first: variable, bits, says."""
        return pd.DataFrame([vars(own) for own in self.ranking], columns=["variable", "bits", "says"])
