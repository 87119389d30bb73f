"""The manual builds, and its examples work as they are printed. The tutorial has a test of its own."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from datetime import datetime
from pathlib import Path

import pytest

from continent.cli import main
from continent_bench.cli import reproduce

ROOT = Path(__file__).parents[1]
DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", *sorted(DOCS.rglob("*.md"))]
BLOCK = re.compile(r"^```(\w+)\n(.*?)^```", re.S | re.M)
SAVED = re.compile(r"(?:Save|such as)[\w ]* `([\w/]+\.\w+)`[^\n]*\n\n```\w+\n(.*?)```", re.S)  # a name, and its file

pytestmark = pytest.mark.filterwarnings("ignore::continent.InputWarning")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def commands(page, program):
    lines = [
        line for kind, code in BLOCK.findall(page.read_text("utf-8")) if kind == "sh" for line in code.splitlines()
    ]
    return [shlex.split(line, comments=True) for line in lines if line.startswith(program)]


def followed(name):
    """The names that the page's Python leaves, once all its blocks have run in turn."""
    names = {}
    for kind, code in BLOCK.findall((DOCS / "how-to" / name).read_text("utf-8")):
        if kind == "python":
            exec(code, names)
        else:
            assert all(main(shlex.split(line, comments=True)[1:]) == 0 for line in code.splitlines())
    return names


def test_own_files_and_the_readmes_commands_on_them():
    model = followed("own-files.md")["model"]
    sizes, changes = model.edges_.set_index(["cause", "effect"])["size"].to_dict(), model.changes_.stack()
    assert sizes == pytest.approx({("dose", "level"): 2, ("level", "pulse"): 1}, abs=0.2)
    assert changes[changes > 0].index.tolist() == [("apr", "level")]
    shutil.rmtree("model")
    assert [main(words[1:]) for words in commands(ROOT / "README.md", "continent")] == [0, 0, 0]


def test_did_it_work():
    names = followed("did-it-work.md")
    effect, plain = names["effect"], names["patients"].groupby("drug").days.mean()
    assert plain[1] > plain[0]
    assert effect.size == pytest.approx(-2, abs=0.3) and effect.adjusted_for == ["severity"]
    assert names["model"].sample(10_000, do={"drug": 1}, seed=0).days.mean() == pytest.approx(8, abs=0.4)


def test_what_broke():
    answer = followed("what-broke.md")["answer"]
    assert (answer.verdict, answer.suspects.variable[0]) == ("differs", "server")
    assert Path("incident.html").is_file()


def test_when():
    model = followed("when.md")["model"]
    (edge,), (found,) = model.edges_.itertuples(), model.breaks_.itertuples()
    assert (edge.cause, edge.lags) == ("valve", (3,))
    assert [edge.size, model.effect("valve", "room").size] == pytest.approx([2, 2], abs=0.3)
    assert found.variable == "room" and abs((found.time - datetime(2022, 7, 1)).days) < 10


@pytest.fixture
def laboratory(monkeypatch):
    """A folder with the files that the pages say to save. Nothing is fetched, and the jobs are only collected."""
    for page in ("baseline.md", "extend.md"):
        for name, code in SAVED.findall((DOCS / "how-to" / page).read_text("utf-8")):
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_text(code, "utf-8")
    Path("data/factory").mkdir(parents=True)
    Path("data/factory/one.csv").write_text("x,y\n" + "".join(f"{k * k % 17},{k * k % 19}\n" for k in range(30)))
    Path("data/truth.csv").write_text("cause,effect\nx,y\n")
    Path("results").mkdir()
    Path("results/snapshot").symlink_to(ROOT / "results/snapshot")
    planned = []
    monkeypatch.setattr(reproduce, "fetch", lambda names: None)
    monkeypatch.setattr(reproduce, "estimate", lambda plan, waiting, is_forced: planned.extend(plan.jobs()) or "")
    monkeypatch.setattr(reproduce, "run_snakemake", lambda options, out: 0)
    return planned


GRIDS = sorted({shlex.join(words) for page in PAGES for words in commands(page, "make figures")})


@pytest.mark.skipif(not os.environ.get("CONTINENT_DATA"), reason="needs the public data")
@pytest.mark.parametrize("line", GRIDS)
def test_each_grid_is_planned(line, laboratory):
    """Some would take hours. tests/bench/test_laboratory.py runs the pages' plug-ins and sweeps on a small grid."""
    recipe = subprocess.check_output(
        [*shlex.split(line), "--dry-run", "--old-file=setup", "--silent"], cwd=ROOT, text=True
    )
    _, command, *arguments = shlex.split(recipe)
    if "add_methods=[pc]" in arguments:
        arguments.append("method_folder=.")  # the pages put that file into the checkout
    assert main([command, *arguments, "--snakemake=--dry-run"]) == 0
    assert laboratory


def test_the_call_of_plain_snakemake():
    [(program, *arguments)] = commands(DOCS / "how-to/regenerate.md", "snakemake")
    command = [Path(sys.executable).with_name(program), "--dry-run", "--snakefile", ROOT / "Snakefile", *arguments]
    assert arguments[-1] in subprocess.check_output(command, text=True)


def test_the_site_builds_with_every_link_and_the_commands_help():
    subprocess.run([sys.executable, "-m", "mkdocs", "build", "-q", "-d", Path("site").resolve()], cwd=ROOT, check=True)
    assert "--sensitivity X" in Path("site/reference/commands.html").read_text("utf-8")
    assert "partial_fit" in Path("site/reference/python.html").read_text("utf-8")


@pytest.mark.parametrize("page", ["README.md", "CHANGELOG.md"])
def test_the_links_outside_the_site_lead_to_files(page):
    links = re.findall(r"\]\(([^)#]+)", (ROOT / page).read_text("utf-8"))
    assert [link for link in links if not (ROOT / link).exists()] == []
