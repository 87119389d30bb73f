"""What the report says first, and what it keeps apart: data that was set aside, and the default told the targets."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from continent_bench.figures import opening, replication, roster
from continent_bench.figures.catalogue import Kind, targets
from continent_bench.figures.results import Results
from continent_bench.settings.schema import SUSPECTS

FAMILY = {"source": "fitted", "is_family": True}
SHOP = {"source": "sockshop", "task": SUSPECTS, "is_family": True}
STUDIES = {
    "nets": FAMILY | {"figure": "families"},
    "shop": SHOP,
    "blind_nets": FAMILY | {"figure": "blind_families", "set_aside": True},
    "blind_brains": FAMILY | {"figure": "blind_families", "set_aside": True},
    "blind_shop": SHOP | {"set_aside": True},
}
OURS = {"continent_plus": {"contexts": True}, "continent_pooled": {}}
TOLD = "continent_targets"


def with_runs(results, **columns):
    return Results(results.runs.assign(**columns), results.steps, results.config)


@pytest.fixture(scope="module")
def mixed(invent):
    """The default finds every origin, and is always right when firm, but only on the data that shaped it."""
    results = invent(STUDIES, OURS | {"flop": {}, "tabu": {"max_runs": 3}})
    runs = results.runs
    is_shop, is_blind = runs.study.str.endswith("shop"), runs.study.str.startswith("blind")
    is_first = np.where(is_blind, (runs.method != "continent_plus") | (runs.seed == 0), runs.method == "continent_plus")
    return with_runs(
        results,
        f1=runs.f1.mask(is_shop),
        firm_edges=runs.firm_edges.mask(is_shop),
        firm_right=runs.firm_right.where(is_blind, 1.0).mask(is_shop),
        origin_first=pd.Series(is_first, dtype=float).where(is_shop),
        found_edges=8,
        variant=None,
    )


def test_the_data_that_was_set_aside_comes_first_with_its_own_numbers(mixed):
    blind, shaped = opening.groups(mixed)
    assert "set aside" in blind.heading and not blind.is_shaped and shaped.is_shaped
    assert blind.summary.startswith("Of 3 experiments") and shaped.summary.startswith("Of 2 experiments")
    _, firm, causes = (found.text for found in blind.findings)
    assert firm.startswith("8 of 16 are right") and shaped.findings[1].text.startswith("8 of 8 are right")
    assert "first suspect in 1 of 4 incidents: 0.25 against 1.00" in causes


def test_the_f1_of_all_families_is_paired_and_is_that_of_their_table(mixed):
    runs = mixed.runs[mixed.runs.study.isin(["blind_nets", "blind_brains"])]
    f1 = runs.pivot(index=["study", "seed"], columns="method", values="f1")
    leads = f1[["flop", "tabu"]].rsub(f1.continent_plus, axis=0)
    best = leads.mean().idxmin()
    low, high = stats.ttest_1samp(leads[best].dropna(), 0).confidence_interval()
    text = opening.groups(mixed)[0].findings[0].text
    assert f"for {best}" in text and f"{leads[best].mean():+.2f} ({low:+.2f} to {high:+.2f})" in text

    table = replication.table("families", mixed).numbers
    mean = table[(table.experiment == "mean") & (table.shaped == "no, blind") & (table.method == best)].iloc[0]
    assert f"F1 over 8 data sets: {mean.score_focus:.2f} against {mean.score:.2f}" in text


@pytest.mark.parametrize("stem", ["families", "firm_edges", "root_causes", "root_cause_leads", "scoreboard"])
def test_a_table_shows_both_kinds_of_data_apart(mixed, stem):
    assert set(replication.table(stem, mixed).numbers.shaped) == {"yes", "no, blind"}


def test_each_kind_of_data_has_its_own_calibration(mixed):
    figures = [target for target in targets(mixed.config, mixed.pairs()) if target.kind is Kind.CALIBRATION]
    assert {target.name: {study for study, _ in target.needs} for target in figures} == {
        "calibration": {"nets"},
        "blind_calibration": {"blind_nets", "blind_brains"},
    }


@pytest.mark.parametrize(
    ("own", "source", "outcome"),
    [
        ([0.9, 0.91, 0.92, 0.9], "simulated", opening.BETTER),
        ([0.1, 0.11, 0.12, 0.1], "simulated", opening.WORSE),
        ([0.9, 0.2, 0.6, 0.7], "simulated", opening.TIED),
        ([0.9, 0.91, 0.92, 0.9], "files", opening.HIGHER),
        ([0.1, 0.11, 0.12, 0.1], "files", opening.LOWER),
    ],
)
def test_better_and_worse_need_an_interval(invent, own, source, outcome):
    results = invent({"data": {"source": source}}, OURS | {"ges": {}})
    f1 = results.runs.seed.map(dict(enumerate(own))).where(results.runs.method == "continent_plus", 0.5)
    [group] = opening.groups(with_runs(results, f1=f1))
    assert list(group.outcomes) == [outcome] and group.is_shaped == (source == "simulated")


def test_no_answer_is_a_loss_and_no_rival_is_no_outcome(invent, ending):
    failed = ending(invent({"drift": {}}, OURS | {"ges": {}}), "error", "method == 'continent_plus'")
    [group] = opening.groups(failed)
    assert group.outcomes == {opening.NO_ANSWER: [("drift", "Failed.")]} and "behind a rival in 1" in group.summary
    assert opening.groups(invent({"drift": {}}, OURS)) == opening.groups(invent({"drift": {}}, {"ges": {}})) == []


def test_the_default_told_the_targets_stands_beside_gies_and_is_no_rival(invent):
    studies = {
        "interventions": {"figure": "fig3_interventions", "held_out": 2},
        "nets": FAMILY | {"figure": "families_interventions"},
    }
    results = invent(studies, OURS | {"gies": {"rival": True}, TOLD: {"contexts": True}})
    levels = results.runs.method.map({TOLD: 0.9, "continent_plus": 0.6}).fillna(0.2)
    results = with_runs(results, f1=levels + results.runs.f1 / 100, found_edges=8)

    drawn = [
        (target.name, {method for _, method in target.needs}) for target in targets(results.config, results.pairs())
    ]
    assert all((TOLD in methods) == ("gies" in methods) for _, methods in drawn)
    assert TOLD in dict(drawn)["fig3_interventions_rivals"] and TOLD in roster.methods(results)[roster.ROLES[2]]
    assert TOLD in set(replication.table("families", results).numbers.method)
    assert set(replication.table("comparison", results).numbers.query("is_best").method) == {"continent_plus"}
    for stem in ("losses", "leads", "default_leads", "sampled_data"):
        assert TOLD not in replication.table(stem, results).markdown()
    [group] = opening.groups(results)
    assert list(group.outcomes) == [opening.BETTER] and TOLD not in str(group)
