"""The search's last step, prior knowledge, and when a direction is called firm."""

import numpy as np
import pandas as pd
import pytest

from continent import Continent

N = 1000


def answer(*episodes, **settings):
    """By edge."""
    model = Continent(**settings).fit(pd.DataFrame(episode) for episode in episodes)
    return {(edge.cause, edge.effect): edge for edge in model.answer_.edges}


def directions(found):
    return {pair: edge.direction for pair, edge in found.items()}


def tangle(seed, d=6, n=500):
    """A dense network whose noise grows with the signal, so that the quick score misjudges it."""
    rng = np.random.default_rng(seed)
    rows = rng.normal(size=(n, d))
    for effect in range(1, d):
        causes = rng.permutation(effect)[:2]
        signal = np.tanh(rows[:, causes]) @ rng.uniform(1, 2, len(causes))
        rows[:, effect] = signal + 0.4 * np.exp(0.5 * rows[:, causes[0]]) * rows[:, effect]
        rows[:, effect] /= rows[:, effect].std()
    return rows


@pytest.mark.parametrize("seed", range(4))
def test_no_nearby_graph_is_better(seed):
    """`direction_bits` is what the best graph that turns or drops the edge would lose."""
    assert min(edge.direction_bits for edge in answer(tangle(seed)).values()) > -0.1


def test_a_gaussian_collider_gains_no_edge_and_is_mostly_firm(rng):
    """Now and then, its parents show a trace of a tie by chance."""
    firm = []
    for _ in range(6):
        a, b, noise = rng.normal(size=(3, N))
        found = answer({"a": a, "sum": a + b + 0.3 * noise, "b": b})
        assert set(found) == {("a", "sum"), ("b", "sum")}
        firm += [edge.direction == "firm" for edge in found.values()]
    assert np.mean(firm) > 0.6


def test_a_collider_is_not_firm_if_its_parents_have_a_tie_that_is_too_weak_for_an_edge(rng):
    """With that edge, every direction would fit alike."""
    a, b, noise = rng.normal(size=(3, 10 * N))
    b += 0.08 * a
    found = answer({"a": a, "sum": a + b + noise, "b": b})
    assert directions(found) == {("a", "sum"): "toss-up", ("b", "sum"): "toss-up"}


@pytest.mark.parametrize(
    "knowledge",
    [{"forbidden": [("effect", "cause")]}, {"required": [("cause", "effect")]}, {"tiers": [["cause"], ["effect"]]}],
    ids=lambda knowledge: next(iter(knowledge)),
)
def test_knowledge_turns_an_edge_that_the_data_gets_wrong(rng, knowledge):
    """The rows are made to look as if the effect came first."""
    effect = rng.uniform(-2, 2, N)
    table = {"cause": effect + effect**3 + rng.uniform(-1, 1, N), "effect": effect}
    assert set(answer(table)) == {("effect", "cause")}
    assert directions(answer(table, **knowledge)) == {("cause", "effect"): "given"}


@pytest.mark.parametrize("seed", range(3))
def test_right_knowledge_never_hurts(seed):
    rng = np.random.default_rng(seed)
    a, b, c, d, e = rng.normal(size=(5, N))
    b += a
    c += a
    d += b + c
    e += d
    table = {"e": e, "c": c, "a": a, "d": d, "b": b}
    truth = {("a", "b"), ("a", "c"), ("b", "d"), ("c", "d"), ("d", "e")}
    mistakes = len(set(answer(table)) ^ truth)
    for knowledge in ({"forbidden": [("b", "a")]}, {"forbidden": [("e", "d")]}, {"required": [("a", "c")]}):
        assert len(set(answer(table, **knowledge)) ^ truth) <= mistakes
    assert set(answer(table, tiers=[["a"], ["b", "c"], ["d"], ["e"]])) == truth


def test_a_plain_mechanism_is_firm_on_a_small_margin(rng):
    """Its cause has the longer tails, so nothing else speaks for it."""
    cause = rng.normal(size=3 * N)
    [(pair, edge)] = answer({"cause": cause, "effect": 0.2 * cause + rng.uniform(-1, 1, 3 * N)}).items()
    assert (pair, edge.direction, edge.doubts) == (("cause", "effect"), "firm", [])
    assert edge.direction_bits < 0.2 * 3 * N


def test_a_direction_that_the_data_leaves_open_is_not_firm(rng):
    chain = rng.normal(size=(5 * N, 3)).cumsum(axis=1)
    assert list(directions(answer(*np.split(chain, 2))).values()) == ["toss-up"] * 2


@pytest.mark.parametrize("parents", [1, 2])
def test_many_bits_do_not_make_firm_what_is_not_plain_and_wins_by_little_in_each_row(rng, parents):
    causes, noise = rng.normal(size=(5 * N, parents)), rng.normal(size=5 * N)
    effect = 0.4 * causes.sum(axis=1) + np.exp(0.25 * causes[:, 0]) * noise
    edge = answer(np.column_stack([causes, effect]))[0, parents]
    assert edge.direction_bits > 50
    assert (edge.direction, edge.doubts) == ("toss-up", [])


def test_a_mechanism_that_fits_poorly_is_in_doubt(rng):
    """The noise has one hump at one end of the cause's range, and two at the other."""
    cause = rng.uniform(-2, 2, 2 * N)
    noise = np.where(cause > 0, rng.choice([-1, 1], 2 * N) + rng.normal(0, 0.1, 2 * N), rng.laplace(0, 0.8, 2 * N))
    edge = answer({"cause": cause, "effect": 2 * cause**2 + noise})["cause", "effect"]
    assert (edge.direction, edge.doubts) == ("toss-up", ["poor fit"])


def test_a_direction_on_which_episodes_disagree_is_in_doubt(rng):
    def draw(cause, effect):
        values = rng.uniform(-1, 1, 500)
        return {cause: values, effect: 0.8 * values + 0.6 * rng.uniform(-1, 1, 500)}

    [edge] = answer(*(draw(*order) for order in ["ab", "ab", "ba", "ab", "ba", "ab", "ab"])).values()
    assert edge.direction == "toss-up"
    assert "episodes disagree" in edge.doubts


@pytest.mark.parametrize("is_hidden", [True, False])
def test_two_effects_of_something_hidden_are_told_from_cause_and_effect(rng, is_hidden):
    """Both gauges follow the light. The second follows the first too, or else only the flicker that they share."""
    light, flicker = rng.uniform(-2, 2, 2 * N), rng.uniform(-1, 1, 2 * N)
    first = light**2 + flicker
    second = 2 * np.sin(2 * light) + (3 * flicker**2 if is_hidden else (first - 1.5) ** 2)
    edge = answer({"light": light, "first": first, "second": second + rng.normal(0, 0.3, 2 * N)})["first", "second"]
    assert ("hidden cause" in edge.doubts) == is_hidden
    assert edge.direction == ("toss-up" if is_hidden else "firm")


def test_a_mechanism_that_is_not_plain_is_firm_if_it_wins_by_much_in_each_row(rng):
    (a, b), noise = rng.uniform(-2, 2, (2, N)), rng.normal(size=N)
    found = answer({"a": a, "b": b, "effect": 2 * np.sin(2 * a) + b**2 + 0.2 * np.exp(0.4 * a) * noise})
    assert directions(found) == {("a", "effect"): "firm", ("b", "effect"): "firm"}


def test_a_pair_that_is_not_plain_is_firm_if_its_cause_is_the_more_even(rng):
    cause, noise = rng.uniform(-2, 2, N), rng.normal(size=N)
    found = answer({"cause": cause, "effect": np.exp(cause + 0.4 * noise)})
    assert directions(found) == {("cause", "effect"): "firm"}


def test_where_the_bits_say_little_the_cause_is_what_fills_its_range_more_evenly(rng):
    """Under a monotone map, this is a line with Gaussian noise, which can be read either way."""
    for _ in range(5):
        cause, noise = rng.normal(size=(2, 500))
        assert set(answer({"effect": np.exp(cause + 0.7 * noise), "cause": cause})) == {("cause", "effect")}


def test_where_the_rich_forms_fit_both_ways_the_plain_curves_decide(rng):
    """The effect levels off at both ends, so it fills its range more evenly than its cause does."""
    right = 0
    for _ in range(8):
        cause = rng.normal(size=250)
        mean = 1 / (1 + np.exp(-3 * cause))
        effect = mean + 0.03 * (0.5 + mean) * rng.exponential(size=250)
        right += set(answer({"cause": cause, "effect": effect})) == {("cause", "effect")}
    assert right >= 6


def linear_network(seed, d):
    """Its rows, and its edges without their directions. Each effect has two parents."""
    rng = np.random.default_rng(seed)
    rows, links = rng.normal(size=(N, d)), set()
    for effect in range(2, d):
        causes = rng.permutation(effect)[:2]
        rows[:, effect] += rows[:, causes] @ rng.choice([-1, 1], 2)
        rows[:, effect] /= rows[:, effect].std()
        links |= {frozenset([cause, effect]) for cause in causes.tolist()}
    return rows, links


def test_restarts_leave_the_poor_orders_of_dense_linear_networks():
    """On each of these, the search from a single start ends with a wrong edge or two."""
    networks = [linear_network(seed, d=8) for seed in (1, 2, 5, 8)]
    mistakes = [links ^ set(map(frozenset, Continent().fit([rows]).graph_.edges)) for rows, links in networks]
    assert sum(map(len, mistakes)) <= 2


def test_edges_are_found_among_many_variables(rng):
    """So many are searched only among their neighbours. The effects do not correlate with their causes."""
    causes = rng.uniform(-2, 2, (500, 20))
    rows = np.hstack([causes, causes**2 + rng.normal(0, 0.5, causes.shape)])
    assert set(Continent().fit([rows]).graph_.edges) == {(cause, cause + 20) for cause in range(20)}
