"""The paper's claims, each with what these runs say of it. No verdict is written in advance of the runs."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import pandas as pd

from continent_bench.figures.captions import PROTOCOLS
from continent_bench.figures.comparison import by_size, scored
from continent_bench.figures.contest import LOSS, TIE, WIN, Lead, leads_of
from continent_bench.figures.leads import PAPERS, over_baselines
from continent_bench.figures.means import FEWEST_RUNS, Estimate
from continent_bench.figures.replication import PUBLISHED
from continent_bench.figures.results import RUN, Results
from continent_bench.figures.roster import BASELINES
from continent_bench.figures.views import steps_by_view

HOLDS = "Holds"
IN_PART = "Holds in part"
NOT_FOUND = "Not confirmed"
TOO_FEW = "Too few runs to tell"
NOT_COMPARABLE = "Not comparable"
NOT_TESTED = "Not tested"

CLAIMED_MODELS = {"selection_bias": 2, "interventions": 3}
PAPERS_REGED_ROWS = 20_000
OUTCOMES = {TIE: "It ties with", LOSS: "It is behind", "": "No test compares it with"}  # by `_tested`


class Finding(NamedTuple):
    verdict: str
    evidence: list[str]


class Claim(NamedTuple):
    text: str
    finding: Finding
    shown_in: list[str]  # the stems of figures and tables


def claims(results: Results) -> list[Claim]:
    return [
        Claim(
            "Q1. Under selection bias, CONTINENT beats the baselines.",
            _beats_baselines(results, ["selection_bias", "authors_selection_bias"]),
            ["fig2_selection_bias", "paper_leads"],
        ),
        Claim(
            "Q2. Under unknown interventions, it still clearly beats them.",
            _beats_baselines(results, ["interventions"]),
            ["fig3_interventions", "paper_leads"],
        ),
        Claim(
            "Q3. Where mechanisms change, it picks a good network for an episode that it has not seen.",
            _held_out(results),
            ["table1_held_out", "published_table1"],
        ),
        Claim("Q4. Its models end with a lower SHD than they start with.", _improves(results), ["fig4_shd_over_time"]),
        Claim(
            "Q4. It keeps about two models under selection bias, and about three under interventions.",
            _counts_models(results),
            ["fig5_model_count"],
        ),
        Claim("On the gene expression data REGED15, it comes out on top.", _on_reged(results), ["fig6_reged15"]),
    ]


def _verdict(checks: Iterable[bool | None]) -> str:
    """A check is None if it lacked the runs."""
    outcomes = set(checks)
    if not outcomes:
        return NOT_TESTED
    if outcomes == {None}:
        return TOO_FEW
    if outcomes == {True}:
        return HOLDS
    return IN_PART if True in outcomes else NOT_FOUND


def _tested(found: Lead) -> str:
    """Its verdict, if that rests on a test. Scores alone settle no claim."""
    return found.verdict if found.is_tested else ""


def _all_win(leads: list[Lead]) -> bool | None:
    verdicts = set(map(_tested, leads))
    if verdicts & {TIE, LOSS}:
        return False
    return True if verdicts == {WIN} else None


def _beats_baselines(results: Results, studies: list[str]) -> Finding:
    """A check is one experiment, protocol and size: there it must beat them all."""
    checks: list[bool | None] = []
    evidence = []
    unmet = dict(BASELINES)
    for study in results.studies(studies):
        protocols_by_outcome = defaultdict(list)
        for key, protocol in PROTOCOLS.items():
            by_d = {d: found for d, _, found in over_baselines(results, study, key) if found}
            checks += map(_all_win, by_d.values())
            if leads := [(d, found) for d in by_d for found in by_d[d]]:
                protocols_by_outcome[_outcome(results, leads)].append(protocol.name)
            for _, found in leads:
                unmet.pop(found.other, None)
        for outcome, names in protocols_by_outcome.items():
            evidence.append(f"{results.title(study)} ({', '.join(names)}): {outcome}")
    if evidence and unmet:
        checks.append(None)
        evidence.append(f"It was not compared with {', '.join(unmet.values())}.")
    return Finding(_verdict(checks), evidence)


def _outcome(results: Results, leads: list[tuple[int, Lead]]) -> str:
    """It counts the wins, and names each baseline and size that is none."""
    tested = [found.verdict for _, found in leads if found.is_tested]
    if not tested:
        ahead = sum(found.lead > 0 for _, found in leads)
        return (
            f"its mean F1 is the higher in {ahead} of {len(leads)} comparisons, on too few independent runs for a test."
        )
    sentences = [f"its F1 is ahead in {tested.count(WIN)} of {len(leads)} comparisons."]
    for verdict, opening in OUTCOMES.items():
        sizes = defaultdict(list)
        for d, found in leads:
            if _tested(found) == verdict:
                sizes[results.label(found.other)].append(str(d))
        if sizes:
            named = "; ".join(f"{label} at d = {', '.join(own)}" for label, own in sizes.items())
            sentences.append(f"{opening} {named}.")
    return " ".join(sentences)


def _own_runs(results: Results, study: str) -> pd.DataFrame:
    runs = results.pick()
    return runs[(runs.study == study) & (runs.method == PAPERS)]


def _held_out(results: Results) -> Finding:
    evidence = []
    for study, published in PUBLISHED["table1"].items():
        means = scored(by_size(_own_runs(results, study)), "held_out_f1").groupby("d").held_out_f1.mean().dropna()
        beside = [
            f"{f1:.2f} at d = {d}" + (f" (published {published[str(d)][-1]:.2f})" if str(d) in published else "")
            for d, f1 in means.items()
        ]
        if beside:
            evidence.append(f"{results.title(study)}: its F1 is {', '.join(beside)}.")
    if not evidence:
        return Finding(NOT_TESTED, [])
    return Finding(
        NOT_COMPARABLE, [*evidence, "The paper's data for this was not released, and the simulation here is easier."]
    )


def _watched(results: Results, study: str) -> pd.DataFrame:
    """CONTINENT's runs that were followed on the way, with what it had after the first and after the last episode."""
    steps = steps_by_view(results).sort_values("episode")
    by_run = steps[steps.method == PAPERS].groupby(RUN, as_index=False)
    course = by_run.agg(
        first_shd=("running_shd_norm", "first"),
        last_shd=("running_shd_norm", "last"),
        last_models=("running_models", "last"),
    )
    return _own_runs(results, study).merge(course).dropna(subset=["first_shd", "models"])


def _improves(results: Results) -> Finding:
    checks, evidence = [], []
    for study in CLAIMED_MODELS:
        runs = _watched(results, study)
        at_first = runs.assign(method="at first", model_shd_norm=runs.first_shd)
        for fall in leads_of(PAPERS, pd.concat([runs, at_first]), "model_shd_norm", "", sign=-1):
            checks.append(_all_win([fall]))
            evidence.append(
                f"{results.title(study)}: the SHD is {runs.first_shd.mean():.2f} after the first episode,"
                f" {runs.last_shd.mean():.2f} after the last, and {runs.model_shd_norm.mean():.2f} after the final"
                f" merge. In all it changes by {Estimate(-fall.lead, -fall.high, -fall.low):+z.2f}."
            )
    return Finding(_verdict(checks), evidence)


def _counts_models(results: Results) -> Finding:
    checks, evidence = [], []
    for study, claimed in CLAIMED_MODELS.items():
        if len(runs := _watched(results, study)):
            running, merged = runs.last_models.mean(), runs.models.mean()
            checks.append(claimed in (round(running), round(merged)) if len(runs) >= FEWEST_RUNS else None)
            evidence.append(
                f"{results.title(study)}: it has {running:.1f} models after the last episode, and {merged:.1f} after"
                " the final merge."
            )
    return Finding(_verdict(checks), evidence)


def _on_reged(results: Results) -> Finding:
    finding = _beats_baselines(results, ["reged15"])
    if finding.evidence and (rows := results.design("reged15")["reged_rows"]) < PAPERS_REGED_ROWS:
        smaller = f"These runs draw on {rows:,} rows, and the paper's on {PAPERS_REGED_ROWS:,}."
        return Finding(NOT_COMPARABLE, [*finding.evidence, smaller])
    return finding
