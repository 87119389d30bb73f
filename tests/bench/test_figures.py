"""The arithmetic behind the figures, and the files that each target promises."""

import subprocess
import sys
from dataclasses import asdict
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from continent_bench.figures import accuracy, cost, leads, over_time, report, sweeps, tables
from continent_bench.figures.catalogue import Kind, targets
from continent_bench.figures.comparison import compare
from continent_bench.figures.drawing import draw
from continent_bench.figures.means import estimate, interval, tally
from continent_bench.figures.results import RUN, Results
from continent_bench.figures.style import KNOWN, TWINS, Plate, look
from continent_bench.figures.table import Table
from continent_bench.figures.views import steps_by_view
from continent_bench.settings.schema import Experiment, Method

SNAPSHOT = Path(__file__).parents[2] / "results/snapshot"
STUDIES = {
    "selection_bias": {"figure": "fig2_selection_bias", "sizes": [5, 10], "watched_seeds": 2},
    "interventions": {"figure": "fig3_interventions", "held_out": 2},
    "drift": {"figure": "streams"},
    "seasons": {"figure": "streams"},
    "scarce": {"figure": "my sweep", "sweep": {"rows": [200, 50, 1000], "selection": ["soft", "hard"]}},
    "pairs": {"source": "tuebingen", "sizes": [2]},
    "bikes": {"source": "tiers"},
}
METHODS = {
    "continent_plus": {"contexts": True},
    "continent": {"contexts": True, "in_paper": True},
    "continent_pooled": {},
    "ges": {"in_paper": True, "label": "GES $1 | <b>"},
    "resit": {"in_paper": True, "max_runs": 2},
    "topic": {"max_d": 5},
}
SEEDS = 4


def invent(studies=STUDIES, methods=METHODS):
    """Results with every kind of column, and random scores."""
    config = {"note": "", "studies": list(studies), "metrics": {"mine": "A user's metric"}}
    config["experiment"] = {
        name: asdict(Experiment(**{"title": name, "figure": name, "sizes": [5]} | own)) for name, own in studies.items()
    }
    config["method"] = {name: asdict(Method(**{"module": name, "label": name} | own)) for name, own in methods.items()}
    rng = np.random.default_rng(0)
    runs, steps = [], []
    for (study, design), (name, method) in product(config["experiment"].items(), config["method"].items()):
        sizes = [d for d in design["sizes"] if d <= (method["max_d"] or d)]
        kind = "poly" if design["source"] == "simulated" else "real"
        level = rng.uniform(0.2, 0.8)
        for d, seed, *values in product(sizes, range(method["max_runs"] or SEEDS), *design["sweep"].values()):
            swept = dict(zip(design["sweep"], values))
            point = ",".join(f"{key}={value}" for key, value in swept.items())
            run = dict(zip(RUN, (study, point, kind, kind, d, seed))) | {"method": name, "aggregate": "union"}
            run |= {"experiment": study, "source": design["source"]} | swept
            runs.append(run | invented_scores(design, method, seed, level + rng.uniform(-0.2, 0.2)))
            if method["contexts"] and seed < (design["watched_seeds"] or SEEDS):
                for episode in (1, 2, 3):
                    counts = {"running_models": episode, "merged_models": 1, "models": 1, "true_models": 1}
                    errors = {"running_shd_norm": rng.uniform(0.2, 0.4), "merged_shd_norm": rng.uniform(0, 0.1)}
                    steps.append(
                        run | {"episode": episode, "model_shd_norm": 0, "exact_partition": 1} | counts | errors
                    )
    return Results(pd.DataFrame(runs), pd.DataFrame(steps), config)


def invented_scores(design, method, seed, score):
    row = {"status": "ok", "seconds": 100**score, "models": 1, "mine": 7.0, "weight": 1.0}
    if design["source"] == "tiers":
        return row | {"tier_agreement": score, "tier_edges": 10}
    row |= dict.fromkeys(["f1", "f1_reversed", "precision", "recall", "direction_credit"], score)
    row |= {"shd_norm": (1 - score) / 2, "sid_norm": 1 - score}
    if design["source"] == "tuebingen":
        row["weight"] = 1 / (seed + 1)
    if method["contexts"]:
        row |= {"exact_partition": 1, "model_shd_norm": 0.1, "changes_f1": score, "firm_right": 0.5, "firm_edges": 2}
        row |= {f"held_out_{metric}": score for metric in tables.METRICS}
    return row


def ending(results, status, query):
    """The same results, had these runs ended so."""
    runs = results.runs.copy()
    ended = runs.eval(query)
    kept = [*RUN, "experiment", "source", "method", "aggregate", "seconds", "rows", "selection"]
    runs.loc[ended, runs.columns.difference(kept)] = np.nan
    runs.loc[ended, "status"] = status
    steps = results.steps.merge(runs.loc[~ended, [*RUN, "method"]])
    return Results(runs, steps, results.config)


@pytest.fixture(scope="module")
def results():
    return invent()


@pytest.fixture(scope="module")
def catalogue(results):
    return {target.name: target for target in targets(results.config, results.pairs())}


def biased(results):
    return results.pick().query("study == 'selection_bias'")


def test_the_catalogue_imports_nothing_heavy():
    code = "import sys, continent_bench.figures.catalogue; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"matplotlib", "pandas", "scipy"} & set(loaded)


def test_a_target_needs_only_what_it_shows(catalogue):
    paper = {("selection_bias", method) for method in ("continent", "ges", "resit")}
    assert set(catalogue["fig2_selection_bias_paper"].needs) == paper
    assert {method for _, method in catalogue["fig5_model_count"].needs} == {"continent", "continent_plus"}
    assert {study for study, _ in catalogue["table1_held_out"].needs} == {"interventions"}
    assert catalogue["my_sweep"].figures[0] == "my sweep"
    assert not {"fig1_ozone", "fig5_model_count_authors"} & set(catalogue)


def test_a_target_is_the_same_when_it_sees_only_its_own_pairs(results, catalogue):
    for target in catalogue.values():
        assert target in targets(results.config, set(target.needs))


def test_every_released_file_of_the_snapshot_has_a_target():
    snapshot = Results.read(SNAPSHOT, steps=False)
    declared = [
        file for target in targets(snapshot.config | {"ozone": True}, snapshot.pairs()) for file in target.files
    ]
    present = {file.relative_to(SNAPSHOT).as_posix() for file in SNAPSHOT.glob("[ft][ia]*s/*")}
    assert len(declared) == len(set(declared))
    assert present and present <= set(declared)


@pytest.mark.parametrize("failing", ["seed == 1 and method == 'continent'", "seed >= 0"])
def test_each_kind_writes_its_declared_files_whatever_failed(results, catalogue, failing, tmp_path, monkeypatch):
    """Rendering takes most of the time, and has a test of its own."""
    monkeypatch.setattr("matplotlib.figure.Figure.savefig", lambda _, path, **options: path.touch())
    broken = ending(results, "error", failing)
    chosen = [*{target.kind: target for target in catalogue.values()}.values(), catalogue["fig2_selection_bias_paper"]]
    for target in chosen:
        folder = tmp_path / target.name
        draw(target.name, broken, folder)
        assert {file.relative_to(folder).as_posix() for file in folder.glob("*/*")} == set(target.files)


def test_other_pairs_change_no_figure_and_the_report_gathers_the_files(results, catalogue, tmp_path):
    name = "fig5_model_count_paper"
    draw(name, results, tmp_path)
    draw(name, results.only(catalogue[name].needs), tmp_path / "alone")
    picture = f"figures/{name}.png"
    assert (tmp_path / picture).read_bytes() == (tmp_path / "alone" / picture).read_bytes()

    tables.summary(results).save(tmp_path)
    summary = Table.read(tmp_path, "summary")
    page = report.render(results, [Plate(name, None, "")], [summary], tmp_path / "figures")
    assert f'id="{name}"' in page
    assert "GES $1 | &lt;b&gt;" in page
    assert "(run make data): fig1_ozone" in page


def test_methods_side_by_side_have_the_same_runs(results):
    main, subset = compare(biased(results), "f1", "d")
    for comparison, seeds in ((main, {0, 1, 2, 3}), (subset, {0, 1})):
        assert all(set(own.seed) == seeds for _, own in comparison.rows.groupby(["d", "method"]))
    assert set(subset.rows.method) - set(main.rows.method) == {"resit"}
    assert set(main.rows.method) - set(main.across_places().method) == {"topic"}


def test_the_footer_counts_the_runs_of_a_point(results, catalogue):
    target = catalogue["fig2_selection_bias"]
    footer = " ".join(next(accuracy.plates_of(target, results.only(target.needs))).notes)
    assert "Above, each point averages 4 runs on the right, and 8 runs of all sizes on the left" in footer
    assert "Below, each point averages 2 runs on the right, and 4 runs of all sizes on the left" in footer


def test_a_failed_run_scores_worst_or_is_left_out_for_all(results):
    rows = biased(ending(results, "timeout", "method == 'ges' and seed == 3"))
    scores, _ = compare(rows, "f1", "d")
    times, _ = compare(rows, "seconds", "d")
    failed = scores.rows.query("status == 'timeout'")
    assert failed[["f1", "shd_norm", "sid_norm"]].to_numpy().tolist() == [[0, 1, 1]] * 2
    assert (scores.count, times.count) == ("4 runs", "3 runs")


def test_data_that_a_method_cannot_take_is_no_failure(results):
    refused = ending(results, "unsupported", "method == 'resit'")
    [comparison] = compare(biased(refused), "f1", "d")
    assert comparison.count == "4 runs"
    assert refused.failures(refused.runs) == ""
    assert set(tables.summary(refused).cells.query("Method == 'resit'").F1) == {"unsupported"}


def test_an_interval_is_students_and_stays_in_range():
    rows = pd.DataFrame({"f1": [1.0, 1.0, 0.1], "weight": 1.0})
    mean, half = interval(rows.f1)
    assert (mean - half, mean + half) == pytest.approx(stats.t.interval(0.95, 2, mean, stats.sem(rows.f1)))
    assert estimate(rows, "f1") == pytest.approx((0.7, 0, 1))


def test_runs_count_by_their_weights_and_shares_by_their_edges():
    pairs = pd.DataFrame({"direction_credit": [1.0, 0.0], "weight": [0.25, 0.75]})
    tiers = pd.DataFrame({"tier_agreement": [1.0, 0.0, np.nan], "tier_edges": [9, 1, 0], "weight": np.nan})
    assert estimate(pairs, "direction_credit").mean == 0.25
    assert estimate(tiers, "tier_agreement").mean == 0.9
    assert tally(tiers, "tier_agreement") == "9 of 10"


def test_figure_5_draws_both_counts_of_both_methods_on_the_watched_runs(results):
    figure = over_time.draw(results, ["selection_bias"], ["continent_plus", "continent"], "models", "Models")
    curves = [list(line.get_ydata()) for line in figure.axes[0].lines if line.get_marker() != "None"]
    assert curves == [[1, 2, 3], [1, 1, 1], [1]] * 2
    assert figure.axes[0].get_title() == "d = 5, 2 runs"


def test_released_steps_are_read_as_what_they_were(results):
    released = results.steps.drop(columns=results.steps.filter(regex="running|merged").columns)
    steps = steps_by_view(Results(results.runs, released, results.config))
    assert set(steps.method[steps.running_models.notna()]) == {"continent"}
    assert set(steps.method[steps.merged_models.notna()]) == {"continent_plus"}


def test_a_sweep_has_a_curve_per_method_and_a_panel_per_other_value(results, catalogue):
    assert catalogue["my_sweep"].kind is Kind.SWEEP
    swept = results.only(catalogue["my_sweep"].needs)
    axes = sweeps.draw(swept, swept.pick()).axes
    expected = swept.runs.query("method == 'continent_plus' and selection == 'soft'").groupby("rows").f1.mean()
    assert [len(panel.lines) for panel in axes] == [5, 6, 5, 6]
    assert [label.get_text() for label in axes[0].get_xticklabels()] == ["50", "200", "1000"]
    assert axes[0].lines[0].get_ydata() == pytest.approx(expected.to_numpy())


def test_the_tables_pair_their_runs_and_show_a_users_metric(results):
    few = results.only(product(["drift"], METHODS))
    f1 = few.runs.pivot(index="seed", columns="method", values="f1")
    row = tables.against_pooled(few).numbers.set_index("method").loc["resit"]
    assert (row.difference, row.difference_ci95) == pytest.approx(interval(f1.resit - f1.continent_pooled))
    assert row.runs == 2
    assert set(tables.metrics(few).numbers.mine) == {7}


def with_f1(results, scores):
    """By method, the F1 of each seed."""
    runs = results.only(product(["drift"], scores)).runs
    f1 = [scores[method][seed] for method, seed in zip(runs.method, runs.seed)]
    return Results(runs.assign(f1=f1), results.steps, results.config)


def test_a_lead_is_paired_and_a_tie_is_called_a_tie(results):
    scores = {
        "continent_plus": [0.2, 0.4, 0.6, 0.8],
        "continent_pooled": [0.1, 0.3, 0.5, 0.7],
        "ges": [0.5, 0.1, 0.9, 0.6],
        "resit": [0.4, 0.6],  # below the default's mean, but above it on the runs that they share
    }
    few = with_f1(results, scores)
    [row] = leads.default_leads(few)
    assert list(row.values()) == ["drift", 4, "0.50", "+0.10 ± 0.00", "resit (2)", "-0.20 ± 0.00 loss"]
    assert str(leads.Contest(few, "drift").lead_over("ges")).endswith(" tie")
    assert [row["Loses to"] for row in leads.losses(few)] == ["resit (-0.20 ± 0.00)"]

    [row] = leads.default_leads(ending(few, "timeout", "method == 'continent_plus' and seed == 3"))
    assert row["continent_plus"] == "0.30 (1 failed)"


def test_public_data_is_judged_by_its_own_score_and_firm_edges_are_counted(results):
    rows = {row["Experiment"]: row["Score"] for row in leads.real_data(results)}
    assert rows == {"pairs": "Direction", "bikes": "Tiers"}
    firm = {row["Data"]: row["Firm edges that are right"] for row in leads.firm_edges(results)}
    assert firm["pairs"] == "4 of 8"


def test_times_from_different_processors_are_flagged(results, catalogue):
    target = catalogue["time_against_accuracy"]
    runs = results.only(target.needs).runs
    mixed = Results(runs.assign(processor=np.where(runs.method == "topic", "B", "A")), results.steps, results.config)
    assert "; topic on B." in " ".join(next(cost.plates_of(target, mixed)).notes)


def test_each_method_has_a_look_of_its_own():
    names = [*KNOWN, *TWINS, *(f"mine{number}" for number in range(10))]
    crowd = invent({"drift": {}}, {name: {"contexts": True} for name in names})
    assert len({str(look(crowd, name)) for name in names}) == len(names)
