"""Prior knowledge, and when a direction is called firm."""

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


def test_a_gaussian_collider_gains_no_edge_and_is_mostly_firm(rng):
    """Now and then, its parents show a trace of a tie by chance."""
    firm = []
    for _ in range(6):
        a, b, noise = rng.normal(size=(3, N))
        found = answer({"a": a, "sum": a + b + 0.3 * noise, "b": b})
        assert set(found) == {("a", "sum"), ("b", "sum")}
        firm += [edge.direction == "firm" for edge in found.values()]
    assert np.mean(firm) > 0.6


def test_a_collider_is_not_firm_if_its_parents_have_a_weak_tie(rng):
    """With that edge, every direction fits alike."""
    a, b, noise = rng.normal(size=(3, 10 * N))
    b += 0.1 * a
    found = answer({"a": a, "sum": a + b + noise, "b": b})
    assert list(directions(found).values()) == ["toss-up"] * len(found) != []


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

    def mistakes(edges):
        """No rows could tell which way the edges of a run."""
        return len({tuple(sorted(edge)) if "a" in edge else edge for edge in edges} ^ truth)

    without = mistakes(answer(table))
    for knowledge in ({"forbidden": [("b", "a")]}, {"forbidden": [("e", "d")]}, {"required": [("a", "c")]}):
        assert mistakes(answer(table, **knowledge)) <= without
    assert set(answer(table, tiers=[["a"], ["b", "c"], ["d"], ["e"]])) == truth


def test_between_two_variables_alone_the_shape_of_the_noise_orients_an_edge_but_does_not_make_it_firm(rng):
    cause = rng.normal(size=3 * N)
    [(pair, edge)] = answer({"cause": cause, "effect": cause + rng.uniform(-1, 1, 3 * N)}).items()
    assert (pair, edge.direction, edge.doubts) == (("cause", "effect"), "toss-up", [])
    assert edge.direction_bits > 100


def test_a_hidden_switch_makes_no_firm_edge(rng):
    """Half of the requests wait for the database. The wrong direction describes that far better."""
    database = rng.normal(200, 40, 2 * N)
    request = rng.normal(20, 5, 2 * N) + database * (rng.random(2 * N) < 0.5)
    assert set(directions(answer({"database": database, "request": request})).values()) == {"toss-up"}


def test_rounded_shares_of_a_whole_have_mostly_toss_ups(rng):
    found = [answer((100 * rng.dirichlet([8, 3, 1], 1500)).round()) for _ in range(4)]
    assert np.median([edge.probability for own in found for edge in own.values()]) < 0.85


def test_a_direction_that_the_data_leaves_open_is_not_firm(rng):
    chain = rng.normal(size=(5 * N, 3)).cumsum(axis=1)
    assert list(directions(answer(*np.split(chain, 2))).values()) == ["toss-up"] * 2


@pytest.mark.parametrize("parents", [1, 2])
def test_many_bits_do_not_make_firm_what_another_form_of_the_noise_would_turn(rng, parents):
    def edge():
        causes, noise = rng.normal(size=(5 * N, parents)), rng.normal(size=5 * N)
        effect = 0.4 * causes.sum(axis=1) + np.exp(0.25 * causes[:, 0]) * noise
        found = answer(np.column_stack([causes, effect]))
        return found.get((0, parents)) or found[parents, 0]

    edges = [edge() for _ in range(5)]
    assert parents > 1 or all(own.direction_bits > 50 for own in edges)
    assert sum(own.direction == "toss-up" for own in edges) >= 4


def test_a_mechanism_that_fits_poorly_is_in_doubt(rng):
    """The noise has one hump at one end of the cause's range, and two at the other."""
    cause = rng.uniform(-2, 2, 2 * N)
    noise = np.where(cause > 0, rng.choice([-1, 1], 2 * N) + rng.normal(0, 0.1, 2 * N), rng.laplace(0, 0.8, 2 * N))
    edge = answer({"cause": cause, "effect": cause**2 / 2 + noise})["cause", "effect"]
    assert (edge.direction, edge.doubts) == ("toss-up", ["poor fit"])


def test_a_direction_on_which_episodes_disagree_is_in_doubt(rng):
    def draw(cause, effect):
        values = rng.uniform(-1, 1, 500)
        return {cause: values, effect: 0.8 * values + 0.6 * rng.uniform(-1, 1, 500)}

    orders = ["ab", "ab", "ba", "ab", "ba", "ab", "ab"]
    edges = [edge for _ in range(12) for edge in answer(*(draw(*order) for order in orders)).values()]
    assert [edge.direction for edge in edges] == ["toss-up"] * 12
    assert sum("episodes disagree" in edge.doubts for edge in edges) >= 3


@pytest.mark.parametrize("is_hidden", [True, False])
def test_two_effects_of_something_hidden_are_told_from_cause_and_effect(rng, is_hidden):
    """Both gauges follow the light. The second follows the first too, or else only the flicker that they share."""
    light, flicker = rng.uniform(-2, 2, 2 * N), rng.uniform(-1, 1, 2 * N)
    first = light**2 + flicker
    second = 2 * np.sin(2 * light) + (3 * flicker**2 if is_hidden else (first - 1.5) ** 2)
    found = answer({"light": light, "first": first, "second": second + rng.normal(0, 0.3, 2 * N)})
    edge = found.get(("first", "second")) or found.get(("second", "first"))
    if is_hidden:
        assert edge is None or (edge.direction, "hidden cause" in edge.doubts) == ("toss-up", True)
    else:
        assert (edge.direction, edge.doubts) == ("firm", [])


def test_a_mechanism_whose_noise_grows_with_its_mean_is_firm(rng):
    (a, b), noise = rng.uniform(-2, 2, (2, N)), rng.normal(size=N)
    mean = 2 * np.sin(2 * a) + b**2
    found = answer({"a": a, "b": b, "effect": mean + 0.2 * np.exp(0.2 * mean) * noise})
    assert directions(found) == {("a", "effect"): "firm", ("b", "effect"): "firm"}


def test_a_mechanism_that_adds_up_in_logarithms_is_firm(rng):
    cause, noise = rng.uniform(-2, 2, N), rng.normal(size=N)
    found = answer({"cause": cause, "effect": np.exp(cause**2 + 0.4 * noise)})
    assert directions(found) == {("cause", "effect"): "firm"}


def test_a_lead_that_rests_on_a_few_rows_is_not_firm(rng):
    """A few of the effect's values are far out, and nothing else tells the two ways apart."""
    cause, noise = rng.normal(size=(2, N))
    noise[:4] = [6, -6, 7, -7]
    [edge] = answer({"cause": cause, "effect": cause + noise}).values()
    assert edge.direction_bits > 10
    assert (edge.cause, edge.direction, edge.doubts) == ("cause", "toss-up", [])
