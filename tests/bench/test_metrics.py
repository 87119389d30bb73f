import json
import re
from pathlib import Path

import gadjid
import numpy as np
import pytest
from sklearn.metrics import f1_score, precision_score, recall_score

from continent_bench.answers import from_edges, to_edges
from continent_bench.scoring.metrics import f1, same_partition, scores, shd, sid
from continent_bench.scoring.rows import metric_names, score_run
from continent_bench.settings import plugins
from continent_bench.settings.errors import ConfigError

DOCS = Path(__file__).parents[2] / "docs"
CHAIN = from_edges([(0, 1), (1, 2)], 3)


def random_dag(rng, d=6):
    order = rng.permutation(d)
    return np.triu(rng.random((d, d)) < 0.4, 1)[np.ix_(order, order)]


def test_worked_example():
    guess = from_edges([(0, 1), (1, 0), (2, 1)], 3)  # one undirected edge and one reversal
    assert shd(CHAIN, guess) == 2
    assert f1(CHAIN, guess) == pytest.approx(2 * 1 / (2 + 3))
    assert scores(CHAIN, CHAIN) == {"shd_norm": 0, "sid_norm": 0, "f1": 1}
    assert scores(CHAIN, CHAIN.T) == {"shd_norm": pytest.approx(2 / 3), "sid_norm": 1, "f1": 0}


def test_agrees_with_gadjid_on_dags(rng):
    for _ in range(100):
        truth, guess = random_dag(rng), random_dag(rng)
        pair = truth.astype(np.int8), guess.astype(np.int8)
        assert sid(truth, guess).mean == gadjid.sid(*pair, edge_direction="from row to column")[1]
        assert shd(truth, guess) == gadjid.shd(*pair)[1]


def test_sid_of_a_cycle():
    # Only node 0 has a wrong parent: adjusting for its descendant 2 spoils its effects on 1 and on 2.
    assert sid(CHAIN, from_edges([(0, 1), (1, 2), (2, 0)], 3)).mean == 2


def test_partitions_ignore_names():
    assert same_partition([0, 0, 1], [5, 5, 2])
    assert not same_partition([0, 0, 1], [0, 1, 1])
    assert not same_partition([0, 0, 0], [0, 1, 1])


def test_union_and_majority_come_from_the_same_graphs():
    truth = {"run": {"d": 3, "seed": 1}, "graphs": [[[0, 1]]], "overall": [[0, 1]], "labels": [0] * 4}
    answer = {"graphs": [[[0, 1]], [[0, 1]], [[1, 2]], []], "episode": 4, "vote": True, "labels": None}
    rows, steps = score_run({"status": "ok", "seconds": 1, "answers": [answer]}, truth)
    assert {row["aggregate"]: row["f1"] for row in rows} == {"union": pytest.approx(2 / 3), "majority": 1}
    assert [row["episode"] for row in steps] == [4, 4]


def test_sid_of_cyclic_graphs_is_the_sum_over_nodes(rng):
    def mistakes(truth, dag):
        return gadjid.sid(truth.astype(np.int8), dag.astype(np.int8), edge_direction="from row to column")[1]

    for _ in range(100):
        truth = random_dag(rng, 8)
        guess = random_dag(rng, 8) | random_dag(rng, 8)
        guess &= ~guess.T
        by_node = sum(mistakes(truth, guess & (np.arange(8) == node)) for node in range(8))
        assert sid(truth, guess).mean == by_node - 7 * mistakes(truth, np.zeros_like(truth))


def answer_of(*graphs, **more):
    return {"graphs": list(graphs), "episode": None, "vote": False, "labels": None} | more


def truth_of(edges, **more):
    graphs = [] if edges is None else [edges]
    return {"run": {"d": 4, "seed": 1}, "graphs": graphs, "overall": edges, "labels": None} | more


def row_of(answer, truth, plugin_folder=""):
    [row, *_], _ = score_run({"status": "ok", "seconds": 1, "answers": [answer]}, truth, plugin_folder)
    return json.loads(json.dumps(row))


def test_worked_example_of_the_final_metrics():
    truth = truth_of([[0, 1], [1, 2], [2, 3], [0, 3]], tiers=[[0], [1, 2], [3]], weight=0.5)
    right, undirected, turned, false = [[0, 1]], [[1, 2], [2, 1]], [[3, 2]], [[0, 2]]
    row = row_of(answer_of(right + undirected + turned + false, firm=right + turned), truth)
    expected = {
        "precision": 2 / 5,
        "recall": 2 / 4,
        "direction_credit": (1 + 0.5 + 0 + 0.5) / 4,
        "tier_agreement": 2 / 3,
        "tier_edges": 3,
        "firm_right": 1 / 2,
        "firm_edges": 2,
        "firm_recall": 1 / 4,
        "changes_f1": None,
        "skeleton_f1": 3 / 4,
    }
    assert {name: row[name] for name in expected} == expected
    assert row["weight"] == 0.5


def test_agrees_with_scikit_learn(rng):
    for _ in range(20):
        truth, guess = random_dag(rng, 4), random_dag(rng, 4) | random_dag(rng, 4)
        changes, true_changes = rng.integers(3, size=(2, 5, 4))
        answer = answer_of(to_edges(guess), changes=changes.tolist())
        row = row_of(answer, truth_of(to_edges(truth), changes=true_changes.tolist()))
        for name, reference in {"precision": precision_score, "recall": recall_score}.items():
            expected = reference(truth.ravel(), guess.ravel(), zero_division=np.nan)
            assert row[name] == (None if np.isnan(expected) else pytest.approx(expected))
        assert row["changes_f1"] == pytest.approx(f1_score(true_changes.ravel() > 0, changes.ravel() > 0))


@pytest.mark.parametrize(("reported", "expected"), [([0, 0, 0, 0], 1), ([0, 1, 0, 0], 0)])
def test_changes_where_there_are_none(reported, expected):
    row = row_of(answer_of([], changes=[reported]), truth_of([], changes=[[0] * 4]))
    assert row["changes_f1"] == expected


def test_tiers_alone():
    edges = [[0, 1], [2, 0], [1, 2], [0, 3]]  # forwards, backwards, within a tier, and to a variable in none
    answer = answer_of(edges, firm=edges, labels=[0, 0], held_out=[0])
    row = row_of(answer, truth_of(None, tiers=[[0], [1, 2]], labels=[0, 0]))
    assert (row["tier_agreement"], row["tier_edges"], row["firm_right"], row["firm_edges"]) == (0.5, 2, 0.5, 2)
    assert [row.get(name) for name in ("f1", "precision", "firm_recall", "direction_credit")] == [None] * 4
    assert row["merged_models"] == row["merged_exact"] == 1


def test_differing_networks_are_scored_by_episode():
    truth = truth_of(None, graphs=[[[0, 1]], [[1, 0]]], labels=[0, 0, 1])
    assert row_of(answer_of([[0, 1]]), truth)["recall"] == 2 / 3
    assert row_of(answer_of([[1, 0]], [[0, 1]], labels=[1, 1, 0]), truth)["precision"] == 1


def test_a_graph_for_each_episode_meets_that_episodes_network():
    truth = truth_of(None, graphs=[[[0, 1]], [[1, 0]]], labels=[0, 0, 1])
    row = row_of(answer_of([[0, 1]], [[0, 1]], [[1, 0]], vote=True), truth)
    assert (row["f1"], row["precision"]) == (1, 1)


def test_the_majority_of_contexts_counts_their_episodes():
    answer = answer_of([[0, 1]], [[2, 3]], labels=[0, 0, 1])
    rows, _ = score_run({"status": "ok", "answers": [answer]}, truth_of([[0, 1]]))
    assert {row["aggregate"]: row["precision"] for row in rows} == {"union": 0.5, "majority": 1}


def test_running_and_merged_views():
    running = answer_of([[0, 1]], [], labels=[0, 1], episode=2)
    merged = answer_of([[0, 1]], labels=[0, 0], episode=2)
    answers = [running | {"running": running, "merged": None}, merged | {"running": running, "merged": merged}]
    [row, _], [first, _, second, _] = score_run(
        {"status": "ok", "seconds": 1, "answers": answers}, truth_of([[0, 1]], labels=[0, 0])
    )
    assert first["running_models"] == 2
    assert "merged_models" not in first
    for both in (row, second):
        assert (both["running_models"], both["running_exact"], both["running_shd_norm"]) == (2, 0, 0.5 / 6)
        assert (both["merged_models"], both["merged_exact"], both["merged_shd_norm"]) == (1, 1, 0)


def test_an_unsupported_run_has_a_row_without_scores():
    rows, steps = score_run({"status": "unsupported", "data": {}}, truth_of([]))
    assert rows == [{"d": 4, "seed": 1, "status": "unsupported", "seconds": None, "weight": 1, "aggregate": "union"}]
    [of_format_1], _ = score_run({"status": "unsupported"}, truth_of([]))  # no rows reached the method
    assert of_format_1["status"] == "skipped"
    assert steps == []


def test_the_page_adds_a_metric(tmp_path):
    code = re.findall(r"```python\n(.*?)```", (DOCS / "how-to/extend.md").read_text("utf-8"), re.DOTALL)[0]
    (tmp_path / "metrics").mkdir()
    (tmp_path / "metrics/skeleton_recall.py").write_text(code)
    assert metric_names(str(tmp_path)) == [*metric_names(), "skeleton_recall"]
    assert plugins.descriptions("metrics", str(tmp_path))["skeleton_recall"].startswith("The share of true edges")
    assert row_of(answer_of([[1, 0]]), truth_of([[0, 1], [1, 2]]), str(tmp_path))["skeleton_recall"] == 0.5


def test_the_page_defines_every_metric():
    page = (DOCS / "reference/metrics.md").read_text("utf-8")
    assert [name for name in metric_names() if f"`{name}`" not in page] == []


def test_a_metric_cannot_take_another_column(tmp_path):
    (tmp_path / "metrics").mkdir()
    (tmp_path / "metrics/seed.py").write_text("")
    with pytest.raises(ConfigError, match="already has a column seed"):
        metric_names(str(tmp_path))
