"""The names of `continent_bench` that the released manual and the notebooks use."""

from pathlib import Path

import numpy as np
import pytest

from continent import Continent
from continent_bench.answers import Answer, Graph, Rows, each_episode, from_causal_learn, from_edges
from continent_bench.figures.results import RUN, Results, plus_minus
from continent_bench.settings.schema import Experiment
from continent_bench.sources.simulation import random_system
from continent_bench.streams.contexts import simulate

SNAPSHOT = Path(__file__).parents[2] / "results/snapshot"


def test_causal_learns_endpoints_become_a_graph():
    endpoints = np.array([[0, -1, 0], [1, 0, -1], [0, -1, 0]])  # 0 -> 1 - 2
    graph: Graph = from_causal_learn(endpoints)
    assert graph.dtype == bool
    assert np.argwhere(graph).tolist() == [[0, 1], [1, 2], [2, 1]]


def test_an_answer_keeps_its_fields_in_order():
    fields = {"graphs": [from_edges([(0, 1)], 2)], "episode": 2, "vote": True, "labels": [0, 0], "assign": len}
    for answer in (Answer(*fields.values()), Answer(**fields)):
        assert all(getattr(answer, name) is value for name, value in fields.items())


def test_each_episode_yields_an_answer_per_episode(table):
    episodes: list[Rows] = [table(1).to_numpy(), table(2).to_numpy()]
    answers = list(each_episode(lambda rows: from_edges([(0, 2)], rows.shape[1]), episodes))
    assert [(answer.episode, len(answer.graphs)) for answer in answers] == [(1, 1), (2, 2)]
    assert np.argwhere(answers[-1].graphs[-1]).tolist() == [[0, 2]]


@pytest.fixture(scope="module")
def stream():
    rng = np.random.default_rng(1)
    design = Experiment(change="networks", selection="hard", episodes=[4, 4], rows=500)
    return simulate(lambda: random_system(5, "osc", "gaussian", rng), design, rng)


def test_the_notebooks_stream_keeps_its_data(stream):
    assert [rows.shape for rows in stream.episodes] == [(500, 5)] * 8
    assert [graph.shape for graph in stream.truth.graphs] == [(5, 5)] * 2
    assert stream.truth.labels == [0, 1, 0, 0, 1, 1, 1, 0]
    assert stream.truth.selected == [2, 0]
    assert stream.episodes[0][0] == pytest.approx([-0.510543, 2.323466, -1.30227, -0.79776, -0.219588], abs=1e-5)


def test_the_papers_model_keeps_its_numbers_on_the_notebooks_stream(stream):
    model = Continent.paper().fit(stream.episodes)
    assert model.labels_.tolist() == [0, 1, 0, 0, 1, 1, 1, 0]
    assert [sorted(context.graph.edges) for context in model.contexts_] == [
        [(0, 4), (1, 3), (1, 4), (2, 3), (2, 4), (3, 4)],
        [(0, 2), (0, 3), (2, 3), (3, 1), (3, 4), (4, 1)],
    ]
    assert [context.graph.size("bits") for context in model.contexts_] == pytest.approx([8870.063, 11735.434], abs=0.01)


def test_the_snapshot_is_read_as_in_the_notebook():
    results = Results.read(SNAPSHOT)
    runs = results.drawn(results.pick("best", "majority"))
    biased = runs.query("study == 'selection_bias'")
    means = biased.pivot_table(index="method", columns=["mechanism", "noise"], values="f1", aggfunc=plus_minus)
    paired = runs.pivot(index=RUN, columns="method", values="f1")
    steps = results.drawn(results.steps.query("study == 'selection_bias' and aggregate == 'union' and d == 10"))
    assert len(runs) < len(results.runs)
    assert "ok" in set(runs.status)
    assert "±" in means.loc["continent", ("osc", "gaussian")]
    assert {"continent", "continent_plus"} <= set(paired.columns)
    assert list(steps.pivot_table(index="episode", columns="method", values="f1").index) == list(range(1, 11))
