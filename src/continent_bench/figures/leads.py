"""The tables that say who leads. They are centred on one method, the config's `focus`."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

import pandas as pd

from continent_bench.figures import cells, layout
from continent_bench.figures.captions import PROTOCOLS
from continent_bench.figures.catalogue import BY_MECHANISM
from continent_bench.figures.cells import Cell
from continent_bench.figures.comparison import by_size, scored
from continent_bench.figures.contest import LOSS, RULE, TIE, WIN, Lead, leads_of
from continent_bench.figures.layout import SHAPED, Row, Rows
from continent_bench.figures.listing import BAR
from continent_bench.figures.means import FEWEST_RUNS, estimate, metric_named, weighted
from continent_bench.figures.results import Results
from continent_bench.figures.standings import MAIN_PROTOCOL, WHOLE, Contest, standings
from continent_bench.figures.table import Table
from continent_bench.running import status

PAPERS = "continent"
CLAIMED = ["authors_selection_bias", "selection_bias", "interventions"]  # where the paper's Q1 and Q2 are put
SCORE_NAMES = {"f1": "F1", "direction_credit": "Direction", "tier_agreement": "Tiers", "break_rows_f1": "Breaks"}
OUTCOMES = {WIN: "Wins", TIE: "Ties", LOSS: "Losses"}
PAPERS_SOURCES = ("authors", "cdt")  # sampled, but as the paper's own streams are

# The kinds of data. Each has a table.
AS_IN_PAPER = "The paper's kinds of stream"
STREAMS = "Fresh episodes"
COLUMNS = "Hard columns"
SWEEPS = "Sweeps"
SERIES = "Time series"
INCIDENTS = "Root causes"
SAMPLED = "Sampled from others' models"
MEASURED = "Measured data"
KINDS = (AS_IN_PAPER, STREAMS, COLUMNS, SWEEPS, SERIES, INCIDENTS, SAMPLED, MEASURED)
KIND_OF_FIGURE = {BY_MECHANISM: STREAMS, "column_kinds": COLUMNS}


def method_note(results: Results) -> str:
    """How the leads are made, for a caption."""
    sentences = [
        "A lead is on the runs that both methods have, and a rival that has fewer is named with their number.",
        f"Both sides combine their graphs by their {MAIN_PROTOCOL}, unless the rival does better under another"
        " protocol, which is then named. Where either changes the score, both sides' scores follow.",
        RULE,
    ]
    if metric := results.config["lead_metric"]:
        sentences.insert(
            0, f"Scores and leads are in {metric_named(metric).label}, and a positive lead is the better one."
        )
    return " ".join(sentences)


def _kind(results: Results, study: str) -> str:
    design = results.design(study)
    if design.get("sweep"):
        return SWEEPS
    if results.is_series(study):
        return SERIES
    if results.is_incident(study):
        return INCIDENTS
    if results.data(study).kind == "simulated" or design["source"] in PAPERS_SOURCES:
        return KIND_OF_FIGURE.get(design["figure"], AS_IN_PAPER)
    return MEASURED if results.data(study).kind == "measured" else SAMPLED


def _contests(results: Results, *kinds: str) -> list[Contest]:
    return [contest for contest in standings(results).contests if _kind(results, contest.study) in kinds]


def _row(contest: Contest, part: str = WHOLE, **between: Any) -> Row:
    """Further columns go between the experiment and its score."""
    results = contest.results
    row = layout.experiment(results, contest.study, contest.point) | between
    row |= {"Runs": len(contest.asked[part]), results.focus_label: contest.score(part).named("score")}
    leads = contest.leads(part)
    if pooling := next((found for found in leads if found.other == BAR), None):
        row["Lead over pooling"] = pooling.cell.remarked(contest.remark(pooling, part), protocol=pooling.protocol)
    if closest := next((found for found in leads if found.other != BAR), None):
        rival = layout.method(results, closest.other)
        row["Closest rival"] = rival.remarked(contest.remark(closest, part), protocol=closest.protocol)
        row["Lead over it"] = closest.cell.named("lead")
    return row


def _metric(contest: Contest) -> Cell:
    return Cell(SCORE_NAMES.get(contest.metric, contest.metric), {"metric": contest.metric})


def leads(results: Results) -> Table:
    rows = [
        layout.experiment(results, contest.study, contest.point)
        | {
            "Metric": contest.metric,
            "Rival": Cell(results.label(found.other), {"method": contest.focus} | found._asdict()),
            "Protocol": Cell(PROTOCOLS[found.protocol].name, {}),
            "Runs": found.runs,
            "Lead": Cell(str(found), {"verdict": found.verdict}),
            "Corrected p": cells.number(found.p_holm, digits=3).named("p_holm"),
        }
        for contest in standings(results).contests
        for found in contest.leads()
    ]
    caption = f"The lead of {results.focus_label} over each method on each experiment. {method_note(results)}"
    return layout.table_of("leads", results, rows, caption)


def paper_leads(results: Results) -> Rows:
    """The F1 of CONTINENT, which includes the selection-aware merge, and its lead over each of the paper's baselines.
    A row applies one protocol to both sides: the union of a method's graphs, as in the paper's text; the edges of a
    majority of the episodes; or, as released, the best model of a method with contexts and the majority of any other.
    {rule}"""
    for study in results.studies(CLAIMED):
        for key, protocol in PROTOCOLS.items():
            for d, own, found in over_baselines(results, study, key):
                row = layout.experiment(results, study) | {"Protocol": protocol.name, "d": d, "Runs": len(own)}
                row["F1"] = cells.number(own.f1.mean())
                yield row | {results.label(each.other): each.cell.named(each.other) for each in found}


def over_baselines(results: Results, study: str, protocol: str) -> Iterator[tuple[Any, pd.DataFrame, list[Lead]]]:
    """For each size: CONTINENT's runs, and its leads in F1 over the paper's baselines."""
    papers = [name for name, method in results.config["method"].items() if method["in_paper"] or name == PAPERS]
    runs = results.under(protocol)
    for d, rows in scored(by_size(runs[(runs.study == study) & runs.method.isin(papers)]), "f1").groupby("d"):
        if len(own := rows[rows.method == PAPERS]):
            yield d, own, sorted(leads_of(PAPERS, rows, "f1", protocol), key=lambda found: papers.index(found.other))


def scoreboard(results: Results) -> Rows:
    """In how many experiments {focus} wins, ties and loses. It loses one that the table of losses lists, by any metric,
    protocol or size, and so one that it cannot take. It wins one if it loses nowhere in it, and beats every rival by
    the main score over all runs. Data that no rival can take is none of the three. Pooling is counted apart, and each
    point of a sweep is an experiment. {rule}"""
    groups = defaultdict(list)
    for kind in KINDS:
        for contest in _contests(results, kind):
            is_tested = len(contest.asked[WHOLE]) >= FEWEST_RUNS and not results.data(contest.study).shares_rows
            name = kind if is_tested else f"{kind}, with no interval"
            groups[name, layout.shaping(results, contest.study)].append(contest)
    for (name, shaped), contests in groups.items():
        outcomes = Counter(_outcome(contest, is_pooling=False) for contest in contests)
        row = {"Data": name, SHAPED: shaped, "Experiments": len(contests)}
        row |= {heading: outcomes[verdict] for verdict, heading in OUTCOMES.items()}
        row["Losses by the main score"] = sum(map(_loses_outright, contests))
        if any(found.other == BAR for contest in contests for found in contest.leads()):
            outcomes = Counter(_outcome(contest, is_pooling=True) for contest in contests)
            counts = {f"pooling_{heading.lower()}": outcomes[verdict] for verdict, heading in OUTCOMES.items()}
            row["Wins, ties and losses against pooling"] = Cell(", ".join(map(str, counts.values())), counts)
        yield row


def _outcome(contest: Contest, is_pooling: bool) -> str:
    """Against pooling, or against all other rivals. It is empty where there is nothing to compare."""
    lost_to = {found.other for leads in contest.losses.values() for found in leads}
    if contest.forfeits or any((other == BAR) == is_pooling for other in lost_to):
        return LOSS
    verdicts = {found.verdict for found in contest.leads() if (found.other == BAR) == is_pooling}
    return TIE if TIE in verdicts else WIN if verdicts else ""


def _loses_outright(contest: Contest) -> bool:
    return WHOLE in contest.forfeits or any(own.verdict == LOSS and own.other != BAR for own in contest.leads())


def default_leads(results: Results) -> Rows:
    """{focus} on the paper's kinds of stream, over all sizes. {how}"""
    return map(_row, _contests(results, AS_IN_PAPER))


def stream_leads(results: Results) -> Rows:
    """{focus} by kind of stream and family of functions, and its F1 in saying which variables changed where. {how}"""
    for contest in _contests(results, STREAMS):
        mechanisms = contest.asked[WHOLE].mechanism.unique()
        for part in [WHOLE, *(name for name in sorted(mechanisms) if name in contest.asked)]:
            changes = estimate(contest.own(part, "changes_f1"), "changes_f1")
            functions = part or ("all" if len(mechanisms) > 1 else mechanisms[0])
            yield _row(contest, part, Functions=functions) | {"Changes": cells.interval(changes)}


def column_leads(results: Results) -> Rows:
    """{focus} by kind of column. {how}"""
    return map(_row, _contests(results, COLUMNS))


def sweep_leads(results: Results) -> Rows:
    """{focus} at each point of each sweep. {how}"""
    return map(_row, _contests(results, SWEEPS))


def series_leads(results: Results) -> Rows:
    """{focus} on time series. F1 is of the summary graph, and Breaks is the F1 of the breaks' rows. Each rival has the
    best of a grid of settings. {how}"""
    return (_row(contest, Score=_metric(contest)) for contest in _contests(results, SERIES))


def root_cause_leads(results: Results) -> Rows:
    """{focus} on root causes: the share of incidents whose origin is the first suspect. Each rival has the best of a
    grid of settings. {how}"""
    return (_row(contest, Data=results.data(contest.study).kind) for contest in _contests(results, INCIDENTS))


def real_data(results: Results) -> Rows:
    """{focus} on measured data. Direction is the weighted share of pairs that are right, with ½ for no answer. Tiers
    counts the edges that agree with the known order. {how}"""
    return (_row(contest, Score=_metric(contest)) for contest in _contests(results, MEASURED))


def sampled_data(results: Results) -> Rows:
    """{focus} on rows that were sampled from other people's networks and simulators. {how}"""
    return (_row(contest, Score=_metric(contest)) for contest in _contests(results, SAMPLED))


def firm_edges(results: Results) -> Rows:
    """How often an edge that {focus} calls firm is right. With tiers, an edge is right if it runs forwards.
    The pairs' share is by weight. An edge that several runs find counts once in each."""
    runs = results.pick()
    runs = runs[runs.method == results.config["focus"]]
    runs = runs[runs.groupby("study").firm_edges.transform("count") > 0]
    runs = runs[runs.firm_edges.notna() | runs.status.isin(status.FAILURES)].assign(place="")
    kinds = {study: _kind(results, study) for study in results.studies()}
    listed_apart = runs.study[runs.study.map(kinds).isin((SERIES, SAMPLED, MEASURED))]  # a large graph hides no other
    for study in listed_apart.unique():
        has_tiers = runs.tier_edges[runs.study == study].notna().any()
        kinds[study] = "Tables with tiers" if has_tiers else results.title(study)
    shaped = runs.study.map({study: layout.shaping(results, study) for study in kinds})
    for (kind, shaping), own in runs.groupby([runs.study.map(kinds), shaped], sort=False):
        yield {
            "Data": kind,
            SHAPED: shaping,
            "Runs": len(own),
            "Firm edges that are right": cells.counted(own, "firm_right").named("firm_right"),
            "Share": cells.number(weighted(own, "firm_right").value),
            "True edges called firm": cells.number(weighted(scored(own, "firm_recall"), "firm_recall").value),
        }


MAKERS = {
    make.__name__: make
    for make in (
        *(scoreboard, paper_leads, default_leads, stream_leads, column_leads, sweep_leads, series_leads),
        *(root_cause_leads, real_data, sampled_data, firm_edges),
    )
}
