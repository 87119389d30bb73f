"""What a model says of an episode that it has not seen."""

from collections.abc import Hashable
from dataclasses import dataclass, field

import networkx as nx
import pandas as pd

from continent.answers.frozen import Frozen
from continent.answers.suspects import Examined, Suspect, ranked
from continent.core.findings import Judgement, Verdict
from continent.core.work import on_cores
from continent.data.episodes import MIN_ROWS, Read
from continent.data.panel import Panel
from continent.data.sample import Sample
from continent.data.tables import Table
from continent.model.constants import LEAST_SURE
from continent.stream.stream import Stream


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

    @property
    def suspects(self) -> pd.DataFrame:
        """All variables, the likeliest origin of a difference first: variable, bits, says."""
        return pd.DataFrame([vars(own) for own in self.ranking], columns=["variable", "bits", "says"])


def predict(stream: Stream, table: Table) -> int:
    rows, _, _, stamps, *_ = stream.read(table, "episode")[0]
    with on_cores(stream.jobs):
        return int(stream.findings.code_lengths(rows, stamps).argmin())


def assign(stream: Stream, table: Table, name: str, sensitivity: float) -> Assignment:
    return assigned(stream, stream.read(table, name)[0], sensitivity)[0]


def assigned(stream: Stream, episode: Read, sensitivity: float) -> tuple[Assignment, list[Examined]]:
    """Also each variable against the nearest context."""
    rows, findings, names = episode.rows, stream.findings, stream.variables
    with on_cores(stream.jobs):
        bits = findings.code_lengths(rows, episode.stamps)
        found = Judgement("too few rows", int(bits.argmin()))
        if len(rows) >= MIN_ROWS:
            found = findings.judged(rows, episode.stamps, bits, sensitivity)
        new = Panel.of([Sample.in_runs(rows, 0, episode.stamps)], series=True)
        examined = [Examined(stream, j, found.nearest, new) for j in range(len(names))]
        if stream.settings.is_joint:
            found = _by_stretches(examined, found, sensitivity)
        ranking = ranked(examined, found.nearest)

    differs, shifted = ([names[j] for j in own] for own in (found.differs, found.shifted))
    levels = episode.columns.levels
    unseen = {own.name: own.unseen_values(levels.get(own.name, [])) for own in examined if own.is_unseen}
    context = None if found.verdict == "differs" else found.nearest
    return Assignment(bits.tolist(), context, found.verdict, found.nearest, differs, shifted, unseen, ranking), examined


def _by_stretches(examined: list[Examined], found: Judgement, sensitivity: float) -> Judgement:
    """A variable differs too if some stretch of rows is much worse than any known one, and not if those wander alike.

    A root may move, and selection distorts a variable and its ancestors. But neither explains values never seen.
    """
    graph = nx.empty_graph(len(examined), nx.DiGraph)
    graph.add_edges_from((parent, own.column) for own in examined for parent in own.known.parents)
    may_move = {*found.shifted, *(earlier for j in found.shifted for earlier in nx.ancestors(graph, j))}
    strays = (own for own in examined if sensitivity * own.given_parents.excess > 1)
    differs = {own.column for own in strays if own.is_unseen or (own.known.parents and own.column not in may_move)}
    differs |= {j for j in found.differs if not examined[j].given_parents.is_drift}
    is_sure = min(own.rows_in_range for own in examined) >= LEAST_SURE
    verdict: Verdict = "differs" if differs else "fits" if is_sure else "too few rows"
    return Judgement(
        verdict, found.nearest, tuple(sorted(differs)), tuple(j for j in found.shifted if j not in differs)
    )
