"""The report's opening: where the focus wins and loses. Data that did not shape the default comes first."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from continent_bench.figures import layout
from continent_bench.figures.captions import FIGURE_TITLES
from continent_bench.figures.contest import LOSS, TIE, WIN, Lead, corrected, leads_of
from continent_bench.figures.listing import BAR, is_of_families
from continent_bench.figures.means import counts, metric_named
from continent_bench.figures.results import RUN, Results
from continent_bench.figures.standings import MAIN_PROTOCOL, WHOLE, Contest, standings

HEADINGS = {
    layout.BLIND: "On data that was set aside, and did not shape the default",
    "no": "On data that did not shape the default",
    "yes": "On data that shaped the default",
}
# How an experiment can end, with the losses first. Only a paired interval makes a method better or worse.
WORSE = "Worse than a rival"
NO_ANSWER = "No answer, where a rival has one"
LOWER = "Behind a rival, with no interval"
BETTER = "Better than every rival"
HIGHER = "Ahead of every rival, with no interval"
TIED = "Not clearly better or worse"
LOSSES = (WORSE, NO_ANSWER, LOWER)
OUTCOMES = (*LOSSES, BETTER, HIGHER, TIED)
FOLDED = (HIGHER, TIED)  # their lists open on a click
FEWEST_EDGES = 10  # for an experiment's share of firm edges to be singled out


class Finding(NamedTuple):
    subject: str
    text: str


class Group(NamedTuple):
    """The experiments that are alike in whether they shaped the default."""

    heading: str
    is_shaped: bool
    summary: str
    findings: list[Finding]
    outcomes: dict[str, list[Finding]]


def groups(results: Results) -> list[Group]:
    by_shaping = defaultdict(list)
    for contest in standings(results).contests:
        by_shaping[layout.shaping(results, contest.study)].append(contest)
    found = []
    for shaping, heading in HEADINGS.items():
        contests = by_shaping[shaping]
        if outcomes := _outcomes(contests):
            findings = [*_families(results, contests), *_firm_edges(results, contests)]
            if not (is_shaped := shaping == "yes"):
                findings += _root_causes(results, contests)
            found.append(Group(heading, is_shaped, _summary(results, outcomes), findings, outcomes))
    return found


def _rivals(leads: list[Lead]) -> list[Lead]:
    """The best comes first. A loss with an interval stands before one without."""
    rivals = (found for found in leads if found.other != BAR)
    return sorted(rivals, key=lambda found: (found.verdict != LOSS, _outcome([found]) != WORSE, found.lead))


def _outcome(leads: list[Lead]) -> str:
    has_interval = {
        verdict: [not np.isnan(own.low) for own in leads if own.verdict == verdict] for verdict in (LOSS, WIN)
    }
    if has_interval[LOSS]:
        return WORSE if any(has_interval[LOSS]) else LOWER
    if any(found.verdict == TIE for found in leads):
        return TIED
    return BETTER if all(has_interval[WIN]) else HIGHER


def _outcomes(contests: list[Contest]) -> dict[str, list[Finding]]:
    """By each experiment's main score. One that no rival can take has no outcome."""
    found = defaultdict(list)
    for contest in contests:
        title = contest.results.title(contest.study, contest.point)
        if WHOLE in contest.forfeits:
            found[NO_ANSWER].append(Finding(title, f"{contest.forfeits[WHOLE].capitalize()}."))
        elif rivals := _rivals(contest.leads()):
            scores = _against(contest.results, rivals[0], contest.remark(rivals[0], with_scores=False))
            found[_outcome(rivals)].append(Finding(title, f"{metric_named(contest.metric).label}: {scores}."))
    return {outcome: found[outcome] for outcome in OUTCOMES if outcome in found}


def _against(results: Results, best: Lead, remark: str) -> str:
    rival = layout.method(results, best.other).remarked(remark)
    return f"{best.scores} for {rival}, a lead of {best.text}"


def _summary(results: Results, outcomes: dict[str, list[Finding]]) -> str:
    def among(*names: str) -> int:
        return sum(len(outcomes.get(name, [])) for name in names)

    total, untested = among(*OUTCOMES), among(LOWER, HIGHER)
    return (
        f"Of {total} experiment{'s' * (total > 1)}, {results.focus_label} is behind a rival in {among(*LOSSES)},"
        f" ahead of every rival in {among(BETTER, HIGHER)}, and not clearly either in {among(TIED)}."
    ) + f" In {untested}, the scores alone decide, with no interval." * bool(untested)


def _families(results: Results, contests: list[Contest]) -> Iterator[Finding]:
    """F1 over all data sets of a figure."""
    focus, by_figure = results.config["focus"], defaultdict(list)
    for contest in contests:
        if is_of_families(design := results.design(contest.study)):
            by_figure[design["figure"]].append(contest.counted("f1", MAIN_PROTOCOL))
    for figure, families in by_figure.items():
        rows = pd.concat(families)
        if rivals := _rivals(_over_families(focus, rows)):
            best, data_sets = rivals[0], (rows.method == focus).sum()
            scores = _against(results, best, f"on {best.runs} of them" * bool(best.runs < data_sets))
            text = f"{_outcome(rivals)}. F1 over {data_sets} data set{'s' * bool(data_sets > 1)}: {scores}."
            yield Finding(FIGURE_TITLES.get(figure, figure), text)


def _over_families(focus: str, rows: pd.DataFrame) -> list[Lead]:
    """On the data sets that each rival shares with the focus, the families weigh alike, as in their table."""
    leads = []
    for other in rows.method.unique():
        pair = rows[rows.method.isin([focus, other])]
        pair = pair[pair.duplicated(RUN, keep=False)]
        weights = 1 / pair.groupby("study").f1.transform("size")
        leads += leads_of(focus, pair.assign(weight=weights), "f1", MAIN_PROTOCOL)
    return corrected(leads)


def _firm_edges(results: Results, contests: list[Contest]) -> Iterator[Finding]:
    tallies = {}
    for contest in contests:
        right, firm = counts(contest.asked[WHOLE], "firm_right")
        if firm:
            tallies[results.title(contest.study, contest.point)] = right, firm
    if not tallies:
        return
    right, firm = map(sum, zip(*tallies.values()))
    text = f"{right:,} of {firm:,} are right ({right / firm:.1%})."
    shares = {title: right / firm for title, (right, firm) in tallies.items() if firm >= FEWEST_EDGES}
    if shares and len(tallies) > 1 and shares[lowest := min(shares, key=shares.__getitem__)] < right / firm:
        text += " Of the experiments with {} or more, the lowest share is {:,} of {:,} ({}).".format(
            FEWEST_EDGES, *tallies[lowest], lowest
        )
    yield Finding("Edges that it calls firm", text)


def _root_causes(results: Results, contests: list[Contest]) -> Iterator[Finding]:
    for contest in contests:
        if results.is_incident(contest.study) and len(firsts := contest.own(metric="origin_first").origin_first):
            text = f"The origin is its first suspect in {firsts.sum():.0f} of {len(firsts)} incidents"
            if contest.metric == "origin_first" and (rivals := _rivals(contest.leads())):
                scores = _against(results, rivals[0], contest.remark(rivals[0], with_scores=False))
                text = f"{_outcome(rivals)}. {text}: {scores}"
            yield Finding(f"Root causes: {results.title(contest.study, contest.point)}", f"{text}.")
