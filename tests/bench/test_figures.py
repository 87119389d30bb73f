"""The arithmetic behind the figures, and the files that each target promises."""

import json
import re
import subprocess
import sys
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import rgb_to_hsv, to_hex, to_rgb
from matplotlib.text import Text
from scipy import stats

from continent_bench.figures import tables
from continent_bench.figures.catalogue import Kind, targets
from continent_bench.figures.comparison import absence, by_size, coverage, scored
from continent_bench.figures.drawing import draw, plate
from continent_bench.figures.looks import KNOWN, TWINS, look
from continent_bench.figures.means import estimate, mean_of, metric_named, tally, wilson
from continent_bench.figures.results import KEYS, Results, plus_minus
from continent_bench.figures.style import COLUMN, marker_widths
from continent_bench.figures.table import Table
from continent_bench.running import origin
from continent_bench.running.config import load_config
from continent_bench.settings import plugins
from continent_bench.settings.schema import CORE_METRICS

SNAPSHOT = Path(__file__).parents[2] / "results/snapshot"


@pytest.fixture(scope="module")
def results(invent):
    return invent()


@pytest.fixture(scope="module")
def catalogue(results):
    return {target.name: target for target in targets(results.config, results.pairs())}


def drawn(results, target):
    return plate(target, results.only(target.needs), next(iter(target.figures.values())))


def lines_of(panels, method=None):
    """Those that show a method's means."""
    return [line for axes in panels for line in axes.lines if line.get_gid() and method in (None, line.get_gid())]


def biased(results):
    return by_size(results.pick().query("study == 'selection_bias'"))


def test_the_catalogue_imports_nothing_heavy():
    code = "import sys, continent_bench.figures.catalogue; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"matplotlib", "pandas", "scipy"} & set(loaded)


def test_a_target_needs_only_what_it_shows(catalogue):
    paper = {("selection_bias", method) for method in ("continent", "ges", "resit")}
    assert set(catalogue["fig2_selection_bias_paper"].needs) == paper
    assert {method for _, method in catalogue["fig5_model_count"].needs} == {"continent", "continent_plus"}
    assert {study for study, _ in catalogue["table1_held_out"].needs} == {"interventions"}
    assert next(iter(catalogue["my_sweep"].figures)) == "my sweep"
    assert not {"fig1_ozone", "fig5_model_count_authors"} & set(catalogue)


def test_a_target_is_the_same_when_it_sees_only_its_own_pairs(results, catalogue):
    for target in catalogue.values():
        assert target in targets(results.config, set(target.needs))


def test_every_file_of_the_snapshot_has_a_target():
    snapshot = Results.read(SNAPSHOT, steps=False)
    declared = [
        file for target in targets(snapshot.config | {"ozone": True}, snapshot.pairs()) for file in target.files
    ]
    present = {file.relative_to(SNAPSHOT).as_posix() for file in SNAPSHOT.glob("[cft][ia]*s/**/*.*")}
    assert len(declared) == len(set(declared))
    assert present and present <= set(declared)


@pytest.mark.parametrize("failing", ["seed == 1 and method == 'continent'", "seed >= 0"])
def test_each_kind_writes_its_declared_files_whatever_failed(
    results, ending, catalogue, failing, tmp_path, monkeypatch
):
    """Rendering takes most of the time, and has a test of its own."""
    for saver in ("matplotlib.figure.Figure.savefig", "continent_bench.figures.style.Plate._save_png"):
        monkeypatch.setattr(saver, lambda _, path, **options: Path(path).touch())
    broken = ending(results, "error", failing)
    chosen = {(target.kind, target.metric, target.is_narrow): target for target in catalogue.values()}.values()
    for target in chosen:
        folder = tmp_path / target.name
        draw(target.name, broken, folder)
        assert {file.relative_to(folder).as_posix() for file in folder.rglob("*.*")} == set(target.files)


def test_other_pairs_change_no_figure(results, catalogue, tmp_path):
    name = "fig5_model_count_paper"
    draw(name, results, tmp_path)
    draw(name, results.only(catalogue[name].needs), tmp_path / "alone")
    picture = f"figures/variants/{name}.png"
    assert (tmp_path / picture).read_bytes() == (tmp_path / "alone" / picture).read_bytes()


def test_a_sparse_method_neither_cuts_the_others_runs_nor_doubles_the_panels(results, catalogue):
    made = drawn(results, catalogue["fig2_selection_bias"])
    *sizes, _shd, _sid = made.figure.axes
    expected = biased(results).query("method == 'continent_plus'").groupby("d").f1.mean()
    assert [line.get_xdata()[0] for line in lines_of(sizes, "continent_plus")] == pytest.approx(expected.to_numpy())
    assert made.notes[:3] == ["A mean is over 4 runs.", "resit has only 2.", "topic is absent at d = 10."]


def test_a_papers_figure_is_one_file_of_a_columns_width_with_no_footer(results, catalogue, tmp_path):
    target = catalogue["fig2_selection_bias"]
    assert not drawn(results, target).figure.texts
    draw(target.name, results, tmp_path)
    assert {file.suffix for file in tmp_path.glob("figures/*.*")} == {".pdf", ".png", ".csv"}
    box = re.search(rb"MediaBox \[ 0 0 (\S+)", (tmp_path / f"figures/{target.name}.pdf").read_bytes())
    assert float(box[1]) / 72 == pytest.approx(COLUMN)
    caption = (tmp_path / f"captions/{target.name}.txt").read_text("utf-8")
    assert "their union is scored" in caption and "A mean is over 4 runs." in caption


def test_the_other_rivals_join_a_papers_figure_only_in_a_variant(catalogue):
    assert ("selection_bias", "boss") not in catalogue["fig2_selection_bias"].needs
    assert ("selection_bias", "boss") in catalogue["fig2_selection_bias_rivals"].needs
    assert ("drift", "boss") in catalogue["streams"].needs


def test_a_rival_that_finds_contexts_is_compared_on_the_experiments_that_it_has(invent):
    methods = {"continent": {"contexts": True}, "linc": {"contexts": True, "rival": True, "experiments": ["drift"]}}
    results = invent({"drift": {}, "seasons": {}}, methods)
    needs = {target.name: set(target.needs) for target in targets(results.config, results.pairs())}
    assert needs["context_recovery"] == {("drift", "continent"), ("seasons", "continent")}
    assert needs["context_recovery_rivals"] == {("drift", "continent"), ("drift", "linc")}


def test_a_users_metric_is_drawn_on_its_own_scale(results, catalogue):
    figure = drawn(results, catalogue["fig2_selection_bias_mine"]).figure
    assert [line.get_xdata()[0] for line in lines_of(figure.axes, "continent_plus")] == [7, 7]
    assert figure.subfigs[0].get_supxlabel() == "mine"
    assert all(low < 7 < high for low, high in (axes.get_xlim() for axes in figure.axes))
    assert "7.00" in [text.get_text() for text in drawn(results, catalogue["streams_mine"]).figure.axes[0].texts]


def test_a_failed_run_scores_worst_or_is_left_out_for_all(results, ending):
    rows = biased(ending(results, "timeout", "method == 'ges' and seed == 3"))
    failed = scored(rows, "f1").query("status == 'timeout'")
    assert failed[["f1", "shd_norm", "sid_norm"]].to_numpy().tolist() == [[0, 1, 1]] * 2
    assert set(scored(rows, "seconds").seed) == {0, 1, 2}
    assert "2 of 8 (2 timeout). A failed run gets the worst score" in coverage(results, rows, "f1")[-1]


def test_a_method_that_cannot_take_a_size_is_said_to_be_absent_there(results, ending):
    refused = ending(results, "unsupported", "method == 'resit' and d == 10")
    assert "resit is absent at d = 10, as it cannot take the data." in coverage(refused, biased(refused), "f1")
    assert refused.failures(refused.runs) == ""
    assert set(tables.summary(refused).cells.query("Method == 'resit' and d == 10").F1) == {"unsupported"}


def test_a_run_that_a_limit_skipped_is_not_blamed_on_the_method(results, ending):
    limited = ending(results, "skipped", "method == 'resit' and d == 10 or method == 'ges' and seed == 0")
    rows = biased(limited)
    caption = " ".join(coverage(limited, rows, "f1"))
    assert "resit is absent at d = 10, as a limit in the config skipped its runs." in caption
    assert "has only 3, as a limit in the config skipped its runs." in caption
    assert "cannot take" not in caption and "Failed" not in caption
    assert absence(rows.query("method == 'resit' and d == 10")) == "skipped"


def test_an_interval_is_students_and_stays_in_range():
    rows = pd.DataFrame({"f1": [1.0, 1.0, 0.1], "weight": 1.0})
    _, *ends = mean_of(rows.f1).within(-np.inf, np.inf)
    assert ends == pytest.approx(stats.t.interval(0.95, 2, 0.7, stats.sem(rows.f1)))
    assert format(estimate(rows, "f1")) == "0.70 (0.00 to 1.00)"


def test_two_runs_get_no_interval():
    rows = pd.DataFrame({"f1": [1.0, 0.0], "weight": 1.0})
    assert format(estimate(rows, "f1")) == format(wilson(rows.f1)) == plus_minus(rows.f1) == "0.50"


def test_every_metric_of_ours_has_a_range():
    assert [name for name in (*CORE_METRICS, *plugins.files("metrics")) if metric_named(name).least < 0] == []


@pytest.mark.parametrize(
    "name", ["fig2_selection_bias", "fig5_model_count", "my_sweep", "context_recovery", "time_against_accuracy"]
)
def test_a_figure_draws_its_numbers_and_can_be_read_on_a_phone(results, catalogue, name):
    made = drawn(results, catalogue[name])
    is_by_method = catalogue[name].kind in (Kind.STUDY, Kind.COST)
    means = np.concatenate([line.get_data()[not is_by_method] for line in lines_of(made.figure.axes)]).astype(float)
    assert np.sort(means[~np.isnan(means)]) == pytest.approx(np.sort(pd.concat(made.numbers)["mean"]))

    points = min(text.get_fontsize() for text in made.figure.findobj(Text) if text.get_text())
    assert points / 72 / made.figure.get_figwidth() * 390 >= 11  # pixels, where it fills a phone's width


def test_runs_count_by_their_weights_and_shares_by_their_edges():
    pairs = pd.DataFrame({"direction_credit": [1.0, 0.0], "weight": [0.25, 0.75]})
    tiers = pd.DataFrame({"tier_agreement": [1.0, 0.0, np.nan], "tier_edges": [9, 1, 0], "weight": np.nan})
    assert estimate(pairs, "direction_credit").mean == 0.25
    assert estimate(tiers, "tier_agreement").mean == 0.9
    assert tally(tiers, "tier_agreement") == "9 of 10"


def test_figure_5_draws_both_counts_of_both_methods_on_the_watched_runs(results, catalogue):
    first, *_ = drawn(results, catalogue["fig5_model_count"]).figure.axes
    curves = [list(line.get_ydata()) for line in lines_of([first])]
    assert curves == [[1, 2, 3], [1, 1, 1], [1]] * 2
    assert {tuple(line.get_xdata()) for line in lines_of([first]) if len(line.get_xdata()) > 1} == {(1, 2, 3)}


def test_a_sweep_has_a_curve_per_method_and_a_panel_per_other_value(results, catalogue):
    assert catalogue["my_sweep"].kind is Kind.SWEEP
    panels = drawn(results, catalogue["my_sweep"]).figure.axes
    hard, soft = ([axes for axes in panels if axes.get_title().endswith(value)] for value in ("hard", "soft"))
    expected = results.runs.query("method == 'continent_plus' and selection == 'soft'").groupby("rows").f1.mean()
    assert len(lines_of(hard)) == len(lines_of(soft)) == len(results.config["method"])
    assert max(len(lines_of([axes])) for axes in panels) <= 4
    assert [label.get_text() for label in soft[0].get_xticklabels()] == ["50", "200", "1000"]
    assert soft[0].get_xlabel() == "Rows per episode"
    assert soft[0].lines[0].get_ydata() == pytest.approx(expected.to_numpy())


def test_a_methods_sweep_has_a_curve_along_its_setting(invent):
    swept = {f"pc{k}": {"swept_from": "pc", "sweep": {"alpha": [alpha]}} for k, alpha in enumerate([0.1, 0.001, 0.01])}
    results = invent({"drift": {}}, swept | {"continent": {"contexts": True}})
    [target] = [target for target in targets(results.config, results.pairs()) if target.name == "settings_pc"]
    [axes] = drawn(results, target).figure.axes
    assert [label.get_text() for label in axes.get_xticklabels()] == ["0.001", "0.01", "0.1"]
    assert axes.lines[0].get_ydata() == pytest.approx(results.runs.groupby("method").f1.mean()[["pc1", "pc2", "pc0"]])


def test_the_tables_pair_their_runs_and_show_a_users_metric(results):
    few = results.only(product(["drift"], results.config["method"]))
    f1 = few.runs.pivot(index="seed", columns="method", values="f1")
    rows = tables.against_pooled(few).numbers.set_index("method")
    ends = stats.ttest_rel(f1.ges, f1.continent_pooled).confidence_interval()
    assert (rows.difference_low.ges, rows.difference_high.ges) == pytest.approx(np.clip(ends, -1, 1))
    assert (rows.runs.resit, rows.difference.resit) == pytest.approx((2, (f1.resit - f1.continent_pooled).mean()))
    assert set(tables.metrics(few).numbers.mine) == {7}


def test_times_from_different_processors_are_flagged(results, catalogue):
    target = catalogue["time_against_accuracy"]
    runs = results.only(target.needs).runs
    mixed = Results(runs.assign(processor=np.where(runs.method == "topic", "B", "A")), results.steps, results.config)
    assert "; topic on B." in " ".join(drawn(mixed, target).notes)


def test_two_generations_under_one_name_are_two_processors():
    cpuinfo = "vendor_id\t: AuthenticAMD\ncpu family\t: {}\nmodel\t\t: 2\nmodel name\t: AMD EPYC\nstepping\t: 1\n"
    names = [origin.described(cpuinfo.format(family)) for family in (25, 26)]
    assert names == ["AMD EPYC (family 25, model 2)", "AMD EPYC (family 26, model 2)"]


def test_each_method_has_a_look_of_its_own(invent):
    """Even among more methods than there are spare looks, and where the config sets one that is taken."""
    methods = {name: {} for name in [*KNOWN, *TWINS, *(f"mine{number}" for number in range(40))]}
    methods |= {name: {"colour": "black", "marker": "P"} for name in ("like_jci_pc", "and_again")}
    alone = invent({"drift": {}}, {"continent": {"contexts": True}})
    entry = alone.config["method"]["continent"]
    crowd = Results(alone.runs, alone.steps, alone.config | {"method": {n: entry | own for n, own in methods.items()}})
    looks = [look(crowd, name) for name in methods]
    assert len({(to_hex(own["color"]), own["marker"]) for own in looks}) == len(methods)


def test_a_sweeps_values_are_shades_of_one_look(invent):
    swept = {f"ges{k}": {"swept_from": "ges", "sweep": {"penalty": [k]}} for k in range(14)}
    results = invent({"drift": {}}, swept | {"continent": {"contexts": True}})
    looks = [look(results, name) for name in swept]
    colours = np.array([to_rgb(own["color"]) for own in looks])
    assert {own["marker"] for own in looks} == {KNOWN["ges"][1]}
    assert (np.diff(colours.sum(axis=1)) > 0).all()
    assert rgb_to_hsv(colours)[:, 0] == pytest.approx(rgb_to_hsv(to_rgb(KNOWN["ges"][0]))[0], abs=0.01)


@pytest.mark.parametrize("focus", ["boss", "continent_pooled"])
def test_the_focus_comes_first_and_stands_out_even_if_it_is_a_rival(results, focus):
    focused = Results(results.runs, results.steps, results.config | {"focus": focus})
    known = {target.name: target for target in targets(focused.config, focused.pairs())}
    for name in ("fig2_selection_bias", "streams"):
        first, *others = drawn(focused, known[name]).figure.axes[0].get_yticklabels()
        assert (first.get_text(), first.get_fontweight()) == (focus, "bold")
        assert {label.get_fontweight() for label in others} == {"normal"}
    assert max(focused.config["method"], key=lambda method: marker_widths(focused, [method])[0]) == focus


def test_a_look_is_the_same_among_other_methods_and_can_be_set(results, invent):
    alone = invent({"drift": {}}, {"ges": {"contexts": True}, "mine": {"colour": "teal", "marker": "x"}})
    assert look(alone, "ges") == look(results, "ges")
    assert look(alone, "mine").items() >= {"color": "teal", "marker": "x"}.items()
    assert set(load_config("extended").methods) - {*KNOWN, *TWINS} == {
        "continent_eq3",
        "sort_variance",
        "sort_r2",
        "empty",
    }


def test_a_latex_table_has_a_label_and_its_text_stays_text():
    latex = Table("my_table", pd.DataFrame({"a_b": ["[50%] | x"]}), "Less & more").latex()
    assert "\\caption{Less \\& more}\n\\label{tab:my_table}" in latex
    assert "a\\_b" in latex and "{[}50\\%] $|$ x" in latex


def test_a_folder_that_was_stored_before_some_keys_and_metrics_came_is_drawn(results, tmp_path):
    config = {key: value for key, value in results.config.items() if key not in KEYS}
    later = ("rival", "colour", "marker", "sweep", "swept_from")
    config["method"] = {
        name: {k: v for k, v in own.items() if k not in later} for name, own in config["method"].items()
    }
    (tmp_path / "config.json").write_text(json.dumps(config))
    for name in ("runs", "steps"):
        getattr(results, name).dropna(axis=1, how="all").to_csv(tmp_path / f"{name}.csv")
    draw("fig3_interventions", Results.read(tmp_path), tmp_path)
    assert (tmp_path / "figures/fig3_interventions.pdf").exists()
