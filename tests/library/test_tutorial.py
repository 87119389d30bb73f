"""The tutorial runs, and bears out its prose. No test here depends on a digit."""

import json
import os
import re
import runpy
import subprocess
from pathlib import Path

import pytest

DOCS = Path(__file__).parents[2] / "docs"
PAGE = (DOCS / "tutorial.md").read_text("utf-8")


def test_the_page_has_its_pictures_and_its_output():
    pictures = re.findall(r"!\[.*?\]\((.*?)\)", PAGE)
    assert pictures and all((DOCS / picture).is_file() for picture in pictures)
    assert "```text\n```" not in PAGE


@pytest.mark.skipif(not os.environ.get("CONTINENT_DATA"), reason="needs the public data")
def test_the_tutorial_finds_its_file(tmp_path):
    """By the last step of its setup. The others make the environment in which this test runs."""
    copying = re.findall(r"```console\n(.*?)```", PAGE, re.S)[0].splitlines()[-1]
    subprocess.run(["bash", "-c", copying], cwd=tmp_path, check=True)
    assert (tmp_path / "bikes.csv").is_file()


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
