"""Models of format 2, as they were first written. Every later release must open them."""

import json
import runpy
from pathlib import Path
from types import SimpleNamespace

import pytest

from continent import Continent, InputWarning

FIXTURES = Path(__file__).with_name("fixtures")
EXPECTED = json.loads((FIXTURES / "format2" / "expected.json").read_text())

pytestmark = pytest.mark.filterwarnings("ignore::continent.InputWarning")


@pytest.fixture(scope="module")
def maker():
    return SimpleNamespace(**runpy.run_path(str(FIXTURES / "make_format2.py")))


def load(file):
    return Continent.load(FIXTURES / "format2" / file)


@pytest.mark.parametrize("file", EXPECTED)
def test_all_is_read_and_nothing_is_lost_by_saving_it_again(maker, tmp_path, file):
    assert maker.described(load(file)) == EXPECTED[file]
    load(file).save(tmp_path)
    assert maker.described(Continent.load(tmp_path)) == EXPECTED[file]


@pytest.mark.parametrize("file", ["joint.npz", "unread.npz"])
def test_it_goes_on_with_its_levels_and_a_new_one(maker, file):
    model = load(file)
    assert model.assign(maker.mixed(4, "strange")).context == 1
    model.partial_fit(maker.mixed(5, sites=("east", "south")))
    assert model.labels_.tolist() == [0, 1, 0, 0]
    assert set(model.graph_.edges) == {("dose", "level"), ("level", "effect"), ("site", "effect")}


def test_a_stored_episode_is_recognised_when_it_comes_again(maker):
    model = load("joint.npz")
    with pytest.warns(InputWarning, match="the same rows as February"):
        model.partial_fit(maker.mixed(2, "strange"), skip_repeats=True)
    assert len(model.episodes_) == 3


def test_the_papers_model_goes_on_as_from_format_1(samples):
    models = load("paper.npz"), Continent.load(FIXTURES / "paper.npz")
    new, old = (samples.numbers(model.partial_fit(samples.table(6))) for model in models)
    assert new["exact"] == old["exact"]
    for name, bits in old["bits"].items():
        assert new["bits"][name] == pytest.approx(bits, abs=0.01), name
