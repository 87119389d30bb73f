"""The estimator's settings behave as scikit-learn's do."""

from collections import OrderedDict, defaultdict, namedtuple
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone

from continent import Continent, InputError, Splines
from continent.explain import differences, direction_bits
from continent.paper.globe import Globe
from continent.paper.plugins import Learner

NAMES = ["middle", "end", "start", "alone"]
CHAIN = {("start", "middle"), ("middle", "end")}


@pytest.fixture
def table(chain):
    return lambda n=400: pd.DataFrame(chain(n), columns=NAMES)


def test_the_constructor_only_stores():
    given = {name: object() for name in Continent().get_params(deep=False)}
    assert vars(Continent(**given)) == given


@pytest.mark.parametrize("model", [Continent(period=2, tiers=[["start"], ["end"]]), Continent.paper(alpha=0.01)])
def test_a_clone_has_the_settings_and_no_episodes(table, model):
    tables = [table(), table()]
    copy = clone(model.fit(tables))
    assert copy.get_params() == model.get_params()
    assert copy.episodes_ == []
    assert copy.fit(tables).answer_ == model.answer_


def test_set_params_reaches_into_plug_ins():
    model = Continent().set_params(max_rows=100, learner__knots=5, learner=Globe())
    assert (model.max_rows, model.learner) == (100, Globe(knots=5))
    assert model.get_params()["learner__knots"] == 5


@pytest.mark.parametrize(("name", "hint"), [("max_row", "max_rows"), ("learner__sise", "learner__size")])
def test_an_unknown_setting_changes_nothing(name, hint):
    model = Continent()
    with pytest.raises(InputError, match=f"did you mean {hint}"):
        model.set_params(exclude=["a"], **{name: 1})
    assert model.exclude == ()


def test_the_repr_is_the_call():
    assert repr(Continent()) == "Continent()"
    assert repr(Continent(max_rows=None, exclude=["a"])) == "Continent(exclude=['a'], max_rows=None)"
    assert "learner=Globe(" in repr(Continent.paper())


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("max_models", -1),
        ("max_models", 2.5),
        ("max_rows", 0),
        ("max_rows", "all"),
        ("period", 0),
        ("period", None),
        ("period", float("nan")),
        ("relearn", "no"),
        ("learner", "globe"),
        ("learner", Splines),
        ("gain", 3),
        ("columns", 3),
        ("forbidden", ("start", "end")),
        ("forbidden", [{"start", "end"}]),
        ("required", [("start", "middle", "end")]),
        ("tiers", ["start", "end"]),
    ],
)
def test_a_bad_setting_is_named(table, name, value):
    model = Continent(**{name: value})
    with pytest.raises(InputError, match=f"^{name}: expected"):
        model.fit([table()])


@pytest.mark.parametrize("make", [lambda: Splines(size=0), lambda: Splines(min_effect=-1), lambda: Globe(knots="many")])
def test_a_bad_setting_of_a_plug_in_is_refused(make):
    with pytest.raises(InputError, match="expected a"):
        make()


@pytest.mark.parametrize(
    "knowledge",
    [
        lambda: {"forbidden": zip(["start"], ["middle"])},
        lambda: {"forbidden": [reversed(["middle", "start"])]},
        lambda: {"tiers": (iter(tier) for tier in (["middle"], ["start"]))},
        lambda: {"exclude": (name for name in ["start"])},
        lambda: {"columns": filter(lambda name: name != "start", NAMES)},
    ],
)
def test_an_iterator_holds_for_every_fit_clone_and_file(table, tmp_path, knowledge):
    model = Continent(**knowledge())
    copy = clone(model)
    model.save(tmp_path / "model.npz")
    for each in (model, model, copy, Continent.load(tmp_path / "model.npz")):
        assert ("start", "middle") not in each.fit([table()]).graph_.edges


def test_a_spent_iterator_is_refused(table):
    edges = zip(["start"], ["middle"])
    Continent(forbidden=edges).fit([table()])
    with pytest.raises(InputError, match="used up"):
        Continent(forbidden=edges).fit([table()])


def test_a_setting_that_changes_in_mid_stream_holds_for_all_episodes(table):
    tables = [table(), table()]
    model = Continent().fit(tables[:1])
    assert set(model.graph_.edges) == CHAIN
    changes = {"forbidden": [("start", "middle")], "max_rows": 300}
    model.set_params(**changes).partial_fit(tables[1])
    assert model.answer_ == Continent(**changes).fit(tables).answer_


def test_the_variables_cannot_change_in_mid_stream(table):
    model = Continent().fit([table()])
    model.set_params(exclude=["new"]).partial_fit(table().eval("new = alone ** 2"))
    with pytest.raises(InputError, match="start afresh"):
        model.set_params(exclude=["alone"]).partial_fit(table())
    assert (model.variables_, len(model.episodes_)) == (NAMES, 2)


@pytest.mark.parametrize(
    "value",
    [
        OrderedDict(a=1),
        defaultdict(list),
        {1, 2},
        b"bytes",
        range(3),
        namedtuple("Point", "x y")(1, 2),
        pd.Series([1, 2]),
        pd.DataFrame({"a": [1]}),
        np.array(["a"]),
        np.ma.array([1, 2], mask=[0, 1]),
        np.datetime64("2024-01-01T00:00:00.000000000"),
        1j,
    ],
    ids=lambda value: type(value).__name__,
)
def test_metadata_that_would_not_come_back_is_refused_and_the_old_file_stays(tmp_path, value):
    model = Continent()
    model.save(tmp_path)
    model.metadata_["notes"] = [0, value]
    with pytest.raises(InputError, match=r"cannot save metadata_\['notes'\]\[1\]"):
        model.save(tmp_path)
    assert Continent.load(tmp_path).metadata_ == {}


@dataclass(frozen=True)
class Watched(Learner):
    """GLOBE, with a count of the rows that it learns from and scores."""

    learned: list = field(default_factory=list)
    scored: list = field(default_factory=list)

    def __call__(self, rows):
        self.learned.append(len(rows))
        return Globe()(rows)

    def score(self, rows):
        self.scored.append(len(rows))
        return Globe().score(rows)


@pytest.fixture
def two_contexts(table):
    return [table(400), table(500).eval("end = -end")]


def test_explanations_use_the_models_own_learner(two_contexts):
    model = Continent(Watched()).fit(two_contexts)
    assert differences(model, 0, 1) == {"end": "function"}
    assert model.learner.scored == [400, 500, 900]
    assert set(direction_bits(model, 1)) == CHAIN
    assert model.learner.scored[3:] == [500]


def test_a_context_is_learned_once_while_its_episodes_stay(two_contexts, table):
    model = Continent(Watched(), gain=lambda first, second: None).fit(two_contexts)
    assert model.answer_ is model.answer_
    assert len(model.partial_fit(table(300)).answer_.episodes) == 3
    assert model.learner.learned == [400, 500, 700]


def test_a_learner_that_offers_no_prior_knowledge_refuses_it(table):
    with pytest.raises(InputError, match="prior knowledge needs"):
        Continent(Globe(), required=[("start", "end")]).fit([table()])


def test_no_caller_can_change_the_answer(two_contexts):
    model = Continent().fit(two_contexts)
    answer, before = model.answer_, model.answer_.as_dict()
    for spoil in (
        lambda: answer.edges.clear(),
        lambda: answer.contexts[0].episodes.append("another"),
        lambda: answer.differences[0].changed.update(start="parents"),
        lambda: setattr(answer.edges[0], "size", 0),
    ):
        with pytest.raises((TypeError, AttributeError)):
            spoil()
    answer.as_dict()["edges"].clear()
    model.graph_.clear()
    model.labels_[:] = 7
    model.changes_.iloc[:] = 7
    assert model.answer_.as_dict() == before
    assert (model.labels_.tolist(), len(model.graph_.edges), model.changes_.max(axis=None)) == ([0, 1], 2, 1)
