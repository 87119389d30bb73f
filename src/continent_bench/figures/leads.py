"""The tables that say who leads. They are centred on one method, the config's `focus`."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd

from continent_bench.figures.captions import PROTOCOLS
from continent_bench.figures.comparison import absence, by_size, scored
from continent_bench.figures.contest import MAIN_PROTOCOL, Contest, Lead, corrected, lead
from continent_bench.figures.listing import BAR
from continent_bench.figures.means import FEWEST_RUNS, Estimate, estimate, metric_named, tally, weighted
from continent_bench.figures.results import Results
from continent_bench.figures.table import Table
from continent_bench.running import status

PAPERS = "continent"
CLAIMED = ["authors_selection_bias", "selection_bias", "interventions"]  # where the paper's Q1 and Q2 are put
SCORE_NAMES = {"f1": "F1", "direction_credit": "Direction", "tier_agreement": "Tiers", "break_rows_f1": "Breaks"}
OUTCOMES = ("Wins", "Ties", "Losses")
VERDICTS = (
    "A tie is a lead that does not hold at the 5% level after Holm's correction for all rivals on that experiment."
)

# The kinds of data. Each has a table.
AS_IN_PAPER = "The paper's kinds of stream"
STREAMS = "Fresh episodes"
COLUMNS = "Hard columns"
SWEEPS = "Sweeps"
SERIES = "Time series"
INCIDENTS = "Root causes"
REAL = "Public data"
KINDS = (AS_IN_PAPER, STREAMS, COLUMNS, SWEEPS, SERIES, INCIDENTS, REAL)
KIND_OF_FIGURE = {"stream_kinds": STREAMS, "column_kinds": COLUMNS}

Rows = Iterator[dict[str, Any]]


def focus_label(results: Results) -> str:
    focus = results.config["focus"]
    return results.label(focus) if focus in results.config["method"] else focus


def method_note(results: Results) -> str:
    """How the leads are made, for a caption."""
    metric = results.config["lead_metric"]
    measure = f"Scores and leads are in {metric_named(metric).label}, and a positive lead is the better one. " * bool(
        metric
    )
    return (
        f"{measure}A lead on three runs or more has its paired 95% interval. Both sides combine their graphs by their"
        f" {MAIN_PROTOCOL}, unless the rival does better by their union and that is named. {VERDICTS}"
    )


def _kind(results: Results, study: str) -> str:
    design = results.design(study)
    if design.get("sweep"):
        return SWEEPS
    if results.is_series(study):
        return SERIES
    if results.is_incident(study):
        return INCIDENTS
    if (results.runs.mechanism[results.runs.study == study] == "real").all():
        return REAL
    return KIND_OF_FIGURE.get(design["figure"], AS_IN_PAPER)


def _contests(results: Results, *kinds: str) -> Iterator[Contest]:
    return (contest for kind, contest in _all_contests(results) if kind in kinds)


@lru_cache(maxsize=1)  # most tables here read the same contests
def _all_contests(results: Results) -> list[tuple[str, Contest]]:
    own = results.runs[results.runs.method == results.config["focus"]]
    points = {study: own.point[own.study == study].unique() for study in results.studies()}
    return [(_kind(results, study), Contest(results, study, point)) for study in points for point in points[study]]


def _row(results: Results, contest: Contest, with_metric: bool = False) -> dict[str, Any]:
    row: dict[str, Any] = {"Experiment": contest.title, "Runs": len(contest.asked)}
    if with_metric:
        row["Score"] = SCORE_NAMES.get(contest.metric, contest.metric)
    row[focus_label(results)] = contest.score()
    rivals = [found for found in contest.leads if found.other != BAR]
    if len(rivals) < len(contest.leads):
        row["Lead over pooling"] = next(str(found) for found in contest.leads if found.other == BAR)
    if rivals:
        row |= {"Closest rival": contest.name(rivals[0]), "Lead over it": str(rivals[0])}
    return row


def leads(results: Results) -> Table:
    cells, numbers = [], []
    for contest in _contests(results, *KINDS):
        for found in contest.leads:
            shown = {"Experiment": contest.title, "Metric": contest.metric, "Rival": results.label(found.other)}
            shown |= {"Protocol": found.protocol, "Runs": str(found.runs), "Lead": str(found)}
            cells.append(shown | {"Corrected p": "–" if np.isnan(found.p_holm) else f"{found.p_holm:.3f}"})
            keys = {"experiment": contest.study, "point": contest.point, "metric": contest.metric}
            numbers.append(keys | {"method": contest.focus} | found._asdict() | {"verdict": found.verdict})
    caption = f"The lead of {focus_label(results)} over each method on each experiment. {method_note(results)}"
    return Table("leads", pd.DataFrame(cells), f"{caption} {results.config['note']}".strip(), pd.DataFrame(numbers))


def paper_leads(results: Results) -> Rows:
    """The F1 of CONTINENT, which includes our selection-aware merge, and its lead over each of the paper's baselines
    with its paired 95% interval. A row applies one protocol to both sides: the union of a method's graphs, as in the
    paper's text; the edges of a majority of the episodes; or, as released, the best model of a method with contexts
    and the majority of any other. A tie is a lead that does not hold at the 5% level after Holm's correction for its
    row."""
    for study in results.studies(CLAIMED):
        for key, protocol in PROTOCOLS.items():
            for d, own, found in over_baselines(results, study, key):
                row = {"Experiment": results.title(study), "Protocol": protocol.name, "d": d, "Runs": len(own)}
                yield row | {"F1": f"{own.f1.mean():.2f}"} | {results.label(each.other): str(each) for each in found}


def over_baselines(results: Results, study: str, protocol: str) -> Iterator[tuple[Any, pd.DataFrame, list[Lead]]]:
    """For each size: CONTINENT's runs, and its leads in F1 over the paper's baselines."""
    baselines = [name for name, method in results.config["method"].items() if method["in_paper"] and name != PAPERS]
    runs = results.under(protocol)
    for d, rows in scored(by_size(runs[runs.study == study]), "f1").groupby("d"):
        if len(own := rows[rows.method == PAPERS]):
            yield d, own, corrected([lead(own, rows[rows.method == name], "f1", protocol) for name in baselines])


def scoreboard(results: Results) -> Rows:
    """In how many experiments {focus} wins, ties and loses. A win is a lead over every rival that holds after Holm's
    correction. A loss is any rival ahead by more than the paired 95% interval, with no correction. With fewer than
    three runs there is no interval, and the scores alone decide. Data that it cannot take is a loss, and data that no
    rival can take is none of the three. Each point of a sweep counts as an experiment."""
    groups = defaultdict(list)
    for kind in KINDS:
        for contest in _contests(results, kind):
            groups[kind if len(contest.asked) >= FEWEST_RUNS else f"{kind}, with no interval"].append(contest)
    for name, contests in groups.items():
        over_rivals = Counter(_outcome(own, [each for each in own.leads if each.other != BAR]) for own in contests)
        over_pooling = Counter(_outcome(own, [each for each in own.leads if each.other == BAR]) for own in contests)
        row = {"Data": name, "Experiments": len(contests)} | {word: over_rivals[word] for word in OUTCOMES}
        if any(found.other == BAR for own in contests for found in own.leads):
            row["Wins, ties and losses against pooling"] = ", ".join(str(over_pooling[word]) for word in OUTCOMES)
        yield row


def _outcome(contest: Contest, found: list[Lead]) -> str:
    """Empty where there is nothing to compare."""
    wins, ties, losses = OUTCOMES
    if absence(contest.asked) or any(each.is_behind for each in found):
        return losses
    if not found:
        return ""
    return wins if all(each.is_ahead for each in found) else ties


def default_leads(results: Results) -> Rows:
    """{focus} on the paper's kinds of stream, over all sizes. {how}"""
    return (_row(results, contest) for contest in _contests(results, AS_IN_PAPER))


def stream_leads(results: Results) -> Rows:
    """{focus} by kind of stream, and its F1 in saying which variables changed where. {how}"""
    for contest in _contests(results, STREAMS):
        yield _row(results, contest) | {"Changes": format(estimate(contest.own, "changes_f1"))}


def column_leads(results: Results) -> Rows:
    """{focus} by kind of column. {how}"""
    return (_row(results, contest) for contest in _contests(results, COLUMNS))


def sweep_leads(results: Results) -> Rows:
    """{focus} at each point of each sweep. {how}"""
    return (_row(results, contest) for contest in _contests(results, SWEEPS))


def series_leads(results: Results) -> Rows:
    """{focus} on time series. F1 is of the summary graph, and Breaks is the F1 of the breaks' rows. Each rival has the
    best of a grid of settings. {how}"""
    return (_row(results, contest, with_metric=True) for contest in _contests(results, SERIES))


def root_cause_leads(results: Results) -> Rows:
    """{focus} on root causes: the share of incidents whose origin is the first suspect. Each rival has the best of a
    grid of settings. {how}"""
    return (_row(results, contest) for contest in _contests(results, INCIDENTS))


def real_data(results: Results) -> Rows:
    """{focus} on public data. Direction is the weighted share of pairs that are right, with ½ for no answer. Tiers
    counts the edges that agree with the known order. {how}"""
    return (_row(results, contest, with_metric=True) for contest in _contests(results, REAL))


def firm_edges(results: Results) -> Rows:
    """How often an edge that {focus} calls firm is right. With tiers, an edge is right if it runs forwards.
    The pairs' share is by weight. An edge that several runs find counts once in each."""
    runs = results.pick()
    runs = runs[runs.method == results.config["focus"]]
    runs = runs[runs.groupby("study").firm_edges.transform("count") > 0]
    runs = runs[runs.firm_edges.notna() | runs.status.isin(status.FAILURES)].assign(place="")
    kinds = {study: _kind(results, study) for study in results.studies()}
    listed_apart = runs.study[runs.study.map(kinds).isin((SERIES, REAL))]  # so that one large graph hides no other
    for study in listed_apart.unique():
        has_tiers = runs.tier_edges[runs.study == study].notna().any()
        kinds[study] = "Tables with tiers" if has_tiers else results.title(study)
    for kind, own in runs.groupby(runs.study.map(kinds), sort=False):
        yield {
            "Data": kind,
            "Runs": len(own),
            "Firm edges that are right": tally(own, "firm_right"),
            "Share": format(Estimate(weighted(own, "firm_right").value)),
            "True edges called firm": format(Estimate(weighted(scored(own, "firm_recall"), "firm_recall").value)),
        }


def losses(results: Results) -> Rows:
    """Every experiment in which some method is ahead of {focus}: by more than its paired 95% interval, or on too few
    runs for one. {how}"""
    for contest in _contests(results, *KINDS):
        ahead = [f"{contest.name(found)}: {found}" for found in contest.leads if found.is_behind]
        if absence(contest.asked):
            ahead = ["Every method that finished"]
        if ahead:
            yield {"Experiment": contest.title, focus_label(results): contest.score(), "Behind": "; ".join(ahead)}


MAKERS = {
    make.__name__: make
    for make in (
        *(scoreboard, paper_leads, default_leads, stream_leads, column_leads, sweep_leads, series_leads),
        *(root_cause_leads, real_data, firm_edges, losses),
    )
}
