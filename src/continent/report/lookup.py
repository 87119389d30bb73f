"""All that the answer says of each variable, for a reader who looks one up."""

from collections.abc import Hashable

from continent.answers.answer import Answer
from continent.report.phrases import with_chance
from continent.report.wording import some

HEADS = ("Follows from", "Drives", "May follow from", "May drive")


def entries(answer: Answer) -> list[tuple[Hashable, list[str]]]:
    """Each variable with its sentences, in the order of the alphabet."""
    linked: dict[Hashable, dict[str, list[str]]] = {name: {head: [] for head in HEADS} for name in answer.variables}
    for edge in answer.edges:
        follows, drives = HEADS[2:] if edge.direction == "toss-up" else HEADS[:2]
        linked[edge.effect][follows].append(with_chance(edge.cause, edge))
        linked[edge.cause][drives].append(with_chance(edge.effect, edge))

    said = {}
    for name, by_head in linked.items():
        said[name] = [f"{head} {some(names)}." for head, names in by_head.items() if names] or ["No edges."]
    for name in {change.variable for change in answer.changes}:
        said[name].append("Changed between episodes.")
    for name in {found.variable for found in answer.breaks}:
        said[name].append("Changed inside an episode.")
    return sorted(said.items(), key=lambda entry: str(entry[0]).casefold())


def without_edges(answer: Answer) -> list[Hashable]:
    ends = {end for edge in answer.edges for end in (edge.cause, edge.effect)}
    return [name for name in answer.variables if name not in ends]
