"""The model's report and the page of `assign`, in a real browser; and the graph's layout, which they rest on."""

from dataclasses import replace
from itertools import combinations, pairwise

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from continent import Continent, plots
from continent.answers.answer import Answer, ChangeAnswer, EdgeAnswer
from continent.cli import main
from continent.report import record, report
from continent.report.style import NARROW, WIDTH, wrapped

pytestmark = pytest.mark.filterwarnings("ignore::continent.InputWarning")
LONG = "Compressor_outlet_temperature_in_degrees_Celsius"
BROKEN_WORDS = """() => {
  const broken = [], texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), range = new Range();
  while (texts.nextNode())
    for (const word of texts.currentNode.data.matchAll(/[A-Z]?[a-z]+/g)) {
      range.setStart(texts.currentNode, word.index);
      range.setEnd(texts.currentNode, word.index + word[0].length);
      if (range.getClientRects().length > 1) broken.push(word[0]);
    }
  return broken;
}"""


def week(rng, hotter=0.0):
    load, shift = rng.uniform(0, 4, 300), rng.choice(["the early morning shift", "the late shift", "the night"], 300)
    heat = 1e6 * (load + (shift == "the night") + hotter + rng.uniform(-1, 1, 300))
    return pd.DataFrame({"load": load, "shift": shift, LONG: heat})


def tangle(variables, name, seed=0):
    """Made-up edges, some of them delayed and in cycles."""
    pairs = nx.gnm_random_graph(variables, variables + 2, seed, directed=True).edges
    return [
        EdgeAnswer(f"{name}{a}", f"{name}{b}", 50.0, "firm", 9.0, lags=[k % 5 // 4]) for k, (a, b) in enumerate(pairs)
    ]


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    folder, rng = tmp_path_factory.mktemp("pages"), np.random.default_rng(0)
    hotter = [0, 0, 2, 3 * (np.arange(300) > 150)]
    model = Continent().fit({f"production_line_export_week_{k}": week(rng, own) for k, own in enumerate(hotter)})
    assert model.answer_.changes and model.answer_.breaks
    model.report(folder / "report.html")

    model.save(folder / "model")
    week(rng, 5).to_csv(folder / f"{LONG}.csv", index=False)
    main(["assign", str(folder / "model"), str(folder / f"{LONG}.csv"), "--out", str(folder / "assign.html")])
    week(rng).to_csv(folder / "healthy.csv", index=False)
    main(
        [
            "assign",
            str(folder / "model"),
            *map(str, sorted(folder.glob("*.csv"))[::-1]),
            "--out",
            str(folder / "both.html"),
        ]
    )

    names = [f"{LONG}{j}" for j in range(40)]
    days = [replace(model.answer_.episodes[0], name=f"day {k}", reason=None) for k in range(60)]
    changes = [ChangeAnswer(name, 1, "offset", [day.name]) for name, day in zip(names[::3], days)]
    large = replace(model.answer_, variables=names, episodes=days, edges=tangle(40, LONG), changes=changes, breaks=[])
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(report, "PANELS", 0)  # made-up edges have no rows
        (folder / "large.html").write_text(report.render(model, large), "utf-8")
    return folder


@pytest.mark.parametrize("width", [1280, 390])
@pytest.mark.parametrize("name", ["report", "assign", "both", "large"])
def test_a_page_can_be_read(pages, faults_of_page, name, width):
    html = (pages / f"{name}.html").read_text("utf-8")
    assert "<svg" in html and "<img" not in html  # a browser cannot measure the text in an image
    assert faults_of_page(pages / f"{name}.html", width) == []


@pytest.mark.parametrize("width", [1280, 390])
@pytest.mark.parametrize("name", ["report", "assign", "large"])
def test_no_line_ends_inside_a_word(pages, browser, name, width):
    page = browser.new_page(viewport={"width": width, "height": 800})
    page.goto((pages / f"{name}.html").as_uri())
    assert page.evaluate(BROKEN_WORDS) == []


@pytest.mark.parametrize(
    "name", [LONG, "AWS::StepFunctions::StateMachine", "SimpleSystemsManagement", "lambdastatusupdater"]
)
def test_a_name_in_a_picture_breaks_between_its_words(name):
    lines = wrapped(name, 12).split("\n")
    assert "".join(lines) == name and not any(
        first[-1].isalpha() and second[0].islower() for first, second in pairwise(lines)
    )


def test_each_variable_can_be_looked_up_with_or_without_edges(pages, browser):
    page = browser.new_page()
    page.goto((pages / "large.html").as_uri())
    entries = dict(row.split("\t", 1) for row in page.locator("#variables + table tr:not(.heads)").all_inner_texts())
    assert list(entries) == sorted(f"{LONG}{j}" for j in range(40))
    edges = tangle(40, LONG)
    assert all(edge.cause in entries[edge.effect] and edge.effect in entries[edge.cause] for edge in edges)
    alone = entries.keys() - {end for edge in edges for end in (edge.cause, edge.effect)}
    assert alone and all("No edges" in entries[name] for name in alone)


def test_a_page_with_suspects_says_how_often_the_first_was_right(pages, browser):
    page = browser.new_page()
    page.goto((pages / "both.html").as_uri())
    assert record.of_suspects() in page.inner_text("body")


def test_of_several_episodes_the_broken_come_first(pages, browser):
    page = browser.new_page()
    page.goto((pages / "both.html").as_uri())
    assert page.locator("h1, h2").all_inner_texts() == [
        "Something broke in 1 of 2 episodes.",
        f"{LONG}.csv",
        "healthy.csv",
    ]


def test_the_first_screen_says_what_drives_what_and_what_changed_when(pages, browser):
    page = browser.new_page(viewport={"width": 1280, "height": 800})
    page.goto((pages / "report.html").as_uri())
    seen = "items => items.filter(item => item.getBoundingClientRect().bottom < innerHeight).map(own => own.innerText)"
    first_screen = " ".join(page.locator("li").evaluate_all(seen))
    for words in ("rises with higher load", "higher in production_line_export_week_", "from row 15"):
        assert words in first_screen


@pytest.mark.parametrize("width", [WIDTH, NARROW])
@pytest.mark.parametrize(("variables", "name"), [(4, "x"), (9, "gene "), (16, LONG)])
def test_arrows_join_their_boxes_and_cross_no_other(variables, name, width):
    edges = tangle(variables, name)
    (axes,) = plots.graph(Answer([], [], [], [], {}, [], [], edges), None, width=width).axes
    count = len({end for edge in edges for end in (edge.cause, edge.effect)})
    boxes = [patch.get_bbox() for patch in axes.patches[:count]]
    numbers = [int("".join(filter(str.isdigit, text.get_text()))) for text in axes.texts[:count]]

    def touched(point):
        return next(f"{name}{k}" for k, box in zip(numbers, boxes) if box.padded(0.01).contains(*point))

    lines, heads = [line.get_xydata() for line in axes.lines], [head.get_xy()[0] for head in axes.patches[count:]]
    joined = {(touched(line[0]), touched(head)) for line, head in zip(lines, heads, strict=True)}
    assert joined == {(edge.cause, edge.effect) for edge in edges}
    assert not any(box.padded(-0.01).count_contains(line) for box in boxes for line in lines)
    assert not any(first.overlaps(second) for first, second in combinations(boxes, 2))
    assert np.ptp([box.intervalx for box in boxes]) < width


@pytest.mark.parametrize("width", [WIDTH, NARROW])
def test_a_lag_covers_no_arrow_box_or_other_lag(width):
    figure = plots.graph(Answer([], [], [], [], {}, [], [], tangle(9, "gene ")), None, width=width)
    (axes,) = figure.axes
    lags = [text.get_window_extent() for text in axes.texts if text.get_text().startswith("lag")]
    assert len(lags) == 2 and not lags[0].overlaps(lags[1])
    for lag in lags:
        assert not any(lag.overlaps(patch.get_window_extent()) for patch in axes.patches)
        assert not any(
            axes.transData.transform_path(line.get_path()).intersects_bbox(lag, filled=False) for line in axes.lines
        )
