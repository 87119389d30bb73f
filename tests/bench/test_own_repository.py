"""The how-to for a method in a repository of its own, step by step, with a miniature snapshot."""

import os
import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pandas as pd
import pytest

BIN = Path(sys.executable).parent
PAGE = (Path(__file__).parents[2] / "docs/how-to/own-repository.md").read_text("utf-8")
PLUG_IN, LOADING, SNAKEFILE = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)
_, JOIN, REPLAY, EXPORT, MODULE = "".join(re.findall(r"```sh\n(.*?)```", PAGE, re.DOTALL)).splitlines()
FILES = {
    "pyproject.toml": """
[project]
name = "mymethod"
version = "1"
[build-system]
requires = ["uv_build>=0.8,<1"]
build-backend = "uv_build"
""",
    ".gitignore": ".snakemake/\nresults/\n__pycache__/\n",
    "src/mymethod/__init__.py": "from .search import learn\n",
    "src/mymethod/search.py": """
import numpy as np

def learn(rows, threshold):
    return np.triu(np.abs(np.corrcoef(rows.T)) > threshold, 1)
""",
    "bench/mine.py": PLUG_IN,
}
GRID = "--out=results/extended --snakemake=runs.csv"


def shell(home, line, code=0):
    path = f"{home.parent}/env/bin:{os.defpath}"
    offline = os.environ | {"CONTINENT_DATA": "", "XDG_CACHE_HOME": str(home.parent / "cache"), "PATH": path}
    done = subprocess.run(shlex.split(line), cwd=home, env=offline, input="", capture_output=True, text=True)
    assert done.returncode == code, done.stderr
    return done.stdout + done.stderr


def scores(home, method="mine"):
    return pd.read_csv(home / "results/extended/runs.csv").query("method == @method")


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """Its environment sees this one's packages, and has the user's installed with -e."""
    home = tmp_path_factory.mktemp("work") / "mymethod"
    for name, text in FILES.items():
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_text(text)
    venv.create(environment := home.parent / "env")
    [packages] = environment.glob("lib/*/site-packages")
    (packages / "ours.pth").write_text(f"import site; site.addsitedir({sysconfig.get_path('purelib')!r})")
    for program in ("continent", "snakemake"):
        script = shutil.copy(BIN / program, environment / "bin")
        Path(script).write_text(f"#!{environment}/bin/python\n{(BIN / program).read_text()}")
    shell(home, f"{BIN}/uv pip install --offline --python {environment}/bin/python -e .")
    for step in ("init", "add .", "-c user.name=test -c user.email=test@example.com commit -m start"):
        shell(home, f"git {step}")
    shell(home, "continent reproduce --preset=mini methods=[example] experiments=[selection_bias] sizes=[5]")
    shell(home, "python -m continent_bench.snapshot results/mini ../continent/results/snapshot")
    shell(home, f"{JOIN} {GRID}")
    return home


def test_it_joins_the_published_runs_and_records_its_own_commit(home):
    assert [folder.name for folder in (home / "results/extended/graphs").iterdir()] == ["mine"]
    assert set(scores(home).method_commit) == {shell(home, "git rev-parse HEAD").strip()}
    assert len(scores(home, "example")) == len(scores(home)) == 2
    assert scores(home, "example").method_commit.isna().all()


def test_one_run_is_replayed_exported_and_loaded(home):
    assert "The stored run gave the same." in shell(home, REPLAY)
    shell(home, EXPORT)
    truth, answer, episodes = (pd.read_csv(home / f"run/{name}.csv") for name in ("truth", "answer", "episodes"))
    true, found = (set(zip(own.cause, own.effect)) for own in (truth.query("graph == 'overall'"), answer))
    [row] = scores(home).query(f"run == {EXPORT.split()[3]!r}").itertuples()
    assert row.f1 == pytest.approx(2 * len(true & found) / (len(true) + len(found)), abs=1e-4)
    strong = episodes.drop(columns="episode").corr().abs().stack().loc[lambda own: own > 0.3]
    assert found == {(cause, effect) for cause, effect in strong.index if cause < effect}
    assert shell(home, shlex.join(["python", "-c", LOADING])) == f"10 episodes; {len(true - found)} edges missed\n"
    published = "example/selection_bias/osc-uniform-d5-seed0"
    for folder in ("results/extended", "../continent/results/snapshot"):
        assert "Wrote" in shell(home, f"continent export {folder} {published} --out results/other")
    assert "did you mean mine/" in shell(home, REPLAY.replace("osc-", "ocs-"), code=2)


def test_an_edit_to_the_package_reruns_it_even_if_the_files_time_stays(home):
    before, search = scores(home), home / "src/mymethod/search.py"
    times = search.stat()
    search.write_text(search.read_text().replace(", 1)", ", 1).T"))
    os.utime(search, ns=(times.st_atime_ns, times.st_mtime_ns))
    assert shell(home, f"{JOIN} {GRID}").startswith("2 runs to make")
    assert scores(home).f1.tolist() == before.f1_reversed.tolist() != before.f1.tolist()
    assert scores(home).method_commit.str.endswith("-dirty").all()


@pytest.mark.slow
def test_a_plug_in_imports_the_file_beside_it_and_follows_its_edits(home):
    (home / "bench/near.py").write_text(PLUG_IN.replace("threshold)", "config.BAR)") + "\nimport config\n")
    edges = []
    for bar in (0.0, 1.0):
        (home / "bench/config.py").write_text(f"BAR = {bar}\n")
        shell(home, f"{JOIN.replace('mine', 'near')} {GRID}")
        edges.append(scores(home, "near").recall.sum())
    assert edges[0] > 0 and edges[1] == 0


def test_the_workflow_is_a_module_with_its_rules_for_other_languages(home):
    (home / "Snakefile").write_text(SNAKEFILE.replace('"add_methods"', '"methods": ["example"], "add_methods"'))
    shell(home, f"{MODULE} results/module/figures/fig2_selection_bias.png")
    runs = pd.read_csv(home / "results/module/runs.csv")
    assert set(runs.status) == {"ok"} and set(runs.method) == {"example", "mine"}
    assert int((home / "results/rows.txt").read_text()) == len(runs) + 1
