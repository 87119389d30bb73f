"""The library, as the released manual and the notebooks use it."""

import copy
import io
import json
import pickle
from inspect import Parameter, signature

import networkx as nx
import numpy as np
import pytest
from matplotlib.figure import Figure

from continent import Assignment, Context, Continent, InputError, InputWarning, Splines, explain, plots
from continent.paper.globe import Globe

VARIABLES = ["dose", "level", "effect"]
CHAIN = {("dose", "level"), ("level", "effect")}
KNOWLEDGE = ["columns", "exclude", "forbidden", "required", "tiers"]


@pytest.fixture(scope="module")
def tables(table):
    return [table(1), table(2, "cut"), table(3)]


@pytest.fixture(scope="module")
def model(tables):
    return Continent().fit(tables)


@pytest.fixture(scope="module")
def answer(model):
    return explain.summary(model)


def test_a_star_import_gives_the_released_names():
    names = {}
    exec("from continent import *", names)
    assert names.keys() >= {"Assignment", "Context", "Continent", "InputError", "InputWarning"}


@pytest.mark.parametrize(
    ("function", "in_order", "by_keyword"),
    [
        (Continent, ["learner", "test", "gain"], ["period", "relearn", "max_rows", "max_models", *KNOWLEDGE]),
        (Continent.paper, [], ["alpha", "period", "selection_aware"]),
        (Continent.fit, ["self", "episodes"], []),
        (Continent.partial_fit, ["self", "episode", "name"], ["source", "skip_repeats"]),
        (Continent.predict, ["self", "episode"], []),
        (Continent.assign, ["self", "episode", "name"], []),
        (Continent.save, ["self", "path"], []),
        (Continent.load, ["path"], []),
        (Context, ["graph", "episodes"], []),
        (Assignment, ["bits", "context"], []),
        (Splines, ["size", "min_bits", "min_effect", "shaped", "scaled"], []),
        (Globe, ["knots", "min_bits"], []),
        (explain.summary, ["model"], []),
        (explain.direction_bits, ["model", "context"], []),
        (explain.selected_on, ["model", "context"], []),
        (explain.differences, ["model", "first", "second"], []),
        (plots.timeline, ["model"], []),
        (plots.graph, ["answer", "context"], []),
        (plots.difference, ["answer", "first", "second"], []),
        (plots.mechanisms, ["model", "context", "most"], []),
    ],
    ids=lambda value: getattr(value, "__qualname__", ""),
)
def test_arguments_keep_their_names_and_places(function, in_order, by_keyword):
    parameters = signature(function).parameters
    positional = [name for name, own in parameters.items() if own.kind is Parameter.POSITIONAL_OR_KEYWORD]
    assert positional[: len(in_order)] == in_order
    keywords = dict.fromkeys(in_order + by_keyword)
    assert signature(function).bind(**keywords).arguments == keywords


def test_settings_are_kept_under_their_names():
    settings = {
        "learner": Splines(min_effect=0),
        "period": 2,
        "relearn": False,
        "max_rows": None,
        "max_models": None,
        "columns": VARIABLES,
        "exclude": ["site"],
        "forbidden": [("effect", "dose")],
        "required": [("dose", "level")],
        "tiers": [["dose"], ["level", "effect"]],
    }
    model = Continent(**settings)
    assert {name: getattr(model, name) for name in settings} == settings


def test_the_fitted_attributes(model):
    assert model.variables_ == VARIABLES
    assert model.left_out_ == {}
    assert [(episode.rows, episode.dropped) for episode in model.episodes_] == [(250, 0)] * 3
    assert [episode.name for episode in model.episodes_] == ["episode 0", "episode 1", "episode 2"]
    assert model.labels_.dtype.kind == "i"
    assert model.labels_.tolist() == [0, 1, 0]
    assert sorted(episode for own in model.models_ for episode in own.episodes) == [0, 1, 2]


def test_each_context_has_its_graph_and_episodes(model):
    usual, cut = model.contexts_
    assert isinstance(usual, Context)
    assert (usual.episodes, cut.episodes) == ([0, 2], [1])
    assert set(usual.graph.edges) == CHAIN
    assert set(cut.graph.edges) == {("dose", "level")}
    assert set(model.graph_.edges) == CHAIN
    for graph in (usual.graph, cut.graph, model.graph_):
        assert isinstance(graph, nx.DiGraph)
        assert list(graph) == VARIABLES
        assert all(bits > 0 for _, _, bits in graph.edges(data="bits"))


def test_a_model_without_episodes_has_no_answer():
    assert not hasattr(Continent(), "contexts_")
    assert not hasattr(Continent(), "labels_")


def test_fit_starts_afresh_and_partial_fit_goes_on(table, tables):
    model = Continent().fit(tables)
    assert model.fit(iter(tables[:1])) is model
    assert model.partial_fit(table(4, "cut"), "May") is model
    assert [episode.name for episode in model.episodes_] == ["episode 0", "May"]
    assert model.labels_.tolist() == [0, 1]


def test_arrays_are_taken_in_order_and_frames_by_name(model, table, tables):
    of_arrays = Continent().fit([frame.to_numpy() for frame in tables])
    reordered = table(4, "cut").iloc[:, ::-1].rename(columns=str.upper)
    assert of_arrays.variables_ == [0, 1, 2]
    assert set(of_arrays.graph_.edges) == {(0, 1), (1, 2)}
    assert model.predict(table(4, "cut").to_numpy()) == 1
    assert model.assign(reordered).context == 1


@pytest.mark.parametrize(("regime", "context"), [("usual", 0), ("cut", 1)])
def test_predict_and_assign_find_the_context(model, table, regime, context):
    predicted = model.predict(table(4, regime))
    verdict = model.assign(table(4, regime), "June")
    assert type(predicted) is int
    assert isinstance(verdict, Assignment)
    assert isinstance(verdict.bits, list)
    assert len(verdict.bits) == 2
    assert predicted == verdict.context == np.argmin(verdict.bits) == context
    assert len(model.episodes_) == 3


def test_an_episode_may_fit_no_context(model, table):
    assert model.assign(table(4, "strange")).context is None
    assert model.predict(table(4, "strange")) in (0, 1)


def test_reading_the_answer_changes_no_later_result(answer, tables):
    watched = Continent()
    for frame in tables:
        assert watched.partial_fit(frame).contexts_
    assert explain.summary(watched) == answer


def test_a_repeated_episode_counts_twice_unless_it_is_skipped(table):
    model = Continent().partial_fit(table(1))
    with pytest.warns(InputWarning):
        model.partial_fit(table(1), skip_repeats=True)
    assert len(model.episodes_) == 1
    with pytest.warns(InputWarning):
        model.partial_fit(table(1))
    assert len(model.episodes_) == 2


def test_columns_are_excluded_or_left_out(samples):
    with pytest.warns(InputWarning):
        model = Continent(exclude=["site"]).fit([samples.untidy(1)])
    assert model.variables_ == [*VARIABLES, "batch"]
    assert model.left_out_.keys() == {"day", "remark"}
    assert explain.summary(model)["constant"] == ["batch"]
    assert set(model.graph_.edges) == CHAIN


def test_columns_are_chosen(samples):
    model = Continent(columns=["level", "dose"]).fit([samples.untidy(1)])
    assert model.variables_ == ["level", "dose"]


def test_prior_knowledge_is_obeyed(table):
    def edges(**knowledge):
        return set(Continent(**knowledge).fit([table(1)]).graph_.edges)

    assert ("dose", "level") not in edges(forbidden=[("dose", "level")])
    assert ("dose", "effect") in edges(required=[("dose", "effect")])
    assert ("level", "effect") not in edges(tiers=[["effect"], ["dose", "level"]])


def test_max_rows_bounds_the_rows_that_are_kept(table):
    model = Continent(max_rows=200).fit([table(1), table(2)])
    assert model.stream_.findings.panel.sizes.tolist() == [200, 200]
    assert explain.summary(model)["contexts"][0]["rows"] == 500


def test_the_errors_keep_their_bases():
    assert issubclass(InputError, ValueError)
    assert issubclass(InputWarning, UserWarning)


@pytest.mark.parametrize(
    "spoil",
    [
        pytest.param(lambda frame: frame.drop(columns="level"), id="a missing column"),
        pytest.param(lambda frame: frame.assign(extra=frame.dose**3), id="a new column"),
        pytest.param(lambda frame: frame.assign(level=np.inf), id="an infinity"),
        pytest.param(lambda frame: frame.assign(level=["<0.5", *frame.level[1:]]), id="a stray value"),
        pytest.param(lambda frame: frame.set_axis(["dose", "dose", "effect"], axis=1), id="duplicate names"),
        pytest.param(lambda frame: frame.head(3), id="too few rows"),
    ],
)
def test_a_refused_episode_is_named_and_changes_nothing(table, spoil):
    model = Continent().partial_fit(table(1))
    with pytest.raises(InputError, match="the second file"):
        model.partial_fit(spoil(table(2)), source="the second file")
    assert len(model.episodes_) == 1


def test_other_refusals(table, tmp_path):
    with pytest.raises(InputError):
        Continent().fit([])
    with pytest.raises(InputError):
        Continent(required=[("dose", "absent")]).fit([table(1)])
    with pytest.raises(InputError):
        Continent.load(tmp_path / "absent.npz")


@pytest.mark.parametrize("make", [Continent, Continent.paper])
@pytest.mark.parametrize("way", ["file", "folder", "pickle", "deepcopy"])
def test_a_copy_goes_on_as_the_original_does(table, tables, tmp_path, make, way):
    original = make().fit(tables)
    original.metadata_["owner"] = ("laboratory", 3)
    assert len(original.contexts_) == 2
    if way == "pickle":
        twin = pickle.loads(pickle.dumps(original))
    elif way == "deepcopy":
        twin = copy.deepcopy(original)
    else:
        original.save(tmp_path if way == "folder" else str(tmp_path / "model.npz"))
        twin = Continent.load(tmp_path / "model.npz")
    twin.partial_fit(table(4, "cut"))
    assert len(original.episodes_) == 3
    assert twin.metadata_["owner"] == ("laboratory", 3)
    assert explain.summary(twin) == explain.summary(original.partial_fit(table(4, "cut")))


def test_the_summary_is_plain_data(answer):
    assert type(answer) is dict
    assert json.loads(json.dumps(answer, allow_nan=False)) == answer


def test_the_parts_of_the_summary(model):
    margins = explain.direction_bits(model, 0)
    assert margins.keys() == CHAIN
    assert all(isinstance(bits, float) for bits in margins.values())
    assert explain.selected_on(model, 0) is None
    assert explain.differences(model, 0, 1) == {"effect": "parents"}


def test_the_selected_variable_is_named(table):
    model = Continent().fit([table(1, doses=(-2, 1)), table(2, doses=(-1, 2))])
    (context,) = explain.summary(model)["contexts"]
    assert explain.selected_on(model, 0) == context["selected_on"] == "dose"
    assert context["selected_root"] is True
    assert context["gap"] is False


@pytest.mark.parametrize(
    "draw",
    [
        pytest.param(lambda model, answer: plots.timeline(model), id="timeline"),
        pytest.param(lambda model, answer: plots.graph(answer, 0), id="graph"),
        pytest.param(lambda model, answer: plots.difference(answer, 0, 1), id="difference"),
        pytest.param(lambda model, answer: plots.mechanisms(model, 0, most=1), id="mechanisms"),
    ],
)
def test_a_plot_is_a_figure(model, answer, draw):
    as_read_from_a_file = json.loads(json.dumps(answer))
    figure = draw(model, as_read_from_a_file)
    assert isinstance(figure, Figure)
    assert figure.axes
    figure.savefig(io.BytesIO(), format="png", dpi=30)
