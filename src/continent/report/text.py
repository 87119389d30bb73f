"""The answer in sentences. The terminal and the report share them."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from itertools import groupby

from continent.answers.answer import Answer, Assignment, ChangeAnswer, EpisodeAnswer
from continent.answers.surprise import CHANCE_BITS
from continent.report import phrases
from continent.report.escaping import visible
from continent.report.phrases import count, selection
from continent.report.summary import Answered, answer_of
from continent.report.wording import figure, listed, some

NAMES_IN_A_NOTE = 30  # a note is where a reader looks a column up, so it lists more names than a line of results
NAMES_IN_A_FINDING = 5  # a finding is read at a glance
IN_THE_FINDINGS = 3  # effects, changes and breaks: the first screen holds no more, and the tables follow soon
SUSPECTS = 3  # in the terminal; the page and the JSON have more
FEW_CONTEXTS = 8  # more are a list of episodes over again, which the changes give better


def headline(answer: Answer) -> str:
    contexts = count(len(answer.contexts), "context")
    episodes = count(len(answer.episodes), "episode")
    variables = count(len(answer.variables), "variable")
    return f"{contexts} in {episodes} of {variables}"


def findings(answer: Answer) -> list[str]:
    """What a reader should know first, in a few sentences."""
    return [*drivers(answer), *events(answer)]


def drivers(answer: Answer) -> list[str]:
    """What drives what."""
    return [visible(sentence) for sentence in _about_edges(answer)]


def events(answer: Answer) -> list[str]:
    """What changed when."""
    sentences = [*_about_changes(answer), *_about_breaks(answer), *_about_episodes(answer)]
    return [visible(sentence) for sentence in sentences]


def chief_changes(answer: Answer, most: int) -> list[ChangeAnswer]:
    """So many of the changes. Those of one variable stand together."""
    by_variable = defaultdict(list)
    for change in _ranked(answer)[:most]:
        by_variable[change.variable].append(change)
    return [change for own in by_variable.values() for change in sorted(own, key=lambda change: change.mechanism)]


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
    suspects = [own for own in found.ranking[:SUSPECTS] if own.bits >= CHANCE_BITS or own is found.ranking[0]]
    details = [f"suspect {k}: {own.says} [{own.bits:,.0f} bits]" for k, own in enumerate(suspects, 1)]
    details = details if found.verdict == "differs" else []
    details += [f"new values of {variable}: {values}" for variable, values in list(found.unseen.items())[:SUSPECTS]]
    yield visible(f"{name}: {phrases.verdict(found)}")
    yield from (visible(f"  {line}") for line in details)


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
    if not answer.edges:
        if len(answer.variables) > 1:
            yield "No variable was found to depend on another." + _missed("correlation", answer.least_edge)
        return
    effects = list(dict.fromkeys(edge.effect for edge in answer.edges))
    for effect in effects[:IN_THE_FINDINGS]:
        yield _about_causes(answer, effect)
    if rest := effects[IN_THE_FINDINGS:]:
        yield f"Causes or links were also found for {some(rest, IN_THE_FINDINGS)}."
    directed = [edge for edge in answer.edges if edge.direction != "toss-up"]
    if clear := [edge for edge in directed if edge.says and phrases.is_sure(edge)]:
        yield f"The clearest effect: {clear[0].says}."
    if pairs := [f"{edge.cause} and {edge.effect}" for edge in answer.edges if "hidden cause" in edge.doubts]:
        others = f", and behind {count(len(pairs) - 1, 'more pair')}" if len(pairs) > 1 else ""
        yield f"A cause that is not in the data may be behind {pairs[0]}{others}."


def _missed(what: str, least: float | None, unit: str = "") -> str:
    """An answer that an earlier release wrote has no such figure."""
    return f" A {what} of under {figure(least)}{unit} could have been missed." if least else ""


def _about_causes(answer: Answer, effect: Hashable) -> str:
    edges = [edge for edge in answer.edges if edge.effect == effect]
    shown, rest = edges[:NAMES_IN_A_FINDING], edges[NAMES_IN_A_FINDING:]
    settled = [edge for edge in shown if edge.direction != "toss-up"]
    sentences = [f"{effect} {phrases.follows(answer, settled)}."] if settled else []
    if unsettled := [edge.cause for edge in shown if edge.direction == "toss-up"]:
        subject = "It is also" if settled else f"{effect} is"
        sentences.append(f"{subject} linked to {listed(unsettled)}, but the data do not settle which is the cause.")
    return " ".join([*sentences, f"It has {count(len(rest), 'weaker link')} too."] if rest else sentences)


def _about_breaks(answer: Answer) -> Iterator[str]:
    """The latest, since they still hold."""
    earlier, latest = answer.breaks[:-IN_THE_FINDINGS], answer.breaks[-IN_THE_FINDINGS:]
    for when, own in groupby(latest, lambda own: phrases.when(answer, own)):
        breaks = list(own)
        yield f"From {when}: {', and '.join(found.says for found in breaks)}.{phrases.moved(breaks)}"
    if earlier:
        names = some(list(dict.fromkeys(own.variable for own in earlier)), NAMES_IN_A_FINDING)
        yield f"Before that, {names} had {count(len(earlier), 'lasting change')}."


def _about_changes(answer: Answer) -> Iterator[str]:
    if len(answer.episodes) == 1:
        yield from [] if answer.breaks else ["With one episode, there is nothing to compare it with."]
        return
    if not answer.changes:
        missed = _missed("shift", answer.least_change, " standard deviations")
        yield f"No change was found between the episodes.{missed}"
        return
    ranked = _ranked(answer)
    leading = {change.variable: change for change in reversed(ranked)}
    changed = list(dict.fromkeys(change.variable for change in ranked))
    for variable in changed[:IN_THE_FINDINGS]:
        yield f"{phrases.compared(answer, leading[variable])}."
    if rest := [change.variable for change in ranked[min(len(changed), IN_THE_FINDINGS) :]]:
        names = some(list(dict.fromkeys(rest)), IN_THE_FINDINGS)
        yield f"{'There is' if len(rest) == 1 else 'There are'} {count(len(rest), 'more change')}, in {names}."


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
    return _section("Edges, the strongest first", shown, len(answer.edges) - len(shown), "weaker edge")


def _change_lines(answer: Answer, most: int) -> list[str]:
    chief = chief_changes(answer, most)
    shown = []
    for variable, own in groupby(chief, lambda change: change.variable):
        baseline = phrases.usual(answer, variable, most=2)
        shown.append(f"{variable}, against {baseline or 'its usual mechanism'}")
        shown += [f"  {phrases.dated(answer, change)}" for change in own]
    return _section("Changes", shown, len(answer.changes) - len(chief), "more change")


def _break_lines(answer: Answer, most: int) -> list[str]:
    shown = [f"From {phrases.when(answer, own)}: {own.says}" for own in answer.breaks[:most]]
    return _section("Breaks: lasting changes inside an episode", shown, len(answer.breaks) - len(shown), "later break")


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
