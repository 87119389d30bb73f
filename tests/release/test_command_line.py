"""`continent fit`, `update` and `assign`, as the released manual describes them."""

import contextlib
import io
import json
import shutil
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path
from types import SimpleNamespace

import networkx as nx
import pandas as pd
import pytest

from continent import Continent, explain
from continent.cli import main

VARIABLES = ["dose", "level", "effect"]
CHAIN = {("dose", "level"), ("level", "effect")}
READING = "--by --per --date-format --sep --decimal --thousands --encoding --skip-rows --header --no-header --sheet"
FLAGS = {
    "fit": f"--out --force --json --columns --exclude --forbid --require --tier {READING}",
    "update": f"--json --exclude {READING}",
    "assign": f"--json --exclude {READING}",
    "reproduce": "--preset --out --config --profile --retry-failed --cores --snakemake",
}


def run(*arguments):
    with contextlib.redirect_stdout(io.StringIO()) as out, contextlib.redirect_stderr(io.StringIO()) as err:
        try:
            code = main([str(argument) for argument in arguments])
        except SystemExit as stop:
            code = stop.code
    return SimpleNamespace(code=code, out=out.getvalue(), err=err.getvalue())


def answer_of(*arguments):
    done = run(*arguments, "--json")
    assert done.code == 0, done.err
    return json.loads(done.out)


def edges_of(context):
    return {(edge["cause"], edge["effect"]): edge for edge in context["edges"]}


def verdicts(answer):
    return [(episode["name"], episode["context"]) for episode in answer["episodes"]]


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def fitted(tmp_path_factory, table):
    """Three episodes in three formats. Tests that change the model take `folder`."""
    home = tmp_path_factory.mktemp("fitted")
    table(1).assign(day="2024-01-31").to_csv(home / "a.csv", index=False)
    table(2, "cut").to_csv(home / "b.tsv", sep="\t", index=False)
    table(3).to_parquet(home / "c.parquet")
    answer = answer_of("fit", home / "a.csv", home / "b.tsv", home / "c.parquet", "--out", home / "model")
    return SimpleNamespace(folder=home / "model", answer=answer)


@pytest.fixture
def folder(fitted, tmp_path):
    return shutil.copytree(fitted.folder, tmp_path / "model")


def test_the_installed_command_gives_its_version():
    command = Path(sys.executable).with_name("continent")
    done = subprocess.run([command, "--version"], capture_output=True, text=True)
    assert done.returncode == 0
    assert version("continent-causal") in done.stdout


@pytest.mark.parametrize("command", FLAGS)
def test_the_help_lists_every_flag(command):
    done = run(command, "--help")
    assert done.code == 0
    assert set(done.out.replace(",", " ").split()) >= set(FLAGS[command].split())


def test_the_json_describes_the_columns_and_episodes(fitted):
    answer = fitted.answer
    assert answer["variables"] == VARIABLES
    assert answer["left_out"].keys() == {"day"}
    assert answer["constant"] == []
    assert answer["per_episode"] == []
    assert verdicts(answer) == [("a.csv", 0), ("b.tsv", 1), ("c.parquet", 0)]
    assert [(episode["rows"], episode["dropped"]) for episode in answer["episodes"]] == [(250, 0)] * 3


def test_the_json_describes_the_contexts(fitted):
    usual, cut = fitted.answer["contexts"]
    (difference,) = fitted.answer["differences"]
    assert (usual["episodes"], usual["rows"]) == (["a.csv", "c.parquet"], 500)
    assert (cut["episodes"], cut["rows"]) == (["b.tsv"], 250)
    assert (usual["selected_on"], usual["selected_root"], usual["gap"]) == (None, False, False)
    assert edges_of(usual).keys() == CHAIN
    assert difference["contexts"] == [0, 1]
    assert difference["changed"] == {"effect": "parents"}
    for edge in usual["edges"]:
        assert edge["bits"] > 0
        assert edge["direction"] in ("firm", "toss-up")
        assert isinstance(edge["direction_bits"], float)


def test_the_folder_holds_the_answer_the_model_and_the_report(fitted):
    assert json.loads((fitted.folder / "result.json").read_text()) == fitted.answer
    assert explain.summary(Continent.load(fitted.folder / "model.npz")) == fitted.answer
    assert "effect" in (fitted.folder / "report.html").read_text("utf-8")


def test_edges_csv_holds_every_contexts_edges(fitted):
    columns = ["context", "cause", "effect", "bits", "direction", "direction_bits"]
    written = pd.read_csv(fitted.folder / "edges.csv")[columns].to_numpy().tolist()
    expected = []
    for number, context in enumerate(fitted.answer["contexts"]):
        expected += [[number, *(edge[name] for name in columns[1:])] for edge in context["edges"]]
    assert sorted(written) == sorted(expected)


@pytest.mark.parametrize("number", [0, 1])
def test_each_context_has_its_graph_files(fitted, number):
    edges = edges_of(fitted.answer["contexts"][number])
    graph = nx.read_graphml(fitted.folder / f"context_{number}.graphml")
    dot = (fitted.folder / f"context_{number}.dot").read_text()
    assert list(graph) == VARIABLES
    assert set(graph.edges) == edges.keys()
    assert dot.startswith("digraph")
    for (cause, effect), edge in edges.items():
        assert f'"{cause}" -> "{effect}"' in dot
        for key in ("bits", "direction", "direction_bits"):
            assert graph.edges[cause, effect][key] == edge[key]


def test_a_model_is_replaced_only_by_force(folder, table):
    table(4).assign(day="2024-01-31").to_csv("new.csv", index=False)
    before = (folder / "model.npz").read_bytes()
    assert run("fit", "new.csv", "--out", folder).code == 2
    assert (folder / "model.npz").read_bytes() == before
    done = run("fit", "new.csv", "--out", folder, "--force")
    assert done.code == 0
    assert "new.csv" in done.out
    assert "day" in done.err
    assert len(Continent.load(folder).episodes_) == 1
    assert not (folder / "context_1.dot").exists()


def test_fit_takes_columns_and_prior_knowledge(samples):
    samples.untidy(1).to_csv("a.csv", index=False)
    knowledge = "--forbid effect level --forbid effect dose --require dose effect --tier dose --tier level effect"
    answer = answer_of("fit", "a.csv", "--out", "model", "--columns", *VARIABLES, *knowledge.split())
    required = edges_of(answer["contexts"][0])["dose", "effect"]
    settings = samples.settings(Continent.load("model"))
    assert answer["variables"] == VARIABLES
    assert (required["direction"], required["direction_bits"]) == ("given", None)
    assert settings["forbidden"] == [["effect", "level"], ["effect", "dose"]]
    assert settings["tiers"] == [["dose"], ["level", "effect"]]


def test_update_reads_files_as_fit_was_told_to(table):
    def write(name, days):
        parts = [table(seed).assign(day=day, site=1.5, spare=2.5, stamp=seed + 0.5) for seed, day in days.items()]
        text = pd.concat(parts).to_csv(sep=";", decimal=",", index=False)
        Path(name).write_text("µ;1;2;3;4;5;6\n" + text, "cp1252")

    write("first.csv", {1: "01/02/2024", 2: "01/03/2024"})
    write("second.csv", {3: "01/04/2024"})
    reading = "--by day --per month --date-format %d/%m/%Y --sep ; --decimal , --encoding cp1252 --skip-rows 1 --header"
    first = answer_of("fit", "first.csv", "--out", "model", "--exclude", "site", "spare", *reading.split())
    second = answer_of("update", "model", "second.csv")
    assert first["variables"] == [*VARIABLES, "stamp"]
    assert first["per_episode"] == ["stamp"]
    assert verdicts(second) == [("2024-02", 0), ("2024-03", 0), ("2024-04", 0)]


def test_update_adds_new_episodes_and_counts_a_known_one_once(folder, table):
    table(4, "cut").assign(extra=table(5).dose).to_csv("new.csv", index=False)
    table(3).to_excel("known.xlsx", index=False)
    answer = answer_of("update", folder, "new.csv", "known.xlsx", "--exclude", "extra")
    assert verdicts(answer) == [("a.csv", 0), ("b.tsv", 1), ("c.parquet", 0), ("new.csv", 1)]
    assert json.loads((folder / "result.json").read_text()) == answer
    assert len(Continent.load(folder).episodes_) == 4


def test_a_batch_with_a_refused_file_is_not_saved(folder, table):
    table(4).to_csv("good.csv", index=False)
    table(5).drop(columns="level").to_csv("bad.csv", index=False)
    before = (folder / "model.npz").read_bytes()
    done = run("update", folder, "good.csv", "bad.csv")
    assert (done.code, done.out) == (2, "")
    assert "bad.csv" in done.err
    assert "level" in done.err
    assert (folder / "model.npz").read_bytes() == before


def test_assign_gives_verdicts_and_changes_nothing(folder, table):
    files = []
    for regime in ("usual", "cut", "strange"):
        files.append(f"{regime}.csv")
        table(4, regime).assign(extra=table(5).dose).to_csv(files[-1], index=False)
    before = (folder / "model.npz").read_bytes()
    answer = answer_of("assign", folder, *files, "--exclude", "extra")
    text = run("assign", folder, *files, "--exclude", "extra")
    under_usual, under_cut = answer["episodes"][0]["bits"]
    assert verdicts(answer) == [("usual.csv", 0), ("cut.csv", 1), ("strange.csv", None)]
    assert under_usual < under_cut
    assert text.code == 0
    assert all(file in text.out for file in files)
    assert (folder / "model.npz").read_bytes() == before


@pytest.mark.parametrize(
    ("written", "options"),
    [
        ({"sep": ":"}, ["--sep", ":"]),
        ({"sep": "\t"}, ["--sep", "tab"]),
        ({"sep": ";", "decimal": ","}, ["--decimal", ","]),
        ({"float_format": lambda value: f"{value:.4f}".replace("0.", "0'000.")}, ["--thousands", "'"]),
        ({"encoding": "utf-16"}, ["--encoding", "utf-16"]),
        ({"encoding": "utf-8-sig", "sep": ";", "lineterminator": "\r\n"}, []),
    ],
    ids=["sep", "tab", "decimal", "thousands", "encoding", "no option needed"],
)
def test_a_reading_option_gives_the_same_numbers(fitted, table, written, options):
    table(4).to_csv("plain.csv", index=False)
    table(4).to_csv("odd.csv", index=False, **written)
    (plain,) = answer_of("assign", fitted.folder, "plain.csv")["episodes"]
    (odd,) = answer_of("assign", fitted.folder, "odd.csv", *options)["episodes"]
    assert odd["bits"] == plain["bits"]


def test_a_sheet_is_chosen(fitted, table):
    with pd.ExcelWriter("book.xlsx") as book:
        table(4).to_excel(book, sheet_name="first", index=False)
        table(5, "cut").to_excel(book, sheet_name="second", index=False)
    assert verdicts(answer_of("assign", fitted.folder, "book.xlsx")) == [("book.xlsx", 0)]
    assert verdicts(answer_of("assign", fitted.folder, "book.xlsx", "--sheet", "second")) == [("book.xlsx", 1)]


def test_columns_without_a_header_are_numbered(table):
    table(1).to_csv("bare.csv", index=False, header=False)
    answer = answer_of("fit", "bare.csv", "--out", "model", "--no-header")
    assert answer["variables"] == ["X1", "X2", "X3"]
    assert answer["episodes"][0]["rows"] == 250


@pytest.mark.parametrize(
    ("options", "names"),
    [
        ([], ["2023-12-31", "2024-01-01"]),
        (["--per", "month"], ["2023-12", "2024-01"]),
        (["--per", "quarter"], ["2023Q4", "2024Q1"]),
        (["--per", "year"], ["2023", "2024"]),
    ],
)
def test_a_file_is_split_into_episodes(fitted, table, options, names):
    parts = [table(4).assign(when="2023-12-31"), table(5, "cut").assign(when="2024-01-01")]
    pd.concat(parts).to_csv("both.csv", index=False)
    answer = answer_of("assign", fitted.folder, "both.csv", "--by", "when", *options)
    assert verdicts(answer) == list(zip(names, [0, 1]))


@pytest.mark.parametrize(
    "arguments",
    [
        "",
        "fit good.csv",
        "fit good.csv --out model --no-such-flag",
        "fit absent.csv --out model",
        "fit empty.csv --out model",
        "fit good.csv --out model --per month",
        "fit good.csv --out model --require dose absent",
        "update model good.csv",
        "assign model good.csv",
    ],
)
def test_a_refusal_exits_with_2(table, arguments):
    table(1).to_csv("good.csv", index=False)
    Path("empty.csv").touch()
    done = run(*arguments.split())
    assert (done.code, done.out) == (2, "")
    assert done.err
    assert not Path("model/model.npz").exists()


def test_a_failed_write_exits_with_1(folder, table):
    table(4).to_csv("new.csv", index=False)
    (folder / "edges.csv").unlink()
    (folder / "edges.csv").mkdir()
    done = run("update", folder, "new.csv")
    assert done.code == 1
    assert done.err
