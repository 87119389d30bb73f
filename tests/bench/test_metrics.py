from itertools import product

import gadjid
import networkx as nx
import numpy as np
import pytest

from continent_bench.answers import from_edges
from continent_bench.scoring.metrics import consistent_extension, f1, same_partition, scores, shd, sid
from continent_bench.scoring.rows import score_run

CHAIN = from_edges([(0, 1), (1, 2)], 3)


def random_dag(rng, d=6):
    order = rng.permutation(d)
    return np.triu(rng.random((d, d)) < 0.4, 1)[np.ix_(order, order)]


def test_worked_example(rng):
    guess = from_edges([(0, 1), (1, 0), (2, 1)], 3)  # one undirected edge and one reversal
    assert shd(CHAIN, guess) == 2
    assert f1(CHAIN, guess) == pytest.approx(2 * 1 / (2 + 3))
    assert scores(CHAIN, CHAIN) == {"shd_norm": 0, "sid_norm": 0, "f1": 1}
    assert scores(CHAIN, CHAIN.T) == {"shd_norm": pytest.approx(2 / 3), "sid_norm": 1, "f1": 0}


def test_agrees_with_gadjid_on_dags(rng):
    for _ in range(100):
        truth, guess = random_dag(rng), random_dag(rng)
        pair = truth.astype(np.int8), guess.astype(np.int8)
        assert sid(truth, guess, rng) == gadjid.sid(*pair, edge_direction="from row to column")[1]
        assert shd(truth, guess) == gadjid.shd(*pair)[1]


def test_sid_of_a_cycle(rng):
    # Only node 0 has a wrong parent: adjusting for its descendant 2 spoils its effects on 1 and on 2.
    assert sid(CHAIN, from_edges([(0, 1), (1, 2), (2, 0)], 3), rng) == 2


def colliders(graph):
    directed, adjacent = graph & ~graph.T, graph | graph.T
    triples = product(range(len(graph)), repeat=3)
    return {(a, b, c) for a, b, c in triples if a < b and directed[a, c] and directed[b, c] and not adjacent[a, b]}


def test_extension_is_a_dag_with_the_same_colliders(rng):
    for _ in range(50):
        dag = random_dag(rng)
        fixed = from_edges([(parent, c) for a, b, c in colliders(dag) for parent in (a, b)], 6)
        extension = consistent_extension(dag | (dag & ~fixed).T, rng)
        assert nx.is_directed_acyclic_graph(nx.DiGraph(extension))
        assert ((extension | extension.T) == (dag | dag.T)).all()
        assert colliders(extension) == colliders(dag)


def test_partitions_ignore_names():
    assert same_partition([0, 0, 1], [5, 5, 2])
    assert not same_partition([0, 0, 1], [0, 1, 1])
    assert not same_partition([0, 0, 0], [0, 1, 1])


def test_union_and_majority_come_from_the_same_graphs():
    truth = {"run": {"d": 3}, "graphs": [[[0, 1]]], "overall": [[0, 1]], "labels": [0] * 4}
    answer = {"graphs": [[[0, 1]], [[0, 1]], [[1, 2]], []], "episode": 4, "vote": True, "labels": None}
    rows, steps = score_run({"status": "ok", "seconds": 1, "answers": [answer]}, truth)
    assert {row["aggregate"]: row["f1"] for row in rows} == {"union": pytest.approx(2 / 3), "majority": 1}
    assert [row["episode"] for row in steps] == [4, 4]
