"""The answer in sentences. The terminal and the report share them."""

from collections.abc import Iterator, Sequence

from continent.explain.answer import Answer, Change, ContextAnswer
from continent.explain.summary import Answered, answer_of
from continent.output.escaping import visible

NAMES_IN_A_NOTE = 30  # a note is where a reader looks a column up, so it lists more names than a line of results

KINDS: dict[Change, str] = {
    "parents": "other parents",
    "function": "same parents, another function or noise",
    "distribution": "a root with another distribution",
    "constant": "held constant",
}


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def some(items: Sequence[object], most: int = 8) -> str:
    listed = ", ".join(map(str, items[:most]))
    return listed if len(items) <= most else f"{listed} and {len(items) - most} more"


def headline(answer: Answer) -> str:
    contexts = count(len(answer.contexts), "context")
    episodes = count(len(answer.episodes), "episode")
    variables = count(len(answer.variables), "variable")
    return f"{contexts} in {episodes} of {variables}"


def selection(context: ContextAnswer) -> str:
    if context.selected_on is None:
        return "Its episodes look alike." if len(context.episodes) > 1 else ""
    sentences = [f"Its episodes were selected on {context.selected_on}."]
    if context.selected_root:
        sentences.append("It is a root, so an intervention on it would look the same.")
    if context.gap:
        sentences.append("Their ranges leave a gap, across which only gross changes can be seen.")
    return " ".join(sentences)


def notes(answer: Answer) -> Iterator[str]:
    if answer.left_out:
        reasons = [f"{name} ({why})" for name, why in answer.left_out.items()]
        yield f"Left out: {some(reasons, NAMES_IN_A_NOTE)}."
    if dropped := sum(episode.dropped for episode in answer.episodes):
        yield f"Dropped for gaps: {count(dropped, 'row')}."
    if answer.constant:
        yield f"Constant so far, so without edges: {some(answer.constant, NAMES_IN_A_NOTE)}."
    if answer.per_episode:
        names = some(answer.per_episode, NAMES_IN_A_NOTE)
        yield f"Constant inside each episode: {names}. Exclude any that is just a label."


def lines(answer: Answered, edges: int = 10, contexts: int = 10) -> Iterator[str]:
    """What the terminal shows: at most so many contexts, each with at most so many edges."""
    return map(visible, _lines(answer_of(answer), edges, contexts))


def _lines(answer: Answer, edges: int, contexts: int) -> Iterator[str]:
    yield headline(answer)
    for k, context in enumerate(answer.contexts[:contexts]):
        yield ""
        yield from _context_lines(k, context, edges)
    if rest := answer.contexts[contexts:]:
        yield f"The report has {count(len(rest), 'more context')}."
    yield ""
    for difference in answer.differences[:contexts]:
        first, second = difference.contexts
        changed = some(list(difference.changed)) or "no single mechanism"
        yield f"Contexts {first} and {second} differ in: {changed}"
    yield from notes(answer)


def _context_lines(k: int, context: ContextAnswer, edges: int) -> Iterator[str]:
    sizes = f"{count(context.rows, 'row')}, {count(len(context.edges), 'edge')}"
    yield f"Context {k} ({sizes}): {some(context.episodes)}"
    if said := selection(context):
        yield f"  {said}"
    for edge in context.edges[:edges]:
        yield f"  {edge.cause} -> {edge.effect}: {edge.bits:,.0f} bits, direction {edge.direction}"
    if rest := context.edges[edges:]:
        yield f"  and {count(len(rest), 'weaker edge')}"
