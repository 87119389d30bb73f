"""The same units over time, and facts that are repeated on all of a unit's rows."""

import numpy as np
import pandas as pd
import pytest
from scipy.signal import lfilter

from continent import Continent, InputError, InputWarning
from continent.answers.regression import Regression
from continent.answers.terms import slope as slope_of
from continent.data.repeats import repeated_units

pytestmark = pytest.mark.filterwarnings("ignore::continent.InputWarning")


def panel(**columns):
    """From arrays by shop and year."""
    shops, years = np.indices(next(iter(columns.values())).shape).reshape(2, -1)
    flat = {name: values.ravel() for name, values in columns.items()}
    return pd.DataFrame({"shop": [f"shop {k}" for k in shops], "year": 2000 + years} | flat)


@pytest.fixture
def shops(rng):
    """Inside a shop, each unit of staff adds 1. But the shops with more staff sell less."""
    level = 3 * rng.normal(size=(40, 1))
    staff = level + rng.uniform(-1.5, 1.5, (40, 15))
    return panel(staff=staff, sales=staff - 3 * level + rng.normal(size=(40, 1)) + rng.uniform(-0.5, 0.5, (40, 15)))


def slope(model):
    (edge,) = model.edges_.itertuples()
    assert (edge.cause, edge.effect) == ("staff", "sales")
    return edge.size


def test_slopes_come_from_the_changes_inside_the_units(shops):
    assert slope(Continent(unit="shop").fit([shops.drop(columns="year")])) == pytest.approx(1, abs=0.05)


def test_a_grid_of_a_column_and_the_years_is_a_panel(shops):
    with pytest.warns(InputWarning, match="'shop' and 'year' form a grid"):
        model = Continent().fit([shops.sample(frac=1, random_state=0)])
    assert model.variables_ == ["staff", "sales"]
    assert model.edges_.equals(Continent(unit="shop").fit([shops]).edges_)


def test_a_column_that_is_asked_for_stays_a_variable(shops):
    assert Continent(columns=["year", "staff", "sales"]).fit([shops]).variables_ == ["year", "staff", "sales"]


def test_episodes_that_are_units_are_one_panel(shops):
    model = Continent(unit="shop", tiers=[["staff"], ["sales"]]).fit(shops.groupby("shop"))
    assert model.labels_.tolist() == [0] * 40
    assert slope(model) == pytest.approx(1, abs=0.05)


def test_a_unit_keeps_its_level_from_one_episode_to_the_next(shops, tmp_path):
    waves = [wave for _, wave in shops.drop(columns="year").groupby(shops.year)]
    Continent(unit="shop", required=[("staff", "sales")]).fit(waves[:7]).save(tmp_path / "model.npz")
    model = Continent.load(tmp_path / "model.npz")
    for wave in waves[7:]:
        model.partial_fit(wave.assign(shop=wave.shop.str.upper())[::-1])
    assert slope(model) == pytest.approx(1, abs=0.05)


def test_levels_that_go_together_seldom_make_an_edge(rng):
    """One such table in five still gets one. Pooled rows would always get one."""

    def has_edge():
        level, sizes = 3 * rng.normal(size=(60, 1)), np.exp(rng.normal(size=(60, 1)))
        first, second = level + sizes * lfilter([1], [1, -0.5], rng.normal(size=(2, 60, 12)))
        return bool(Continent().fit([panel(first=first, second=second)]).graph_.edges)

    assert sum(has_edge() for _ in range(20)) <= 9


def test_what_all_units_share_at_one_time_makes_no_edge(rng):
    first, second = 3 * rng.normal(size=12) + rng.normal(size=(2, 40, 12))
    model = Continent().fit([panel(first=first, second=second)])
    found = model.effect("first", "second")
    assert not model.graph_.edges and found.low < 0 < found.high < 0.3


def test_a_date_of_birth_is_not_the_time(shops):
    born = pd.Timestamp("1980") + pd.to_timedelta(97 * (shops.index // 15), "D")
    model = Continent().fit([shops.assign(born=born).set_index(["shop", "year"])[::-1]])
    assert model.edges_.equals(Continent().fit([shops]).edges_)


def test_the_settings_of_an_experiment_are_no_units(rng):
    heat, time = np.indices((10, 12)).reshape(2, -1) * [[20], [5]]
    table = pd.DataFrame({"heat": heat, "time": time, "crust": heat / 50 + time / 10 + rng.normal(size=120)})
    assert set(Continent().fit([table]).graph_.edges) == {("heat", "crust"), ("time", "crust")}


def lagging_shops(rng):
    """Each shop settles at 1 for each unit of staff."""
    staff, noise = rng.normal(size=(2, 300, 30))
    sales = lfilter([1], [1, -0.6], 0.4 * np.roll(staff, 1, axis=1) + noise / 2 + rng.normal(size=(300, 1)))
    table = panel(staff=staff[:, -10:], sales=sales[:, -10:]).sort_values("year")
    return Continent(lags=2).fit([table]).answer_.edges[0]


def test_a_past_is_that_of_the_same_unit(rng):
    edges = [lagging_shops(rng) for _ in range(3)]
    assert [edge.lags[0] for edge in edges] == [1, 1, 1]
    assert np.median([edge.size for edge in edges]) == pytest.approx(1, abs=0.25)


@pytest.mark.xfail(reason="the search seldom finds an own past in a short panel, so the size is a tenth too small")
def test_the_interval_of_a_short_panel_holds_where_it_settles(rng):
    edges = [lagging_shops(rng) for _ in range(20)]
    assert sum(edge.low < 1 < edge.high for edge in edges) >= 17


def test_a_short_panel_does_not_seem_to_settle_sooner(rng):
    """Least squares inside the units would carry over 0.4 in place of 0.6 (Nickell, 1981), and settle at 0.65."""
    staff, noise = rng.normal(size=(2, 2000, 40))
    sales = lfilter([1], [1, -0.6], 0.4 * staff + noise + rng.normal(size=(2000, 1)))
    rows = Continent().fit(panel(staff=staff[:, -9:], sales=sales[:, -9:])).stream_.findings.panel
    regression = Regression(rows, rows.rows[:, 1], rows.observed[:, 1], [0], [rows.units], delays={}, own_lags=(1,))
    found, timing = regression.contrast(slope_of(0))
    assert (timing, found.size) == ("settled", pytest.approx(1, abs=0.2))


def test_hours_and_days_form_a_grid_but_no_panel(rng):
    moments = pd.date_range("2024-01-01", periods=24 * 40, freq="h")
    warmth = lfilter([1], [1, -0.9], rng.normal(size=len(moments)))
    table = pd.DataFrame({"date": moments.normalize(), "h": moments.hour, "warmth": warmth})
    assert Continent().fit([table]).variables_ == ["h", "warmth"]


@pytest.mark.parametrize(
    ("spoil", "settings", "message"),
    [
        (lambda table: table, {"unit": "store"}, "'store' is missing"),
        (lambda table: table.assign(shop=table.shop.mask(table.index == 7)), {"unit": "shop"}, "row 7: every row"),
        (lambda table: table, {"unit": "shop", "categorical": ["shop"]}, "cannot be a variable too"),
        (lambda table: table, {"unit": ["shop", "year"]}, "one column"),
    ],
)
def test_a_bad_unit_is_named(shops, spoil, settings, message):
    with pytest.raises(InputError, match=message):
        Continent(**settings).fit([spoil(shops)])


def test_a_later_episode_needs_the_unit_too(shops):
    with pytest.raises(InputError, match="'shop' is missing"):
        Continent(unit="shop").fit([shops[:300], shops[300:].drop(columns="shop")])


class TestRepeatedFacts:
    @pytest.mark.parametrize("digits", [9, 1])
    def test_they_count_once_for_each_person(self, rng, digits):
        traits = pd.DataFrame(rng.normal(size=(100, 3)).round(digits), columns=["height", "weight", "commute"])
        mood = rng.normal(size=100)
        waves = [traits.assign(reading=mood + rng.normal(size=100)) for _ in range(12)]
        assert not Continent().fit(waves).graph_.edges
        assert not Continent().fit([pd.concat(waves, ignore_index=True)]).graph_.edges

    def test_what_they_really_do_is_still_found(self, rng):
        height, commute, noise = rng.uniform(-2, 2, (3, 150))
        traits = pd.DataFrame({"height": height, "weight": height**2 + noise / 4, "commute": commute})
        waves = [traits.assign(tired=commute + rng.normal(size=150)) for _ in range(6)]
        assert set(Continent().fit(waves).graph_.edges) == {("height", "weight"), ("commute", "tired")}

    def test_coarse_measurements_and_designs_are_none(self, rng):
        score = rng.integers(0, 30, 6000)
        tables = [[score, score + rng.integers(0, 5, 6000)], [score, rng.integers(0, 12, 6000)], [score, score**2]]
        assert all(repeated_units(np.column_stack(own).astype(float)) is None for own in tables)
