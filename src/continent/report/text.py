"""The terminal's lines, and the notes that the report shares with them."""

from collections.abc import Iterator
from itertools import groupby

from continent.answers.answer import Answer, Assignment
from continent.core.tuning import TUNING
from continent.report import phrases
from continent.report.escaping import visible
from continent.report.findings import chief_changes, findings
from continent.report.phrases import selection
from continent.report.summary import Answered, answer_of
from continent.report.wording import count, some

NAMES_IN_A_NOTE = 30  # a note is where a reader looks a column up, so it lists more names than a line of results
SUSPECTS = 3  # in the terminal; the page and the JSON have more
FEW_CONTEXTS = 8  # more are a list of episodes over again, which the changes give better


def headline(answer: Answer) -> str:
    contexts = count(len(answer.contexts), "context")
    episodes = count(len(answer.episodes), "episode")
    variables = count(len(answer.variables), "variable")
    return f"{contexts} in {episodes} of {variables}"


def notes(answer: Answer) -> Iterator[str]:
    if answer.rows:
        yield f"{answer.rows.says}."
    if answer.left_out:
        reasons = [f"{name} ({why})" for name, why in answer.left_out.items()]
        yield f"Left out: {some(reasons, NAMES_IN_A_NOTE)}."
    if dropped := sum(episode.dropped for episode in answer.episodes):
        yield f"Dropped for gaps: {count(dropped, 'row')}."
    if answer.wild:
        places = [f"{own.variable} ({own.first:g} in row {own.row} of {own.episode})" for own in answer.wild]
        total = count(sum(own.count for own in answer.wild), "wild value")
        yield f"Far from all others, and kept with little weight: {total}, as in {some(places, NAMES_IN_A_NOTE)}."
    if answer.constant:
        yield f"Constant so far, so without edges: {some(answer.constant, NAMES_IN_A_NOTE)}."
    if answer.per_episode:
        names = some(answer.per_episode, NAMES_IN_A_NOTE)
        yield f"Constant inside each episode: {names}. Exclude any that is just a label."


def lines(answer: Answered, edges: int = 10, contexts: int = 10, changes: int = 10) -> Iterator[str]:
    """What the terminal shows: the findings, and then at most so many edges, changes and contexts."""
    answer = answer_of(answer)
    paragraphs = [
        [headline(answer), *findings(answer)],
        _edge_lines(answer, edges),
        _change_lines(answer, changes),
        _break_lines(answer, changes),
        _context_lines(answer, contexts),
        list(notes(answer)),
    ]
    for k, paragraph in enumerate(filter(None, paragraphs)):
        if k:
            yield ""
        yield from map(visible, paragraph)


def assignment_lines(name: str, found: Assignment) -> Iterator[str]:
    """The verdict, the first suspects if it differs, and the values that are new."""
    suspects = [own for own in found.ranking[:SUSPECTS] if own.bits >= TUNING.chance_bits or own is found.ranking[0]]
    details = [f"suspect {k}: {own.says}" for k, own in enumerate(suspects, 1)]
    details = details if found.verdict == "differs" else []
    details += [f"new values of {variable}: {values}" for variable, values in list(found.unseen.items())[:SUSPECTS]]
    yield visible(f"{name}: {phrases.verdict(found)}")
    yield from (visible(f"  {line}") for line in [found.says, *details] if line)


def _edge_lines(answer: Answer, most: int) -> list[str]:
    shown = [phrases.edge(edge) for edge in answer.edges[:most]]
    has_chances = any(edge.probability is not None for edge in answer.edges)
    title = "Edges, the strongest first" + (", with the chance that each is there and runs this way" * has_chances)
    return _section(title, shown, len(answer.edges) - len(shown), "weaker edge")


def _change_lines(answer: Answer, most: int) -> list[str]:
    chief = chief_changes(answer, most)
    shown = []
    for variable, own in groupby(chief, lambda change: change.variable):
        baseline = phrases.usual(answer, variable, most=2)
        shown.append(f"{variable}, against {baseline or 'its usual mechanism'}")
        shown += [f"  {phrases.dated(answer, change)}" for change in own]
    return _section("Changes", shown, len(answer.changes) - len(chief), "more change")


def _break_lines(answer: Answer, most: int) -> list[str]:
    shown = [f"{phrases.dated_break(answer, own)}: {own.says}" for own in answer.breaks[:most]]
    return _section("Breaks: changes inside an episode", shown, len(answer.breaks) - len(shown), "later break")


def _context_lines(answer: Answer, most: int) -> list[str]:
    """Of many contexts, only the largest few are shown."""
    largest_first = sorted(range(len(answer.contexts)), key=lambda k: -answer.contexts[k].rows)
    shown = []
    for k in sorted(largest_first[: min(most, FEW_CONTEXTS)]):
        context = answer.contexts[k]
        sizes = f"{count(context.rows, 'row')}, {count(len(context.edges), 'edge')}"
        line = f"Context {k} ({sizes}): {phrases.episodes(answer, context.episodes)}"
        shown.append(line if context.selected_on is None else f"{line}. {selection(context)}")
    title = "Contexts: episodes that share their mechanisms"
    return _section(title, shown, len(answer.contexts) - len(shown), "more context")


def _section(title: str, shown: list[str], unshown: int, noun: str) -> list[str]:
    rest = [f"and {count(unshown, noun)} in the report"] if unshown else []
    return [title, *(f"  {line}" for line in shown + rest)] if shown or rest else []
