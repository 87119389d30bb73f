"""Miniature runs of the whole workflow."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pandas as pd
import pytest

from continent.storage.atomic import write_atomically
from continent_bench.cli import progress
from continent_bench.cli.snapshot import take
from continent_bench.running.config import load_config
from continent_bench.running.plan import Plan
from continent_bench.settings.errors import ConfigError

ROOT = Path(__file__).parents[2]
BIN = Path(sys.executable).parent
COMMAND = [BIN / "continent", "reproduce", "--preset", "mini"]
PILE = """
import threading
from continent_bench.running.timers import keep_one_timer
onstart: keep_one_timer()
onsuccess: print(max(counts[-2:]))
counts = []
def counted(wildcards, attempt):
    counts.append(sum(isinstance(own, threading.Timer) for own in threading.enumerate()))
    return 1
rule all:
    input: expand("{k}.done", k=range(20))
rule job:
    output: touch("{k}.done")
    resources: counted=counted
    shell: "sleep 0.3"
"""


def reproduce(out, *arguments, code=0):
    offline = os.environ | {"CONTINENT_DATA": "", "XDG_CACHE_HOME": str(out.parent / "cache")}
    command = [*COMMAND, "--out", out, *arguments]
    done = subprocess.run(command, cwd=out.parent, env=offline, capture_output=True, text=True)
    assert done.returncode == code, done.stderr
    return done.stderr


def numbers(out):
    return pd.read_csv(out / "runs.csv").drop(columns="seconds")


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    out = tmp_path_factory.mktemp("workflow") / "with a space"
    return out, reproduce(out, "--cores", "2", "add_experiments=[reged5]")


def test_every_output_is_written(finished):
    out, messages = finished
    runs = numbers(out)
    assert set(runs.status) == {"ok"}
    assert set(runs["aggregate"]) == {"union", "majority", "best"}
    assert runs[["shd_norm", "sid_norm", "f1"]].stack().between(0, 1).all()
    report = (out / "report.html").read_text()
    for stem in (
        "fig2_selection_bias",
        "variants/fig3_interventions_majority",
        "fig4_shd_over_time",
        "fig5_model_count",
    ):
        assert (out / f"figures/{stem}.png").exists() and (out / f"figures/{stem}.pdf").exists()
        assert f'id="{Path(stem).name}"' in report
    assert {path.suffix for path in out.glob("tables/table1_held_out.*")} == {".csv", ".md", ".tex"}
    assert "(run `make data`): appendix_reged5, fig1_ozone" in messages


def test_the_cost_is_told_first_and_the_summary_last(finished):
    out, messages = finished
    assert re.match(r"8 runs to make, in about \d+ s of CPU time", messages)
    assert f"8 runs, 0 failed. Open {out.name}/report.html" in messages


@pytest.mark.slow
def test_the_summary_is_of_this_command_and_not_of_an_earlier_one(finished, tmp_path):
    out = shutil.copytree(finished[0], tmp_path / "out")
    other = ["methods=[example]", "experiments=[iid]"]
    assert "failed" not in reproduce(out, "--snakemake=--dry-run", *other)
    assert reproduce(out, "--snakemake=runs", *other).endswith(
        "\n2 runs, 0 failed.\nLeft out for want of data (run `make data`): fig1_ozone\n"
    )


@pytest.mark.slow
def test_one_job_can_be_asked_for_by_its_file(tmp_path):
    messages = reproduce(tmp_path / "out", "experiments=[iid]", "seeds=2", "--snakemake=graphs/ges/iid/1-1.json")
    assert messages.startswith("2 runs to make") and "\n2 runs, 0 failed." in messages  # one for each mechanism


def test_progress_counts_the_runs_that_are_made(finished, tmp_path, monkeypatch, capsys):
    plan = Plan(load_config("mini"), tmp_path)
    first, *_ = jobs = plan.jobs()
    monkeypatch.setattr(progress, "PAUSE_SECONDS", 0.01)
    said = ""
    with progress.showing_progress(plan, jobs):
        write_atomically(plan.output(first), (finished[0] / plan.output(first).relative_to(tmp_path)).read_bytes())
        for _ in range(1000):
            if said := capsys.readouterr().err:
                break
            time.sleep(0.01)
    assert re.match(r"2 of 8 runs made; about \d+ s to go", said)
    assert not progress.has_finished(Plan(load_config("mini", ["rows=90"]), tmp_path), first)


@pytest.mark.slow
def test_snakemakes_timers_do_not_pile_up(tmp_path):
    (tmp_path / "Snakefile").write_text(PILE)
    said = subprocess.check_output([BIN / "snakemake", "--cores=1", "--scheduler=greedy"], cwd=tmp_path, text=True)
    assert int(said.split()[-1]) <= 8  # one for each job that has finished would be about 20


@pytest.mark.slow
def test_plain_snakemake_finds_nothing_to_do_after_the_launcher(tmp_path):
    grid = tmp_path / "grid.yaml"
    grid.write_text("preset: mini\nrequest: {overrides: ['methods=[example]', 'experiments=[iid]']}")
    subprocess.run([*COMMAND, "methods=[example]", "experiments=[iid]"], cwd=tmp_path, check=True)
    command = [BIN / "snakemake", "-n", "--snakefile", ROOT / "Snakefile", "--configfile", grid]
    assert "Nothing to be done" in subprocess.check_output(command, cwd=tmp_path, text=True, stderr=subprocess.STDOUT)


@pytest.mark.slow
def test_the_numbers_do_not_depend_on_the_core_count(finished, tmp_path):
    reproduce(tmp_path / "out", "--cores", "1", "--snakemake=runs.csv")
    pd.testing.assert_frame_equal(numbers(tmp_path / "out"), numbers(finished[0]))


MINE = """
from pathlib import Path
import numpy as np

def run(episodes, seed, *, edge=0):
    if edge == 2 and not Path("mended").exists():
        raise RuntimeError("out of luck")
    graph = np.zeros((episodes[0].shape[1],) * 2, dtype=bool)
    graph[edge, 3] = True
    return graph
"""
CONFIG = """
method_folder: .
experiments: [iid]
methods: [mine, other, unlucky, example, small]
method:
  other: {module: mine, settings: {edge: 1}}
  unlucky: {module: mine, settings: {edge: 2}}
  small: {module: mine, max_d: 4, experiments: [iid]}
experiment:
  iid: {sizes: [4, 5], mechanisms: [osc]}
  own: {source: files, path: "month*.csv", truth: truth.csv, seeds: 1}
"""


def test_adding_editing_and_retrying_run_only_what_they_must(tmp_path, monkeypatch, chain):
    monkeypatch.chdir(tmp_path)
    Path("mine.py").write_text(MINE)
    Path("my.yaml").write_text(CONFIG)
    Path("truth.csv").write_text("cause,effect\nstart,alone\n")
    for k in range(2):
        pd.DataFrame(chain(50), columns=["start", "b", "c", "alone"]).to_csv(f"month{k}.csv", index=False)
    out, stamps = tmp_path / "out", {}

    def ran(*arguments, target="runs.csv", code=0):
        reproduce(out, "--config=my.yaml", f"--snakemake={target}", *arguments, code=code)
        before = dict(stamps)
        stamps.update({"/".join(f.parts[-3:])[:-5]: f.stat().st_mtime_ns for f in out.glob("graphs/*/*/*.json")})
        return {job for job, stamp in stamps.items() if before.get(job) != stamp}

    assert len(ran(target="report.html", code=1)) == 5
    assert list(numbers(out).query("status == 'error'").method) == ["unlucky"] * 2
    assert "out of luck" in (out / "logs/methods/unlucky/iid/0-0.log").read_text()
    assert re.search("unlucky.*2 of 2.*Failed with an error", (out / "report.html").read_text("utf-8"))
    assert "| mine |" in (out / "tables/summary.md").read_text()
    Path("mended").touch()
    assert ran("--retry-failed", "method.other.settings.edge=0", "timeout=99") == {"unlucky/iid/0-0", "other/iid/0-0"}
    assert set(numbers(out).status) == {"ok"}
    more = ("method.other.settings.edge=0", "seeds=2", "add_experiments=[own]")
    assert {job.split("/", 1)[1] for job in ran(*more)} == {"iid/1-1", "own/0-0"}
    assert numbers(out).query("study == 'own'").set_index("method").f1[["mine", "unlucky"]].tolist() == [1, 0]
    Path("mine.py").write_text(MINE.replace("luck", "time"))
    assert {job.split("/")[0] for job in ran(*more)} == {"mine", "other", "unlucky", "small"}


FICKLE = """
import time
from pathlib import Path
import numpy as np

def run(episodes, seed):
    with open({folder!r} + "/calls", "a") as log:
        log.write("call\\n")
    if episodes[0].shape[1] == 4 and seed % 2 and Path({folder!r}, "raises").exists():
        raise ValueError("an odd seed")
    if episodes[0].shape[1] == 5 and Path({folder!r}, "hangs").exists():
        time.sleep(60)
    return np.triu(np.ones((episodes[0].shape[1],) * 2), 1)
"""


@pytest.fixture
def fickle(tmp_path):
    (tmp_path / "fickle.py").write_text(FICKLE.format(folder=str(tmp_path)))
    return ["method_folder=.", "methods=[fickle]", "experiments=[iid]"]


def calls(folder):
    return len((folder / "calls").read_text().split())


def test_an_error_is_named_with_its_replay_counts_alike_everywhere_and_is_retried_alone(tmp_path, fickle):
    (tmp_path / "raises").touch()
    out, grid = tmp_path / "out", [*fickle, "seeds=3", "experiment.iid.seeds_per_job=3"]
    said = reproduce(out, *grid, code=1)
    runs = numbers(out)
    failed = runs[runs.status == "error"]
    assert 0 < len(failed) < len(runs) and set(failed.reason) == {"ValueError: an odd seed"}
    assert re.search(f"fickle, in {len(failed)} runs?: ValueError: an odd seed", said)
    assert all(f"{name}:" in (out / "logs/methods/fickle/iid/0-2.log").read_text() for name in runs.run)

    in_figure = pd.read_csv(out / "figures/appendix_iid.csv").query("metric == 'f1'")["mean"].item()
    in_table = pd.read_csv(out / "tables/summary.csv").f1.item()
    assert [in_figure, in_table] == pytest.approx([runs.f1.fillna(0).mean()] * 2, abs=1e-3)

    _, *arguments = shlex.split(re.search("continent replay .*", said)[0])
    command = [BIN / "continent", *arguments, "--pdb"]
    replayed = subprocess.run(command, cwd=tmp_path, input="p seed % 2\n", capture_output=True, text=True)
    assert replayed.returncode == 1 and "an odd seed" in replayed.stderr and "(Pdb) 1" in replayed.stdout

    (tmp_path / "raises").unlink()
    before = calls(tmp_path)
    assert "6 runs, 0 failed" in reproduce(out, "--retry-failed", "--snakemake=runs.csv", *grid)
    assert calls(tmp_path) == before + len(failed)


@pytest.mark.slow
def test_a_timeout_is_a_result(tmp_path, fickle):
    (tmp_path / "hangs").touch()
    said = reproduce(tmp_path / "out", "--snakemake=runs.csv", *fickle, "sizes=[5]", "mechanisms=[osc]", "timeout=1")
    assert "fickle, in 1 run: timeout" in said and numbers(tmp_path / "out").status.tolist() == ["timeout"]


@pytest.mark.parametrize("option", ["--forceall", "--forcerun method"])
@pytest.mark.slow
def test_forced_jobs_call_the_method_again(tmp_path, fickle, option):
    reproduce(tmp_path / "out", "--snakemake=runs.csv", *fickle)
    assert "forced" in reproduce(tmp_path / "out", f"--snakemake=runs.csv {option}", *fickle)
    assert calls(tmp_path) == 4


@pytest.mark.slow
def test_a_folder_of_which_snakemake_has_no_record_keeps_no_stale_result(tmp_path, fickle):
    reproduce(tmp_path / "out", "--snakemake=runs.csv", *fickle)
    shutil.rmtree(tmp_path / ".snakemake", ignore_errors=True)
    reproduce(tmp_path / "out", "--snakemake=runs.csv", *fickle, "sizes=[6]", "note=new")
    assert numbers(tmp_path / "out").d.tolist() == [6, 6]
    assert '"note": "new"' in (tmp_path / "out/config.json").read_text()


@pytest.mark.slow
def test_the_config_follows_a_new_grid_and_an_unfinished_grid_is_not_published(finished, tmp_path):
    out = shutil.copytree(finished[0], tmp_path / "out")
    for method in ("example", "ges"):
        reproduce(out, f"methods=[{method}]", "experiments=[iid]", "--snakemake=runs")
        assert list(json.loads((out / "config.json").read_text())["method"]) == [method]
    with pytest.raises(ConfigError, match="has finished"):
        take(out, tmp_path / "snapshot")
    assert not (tmp_path / "snapshot").exists()
