"""Models of format 1, as the release wrote them. expected.json holds what the release read from each."""

import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from continent import Continent, InputError, InputWarning, explain
from continent.cli import main

FIXTURES = Path(__file__).with_name("fixtures")
EXPECTED = json.loads((FIXTURES / "expected.json").read_text())
PAPER = ["paper.npz", "paper_eq3.npz"]
FITTED = ["tuned.npz", "arrays.npz", "folder", *PAPER]
CHAIN = {("dose", "level"), ("level", "effect")}

pytestmark = pytest.mark.filterwarnings("ignore::continent.InputWarning")


@pytest.fixture(params=["as stored", "saved again"])
def load(request, tmp_path):
    """Nothing may be lost on the way into the present format either."""

    def opened(file):
        model = Continent.load(FIXTURES / file)
        if request.param == "as stored":
            return model
        model.save(tmp_path / "again.npz")
        return Continent.load(tmp_path / "again.npz")

    return opened


def assert_same_numbers(found, expected):
    assert found["exact"] == expected["exact"]
    for name, bits in expected["bits"].items():
        assert found["bits"][name] == pytest.approx(bits, abs=0.01), name


@pytest.mark.parametrize("file", EXPECTED)
def test_settings_and_episodes_are_read(load, samples, file):
    model = load(file)
    assert samples.settings(model) == EXPECTED[file]["settings"]
    assert samples.episodes(model) == EXPECTED[file]["episodes"]


@pytest.mark.parametrize("file", ["tuned.npz", *PAPER])
def test_chosen_plug_ins_are_read(load, file):
    model = load(file)
    for role, expected in EXPECTED[file]["plug_ins"].items():
        part = getattr(model, role)
        if expected["type"] in ("OverlapTest", "OverlapGain"):  # they stood for the default, as None does now
            assert part is None
            continue
        assert type(part).__name__ == expected["type"]
        assert {name: getattr(part, name) for name in expected["fields"]} == expected["fields"]


@pytest.mark.parametrize("file", FITTED)
def test_columns_contexts_and_rows_are_read(load, samples, file):
    model = load(file)
    expected = EXPECTED[file]
    assert model.variables_ == expected["variables"]
    assert model.left_out_ == expected["left_out"]
    assert model.labels_.tolist() == expected["labels"]
    assert samples.graphs(model.contexts_) == expected["contexts"]
    assert samples.kept_rows(model) == expected["rows"]


def test_metadata_of_every_kind_is_read(load, samples):
    metadata = load("tuned.npz").metadata_
    for key, value in samples.METADATA.items():
        assert metadata[key] == value
        assert type(metadata[key]) is type(value)
    for key, array in samples.METADATA_ARRAYS.items():
        np.testing.assert_array_equal(metadata[key], array, strict=True)


def test_a_tuned_model_goes_on(load, samples):
    model = load("tuned.npz").partial_fit(samples.untidy(4, "cut"), "April")
    answer = explain.summary(model)
    directions = {(edge["cause"], edge["effect"]): edge["direction"] for edge in answer["contexts"][0]["edges"]}
    assert model.labels_.tolist() == [0, 0, 1, 1]
    assert model.variables_ == ["dose", "level", "effect", "batch"]
    assert answer["constant"] == ["batch"]
    assert directions == dict.fromkeys(CHAIN, "given")


def test_a_stored_episode_is_recognised_when_it_comes_again(load, samples):
    model = load("tuned.npz")
    with pytest.warns(InputWarning, match="January"):
        model.partial_fit(samples.untidy(1), "another name", skip_repeats=True)
    assert len(model.episodes_) == 3


def test_a_model_of_arrays_goes_on(load, table):
    model = load("arrays.npz").partial_fit(table(4, "cut").to_numpy())
    assert model.labels_.tolist() == [0, 1, 0, 1]
    assert set(model.graph_.edges) == {(0, 1), (1, 2)}


def test_a_model_without_episodes_goes_on(load, samples):
    model = load("empty.npz").partial_fit(samples.untidy(1))
    assert model.metadata_["owner"] == "the laboratory"
    assert model.variables_ == ["dose", "level", "effect"]
    assert set(model.graph_.edges) == CHAIN


@pytest.mark.parametrize("file", PAPER)
def test_the_papers_model_goes_on_as_in_the_release(load, samples, file):
    model = load(file)
    assert_same_numbers(samples.numbers(model), EXPECTED[file]["numbers"])
    model.partial_fit(samples.table(6))
    assert_same_numbers(samples.numbers(model), EXPECTED[file]["numbers_after_going_on"])


@pytest.mark.parametrize(
    ("file", "settings"),
    [("paper.npz", {}), ("paper_eq3.npz", {"alpha": 0.01, "period": 2, "selection_aware": False})],
)
def test_the_papers_model_learns_afresh_what_it_learned_in_the_release(samples, file, settings):
    model = Continent.paper(**settings).fit(samples.biased_stream())
    assert_same_numbers(samples.numbers(model), EXPECTED[file]["numbers"])
    model.partial_fit(samples.table(6))
    assert_same_numbers(samples.numbers(model), EXPECTED[file]["numbers_after_going_on"])


def test_a_folder_is_updated_with_the_reading_options_that_it_holds(table, tmp_path, capsys):
    folder = shutil.copytree(FIXTURES / "folder", tmp_path / "folder")
    weeks = pd.concat([table(4, "cut").assign(week="w4"), table(5).assign(week="w5")])
    weeks.to_csv(tmp_path / "more.csv", sep=";", decimal=",", index=False)
    assert main(["update", str(folder), str(tmp_path / "more.csv"), "--json"]) == 0
    answer = json.loads(capsys.readouterr().out)
    assert [context["episodes"] for context in answer["contexts"]] == [["w1", "w2", "w5"], ["w3", "w4"]]
    assert json.loads((folder / "result.json").read_text()) == answer
    assert (folder / "report.html").is_file()


def test_a_damaged_file_is_refused(tmp_path):
    whole = (FIXTURES / "tuned.npz").read_bytes()
    (tmp_path / "model.npz").write_bytes(whole[: len(whole) // 2])
    with pytest.raises(InputError):
        Continent.load(tmp_path)
