"""The committed results, and what is made from them."""

import json
import re
import subprocess
import sys
from itertools import product
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

from continent.report import record
from continent_bench.cli.snapshot import with_tables
from continent_bench.figures import opening, replication
from continent_bench.figures.listing import REPLICATION_TABLES
from continent_bench.figures.results import Results
from continent_bench.running import status
from continent_bench.running.config import load_config
from continent_bench.running.files import read
from continent_bench.running.plan import Plan
from continent_bench.settings.paths import LIBRARY

ROOT = Path(__file__).parents[2]
SNAPSHOT = ROOT / "results/snapshot"


def test_the_report_shows_the_snapshots_tables():
    page = (ROOT / "docs/replication.md").read_text("utf-8")
    assert "<!-- table" in page and with_tables(page, SNAPSHOT / "tables") == page


def test_the_tables_follow_from_the_snapshots_runs(tmp_path):
    results = Results.read(SNAPSHOT)
    for stem in (*REPLICATION_TABLES, "root_cause_leads"):
        replication.table(stem, results).save(tmp_path)
        assert (tmp_path / f"{stem}.md").read_bytes() == (SNAPSHOT / f"tables/{stem}.md").read_bytes()


def test_the_pages_and_the_docs_quote_the_blind_test():
    """`python benchmarks/blind.py` renews the record."""
    blind = json.loads(record.BLIND.read_text("utf-8"))
    found = " ".join(finding.text for finding in opening.groups(Results.read(SNAPSHOT))[0].findings)
    readme = (ROOT / "README.md").read_text("utf-8")
    for quoted in ("{f1} against {rival_f1}", "{firm_right} of {firm}", "{origins_first} of {incidents}"):
        assert quoted.format(**blind) in found
        assert quoted.format(**blind) in readme
    section = (ROOT / "docs/replication.md").read_text("utf-8").split("## The blind test")[1].split("\n## ")[0]
    leads = re.findall(r"[+-][\d.]+ \(.*?\)", section)
    assert leads and all(lead in found for lead in leads)


def test_every_planned_run_has_its_graph_or_a_named_failure():
    plan = Plan(load_config("extended"), published=SNAPSHOT)
    for point, name in product(plan.points, plan.config.method):
        planned = [run for job in plan.jobs_of(point, name) for run in plan.runs_of(job)]
        stored = read(plan.published.graphs(point, name)) if planned else []
        assert len(stored) == len(planned), (point, name)
        assert all(own.get("answers") or own["status"] != status.OK for own in stored), (point, name)


def test_no_rival_runs_again_and_no_score_is_made_again():
    """After an edit that outdates them, `make publish` renews the snapshot. Our own methods may wait for a release."""
    plan = Plan(load_config("extended"), published=SNAPSHOT)
    for point, name in product(plan.points, plan.config.method):
        is_ours = any(file.is_relative_to(LIBRARY) for file in plan.method_code(name).files)
        assert is_ours or not plan.jobs_of(point, name) or plan.is_scored(point, name), (point, name)


def test_a_published_error_is_named_and_does_not_fail_the_command(tmp_path):
    command = [Path(sys.executable).with_name("continent"), "reproduce", "--from", SNAPSHOT, "--snakemake=runs.csv"]
    grid = ["experiments=[blind_categories_bias]", "methods=[cam]", "download=false"]
    done = subprocess.run([*command, *grid], cwd=tmp_path, capture_output=True, text=True)
    assert "cam, in 1 run: LinAlgError" in done.stdout + done.stderr and done.returncode == 0


@pytest.mark.parametrize("name", ["results", "stream"])
def test_the_notebook_runs_and_draws(name):
    notebook = nbformat.read(ROOT / f"notebooks/{name}.ipynb", as_version=4)
    NotebookClient(notebook, timeout=600, resources={"metadata": {"path": ROOT / "notebooks"}}).execute()
    assert any("image/png" in output.get("data", {}) for cell in notebook.cells for output in cell.get("outputs", []))
