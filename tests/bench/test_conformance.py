"""Every registered method must pass these, a new one included."""

import runpy
from functools import cache

import numpy as np
import pytest

from continent_bench import registry
from continent_bench.harness import answers

pytestmark = pytest.mark.parametrize("name", registry.modules())
TRUTH = {(2, 0), (3, 0), (0, 1)}


@cache
def method(name):
    return runpy.run_path(str(registry.modules()[name]))["run"]


def episodes():
    """A collider and its child. Every family of methods can orient it: it is nonlinear, non-Gaussian and monotone."""
    a, b, c, e = np.random.default_rng(1).uniform(-1, 1, (4, 1500))
    middle = a + b + 0.3 * (a**3 + b**3) + 0.5 * c
    return np.split(np.column_stack([middle, middle + 0.03 * middle**3 + e, a, b]), 3)


def majority(name, stream):
    graphs = [set(map(tuple, edges)) for edges in answers(method(name), stream, [])[-1]["graphs"]]
    return {edge for edge in set().union(*graphs) if 2 * sum(edge in graph for graph in graphs) >= len(graphs)}


def test_edges_point_from_cause_to_effect(name):
    found = majority(name, episodes())
    assert found >= TRUTH
    assert not found & {(effect, cause) for cause, effect in TRUTH}


def test_edges_follow_their_columns(name):
    order = [1, 3, 0, 2]
    moved = majority(name, [rows[:, order] for rows in episodes()])
    assert {(order[i], order[j]) for i, j in moved} == majority(name, episodes())


def test_the_same_input_gives_the_same_valid_answers(name):
    assert answers(method(name), episodes(), []) == answers(method(name), episodes(), [])
