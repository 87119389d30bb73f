import csv
import json
import re
import resource
import shutil
import subprocess
import sys
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

import networkx as nx
import pandas as pd
import pytest
from pyarrow.csv import read_csv

from continent import Continent
from continent.cli import main

COMMAND = Path(sys.executable).with_name("continent")
HOSTILE = ["<script>alert(1)</script>", '=cmd|"x"!A1', 'a\\" -> $\\frac{$ &amp; 温度', "\x1b[31m{{ 7*7 }}"]


@pytest.fixture
def files(tmp_path, chain, rng):
    """Three files of one context, and one in which the end of the chain is cut off."""
    tables = [pd.DataFrame(chain(300), columns=["middle", "end", "start", "alone"]) for _ in range(4)]
    tables[3]["end"] = rng.permutation(tables[3]["end"])
    for k, table in enumerate(tables):
        table.to_csv(tmp_path / f"{k}.csv", index=False)
    return [tmp_path / f"{k}.csv" for k in range(4)]


@pytest.fixture
def run(capsys):
    def call(*arguments, code=0):
        assert main(list(map(str, arguments))) == code
        out, err = capsys.readouterr()
        return json.loads(out) if "--json" in arguments else out + err

    return call


@pytest.fixture
def out(tmp_path, files):
    Continent().partial_fit(pd.read_csv(files[0]), "0.csv").save(tmp_path / "out/model.npz")
    return tmp_path / "out"


def names(out):
    return [episode.name for episode in Continent.load(out).episodes_]


def test_fit_then_update_is_one_fit_and_a_repeat_counts_once(tmp_path, files, run):
    whole = run("fit", *files, "--out", tmp_path / "whole", "--json")
    assert [context["episodes"] for context in whole["contexts"]] == [["0.csv", "1.csv", "2.csv"], ["3.csv"]]
    assert {(e["cause"], e["effect"]) for e in whole["contexts"][0]["edges"]} == {
        ("start", "middle"),
        ("middle", "end"),
    }
    said = run("fit", *files[:2], "--out", tmp_path / "parts")
    assert "% middle -> end" in said or "middle with end (" in said  # firm, or a toss-up
    read_csv(files[0]).to_pandas().iloc[:, ::-1].to_parquet(tmp_path / "again.parquet")
    assert run("update", tmp_path / "parts", tmp_path / "again.parquet", *files[1:], "--json") == whole


def test_by_is_remembered_and_takes_values_as_written(tmp_path, files, run):
    for name, regions in (("one.csv", {"NA": 0, "007": 1}), ("two.csv", {"EU": 2})):
        pd.concat(pd.read_csv(files[k]).assign(Region=r) for r, k in regions.items()).to_csv(
            tmp_path / name, index=False
        )
    run("fit", tmp_path / "one.csv", "--by", "region", "--exclude", "alone", "--out", tmp_path / "out")
    answer = run("update", tmp_path / "out", tmp_path / "two.csv", "--json")
    assert (answer["variables"], names(tmp_path / "out")) == (["middle", "end", "start"], ["NA", "007", "EU"])


def test_wildcards_work_where_the_shell_leaves_them(out, files, run, monkeypatch):
    monkeypatch.chdir(files[0].parent)
    files[3].rename("[0].csv")

    def assigned(*words):
        return [episode["name"] for episode in run("assign", out, *words, "--json")["episodes"]]

    assert assigned("--missing", "x", "*", "?", "?.csv") == ["0.csv", "1.csv", "2.csv"]
    assert assigned("[0].csv") == ["[0].csv"]
    assert "*.tsv: there is no such file" in run("assign", out, "*.tsv", code=2)


def test_assign_changes_nothing(out, files, run):
    before = (out / "model.npz").read_bytes()
    assert [episode["context"] for episode in run("assign", out, files[1], files[3], "--json")["episodes"]] == [0, None]
    assert "3.csv: fits none" in run("assign", out, files[3])
    assert (out / "model.npz").read_bytes() == before


def test_assign_gives_three_verdicts(out, files, run):
    pd.read_csv(files[2]).head(5).to_csv(files[2], index=False)
    same, short, cut = run("assign", out, *files[1:], "--json")["episodes"]
    assert [episode["verdict"] for episode in (same, short, cut)] == ["fits", "too few rows", "differs"]
    assert (same["differs"], cut["differs"], cut["nearest"]) == ([], ["end"], 0)
    said = run("assign", out, *files[1:])
    assert all(words in said for words in ("1.csv: fits context 0", "2.csv: too few rows", "differs in end"))


def test_sensitivity_is_saved_by_fit_and_update_but_not_by_assign(tmp_path, files, run):
    table, out = pd.read_csv(files[1]), tmp_path / "out"
    table.assign(end=table.end + 0.15).to_csv(files[1], index=False)
    assert len(run("fit", files[0], files[2], "--out", out, "--sensitivity", 0.01, "--json")["contexts"]) == 1
    assert "fits context 0" in run("assign", out, files[1])
    assert "differs in end" in run("assign", out, files[1], "--sensitivity", 1)
    assert Continent.load(out).sensitivity == 0.01
    assert len(run("update", out, files[1], "--sensitivity", 1, "--json")["contexts"]) == 2
    assert Continent.load(out).sensitivity == 1
    assert "sensitivity" in run("assign", out, files[1], "--sensitivity", 0, code=2)


def test_fit_does_not_overwrite_unasked(out, files, run):
    assert "--force" in run("fit", files[1], "--out", out, code=2)
    assert names(out) == ["0.csv"]
    run("fit", files[1], "--out", out, "--force")
    assert names(out) == ["1.csv"]


def test_a_bad_file_in_mid_batch_changes_nothing(out, files, run):
    pd.read_csv(files[2]).drop(columns="end").to_csv(files[2], index=False)
    assert "2.csv: column 'end' is missing" in run("update", out, *files[1:], code=2)
    assert names(out) == ["0.csv"]


def test_a_full_disk_and_a_kill_in_mid_write_change_nothing(out, files, run):
    def little_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))

    full = subprocess.run([COMMAND, "update", out, files[1]], preexec_fn=little_room, capture_output=True, text=True)
    assert full.returncode == 1 and "Traceback" not in full.stderr
    dies = "import os, continent.cli; os.fsync = lambda _: os.kill(os.getpid(), 9); continent.cli.main()"
    assert subprocess.run([sys.executable, "-c", dies, "update", out, files[1]]).returncode == -9
    assert names(out) == ["0.csv"]
    run("update", out, files[1])
    assert names(out) == ["0.csv", "1.csv"] and not list(out.glob(".*.draft"))


def test_two_updates_at_once_both_count(out, files):
    both = [subprocess.Popen([COMMAND, "update", out, file]) for file in files[1:3]]
    assert [process.wait() for process in both] == [0, 0]
    assert sorted(names(out)) == ["0.csv", "1.csv", "2.csv"]


def test_hostile_names_stay_text(tmp_path, files, run):
    for file in files:
        pd.read_csv(file).set_axis(HOSTILE, axis=1).to_csv(file, index=False)
    out, tags = tmp_path / "out", []
    assert "\x1b" not in run("fit", *files, "--out", out)
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)))
    parser.feed((out / "report.html").read_text())
    assert "script" not in {tag for tag, _ in tags}
    pictures = map(ElementTree.fromstring, re.findall("<svg.*?</svg>", (out / "report.html").read_text(), re.S))
    assert any(HOSTILE[0] in "".join(map(str.strip, picture.itertext())) for picture in pictures)
    assert (HOSTILE[2], HOSTILE[0]) in nx.read_graphml(out / "context_0.graphml").edges
    cells = {cell for row in csv.reader((out / "edges.csv").read_text().splitlines()) for cell in row}
    assert f"'{HOSTILE[1]}" in cells and not any(cell.startswith("=") for cell in cells)
    if shutil.which("dot"):
        drawn = ElementTree.fromstring(subprocess.check_output(["dot", "-Tsvg", out / "context_0.dot"]))
        assert set(HOSTILE[:3]) <= set(drawn.itertext())
