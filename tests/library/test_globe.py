from itertools import permutations

import networkx as nx
import numpy as np
import pytest

from continent.paper.globe import Globe
from continent.paper.greedy import greedy_search
from continent.paper.mars import MarsScore, integer_bits, number_bits


def test_universal_code_on_worked_examples():
    assert integer_bits(1) == pytest.approx(1.5186, abs=1e-4)
    assert integer_bits(16) == pytest.approx(1.5186 + 4 + 2 + 1, abs=1e-4)
    assert sum(2 ** -integer_bits(n) for n in range(1, 5000)) < 1
    assert number_bits(-1.2344) == pytest.approx(1 + integer_bits(1234) + integer_bits(4))


def test_gram_fit_equals_least_squares_on_the_rows(chain):
    rows = chain() * [3, 0.1, 50, 1] + 1000
    mechanism = MarsScore(rows, 12).mechanism(1, frozenset({0, 2}))
    residuals = rows[:, 1] - mechanism.mean(rows)
    assert residuals.mean() == pytest.approx(0, abs=1e-8)
    assert residuals.std() == pytest.approx(mechanism.noise.sd, rel=1e-6)
    for parent, curve in mechanism.mean.curves.items():  # the normal equations
        assert residuals @ curve(rows[:, parent]) == pytest.approx(0, abs=1e-6)


def test_a_root_costs_its_gaussian_code(rng):
    rows = rng.normal(5, 3, (400, 2))
    data_bits = 200 * np.log2(2 * np.pi * np.e * rows[:, 0].var())
    assert MarsScore(rows, 10).bits(0, frozenset()) == pytest.approx(data_bits + 2 * integer_bits(1))


def test_finds_a_chain_and_leaves_noise_alone(chain):
    assert Globe()(chain()).edges == [(0, 1), (2, 0)]


def test_extrapolates_tamely(chain):
    network = Globe()(chain())
    assert abs(network.mechanisms[0].mean(np.full((1, 4), 1e9))[0]) < 5


def test_search_stays_acyclic_under_any_score(rng):
    for _ in range(30):
        worth = dict(zip(permutations(range(6), 2), rng.normal(10, 30, 30)))
        parents = greedy_search(lambda j, chosen, worth=worth: -sum(worth[i, j] for i in chosen), range(6), 10)
        edges = [(i, j) for j in parents for i in parents[j]]
        assert nx.is_directed_acyclic_graph(nx.DiGraph(edges))
        assert edges and all(worth[edge] > 0 for edge in edges)
