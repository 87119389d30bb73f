"""The Makefile, its `python -m` entries, and one miniature run with a user's own methods and data."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from continent_bench.sources.downloads import catalogue

ROOT = Path(__file__).parents[2]
CONTINENT = Path(sys.executable).with_name("continent")
REPRODUCE = [CONTINENT, "reproduce", "--preset", "mini", "--config", "my.yaml", "add_experiments=[plant]"]

RUN = ["study", "experiment", "source", "mechanism", "noise", "d", "seed", "method", "aggregate"]
SCORES = ["shd_norm", "sid_norm", "f1", "models", "true_models", "exact_partition", "model_shd_norm"]
HELD_OUT = ["held_out_shd_norm", "held_out_sid_norm", "held_out_f1"]
FIGURES = [
    "fig2_selection_bias",
    "variants/fig2_selection_bias_best",
    "fig3_interventions",
    "variants/fig3_interventions_majority",
    "fig4_shd_over_time",
    "fig5_model_count",
    "plant",
]
TABLES = ["summary", "table1_held_out"]

CONFIG = """
note: A note of my own
method_folder: my_methods
methods: [continent]
add_methods: [mine, online, scripted, broken]
method:
  mine: {label: My own, settings: {cause: 1}, experiments: [plant]}
  online: {experiments: [interventions]}
  scripted: {settings: {effect: X1}, experiments: [plant]}
  broken: {module: mine, settings: {cause: 99}, experiments: [plant]}
experiment:
  plant:
    source: files
    path: data/plant/*.csv
    truth: data/truth.csv
    seeds: 1
"""
MINE = """
import numpy as np

from continent_bench.answers import Graph, Rows


def run(episodes: list[Rows], seed: int, *, cause: int = 0) -> Graph:
    graph = np.zeros((episodes[0].shape[1],) * 2, dtype=bool)
    graph[0, 1] = graph[cause, 2] = True
    return graph
"""
ONLINE = """
from continent_bench.answers import Answer, from_edges


def run(episodes, seed):
    graph = from_edges([(0, 1)], episodes[0].shape[1])
    for seen in range(1, len(episodes) + 1):
        yield Answer([graph] * seen, seen, vote=True)
"""
RULE = """
use rule external as scripted with:
    wildcard_constraints:
        method=plan.names("scripted"),
    input:
        EPISODES,
        beside("scripted.py"),
    params:
        interpreter=["python"],
"""
SCRIPT = """
import csv
import json
import sys
from pathlib import Path

episodes, graph, settings = map(Path, sys.argv[1:])
header, *rows = csv.reader(episodes.read_text().splitlines())
given = json.loads(settings.read_text())
import continent_bench  # only the workflow's own Python has it, and that is not on the PATH
assert header == ["episode", "X0", "X1", "X2"]
assert [row[0] for row in rows] == ["0"] * 250 + ["1"] * 250
assert isinstance(given["seed"], int)
graph.write_text(f"cause,effect\\nX0,{given['effect']}\\n")
"""
# The rule of the released manual that has an environment of its own. It is planned, and never run.
RULE_WITH_ENVIRONMENT = """
use rule external as apart with:
    wildcard_constraints:
        method=plan.names("apart"),
    input:
        EPISODES,
        python_with("apart.txt"),
        beside("scripted.py"),
"""
# Python runs this at its start. Every download gets the same wrong bytes, and no connection can be made.
NO_NETWORK = """
import io
import sys
import urllib.request


def refuse(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo"):
        raise RuntimeError("this test must not use the network")


sys.addaudithook(refuse)
urllib.request.urlopen = lambda *arguments, **options: io.BytesIO(b"not the public file")
"""


def call(command, home, **variables):
    """In a folder of its own, with none of the public data at hand."""
    environment = os.environ | {"CONTINENT_DATA": "", "XDG_CACHE_HOME": str(home / "cache"), "PATH": os.defpath}
    environment |= variables
    return subprocess.run(command, cwd=home, env=environment, capture_output=True, text=True)


def assert_drawn(folder):
    wanted = ["report.html"]
    wanted += [f"figures/{stem}.{kind}" for stem in FIGURES for kind in ("png", "pdf")]
    wanted += [f"tables/{stem}.{kind}" for stem in TABLES for kind in ("csv", "md", "tex")]
    assert [name for name in wanted if not (folder / name).is_file()] == []


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ([], ["continent reproduce", "--preset quick"]),
        (["figures", "PRESET=paper", "ARGS=seeds=3"], ["continent reproduce", "--preset paper", "seeds=3"]),
        (["data"], ["continent_bench"]),
        (["redraw"], ["results/snapshot", "results/redrawn"]),
        (["snapshot"], ["results/paper", "results/snapshot"]),
        (["setup", "--always-make", "PYTHON=my-python"], ["my-python", ".venv"]),
        (["test"], ["pytest"]),
        (["test-cluster"], ["cluster"]),
        (["test-install"], ["install"]),
        (["test-extras"], ["extras"]),
        (["lint"], ["ruff", "mypy"]),
        (["lock"], ["requirements.lock"]),
    ],
    ids=" ".join,
)
def test_the_make_targets(arguments, words):
    outside_make = {"PATH": os.environ["PATH"]}
    done = subprocess.run(["make", "-n", *arguments], cwd=ROOT, env=outside_make, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert [word for word in words if word not in done.stdout] == []


@pytest.fixture
def download(tmp_path):
    (tmp_path / "mock").mkdir()
    (tmp_path / "mock/sitecustomize.py").write_text(NO_NETWORK)
    search_path = os.pathsep.join(filter(None, [str(tmp_path / "mock"), os.environ.get("PYTHONPATH")]))
    command = [sys.executable, "-m", "continent_bench.downloads"]
    return lambda **variables: call(command, tmp_path, PYTHONPATH=search_path, **variables)


def test_files_at_hand_are_not_downloaded(download, tmp_path):
    for number, name in enumerate(catalogue()):
        file = tmp_path / ("own" if number % 2 else "cache/continent") / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.touch()
    done = download(CONTINENT_DATA=str(tmp_path / "own"))
    assert done.returncode == 0, done.stderr


def test_a_download_with_the_wrong_checksum_is_refused(download, tmp_path):
    done = download()
    assert done.returncode != 0
    assert "checksum" in done.stderr
    assert not any((tmp_path / "cache/continent" / name).exists() for name in catalogue())


@pytest.fixture(scope="module")
def home(tmp_path_factory, table):
    """A user's folder, with methods, data and settings."""
    home = tmp_path_factory.mktemp("user")
    files = {
        "my.yaml": CONFIG,
        "my_methods/mine.py": MINE,
        "my_methods/online.py": ONLINE,
        "my_methods/scripted.smk": RULE,
        "my_methods/scripted.py": SCRIPT,
        "my_methods/apart.smk": RULE_WITH_ENVIRONMENT,
        "my_methods/apart.txt": "",
        "data/plant/a.csv": table(1).to_csv(index=False),
        "data/plant/b.csv": table(2).to_csv(index=False),
        "data/truth.csv": "cause,effect\ndose,level\nlevel,effect\n",
    }
    for name, text in files.items():
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_text(text)
    return home


@pytest.fixture(scope="module")
def results(home):
    done = call([*REPRODUCE, "--cores", "2", "--profile", "local", "--retry-failed"], home)
    assert done.returncode == 1 and "broken, in 1 run: IndexError" in done.stderr, done.stderr
    return home / "results/mini"


@pytest.fixture(scope="module")
def runs(results):
    return pd.read_csv(results / "runs.csv")


def test_the_released_files_are_written(results):
    assert_drawn(results)
    report = (results / "report.html").read_text("utf-8")
    config = json.loads((results / "config.json").read_text())
    assert "My own" in report
    assert config["note"] == "A note of my own"
    assert config["method"]["mine"]["settings"] == {"cause": 1}
    assert config["experiment"]["plant"]["source"] == "files"
    assert any((results / "benchmarks").iterdir())


def test_runs_csv_has_a_row_per_run_and_aggregate(runs):
    finished = runs.query("status == 'ok'")
    assert set(runs.columns) >= {*RUN, *SCORES, *HELD_OUT, "status", "seconds", "f1_reversed"}
    assert set(runs["aggregate"]) >= {"union", "majority", "best"}
    assert set(runs.study) >= {"selection_bias", "interventions", "plant"}
    assert not runs.duplicated(RUN).any()
    for metric in ("shd_norm", "sid_norm", "f1", "f1_reversed"):
        assert finished[metric].between(0, 1).all()


def test_a_method_with_contexts_is_scored_on_them(runs):
    rows = runs.query("method == 'continent' and study == 'interventions'")
    assert set(rows.true_models) == {3}
    assert set(rows.exact_partition) <= {0, 1}
    assert rows[HELD_OUT].notna().all(axis=None)


def test_steps_csv_follows_the_online_methods(results):
    steps = pd.read_csv(results / "steps.csv")
    assert set(steps.columns) >= {*RUN, *SCORES, "episode"}
    for method in ("continent", "online"):
        assert set(steps[steps.method == method].episode) == set(range(1, 11))


def test_a_users_methods_are_scored_on_a_users_data(runs):
    plant = runs.query("study == 'plant' and aggregate == 'union'").set_index("method")
    metrics = ["shd_norm", "f1", "f1_reversed"]
    assert set(plant.source) == {"files"}
    assert set(plant.d) == {3}
    assert plant.loc["mine", metrics].tolist() == [0, 1, 0]
    assert plant.loc["scripted", metrics].tolist() == pytest.approx([1 / 3, 2 / 3, 0], abs=1e-4)
    assert set(runs.query("method == 'mine'").study) == {"plant"}


def test_a_failed_run_is_recorded_with_its_traceback(results, runs):
    failed = runs.query("status != 'ok'")
    logs = (results / "logs/methods/broken").rglob("*.log")
    assert failed[["method", "status"]].to_numpy().tolist() == [["broken", "error"]]
    assert any("IndexError" in log.read_text() for log in logs)


def test_a_dry_run_plans_a_rule_with_its_own_environment(home):
    done = call([*REPRODUCE, "methods=[apart]", "--out", "planned", "--snakemake=--dry-run"], home)
    assert done.returncode == 0, done.stderr
    assert "apart" in done.stdout + done.stderr
    assert (home / "planned").is_dir()
    assert not (home / "planned/runs.csv").exists()


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="a snapshot records its commit")
def test_a_snapshot_is_published_and_redrawn(home, results):
    page = home / "page.md"
    page.write_text("Before\n<!-- table summary -->\nstale\n<!-- end -->\nAfter\n")
    done = call([sys.executable, "-m", "continent_bench.snapshot", results, "snapshot", page], home)
    assert done.returncode == 0, done.stderr
    snapshot = home / "snapshot"
    provenance = json.loads((snapshot / "provenance.json").read_text())
    summary = (snapshot / "tables/summary.md").read_text("utf-8")
    assert {path.name for path in snapshot.iterdir()} >= {"runs.csv", "steps.csv.gz", "config.json", "figures"}
    assert provenance.keys() >= {"date", "preset", "overrides", "commit", "processor", "python", "packages"}
    assert page.read_text("utf-8") == f"Before\n<!-- table summary -->\n{summary}<!-- end -->\nAfter\n"

    for name in ("figures", "captions", "tables"):
        shutil.rmtree(snapshot / name)
    done = call([sys.executable, "-m", "continent_bench.figures", "snapshot"], home)
    assert done.returncode == 0, done.stderr
    assert_drawn(snapshot)
    assert (snapshot / "tables/summary.md").read_text("utf-8") == summary
