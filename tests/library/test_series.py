"""Delays, a variable's own past, and what settles: on series whose equations are known."""

import numpy as np
import pandas as pd
import pytest
from scipy.signal import lfilter

from continent import Continent, InputError, InputWarning

pytestmark = pytest.mark.filterwarnings("ignore::continent.InputWarning")


def carried(values, share):
    """Each row keeps that share of the row before."""
    return lfilter([1], [1, -share], values)


def lags(model):
    return {(cause, effect): own for cause, effect, own in model.graph_.edges(data="lags")}


def fit(table, **settings):
    return Continent(**settings).fit([pd.DataFrame(table)])


@pytest.fixture
def heater(rng):
    """The room warms three rows after the valve opens, and in the end by 2 for each unit."""
    valve = carried(rng.normal(size=1500), 0.5)
    return pd.DataFrame({"valve": valve, "room": carried(0.8 * np.roll(valve, 3) + rng.normal(size=1500) / 2, 0.6)})[9:]


@pytest.fixture
def thermostat(rng):
    """In the end, the room is as high as the valve plus the sun, and the valve is minus half the room."""
    sun, room, valve = rng.normal(size=(3, 2000))
    for t in range(2, 2000):
        valve[t] -= 0.5 * room[t - 1]
        room[t] += valve[t - 2] + sun[t]
    return pd.DataFrame({"sun": sun, "room": room, "valve": valve})


def test_a_delay_is_found_with_the_size_at_which_it_settles(heater):
    model = fit(heater)
    (edge,) = model.edges_.itertuples()
    assert lags(model) == {("valve", "room"): (3,)} and edge.lags == (3,)
    assert edge.size == pytest.approx(2, abs=0.3) and edge.high - edge.low < 0.5
    assert edge.direction == "firm"
    assert edge.says.endswith("after 3 rows, once it has settled")


def test_rows_without_autocorrelation_can_have_a_delay(rng):
    order, noise = rng.normal(size=(2, 800))
    assert lags(fit({"order": order, "arrival": np.roll(order, 5) + noise})) == {("order", "arrival"): (5,)}


def test_lags_bounds_the_delays(heater, rng):
    assert set(lags(fit(heater, lags=0)).values()) <= {(0,)}
    order, noise = rng.normal(size=(2, 2000))
    far = {"order": order, "arrival": np.roll(order, 70) + noise / 5}
    assert lags(fit(far)) == {}
    assert lags(fit(far, lags=80)) == {("order", "arrival"): (70,)}


@pytest.mark.parametrize("value", [-1, 1.5, "3", 5000])
def test_bad_lags_are_refused(heater, value):
    with pytest.raises(InputError, match=r"^lags: "):
        fit(heater, lags=value)


def test_the_papers_loop_refuses_what_it_cannot_do(heater):
    with pytest.raises(InputError, match="no `lags`"):
        Continent.paper().set_params(lags=2).fit([heater])


def test_a_forbidden_edge_has_no_delay_either(heater):
    assert ("valve", "room") not in lags(fit(heater, forbidden=[("valve", "room")]))


def test_delays_close_a_loop_and_a_what_if_goes_round_it(thermostat):
    model = fit(thermostat)
    assert lags(model) == {("sun", "room"): (0,), ("valve", "room"): (2,), ("room", "valve"): (1,)}
    with pytest.warns(InputWarning, match="once they have settled"):
        low, high = (model.sample(4000, do={"sun": sun}, seed=0).mean() for sun in (-0.75, 0.75))
    assert (high - low)[["room", "valve"]].tolist() == pytest.approx([1, -0.5], abs=0.1)


def test_a_what_if_agrees_with_the_size(heater):
    model = fit(heater)
    low, high = (model.sample(4000, do={"valve": valve}, seed=0).room.mean() for valve in (-1.5, 1.5))
    assert (high - low) / 3 == pytest.approx(model.edges_["size"][0], rel=0.1)


def stock(rng):
    inflow = rng.normal(size=1000)
    table = {"inflow": inflow, "stock": (0.5 * np.roll(inflow, 1) + rng.normal(size=1000) / 4).cumsum()}
    return fit(table).answer_.edges[0]


def test_a_stock_is_said_not_to_settle(rng):
    """One in seven is said to settle, far away: its carry-over is then surely below 1, by an interval too narrow."""
    edges = [stock(rng) for _ in range(12)]
    assert sum(abs(edge.size - 0.5) < 0.05 and "does not settle" in edge.says for edge in edges) >= 7


def test_autocorrelated_noise_is_no_delay(rng):
    cause, noise = carried(rng.uniform(-1, 1, (2, 2000)), 0.9)
    assert lags(fit({"cause": cause, "effect": cause + np.sin(cause) + noise})) == {("cause", "effect"): (0,)}


def test_a_level_that_drifts_under_noise_is_not_explained_by_other_walks(rng):
    walks = rng.normal(size=(6, 3000)).cumsum(axis=1)
    walks[:3] += 15 * rng.normal(size=(3, 3000))
    assert lags(fit(walks.T)) == {}


def test_the_hour_has_no_delay_and_no_cause(rng):
    hour = np.arange(6000) % 24
    warmth = np.sin((hour - 9) * np.pi / 12) + carried(rng.normal(size=6000), 0.8) / 5
    model = fit({"hour": hour, "warmth": warmth})
    assert lags(model) == {("hour", "warmth"): (0,)}
    assert model.edges_["size"][0] == pytest.approx(2, abs=0.2)  # the hour cannot be held until the warmth settles


def test_growth_carries_over_on_the_scale_of_its_logarithm(rng):
    advertising = rng.normal(size=1500)
    sales = np.exp(carried(0.3 * np.roll(advertising, 1) + 0.2 * rng.normal(size=1500), 0.9))
    assert lags(fit({"advertising": advertising, "sales": sales})) == {("advertising", "sales"): (1,)}


class TestOrder:
    def test_running_totals_have_no_edges(self, rng):
        assert lags(fit(rng.exponential(size=(1000, 4)).cumsum(axis=0))) == {}

    def test_one_total_does_not_hide_that_the_others_are_walks(self, rng):
        walks = rng.normal(size=(1200, 3)).cumsum(axis=0)
        assert lags(fit(np.column_stack([walks, rng.exponential(size=1200).cumsum()]))) == {}

    @pytest.mark.parametrize("key", ["dose", "log_dose", "grade", "pulse"])
    def test_a_sorted_table_is_no_series(self, rng, key):
        dose = rng.uniform(1, 4, 1500)
        pulse = np.sin(2 * dose) + dose + rng.normal(size=1500) / 4
        table = pd.DataFrame({"dose": dose, "pulse": pulse, "grade": np.rint(pulse / 2 + rng.normal(size=1500) / 3)})
        table = table.assign(log_dose=np.log(dose)) if key == "log_dose" else table
        model = fit(table.sort_values(key, kind="stable"))
        assert model.breaks_.empty and not model.stream_.findings.panel.follows.any()

    def test_dates_put_the_rows_in_order(self, heater):
        dated = heater.assign(day=pd.date_range("2020-01-01", periods=len(heater)))
        tables = [dated[::-1], dated.sample(frac=1, random_state=0), dated.set_index("day")[::-1]]
        tables.append(dated.assign(day=dated.day.dt.strftime("%d.%m.%Y")).sample(frac=1, random_state=1))
        assert all(fit(own).edges_.equals(fit(heater).edges_) for own in tables)

    def test_a_hole_in_the_dates_is_not_one_row(self, heater):
        dated = heater.assign(day=pd.date_range("2020-01-01", periods=len(heater)))[:200].drop(index=[59, 109, 110])
        panel = fit(dated).stream_.findings.panel
        assert np.flatnonzero(~panel.follows).tolist() == [0, 50, 99]
        assert np.isnan(panel.earlier(0, 2)[49:53]).tolist() == [False, True, True, False]

    def test_a_weekend_is_no_hole_in_working_days(self, heater):
        dated = heater.assign(day=pd.bdate_range("2020-01-01", periods=len(heater), tz="Europe/Berlin"))
        assert lags(fit(dated)) == {("valve", "room"): (3,)}

    @pytest.mark.parametrize("spelling", ["%b %Y", "%Y-%m", "%m/%Y", "%Y%m", "%YM%m"])
    def test_months_in_any_spelling_put_the_rows_in_order(self, heater, spelling):
        months = pd.date_range("1950-01-01", periods=400, freq="MS").strftime(spelling)
        assert lags(fit(heater[:400].assign(month=months)[::-1])) == {("valve", "room"): (3,)}

    def test_dates_that_can_be_read_in_two_ways_are_named(self, heater):
        months = pd.date_range("1900-01-01", periods=len(heater), freq="MS").strftime("%d/%m/%Y")
        with pytest.warns(InputWarning, match="more than one order.*rows keep their order"):
            fit(heater.assign(month=months))

    def test_the_ends_of_episodes_are_not_stepped_over(self, heater):
        episodes = [heater[start : start + 300] for start in range(0, 1500, 300)]
        first, second = (Continent().fit(own).edges_[["bits", "lags"]] for own in (episodes, episodes[::-1]))
        assert first.equals(second)


def test_a_saved_series_goes_on_as_it_was(heater, tmp_path):
    dated = heater.assign(day=pd.date_range("2020-01-01", periods=len(heater))).drop(index=range(300, 320))
    model = Continent(lags=5).fit([dated[:800]])
    before = model.edges_
    model.save(tmp_path / "model.npz")
    loaded = Continent.load(tmp_path / "model.npz")
    assert loaded.lags == 5 and loaded.edges_.equals(before)
    assert loaded.partial_fit(dated[800:][::-1]).answer_ == model.partial_fit(dated[800:]).answer_
