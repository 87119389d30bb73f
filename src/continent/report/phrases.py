"""The parts of an answer in words: episodes, edges, changes, reasons and verdicts."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from itertools import groupby

from continent.answers.answer import (
    Answer,
    Assignment,
    BreakAnswer,
    ChangeAnswer,
    ContextAnswer,
    EdgeAnswer,
    Kind,
    MoveAnswer,
    Reason,
)
from continent.core.findings import Change, Doubt
from continent.report.wording import apart, count, in_runs, listed, some

BASELINE_LETTERS = 25  # a longer list of the usual episodes would bury the change; the map shows them
SUREST = 99  # percent: no edge is certain
VERBS: dict[int | None, str] = {1: "rises with higher", -1: "falls with higher"}

KINDS: dict[Kind | Change, str] = {
    "parents": "other causes",
    "function": "the same causes, with another function or noise",
    "distribution": "another distribution",
    "constant": "held constant",
    "offset": "another level",
    "trend": "another trend",
    "gain": "a stronger or weaker response",
    "curve": "another response to one cause",
    "scale": "more or less noise",
}
DOUBTS: dict[Doubt, str] = {
    "poor fit": "the mechanism leaves a pattern in its noise, so the comparison of directions is not to be trusted",
    "episodes disagree": "a good share of the episodes favour the other direction",
    "hidden cause": "the two seem to share a cause that is not in the data, so neither need act on the other",
}


def episodes(answer: Answer, names: Sequence[str], most: int = 4) -> str:
    """About so many names or runs, as in "2011-03, 2012-01 to 2012-06 and 2 more"."""
    chosen = set(names)
    arrivals = [episode.name for episode in answer.episodes]
    runs = [list(run) for is_chosen, run in groupby(arrivals, chosen.__contains__) if is_chosen]
    return in_runs(runs, most)


def usual(answer: Answer, variable: Hashable, most: int = 4) -> str:
    """The episodes that a variable's changes are measured against."""
    changed = {name for found in answer.changes if found.variable == variable for name in found.episodes}
    return episodes(answer, [episode.name for episode in answer.episodes if episode.name not in changed], most)


def chance(edge: EdgeAnswer) -> str:
    """Rounded down, so that a toss-up never shows the figure of a firm edge. The paper's loop gives none."""
    return "" if edge.probability is None else f"{min(int(round(100 * edge.probability, 6)), SUREST)}%"


def with_chance(name: object, edge: EdgeAnswer) -> str:
    return f"{name} ({chance(edge)} likely)" if chance(edge) else str(name)


def link(edge: EdgeAnswer, arrow: str = "→", line: str = "—") -> str:
    """A toss-up is no arrow."""
    return f"{edge.cause} {line if edge.direction == 'toss-up' else arrow} {edge.effect}"


def size(edge: EdgeAnswer) -> str:
    return f"if {edge.cause} is the cause, {edge.says}" if edge.direction == "toss-up" and edge.says else edge.says


def direction(edge: EdgeAnswer) -> str:
    return f"{edge.direction}: {', '.join(edge.doubts)}" if edge.doubts else edge.direction


def lags(edge: EdgeAnswer) -> str:
    """As in "lag 3", or "lags 0, 1"."""
    return f"lag{'s' * (len(edge.lags) > 1)} {some(edge.lags, 4)}"


def when(answer: Answer, found: BreakAnswer) -> str:
    """As in "1983-02-01", or "row 120 of March"."""
    place = f"row {found.row:,}" if found.time is None else str(found.time)
    is_plain = len(answer.episodes) == 1 or place.startswith(f"{found.episode}-")
    return place if is_plain else f"{place}, in {found.episode}"


def dated_break(answer: Answer, found: BreakAnswer) -> str:
    held = f", for {count(found.held_rows, 'row')}" if found.held_rows else ""
    return f"From {when(answer, found)}{held}"


def span(move: MoveAnswer, side: int) -> str:
    return f"{move.spans[side]} ({count(move.rows[side], 'row')})"


def edge(found: EdgeAnswer) -> str:
    said = f": {size(found)}" if found.says else ""
    kind = "direction given" if found.direction == "given" else found.direction
    support = "; ".join([kind, *found.doubts])
    return f"{chance(found):>3} {link(found, '->', '--')}{said} [{support}]".removeprefix("    ")


def change(found: ChangeAnswer) -> str:
    """An answer that release 0.1.0 wrote has no clause of its own."""
    return found.says or f"{found.variable}: {KINDS[found.kind]}"


def plain_means(found: ChangeAnswer) -> str:
    if not found.means:
        return ""
    usual, own = apart(found.means[0], found.means[1])
    return f"{own}, against a usual {usual}"


def dated(answer: Answer, found: ChangeAnswer, most: int = 4) -> str:
    plain = f" [plain averages: {plain_means(found)}]" if found.means else ""
    return f"In {episodes(answer, found.episodes, most)}: {change(found)}{plain}"


def compared(answer: Answer, found: ChangeAnswer, most: int = 2) -> str:
    """As in "In 2012, cnt is 63% higher, compared with 2011"."""
    baseline = usual(answer, found.variable, most)
    against = baseline if 0 < len(baseline) <= BASELINE_LETTERS else "the usual episodes"
    return f"In {episodes(answer, found.episodes, most)}, {change(found)}, compared with {against}"


def is_sure(edge: EdgeAnswer) -> bool:
    """Does the interval of its size exclude 0?"""
    return (edge.low or 0) > 0 or (edge.high or 0) < 0


def sign(answer: Answer, edge: EdgeAnswer) -> int | None:
    """Only where the interval excludes 0. Levels neither rise nor fall."""
    has_levels = edge.cause in answer.categories or edge.effect in answer.categories
    return edge.sign if is_sure(edge) and not has_levels else None


def follows(answer: Answer, edges: Sequence[EdgeAnswer]) -> str:
    """As in "depends on hr (99% likely), and rises with higher temp (91% likely)"."""
    by_verb = defaultdict(list)
    for own in edges:
        by_verb[VERBS.get(sign(answer, own), "depends on")].append(with_chance(own.cause, own))
    return ", and ".join(f"{verb} {listed(causes)}" for verb, causes in by_verb.items())


def lacking(answer: Answer, context: ContextAnswer) -> str:
    """The edges of the whole graph that are not in the context's."""
    own = {(found.cause, found.effect) for found in context.edges}
    absent = [found for found in answer.edges if (found.cause, found.effect) not in own]
    return some([link(found) for found in absent]) or "none"


def selection(context: ContextAnswer) -> str:
    if context.selected_on is None:
        return "Its episodes look alike." if len(context.episodes) > 1 else ""
    sentences = [f"Its episodes differ in {context.selected_on}, and may have been selected on it."]
    if context.selected_root:
        sentences.append("It is a root, so an intervention on it would look the same.")
    if context.gap:
        sentences.append("Their ranges leave a gap, across which only gross changes can be seen.")
    return " ".join(sentences)


def reason(found: Reason) -> str:
    if found.account == "network":
        return "another graph suits it better"
    parts = []
    if found.selected_on:
        blend = "a combination of " if len(found.selected_on) > 1 else ""
        parts.append(f"possibly selected on {blend}{some(found.selected_on)}")
    if changed := [name for name in found.changed if name not in found.selected_on]:
        parts.append(f"changed in {some(changed)}")
    return "; ".join(parts) or "the usual mechanisms"


def verdict(found: Assignment) -> str:
    if found.verdict == "too few rows":
        return f"too few rows to tell; the nearest is context {found.nearest}"
    shifted = f"; shifted: {some(found.shifted)}" if found.shifted else ""
    if found.verdict == "fits":
        return f"fits context {found.context}{shifted}"
    where = f" in {some(found.differs)}" if found.differs else ""  # the paper's test names no variable
    return f"fits none of the contexts; it differs{where} from the nearest, context {found.nearest}{shifted}"
