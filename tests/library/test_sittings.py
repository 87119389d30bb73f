"""However the episodes are spread over calls, readings and files, the answer is the same."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from continent import Continent

pytestmark = pytest.mark.filterwarnings("ignore::continent.InputWarning")

FIXTURES = Path(__file__).with_name("fixtures")
SETTINGS = {"max_rows": 400, "max_models": 3, "sensitivity": 1.5, "categorical": ["shift"]}


def day(seed, offset=0.0, shifts=(1, 2), n=300):
    """With a category, gaps, and noise that remembers: all that a file must keep."""
    rng = np.random.default_rng(seed)
    shift, load = rng.choice(shifts, n), rng.uniform(-2, 2, n)
    noise = np.convolve(rng.normal(0, 0.2, n + 3), np.ones(4), "valid")
    table = pd.DataFrame({"shift": shift, "load": load, "wear": load**2 + shift % 2 + offset + noise})
    table.loc[rng.random(n) < 0.05, "load"] = np.nan
    return table


DAYS = [day(0), day(1), day(2, offset=2), day(3, shifts=(1, 2, 3)), day(4).query("wear > 1"), day(5)]


def all_of(model):
    simulated = model.sample(20, seed=0).to_dict("list")
    return model.answer_, model.changes_.to_dict("list"), model.assign(day(9, offset=2)), simulated


@pytest.fixture(scope="module")
def unbroken():
    return all_of(Continent(**SETTINGS).fit(DAYS))


@pytest.mark.parametrize("is_read", [False, True])
@pytest.mark.parametrize("sittings", [[1, 5], [3, 2, 1]], ids=str)
def test_sittings_give_the_answer_of_an_unbroken_run(tmp_path, unbroken, sittings, is_read):
    """A model whose answer was read is saved with what it found, and any other with its rows alone."""
    model, days = Continent(**SETTINGS), iter(DAYS)
    for count in sittings:
        for _ in range(count):
            model.partial_fit(next(days))
        if is_read:
            model.assign(day(8))
        model.save(tmp_path)
        model = Continent.load(tmp_path)
    assert all_of(model) == unbroken


def test_a_saved_answer_is_not_searched_for_again(tmp_path, monkeypatch):
    model = Continent().fit(DAYS[:3])
    changes = model.changes_
    model.save(tmp_path)
    monkeypatch.setattr("continent.default.network.find_graph", None)
    pd.testing.assert_frame_equal(Continent.load(tmp_path).changes_, changes)


def test_a_saved_answer_gives_way_to_a_new_sensitivity(tmp_path):
    model = Continent().fit([day(0), day(1), day(2, offset=1)])
    assert model.labels_.tolist() == [0, 0, 1]
    model.save(tmp_path)
    Continent.load(tmp_path).set_params(sensitivity=0.01).save(tmp_path)
    assert Continent.load(tmp_path).labels_.tolist() == [0, 0, 0]


def test_format_1_goes_on_with_a_row_of_the_change_map_for_each_old_episode(tmp_path):
    """It had pooled its first two episodes."""
    old = Continent.load(FIXTURES / "version1.npz")
    assert old.changes_.to_dict("list") == {"dose": [0, 0, 0], "level": [0, 0, 0], "effect": [0, 0, 1]}
    assert [own.episodes for own in old.stream_.algorithm.parts] == [(0,), (1,), (2,)]

    old.save(tmp_path)
    assert json.loads(np.load(tmp_path / "model.npz")["manifest"].tobytes())["version"] == 4
    shifted = pd.DataFrame(old.stream_.findings.sample(0).rows[:200], columns=old.variables_).eval(
        "effect = effect + 2"
    )
    again = Continent.load(tmp_path).partial_fit(shifted)
    assert again.labels_.tolist() == [0, 0, 1, 2]
    assert again.answer_ == old.partial_fit(shifted).answer_
