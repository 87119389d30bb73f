"""One network for all episodes: what changed where, on small systems whose truth is known."""

import numpy as np
import pandas as pd
import pytest
from scipy.signal import lfilter

from continent import Continent, InputError, Splines

pytestmark = pytest.mark.filterwarnings("ignore::continent.InputWarning")

OVEN = {("heat", "crust"), ("water", "crust"), ("crust", "price")}


@pytest.fixture
def oven(rng):
    """Draws an episode of `OVEN`. The keywords change the mechanism of the crust, or shift one of the others."""

    def draw(n=300, offset=0.0, gain=1.0, scale=1.0, by_water=np.sin, held=None, hotter=0.0, dearer=0.0):
        heat, water = rng.uniform(-2, 2, n) + hotter, rng.uniform(-2, 2, n)
        crust = offset + gain * (heat + 0.4 * heat**2 + by_water(water)) + scale * rng.normal(0, 0.4, n)
        if held is not None:
            crust = np.full(n, held)
        price = 2 * np.tanh(crust / 2) + dearer + rng.normal(0, 0.3, n)
        return pd.DataFrame({"heat": heat, "water": water, "crust": crust, "price": price})

    return draw


def edges(model):
    return set(model.graph_.edges)


def changed(model):
    """The columns of the change map that are not all usual."""
    return {name: numbers.tolist() for name, numbers in model.changes_.items() if numbers.any()}


def kinds(model):
    return [(change.variable, change.kind) for change in model.answer_.changes]


def reasons(model):
    return [episode.reason for episode in model.answer_.episodes]


def remembering(rng, n, rho):
    """Standard normal noise, of which each row keeps the share `rho`."""
    new = rng.normal(size=n) * np.sqrt(1 - rho**2)
    new[0] = rng.normal()
    return lfilter([1], [1, -rho], new)


def test_the_change_map_has_a_row_for_each_episode_and_a_column_for_each_variable(oven):
    model = Continent().fit({"May": oven(), "June": oven(), "July": oven()})
    months = pd.Index(["May", "June", "July"], name="episode")
    pd.testing.assert_frame_equal(model.changes_, pd.DataFrame(0, months, ["heat", "water", "crust", "price"]))
    assert edges(model) == OVEN
    assert [reason.account for reason in reasons(model)] == ["usual"] * 3


DEPARTURES = {
    "offset": {"offset": 1.0},
    "gain": {"gain": 0.5},
    "scale": {"scale": 2.5},
    "curve": {"by_water": lambda water: np.sin(water) + 0.4 * np.cos(2.5 * water)},
}


@pytest.mark.parametrize("kind", DEPARTURES)
def test_a_departure_is_found_in_its_place_and_named(oven, kind):
    model = Continent().fit([oven(), oven(), oven(**DEPARTURES[kind]), oven()])
    assert edges(model) == OVEN
    assert changed(model) == {"crust": [0, 0, 1, 0]}
    assert kinds(model) == [("crust", kind)]
    assert model.labels_.tolist() == [0, 0, 1, 0]


@pytest.mark.parametrize(
    "departure",
    [{"offset": 1.5}, {"gain": 0.2}, {"scale": 2.5}],
    ids=lambda departure: next(iter(departure)),
)
def test_a_departure_orients_a_linear_gaussian_chain(rng, departure):
    """In any one episode, three graphs fit alike. Only the right one needs a single mechanism to change."""

    def draw(offset=0.0, gain=1.0, scale=1.0):
        first, second, third = rng.normal(size=(3, 300))
        middle = offset + gain * first + scale * second
        return np.column_stack([first, middle, middle + third])

    gaussian = Splines(shaped=False, scaled=False)  # or the shape of the pooled noise would give the direction away
    model = Continent(gaussian).fit([draw(), draw(**departure), draw(), draw(**departure), draw()])
    assert edges(model) == {(0, 1), (1, 2)}
    assert model.edges_.direction_bits.min() > 20
    assert changed(model) == {1: [0, 1, 0, 1, 0]}


def test_a_curve_that_is_far_from_the_usual_one_is_not_taken_for_noise(oven):
    model = Continent().fit([oven(), oven(), oven(by_water=lambda water: np.sin(water) + np.cos(2.5 * water)), oven()])
    assert kinds(model) == [("crust", "curve")]


def test_a_parent_whose_curve_is_new_in_every_episode_is_found(oven):
    """Its effects cancel in the pooled rows."""
    curves = [np.sin, lambda water: -np.sin(water), np.cos, lambda water: -np.cos(water)]
    model = Continent().fit(oven(by_water=curve) for curve in curves)
    assert edges(model) == OVEN
    assert list(changed(model)) == ["crust"]
    assert model.labels_.tolist() == [0, 1, 2, 3]


def test_episodes_with_the_same_departure_are_a_group(oven):
    model = Continent().fit(oven(offset=offset) for offset in (1, 0, -1, 0, 1, 0, -1))
    assert changed(model) == {"crust": [1, 0, 2, 0, 1, 0, 2]}
    assert [context.episodes for context in model.contexts_] == [[0, 4], [1, 3, 5], [2, 6]]


def test_each_variable_has_groups_of_its_own(oven):
    model = Continent().fit([oven(), oven(offset=1), oven(offset=1, dearer=1), oven(dearer=1), oven()])
    assert changed(model) == {"crust": [0, 1, 1, 0, 0], "price": [0, 0, 1, 1, 0]}
    assert model.labels_.tolist() == [0, 1, 2, 3, 0]


def test_a_root_that_moves_is_in_the_change_map_and_makes_no_context(oven):
    model = Continent().fit([oven(), oven(), oven(hotter=1), oven()])
    assert changed(model) == {"heat": [0, 0, 1, 0]}
    assert model.labels_.tolist() == [0, 0, 0, 0]


def test_a_context_lacks_the_edge_that_is_cut_there(oven):
    model = Continent().fit([oven(), oven(), oven(by_water=np.zeros_like)])
    assert [set(context.graph.edges) for context in model.contexts_] == [OVEN, OVEN - {("water", "crust")}]
    assert edges(model) == OVEN


def test_hard_interventions_are_grouped_by_their_values(oven):
    model = Continent().fit([oven(), oven(held=1.0), oven(), oven(held=-1.0), oven(held=1.0)])
    assert changed(model) == {"crust": [0, 1, 0, 2, 1]}
    assert kinds(model) == [("crust", "constant")] * 2
    assert edges(model) == OVEN
    assert all(effect != "crust" for context in model.contexts_[1:] for _, effect in context.graph.edges)


def slices(table, key, count):
    """The rows by ranges of a key, each range in the order in which its rows were drawn."""
    return [part for _, part in table.groupby(pd.qcut(key, count, labels=False))]


def test_selection_on_an_effect_is_no_change(oven):
    table = oven(1500)
    model = Continent().fit(slices(table, table.crust, 5))
    assert edges(model) == OVEN
    assert changed(model) == {}
    for reason in reasons(model):
        assert (reason.account, reason.selected_on) == ("selection", ["crust"])
        assert reason.selection_bits > 0


def test_one_selected_episode_among_fair_ones_is_no_change(oven):
    model = Continent().fit([oven(), oven(), oven(), oven(), oven(600).query("crust > 0.5")])
    assert changed(model) == {}
    assert reasons(model)[-1].selected_on == ["crust"]


def test_each_episode_may_be_selected_on_another_variable(oven):
    selected = [oven(600).query(rule) for rule in ("crust > 0.5", "crust < 0.5", "price > 0.5", "price < 0.5")]
    model = Continent().fit([*selected, oven(), oven()])
    assert edges(model) == OVEN
    assert changed(model) == {}
    assert [reason.selected_on for reason in reasons(model)] == [["crust"], ["crust"], ["price"], ["price"], [], []]


def test_selection_on_a_score_makes_no_edge_between_its_parts(oven):
    table = oven(1500)
    model = Continent().fit(slices(table, table.water - table.price, 5))
    assert edges(model) == OVEN
    assert changed(model) == {}
    assert [reason.selected_on for reason in reasons(model)] == [["water", "price"]] * 5


def test_a_change_is_found_in_a_selected_episode(oven):
    first, second = oven(1200), oven(1200)
    episodes = [*slices(first, first.crust, 3), *slices(second, second.crust, 3)]
    episodes[1] = episodes[1].eval("price = price + 0.7")
    model = Continent().fit(episodes)
    assert edges(model) == OVEN
    assert changed(model) == {"price": [0, 1, 0, 0, 0, 0]}
    assert reasons(model)[1].account == "selection and changes"


def test_another_network_gets_a_graph_of_its_own(rng):
    def draw(order):
        columns = [rng.uniform(-2, 2, 400)]
        for _ in order[1:]:
            columns.append(2 * np.sin(1.5 * columns[-1]) + rng.uniform(-0.6, 0.6, 400))
        return pd.DataFrame(dict(zip(order, columns)))

    model = Continent().fit(map(draw, ["abcd", "cadb", "abcd", "cadb", "abcd"]))
    assert model.labels_.tolist() == [0, 1, 0, 1, 0]
    assert [{cause + effect for cause, effect in context.graph.edges} for context in model.contexts_] == [
        {"ab", "bc", "cd"},
        {"ca", "ad", "db"},
    ]
    assert [reason.account for reason in reasons(model)] == ["usual", "network", "usual", "network", "usual"]
    assert {kind for _, kind in kinds(model)} == {"parents"}


def test_noise_that_remembers_hides_no_edge_and_shows_no_change(rng):
    """The cause is faint beside the slow noise, and plain beside what is new in each row."""

    def draw():
        cause = rng.uniform(-2, 2, 300)
        return np.column_stack([cause, 0.05 * cause**2 + remembering(rng, 300, 0.99), remembering(rng, 300, 0.9)])

    model = Continent().fit(draw() for _ in range(5))
    assert edges(model) == {(0, 1)}
    assert changed(model) == {}


@pytest.mark.parametrize("episodes", [1, 4])
def test_unrelated_random_walks_get_no_edges(rng, episodes):
    walks = rng.normal(size=(1200, 4)).cumsum(axis=0)
    assert edges(Continent().fit(np.split(walks, episodes))) == set()


@pytest.mark.xfail(reason="it is right on half of such tables: the days' levels pass for changes, or hide the true one")
def test_a_change_must_stand_out_from_the_blocks_inside_the_episodes(rng):
    """Each day has a level of its own, under noise that hides it from a memory of one row."""

    def draw(offset=0.0, days=8, hours=120):
        cause = rng.uniform(-2, 2, days * hours)
        by_day = np.repeat(rng.normal(0, 0.6, days), hours)
        return np.column_stack([cause, cause**2 + offset + by_day + rng.normal(size=days * hours)])

    models = [Continent().fit([*(draw() for _ in range(7)), draw(offset=3)]) for _ in range(5)]
    assert sum(changed(model) == {1: [0, 0, 0, 0, 0, 0, 0, 1]} for model in models) >= 4


def test_rows_that_were_sorted_are_no_time_series(oven):
    model = Continent().fit(oven(offset=offset).sort_values("price") for offset in (0, 0, 1))
    assert edges(model) == OVEN
    assert changed(model) == {"crust": [0, 0, 1]}


def test_sensitivity_sets_how_small_a_change_is_reported(oven, rng):
    """The episodes have nearly the same noise, so they differ in nothing else."""
    table = oven()
    episodes = [table.assign(price=table.price + offset) for offset in (0, 0, 0.06, 0, -0.3, 0)]
    episodes = [own.sample(frac=1, random_state=rng) + rng.normal(0, 1e-3, own.shape) for own in episodes]

    def departed(sensitivity):
        return np.flatnonzero(Continent(sensitivity=sensitivity).fit(episodes).changes_.price).tolist()

    assert [departed(0.05), departed(1), departed(5)] == [[], [4], [2, 4]]


@pytest.mark.parametrize("value", [0, -1, 1000, "high", None, float("nan")])
def test_a_bad_sensitivity_is_named(oven, value):
    with pytest.raises(InputError, match=r"^sensitivity: expected"):
        Continent(sensitivity=value).fit([oven()])


class TestAssign:
    @pytest.fixture
    def model(self, oven):
        return Continent().fit([oven(), oven(), oven(offset=1.5), oven()])

    def test_an_episode_fits_its_own_context_and_leaves_the_model_as_it_was(self, model, oven):
        before = model.answer_
        for context, episode in enumerate([oven(), oven(offset=1.5)]):
            found = model.assign(episode)
            assert (found.verdict, found.context, found.differs) == ("fits", context, [])
            assert np.argmin(found.bits) == context == model.predict(episode)
        assert model.answer_ == before

    def test_an_episode_that_differs_is_told_where_and_from_which_context(self, model, oven):
        found = model.assign(oven(offset=1.5, dearer=0.5))
        assert (found.verdict, found.context, found.nearest, found.differs) == ("differs", None, 1, ["price"])

    def test_a_moved_root_still_fits(self, model, oven):
        found = model.assign(oven(hotter=1))
        assert (found.verdict, found.context, found.shifted) == ("fits", 0, ["heat"])

    @pytest.mark.parametrize("key", ["crust", "price"])
    def test_a_selected_episode_still_fits(self, model, oven, key):
        found = [model.assign(oven(600).query(f"{key} > 0.5")) for _ in range(5)]
        assert sum((own.verdict, own.context, own.shifted) == ("fits", 0, [key]) for own in found) >= 4

    @pytest.mark.parametrize("rows", [3, 20])
    def test_few_rows_cannot_be_said_to_fit(self, model, oven, rows):
        assert model.assign(oven(rows)).verdict == "too few rows"

    def test_few_rows_can_show_a_gross_change(self, model, oven):
        assert model.assign(oven(20, dearer=1)).differs == ["price"]

    def test_rows_beyond_all_that_were_seen_do_not_fit(self, model, oven):
        assert model.assign(oven(hotter=5)).verdict != "fits"

    def test_sensitivity_holds_at_once(self, model, oven):
        episode = oven(dearer=0.25)
        assert model.assign(episode).verdict == "differs"
        assert model.set_params(sensitivity=0.05).assign(episode).verdict == "fits"


def test_the_rows_that_are_kept_stay_bounded_and_a_late_change_still_shows(oven):
    model = Continent(max_rows=1000, max_models=2).fit(oven(dearer=k == 19) for k in range(20))
    assert len(model.stream_.findings.panel.rows) <= 2000
    assert [episode.rows for episode in model.episodes_] == [300] * 20
    assert changed(model) == {"price": [0] * 19 + [1]}


def test_the_saved_file_stops_growing_at_the_budget(oven, tmp_path):
    """The budget is 16 kB for each of `max_rows`."""
    model, sizes = Continent(max_rows=100, max_models=2), []
    for _ in range(3):
        for _ in range(6):
            model.partial_fit(oven(4000))
        model.save(tmp_path)
        sizes.append((tmp_path / "model.npz").stat().st_size)
    assert 0.8 * 1_600_000 < min(sizes) <= max(sizes) < 1.05 * 1_600_000
    assert model.answer_.rows.total == 72_000


def test_the_rows_that_are_kept_still_show_their_dependence(rng):
    walks = rng.normal(size=(3, 5000, 4)).cumsum(axis=1)
    assert edges(Continent(max_rows=1200).fit(list(walks))) == set()


@pytest.mark.parametrize("seed", [1, 2])
def test_slopes_that_turn_in_single_episodes_make_no_false_edges(seed):
    """The network is linear and dense, so the pooled rows call for many edges that make up for those slopes."""
    rng = np.random.default_rng(seed)
    parents = {effect: rng.permutation(effect)[:3] for effect in range(1, 6)}
    slopes = {k: rng.choice([-1, 1], len(own)) * rng.uniform(0.7, 1.3, len(own)) for k, own in parents.items()}

    def draw(turned):
        rows = rng.normal(size=(250, 6))
        for effect, causes in parents.items():
            own = slopes[effect].copy()
            own[0] *= -1.5 if effect == turned else 1
            rows[:, effect] += rows[:, causes] @ own
        return rows

    model = Continent().fit(map(draw, [1, 2, 3, 4, 5, 1]))
    links = {frozenset([cause, effect]) for effect, causes in parents.items() for cause in causes}
    assert set(map(frozenset, edges(model))) == links
