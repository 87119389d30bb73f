"""The answer in sentences. The terminal and the report share them."""

from collections import Counter
from collections.abc import Hashable, Iterator

from continent.explain.answer import Answer, ChangeAnswer
from continent.explain.summary import Answered, answer_of
from continent.output import phrases
from continent.output.escaping import visible
from continent.output.phrases import KINDS, count, selection, some

__all__ = ["KINDS", "chief_changes", "count", "findings", "headline", "lines", "notes", "selection", "some", "visible"]

NAMES_IN_A_NOTE = 30  # a note is where a reader looks a column up, so it lists more names than a line of results
NAMES_IN_A_FINDING = 5  # a finding is read at a glance
FEW_CONTEXTS = 6  # more are a list of episodes over again, which the changes give better


def headline(answer: Answer) -> str:
    contexts = count(len(answer.contexts), "context")
    episodes = count(len(answer.episodes), "episode")
    variables = count(len(answer.variables), "variable")
    return f"{contexts} in {episodes} of {variables}"


def findings(answer: Answer) -> list[str]:
    """What a reader should know first, in a few sentences."""
    sentences = [*_about_edges(answer), *_about_changes(answer), *_about_episodes(answer)]
    return [visible(sentence) for sentence in sentences]


def chief_changes(answer: Answer, most: int) -> list[ChangeAnswer]:
    """So many of the changes, in the answer's own order."""
    chosen = _ranked(answer)[:most]
    return [change for change in answer.changes if change in chosen]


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


def lines(answer: Answered, edges: int = 10, contexts: int = 10, changes: int = 10) -> Iterator[str]:
    """What the terminal shows: the findings, and then at most so many edges, changes and contexts."""
    answer = answer_of(answer)
    paragraphs = [
        [headline(answer), *findings(answer)],
        _edge_lines(answer, edges),
        _change_lines(answer, changes),
        _context_lines(answer, contexts),
        list(notes(answer)),
    ]
    for k, paragraph in enumerate(filter(None, paragraphs)):
        if k:
            yield ""
        yield from map(visible, paragraph)


def _ranked(answer: Answer) -> list[ChangeAnswer]:
    """Each variable's widest change comes before any second widest. The outcomes, which have most causes, lead."""
    causes = Counter(edge.effect for edge in answer.edges)
    in_turn = sorted(answer.changes, key=lambda change: (-causes[change.variable], -len(change.episodes)))
    seen: Counter[Hashable] = Counter()
    rounds = []
    for change in in_turn:
        rounds.append(seen[change.variable])
        seen[change.variable] += 1
    return [change for _, change in sorted(zip(rounds, in_turn), key=lambda pair: pair[0])]


def _effects(answer: Answer) -> set[Hashable]:
    return {edge.effect for edge in answer.edges}


def _about_edges(answer: Answer) -> Iterator[str]:
    if not answer.edges:
        yield "No variable was found to depend on another."
        return
    directions = Counter(edge.direction for edge in answer.edges)
    given = f", and given for {directions['given']}" if directions["given"] else ""
    size = count(len(answer.edges), "edge")
    yield f"The graph has {size}; the direction is firm for {directions['firm'] or 'none'}{given}."
    strongest = answer.edges[0]
    ends = f"{strongest.cause} and {strongest.effect}"
    if strongest.direction == "toss-up":
        yield f"The strongest link is between {ends}, but which of them is the cause is not settled."
    else:
        how_much = f": {strongest.says}" if strongest.says else ""
        yield f"The strongest is {strongest.cause} -> {strongest.effect}{how_much}."


def _about_changes(answer: Answer) -> Iterator[str]:
    if len(answer.episodes) == 1:
        yield "With one episode, there is nothing to compare it with."
        return
    if not answer.changes:
        yield "No mechanism was found to change between episodes."
        return
    ranked = _ranked(answer)
    changed = list(dict.fromkeys(change.variable for change in ranked))
    effects = [name for name in changed if name in _effects(answer)]
    roots = [name for name in changed if name not in effects]
    if effects:
        yield f"Mechanisms that change between episodes: {some(effects, NAMES_IN_A_FINDING)}."
    if roots:
        yield f"Variables that shift, with no cause in the data: {some(roots, NAMES_IN_A_FINDING)}."
    yield f"{phrases.dated(answer, ranked[0], most=2)}."


def _about_episodes(answer: Answer) -> Iterator[str]:
    reasons = {episode.name: episode.reason for episode in answer.episodes if episode.reason}
    if apart := [name for name, reason in reasons.items() if reason.account == "network"]:
        yield f"Another graph suits {phrases.episodes(answer, apart)}; the edges of all graphs are shown together."
    selected = {name: reason.selected_on for name, reason in reasons.items() if reason.selected_on}
    if selected:
        votes = Counter(variable for variables in selected.values() for variable in variables)
        variables = some([variable for variable, _ in votes.most_common()], NAMES_IN_A_FINDING)
        yield f"Selection on {variables} could explain differences in {count(len(selected), 'episode')}."


def _edge_lines(answer: Answer, most: int) -> list[str]:
    shown = [phrases.edge(edge) for edge in answer.edges[:most]]
    return _section("Edges, the strongest first", shown, len(answer.edges), "weaker edge")


def _change_lines(answer: Answer, most: int) -> list[str]:
    shown = [phrases.dated(answer, change) for change in chief_changes(answer, most)]
    return _section("Changes, against the usual mechanisms", shown, len(answer.changes), "more change")


def _context_lines(answer: Answer, most: int) -> list[str]:
    """Of many contexts, only the largest few are shown."""
    largest_first = sorted(range(len(answer.contexts)), key=lambda k: -answer.contexts[k].rows)
    shown = []
    for k in sorted(largest_first[: min(most, FEW_CONTEXTS)]):
        context = answer.contexts[k]
        sizes = f"{count(context.rows, 'row')}, {count(len(context.edges), 'edge')}"
        line = f"Context {k} ({sizes}): {phrases.episodes(answer, context.episodes)}"
        shown.append(line if context.selected_on is None else f"{line}. {selection(context)}")
    return _section("Contexts: episodes that share their mechanisms", shown, len(answer.contexts), "more context")


def _section(title: str, shown: list[str], total: int, noun: str) -> list[str]:
    rest = [f"and {count(total - len(shown), noun)} in the report"] if total > len(shown) else []
    return [title, *(f"  {line}" for line in shown + rest)] if total else []
