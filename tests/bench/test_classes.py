"""Metrics for a method that returns a class, against brute force and against other libraries."""

from itertools import permutations

import gadjid
import numpy as np
import pytest

from continent_bench.answers import from_causal_learn, from_edges
from continent_bench.scoring import classes
from continent_bench.scoring.case import Case
from continent_bench.scoring.classes import cpdag, extension
from continent_bench.scoring.metrics import scores, sid
from continent_bench.settings import plugins

CHAIN = from_edges([(0, 1), (1, 2)], 3)
ROWS_TO_COLUMNS = {"edge_direction": "from row to column"}


def random_dags(rng, count, d=6):
    for density in rng.uniform(0.2, 0.9, count):
        order = rng.permutation(d)
        yield np.triu(rng.random((d, d)) < density, 1)[np.ix_(order, order)]


def colliders(dag):
    apart = ~(dag | dag.T) & ~np.eye(len(dag), dtype=bool)
    return (dag[:, None, :] & dag[None, :, :] & apart[:, :, None]).tobytes()


def members(dag):
    """Every DAG with its skeleton and its colliders."""
    ranks = np.array(list(permutations(range(len(dag)))))
    candidates = np.unique((dag | dag.T) & (ranks[:, :, None] < ranks[:, None, :]), axis=0)
    return [candidate for candidate in candidates if colliders(candidate) == colliders(dag)]


def gadjids_sid(truth, dag):
    return gadjid.sid(truth.astype(np.int8), dag.astype(np.int8), **ROWS_TO_COLUMNS)[1]


def metric(name, truth, graph):
    return plugins.load("metrics", name).score(Case(truth, graph))


def test_a_cpdag_is_the_union_of_its_members_and_extends_to_one(rng):
    for dag in random_dags(rng, 40):
        every = members(dag)
        assert np.array_equal(cpdag(dag), np.any(every, axis=0))
        assert any(np.array_equal(extension(cpdag(dag)), member) for member in every)


def test_a_cpdag_is_causal_learns(rng):
    from causallearn.graph.Dag import Dag
    from causallearn.graph.GraphNode import GraphNode
    from causallearn.utils.DAG2CPDAG import dag2cpdag

    for dag in random_dags(rng, 10, d=9):
        nodes = [GraphNode(f"X{j}") for j in range(9)]
        theirs = Dag(nodes)
        for cause, effect in np.argwhere(dag):
            theirs.add_directed_edge(nodes[cause], nodes[effect])
        assert np.array_equal(cpdag(dag), from_causal_learn(dag2cpdag(theirs).graph))


@pytest.mark.parametrize("both_ways", [False, True])
def test_a_cycle_of_four_stands_for_no_dag(both_ways):
    cycle = from_edges([(0, 1), (1, 2), (2, 3), (3, 0)], 4)
    graph = cycle | (cycle.T & both_ways)
    assert extension(graph) is None
    assert 0 < metric("parent_aid", np.triu(cycle), graph) <= 1
    assert 0 <= scores(np.triu(cycle), graph)["sid_norm"] <= 1


def test_the_sid_of_a_class_is_that_of_its_members(rng):
    for truth, dag in zip(random_dags(rng, 60), random_dags(rng, 60)):
        each = [gadjids_sid(truth, member) for member in members(dag)]
        assert sid(truth, cpdag(dag)) == pytest.approx((len(each), np.mean(each), min(each), max(each)))


def test_an_undirected_chain_is_never_lucky():
    # Its three members are the chain, the fork and the reversed chain, with 0, 3 and 6 of 6 interventions wrong.
    undirected = CHAIN | CHAIN.T
    assert scores(CHAIN, undirected)["sid_norm"] == 0.5
    assert (metric("sid_best", CHAIN, undirected), metric("sid_worst", CHAIN, undirected)) == (0, 1)


def test_a_class_that_is_too_large_to_go_through_is_sampled(rng, monkeypatch):
    truth, complete = next(random_dags(rng, 1, d=7)), ~np.eye(7, dtype=bool)
    exact = sid(truth, complete)
    monkeypatch.setattr(classes, "MOST_STEPS", 10)
    sampled = sid(truth[::-1, ::-1], complete)  # the same problem, but not one that is remembered
    assert (exact.members, sampled.members) == (5040, classes.SAMPLE)
    assert exact.least <= sampled.least < sampled.most <= exact.most
    assert sampled.mean == pytest.approx(exact.mean, rel=0.1)


def test_any_member_of_the_true_class_is_right_as_a_class():
    for graph in (CHAIN, CHAIN.T, CHAIN | CHAIN.T):
        assert (metric("skeleton_f1", CHAIN, graph), metric("cpdag_shd", CHAIN, graph)) == (1, 0)
    collider, one_edge = from_edges([(0, 1), (2, 1)], 3), from_edges([(1, 0)], 3)
    assert (metric("skeleton_f1", CHAIN, collider), metric("cpdag_shd", CHAIN, collider)) == (1, 2 / 3)
    assert (metric("skeleton_f1", CHAIN, one_edge), metric("cpdag_shd", CHAIN, one_edge)) == (2 / 3, 1 / 3)


@pytest.mark.parametrize("name", ["parent_aid", "ancestor_aid", "oset_aid"])
def test_an_adjustment_distance_is_gadjids_for_a_dag_and_for_a_class(rng, name):
    for truth, dag in zip(random_dags(rng, 20), random_dags(rng, 20)):
        for graph in (dag, cpdag(dag)):
            coded = np.where(graph & graph.T, 2, graph).astype(np.int8)
            expected, _ = getattr(gadjid, name)(truth.astype(np.int8), coded, **ROWS_TO_COLUMNS)
            assert metric(name, truth, graph) == expected


@pytest.mark.parametrize("name", ["parent_aid", "ancestor_aid", "oset_aid"])
def test_an_adjustment_distance_keeps_the_arrows_of_any_graph(rng, name):
    truth = from_edges([(0, 1), (0, 2), (1, 2), (2, 3), (4, 5)], 6)
    assert metric(name, truth, truth | from_edges([(5, 4)], 6)) == 2 / 30
    for first, second in zip(random_dags(rng, 200), random_dags(rng, 200)):
        assert 0 <= metric(name, truth, first | second) <= 1
