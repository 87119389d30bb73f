import numpy as np
import pandas as pd
import pytest

from continent import Continent, InputError
from continent.data.sample import Sample
from continent_bench.scoring.metrics import same_partition

DESIGNS = [
    {},
    {"selection": "hard"},
    {"selection": "soft"},
    {"change": "interventions", "episodes": [4, 3, 3]},
    {"change": "interventions", "episodes": [4, 3, 3], "constant": True},
    {"change": "networks", "episodes": [3, 3, 3]},
    {"change": "networks", "episodes": [3, 3, 3], "selection": "hard"},
]


@pytest.mark.parametrize("design", DESIGNS, ids=str)
def test_the_partition_is_recovered_in_any_units(make_stream, design):
    """Up to one stream in four with interventions gets another."""
    streams = [make_stream(seed, d=6, **design) for seed in range(4)]
    found = [list(Continent().fit(stream.episodes).labels_) for stream in streams]
    right = sum(same_partition(labels, stream.truth.labels) for labels, stream in zip(found, streams))
    assert right >= (2 if design.get("change") == "interventions" else 3)
    rescaled = [rows[:, ::-1] * 10.0 ** np.arange(6) - 50 for rows in streams[0].episodes]
    assert list(Continent().fit(rescaled).labels_) == found[0]


def test_a_sample_is_bounded_uniform_and_blind_to_the_order_of_pooling():
    a, b, c = (Sample.of(np.full((n, 1), float(k)), k, 1000) for k, n in enumerate((6000, 3000, 1000)))
    assert np.array_equal((a + b + c).rows, (c + (b + a)).rows)
    assert np.bincount((a + b + c).origins) == pytest.approx([600, 300, 100], abs=45)


def test_a_long_biased_stream_keeps_few_models_and_rows(make_stream):
    model = Continent(max_rows=500, max_models=4).fit(make_stream(selection="hard", episodes=[30], rows=100).episodes)
    assert len(model.models_) == 1
    assert len(model.stream_.findings.panel.rows) <= 2000


LOSES_THE_EDGE = pytest.mark.xfail(reason="a quarter of such pairs lose the edge, and its effect passes for a root")


@pytest.mark.parametrize("least", [5, pytest.param(12, marks=LOSES_THE_EDGE)])
def test_a_far_intervention_is_no_selection(chain, rng, least):
    def labels():
        moved = chain()
        moved[:, 1] = rng.uniform(5, 6, len(moved))
        return list(Continent().fit([chain(), moved]).labels_)

    assert sum(labels() == [0, 1] for _ in range(12)) >= least


def test_a_batch_number_neither_splits_nor_hides(chain, rng):
    episodes = [np.column_stack([chain(), np.full(1000, k)]) for k in range(3)]
    rng.shuffle(episodes[1][:, 1])
    assert list(Continent().fit(episodes).labels_) == [0, 1, 0]


@pytest.mark.parametrize("make", [Continent, Continent.paper])
def test_reading_the_answer_changes_nothing(make_stream, make):
    episodes, watched = make_stream(selection="hard", episodes=[5], rows=200).episodes, make()
    for rows in episodes:
        assert watched.partial_fit(rows).contexts_
    assert list(watched.graph_.edges(data=True)) == list(make().fit(episodes).graph_.edges(data=True))


def test_assign_finds_the_context_or_none(make_stream):
    stream = make_stream(change="networks", episodes=[2, 2], held_out=1)
    model = Continent().fit(stream.episodes)
    found = [model.assign(rows).context for rows in stream.held_out]
    assert same_partition([*model.labels_, *found], stream.truth.labels + stream.truth.held_out)
    assert found == [model.predict(rows) for rows in stream.held_out]
    assert model.assign(make_stream(seed=9).episodes[0]).context is None


def test_prior_knowledge_is_obeyed(chain):
    table = pd.DataFrame(chain(), columns=["middle", "end", "start", "alone"])

    def edges(**knowledge):
        return set(Continent(**knowledge).fit([table]).graph_.edges)

    assert edges() == {("start", "middle"), ("middle", "end")}
    assert ("start", "middle") not in edges(forbidden=[("start", "middle")])
    assert edges(required=[("end", "middle"), ("alone", "start")]) >= {("end", "middle"), ("alone", "start")}
    assert all(effect != "end" for _, effect in edges(tiers=[["end"], ["start", "middle"]]))
    for bad, named in (
        ({"required": [("end", "start"), ("start", "end")]}, "cycle"),
        ({"required": [("end", "start")], "tiers": [["start"], ["end"]]}, "against the tiers"),
        ({"forbidden": [("end", "strat")]}, "strat"),
    ):
        with pytest.raises(InputError, match=named):
            edges(**bad)


def test_a_root_that_only_takes_another_shape_has_changed(chain, rng):
    """It keeps its mean and its spread."""
    episodes = [chain() for _ in range(4)]
    episodes[2][:, 3] = rng.uniform(-1, 1, 1000) * np.sqrt(3)
    assert np.argwhere(Continent().fit(episodes).changes_.to_numpy()).tolist() == [[2, 3]]
