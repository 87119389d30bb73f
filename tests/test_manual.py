"""The manual builds, and its examples work as they are printed. `RUN_BY` says where each page's are run."""

import os
import re
import shlex
import shutil
import subprocess
import sys
import textwrap
from datetime import datetime
from pathlib import Path

import networkx as nx
import pandas as pd
import pytest
from markdown.extensions.toc import slugify

from continent.cli import main
from continent_bench.cli import reproduce
from continent_bench.running.environments import build

ROOT = Path(__file__).parents[1]
DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", *sorted(DOCS.rglob("*.md"))]
BLOCK = re.compile(r"^```(\w+)\n(.*?)^```", re.S | re.M)
SAVED = re.compile(r"(?:Save|such as)[\w ]* `([\w/]+\.\w+)`[^\n]*\n\n```\w+\n(.*?)```", re.S)  # a name, and its file
RUN_BY = {
    "test_manual.py": "README cluster data did-it-work dowhy own-files what-broke when",
    "library/test_tutorial.py": "tutorial",
    "bench/test_laboratory.py": "baseline extend regenerate",
    "bench/test_own_repository.py": "own-repository",
}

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


def test_no_other_page_has_an_example():
    """The two reports give the commands of their measurements, which take hours."""
    with_examples = {page.stem for page in PAGES if BLOCK.search(page.read_text("utf-8"))}
    assert with_examples - {"benchmarks", "replication"} == set(" ".join(RUN_BY.values()).split())


def test_own_files_and_the_readmes_commands_on_them():
    model = followed("own-files.md")["model"]
    sizes, changes = model.edges_.set_index(["cause", "effect"])["size"].to_dict(), model.changes_.stack()
    assert sizes == pytest.approx({("dose", "level"): 2, ("level", "pulse"): 1}, abs=0.2)
    assert changes[changes > 0].index.tolist() == [("apr", "level")]
    assert model.probabilities_.loc["dose", "level"] > 0.5 > model.probabilities_.loc["dose", "pulse"]
    shutil.rmtree("model")
    assert [main(words[1:]) for words in commands(ROOT / "README.md", "continent")] == [0, 0, 0]


def test_did_it_work():
    names = followed("did-it-work.md")
    effect = names["effect"]
    assert effect.plain > 0
    assert effect.size == pytest.approx(-2, abs=0.3) and effect.adjusted_for == ["severity"]
    assert names["model"].sample(10_000, do={"drug": 1}, seed=0).days.mean() == pytest.approx(8, abs=0.4)


def handed_to_dowhy():
    """Writes the page's files, and returns the code that reads them."""
    (_, ours), (_, theirs) = BLOCK.findall((DOCS / "how-to/dowhy.md").read_text("utf-8"))
    exec(ours, followed("did-it-work.md"))
    return theirs


def test_the_files_for_dowhy():
    handed_to_dowhy()
    graph = nx.read_graphml("graph.graphml")
    assert set(graph.edges) == {("severity", "drug"), ("severity", "days"), ("drug", "days")}
    assert set(pd.read_csv("patients.csv")) == set(graph)


@pytest.mark.extras
def test_dowhy_estimates_the_effect(tmp_path):
    python = build(ROOT / "workflow/methods/dowhy.txt", tmp_path / "environment")
    assert float(subprocess.check_output([python, "-c", handed_to_dowhy()])) == pytest.approx(-2, abs=0.3)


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


GRIDS = sorted({shlex.join(words) for page in PAGES for words in commands(page, ("make figures", "make develop"))})
GRIDS.append("make figures PRESET=ablation")  # in the prose of method.md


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


def test_a_variant_of_a_method_is_planned(laboratory):
    """The page puts its entry into the checkout. Under `method`, it can stand in any file."""
    entry = Path("config/method/pc_strict.yaml").read_text("utf-8")
    Path("variant.yaml").write_text("method:\n" + textwrap.indent(entry, "  "), "utf-8")
    options = ["--preset=mini", "--config=variant.yaml", "--snakemake=--dry-run"]
    assert main(["reproduce", *options, "method_folder=.", "methods=[pc_strict]"]) == 0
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
def test_the_links_outside_the_site_lead_to_files_and_headings(page):
    for file, anchor in re.findall(r"\]\(([^)#]+)#?([^)]*)", (ROOT / page).read_text("utf-8")):
        assert (ROOT / file).exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", (ROOT / file).read_text("utf-8"), re.M)
            assert anchor in [slugify(heading, "-") for heading in headings], file
