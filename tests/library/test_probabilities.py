"""The edges' probabilities, and known targets."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from continent import Continent, InputError, InputWarning
from continent.cli import main
from continent.report.export import edges_csv, graphml
from continent.search.probability import Strength, is_there, runs_this_way

N = 1000


def tidiness(*tables):
    return Continent().fit(tables).stream_.findings.usual_network.tidiness


def test_the_table_of_all_pairs_agrees_with_the_edges(chain):
    model = Continent().fit([chain()])
    table = model.probabilities_.to_numpy()
    assert {(edge.cause, edge.effect): edge.probability for edge in model.answer_.edges} == {
        edge: table[edge] for edge in [(2, 0), (0, 1)]
    }
    assert model.edges_.probability.min() > 0.85
    assert (table + table.T).max() <= 1
    assert not table.diagonal().any()
    assert table[3].max() < 0.2 < table[2, 0]


def test_both_ways_of_a_gaussian_pair_are_as_probable(rng):
    table = Continent().fit([rng.normal(size=(N, 2)).cumsum(axis=1)]).probabilities_.to_numpy()
    assert [table[0, 1], table[1, 0]] == pytest.approx([0.5, 0.5], abs=0.03)


def test_a_pair_that_just_missed_an_edge_ranks_above_unrelated_ones(rng):
    rows = np.linalg.qr(rng.normal(size=(N, 4)))[0]
    rows[:, 1] += 0.07 * rows[:, 0]
    model = Continent().fit([rows])
    assert not model.graph_.edges
    assert model.probabilities_[0][1] > 1.2 * model.probabilities_[2][3]


def test_knowledge_shows_in_the_probabilities(chain):
    table = Continent(required=[(3, 1)], forbidden=[(3, 2), (1, 0)]).fit([chain()]).probabilities_.to_numpy()
    assert [table[3, 1], table[1, 3], table[3, 2], table[1, 0]] == [1, 0, 0, 0]


def test_a_cause_that_is_hidden_makes_a_table_untidy_and_gaps_do_not(rng):
    rows = rng.normal(size=(2 * N, 6)).cumsum(axis=1)
    assert tidiness(rows) > 0.8
    assert tidiness(np.where(rng.random(rows.shape) < 0.2, np.nan, rows)) > 0.7
    assert tidiness(rows * np.exp(rng.normal(size=(2 * N, 1)) / 2)) < 0.4


def test_an_edge_is_surer_if_it_is_strong_and_first_at_its_ends_in_a_tidy_table():
    usual = Strength(if_tidy=1.0, by_row=0.05, rank=1)
    assert is_there(usual._replace(by_row=0.01), 0.5) < is_there(usual, 0.5) < is_there(usual._replace(rank=0), 0.5)
    assert is_there(usual, 0.2) < is_there(usual, 0.5)
    assert is_there(usual._replace(if_tidy=0.3), 1.0) == 0.3


def test_a_lead_counts_for_less_in_an_untidy_table_and_for_little_if_it_is_shaky():
    assert runs_this_way(0, False, 1.0) == 0.5
    assert runs_this_way(100, False, 0.2) < 0.85 < runs_this_way(100, False, 1.0)
    assert runs_this_way(1e6, True, 1.0) < 0.85


def test_a_market_behind_many_returns_leaves_few_edges_and_none_firm(rng):
    market, size = rng.normal(size=(2, N, 1))
    edges = Continent().fit([(market + rng.normal(size=(N, 12))) * np.exp(size / 2)]).edges_
    assert len(edges) < 12
    assert "firm" not in set(edges.direction)


def test_the_exports_have_the_probability_and_a_saved_model_keeps_it(chain, tmp_path):
    model = Continent().fit([chain()])
    chance = str(model.answer_.edges[0].probability)
    assert edges_csv(model).splitlines()[1].endswith(f",{chance}")
    assert f">{chance}<" in graphml(model)
    model.save(tmp_path)
    assert Continent.load(tmp_path).probabilities_.equals(model.probabilities_)


def test_the_papers_loop_gives_none(chain):
    model = Continent.paper().fit([chain(200)])
    assert model.probabilities_.isna().all(axis=None)
    assert model.edges_.probability.isna().all()


@pytest.fixture
def experiment(rng):
    """A Gaussian pair. Where `b` is set from outside, it keeps its distribution, so only the cut edge shows that."""

    def draw(is_set):
        a, noise, other = rng.normal(size=(3, N))
        return pd.DataFrame({"a": a, "b": (other if is_set else a) + noise})

    return {"usual": draw(False), "set": draw(True)}


@pytest.mark.parametrize(("target", "edge"), [("b", ("a", "b")), ("a", ("b", "a"))])
def test_the_target_decides_a_direction_that_the_rows_leave_open(experiment, target, edge):
    model = Continent(targets={"set": [target]}).fit(experiment)
    assert list(model.graph_.edges) == [edge]
    assert model.edges_.direction.tolist() == ["firm"]
    assert model.changes_[target].tolist() == [0, 1]


def test_an_intervention_on_a_root_is_not_taken_for_selection(chain):
    rows = chain(4 * N)
    episodes = [rows[:N], rows[N : 2 * N], rows[2 * N :][rows[2 * N :, 2] > 0]]
    assert Continent().fit(episodes).answer_.episodes[2].reason.selected_on == [2]
    reason = Continent(targets={2: [2]}).fit(episodes).answer_.episodes[2].reason
    assert (reason.selected_on, reason.changed) == ([], [2])


def test_targets_may_name_a_later_episode_and_are_saved(experiment, tmp_path):
    with pytest.warns(InputWarning, match="no episode so far is called 'set'"):
        model = Continent(targets={"set": "a"}).fit({"usual": experiment["usual"]})
    model.save(tmp_path)
    assert list(Continent.load(tmp_path).partial_fit(experiment["set"], "set").graph_.edges) == [("b", "a")]


@pytest.mark.parametrize(
    ("model", "cause"),
    [
        (Continent(targets={"set": ["c"]}), "'c' is not among the variables"),
        (Continent(targets=["b"]), "expected a dict"),
        (Continent.paper().set_params(targets={"set": ["b"]}), "takes no `targets`"),
    ],
)
def test_targets_that_cannot_hold_are_refused(experiment, model, cause):
    with pytest.raises(InputError, match=cause):
        model.fit(experiment)


def test_the_commands_take_targets_by_a_files_name_or_stem(experiment, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for name, table in experiment.items():
        table.to_csv(f"{name}.csv", index=False)
    assert main(["fit", "usual.csv", "set.csv", "--out", "wrong", "--target", "sat", "a"]) == 2
    assert "no episode is called 'sat'" in capsys.readouterr().err
    assert not Path("wrong").exists()
    Continent().fit({"usual": experiment["usual"]}).save("model.npz")
    assert main(["update", "model.npz", "set.csv", "--target", "set", "a", "--json"]) == 0
    assert [edge["cause"] for edge in json.loads(capsys.readouterr().out)["edges"]] == ["b"]
