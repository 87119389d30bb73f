"""The table of losses against a recomputation from runs.csv, which shares no arithmetic with it."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from continent_bench.figures import replication
from continent_bench.figures.catalogue import Kind, targets
from continent_bench.figures.drawing import plate
from continent_bench.figures.listing import TOLD
from continent_bench.figures.results import Results

SNAPSHOT = Path(__file__).parents[2] / "results/snapshot"
RUN = ["mechanism", "noise", "d", "seed"]
AGGREGATES = {"union": ["union"], "majority": ["majority", "union"], "best": ["best", "majority", "union"]}
LOWER_IS_BETTER = ("shd_norm", "sid_norm", "model_shd_norm", "seconds")
NO_WORST = ("seconds", "model_shd_norm", "firm_right", "tier_agreement", "delay_right", "mine")
NOT_SCORES_OF_A_RUN = r"models|(running|merged)_\w+"  # a count is no score, and the others are in steps.csv
NO_SCORES = (Kind.OZONE, Kind.EXAMPLE, Kind.CALIBRATION)
SHOWN = ["study", "metric", "protocol", "method"]
LOSS = ["experiment", "point", "part", "metric", "protocol", "other"]


def shown_in(results, numbers_of):
    """What the figures' own files of numbers hold."""
    found = [
        numbers_of(target, stem, protocol).assign(protocol=protocol or "union")[SHOWN]
        for target in targets(results.config, results.pairs())
        for stem, protocol in target.figures.items()
        if target.kind not in NO_SCORES
    ]
    shown = pd.concat(found).drop_duplicates()
    return shown[~shown.metric.str.fullmatch(NOT_SCORES_OF_A_RUN)]


def scores(runs, metric, protocol):
    """Of one point: a row per run and a column per method."""
    ranked = pd.concat([runs[runs["aggregate"] == name] for name in AGGREGATES[protocol]])
    runs = ranked.drop_duplicates([*RUN, "method"]).query("status not in ('unsupported', 'skipped')")
    runs = runs[runs.method.isin(runs.method[(runs.status == "ok") & runs[metric].notna()])]
    values, endings = (runs.pivot(index=RUN, columns="method", values=column) for column in (metric, "status"))
    failed = endings.notna() & (endings != "ok")
    return values[~failed.any(axis=1)] if metric in NO_WORST else values.mask(failed, float(metric in LOWER_IS_BETTER))


def is_loss(leads, weights, shares_rows):
    mean = np.average(leads, weights=weights)
    if mean > -1e-9:
        return False
    if shares_rows or len(leads) < 3 or np.ptp(leads) < 2e-5:
        return True
    if weights.nunique() == 1:
        return stats.ttest_1samp(leads, 0).pvalue <= 0.05
    effective = weights.sum() ** 2 / (weights**2).sum()
    error = np.sqrt(np.cov(leads, aweights=weights) / effective)
    return mean + stats.t.ppf(0.975, max(effective - 1, 1)) * error <= 0


def parts(design, runs):
    yield "", runs
    if not design.get("is_family") and runs.d.nunique() > 1:
        yield from ((f"d = {d}", own) for d, own in runs.groupby("d"))
    if design["figure"] == "stream_kinds" and runs.mechanism.nunique() > 1:
        yield from runs.groupby("mechanism")


def recomputed(results, runs, shown):
    """The losses among these comparisons, with their leads. The default, told the targets, is no rival of its own."""
    focus, lost = results.config["focus"], {}
    drawn = [name for name, method in results.config["method"].items() if method["figures"] or name == focus]
    runs = runs[runs.method.isin(drawn) & (runs.method != TOLD)].fillna({"point": "", "weight": 1.0})
    for (study, point), at_point in runs.groupby(["study", "point"]):
        weights = at_point[at_point.method == focus].groupby(RUN).weight.first()
        for (metric, protocol), rivals in shown[shown.study == study].groupby(["metric", "protocol"]).method:
            wide = scores(at_point, metric, protocol)
            if focus not in wide:
                continue
            leads = wide.rsub(wide[focus], axis=0) * (-1 if metric in LOWER_IS_BETTER else 1)
            for part, own in parts(results.design(study), at_point[RUN].drop_duplicates()):
                in_part = leads[leads.index.isin(pd.MultiIndex.from_frame(own))]
                for rival in set(rivals) & set(wide) - {focus}:
                    paired = in_part[rival].dropna()
                    if len(paired) and is_loss(paired, by := weights[paired.index], results.data(study).shares_rows):
                        lost[study, point, part, metric, protocol, rival] = np.average(paired, weights=by)
    return lost


def check(results, runs, shown):
    """Every loss that a figure shows is listed, and every listed one is a loss."""
    table = replication.table("losses", results).numbers.dropna(subset="other")
    table = table[~table.metric.str.fullmatch(NOT_SCORES_OF_A_RUN)]
    listed = table.set_index(LOSS).lead.to_dict()
    named = table.rename(columns={"experiment": "study", "other": "method"})[SHOWN]
    assert listed == pytest.approx(recomputed(results, runs, pd.concat([shown, named])))
    return table


@pytest.fixture(scope="module")
def snapshot():
    return Results.read(SNAPSHOT)


def test_the_snapshots_losses_follow_from_its_runs(snapshot):
    shown = shown_in(snapshot, lambda _, stem, __: pd.read_csv(SNAPSHOT / f"figures/{stem}.csv"))
    table = check(snapshot, pd.read_csv(SNAPSHOT / "runs.csv", low_memory=False), shown)
    assert set(shown.protocol) == set(AGGREGATES) and table.metric.nunique() > 3


@pytest.mark.parametrize("focus", ["continent_plus", "ges"])
def test_invented_losses_follow_from_their_runs(invent, ending, rng, focus):
    studies = {
        "selection_bias": {"figure": "fig2_selection_bias", "sizes": [5, 10]},
        "seasons": {"figure": "stream_kinds"},
        "drift": {"figure": "stream_kinds"},
        "scarce": {"sweep": {"rows": [50, 200]}},
        "pairs": {"source": "tuebingen", "sizes": [2]},
        "proteins": {"source": "sachs"},
        "brains": {"source": "netsim", "figure": "families", "sizes": [5, 10], "is_family": True},
    }
    results = invent(studies)
    runs = pd.concat([results.runs, results.runs.query("study in ('seasons', 'drift')").assign(mechanism="linear")])
    runs = pd.concat([runs.assign(aggregate=name) for name in AGGREGATES], ignore_index=True).assign(auprc=0.5)
    for metric in ("f1", "shd_norm", "sid_norm", "changes_f1", "model_shd_norm", "auprc", "firm_right", "mine"):
        runs[metric] += runs.groupby(["study", "method", "aggregate"]).d.transform(lambda _: rng.uniform(-0.2, 0.2))
        runs[metric] += rng.normal(0, 0.02, len(runs))
    runs.loc[runs.eval("method == 'continent_plus' and d == 5"), "exact_partition"] = 0
    results = Results(runs, results.steps, results.config | {"focus": focus})
    results = ending(results, "timeout", "method == 'ges' and seed == 1")
    results = ending(results, "skipped", "method == 'boss' and seed == 2")

    shown = shown_in(results, lambda own, _, protocol: pd.concat(plate(own, results.only(own.needs), protocol).numbers))
    table = check(results, results.runs, shown)
    assert set(table.protocol) == set(AGGREGATES) and {"", "d = 5", "linear"} <= set(table.part)
    assert {"f1", "sid_norm", "auprc", "mine"} <= set(table.metric)


def test_no_table_calls_a_tie_what_another_calls_a_loss(snapshot):
    lost = replication.table("losses", snapshot).numbers
    whole = lost[lost.part == ""]
    leads = replication.table("leads", snapshot).numbers
    keys = ["experiment", "point", "metric", "other"]
    is_listed = leads.set_index(keys).index.isin(whole.set_index(keys).index)
    assert is_listed.tolist() == (leads.verdict == "loss").tolist()

    to_rivals = lost[lost.other != "continent_pooled"].drop_duplicates(["experiment", "point"])
    assert replication.table("scoreboard", snapshot).numbers.losses.sum() == len(to_rivals)
    assert not (leads.low == leads.high).any()
