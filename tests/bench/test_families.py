"""Other people's networks and systems, their rivals' inputs, and the metrics for rankings."""

import os
from functools import cache

import numpy as np
import pytest
from sklearn.metrics import average_precision_score

from continent_bench.answers import Answer, from_edges
from continent_bench.methods import gies
from continent_bench.running.config import load_config
from continent_bench.running.job import Method, Terms
from continent_bench.running.plan import Plan
from continent_bench.running.records import as_record
from continent_bench.scoring.rows import score_run
from continent_bench.scoring.variants import best_variants
from continent_bench.settings.errors import ConfigError
from continent_bench.settings.paths import ROOT
from continent_bench.sources.downloads import catalogue
from continent_bench.sources.networks import from_bnlearn
from continent_bench.streams.archive import Given
from continent_bench.streams.make import stream

needs_data = pytest.mark.skipif(not os.environ.get("CONTINENT_DATA"), reason="needs the public data")
BLIND = ["blind_families", "blind_families_bias", "blind_families_interventions", "blind_sockshop"]
planned = cache(lambda: Plan(load_config("development", [f"add_experiments=[sachs,{','.join(BLIND)}]"])))


def made(study, seed=0):
    return stream(planned().points[study].design, planned().runs[study][seed][0])


def test_a_network_of_categories_is_sampled_from_its_tables(rng):
    """The child is listed first, and its table has a blank row."""
    chances = np.array([[[0.9, 0.2, 0], [0.5, 0.1, 1]], [[0.1, 0.8, 0], [0.5, 0.9, 0]]])
    nodes = {"c": {"parents": ["a", "b"], "prob": chances}}
    nodes |= {"a": {"parents": [], "prob": [0.3, 0.7]}, "b": {"parents": [], "prob": [0.2, 0.3, 0.5]}}
    network = from_bnlearn(nodes)
    c, a, b = network.sample(200_000, rng).T
    shares = [[c[(a == i) & (b == j)].mean() for j in range(3)] for i in range(2)]
    assert np.allclose(shares, [[0.1, 0.8, 0.5], [0.5, 0.9, 0]], atol=0.02) and a.mean() == pytest.approx(0.7, abs=0.01)
    assert np.array_equal(network.graph, from_edges([(1, 0), (2, 0)], 3)) and network.categorical() == [0, 1, 2]


def test_a_gaussian_network_has_its_moments_and_follows_an_intervention_in_its_recorded_units(rng):
    nodes = {"x": {"parents": [], "coefficients": [1], "sd": [3]}}
    nodes["y"] = {"parents": ["x"], "coefficients": [5, 4 / 3], "sd": [3]}
    network = from_bnlearn(nodes)
    assert np.allclose(np.cov(network.sample(200_000, rng).T), [[9, 12], [12, 25]], rtol=0.03)
    scaled = network.in_standard_deviations(rng)
    assert np.allclose(scaled.sample(50_000, rng).std(axis=0), 1, atol=0.05)
    assert np.allclose(scaled.sample(50_000, rng, {0: np.array([2.0])}).mean(axis=0), [2, 13 / 5], rtol=0.05)


def test_every_third_is_set_aside_and_only_the_last_preset_runs_it():
    plan = planned()
    for study, folder in {"categories": "fitted/categories/", "gaussian": "fitted/gaussian/"}.items():
        every = sorted(name for name in catalogue() if name.startswith(folder))
        assert plan.public_files(f"blind_{study}") == every[2::3]
        assert plan.public_files(study) == sorted(set(every) - set(every[2::3]))
    counts = {"netsim": (10, 4), "syntren": (7, 3), "sockshop": (14, 6)}
    assert {study: (len(plan.runs[study]), len(plan.runs[f"blind_{study}"])) for study in counts} == counts
    assert {name.split("/")[1] for name in plan.public_files("blind_sockshop")} == {
        "catalogue-cpu",
        "orders-mem",
        "user-cpu",
    }
    for preset in (ROOT / "config/preset").iterdir():
        has_them = any(design.set_aside for design in load_config(preset.stem).experiment.values())
        assert has_them == (preset.stem == "extended")
    with pytest.raises(ConfigError, match="set_aside"):
        load_config("development", ["experiment.danube.set_aside=true"])


@needs_data
@pytest.mark.parametrize(
    ("study", "seed", "shape", "edges"),
    [
        ("categories", 4, (2000, 20), 26),
        ("gaussian", 3, (2000, 44), 66),
        ("netsim", 0, (200, 5), 5),
        ("syntren", 0, (500, 20), 24),
        ("dream4", 0, (100, 100), 176),
        ("danube", 0, (428, 31), 30),
        ("servers", 0, (991, 8), 9),
    ],
)
def test_the_truth_follows_the_shuffled_columns_and_no_scale_tells_the_order(study, seed, shape, edges):
    own = made(study, seed)
    [rows], truth = own.episodes, own.truth.overall
    assert (rows.shape, truth.sum()) == (shape, edges) and np.tril(truth).any() and np.triu(truth).any()
    assert own.categorical or np.allclose(rows.std(axis=0), 1, atol=0.1)
    ties = np.abs(np.corrcoef(rows.T))
    assert np.nanmean(ties[truth]) > np.nanmean(ties[~(truth | truth.T | np.eye(len(truth), dtype=bool))]) + 0.03


@needs_data
def test_the_danube_flows_to_one_gauge():
    assert sorted(made("danube").truth.overall.sum(axis=1)) == [0] + [1] * 30


@needs_data
@pytest.mark.parametrize("study", ["categories_interventions", "gaussian_interventions"])
def test_a_target_is_cut_off_from_its_parents_in_just_its_episodes(study):
    own = made(study)
    assert sorted(map(bool, own.targets)) == [False] * 4 + [True] * 6
    for targets, label, rows in zip(own.targets, own.truth.labels, own.episodes, strict=True):
        lost = own.truth.overall & ~own.truth.graphs[label]
        assert set(np.flatnonzero(lost.any(axis=0))) <= set(targets) and not own.truth.graphs[label][:, targets].any()
        assert np.array_equal(rows[:, own.categorical], rows[:, own.categorical].round())


@needs_data
def test_sachs_has_gaps_for_its_copied_columns_and_a_target_for_each_reagent():
    own = made("sachs")
    assert sorted(np.isnan(rows).all(axis=0).sum() for rows in own.episodes) == [0] * 8 + [2]
    assert sorted(map(len, own.targets)) == [0] * 2 + [1] * 7


@needs_data
def test_both_resources_of_the_faulty_service_are_origins():
    own = made("sockshop")
    healthy, incident = own.episodes
    shifts = np.abs(incident.mean(axis=0) - healthy.mean(axis=0)) / (healthy.std(axis=0) + 1e-9)
    assert len(own.truth.origins) == 2 and shifts[own.truth.origins].max() > 5


def test_gies_turns_an_edge_by_its_targets(rng):
    x, noise = rng.normal(size=(2, 2, 2000))
    episodes = [np.c_[np.ones(2000), x[0] + noise[0], x[0]], np.c_[np.ones(2000), noise[1], x[1]]]
    assert np.argwhere(gies.run(episodes, 0, targets=[[], [0, 1]])).tolist() == [[2, 1]]


def test_a_method_without_gaps_gets_no_episode_that_lacks_a_column(tmp_path, rng):
    (tmp_path / "own.py").write_text(
        "from continent_bench.answers import *\n"
        "def run(episodes, seed, *, targets):\n"
        "    return Answer([from_edges([(0, 1)], 2)] * 2, labels=[len(own) for own in targets])\n"
    )
    episodes = list(rng.normal(size=(3, 20, 2)))
    episodes[0][:, 1] = np.nan
    method = Method(Terms(str(tmp_path / "own.py"), [], told=["targets"]))
    answers = method.answers({"stamp": [True]}, Given(episodes, [], [], [[], [], [0]]))
    truth = truth_of(from_edges([(0, 1)], 2)) | {"labels": [0, 0, 1], "graphs": [[[0, 1]]] * 2}
    [row, *_], _ = score_run({"status": "ok", "answers": answers}, truth)
    assert answers[0]["labels"] == [0, 1] and row["exact_partition"] == 1


def truth_of(graph, seed=0):
    edges = np.argwhere(graph).tolist()
    return {"run": {"d": len(graph), "seed": seed}, "graphs": [edges], "overall": edges, "labels": None}


def result_of(answer):
    return {"status": "ok", "answers": [as_record(answer, len(answer.graphs[0]), 1)]}


def scored(graph, **fields):
    [row], _ = score_run(result_of(Answer([graph], **fields)), truth_of(graph))
    return row


@pytest.mark.parametrize("seed", range(5))
def test_the_area_is_scikit_learns_with_ties_and_cycles(seed):
    rng = np.random.default_rng(seed)
    is_pair = ~np.eye(12, dtype=bool)
    truth = (rng.random((12, 12)) < 0.3) & is_pair
    scores = (truth + rng.normal(size=truth.shape)).round(1)
    row = scored(truth, scores=scores)
    assert row["auprc"] == pytest.approx(average_precision_score(truth[is_pair], scores[is_pair]))
    assert row["f1"] == 1 and "sid_norm" not in row and scored(truth)["auprc"] is None


def test_probabilities_are_set_against_the_truth_in_bins():
    row = scored(from_edges([(0, 1), (1, 2)], 3), probabilities=[[0, 1, 0.9], [0, 0, 0.5], [0.1, 0, 0]])
    found = [[row.get(f"{name}_{k}") for name in ("pairs", "claimed", "observed")] for k in (1, 2, 3, 5)]
    assert found == [[3, pytest.approx(0.1 / 3), 0], [None] * 3, [1, 0.5, 1], [2, 0.95, 0.5]]
    assert row["auprc"] == pytest.approx((1 + 2 / 3) / 2) and row["true_edges"] == "0>1 1>2"


@pytest.mark.parametrize(
    "fields", [{"probabilities": np.full((3, 3), 2)}, {"scores": np.ones(3)}, {"scores": np.full((3, 3), np.nan)}]
)
def test_an_invalid_ranking_is_refused(fields):
    with pytest.raises(ValueError, match="expected as"):
        scored(from_edges([], 3), **fields)


def test_a_rival_has_one_variant_for_a_whole_family():
    """Or else it would get the best of them on each data set."""
    runs = []
    for seed, (d, is_main_right) in enumerate([(3, True), (4, False), (5, False)]):
        right, wrong = from_edges([(0, 1)], d), from_edges([], d)
        main, other = (right, wrong) if is_main_right else (wrong, right)
        runs.append((result_of(Answer([main], alternatives={"other": Answer([other])})), truth_of(right, seed)))
    assert set(best_variants(runs, is_family=True).values()) == {"other"} and best_variants(runs)[3] == ""
