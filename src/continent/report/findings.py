"""What a reader should know first, in a few short sentences. The terminal and the report share them."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator

from continent.answers.answer import Answer, BreakAnswer, ChangeAnswer, EdgeAnswer, EpisodeAnswer
from continent.answers.moves import is_brief
from continent.report import phrases
from continent.report.escaping import visible
from continent.report.wording import count, figure, some

NAMES_IN_A_FINDING = 5  # a finding is read at a glance
IN_THE_FINDINGS = 3  # effects, or changes: the first screen holds no more, and the tables follow soon


def findings(answer: Answer) -> list[str]:
    return [sentence for _, sentences in sections(answer) for sentence in sentences]


def sections(answer: Answer) -> list[tuple[str, list[str]]]:
    """Each has its heading. What changed comes first, if an episode differs or a level moved."""
    both = [("What drives what", drivers(answer)), ("What changed when", events(answer))]
    return [section for section in (both[::-1] if answer.changes or answer.moves else both) if section[1]]


def drivers(answer: Answer) -> list[str]:
    return [visible(sentence) for sentence in _about_edges(answer)]


def events(answer: Answer) -> list[str]:
    return [visible(sentence) for sentence in (*_about_changes(answer), *_about_episodes(answer))]


def chief_changes(answer: Answer, most: int) -> list[ChangeAnswer]:
    """So many of the changes. Those of one variable stand together."""
    by_variable = defaultdict(list)
    for change in _ranked(answer)[:most]:
        by_variable[change.variable].append(change)
    return [change for own in by_variable.values() for change in sorted(own, key=lambda change: change.mechanism)]


def _ranked(answer: Answer) -> list[ChangeAnswer]:
    """Each variable's weightiest change comes before any second one. The outcomes, which have most causes, lead."""
    causes = Counter(edge.effect for edge in answer.edges)
    weights = {episode.name: _weight(episode) for episode in answer.episodes}

    def priority(change: ChangeAnswer) -> tuple[int, float]:
        return causes[change.variable], sum(weights[name] for name in change.episodes)

    in_turn = sorted(answer.changes, key=priority, reverse=True)
    seen: Counter[Hashable] = Counter()
    rounds = []
    for change in in_turn:
        rounds.append(seen[change.variable])
        seen[change.variable] += 1
    return [change for _, change in sorted(zip(rounds, in_turn), key=lambda pair: pair[0])]


def _weight(episode: EpisodeAnswer) -> float:
    """Of each change in the episode: an even share of the bits that they save. The paper's loop gives no bits."""
    if episode.reason is None:
        return 1.0
    return max(episode.reason.change_bits, episode.reason.network_bits) / max(len(episode.reason.changed), 1)


def _about_edges(answer: Answer) -> Iterator[str]:
    if not answer.edges and len(answer.variables) > 1:
        yield "No variable was found to depend on another." + _missed("correlation", answer.least_edge)
    settled = [edge for edge in answer.edges if edge.direction != "toss-up"]
    effects = list(dict.fromkeys(edge.effect for edge in settled))
    for effect in effects[:IN_THE_FINDINGS]:
        yield _about_causes(answer, [edge for edge in settled if edge.effect == effect])
    if others := effects[IN_THE_FINDINGS:]:
        yield f"Causes were also found for {some(others, IN_THE_FINDINGS)}."
    if clear := [edge for edge in settled if edge.says and phrases.is_sure(edge)]:
        yield f"The clearest effect: {clear[0].says}."
    yield from _about_toss_ups(answer)


def _about_causes(answer: Answer, edges: list[EdgeAnswer]) -> str:
    shown, rest = edges[:NAMES_IN_A_FINDING], edges[NAMES_IN_A_FINDING:]
    weaker = f" It has {count(len(rest), 'weaker cause')} too." if rest else ""
    return f"{edges[0].effect} {phrases.follows(answer, shown)}.{weaker}"


def _about_toss_ups(answer: Answer) -> Iterator[str]:
    """A pair with an edge each way is told once, and not at all if one of the two is settled."""
    told = {frozenset((edge.cause, edge.effect)) for edge in answer.edges if edge.direction != "toss-up"}
    toss_ups = []
    for edge in answer.edges:
        if (pair := frozenset((edge.cause, edge.effect))) not in told:
            told.add(pair)
            toss_ups.append(edge)
    if toss_ups:
        links = [phrases.with_chance(phrases.link(edge, line="with"), edge) for edge in toss_ups]
        yield f"Links that may run either way, or not be there: {some(links, IN_THE_FINDINGS)}."
    if pairs := [f"{edge.cause} and {edge.effect}" for edge in toss_ups if "hidden cause" in edge.doubts]:
        others = f", and behind {count(len(pairs) - 1, 'more pair')}" if len(pairs) > 1 else ""
        yield f"A cause that is not in the data may be behind {pairs[0]}{others}."


def _missed(what: str, least: float | None, unit: str = "") -> str:
    """An answer that an earlier release wrote has no such figure."""
    return f" A {what} of under {figure(least)}{unit} could have been missed." if least else ""


def _about_changes(answer: Answer) -> Iterator[str]:
    told = _largest_first(answer)
    yield from (f"{sentence}." for _, sentence in told[:IN_THE_FINDINGS])
    if rest := list(dict.fromkeys(variable for variable, _ in told[IN_THE_FINDINGS:])):
        yield f"There are smaller or briefer changes in {some(rest, IN_THE_FINDINGS)}."
    if not answer.changes and not all(move.is_break for move in answer.moves):
        yield "No episode stands out by itself, so that may be a slow drift."
    elif len(answer.episodes) > 1 and not answer.changes:
        missed = _missed("shift", answer.least_change, " standard deviations")
        yield f"No change was found between the episodes.{missed}"
    elif not told and answer.rows and answer.rows.order in ("clock", "told"):
        yield "No break was found in the series."
    elif not told:
        yield "With one episode, there is nothing to compare it with."


def _largest_first(answer: Answer) -> list[tuple[Hashable, str]]:
    """Plain levels lead. Then come the changes that show in no level, and last all that was brief."""
    total, searched = (answer.rows.total, answer.rows.searched) if answer.rows else (0, 0)
    told = [(is_brief(move.rows[1], searched), move.variable, move.says) for move in answer.moves]

    stepped = {move.variable for move in answer.moves if not move.is_break}
    changes = defaultdict(list)
    for change in _ranked(answer):
        changes[change.variable].append(change)
    told += [(False, name, _of_changes(answer, own)) for name, own in changes.items() if name not in stepped]

    stepped = {move.variable for move in answer.moves if move.is_break}
    breaks = defaultdict(list)
    for found in answer.breaks:
        if not (found.kind == "offset" and found.variable in stepped and found.variable in found.moved):
            breaks[found.variable].append(found)
    for name, own in breaks.items():
        told.append((is_brief(max(found.held_rows for found in own), total), name, _of_breaks(answer, own)))
    return [(variable, says) for _, variable, says in sorted(told, key=lambda own: own[0])]


def _of_changes(answer: Answer, changes: list[ChangeAnswer]) -> str:
    if len(changes) == 1:
        return phrases.compared(answer, changes[0])
    changed = sum(len(change.episodes) for change in changes)
    where = f"in {changed:,} of {len(answer.episodes):,} episodes"
    return f"{changes[0].variable} is not as usual {where}, with {len(changes):,} different changes"


def _of_breaks(answer: Answer, breaks: list[BreakAnswer]) -> str:
    first = breaks[0]
    if len(breaks) == 1:
        return f"{phrases.dated_break(answer, first)}, {first.says}"
    return f"{first.variable} has {len(breaks):,} breaks in how it behaves, the first at {phrases.when(answer, first)}"


def _about_episodes(answer: Answer) -> Iterator[str]:
    reasons = {episode.name: episode.reason for episode in answer.episodes if episode.reason}
    if apart := [name for name, reason in reasons.items() if reason.account == "network"]:
        yield f"Another graph suits {phrases.episodes(answer, apart)}; the edges of all graphs are shown together."
    selected = {name: reason.selected_on for name, reason in reasons.items() if reason.selected_on}
    if selected:
        votes = Counter(variable for variables in selected.values() for variable in variables)
        variables = some([variable for variable, _ in votes.most_common()], NAMES_IN_A_FINDING)
        yield f"Selection on {variables} could explain differences in {count(len(selected), 'episode')}."
