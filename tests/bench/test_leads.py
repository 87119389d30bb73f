"""Who leads: paired, under one protocol for both sides, corrected, and centred on any method."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.stats.multitest import multipletests

from continent_bench.figures import leads
from continent_bench.figures.contest import Contest
from continent_bench.figures.means import holm
from continent_bench.figures.results import Results


@pytest.fixture
def scoring(invent):
    """Results on one experiment, from each method's F1 by seed. A key such as "ges/majority" gives an aggregate."""

    def make(scores, study="drift", **config):
        methods = {key.partition("/")[0]: {"in_paper": True} for key in scores}
        results = invent({study: {}}, methods)
        parts = []
        for key, values in scores.items():
            method, _, aggregate = key.partition("/")
            own = results.runs[results.runs.method == method].iloc[: len(values)]
            parts.append(own.assign(f1=values, sid_norm=1 - np.array(values), aggregate=aggregate or "union"))
        return Results(pd.concat(parts, ignore_index=True), results.steps, results.config | config)

    return make


SCORES = {
    "continent_plus": [0.2, 0.4, 0.6, 0.8],
    "continent_pooled": [0.1, 0.3, 0.5, 0.7],
    "ges": [0.5, 0.1, 0.9, 0.6],
    "resit": [0.4, 0.6],  # no better than the default's mean, but above it on the runs that they share
}


def test_a_lead_is_paired_and_a_tie_is_called_a_tie(scoring, ending):
    few = scoring(SCORES)
    [row] = leads.default_leads(few)
    assert list(row.values()) == ["drift", 4, "0.50", "+0.10 (+0.10 to +0.10)", "resit (2 runs)", "-0.20"]
    against_ges = next(found for found in Contest(few, "drift").leads if found.other == "ges")
    assert against_ges.p == pytest.approx(stats.ttest_rel(SCORES["continent_plus"], SCORES["ges"]).pvalue)
    assert against_ges.verdict == "tie"
    assert [row["Behind"] for row in leads.losses(few)] == ["resit (2 runs): -0.20"]

    [row] = leads.default_leads(ending(few, "timeout", "method == 'continent_plus' and seed == 3"))
    assert row["continent_plus"] == "0.30 (1 failed)"


@pytest.mark.parametrize("metric", ["", "sid_norm"])
def test_the_tables_are_centred_on_any_method_and_a_positive_lead_is_better(scoring, metric):
    few = scoring(SCORES, focus="continent_pooled", lead_metric=metric)
    table = leads.leads(few).numbers.set_index("other")
    assert set(table.method) == {"continent_pooled"}
    assert table.lead.to_dict() == pytest.approx({"continent_plus": -0.1, "ges": -0.125, "resit": -0.3})
    assert "continent_pooled" in next(leads.default_leads(few))


def test_a_method_that_never_finishes_loses_and_spoils_no_other_comparison(scoring, ending):
    few = ending(scoring(SCORES, lead_metric="seconds"), "timeout", "method == 'ges'")
    assert {found.other for found in Contest(few, "drift").leads} == {"continent_pooled", "resit"}
    few = Results(few.runs, few.steps, few.config | {"focus": "ges"})
    assert [row["ges"] for row in leads.losses(few)] == ["failed"]


@pytest.mark.parametrize(
    ("rival", "counts"),
    [([0.1, 0.2, 0.5, 0.6], [1, 0, 0]), (SCORES["ges"], [0, 1, 0]), ([0.3, 0.5, 0.7, 0.95], [0, 0, 1])],
)
def test_a_win_needs_a_lead_over_every_rival_and_pooling_is_counted_apart(scoring, rival, counts):
    scores = SCORES | {"continent_pooled": [0.3, 0.5, 0.7, 0.9], "ges": rival, "resit": [0.1, 0.3, 0.5, 0.7]}
    [row] = leads.scoreboard(scoring(scores))
    assert list(row.values())[1:] == [1, *counts, "0, 0, 1"]


def test_data_that_the_focus_cannot_take_is_a_loss(scoring, ending):
    refused = ending(scoring(SCORES), "unsupported", "method == 'continent_plus'")
    assert [row["Losses"] for row in leads.scoreboard(refused)] == [1]
    assert [row["continent_plus"] for row in leads.losses(refused)] == ["unsupported"]


def test_single_runs_are_counted_apart_by_their_scores(scoring):
    [row] = leads.scoreboard(scoring({"continent_plus": [0.5], "ges": [0.4]}))
    assert row["Data"].endswith("with no interval") and row["Wins"] == 1


def test_a_small_lead_that_holds_is_shown(scoring):
    [found] = Contest(scoring({"continent_plus": [0.5] * 3, "ges": [0.5021, 0.502, 0.5019]}), "drift").leads
    assert str(found) == "-0.002 (-0.002 to -0.002) loss"


def test_a_leads_interval_stays_within_the_leads_that_are_possible(scoring):
    [found] = Contest(scoring({"continent_plus": [1, 1, 0], "ges": [0, 0, 1]}), "drift").leads
    assert str(found) == "+0.33 (-1.00 to +1.00) tie"


def test_holms_correction_is_that_of_statsmodels(rng):
    p_values = rng.uniform(0, 0.3, 8).tolist()
    *adjusted, no_test = holm([*p_values, np.nan])
    assert adjusted == pytest.approx(multipletests(p_values, method="holm")[1])
    assert np.isnan(no_test)


def test_many_rivals_turn_a_narrow_verdict_into_a_tie_but_hide_no_loss(scoring):
    pair = {"continent_plus": [0.5] * 4, "ges": [0.55, 0.6, 0.65, 0.7]}
    crowd = pair | {name: [0.3, 0.7, 0.4, 0.6] for name in ("resit", "lingam")}
    assert Contest(scoring(pair), "drift").leads[0].verdict == "loss"
    assert Contest(scoring(crowd), "drift").leads[0].verdict == "tie"
    assert [row["Behind"][:4] for row in leads.losses(scoring(crowd))] == ["ges:"]


def test_a_rivals_best_protocol_holds_for_both_sides(scoring):
    scores = {"continent_plus": 0.6, "continent_plus/majority": 0.9, "ges": 0.5, "ges/majority": 0.1}
    scores |= {"resit": 0.1, "resit/majority": 0.5}
    found = Contest(scoring({key: [value] * 4 for key, value in scores.items()}), "drift").leads
    assert [(each.other, each.protocol, round(each.lead, 2)) for each in found] == [
        ("ges", "union", 0.1),
        ("resit", "majority", 0.4),
    ]


def test_each_verdict_on_the_papers_questions_names_its_protocol(scoring):
    scores = {"continent": 0.9, "continent/majority": 0.8, "continent/best": 0.6, "globe": 0.5, "globe/majority": 0.7}
    rows = leads.paper_leads(scoring({key: [value] * 4 for key, value in scores.items()}, "interventions"))
    assert [(row["Protocol"], row["F1"], row["globe"]) for row in rows] == [
        ("union", "0.90", "+0.40 (+0.40 to +0.40)"),
        ("majority", "0.80", "+0.10 (+0.10 to +0.10)"),
        ("as released", "0.60", "-0.10 (-0.10 to -0.10) loss"),
    ]


def test_public_data_is_judged_by_its_own_score_and_firm_edges_are_counted(invent):
    results = invent()
    rows = {row["Experiment"]: row["Score"] for row in leads.real_data(results)}
    assert rows == {"pairs": "Direction", "bikes": "Tiers"}
    firm = {row["Data"]: row["Firm edges that are right"] for row in leads.firm_edges(results)}
    assert firm["pairs"] == "4 of 8"
