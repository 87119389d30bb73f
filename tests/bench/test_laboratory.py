"""Plain Snakemake, snapshots and the how-tos, as a researcher would use them."""

import json
import os
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pandas as pd
import pytest

from continent_bench.cli.snapshot import keep_runs, take
from continent_bench.running import notices
from continent_bench.running.environments import CONDAS
from continent_bench.running.files import read
from continent_bench.running.request import Request
from continent_bench.settings.errors import ConfigError

ROOT = Path(__file__).parents[2]
BIN = Path(sys.executable).parent
FIGURE = "results/mini/figures/fig2_selection_bias.png"
GRID = """
preset: mini
method_folder: .
methods: [counted, example]
method:
  counted: {in_paper: true}
"""
COUNTED = """
import numpy as np

def run(episodes, seed, *, cause=0):
    with open({log!r}, "a") as log:
        log.write("run\\n")
    graph = np.zeros((episodes[0].shape[1],) * 2, dtype=bool)
    graph[cause, 3] = True
    return graph
"""


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs/how-to" / page).read_text("utf-8"), re.DOTALL)


def call(folder, *command, code=0):
    offline = os.environ | {"CONTINENT_DATA": "", "XDG_CACHE_HOME": str(folder / ".cache")}
    done = subprocess.run(command, cwd=folder, env=offline, capture_output=True, text=True)
    assert done.returncode == code, done.stderr
    return done.stdout + done.stderr


def snakemake(folder, *arguments, code=0):
    return call(folder, BIN / "snakemake", "--snakefile", ROOT / "Snakefile", "--cores", "2", *arguments, code=code)


def reproduce(folder, *arguments):
    return call(folder, BIN / "continent", "reproduce", *arguments)


def planned(home, *overrides, snapshot="snapshot", **request):
    overrides = [*overrides, f"method_folder={home}"]
    return Request(
        overrides=overrides, out=str(home / "x"), snapshot=snapshot and str(home / snapshot), **request
    ).plan()


def to_run(plan, point, method):
    return [job.seeds for job in plan.to_run(point, method)]


def jobs(results):
    return {"/".join(file.parts[-3:-1]) for file in results.glob("graphs/*/*/*.json")}


def calls(home):
    return len((home / "calls").read_text().splitlines())


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """Plain Snakemake makes one figure here, and then all the rest."""
    home = tmp_path_factory.mktemp("laboratory")
    (home / "counted.py").write_text(COUNTED.format(log=str(home / "calls")))
    (home / "grid.yaml").write_text(GRID)
    snakemake(
        home,
        "--configfile",
        "grid.yaml",
        "--config",
        "seeds=2",
        "--",
        "results/mini/figures/variants/fig2_selection_bias_paper.png",
    )
    (home / "first.json").write_text(json.dumps(sorted(jobs(home / "results/mini"))))
    snakemake(home, "--configfile", "grid.yaml", "--config", "seeds=2")
    take(home / "results/mini", home / "snapshot")
    return home


def test_a_figure_needs_only_its_own_jobs(home):
    assert json.loads((home / "first.json").read_text()) == ["counted/selection_bias"]


def test_the_config_is_honoured_and_all_goes_under_the_preset(home):
    runs = pd.read_csv(home / "results/mini/runs.csv")
    assert set(runs.seed) == {0, 1}
    assert set(runs.method) == {"counted", "example"}
    assert [folder.name for folder in (home / "results").iterdir()] == ["mini"]
    assert not any((home / name).exists() for name in ("runs.csv", "graphs", "benchmarks", "logs"))


@pytest.mark.slow
def test_a_deleted_figure_comes_back_and_has_a_caption_in_snakemakes_report(home):
    before = calls(home)
    (home / FIGURE).unlink()
    snakemake(home, "--configfile", "grid.yaml", "--config", "seeds=2")
    assert (home / FIGURE).exists()
    assert calls(home) == before
    snakemake(home, "--configfile", "grid.yaml", "--config", "seeds=2", "--report", "report.zip")
    with zipfile.ZipFile(home / "report.zip") as report:
        assert "<p>Selection bias. Each method by the metrics" in report.read("report/report.html").decode()


def test_a_misspelt_key_is_refused(tmp_path):
    assert "did you mean seeds?" in snakemake(tmp_path, "--config", "preset=mini", "sedes=3", code=1)
    assert not (tmp_path / "results").exists()


def test_the_linter_finds_nothing(tmp_path):
    assert "good condition" in snakemake(tmp_path, "--lint", "--config", "preset=extended")


def test_text_from_snakemakes_command_line_gets_its_type():
    given = {"method": {"ges": {"label": "1", "max_runs": "null", "settings": {"a": "1e-3", "b": "True", "c": "x"}}}}
    [typed] = Request.from_snakemake(given).overrides
    assert typed["method"]["ges"] == {"label": "1", "max_runs": None, "settings": {"a": 0.001, "b": True, "c": "x"}}


def test_a_snapshot_holds_every_graph_with_its_origin(home):
    records = read(home / "snapshot/graphs/counted/selection_bias.json.gz")
    assert [record["answers"][-1]["graphs"] for record in records] == [[[[0, 3]]]] * 4
    assert all(record["commit"] and record["processor"] for record in records)


def test_a_new_baseline_and_a_new_metric_join_a_snapshot_and_nothing_else_runs(home):
    (home / "pc.py").write_text(blocks("baseline.md", "python")[0])
    (home / "mine/metrics").mkdir(parents=True)
    (home / "mine/metrics/own.py").write_text(blocks("extend.md", "python")[0])
    settings = ["add_methods=[pc]", "method.pc.settings.alpha=0.01", f"plugin_folder={home}/mine", "focus=pc"]
    reproduce(home, "--from", "snapshot", "--out", "joined", *settings)
    runs, published = pd.read_csv(home / "joined/runs.csv"), pd.read_csv(home / "snapshot/runs.csv")
    assert jobs(home / "joined") == {"pc/selection_bias", "pc/interventions"}
    pd.testing.assert_frame_equal(runs.query("method != 'pc'")[published.columns].reset_index(drop=True), published)
    assert runs.own.notna().all()
    assert (home / "joined/figures/metrics/fig2_selection_bias_own.pdf").exists()
    assert set(pd.read_csv(home / "joined/tables/leads.csv").method) == {"pc"}
    assert "| pc |" in (home / "joined/tables/summary.md").read_text()
    assert {file.name for file in home.glob("snapshot/figures/*")} <= {f.name for f in home.glob("joined/figures/*")}

    take(home / "joined", home / "second")
    keep_runs(home / "results/mini", home / "second")
    plan = planned(home, snapshot="second")
    assert [to_run(plan, *pair) for pair in plan.pairs] == [[]] * 6


def test_published_scores_are_taken_as_they_stand_unless_the_runs_or_the_metrics_differ(home, tmp_path):
    reproduce(home, "--from=snapshot", "--out=same", "--snakemake=runs.csv")
    assert not (home / "same/metrics").exists()
    for name in ("runs.csv", "steps.csv"):
        assert (home / "same" / name).read_text() == (home / "results/mini" / name).read_text()

    (tmp_path / "metrics").mkdir()
    (tmp_path / "metrics/own.py").write_text(blocks("extend.md", "python")[0])
    for change in ("seeds=1", f"plugin_folder={tmp_path}"):  # a rival's best variant depends on all its runs
        plan = planned(home, change)
        assert plan.pairs and not any(plan.is_scored(*pair) for pair in plan.pairs)


def test_an_added_method_is_spared_the_thousand_genes(home):
    def studies(*settings):
        overrides = ["experiments=[reged5,reged999]", "add_methods=[counted]", *settings]
        plan = planned(home, *overrides, preset="extended", snapshot="")
        return [point for point in plan.points if plan.batches(point, "counted")]

    assert studies() == ["reged5"]
    assert studies("added_max_d=null") == studies("method.counted.max_d=1000") == ["reged5", "reged999"]


def test_a_published_run_whose_method_or_rows_have_changed_is_made_again(home):
    before = calls(home)
    changes = ["methods=[counted]", "experiment.selection_bias.rows=90", "experiment.interventions.softness=9"]
    said = reproduce(home, "--from", "snapshot", "--out", "changed", "--snakemake=runs.csv", *changes)
    assert "counted: the code or the settings of the data have changed" in said
    assert calls(home) == before + 4  # without soft selection, the softness changes no row of the interventions

    plan = planned(home, "method.counted.settings.cause=1")
    assert {method for point, method in plan.pairs if to_run(plan, point, method)} == {"counted"}
    assert notices.outdated(plan)[0].startswith("counted: the code or the settings are not")


@pytest.mark.slow
def test_a_trusted_method_keeps_its_published_runs_unless_their_rows_have_changed(home):
    before = calls(home)
    changes = ["methods=[counted]", "method.counted.settings.cause=1", "experiment.selection_bias.rows=90"]
    changes += ["experiment.interventions.softness=9"]
    said = reproduce(home, "--from=snapshot", "--trust=counted", "--out=trusted", "--snakemake=runs.csv", *changes)
    assert "reused on trust" in said
    assert calls(home) == before + 4

    plan = planned(home, *changes[:2], trusted=["counted"])
    assert [to_run(plan, *pair) for pair in plan.pairs] == [[], []]
    with pytest.raises(ConfigError, match="did you mean counted"):
        planned(home, trusted=["countd"])


def test_a_method_can_be_kept_to_its_stored_runs(home):
    settings = ["seeds=3", "stored_only=[counted]", "add_experiments=[iid]"]
    plan = planned(home, *settings)
    assert [to_run(plan, "interventions", name) for name in ("counted", "example")] == [[], ["2-2"]]
    assert to_run(plan, "iid", "counted") == ["0-0", "1-1", "2-2"]
    assert "lacks some runs of counted." in notices.held_back(plan)[0]


@pytest.mark.slow
def test_storing_a_part_of_a_grid_loses_no_other_seed(home, tmp_path):
    shutil.copytree(home / "snapshot", tmp_path / "snapshot")
    reproduce(home, "--from=snapshot", "--out=part", "--snakemake=runs", "seeds=3", "methods=[counted]")
    (home / "part/graphs/counted/selection_bias/2-2.json").unlink()  # as if that job were still running
    keep_runs(home / "part", tmp_path / "snapshot")
    plan = planned(home, "seeds=3", snapshot=str(tmp_path / "snapshot"))
    assert [to_run(plan, point, "counted") for point in plan.points] == [["2-2"], []]
    assert not plan.is_scored("interventions", "counted")  # the tables lack its third seed
    kept, before = (read(folder / "snapshot/graphs/counted/interventions.json.gz") for folder in (tmp_path, home))
    assert kept[:4] == before and [record["answers"][-1]["graphs"] for record in kept[4:]] == [[[[0, 3]]]] * 2


@pytest.mark.slow
def test_switching_from_snakemake_to_reproduce_keeps_no_stale_result(home, tmp_path):
    shutil.copytree(home / "results/mini", tmp_path / "out")
    settings = [
        "method_folder=.",
        "methods=[counted]",
        "method.counted.settings.cause=1",
        "experiments=[interventions]",
    ]
    reproduce(home, "--preset=mini", "--out", tmp_path / "out", "--snakemake=runs.csv", *settings)
    records = json.loads((tmp_path / "out/graphs/counted/interventions/0-0.json").read_text())
    assert [record["answers"][-1]["graphs"] for record in records] == [[[[1, 3]]]] * 2


@pytest.mark.slow
def test_a_sweep_is_a_column_and_a_figure(tmp_path):
    line, _ = [block for block in blocks("regenerate.md", "sh") if "sweep." in block]
    reproduce(tmp_path, "--preset=mini", "methods=[example]", *line.split('"')[1].split())
    runs = pd.read_csv(tmp_path / "results/mini/runs.csv")
    assert runs.groupby("softness").size().to_dict() == {0.1: 2, 0.5: 2, 2: 2}
    assert set(runs.study) == {"soft_selection"}
    assert list((tmp_path / "results/mini/figures").glob("soft_selection*.png"))


@pytest.mark.slow
def test_a_sweep_of_a_methods_setting_is_a_column_and_a_figure(tmp_path):
    _, line = [block for block in blocks("regenerate.md", "sh") if "sweep." in block]
    reproduce(
        tmp_path, "--preset=mini", "--snakemake=runs.csv figures/settings_jci_pc.png", *line.split('"')[1].split()
    )
    runs = pd.read_csv(tmp_path / "results/mini/runs.csv")
    assert runs.groupby("settings.alpha").size().to_dict() == {0.001: 2, 0.01: 2, 0.1: 2}
    assert (tmp_path / "results/mini/figures/settings_jci_pc.pdf").exists()


@pytest.mark.parametrize(
    ("file", "block", "column"), [("mechanisms/step.py", 0, "mechanism"), ("sources/chain.py", 1, "source")]
)
def test_a_mechanism_or_a_source_is_one_file(tmp_path, file, block, column):
    plugin = tmp_path / "plugins" / file
    plugin.parent.mkdir(parents=True)
    plugin.write_text(blocks("extend.md", "python")[block + 1])
    settings = blocks("extend.md", "sh")[block + 2].split('"')[1].split()
    reproduce(tmp_path, "--preset=mini", "--snakemake=runs.csv", "methods=[globe_pooled]", *settings)
    runs = pd.read_csv(tmp_path / "results/mini/runs.csv")
    assert set(runs[column]) == {plugin.stem}
    assert set(runs.status) == {"ok"}
    assert runs.f1.notna().all()


@pytest.mark.parametrize("environment", ["the PATH", pytest.param("conda", marks=pytest.mark.extras)])
@pytest.mark.slow
def test_a_rule_can_be_online_and_report_contexts_and_changes(tmp_path, environment):
    rule = blocks("baseline.md", "python")[1]
    if environment == "the PATH":
        rule = rule.replace('conda_with("online.yaml", "gawk"),', "").replace(
            'options=["-f"]', 'interpreter=["awk", "-f"]'
        )
    elif not any(map(shutil.which, CONDAS)):
        pytest.skip("needs micromamba, mamba or conda")
    (tmp_path / "online.smk").write_text(rule)
    (tmp_path / "online.yaml").write_text(blocks("baseline.md", "yaml")[1])
    (tmp_path / "online.awk").write_text(blocks("baseline.md", "awk")[0])
    settings = ["method_folder=.", "methods=[online]", "method.online.contexts=true", "experiments=[interventions]"]
    reproduce(tmp_path, "--preset=mini", "--out=out", "--snakemake=runs.csv", *settings)
    runs, steps = (
        pd.read_csv(tmp_path / f"out/{name}.csv").query("aggregate == 'union'") for name in ("runs", "steps")
    )
    assert runs[["status", "models"]].to_numpy().tolist() == [["ok", 2]] * 2
    assert runs.changes_f1.notna().all()
    assert steps.models.tolist() == ([1] + [2] * 9) * 2
    assert (tmp_path / "out/environments/conda/online/gawk").exists() == (environment == "conda")
