"""Each baseline is given its best chance, and the parts that we wrote for it agree with independent references."""

import numpy as np
import pytest
import statsmodels.api as sm

from continent_bench.answers import Unsupported, from_edges, to_edges
from continent_bench.methods import cam, continent_pooled, flop, jci_pc, lingam, resit
from continent_bench.scoring.metrics import f1
from continent_bench.scoring.variants import best_variants, with_variant


def test_the_pooled_twin_does_not_take_stacked_slices_for_a_series(make_stream):
    streams = [make_stream(seed, d=6, rows=300, selection="hard") for seed in range(3)]
    scores = [f1(made.truth.overall, continent_pooled.run(made.episodes, 0)[0].graphs[0]) for made in streams]
    assert min(scores) > 0.95


def test_the_pooled_twin_also_gets_the_rows_in_their_order(chain, monkeypatch):
    given = []
    monkeypatch.setattr(continent_pooled, "feed", lambda model, rows: given.append(rows) or model.partial_fit(rows))
    rows = chain(200)
    [answer] = continent_pooled.run(np.split(rows, 2), 0)
    assert list(answer.alternatives) == ["stacked"]
    assert [np.array_equal(own, rows) for own in given] == [False, True]
    assert np.array_equal(np.sort(given[0], axis=0), np.sort(rows, axis=0))


def test_the_alternative_that_is_best_on_average_is_scored_on_every_run_of_a_size():
    def run(d, own, other):
        answer = {"episode": None, "vote": False, "labels": None}
        answers = [answer | {"graphs": [own], "alternatives": {"other": answer | {"graphs": [other]}}}]
        truth = {"run": {"d": d, "seed": 1}, "graphs": [[[0, 1]]], "overall": [[0, 1]], "labels": None}
        return {"status": "ok", "answers": answers}, truth

    right, wrong = [[0, 1]], [[1, 0]]
    runs = [run(3, wrong, right), run(3, wrong, right), run(3, right, wrong), run(4, right, right)]
    runs.append(({"status": "timeout"}, runs[0][1]))
    assert best_variants(runs) == {3: "other", 4: ""}
    assert with_variant(runs[2][0], "other")["answers"][-1]["graphs"] == [wrong]
    assert with_variant(runs[4][0], "other") == {"status": "timeout"}


def test_resit_gives_the_same_graph_on_sorted_rows(make_stream):
    rows = make_stream(seed=1, d=6, rows=400, episodes=[1]).episodes[0]
    graphs = [next(resit.run([rows[np.argsort(key)]], 0)).graphs[0] for key in (np.arange(400), *rows.T)]
    assert graphs[0].any()
    assert all(np.array_equal(graph, graphs[0]) for graph in graphs)


def test_lingam_keeps_its_order_when_one_episode_holds_a_variable_still(rng):
    cause, first, second = rng.uniform(-1, 1, (3, 3, 500))
    cause[0] = 0.5
    middle = cause + first
    [answer] = lingam.run(list(np.stack([middle + second, middle, cause], axis=2)), 0)
    assert [to_edges(graph) for graph in answer.graphs] == [[[1, 0]], [[1, 0], [2, 1]], [[1, 0], [2, 1]]]


@pytest.mark.parametrize("method", [lingam, flop, resit])
def test_too_few_rows_are_unsupported_and_no_failure(rng, method):
    with pytest.raises(Unsupported):
        list(method.run([rng.normal(size=(5, 8))], 0))


def test_flop_takes_a_column_that_copies_another(rng):
    rows = rng.normal(size=(200, 3))
    graph = flop.run([np.c_[rows, rows[:, 0]]], 0)
    assert to_edges(graph) == [[0, 3], [3, 0]]


@pytest.mark.parametrize(("added", "given"), [(1, []), (1, [2]), (1, [2, 3]), (3, []), (3, [1])])
def test_jcis_test_is_the_f_test_of_a_regression(rng, added, given):
    episode = np.repeat(np.arange(4), 25)
    rows = rng.normal(size=(100, 3))
    rows[:, 0] += 0.2 * rows[:, 1] + 0.3 * (episode == 2)
    blocks = [*np.split(rows, 3, axis=1), np.eye(4)[episode][:, 1:]]

    def regression(columns):
        return sm.OLS(rows[:, 0], np.hstack([np.ones((100, 1)), *(blocks[j] for j in columns)])).fit()

    expected = regression([*given, added]).compare_f_test(regression(given))[1]
    assert jci_pc.LinearTest(np.column_stack([rows, episode]))(added, 0, given) == pytest.approx(expected)


def test_jci_pc_takes_many_episodes_and_lets_their_shifts_direct_an_edge(rng):
    causes = rng.normal(size=(40, 50)) + rng.normal(size=(40, 1))
    episodes = list(np.stack([causes + rng.normal(size=(40, 50)), causes], axis=2))
    assert to_edges(jci_pc.run(episodes, 0, alpha=0.01)) == [[1, 0]]


def test_cams_fit_is_the_penalised_regression_with_the_least_gcv(chain):
    rows = chain(300)
    rows = (rows - rows.mean(axis=0)) / rows.std(axis=0)
    bases, roughness = zip(*(cam._splines(rows[:, j]) for j in (0, 3)))
    features, penalty = np.hstack(bases), np.diag(np.concatenate(roughness) + cam.TINY)
    fits = []
    for smoothing in cam.SMOOTHINGS:
        hat = features @ np.linalg.solve(features.T @ features + smoothing * penalty, features.T)
        fits.append((((rows[:, 1] - hat @ rows[:, 1]) ** 2).sum(), 1 + hat.trace()))
    best = min(fits, key=lambda fit: fit[0] / (300 - fit[1]) ** 2)
    assert cam.AdditiveModels(rows).fit(1, frozenset([0, 3])) == pytest.approx(best, rel=1e-4)


def test_cam_finds_an_additive_chain_and_prunes_the_rest(chain):
    rows = chain()
    assert np.array_equal(cam.run([rows], 0), from_edges([(2, 0), (0, 1)], 4))
    assert cam.run([rows], 0, alpha=1.1).sum() == 6
