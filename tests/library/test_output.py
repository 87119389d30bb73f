"""The text, the report, the plots and the notebook's view. Made-up answers stand in for fits that would take long."""

import io
import re
from base64 import b64decode
from dataclasses import replace
from html.parser import HTMLParser
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_rgb

from continent import Continent, plots
from continent.answers.answer import Answer, ChangeAnswer, ContextAnswer, EdgeAnswer, EpisodeAnswer, Reason
from continent.report import findings, phrases, record, report, text
from continent.report.change_map import MOST_VARIABLES, USUAL
from continent.report.plots import SIGN_COLOURS, UNSIGNED
from continent.report.style import WIDTH

MARKUP = '<img src=x onerror="alert(1)">$\\frac{$'


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.pictures, self.words = set(), [], ""
        self.is_in_picture = False
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        if tag == "svg":
            self.pictures.append("")
            self.is_in_picture = True
        if tag == "img":
            kind, content = dict(attributes)["src"].split(",")
            assert kind == "data:image/svg+xml;base64"
            self.pictures.append(" ".join(ElementTree.fromstring(b64decode(content)).itertext()))

    def handle_endtag(self, tag):
        self.is_in_picture &= tag != "svg"

    def handle_data(self, data):
        if self.is_in_picture:
            self.pictures[-1] += data
        else:
            self.words += data


def made_up(variables, episodes, changed):
    """A random tree. Each episode is a context, with so many changes of its own."""
    rng = np.random.default_rng(0)
    names = [f"gene {j}" for j in range(variables)]
    edges = [
        EdgeAnswer(names[rng.integers(j)], names[j], 5000.0 - j, "firm", 50.0, [], 1, 2.0, 1.0, 3.0, "it rises by 2")
        for j in range(1, variables)
    ]
    changes, records, numbers = [], [], dict.fromkeys(names, 0)
    for k in range(episodes):
        own = rng.choice(names, changed if k else 0, replace=False).tolist()
        for name in own:
            numbers[name] += 1
            changes.append(ChangeAnswer(name, numbers[name], "offset", [f"day {k}"], 1.0, f"{name} is 1 higher"))
        records.append(EpisodeAnswer(f"day {k}", 100, 0, k, Reason("changes", [], own, 0.0, 40.0, 0.0)))
    contexts = [ContextAnswer(100, [record.name], edges, None, False, False) for record in records]
    return Answer(names, contexts, [], records, {}, [], [], edges, changes)


def month(seed, offset=0.0, rows=200):
    rng = np.random.default_rng(seed)
    dose = rng.uniform(-2, 2, rows)
    return pd.DataFrame({"dose": dose, "level": 5 + offset + dose**2 + rng.uniform(-0.5, 0.5, rows)})


@pytest.fixture(scope="module")
def model():
    return Continent().fit({"Jan": month(1), "Feb": month(2), "Mar": month(3, offset=3)})


@pytest.fixture(scope="module")
def page(model, tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    model.report(folder)
    return Page((folder / "report.html").read_text("utf-8"))


def test_the_findings_say_what_changed_where_and_against_what(model):
    before, after = pd.concat([month(1), month(2)]).level.mean(), month(3, offset=3).level.mean()
    said = f"level is {after / before - 1:.0%} higher in Mar: {after:.2f}, against {before:.2f} in Jan, Feb."
    assert findings.findings(model.answer_)[0] == said
    assert f"[plain averages: {after:.2f}, against a usual {before:.2f}]" in "".join(text.lines(model))


def dated(tables):
    """A day for each row, one table after another."""
    days = iter(pd.date_range("2020-01-01", periods=sum(map(len, tables.values()))))
    return {name: table.assign(day=[next(days) for _ in range(len(table))]) for name, table in tables.items()}


@pytest.mark.filterwarnings("ignore::continent.InputWarning")
def test_a_change_is_told_against_what_came_before_even_if_it_became_the_usual():
    tables = dated({name: month(k, offset=3 * (k > 1)) for k, name in enumerate("abcde")})
    answer = Continent().fit(dict(reversed(tables.items()))).answer_
    assert [change.episodes for change in answer.changes] == [["b", "a"]]
    assert re.fullmatch(r"level rose by 4\d% from c on: 9\.\d+, against 6\.\d+ in a, b\.", findings.findings(answer)[0])
    assert Answer.from_dict(answer.as_dict()).moves == answer.moves


def test_a_level_that_goes_back_and_forth_has_no_step():
    answer = Continent().fit([month(k, offset=3 * (k % 2)) for k in range(7)]).answer_
    assert answer.changes and not answer.moves
    assert "higher at the same dose" in findings.findings(answer)[0]


@pytest.mark.filterwarnings("ignore::continent.InputWarning")
def test_a_brief_event_comes_after_a_smaller_change_that_lasts_and_says_how_long_it_was(rng):
    rows = np.arange(1000)
    storm, growth = -15 * ((rows >= 300) & (rows < 330)), 4 * (rows >= 600)
    means = pd.DataFrame({"visits": 20 + storm, "sales": 20 + growth})
    model = Continent(forbidden=[("visits", "sales"), ("sales", "visits")], series=True)
    answers = (model.fit(means + rng.normal(size=(1000, 2))).answer_ for _ in range(20))
    expected = {(300, "offset"), (330, "offset"), (600, "offset")}  # so brief a storm is not always found
    first, *others = findings.events(next(own for own in answers if {(b.row, b.kind) for b in own.breaks} == expected))
    assert first.startswith("sales rose")
    assert any(re.match(r"visits fell by 7\d% from row 300 until row 330: [\d.]+ in 30 rows", own) for own in others)


def test_a_sample_of_a_long_series_is_called_one(rng):
    answer = (
        Continent(max_rows=600, series=True)
        .fit(10 + 5 * (np.arange(3000) >= 2000)[:, None] + rng.normal(size=(3000, 1)))
        .answer_
    )
    assert "sampled rows" in answer.moves[0].says
    assert answer.breaks[0].held_rows > 600


@pytest.mark.filterwarnings("ignore::continent.InputWarning")
@pytest.mark.parametrize("series", [None, False])
def test_rows_are_drawn_in_the_order_of_their_tables_though_that_is_not_time(series):
    tables = [month(k, offset=3 * (k == 2)).sort_values("dose", ascending=False) for k in range(3)]
    places, values = plots.breaks(Continent(series=series).fit(tables)).axes[0].lines[0].get_data()
    assert values[np.argsort(places)].tolist() == pd.concat(tables).level.tolist()


def test_the_papers_loop_has_lost_that_order_so_its_levels_are_only_listed():
    loop = Continent(test=lambda model, episode: False).fit([month(1), month(2), month(3, offset=3)])
    html = report.render(loop, loop)
    assert "Earlier rows" in html and 'id="level"' not in html


def test_the_findings_name_a_cause_only_where_the_direction_is_settled():
    def edge(cause, direction, sign, low, chance=0.909):
        return EdgeAnswer(
            cause, "sales", 90.0, direction, 9.0, [], sign, 2.0 * sign, low * sign, 3.0 * sign, probability=chance
        )

    edges = [edge("price", "firm", -1, 1), edge("shop", "given", 1, 1), edge("ads", "firm", 1, -1)]
    back = replace(edge("sales", "toss-up", 1, 1), effect="price")
    edges += [edge("stock", "toss-up", 1, 1, 0.849), back]
    answer = replace(made_up(2, 1, 0), edges=edges, categories=["shop"])
    assert findings.drivers(answer) == [
        "sales falls with higher price (90% likely), and depends on shop (90% likely) and ads (90% likely).",
        "Links that may run either way, or not be there: stock with sales (84% likely).",
    ]
    colours = [line.get_color() for line in plots.graph(replace(answer, edges=edges[:3]), None).axes[0].lines]
    assert colours == [SIGN_COLOURS[-1], UNSIGNED, UNSIGNED]


def test_a_toss_up_is_no_arrow_and_its_chance_comes_first(model):
    toss_up = replace(model.answer_.edges[0], direction="toss-up", probability=0.6)
    answer = replace(model.answer_, edges=[toss_up])
    said, words = "\n".join(text.lines(answer)), Page(report.render(model, answer)).words
    assert "\n  60% dose -- level: if dose is the cause, " in said and "60%dose — level" in words
    assert not re.search(r"->| → |\bbits", said + words, re.I)
    assert len(plots.graph(answer, None).axes[0].patches) == 2  # the boxes, and no head


@pytest.mark.parametrize(
    ("days", "said"),
    [
        ([1, 2, 3, 5], "day 1 to day 3, day 5"),
        ([1, 2, 4], "day 1, day 2, day 4"),
        ([0, 2, 4, 6], "day 0, day 2 and 2 more"),
    ],
)
def test_episodes_are_listed_in_runs(days, said):
    assert phrases.episodes(made_up(2, 8, 0), [f"day {k}" for k in days], most=2) == said


def test_the_report_goes_from_the_findings_to_how_it_was_made(model, page):
    parts = [
        findings.findings(model.answer_)[0],
        "The graph\n",
        "firm: the chance",
        "Changes between",
        "The curves",
        "Caveats",
    ]
    places = [page.words.index(part) for part in [*parts, "Caveats", "How this was made", "sensitivity=1.0", "Version"]]
    assert places == sorted(places)
    assert not page.tags & {"script", "link", "iframe"}


def test_the_report_lays_a_changed_mechanism_over_the_usual_one(page):
    assert "usual" in page.pictures[-1] and "1: Mar" in page.pictures[-1]


def test_the_record_of_firm_directions_is_stated_only_for_the_rule_that_has_it(page):
    loop = Continent(test=lambda model, episode: True).fit([month(1)])
    assert record.of_edges() in page.words
    assert record.of_edges() not in Page(report.render(loop, loop)).words


@pytest.mark.parametrize("doubt", phrases.DOUBTS)
def test_a_doubt_stands_beside_its_edge(model, doubt):
    doubted = replace(model.answer_.edges[0], direction="toss-up", doubts=[doubt])
    answer = replace(model.answer_, edges=[doubted])
    (line,) = [line for line in text.lines(answer) if "dose -- level" in line]
    words = Page(report.render(model, answer)).words
    assert doubt in line
    assert f"toss-up: {doubt}" in words and phrases.DOUBTS[doubt] in words


def test_selection_is_given_as_a_possibility():
    answer = made_up(3, 2, 0)
    selected = replace(answer.episodes[1], reason=Reason("selection", ["gene 1"], [], 90.0, 0.0, 0.0))
    assert "Selection on gene 1 could explain" in findings.findings(replace(answer, episodes=[selected] * 2))[-1]
    assert phrases.reason(selected.reason) == "possibly selected on gene 1"


@pytest.mark.parametrize("names", [["Jan", "Feb", "Mar"], ["same", "same", "same"]])
def test_the_change_map_colours_just_the_cells_of_changes(names):
    model = Continent()
    for name, table in zip(names, [month(1), month(2), month(3, offset=3)]):
        model.partial_fit(table, name)
    cells = plots.changes(model).axes[0].collections[0].get_array()
    is_coloured = (cells != to_rgb(USUAL)).any(axis=-1)
    assert is_coloured.any()
    assert is_coloured.T.tolist() == (model.changes_ > 0).to_numpy().tolist()


def test_a_switch_that_reshapes_a_curve_is_shown_as_two_curves(rng):
    hour, weekend = rng.uniform(0, 6, 600), rng.integers(2, size=600)
    visits = np.where(weekend, -1, 1) * np.sin(hour) + rng.normal(0, 0.1, 600)
    table = pd.DataFrame({"hour": hour, "weekend": weekend, "visits": visits})
    model = Continent(required=[("hour", "visits"), ("weekend", "visits")]).fit([table])
    panels = [(axes.get_xlabel(), [line.get_label() for line in axes.lines]) for axes in plots.mechanisms(model).axes]
    assert ("hour", ["weekend = 0", "weekend = 1"]) in panels


def test_a_notebook_shows_the_graph_and_the_changes(model):
    view = Page(model._repr_html_())
    graph, changes = view.pictures
    assert "dose" in graph and "Mar" in changes
    assert "style" not in view.tags
    assert Continent()._repr_html_() is None


def test_names_and_levels_stay_text_in_both_pages(rng):
    tables = {f"{MARKUP}{k}": month(k, offset=3 * (k == 2)) for k in range(3)}
    for name, table in tables.items():
        is_high = rng.random(len(table)) < 0.5
        tables[name] = table.assign(level=table.level + 2 * is_high, kind=np.where(is_high, MARKUP, "<b>"))
        tables[name] = tables[name].rename(columns={"level": "<script>"})
    with pytest.warns(UserWarning, match="categorical"):
        model = Continent().fit(tables)
    model.metadata_["files"] = ["</table><iframe>"]
    for html in (report.render(model, model), model._repr_html_()):
        page = Page(html)
        assert not page.tags & {"script", "iframe"}
        assert MARKUP in page.words and "<script>" in page.pictures[0]
        assert html.count("<img") == html.count('<img alt="The')


def test_one_episode_without_edges_has_a_report(rng, tmp_path):
    model = Continent().fit([rng.normal(size=(50, 2))])
    model.report(tmp_path / "new/page.html")
    assert "No variable was found to depend" in (tmp_path / "new/page.html").read_text("utf-8")
    for figure in (plots.changes(model), plots.graph(model), plots.mechanisms(model)):
        figure.savefig(io.BytesIO(), dpi=20)


@pytest.mark.parametrize("sizes", [(1000, 10, 400), (10, 1000, 4)], ids=["variables", "episodes"])
def test_a_large_answer_stays_readable(model, sizes, monkeypatch):
    monkeypatch.setattr(report, "PANELS", 0)  # made-up edges have no rows
    answer = made_up(*sizes)
    changes = plots.changes(answer)
    html = report.render(model, answer)
    assert len(list(text.lines(answer))) < 70
    assert len(changes.axes[0].get_yticks()) <= MOST_VARIABLES and changes.get_figwidth() <= WIDTH
    assert len(html) < 2_000_000
    assert f"The other {len(answer.changes) - report.LISTED_ROWS} are in result.json" in html


def test_a_vast_answer_has_no_files_by_context(model, tmp_path, monkeypatch):
    report.write_results(model, model, tmp_path)
    assert (tmp_path / "context_1.dot").exists()
    monkeypatch.setattr(report, "VAST", 1)
    report.write_results(model, model, tmp_path)
    assert not list(tmp_path.glob("context_*"))
    assert set(pd.read_csv(tmp_path / "edges.csv").context) == {0, 1}
