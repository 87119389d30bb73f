"""In a real browser, the pages' dots are the file's values in its order, and their figures are those of its rows."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from continent.cli import main

MARKS = (Path(__file__).parents[1] / "page_marks.js").read_text("utf-8")
NUMBER = r"(\d[\d,]*(?:\.\d+)?)"
TIERS = ["--tier", "load", "cache", "--tier", "search", "--tier", "page"]


def shop(rng, rows, slower=0.0):
    """The page only follows the search."""
    load, cache = rng.uniform(10, 20, (2, rows))
    search = 2 * load + cache + slower + rng.uniform(-2, 2, rows)
    return pd.DataFrame({"load": load, "cache": cache, "search": search, "page": 3 * search + rng.uniform(-5, 5, rows)})


def run(*words):
    assert main(list(map(str, words))) == 0


def as_said(figure):
    """Equal to all that rounds to this text."""
    return pytest.approx(float(figure.replace(",", "")), abs=0.501 / 10 ** len(figure.partition(".")[2]))


@pytest.fixture(scope="module")
def folder(tmp_path_factory, seed):
    """The file of the series has its newest row first."""
    folder, rng = tmp_path_factory.mktemp("figures"), np.random.default_rng(seed)
    shop(rng, 500).to_csv(folder / "usual.csv", index=False)
    run("fit", folder / "usual.csv", *TIERS, "--out", folder / "usual")
    shop(rng, 12, slower=60 * (np.arange(12) >= 7)).to_csv(folder / "incident.csv", index=False)
    shop(rng, 400).to_csv(folder / "healthy.csv", index=False)
    for name in ("incident", "healthy"):
        run("assign", folder / "usual", folder / f"{name}.csv", "--out", folder / f"{name}.html")

    series = shop(rng, 300, slower=-20 * (np.arange(300) >= 200)).assign(year=np.arange(1700, 2000))
    series[::-1].to_csv(folder / "series.csv", index=False)
    run("fit", folder / "series.csv", *TIERS, "--order-by", "year", "--out", folder / "series")

    weeks = [shop(rng, 100, slower=25 * (k > 1)).assign(week=f"w{k}") for k in range(5)]
    pd.concat(weeks).to_csv(folder / "weeks.csv", index=False)
    run("fit", folder / "weeks.csv", *TIERS, "--by", "week", "--out", folder / "weeks")
    return folder


@pytest.fixture(params=[1280, 390])
def opened(request, browser, folder):
    page = browser.new_page(viewport={"width": request.param, "height": 800})

    def opened(name):
        page.goto((folder / name).as_uri())
        return page

    yield opened
    page.close()


def panels(figure):
    return figure.locator("svg:visible").evaluate(MARKS)


def test_an_incident_opens_with_where_to_look_and_shows_those_rows(opened, folder):
    new, usual, page = pd.read_csv(folder / "incident.csv"), pd.read_csv(folder / "usual.csv"), opened("incident.html")
    said = rf"Something broke\. Look first at search: about {NUMBER} from row 7, against a usual {NUMBER}\."
    now, before = re.fullmatch(said, page.locator("h1").inner_text()).groups()
    assert (new.search[7:].mean(), usual.search.mean()) == (as_said(now), as_said(before))

    figures = page.locator("figure").all()
    assert figures
    for figure in figures:
        name = re.match(r"\d\. (\w+)", figure.locator("figcaption").inner_text())[1]
        (panel,) = panels(figure)
        assert panel["dots"] == pytest.approx(new[name].reset_index().to_numpy(), abs=0.01)


def test_a_healthy_file_has_no_suspects(opened, folder, faults_of_page):
    page = opened("healthy.html")
    assert page.locator("h1").inner_text() == "All is well."
    assert not re.search("suspect|search", page.locator("body").inner_text(), re.I)
    assert faults_of_page(folder / "healthy.html", page.viewport_size["width"]) == []


def test_a_break_is_drawn_and_told_with_the_rows_that_it_compares(opened, folder):
    series, page = pd.read_csv(folder / "series.csv").set_index("year").sort_index(), opened("series/report.html")
    assert page.locator("h1").inner_text() == "What the data show: series.csv"
    drawn = {
        name: panel for panel in panels(page.locator("#moves + figure")) for name in series if name in panel["words"]
    }
    assert drawn.keys() == {"search", "page"}

    findings = page.locator(".findings").first.inner_text()
    for name, panel in drawn.items():
        assert panel["dots"] == pytest.approx(series[name].reset_index().to_numpy(), abs=0.01)
        said = rf"{name} fell by {NUMBER}% from 1900: {NUMBER} in 100 rows, against {NUMBER} in the 100 before\."
        percent, new, old = re.search(said, findings).groups()
        before, after = series.loc[1800:1899, name].mean(), series.loc[1900:, name].mean()
        assert (100 - 100 * after / before, after, before) == (as_said(percent), as_said(new), as_said(old))
        levels = [[[1800, before], [1899, before]], [[1900, after], [1999, after]]]
        assert panel["levels"] == pytest.approx(np.array(levels), abs=0.01)
        assert {old, new} <= set(panel["words"])

    rows = page.locator("#moves ~ table").first.locator("tr:not(.heads)").all()
    assert len(rows) == 2
    for row in rows:
        name, *cells = row.locator("td").all_inner_texts()
        for mean, span in (cells[:2], cells[2:]):
            first, last, count = map(int, re.findall(r"\d+", span))
            assert (series.loc[first:last, name].mean(), last - first + 1) == (as_said(mean), count)


def test_a_change_is_drawn_and_told_with_the_episodes_that_it_compares(opened, folder):
    weeks, page = pd.read_csv(folder / "weeks.csv"), opened("weeks/report.html")
    before, after = weeks.search[:200].mean(), weeks.search[200:].mean()
    said = rf"search is {NUMBER}% higher in w2 to w4: {NUMBER}, against {NUMBER} in w0, w1\."
    percent, new, old = re.fullmatch(said, page.locator(".lead").inner_text()).groups()
    assert (100 * after / before - 100, after, before) == (as_said(percent), as_said(new), as_said(old))
    (panel,) = panels(page.locator("#moves + figure"))
    assert panel["dots"] == pytest.approx(weeks.search.reset_index().to_numpy(), abs=0.01)

    *_, episodes, says, plain = page.locator("#changes ~ table").first.locator("td").all_inner_texts()
    percent, amount = re.fullmatch(rf"search is {NUMBER}% \({NUMBER}\) lower at the same load and cache", says).groups()
    assert episodes == "w0, w1" and float(amount) == pytest.approx(25, abs=1)
    assert float(percent) == pytest.approx(100 * 25 / (before + 25), abs=1.5)
    assert [before, after] == list(map(as_said, re.findall(NUMBER, plain.replace(", ", " "))))


def test_the_dots_of_a_curve_are_recorded_values_or_are_called_partial_residuals(opened, folder):
    usual, page = pd.read_csv(folder / "usual.csv"), opened("usual/report.html")
    expected = {
        ("search", "page"): (usual.page, 0.01),
        ("load", "search"): (usual.search - (usual.cache - usual.cache.mean()), 1),
        ("cache", "search"): (usual.search - 2 * (usual.load - usual.load.mean()), 1),
    }
    for figure in page.locator(".panels figure").all():
        cause, effect = re.match(r"(\w+) → (\w+)", figure.locator("figcaption").inner_text()).groups()
        (values, slack), (panel,) = expected.pop((cause, effect)), panels(figure)
        causes, effects = np.transpose(panel["dots"])
        rows = np.abs(causes[:, None] - usual[cause].to_numpy()).argmin(axis=1)
        assert len(set(rows)) > 480 and causes == pytest.approx(usual[cause][rows].to_numpy(), abs=0.001)
        misses = effects - values[rows].to_numpy()
        assert misses.std() < slack / 4 and abs(misses.mean()) < 2 * slack  # the other causes' mean is of a sample
        assert ("(partial residuals)" in panel["words"]) == (effect == "search")
    assert not expected
