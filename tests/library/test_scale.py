"""The parts of the default that keep large inputs quick must not change what is found."""

import networkx as nx
import numpy as np
import pytest

from continent import Continent, InputError
from continent.core.work import watched_by
from continent.data.wild import wild
from continent.search.rivals import Rivals


def tree(rng, parents, n=400):
    """Each variable but the first is a bent function of its one parent."""
    rows = rng.uniform(-1, 1, (n, len(parents) + 1))
    for child, parent in enumerate(parents, 1):
        rows[:, child] = np.sin(3 * rows[:, parent]) + 0.5 * rows[:, child]
    return rows


def random_parents(rng, d):
    return [int(rng.integers(child)) for child in range(1, d)]


def test_the_answer_is_the_same_on_any_number_of_cores(rng):
    parents = random_parents(rng, 6)
    episodes = [tree(rng, parents) + k * np.eye(6)[5] for k in (0, 1, 0)]
    one, three = (Continent(n_jobs=jobs).fit(episodes).answer_ for jobs in (1, 3))
    assert one == three
    assert len(one.contexts) == 2


@pytest.mark.parametrize("jobs", [0, -2, 1.5, "2"])
def test_a_bad_number_of_cores_is_refused(rng, jobs):
    with pytest.raises(InputError, match="n_jobs"):
        Continent(n_jobs=jobs).fit([tree(rng, [0])])


def test_the_search_tells_a_watcher_of_its_steps(rng):
    seen = set()

    def watcher(steps, doing, count):
        seen.add(doing)
        return steps

    with watched_by(watcher):
        assert Continent().fit([tree(rng, [0, 1])]).graph_.edges
    assert {"Ordering the variables", "Pruning"} <= seen


def test_many_episodes_are_sorted_into_their_networks(rng):
    """There are more of them than are compared pair by pair."""
    orders = [np.arange(6), np.array([3, 5, 0, 4, 1, 2]), np.array([4, 2, 5, 1, 3, 0])]
    episodes = [tree(rng, [0, 0, 1, 1, 2], 200)[:, orders[k % 3]] for k in range(45)]
    assert Continent().fit(episodes).labels_.tolist() == [0, 1, 2] * 15


def test_another_network_is_seen_among_more_variables_than_rows_could_fit(rng):
    first, second = random_parents(rng, 60), random_parents(rng, 60)
    episodes = [tree(rng, first, 100), tree(rng, first, 100), tree(rng, second, 100)[:, ::-1]]
    assert [episode.reason.account for episode in Continent().fit(episodes).answer_.episodes][2] == "network"


def test_the_reversible_edges_are_those_that_some_equivalent_graph_turns(rng):
    def colliders(graph):
        pairs = ((a, b, c) for c in graph for a in graph.pred[c] for b in graph.pred[c] if a < b)
        return {(a, b, c) for a, b, c in pairs if b not in nx.all_neighbors(graph, a)}

    for _ in range(20):
        graph = nx.DiGraph(np.argwhere(np.triu(rng.random((5, 5)) < 0.5, 1)).tolist())
        turned = set()
        for order in nx.all_topological_sorts(nx.create_empty_copy(graph)):
            other = nx.DiGraph([sorted(edge, key=order.index) for edge in graph.edges])
            if colliders(other) == colliders(graph):
                turned |= set(graph.edges) - set(other.edges)
        assert set(Rivals(graph).reversible.edges) == turned


def test_a_value_ten_deviations_out_is_wild_under_light_tails_only(rng):
    light, heavy = rng.normal(size=(40, 500)), rng.lognormal(size=(40, 500))
    light[:, 7] = 10
    heavy[:, 7] = heavy.mean() + 10 * heavy.std()
    assert sum(np.flatnonzero(wild(column)).tolist() == [7] for column in light) >= 26
    assert sum(wild(column).any() for column in heavy) <= 3
