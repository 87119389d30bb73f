"""From files and options to episodes, and the places that results are written to."""

import json
import shutil
import subprocess
from types import SimpleNamespace

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from continent import Continent, InputError
from continent.cli import commands, main
from continent.cli.parser import make_parser
from continent.data.reading import Reading
from continent.data.splitting import ordered, split
from continent.report import export
from continent.storage.atomic import write_atomically

pytestmark = pytest.mark.filterwarnings("ignore::continent.InputWarning")


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def table(rng):
    return pd.DataFrame(rng.normal(size=(96, 2)).round(3), columns=["x", "y"])


@pytest.fixture
def run(capsys, monkeypatch):
    """A command that saves its model, but spends no time on an answer."""
    monkeypatch.setattr(commands, "_finish", lambda model, options: model.save(options.out) or 0)

    def call(words, code=0):
        assert main(words.split()) == code
        model = None if code else Continent.load("out")
        names = [episode.name for episode in model.episodes_] if model else []
        return SimpleNamespace(model=model, names=names, said=capsys.readouterr().err)

    return call


def names(keys, **how):
    return split(pd.DataFrame(keys).assign(x=1), Reading(by=list(keys), **how)).names


@pytest.mark.parametrize(
    ("words", "by", "missing"),
    [
        ("fit --by month a.csv --out out", ["month"], None),
        ("fit --by year month a.csv --out out", ["year", "month"], None),
        ("fit a.csv --by year --by out --out out", ["year", "out"], None),
        ("update --by year month out a.csv", ["year", "month"], None),
        ("update out --missing -999 . - -1e9 a.csv", None, ["-999", ".", "-", "-1e9"]),
    ],
)
def test_files_may_follow_an_options_values(tmp_path, words, by, missing):
    (tmp_path / "a.csv").touch()
    (tmp_path / "out").mkdir()
    options = make_parser().parse_args(words.split())
    assert (options.by, options.missing, list(map(str, options.files))) == (by, missing, ["a.csv"])


def test_numbers_come_in_their_order_and_words_as_they_appear():
    assert names({"month": ["10", "9", "-1", "9.5"]}) == ["-1", "9", "9.5", "10"]
    assert names({"site": ["z", "a", "z", None], "lot": [11, 3, 2, 1]}) == ["z, 2", "z, 11", "a, 3"]


def test_days_and_weeks():
    days = ["2024-12-30 08:00", "2024-12-29 23:59", "2025-01-05 10:00", "NA"]
    assert names({"day": days}, per="day") == ["2024-12-29", "2024-12-30", "2025-01-05"]
    assert names({"day": days}, per="week") == ["2024-W52", "2025-W01"]
    assert names({"lot": [2001] * 4, "day": days}, per="year") == ["2001, 2024", "2001, 2025"]


def test_a_short_year_is_read_where_only_one_order_fits():
    assert names({"day": ["1/1/11", "1/31/11", "2/1/11"]}, per="month") == ["2011-01", "2011-02"]
    with pytest.raises(InputError, match="--date-format"):
        names({"day": ["24/01/31", "24/02/15"]}, per="month")


@pytest.mark.parametrize(
    ("columns", "date_format"),
    [
        ({"t": ["13.01.2024 9:30", "13.01.2024 10:00", "02.02.2024", None]}, None),
        ({"t": ["1/13/2024 11:00 AM", "1/13/2024 1:00 PM", "1/14/2024 12:30 AM"]}, None),
        ({"t": ["2024-10-27T02:30+02:00", "2024-10-27T02:10+01:00", "2024-10-27T03:00+01:00"]}, None),
        ({"t": ["02/01/2024 +0100", "01/06/2024 +0200"]}, "%d/%m/%Y %z"),
        ({"day": ["2024-01-01", "2024-01-01", "2024-01-02"], "hour": [9, 10, 0]}, None),
        ({"day": pd.to_datetime(["2024-01-01"] * 2), "time": ["9:15", "10:00"]}, None),
    ],
)
def test_rows_are_put_in_order_of_time(columns, date_format):
    frame = pd.DataFrame(columns)
    assert ordered(frame[::-1], Reading(order_by=list(columns), date_format=date_format)).index.equals(frame.index)


def test_the_options_are_remembered(run, table):
    table["year"], table["lot"], table["day"] = 2024, [2, 1] * 48, pd.date_range("2024-01-01", periods=96)[::-1]
    table.loc[0, "x"] = -99
    table.to_csv("a.csv", index=False)
    table.assign(year=2025, y=-table.y).to_csv("b.csv", index=False)
    run("fit a.csv --by year lot --order-by day --missing -99 --out out")
    done = run("update out b.csv --missing ?")
    assert done.names == ["2024, 1", "2024, 2", "2025, 1", "2025, 2"]
    assert "wild" not in done.said
    assert not (done.model.stream_.findings.panel.rows == -99).any()
    sample = done.model.stream_.algorithm.parts[2].sample
    assert sample.rows[sample.in_order()[0], 0].tolist() == table.x[::-2].tolist()


def test_a_plain_file_after_a_european_one_is_refused_with_advice_that_works(run, table):
    table[:48].to_csv("a.csv", index=False, sep=";", decimal=",")
    table[48:].to_csv("b.csv", index=False)
    run("fit a.csv --decimal , --thousands . --out out")
    assert "pass --decimal . if" in run("update out b.csv", code=2).said
    assert run("update out b.csv --decimal .").names == ["a.csv", "b.csv"]


def test_a_refusal_of_the_file_reaches_its_parts(run):
    pd.DataFrame({"lot": 1, "x": ["1.050", "947"] * 6, "y": [3, 1, 2] * 4}).to_csv("a.csv", index=False, sep=";")
    assert "--thousands" in run("fit a.csv --by lot --order-by y --out out", code=2).said


def test_small_batches_are_skipped_when_asked(run, table):
    table.assign(month=[1] + [2] * 91 + [3] * 4).to_csv("a.csv", index=False)
    assert "--skip-small" in run("fit a.csv --by month --out out", code=2).said
    assert "every episode" in run("fit a.csv --by month x --skip-small --out out", code=2).said
    done = run("fit a.csv --by month --skip-small --out out")
    assert done.names == ["2"]
    assert "month 3: too few rows" in done.said


def test_a_row_index_is_known_in_the_whole_table(run, table, rng):
    table = table.assign(counter=range(1, 97), cut=rng.choice(["fair", "good"], 96))
    table.to_csv("a.csv", index=False)
    assert run("fit a.csv --by cut --order-by x --out out").model.left_out_ == {"counter": "a row index"}
    assert Continent().fit(table.groupby("cut")).variables_ == ["x", "y"]


def test_the_hour_of_each_day_is_no_row_index(run, table):
    times = pd.date_range("2024-01-01", periods=96, freq="h")
    table.assign(time=times, hour=times.hour).to_csv("a.csv", index=False)
    assert run("fit a.csv --by time --per day --out out").model.variables_ == ["x", "y", "hour"]


def test_the_same_rows_in_another_order_count_once(run, table):
    table.to_csv("a.csv", index=False)
    table.sort_values("y").to_parquet("b.parquet")
    assert run("fit a.csv b.parquet --out out").names == ["a.csv"]


def test_update_keeps_permissions_and_writes_through_a_link(run, table, tmp_path):
    table[:48].to_csv("a.csv", index=False)
    table[48:].to_csv("b.csv", index=False)
    run("fit a.csv --out out")
    link, kept = tmp_path / "out/model.npz", tmp_path / "kept.npz"
    link.rename(kept).chmod(0o640)
    link.symlink_to(kept)
    run("update out b.csv")
    assert link.is_symlink()
    assert kept.stat().st_mode & 0o777 == 0o640
    assert len(Continent.load(kept).episodes_) == 2


def test_a_link_to_what_is_no_file_is_not_followed(tmp_path):
    (tmp_path / "link").symlink_to(tmp_path)
    with pytest.raises(OSError, match="not a regular file"):
        write_atomically(tmp_path / "link", b"")


def test_names_are_the_same_in_every_export(rng):
    cause, effect = "R&D\u00a0cost", "a\\b &lt; c"
    x = rng.uniform(-1, 1, 300)
    table = pd.DataFrame({cause: x, effect: np.sin(3 * x) + rng.uniform(-0.1, 0.1, 300)})
    answer = Continent(required=[(cause, effect)]).fit([table]).answer_
    dot = export.dot(answer, 0)
    assert f'"{cause}","{effect}"' in export.edges_csv(answer)
    assert list(nx.parse_graphml(export.graphml(answer, 0)).edges) == [(cause, effect)]
    assert f'"{cause}" -> "{effect}"' in dot
    if shutil.which("dot"):
        nodes = json.loads(subprocess.check_output(["dot", "-Tjson"], input=dot.encode()))["objects"]
        assert [(node["name"], node["_ldraw_"][-1]["text"]) for node in nodes] == [(cause, cause), (effect, effect)]
