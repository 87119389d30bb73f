"""The search, against brute force, and each of its moves on a problem that is not solved without it."""

from dataclasses import replace
from functools import cache
from itertools import combinations, permutations

import numpy as np
import pytest

from continent import Continent, Splines
from continent.core.knowledge import Constraints
from continent.core.tuning import TUNING
from continent.data.panel import Panel
from continent.data.sample import Sample
from continent.model.parents import Account, Chooser, members
from continent.model.score import Score
from continent.model.table import Table
from continent.search import graph
from continent.search.neighbours import neighbours
from continent.search.order import Objective, Order, descend

pytestmark = pytest.mark.filterwarnings("ignore::continent.InputWarning")


def score_of(*columns):
    return Score(Table(Panel.of([Sample.of(np.column_stack(columns), 0, None)]), 24), Splines())


def tangle(seed, d, n=500):
    """A dense network whose noise grows with the signal, so that the rough score misjudges it."""
    rng = np.random.default_rng(seed)
    columns = rng.normal(size=(d, n))
    for effect in range(1, d):
        causes = rng.permutation(effect)[:2]
        signal = rng.uniform(1, 2, len(causes)) @ np.tanh(columns[causes])
        columns[effect] = signal + 0.4 * np.exp(0.3 * signal) * columns[effect]
        columns[effect] /= columns[effect].std()
    return columns


def linear(seed, d, n=1000):
    """Each effect has two parents."""
    rng = np.random.default_rng(seed)
    columns = rng.normal(size=(d, n))
    for effect in range(2, d):
        columns[effect] += rng.choice([-1, 1], 2) @ columns[rng.permutation(effect)[:2]]
        columns[effect] /= columns[effect].std()
    return columns


def bits_found(score):
    found = graph.find_graph(score, Constraints())
    return sum(score.bits(node, parents, False) for node, parents in found.parents.items())


@pytest.mark.parametrize("seed", range(4))
def test_no_graph_of_four_variables_is_better(seed):
    """Every order is tried with every set of parents. The search may miss the best by less than one edge's price."""
    score = score_of(*tangle(seed, 4))

    @cache
    def least(node, before):
        return min(score.bits(node, own, False) for k in range(4) for own in combinations(sorted(before), k))

    best = min(sum(least(j, frozenset(order[:k])) for k, j in enumerate(order)) for order in permutations(range(4)))
    assert bits_found(score) - best < score.edge_prices[0]


def test_moving_nodes_finds_the_best_of_all_orders(rng):
    wishes = np.triu(rng.random((6, 6)), 1)[np.ix_(*[rng.permutation(6)] * 2)]

    def best(node, before):
        return Account(-wishes[list(members(before)), node].sum())

    near = [63 ^ 1 << node for node in range(6)]
    assert descend(Order(list(range(6)), Objective(best, best, np.inf, near))).bits == pytest.approx(-wishes.sum())


def test_starts_and_kicks_leave_the_poor_orders_of_dense_linear_networks(monkeypatch):
    scores = [score_of(*linear(seed, 10)) for seed in range(6)]
    with_them = sum(map(bits_found, scores))
    monkeypatch.setattr(graph, "TUNING", replace(TUNING, restarted=0))
    assert with_them < sum(map(bits_found, scores)) - scores[0].edge_prices[0]


def test_a_turn_finds_what_no_move_of_one_node_can():
    """Node 0 would gain a little from 3. But 3 needs 2 before it, and 1 needs 0."""
    needs = {0: (3,), 1: (0,), 3: (2,)}

    def best(node, before):
        parents = tuple(j for j in needs.get(node, ()) if before >> j & 1)
        stand_in = (0,) if node == 3 and before & 1 else ()
        return Account(-(1 if node == 0 else 5) * len(parents), parents + stand_in)

    order = Order([0, 1, 2, 3], Objective(best, best, np.inf, [15 ^ 1 << node for node in range(4)]))
    assert [order.insertion(node) for node in range(4)] == [None] * 4
    assert descend(order).nodes == [2, 3, 0, 1]


def test_the_screen_spares_passes_over_the_rows_and_changes_nothing(make_stream, monkeypatch):
    columns = np.vstack(make_stream(d=8, rows=200).episodes).T

    def search():
        score = score_of(*columns)
        return graph.find_graph(score, Constraints()).parents, score._bits.cache_info().currsize

    screened, few = search()
    monkeypatch.setattr(graph, "TUNING", replace(TUNING, slack=np.inf))
    unscreened, many = search()
    assert screened == unscreened
    assert few < 0.8 * many


def test_the_noises_shape_orients_a_linear_chain(rng):
    """The rough score is Gaussian, so this takes the full score's second look at the order."""
    chain = rng.uniform(-1, 1, (3000, 5)).cumsum(axis=1)
    assert set(Continent().fit([chain]).graph_.edges) == {(0, 1), (1, 2), (2, 3), (3, 4)}


def test_a_parent_is_dropped_once_later_ones_explain_it(rng):
    a, b, blur, noise = rng.normal(size=(4, 3000))
    score = score_of(a, b, a + b + 0.5 * blur, a + b + noise)
    chooser = Chooser(score, Constraints(), neighbours(score, Constraints()))
    assert chooser.rough(3, 0b111).parents == (0, 1)


def test_among_many_variables_few_are_neighbours_and_no_edge_is_lost(rng):
    """The effects do not correlate with their causes."""
    causes = rng.uniform(-2, 2, (20, 500))
    columns = np.vstack([causes, causes**2 + rng.normal(0, 0.5, causes.shape)])
    assert np.mean([own.bit_count() for own in neighbours(score_of(*columns), Constraints())]) < 10
    assert set(Continent().fit([columns.T]).graph_.edges) == {(cause, cause + 20) for cause in range(20)}


@pytest.mark.parametrize(("mechanism", "noise"), [("osc", "gaussian"), ("poly", "uniform"), ("kinked", "student")])
def test_nonlinear_graphs_are_recovered(make_stream, mechanism, noise):
    wrong, true = [], 0
    for k in range(6):
        stream = make_stream(k, d=8, mechanism=mechanism, noise=noise, rows=300)
        edges = set(zip(*np.nonzero(stream.truth.overall)))
        wrong.append(len(set(Continent().fit(stream.episodes).graph_.edges) ^ edges))
        true += len(edges)
    assert sum(wrong) <= true / 10
    assert wrong[0] == 0 or noise == "student"  # heavy tails bring a stray edge in a fifth of the streams


@pytest.mark.parametrize("design", [{"selection": "hard"}, {"change": "interventions", "episodes": [3, 2]}], ids=str)
@pytest.mark.parametrize("mechanism", ["linear", "poly"])
def test_no_order_of_columns_or_episodes_and_no_unit_matters(make_stream, rng, mechanism, design):
    """Not even to the directions that are toss-ups."""
    episodes = make_stream(d=7, mechanism=mechanism, rows=200, **design).episodes
    columns, turns, units = rng.permutation(7), rng.permutation(len(episodes)), 10.0 ** rng.integers(-3, 9, 7)
    model, moved = Continent().fit(episodes), Continent().fit((episodes[k] * units)[:, columns] for k in turns)
    assert {(columns[i], columns[j]) for i, j in moved.graph_.edges} == set(model.graph_.edges)
    assert ((moved.changes_.to_numpy() > 0) == (model.changes_.to_numpy() > 0)[np.ix_(turns, columns)]).all()


def test_a_long_stream_of_two_contexts_is_pooled_and_keeps_its_labels(rng):
    def episode(slope):
        cause, noise = rng.uniform(-1, 1, (2, 100))
        return np.column_stack([cause, slope * cause + noise / 2])

    model = Continent(max_rows=2000).fit(episode(1 + k % 2) for k in range(200))
    assert model.labels_.tolist() == [0, 1] * 100
    assert len(model.stream_.algorithm.parts) <= 64
