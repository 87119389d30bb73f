"""Learners, tests and gains of one's own, as the released manual describes them."""

import json

import numpy as np
import pytest
from matplotlib.figure import Figure

from continent import Continent, InputError, explain, plots
from continent.core.network import Additive, Curve, GaussianNoise, Mechanism, Network
from continent.default.learner import SplineLearner
from continent.paper.globe import Globe
from continent.paper.model import Model

CHAIN = {("dose", "level"), ("level", "effect")}


@pytest.fixture(scope="module")
def tables(table):
    return [table(1), table(2, "cut"), table(3)]


@pytest.mark.parametrize("learner", [SplineLearner(), Globe()], ids=["splines", "globe"])
def test_a_built_in_learner_works_alone_and_as_a_plug_in(table, learner):
    rows = table(1).to_numpy()
    network = learner(rows)
    assert isinstance(network, Network)
    assert network.edges == [(0, 1), (1, 2)]
    assert network.residuals(rows).shape == rows.shape
    assert set(Continent(learner).fit([table(1)]).graph_.edges) == CHAIN


def first_causes_last(rows):
    """A learner whose one edge no other would find."""
    mechanisms = [Mechanism(Additive(column.mean(), {}), GaussianNoise(column.std())) for column in rows.T]
    line = Curve(np.array([-2.0, 2.0]), np.array([-0.1, 0.1]))
    mechanisms[-1] = Mechanism(Additive(rows[:, -1].mean(), {0: line}), GaussianNoise(rows[:, -1].std()))
    return Network(tuple(mechanisms), 1000.0, {(0, 2): 42.0})


def never(model, episode):
    return False


def apart(a, b):
    return None


def test_three_plain_functions_make_a_model(table, tables):
    def correlations(model):
        dose, level, effect = model.rows.T
        first_link = np.corrcoef(dose**2, level)[0, 1]
        second_link = np.corrcoef(np.sin(2 * level), effect)[0, 1]
        return np.array([first_link, second_link])

    def same_mechanisms(model, episode):
        assert isinstance(model, Model) and isinstance(episode, Model)
        assert model.network.edges == [(0, 2)]
        return np.abs(correlations(model) - correlations(episode)).max() < 0.25

    model = Continent(first_causes_last, same_mechanisms, apart).fit(tables)
    answer = explain.summary(model)
    (edge,) = answer["contexts"][0]["edges"]
    assert model.labels_.tolist() == [0, 1, 0]
    assert (edge["cause"], edge["effect"], edge["bits"]) == ("dose", "effect", 42.0)
    assert json.loads(json.dumps(answer))["differences"][0]["contexts"] == [0, 1]
    assert model.assign(table(4, "cut")).context == 1
    assert model.assign(table(4, "strange")).context is None
    assert isinstance(plots.mechanisms(model, 0), Figure)


def test_a_plain_learner_works_with_the_default_test_and_gain(tables):
    model = Continent(lambda rows: SplineLearner()(rows)).fit(tables)
    assert model.labels_.tolist() == [0, 1, 0]
    assert set(model.graph_.edges) == CHAIN
    assert explain.summary(model)["differences"][0]["changed"] == {"effect": "parents"}


def test_an_episode_joins_its_firmest_match(tables):
    def prefers_the_later(model, episode):
        return 1.0 + max(model.episodes) if min(episode.episodes) == 2 else False

    model = Continent(test=prefers_the_later, gain=apart, period=10).fit(tables)
    assert model.labels_.tolist() == [0, 1, 1]


def test_the_highest_gain_merges_first(tables):
    def later_pairs_first(a, b):
        episodes = [*a.episodes, *b.episodes]
        return float(sum(episodes)) if len(episodes) == 2 else None

    model = Continent(test=never, gain=later_pairs_first).fit(tables)
    assert len(model.models_) == 3
    assert model.labels_.tolist() == [0, 1, 1]


def test_max_models_forces_merges(tables):
    model = Continent(test=never, gain=lambda a, b: 1.0, max_models=2).fit(tables)
    assert len(model.models_) == 2


def test_a_model_with_a_plug_in_of_ones_own_is_not_saved(tables, tmp_path):
    model = Continent(first_causes_last, never, apart).fit(tables)
    with pytest.raises(InputError):
        model.save(tmp_path / "model.npz")
    assert not (tmp_path / "model.npz").exists()
