"""Who leads: paired, under one protocol for both sides, corrected, and centred on any method."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.stats.multitest import multipletests

from continent_bench.figures import replication
from continent_bench.figures.losses import AHEAD
from continent_bench.figures.means import holm
from continent_bench.figures.results import Results
from continent_bench.figures.standings import standings


def rows_of(stem, results):
    return replication.table(stem, results).cells.to_dict("records")


def leads_in(results):
    [contest] = standings(results).contests
    return contest.leads()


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
            parts.append(
                own.assign(f1=values, sid_norm=1 - np.array(values), shd_norm=0.1, aggregate=aggregate or "union")
            )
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
    [row] = rows_of("default_leads", few)
    assert list(row.values()) == ["drift", 4, "0.50", "+0.10", "resit (2 runs, 0.30 against 0.50)", "-0.20 loss"]
    against_ges = next(found for found in leads_in(few) if found.other == "ges")
    assert against_ges.p == pytest.approx(stats.ttest_rel(SCORES["continent_plus"], SCORES["ges"]).pvalue)
    assert against_ges.verdict == "tie"
    lost = {row["Metric"]: (row[AHEAD], row["Lead"]) for row in rows_of("losses", few)}
    assert lost["Orientation F1"] == ("resit (2 runs): 0.50 against 0.30", "-0.20")

    [row] = rows_of("default_leads", ending(few, "timeout", "method == 'continent_plus' and seed == 3"))
    assert row["continent_plus"] == "0.30 (1 failed)"


@pytest.mark.parametrize("metric", ["", "sid_norm"])
def test_the_tables_are_centred_on_any_method_and_a_positive_lead_is_better(scoring, metric):
    few = scoring(SCORES, focus="continent_pooled", lead_metric=metric)
    table = replication.table("leads", few).numbers.set_index("other")
    assert set(table.method) == {"continent_pooled"}
    assert table.lead.to_dict() == pytest.approx({"continent_plus": -0.1, "ges": -0.125, "resit": -0.3})
    assert "continent_pooled" in rows_of("default_leads", few)[0]


def test_a_method_that_never_finishes_loses_and_spoils_no_other_comparison(scoring, ending):
    few = ending(scoring(SCORES, lead_metric="seconds"), "timeout", "method == 'ges'")
    assert {found.other for found in leads_in(few)} == {"continent_pooled", "resit"}
    few = Results(few.runs, few.steps, few.config | {"focus": "ges"})
    assert [row["Lead"] for row in rows_of("losses", few)] == ["failed"]


@pytest.mark.parametrize(
    ("rival", "counts"),
    [([0.1, 0.2, 0.5, 0.6], [1, 0, 0]), (SCORES["ges"], [0, 1, 0]), ([0.3, 0.5, 0.7, 0.95], [0, 0, 1])],
)
def test_a_win_needs_a_lead_over_every_rival_and_pooling_is_counted_apart(scoring, rival, counts):
    scores = SCORES | {"continent_pooled": [0.3, 0.5, 0.7, 0.9], "ges": rival, "resit": [0.1, 0.3, 0.5, 0.7]}
    [row] = rows_of("scoreboard", scoring(scores))
    assert list(row.values())[1:] == [1, *counts, counts[-1], "0, 0, 1"]


def test_data_that_the_focus_cannot_take_is_a_loss(scoring, ending):
    refused = ending(scoring(SCORES), "unsupported", "method == 'continent_plus'")
    assert [row["Losses"] for row in rows_of("scoreboard", refused)] == [1]
    assert [row["Lead"] for row in rows_of("losses", refused)] == ["unsupported"]


def test_single_runs_are_counted_apart_by_their_scores(scoring):
    [row] = rows_of("scoreboard", scoring({"continent_plus": [0.5], "ges": [0.4]}))
    assert row["Data"].endswith("with no interval") and row["Wins"] == 1


def test_a_small_lead_that_holds_is_shown(scoring):
    [found] = leads_in(scoring({"continent_plus": [0.5] * 3, "ges": [0.5021, 0.502, 0.5019]}))
    assert str(found) == "-0.0020 (-0.0022 to -0.0018) loss"


def test_a_leads_interval_stays_within_the_leads_that_are_possible(scoring):
    [found] = leads_in(scoring({"continent_plus": [1, 1, 0], "ges": [0, 0, 1]}))
    assert str(found) == "+0.33 (-1.00 to +1.00) tie"


def test_holms_correction_is_that_of_statsmodels(rng):
    p_values = rng.uniform(0, 0.3, 8).tolist()
    *adjusted, no_test = holm([*p_values, np.nan])
    assert adjusted == pytest.approx(multipletests(p_values, method="holm")[1])
    assert np.isnan(no_test)


def test_many_rivals_turn_a_narrow_win_into_a_tie_but_hide_no_loss(scoring):
    pair = {"continent_plus": [0.5] * 4, "ges": [0.55, 0.6, 0.65, 0.7]}
    crowd = pair | {name: [0.3, 0.7, 0.4, 0.6] for name in ("resit", "lingam")}
    for scores, verdict in [(pair, "win"), (crowd, "tie")]:
        verdicts = {found.other: found.verdict for found in leads_in(scoring(scores, focus="ges"))}
        assert verdicts["continent_plus"] == verdict
        assert leads_in(scoring(scores))[0].verdict == "loss"
        assert {row[AHEAD][:4] for row in rows_of("losses", scoring(scores))} == {"ges:"}


def test_runs_that_share_their_rows_give_a_lead_no_interval_and_no_test(scoring):
    results = scoring({"continent_plus": [0.5] * 4, "ges": [0.6, 0.61, 0.62, 0.61]})
    results.design("drift")["source"] = "sachs"
    shared = Results(results.runs, results.steps, results.config)
    [found] = leads_in(shared)
    assert (str(found), found.runs, found.is_tested) == ("-0.11 loss", 4, False)
    assert [row["Data"] for row in rows_of("scoreboard", shared)] == ["Measured data, with no interval"]


@pytest.mark.parametrize(("rival", "text"), [([0.33333, 0.66667, 1], "+0.00 tie"), ([0, 0.33333, 0.66667], "+0.33")])
def test_a_lead_with_no_spread_has_no_interval(scoring, rival, text):
    assert list(map(str, leads_in(scoring({"continent_plus": [0.33333, 0.66667, 1], "ges": rival})))) == [text]


def test_a_loss_under_any_protocol_that_is_shown_is_the_lead_that_is_given(scoring):
    scores = {"continent_plus": 0.9, "continent_plus/best": 0.7, "globe": 0.8}
    results = scoring({key: [value] * 4 for key, value in scores.items()}, "fig3_interventions")
    [row] = rows_of("default_leads", results)
    assert (row["Closest rival"], row["Lead over it"]) == ("globe (as released, 0.70 against 0.80)", "-0.10 loss")


def test_the_kinds_of_stream_are_shown_by_their_functions_each_with_its_closest_rival(scoring):
    results = scoring({"continent_plus": [0.9] * 4, "ges": [0.8, 0.8, 0.1, 0.1], "topic": [0.2, 0.2, 0.6]})
    results.design("drift")["figure"] = "stream_kinds"
    runs = results.runs.assign(mechanism=np.where(results.runs.seed < 2, "linear", "osc"))
    rows = rows_of("stream_leads", Results(runs, results.steps, results.config))
    assert [(row["Functions"], row["Runs"], row["Closest rival"], row["Lead over it"][:5]) for row in rows] == [
        ("all", 4, "ges", "+0.45"),
        ("linear", 2, "ges", "+0.10"),
        ("osc", 2, "topic (1 run)", "+0.30"),
    ]


def test_a_run_that_a_limit_skipped_is_no_loss(scoring, ending):
    skipped = ending(scoring(SCORES), "skipped", "method == 'continent_plus'")
    assert rows_of("losses", skipped) == []
    assert [row["continent_plus"] for row in rows_of("default_leads", skipped)] == ["skipped"]


def test_a_rivals_best_protocol_holds_for_both_sides(scoring):
    scores = {"continent_plus": 0.6, "continent_plus/majority": 0.9, "ges": 0.5, "ges/majority": 0.1}
    scores |= {"resit": 0.1, "resit/majority": 0.5}
    found = leads_in(scoring({key: [value] * 4 for key, value in scores.items()}))
    assert [(each.other, each.protocol, round(each.lead, 2)) for each in found] == [
        ("ges", "union", 0.1),
        ("resit", "majority", 0.4),
    ]


def test_each_verdict_on_the_papers_questions_names_its_protocol(scoring):
    scores = {"continent": 0.9, "continent/majority": 0.8, "continent/best": 0.6, "globe": 0.5, "globe/majority": 0.7}
    rows = rows_of("paper_leads", scoring({key: [value] * 4 for key, value in scores.items()}, "interventions"))
    assert [(row["Protocol"], row["F1"], row["globe"]) for row in rows] == [
        ("union", "0.90", "+0.40"),
        ("majority", "0.80", "+0.10"),
        ("as released", "0.60", "-0.10 loss"),
    ]


def test_public_data_is_judged_by_its_own_score_and_firm_edges_are_counted(invent):
    results = invent()
    for stem, scores in {"real_data": {"pairs": "Direction"}, "sampled_data": {"bikes": "Tiers"}}.items():
        assert {row["Experiment"]: row["Score"] for row in rows_of(stem, results)} == scores
    firm = {row["Data"]: row["Firm edges that are right"] for row in rows_of("firm_edges", results)}
    assert firm["pairs"] == "4 of 8"
