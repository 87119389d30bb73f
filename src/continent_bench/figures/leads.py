"""The tables that say who leads. A lead is a mean difference on the same runs, and has a paired interval."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from continent_bench.figures.catalogue import BAR, PAPER_METHODS
from continent_bench.figures.comparison import absence, metrics_that_apply, scored
from continent_bench.figures.means import METRICS, in_words, tally, weighted
from continent_bench.figures.results import RUN, Results
from continent_bench.running import status

DEFAULT = "continent_plus"
PAPERS = "continent"
CLAIMED = ["authors_selection_bias", "selection_bias", "interventions"]  # where the paper's Q1 and Q2 are put
SCORE_NAMES = {"f1": "F1", "direction_credit": "Direction", "tier_agreement": "Tiers"}
LEAST_LEAD = 0.005  # a smaller one would be printed as 0.00

# The kinds of data. Each has a table.
AS_IN_PAPER = "The paper's kinds of stream"
STREAMS = "Fresh episodes"
COLUMNS = "Hard columns"
SWEEPS = "Sweeps"
REAL = "Public data"
KIND_OF_FIGURE = {"stream_kinds": STREAMS, "column_kinds": COLUMNS}

Rows = Iterator[dict[str, Any]]


class Lead(NamedTuple):
    """Of one method over another."""

    other: str
    mean: float
    half: float  # of its 95% interval; NaN for a single run
    runs: int

    @property
    def is_tie(self) -> bool:
        return abs(self.mean) < LEAST_LEAD or abs(self.mean) <= self.half

    @property
    def is_loss(self) -> bool:
        return self.mean < 0 and not self.is_tie

    def __str__(self) -> str:
        difference = f"{round(self.mean, 2) + 0.0:+.2f}"  # adding 0.0 turns -0.0 into 0.0
        if np.isnan(self.half):
            return difference
        verdict = " tie" if self.is_tie else " loss" if self.is_loss else ""
        return f"{difference} ± {self.half:.2f}{verdict}"


def lead(own: pd.DataFrame, other: pd.DataFrame, metric: str) -> Lead | None:
    """Each table has one method's runs. None if they share no run that has the metric."""
    paired = own.merge(other[[*RUN, metric]], on=RUN, suffixes=("", "_other"))
    paired = paired.assign(difference=paired[metric] - paired[f"{metric}_other"]).dropna(subset="difference")
    if paired.empty:
        return None
    return Lead(other.method.iloc[0], *weighted(paired, "difference"), len(paired))


class Contest:
    """The default against every other method, on one experiment or one point of a sweep."""

    def __init__(self, results: Results, study: str, point: str = "") -> None:
        self.results = results
        runs = results.drawn(results.runs[(results.runs.study == study) & (results.runs.point == point)])
        self.title = results.title(study, point)
        self.metric = metrics_that_apply(runs)[0]
        here = Results(runs, results.steps.iloc[:0], results.config)
        self.views = [scored(here.pick(*preferred), self.metric, "study") for preferred in ([], ["majority"], ["best"])]
        self.asked = here.pick().query("method == @DEFAULT")
        self.own = self.views[0][self.views[0].method == DEFAULT]

    def score(self) -> str:
        if self.own.empty:
            return absence(self.asked) or "–"
        failed = (self.own.status != status.OK).sum()
        is_share = METRICS[self.metric].counted_by
        score = tally(self.own, self.metric) if is_share else f"{weighted(self.own, self.metric)[0]:.2f}"
        return score + (f" ({failed} failed)" if failed else "")

    def lead_over(self, method: str) -> Lead | None:
        """The other method's graphs are combined in the way that suits it best."""
        leads = [lead(self.own, view[view.method == method], self.metric) for view in self.views]
        return min(filter(None, leads), key=lambda found: found.mean, default=None)

    def leads(self) -> list[Lead]:
        """The smallest first."""
        others = [method for method in self.results.methods(self.views[0]) if method != DEFAULT]
        return sorted(filter(None, map(self.lead_over, others)), key=lambda found: found.mean)

    def row(self, with_metric: bool = False) -> dict[str, Any]:
        row: dict[str, Any] = {"Experiment": self.title, "Runs": len(self.asked)}
        if with_metric:
            row["Score"] = SCORE_NAMES[self.metric]
        row[self.results.label(DEFAULT)] = self.score()
        row["Lead over pooling"] = str(self.lead_over(BAR) or "–")
        rivals = [found for found in self.leads() if found.other != BAR]
        if rivals:
            closest = rivals[0]
            fewer = f" ({closest.runs})" if closest.runs < len(self.own) else ""
            row |= {"Closest rival": self.results.label(closest.other) + fewer, "Lead over it": str(closest)}
        return row


def _kind(results: Results, study: str) -> str:
    design = results.design(study)
    if design.get("sweep"):
        return SWEEPS
    if (results.runs.mechanism[results.runs.study == study] == "real").all():
        return REAL
    return KIND_OF_FIGURE.get(design["figure"], AS_IN_PAPER)


def _contests(results: Results, *kinds: str) -> Iterator[Contest]:
    ours = results.runs[results.runs.method == DEFAULT]
    for study in results.studies():
        if _kind(results, study) in kinds:
            yield from (Contest(results, study, point) for point in ours.point[ours.study == study].unique())


def paper_leads(results: Results) -> Rows:
    """The F1 of CONTINENT, which includes our selection-aware merge, and its paired lead over each of the paper's
    baselines by their majority. A tie is a lead whose 95% interval holds 0. RESIT is paired on the runs that it has."""
    runs = results.pick("majority")
    for study in results.studies(CLAIMED):
        for d, rows in scored(runs[runs.study == study], "f1", "d").groupby("d"):
            own = rows[rows.method == PAPERS]
            if own.empty:
                continue
            row = {"Experiment": results.title(study), "d": d, "Runs": len(own), "F1": f"{own.f1.mean():.2f}"}
            for method in results.methods(rows):
                if method in PAPER_METHODS and method != PAPERS:
                    row[results.label(method)] = str(lead(own, rows[rows.method == method], "f1") or "–")
            yield row


def default_leads(results: Results) -> Rows:
    """The default's F1 on the paper's kinds of stream, over all sizes, and its paired leads."""
    return (contest.row() for contest in _contests(results, AS_IN_PAPER))


def stream_leads(results: Results) -> Rows:
    """The default's F1 by kind of stream, its paired leads, and its F1 in saying which variables changed where."""
    for contest in _contests(results, STREAMS):
        yield contest.row() | {"Changes": in_words(*weighted(contest.own, "changes_f1"))}


def column_leads(results: Results) -> Rows:
    """The default's F1 by kind of column, and its paired leads."""
    return (contest.row() for contest in _contests(results, COLUMNS))


def sweep_leads(results: Results) -> Rows:
    """The default's F1 at each point of each sweep, and its paired leads."""
    return (contest.row() for contest in _contests(results, SWEEPS))


def real_data(results: Results) -> Rows:
    """The default on public data, and its paired leads. Direction is the weighted share of pairs that are right, with
    ½ for no answer. Tiers counts the edges that agree with the known order. A single run has no interval."""
    return (contest.row(with_metric=True) for contest in _contests(results, REAL))


def firm_edges(results: Results) -> Rows:
    """How often an edge that the default calls firm is right. With tiers, an edge is right if it runs forwards.
    The pairs' share is by weight. An edge that several runs find counts once in each."""
    runs = results.pick()
    runs = runs[(runs.method == DEFAULT) & runs.firm_edges.notna()]
    kinds = {study: _kind(results, study) for study in results.studies()}
    for study in runs.study[runs.study.map(kinds) == REAL].unique():  # so that one large graph hides no other
        has_tiers = runs.tier_edges[runs.study == study].notna().any()
        kinds[study] = "Tables with tiers" if has_tiers else results.title(study)
    for kind, own in runs.groupby(runs.study.map(kinds), sort=False):
        yield {
            "Data": kind,
            "Runs": len(own),
            "Firm edges that are right": tally(own, "firm_right"),
            "Share": in_words(weighted(own, "firm_right")[0], np.nan),
            "True edges called firm": in_words(weighted(own, "firm_recall")[0], np.nan),
        }


def losses(results: Results) -> Rows:
    """Every experiment in which some method beats the default: by more than its paired 95% interval, or on a single
    run. The default's lead over each is in brackets."""
    for contest in _contests(results, AS_IN_PAPER, STREAMS, COLUMNS, SWEEPS, REAL):
        lost = [found for found in contest.leads() if found.is_loss]
        if lost:
            winners = [f"{results.label(found.other)} ({str(found).removesuffix(' loss')})" for found in lost]
            yield {"Experiment": contest.title, results.label(DEFAULT): contest.score(), "Loses to": "; ".join(winners)}


MAKERS = {
    make.__name__: make
    for make in (paper_leads, default_leads, stream_leads, column_leads, sweep_leads, real_data, firm_edges, losses)
}
