"""The tutorial and the manual's example run, and bear out their prose. No test here depends on a digit."""

import json
import os
import re
import runpy
from datetime import datetime
from pathlib import Path

import pytest

DOCS = Path(__file__).parents[2] / "docs"
PAGE = (DOCS / "tutorial.md").read_text("utf-8")


def test_the_page_has_its_pictures_and_its_output():
    pictures = re.findall(r"!\[.*?\]\((.*?)\)", PAGE)
    assert pictures and all((DOCS / picture).is_file() for picture in pictures)
    assert "```text\n```" not in PAGE


@pytest.mark.skipif(not os.environ.get("CONTINENT_DATA"), reason="needs the public data")
def test_the_tutorial_runs(tmp_path):
    page = runpy.run_path(str(DOCS / "renew_tutorial.py"))["renewed"](PAGE, tmp_path)
    said = "".join(re.findall(r"```text\n(.*?)```", page, re.S))
    answer = json.loads((tmp_path / "model/result.json").read_text())
    rentals = [change for change in answer["changes"] if change["variable"] == "cnt"]

    assert {edge["cause"] for edge in answer["edges"] if edge["effect"] == "cnt"} >= {"hr", "workingday", "temp"}
    assert any(change["variable"] == "temp" for change in answer["changes"])
    assert any(("2012-06" in change["episodes"]) != ("2011-06" in change["episodes"]) for change in rentals)
    assert re.search(r"^ +cnt +\d.*\(sd ", said, re.M)
    assert re.search(r"-> cnt.*direction given", said)
    assert re.search(r"^2012-\d+: .*differs in .*cnt", said, re.M)
    assert all(f"pictures/{picture.name}" in PAGE for picture in tmp_path.glob("*.png"))


@pytest.mark.filterwarnings("ignore::continent.InputWarning")
def test_the_manuals_example_gives_what_its_comments_say(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    exec(re.search(r"```python\n(.*?)```", (DOCS / "usage.md").read_text("utf-8"), re.S)[1], names)
    model = names["model"]
    sizes = model.edges_.set_index(["cause", "effect"])["size"].to_dict()
    changes = model.changes_.stack()
    assert sizes == pytest.approx({("dose", "level"): 2, ("level", "pulse"): 1}, abs=0.2)
    assert changes[changes > 0].index.tolist() == [("Apr", "level")]
    assert model.sample(1000, do={"dose": 8}, seed=0).pulse.mean() == pytest.approx(81, abs=1)
    assert model.effect("dose", "pulse").size == pytest.approx(2, abs=0.2)
    assert model.assign(names["month"](extra=-3)).differs == ["level"]


@pytest.mark.filterwarnings("ignore::continent.InputWarning")
def test_the_example_of_a_series_gives_what_its_comments_say():
    names = {}
    exec(re.search(r"```python\n(.*?)```", (DOCS / "time.md").read_text("utf-8"), re.S)[1], names)
    (edge,), (found,) = names["model"].edges_.itertuples(), names["model"].breaks_.itertuples()
    assert (edge.cause, edge.lags) == ("valve", (3,)) and edge.size == pytest.approx(2, abs=0.3)
    assert names["model"].effect("valve", "room").size == pytest.approx(2, abs=0.3)
    assert found.variable == "room" and abs((found.time - datetime(2022, 7, 1)).days) < 10
