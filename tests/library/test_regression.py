"""The one regression: against statsmodels, and by how often its intervals hold the truth."""

import json

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy.signal import lfilter

from continent import Continent
from continent.answers.least_squares import LeastSquares, within
from continent.cli import main

pytestmark = pytest.mark.filterwarnings("ignore::continent.InputWarning", "error::RuntimeWarning")


def fit(tables, **settings):
    return Continent(**settings).fit(tables)


def width(found):
    return found.high - found.low


def labels(numbers):
    return [f"no. {k}" for k in numbers]


class TestAgainstStatsmodels:
    N, FIRST, ALL = 3000, np.array([1.0, 0, 0]), np.ones(3, dtype=bool)

    @pytest.fixture
    def design(self, rng):
        return rng.normal(size=(self.N, 3)) @ rng.normal(size=(3, 3)) * [1, 1e4, 1e-4]

    def fitted(self, design, target, fixed=()):
        lines = within(np.column_stack([design, target]), fixed)
        return LeastSquares(lines[:, :-1], lines[:, -1], 1 + sum(groups.max() for groups in fixed))

    def reach(self, squares, clusterings=()):
        return squares.reach(self.FIRST, squares.coefficients(self.ALL), self.ALL, clusterings)

    def test_coefficients_of_all_columns_and_of_some(self, design, rng):
        target = design[:, 0] + rng.normal(size=self.N)
        squares = self.fitted(design, target)
        for used in (self.ALL, np.array([True, False, True])):
            expected = sm.OLS(target, sm.add_constant(design[:, used])).fit().params[1:]
            assert squares.coefficients(used)[used] == pytest.approx(expected, rel=1e-5)

    def test_uneven_noise_gets_the_interval_of_hc2(self, design, rng):
        target = design[:, 0] * rng.normal(size=self.N)
        expected = sm.OLS(target, sm.add_constant(design)).fit(cov_type="HC2").bse[1]
        assert self.reach(self.fitted(design, target)) == pytest.approx(1.96 * expected, rel=0.005)

    def test_clusters_get_their_interval(self, design, rng):
        """That of Bell and McCaffrey is a little wider than the usual one."""
        cluster = rng.integers(200, size=self.N)
        design[:, 0] = rng.normal(size=200)[cluster]
        target = rng.normal(size=200)[cluster] + rng.normal(size=self.N)
        expected = sm.OLS(target, sm.add_constant(design)).fit(cov_type="cluster", cov_kwds={"groups": cluster}).bse[1]
        assert 1 < self.reach(self.fitted(design, target), [cluster]) / (1.96 * expected) < 1.08

    def test_crossed_fixed_effects_are_those_of_dummies(self, design, rng):
        unit, time = rng.integers(40, size=self.N), rng.integers(12, size=self.N)
        design[:, 0] += unit / 10 + time
        target = design[:, 0] + np.sin(unit) + time**2 + rng.normal(size=self.N)
        dummies = np.column_stack([np.eye(40)[unit], np.eye(12)[time, 1:]])
        expected = sm.OLS(target, np.column_stack([design, dummies])).fit(cov_type="HC2")
        squares = self.fitted(design, target, [unit, time])
        assert squares.coefficients(self.ALL) == pytest.approx(expected.params[:3], rel=1e-4)
        assert self.reach(squares) == pytest.approx(1.96 * expected.bse[0], rel=0.01)

    def test_an_effect_is_that_regression(self, rng):
        site = rng.choice(list("abc"), 900)
        pill = 1 * (rng.random(900) < np.where(site == "a", 0.8, 0.3))
        pulse = pill + 3 * (site == "a") + (1 + pill) * rng.normal(size=900)
        table = pd.DataFrame({"site": site, "pill": pill, "pulse": pulse})
        model = fit(table, series=False, tiers=[["site"], ["pill"], ["pulse"]])
        for adjust, formula in ((["site"], "pulse ~ pill + site"), ([], "pulse ~ pill")):
            found, expected = model.effect("pill", "pulse", adjust=adjust), smf.ols(formula, table).fit(cov_type="HC2")
            assert found.size == pytest.approx(expected.params["pill"], abs=0.02)
            assert width(found) == pytest.approx(2 * 1.96 * expected.bse["pill"], rel=0.03)
            assert (found.adjusted_for, found.rows) == (adjust, 900)
            assert found.plain == pytest.approx(pulse[pill == 1].mean() - pulse[pill == 0].mean(), rel=1e-5)


def uneven_noise(rng):
    cause = rng.exponential(size=200)
    return pd.DataFrame({"cause": cause, "outcome": cause + cause * rng.normal(size=200)})


def slow_noise(rng):
    cause, noise = lfilter([1], [1, -0.8], rng.normal(size=(2, 400)))
    return pd.DataFrame({"cause": cause, "outcome": cause + noise})


def treated_towns(rng, towns=30):
    town = rng.integers(towns, size=300)
    outcome = town % 2 + rng.normal(size=towns)[town] + rng.normal(size=300)
    return pd.DataFrame({"town": labels(town), "cause": town % 2, "outcome": outcome})


def confounding_episodes(rng):
    causes = 1 * (rng.random((5, 60)) < np.linspace(0.1, 0.9, 5)[:, None])
    return [pd.DataFrame({"cause": own, "outcome": own + k + rng.normal(size=60)}) for k, own in enumerate(causes)]


@pytest.mark.parametrize(
    ("draw", "widest"), [(uneven_noise, 1.2), (slow_noise, 0.8), (treated_towns, 2), (confounding_episodes, 0.8)]
)
def test_the_interval_holds_the_truth(rng, draw, widest):
    """At a coverage of 93%, fewer than 31 of 40 come once in 3,000 times."""
    found = [fit(draw(rng), tiers=[["cause"], ["outcome"]]).effect("cause", "outcome") for _ in range(40)]
    assert sum(own.low < 1 < own.high for own in found) >= 31
    assert np.median(list(map(width, found))) < widest


@pytest.mark.parametrize("adjust", [None, [], ["town"]])
def test_a_few_treated_towns_count_once_each_whatever_is_held_equal(rng, adjust):
    table = treated_towns(rng, towns=16)
    found = fit(table).effect("cause", "outcome", adjust=adjust)
    expected = smf.ols("outcome ~ cause", table.groupby("town").mean()).fit().conf_int().loc["cause"]
    assert width(found) == pytest.approx(np.ptp(expected), rel=0.4)


def test_another_name_for_the_cause_makes_no_groups(rng):
    dose = rng.integers(5, size=1000)
    table = pd.DataFrame({"dose": dose, "pulse": dose + rng.normal(size=1000)})
    named, bare = (fit(own).effect("dose", "pulse") for own in (table.assign(arm=labels(dose)), table))
    assert width(named) == pytest.approx(width(bare), rel=0.1)


def test_a_mean_counts_rare_large_values_in_full(rng):
    pill = np.arange(4000) % 2
    cost = rng.normal(size=4000) + 500 * (np.arange(4000) % 100 == 1)
    found = fit(pd.DataFrame({"pill": pill, "cost": cost}), series=False).effect("pill", "cost")
    assert found.size == pytest.approx(10, abs=0.2)


def test_a_share_cannot_move_by_more_than_all_of_it():
    table = pd.DataFrame({"pill": [0, 1] * 6, "cured": [False, True] * 5 + [True, True]})
    found = fit(table).effect("pill", "cured")
    assert (found.size, found.high) == (pytest.approx(5 / 6, abs=1e-5), 1)


@pytest.mark.parametrize(("cause_unit", "outcome_unit"), [(1e-160, 1), (1, 1e-160), (1e98, 1e-160), (1e-160, 1e98)])
def test_an_effect_follows_the_units(rng, cause_unit, outcome_unit):
    table, tiers = uneven_noise(rng), [["cause"], ["outcome"]]
    plain, scaled = (fit(own, tiers=tiers) for own in (table, table * [cause_unit, outcome_unit]))
    found, expected = scaled.effect("cause", "outcome"), plain.effect("cause", "outcome")
    ratio = outcome_unit / cause_unit
    assert (found.size / ratio, width(found) / ratio) == pytest.approx((expected.size, width(expected)), rel=0.05)


class TestRollout:
    @pytest.fixture
    def shops(self, rng):
        def draw(starts=(3, 7, 11)):
            """A tool adds 1 more in each year. Also what it adds, in the mean, where that can be seen."""
            shop, year = np.divmod(np.arange(36 * 14), 14)
            start = np.resize(starts, 36)[shop]
            added = np.maximum(year - start + 1, 0)
            sales = 5 * rng.normal(size=36)[shop] + 3 * rng.normal(size=14)[year] + added + rng.normal(size=504) / 4
            table = pd.DataFrame({"shop": labels(shop), "year": 2000 + year, "tool": np.sign(added), "sales": sales})
            return table, added[(added > 0) & (year < max(starts))].mean()

        return draw

    @pytest.mark.parametrize("starts", [(3, 7, 11), (3, 7, 99), (6, 99)])
    def test_treated_rows_are_compared_with_untreated_ones_only(self, shops, starts):
        table, added = shops(starts)
        assert fit(table).effect("tool", "sales").size == pytest.approx(added, abs=0.25)

    @pytest.mark.parametrize("by", ["shop", "year"])
    def test_the_episodes_may_be_the_units_or_the_times(self, shops, by):
        table, added = shops()
        assert fit(table.groupby(by)).effect("tool", "sales").size == pytest.approx(added, abs=0.25)

    def test_either_value_may_be_the_treated_one(self, shops):
        table, added = shops()
        model = fit(table.assign(tool=np.where(table.tool, "treated", "untreated")))
        assert model.effect("tool", "sales", ("untreated", "treated")).size == pytest.approx(added, abs=0.25)
        assert model.effect("tool", "sales").size == pytest.approx(-added, abs=0.25)

    def test_other_values_scale_it(self, shops):
        table, added = shops()
        assert fit(table).effect("tool", "sales", (0, 0.5)).size == pytest.approx(added / 2, abs=0.15)


@pytest.mark.parametrize("key", ["level", "pulse"])
def test_slices_by_what_follows_the_cause_are_pooled(rng, key):
    dose, first, second = rng.normal(size=(3, 1500))
    table = pd.DataFrame({"dose": dose, "level": dose + first, "pulse": dose + first + second})
    model = fit(table.groupby(pd.qcut(table[key].to_numpy(), 3, labels=False)), tiers=[["dose"], ["level"], ["pulse"]])
    assert model.effect("dose", "pulse").size == pytest.approx(1, abs=0.15)


class TestReadings:
    @pytest.fixture
    def table(self, rng):
        """Linear and Gaussian, so nothing shows that income comes first. Height bears on the outcome alone."""
        income, height, first, second = rng.normal(size=(4, 2000))
        sport = income + first
        return pd.DataFrame({"income": income, "height": height, "sport": sport, "health": income + height + second})

    def test_the_interval_spans_both_sides_of_a_column_that_decides(self, table):
        model = fit(table)
        found = model.effect("sport", "health")
        held, free = (model.effect("sport", "health", adjust=own) for own in (["income", "height"], ["height"]))
        assert found.deciding == ["income"] and held.deciding == free.deciding == []
        assert (found.low, found.high) == pytest.approx((held.low, free.high), abs=0.05)
        assert (held.size, free.size) == pytest.approx((0, 0.5), abs=0.1)

    @pytest.mark.parametrize(("tiers", "size"), [([["income"], ["sport"]], 0), ([["sport"], ["income"]], 0.5)])
    def test_tiers_settle_it(self, table, tiers, size):
        found = fit(table, tiers=tiers).effect("sport", "health")
        assert found.size == pytest.approx(size, abs=0.1) and width(found) < 0.2

    def test_what_differs_between_the_arms_of_a_trial_is_not_held_equal(self, rng):
        pill = rng.integers(2, size=(5, 2000))
        cured = 1 * (rng.random((5, 2000)) < 0.2 + 0.5 * pill)
        years = 2 * cured + rng.normal(size=(5, 2000))
        tables = [pd.DataFrame({"pill": a, "cured": b, "years": c}) for a, b, c in zip(pill, cured, years)]
        assert np.median([fit(own).effect("pill", "cured").size for own in tables]) == pytest.approx(0.5, abs=0.05)


class TestClock:
    @pytest.fixture
    def model(self, rng):
        """Both grow, and neither acts on the other."""
        growth = np.arange(300)[:, None] * [0.02, 0.03] + rng.normal(size=(300, 2))
        return fit(pd.DataFrame(growth, columns=["ads", "sales"]).assign(date=pd.date_range("2020", periods=300)))

    def test_it_can_be_the_cause(self, model):
        assert model.effect("date", "sales").size == pytest.approx(0.03, abs=0.004)

    def test_it_can_be_held_equal(self, model):
        found = model.effect("ads", "sales", adjust=["date"])
        assert found.adjusted_for == ["date"] and found.size == pytest.approx(0, abs=0.25)

    def test_a_shared_trend_gives_a_second_reading(self, model):
        assert model.effect("ads", "sales").low < 0.15


class TestWhatIf:
    def changes(self, model, setting, folder, capsys):
        model.save(folder)
        assert main(["whatif", str(folder), "--set", setting, "--json"]) == 0
        found = json.loads(capsys.readouterr().out)
        return {own["variable"]: own["change"] for own in found["affected"] + found["others"]}

    def test_nothing_in_an_earlier_tier_moves(self, rng, tmp_path, capsys):
        age, first, second = rng.normal(size=(3, 1000))
        table = pd.DataFrame({"age": age, "quits": 1 * (age / 10 + first > 0), "weight": second})
        model = fit(table, tiers=[["age"], ["quits"]], required=[("quits", "weight")])
        assert list(self.changes(model, "quits=1", tmp_path, capsys)) == ["weight"]

    def test_the_episodes_are_held_equal(self, rng, tmp_path, capsys):
        """Their levels are too close to be changes, and together they would give the drug an effect."""
        model = Continent(sensitivity=0.05, tiers=[["drug"], ["stay"]])
        for share in np.linspace(0.1, 0.9, 40):
            model.partial_fit(pd.DataFrame({"drug": 1 * (rng.random(100) < share), "stay": rng.normal(share, 1, 100)}))
        change = self.changes(model, "drug=1", tmp_path, capsys)["stay"]
        assert change["size"] == pytest.approx(model.effect("drug", "stay").size / 2, abs=0.02)
