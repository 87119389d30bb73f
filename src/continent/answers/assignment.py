"""What a model says of an episode that it has not seen."""

from collections.abc import Hashable
from dataclasses import dataclass, field

from continent.answers.frozen import Frozen
from continent.core.findings import Judgement, Verdict
from continent.core.work import on_cores
from continent.data.episodes import MIN_ROWS
from continent.data.tables import Table
from continent.stream.stream import Stream


@dataclass(frozen=True)
class Assignment(Frozen):
    bits: list[float]  # the episode's code length under each context
    context: int | None  # the shortest among the contexts that it could join; None if it differs from all
    verdict: Verdict = "fits"
    nearest: int | None = None  # the context from which it differs least
    differs: list[Hashable] = field(default_factory=list)  # the variables whose mechanisms are not that context's
    shifted: list[Hashable] = field(default_factory=list)  # the roots that moved, and the variables selected on


def predict(stream: Stream, table: Table) -> int:
    rows, _, _, stamps = stream.read(table, "episode")
    with on_cores(stream.jobs):
        return int(stream.findings.code_lengths(rows, stamps).argmin())


def assign(stream: Stream, table: Table, name: str, sensitivity: float) -> Assignment:
    rows, _, _, stamps = stream.read(table, name)
    with on_cores(stream.jobs):
        bits = stream.findings.code_lengths(rows, stamps)
        found = Judgement("too few rows", int(bits.argmin()))
        if len(rows) >= MIN_ROWS:
            found = stream.findings.judged(rows, stamps, bits, sensitivity)
    differs, shifted = ([stream.variables[j] for j in own] for own in (found.differs, found.shifted))
    context = None if found.verdict == "differs" else found.nearest
    return Assignment(bits.tolist(), context, found.verdict, found.nearest, differs, shifted)
