"""The answer in sentences. The terminal and the report share them."""

from collections import Counter
from collections.abc import Hashable, Iterator

from continent.explain.answer import Answer, ChangeAnswer
from continent.explain.summary import Answered, answer_of
from continent.output import phrases
from continent.output.escaping import visible
from continent.output.phrases import KINDS, count, selection, some

__all__ = ["KINDS", "count", "findings", "headline", "lines", "notes", "ranked_changes", "selection", "some", "visible"]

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


def ranked_changes(answer: Answer) -> list[ChangeAnswer]:
    """Those of effects come before those of roots, and each variable's widest change before any second widest."""
    effects = _effects(answer)
    widest_first = sorted(answer.changes, key=lambda change: -len(change.episodes))
    seen: Counter[Hashable] = Counter()
    ranks = []
    for change in widest_first:
        ranks.append((seen[change.variable], change.variable not in effects))
        seen[change.variable] += 1
    return [change for _, change in sorted(zip(ranks, widest_first), key=lambda pair: pair[0])]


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
        yield f"The strongest is that {strongest.cause} drives {strongest.effect}."


def _about_changes(answer: Answer) -> Iterator[str]:
    if len(answer.episodes) == 1:
        yield "With one episode, there is nothing to compare it with."
        return
    if not answer.changes:
        yield "No mechanism was found to change between episodes."
        return
    changed = list(dict.fromkeys(change.variable for change in ranked_changes(answer)))
    effects = [name for name in changed if name in _effects(answer)]
    roots = [name for name in changed if name not in effects]
    if effects:
        yield f"Mechanisms that change between episodes: {some(effects, NAMES_IN_A_FINDING)}."
    if roots:
        yield f"Variables that shift, with no cause in the data: {some(roots, NAMES_IN_A_FINDING)}."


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
    chosen = ranked_changes(answer)[:most]
    in_order = [change for change in answer.changes if change in chosen]
    shown = [f"In {phrases.episodes(answer, change.episodes)}: {phrases.change(change)}" for change in in_order]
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
