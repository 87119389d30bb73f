import json
from pathlib import Path

import numpy as np
import pytest

from continent import Continent, InputError
from continent.explain import summary

FIXTURES = Path(__file__).with_name("fixtures")


@pytest.mark.parametrize("make", [lambda: Continent(max_rows=500, forbidden=[(0, 1)]), Continent.paper])
def test_saving_and_going_on_is_an_unbroken_run(tmp_path, make_stream, make):
    episodes, model = make_stream(change="networks", episodes=[3, 2], rows=250).episodes, make()
    for k, rows in enumerate(episodes):
        assert k % 2 or model.partial_fit(rows).contexts_
        (model.partial_fit(rows) if k % 2 else model).save(tmp_path / "model")
        model = Continent.load(tmp_path / "model")
    unbroken = make().fit(episodes)
    assert summary(model) == summary(unbroken)
    assert model.assign(episodes[0]) == unbroken.assign(episodes[0])


def test_a_file_of_format_version_1_opens_whole():
    model = Continent.load(FIXTURES / "version1.npz")
    assert model.variables_ == ["dose", "level", "effect"]
    assert [(e.name, e.rows) for e in model.episodes_] == [("a.csv", 300), ("b.csv", 300), ("c.csv", 300)]
    assert [(c.episodes, set(c.graph.edges)) for c in model.contexts_] == [
        ([0, 1], {("dose", "level"), ("level", "effect")}),
        ([2], {("dose", "level")}),
    ]
    assert (model.metadata_["reading"]["decimal"], model.forbidden) == (",", [["effect", "dose"]])
    assert model.partial_fit(model.stream_.findings.sample(1).rows[:250]).labels_[-1] == 1


def test_damage_anywhere_is_refused_or_harmless(tmp_path, rng):
    good, path = (FIXTURES / "version1.npz").read_bytes(), tmp_path / "model.npz"
    expected = Continent.load(FIXTURES / "version1.npz").stream_.findings.panel.rows
    flipped = [good[:k] + bytes([good[k] ^ 16]) + good[k + 1 :] for k in rng.integers(len(good), size=60)]
    for content in (b"", b"text", good[: len(good) // 2], *flipped):
        path.write_bytes(content)
        try:
            assert np.array_equal(Continent.load(path).stream_.findings.panel.rows, expected)
        except InputError as error:
            assert "damaged" in str(error)


def test_a_newer_file_is_refused(tmp_path):
    manifest = json.dumps({"format": "continent-model", "version": 5}).encode()
    np.savez(tmp_path / "model.npz", manifest=np.frombuffer(manifest, np.uint8))
    with pytest.raises(InputError, match="version 5 is newer"):
        Continent.load(tmp_path)
