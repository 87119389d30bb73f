"""Miniature runs of the whole workflow."""

import os
import re
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pandas as pd
import pytest

from continent.storage.atomic import write_atomically
from continent_bench.cli import progress
from continent_bench.running.config import load_config
from continent_bench.running.plan import Plan

COMMAND = [str(Path(sys.executable).with_name("continent")), "reproduce", "--preset", "mini"]


def reproduce(out, *arguments):
    offline = os.environ | {"CONTINENT_DATA": "", "XDG_CACHE_HOME": str(out.parent / "cache")}
    done = subprocess.run([*COMMAND, "--out", out, *arguments], env=offline, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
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
    assert f"8 runs, 0 failed. Open {out / 'report.html'}" in messages


def test_the_summary_is_of_this_command_and_not_of_an_earlier_one(finished, tmp_path):
    out = shutil.copytree(finished[0], tmp_path / "out")
    other = ["methods=[example]", "experiments=[iid]"]
    assert "failed" not in reproduce(out, "--snakemake=--dry-run", *other)
    assert reproduce(out, "--snakemake=runs", *other).endswith(
        "\n2 runs, 0 failed.\nLeft out for want of data (run `make data`): fig1_ozone\n"
    )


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
    assert not Plan(load_config("mini", ["rows=90"]), tmp_path).has_finished(first)


def test_local_jobs_leave_no_timer_running(tmp_path):
    (tmp_path / "Snakefile").write_text(
        "import threading\n"
        "onsuccess: print('timers:', sum(isinstance(own, threading.Timer) for own in threading.enumerate()))\n"
        "rule:\n    output: touch('done')\n"
    )
    command = [sys.executable, "-m", "continent_bench.cli.launch", "--cores", "1", "--scheduler", "greedy"]
    assert "timers: 0" in subprocess.check_output(command, cwd=tmp_path, text=True)


def test_the_numbers_do_not_depend_on_the_core_count(finished, tmp_path):
    reproduce(tmp_path / "out", "--cores", "1", "--snakemake=runs.csv")
    pd.testing.assert_frame_equal(numbers(tmp_path / "out"), numbers(finished[0]))


def test_a_killed_workflow_is_finished_by_the_same_command(finished, tmp_path):
    out = tmp_path / "out"
    process = subprocess.Popen([*COMMAND, "--out", out, "--snakemake=runs.csv"], start_new_session=True)
    while process.poll() is None and not list(out.glob("graphs/*/*/*.json")):
        time.sleep(0.1)
    os.killpg(process.pid, signal.SIGKILL)
    process.wait()
    reproduce(out, "--snakemake=runs.csv")
    pd.testing.assert_frame_equal(numbers(out), numbers(finished[0]))


SLEEPER = """
import time
from pathlib import Path

def run(episodes, seed):
    Path("asleep").touch()
    time.sleep(600)
"""


@pytest.mark.parametrize("sign", ["request.json", ".snakemake/log", "asleep"], ids=["starting", "planning", "running"])
def test_ctrl_c_ends_the_workflow_without_a_traceback(tmp_path, sign):
    (tmp_path / "sleeper.py").write_text(SLEEPER)
    out = tmp_path / "out"
    command = [*COMMAND, "--out", out, f"method_folder={tmp_path}", "methods=[sleeper]", "experiments=[iid]"]
    process = subprocess.Popen(
        command,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a shell's background jobs ignore it
    )
    while process.poll() is None and not (out / sign).exists():
        time.sleep(0.05)
    os.killpg(process.pid, signal.SIGINT)  # as a terminal does
    _, messages = process.communicate(timeout=120)
    assert process.returncode == 130
    assert "Traceback" not in messages
    assert not list(out.glob("graphs/*/*/*.json"))  # an interrupted run is not recorded as a failed one
    if sign == "asleep":
        assert "Terminating processes on user request" in messages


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

    def ran(*arguments, target="runs.csv"):
        reproduce(out, "--config=my.yaml", f"--snakemake={target}", *arguments)
        before = dict(stamps)
        stamps.update({"/".join(f.parts[-3:])[:-5]: f.stat().st_mtime_ns for f in out.glob("graphs/*/*/*.json")})
        return {job for job, stamp in stamps.items() if before.get(job) != stamp}

    assert len(ran(target="report.html")) == 5
    assert list(numbers(out).query("status == 'error'").method) == ["unlucky"] * 2
    assert "out of luck" in (out / "logs/methods/unlucky/iid/0-0.log").read_text()
    assert re.search("unlucky.*2 of 2.*Failed with an error", (out / "report.html").read_text("utf-8"))
    assert "| mine |" in (out / "tables/summary.md").read_text()
    (out / "mended").touch()
    assert ran("--retry-failed", "method.other.settings.edge=0", "timeout=99") == {"unlucky/iid/0-0", "other/iid/0-0"}
    assert set(numbers(out).status) == {"ok"}
    more = ("method.other.settings.edge=0", "seeds=2", "add_experiments=[own]")
    assert {job.split("/", 1)[1] for job in ran(*more)} == {"iid/1-1", "own/0-0"}
    assert numbers(out).query("study == 'own'").set_index("method").f1[["mine", "unlucky"]].tolist() == [1, 0]
    Path("mine.py").write_text(MINE.replace("luck", "time"))
    assert {job.split("/")[0] for job in ran(*more)} == {"mine", "other", "unlucky", "small"}
