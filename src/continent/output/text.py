"""The answer in sentences. The terminal and the report share them."""

from collections.abc import Iterator
from typing import Any

KINDS = {
    "parents": "other parents",
    "function": "same parents, another function or noise",
    "distribution": "a root with another distribution",
    "constant": "held constant",
}


def visible(text: object) -> str:
    """Control characters are spelt out, as they would steer a terminal or break an XML file."""
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in str(text))


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def some(items: list[Any], most: int = 8) -> str:
    return ", ".join(map(str, items[:most])) + (f" and {len(items) - most} more" if items[most:] else "")


def headline(answer: dict[str, Any]) -> str:
    sizes = (count(len(answer[f"{noun}s"]), noun) for noun in ("context", "episode", "variable"))
    return "{} in {} of {}".format(*sizes)


def selection(context: dict[str, Any]) -> str:
    if context["selected_on"] is None:
        return "Its episodes look alike." if context["episodes"][1:] else ""
    root = " It is a root, so an intervention on it would look the same." if context["selected_root"] else ""
    gap = " Their ranges leave a gap, across which only gross changes can be seen." if context["gap"] else ""
    return f"Its episodes were selected on {context['selected_on']}.{root}{gap}"


def notes(answer: dict[str, Any]) -> Iterator[str]:
    if answer["left_out"]:
        yield f"Left out: {some([f'{name} ({why})' for name, why in answer['left_out'].items()], 30)}."
    if dropped := sum(episode["dropped"] for episode in answer["episodes"]):
        yield f"Dropped for gaps: {count(dropped, 'row')}."
    if answer["constant"]:
        yield f"Constant so far, so without edges: {some(answer['constant'], 30)}."
    if answer["per_episode"]:
        yield f"Constant inside each episode: {some(answer['per_episode'], 30)}. Exclude any that is just a label."


def lines(answer: dict[str, Any], edges: int = 10, contexts: int = 10) -> Iterator[str]:
    yield headline(answer)
    for k, context in enumerate(answer["contexts"][:contexts]):
        yield ""
        sizes = f"{count(context['rows'], 'row')}, {count(len(context['edges']), 'edge')}"
        yield f"Context {k} ({sizes}): {some(context['episodes'])}"
        if said := selection(context):
            yield f"  {said}"
        for edge in context["edges"][:edges]:
            yield "  {cause} -> {effect}: {bits:,.0f} bits, direction {direction}".format(**edge)
        if rest := context["edges"][edges:]:
            yield f"  and {count(len(rest), 'weaker edge')}"
    if rest := answer["contexts"][contexts:]:
        yield f"The report has {count(len(rest), 'more context')}."
    yield ""
    for pair in answer["differences"][:contexts]:
        changed = some(list(pair["changed"])) or "no single mechanism"
        yield "Contexts {} and {} differ in: {}".format(*pair["contexts"], changed)
    yield from notes(answer)
