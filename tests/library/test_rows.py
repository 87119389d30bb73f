"""What the rows are: their order, their groups, their columns' kinds, and how many of them are kept."""

import numpy as np
import pandas as pd
import pytest
from scipy.signal import lfilter

from continent import Continent, InputError, InputWarning
from continent.cli import main
from continent.data.kinds import kind_of
from continent.model.trends import is_trend

pytestmark = pytest.mark.filterwarnings("ignore::continent.InputWarning")

TIERS = [["age"], ["dose"], ["pulse"]]


@pytest.fixture
def patients(rng):
    age, first, second = rng.normal(size=(3, 400))
    return pd.DataFrame({"age": age, "dose": age + first, "pulse": 2 * age + first + second})


@pytest.fixture
def delayed(rng):
    """The river follows the rain after two rows."""
    rain = lfilter([1], [1, -0.5], rng.normal(size=600))
    return pd.DataFrame({"rain": rain, "river": np.roll(rain, 2) + rng.normal(size=600) / 2})


def delays(model):
    return {lag for _, _, lags in model.graph_.edges(data="lags") for lag in lags} - {0}


class TestOrder:
    @pytest.mark.parametrize(("key", "ascending"), [("pulse", True), ("age", False), ("dose", True)])
    def test_a_sorted_table_gives_what_its_rows_give_in_any_order(self, patients, key, ascending):
        with pytest.warns(InputWarning, match=f"sorted or grouped by '{key}'.*--series"):
            model = Continent(tiers=TIERS).fit(patients.sort_values(key, ascending=ascending, ignore_index=True))
        assert (model.answer_.rows.order, model.answer_.rows.by) == ("sorted", key)
        assert not delays(model) and model.breaks_.empty
        found, unsorted = (own.effect("dose", "pulse") for own in (model, Continent(tiers=TIERS).fit(patients)))
        assert (found.low, found.high) == pytest.approx((unsorted.low, unsorted.high), abs=0.02)

    def test_rows_that_are_written_out_from_counts_are_independent(self):
        cells = pd.MultiIndex.from_product([["north", "south"], [0, 1], [0, 1]], names=["site", "pill", "cured"])
        table = cells.repeat([60, 40, 40, 60, 70, 30, 50, 50]).to_frame(index=False)
        found = Continent(tiers=[["site"], ["pill"], ["cured"]]).fit(table).effect("pill", "cured")
        assert (found.size, found.high - found.low) == pytest.approx((0.2, 0.19), abs=0.01)

    def test_a_series_without_a_clock_keeps_its_delay(self, delayed):
        model = Continent().fit(delayed)
        assert model.answer_.rows.order == "assumed" and 2 in delays(model)

    def test_a_counter_or_a_pair_of_totals_is_no_key(self, delayed, rng):
        totals = pd.DataFrame(rng.exponential(size=(600, 2)).cumsum(axis=0), columns=["gas", "power"])
        for table in (delayed.assign(metres=2.5 * np.arange(600)), delayed.join(totals)):
            assert Continent().fit(table).answer_.rows.order == "assumed"

    def test_a_clock_orders_the_rows_and_outweighs_a_key(self, delayed):
        table = delayed.assign(date=pd.date_range("2020", periods=600)).sort_values("rain")
        model = Continent().fit(table)
        assert (model.answer_.rows.order, model.answer_.rows.by) == ("clock", "date") and 2 in delays(model)

    def test_the_user_has_the_last_word(self, delayed):
        keyed = delayed.assign(season=np.repeat(["dry", "wet"], 300))
        models = [Continent(**said).fit(keyed) for said in ({}, {"series": True}, {"lags": 3}, {"series": False})]
        assert [model.answer_.rows.order for model in models] == ["sorted", "told", "told", "none"]
        assert [2 in delays(model) for model in models] == [False, True, True, False]

    @pytest.mark.parametrize("settings", [{"series": "yes"}, {"series": False, "lags": 2}])
    def test_a_bad_word_is_refused(self, delayed, settings):
        with pytest.raises(InputError, match="series"):
            Continent(**settings).fit(delayed)

    def test_the_command_takes_the_word_and_keeps_it(self, delayed, tmp_path):
        delayed.to_csv(tmp_path / "a.csv", index=False)
        assert main(["fit", str(tmp_path / "a.csv"), "--no-series", "--out", str(tmp_path)]) == 0
        assert Continent.load(tmp_path).answer_.rows.order == "none"

    def test_smooth_curves_get_no_edges(self, rng):
        def has_edges():
            time = np.linspace(0, 1, 400)[:, None]
            curves = np.sin(rng.uniform(2, 6, 3) * time + rng.uniform(0, 6, 3))
            return bool(Continent().fit(curves + rng.normal(0, 1e-3, curves.shape)).graph_.edges)

        assert sum(has_edges() for _ in range(5)) <= 1

    def test_a_walk_is_no_smooth_curve(self, rng):
        episode, noise = np.zeros(400, dtype=int), rng.normal(size=400)
        assert is_trend(np.linspace(0, 9, 400) ** 2 + noise / 100, episode)
        assert not is_trend(noise.cumsum(), episode)


class TestGroups:
    def test_labels_that_repeat_name_groups(self, patients, rng):
        model = Continent().fit(patients.assign(ward=[f"ward {k}" for k in rng.integers(30, size=400)]))
        assert model.variables_ == ["age", "dose", "pulse"] and model.answer_.rows.groups == ["ward"]
        assert "ward" in model.effect("dose", "pulse").adjusted_for

    def test_a_panel_that_is_split_by_year_keeps_its_units(self, rng):
        state, year = np.divmod(np.arange(30 * 6), 6)
        level = np.sin(state / 5)  # neighbours in the table are alike
        tax = level + rng.normal(size=180) / 4
        table = pd.DataFrame({"state": [f"s{k:02}" for k in state], "year": 2000 + year, "tax": tax})
        table["deaths"] = 5 * level - tax + rng.normal(size=180) / 10
        model = Continent(tiers=[["tax"], ["deaths"]]).fit(table.groupby("year"))
        assert model.answer_.rows.groups == ["state"] and not delays(model)
        assert model.effect("tax", "deaths").size == pytest.approx(-1, abs=0.15)

    def test_the_day_of_a_course_stays_a_variable(self, rng):
        patient, day = np.divmod(np.arange(12 * 10), 10)
        pulse = 2 * day + 5 * rng.normal(size=12)[patient] + rng.normal(size=120)
        model = Continent().fit(pd.DataFrame({"patient": patient, "day": day, "pulse": pulse}).groupby("patient"))
        assert model.variables_ == ["day", "pulse"]
        assert model.effect("day", "pulse").size == pytest.approx(2, abs=0.15)

    def test_an_update_keeps_episodes_apart_whose_new_names_would_meet(self, patients, tmp_path):
        table, model = patients.assign(site=np.repeat(["a", "a (2)"], 200)), str(tmp_path / "model.npz")
        Continent().fit({"a": patients[:50]}).save(model)
        table.to_csv(tmp_path / "later.csv", index=False)
        assert main(["update", model, str(tmp_path / "later.csv"), "--by", "site"]) == 0
        assert len({episode.name for episode in Continent.load(model).episodes_}) == 3


@pytest.mark.parametrize(
    ("name", "values", "kind"),
    [
        ("size", np.arange(120) / 7, "numbers"),
        ("size", ["1.5", "2", "<0.5"] * 40, "numbers"),
        ("open", [True, False] * 60, "truths"),
        ("gear", ["1", "low", "high"] * 40, "levels"),
        ("shop", [f"shop {k % 30}" for k in range(120)], "labels"),
        ("shop_id", [7 * (k % 30) for k in range(120)], "labels"),
        ("code", ["12345678"] + [f"ab{k:06x}" for k in range(119)], "text"),
        ("row", range(120), "a row index"),
        ("seen", pd.date_range("2020", periods=120).strftime("%Y-%m-%d"), "dates"),
        ("seen", range(20200101, 20200131), "dates"),
        ("created_ns", 1_600_000_000 * 10**9 + 10**10 * np.arange(120), "dates"),
        ("key", [bytes([k]) for k in range(120)], "neither numbers nor text"),
        ("tags", [[k] for k in range(120)], "neither numbers nor text"),
        ("note", [None] * 120, "empty"),
    ],
)
def test_a_column_has_its_kind(name, values, kind):
    assert kind_of(pd.Series(values, name=name)) == kind


class TestBudget:
    def test_the_search_has_a_sample_and_an_effect_all_rows(self, rng):
        model = Continent(max_rows=500).fit(rng.normal(size=(20_000, 2)))
        rows, found = model.answer_.rows, model.effect(0, 1)
        assert (rows.total, rows.kept, rows.searched, found.rows) == (20_000, 20_000, 500, 20_000)
        assert found.high - found.low == pytest.approx(2 * 1.96 / np.sqrt(20_000), rel=0.1)

    def test_rows_that_nobody_asks_about_count_too(self, rng):
        """With three columns, 16 kB hold 219 rows."""
        model = Continent(max_rows=20)
        with pytest.warns(InputWarning, match="past the budget of 4,383 rows"):
            for _ in range(5):
                model.partial_fit(rng.normal(size=(1000, 3)))
        assert 3500 < model.answer_.rows.kept == model.effect(0, 1).rows <= 4383
