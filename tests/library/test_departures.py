"""How large a break is and where it ends, what could have been missed, and what `assign` must not take for a fault."""

import numpy as np
import pandas as pd
import pytest

from continent import Continent
from continent.answers.assignment import judged
from continent.report import findings, incident

pytestmark = pytest.mark.filterwarnings("ignore::continent.InputWarning", "error::RuntimeWarning")

N = 600
TIME = np.arange(N)


def daily(**columns):
    table = pd.DataFrame(columns)
    return table.assign(date=pd.date_range("2020-01-01", periods=len(table)))


def breaks(table, **settings):
    return Continent(**settings).fit(table).answer_.breaks


class TestBreaks:
    def test_a_fall_on_a_rising_line_is_a_fall(self, rng):
        (found,) = breaks(daily(level=TIME / 30 - 5 * (TIME >= 250) + rng.normal(size=N)))
        assert (found.kind, found.row) == ("offset", pytest.approx(250, abs=3))
        assert found.amount == pytest.approx(-5, abs=0.7)

    def test_a_short_series_shows_a_step(self, rng):
        (found,) = breaks(daily(level=10 * (np.arange(40) >= 22) + rng.normal(size=40)))
        assert (found.row, found.amount) == (22, pytest.approx(10, abs=2))

    def test_a_break_that_is_undone_has_an_end(self, rng):
        start, end = breaks(daily(level=10 * ((TIME >= 200) & (TIME < 400)) + rng.normal(size=N)))
        assert (start.row, start.end_row, start.end_time, end.end_row) == (200, 400, "2021-02-04", None)

    def test_a_second_rise_ends_nothing(self, rng):
        level = 10 * (TIME >= 200) + 10 * (TIME >= 400) + rng.normal(size=N)
        assert [found.end_row for found in breaks(daily(level=level))] == [None, None]

    @pytest.mark.parametrize(("before", "after"), [(0, 0.05), (0.05, -0.05)])
    def test_a_bend_is_a_break_in_the_trend(self, rng, before, after):
        (found,) = breaks(daily(level=np.where(TIME < 300, before, after) * (TIME - 300) + rng.normal(size=N)))
        assert (found.kind, found.row) == ("trend", pytest.approx(300, abs=20))
        assert found.amount == pytest.approx(after - before, rel=0.15)

    def test_a_slope_that_turns_round_is_a_break_though_it_leaves_no_edge(self, rng):
        wind = rng.normal(size=N)
        (found,) = breaks(daily(wind=wind, warmth=np.where(TIME < 300, wind, -wind) + rng.normal(size=N) / 2))
        assert (found.kind, found.row) == ("gain", pytest.approx(300, abs=10))
        assert found.amount == pytest.approx(-1, abs=0.3)

    def test_what_only_follows_a_break_has_moved_too(self, rng):
        heat = 20 + 5 * (TIME >= 400) + rng.normal(size=N)
        table = daily(heat=heat, fan=2 * heat + rng.normal(size=N), other=rng.normal(size=N))
        answer = Continent(tiers=[["heat"], ["fan"]]).fit(table).answer_
        (found,) = answer.breaks
        assert (found.variable, list(found.moved), found.toss_ups) == ("heat", ["heat", "fan"], [])
        assert found.compared_rows == N - found.row
        assert found.moved["fan"] == pytest.approx([40, 50], abs=0.7)
        assert "fan rose by 2" in " ".join(findings.events(answer))


class TestWhatCouldBeMissed:
    """It is found four times in five. Twice as much is then found nearly always, and a third of it seldom."""

    def test_the_least_edge(self, rng):
        def fitted(correlation):
            return Continent().fit(rng.multivariate_normal([0, 0], [[1, correlation], [correlation, 1]], 500))

        least = fitted(0).answer_.least_edge
        weak, strong = (sum(len(fitted(times * least).graph_.edges) for _ in range(10)) for times in (1 / 3, 1.5))
        assert weak <= 3 and strong >= 9

    def test_the_least_change(self, rng):
        def fitted(shift):
            return Continent().fit([rng.normal(mean, 1, (200, 1)) for mean in (0, 0, 0, shift)])

        least = fitted(0).answer_.least_change
        weak, strong = (sum(fitted(times * least).changes_[0].any() for _ in range(10)) for times in (1 / 3, 1.5))
        assert weak <= 3 and strong >= 9


class TestAssign:
    @pytest.fixture
    def batch(self, rng):
        def draw(n=500, spikes=0.0):
            speed = rng.uniform(0, 5, n)
            wear = 3 * speed + rng.normal(size=n) + 300 * (rng.random(n) < spikes)
            return pd.DataFrame({"speed": speed, "wear": wear, "noise": wear + rng.normal(size=n)})

        return draw

    @pytest.fixture
    def model(self, batch):
        return Continent(tiers=[["speed"], ["wear"], ["noise"]]).fit([batch(), batch(), batch()])

    def test_spikes_that_were_always_there_are_no_surprise(self, batch):
        model = Continent().fit([batch(spikes=0.01)[["speed", "wear"]] for _ in range(4)])
        assert sum(model.assign(batch(spikes=0.01)[["speed", "wear"]]).verdict == "fits" for _ in range(10)) >= 8

    def test_spikes_that_are_new_are_one(self, model, batch):
        assert "wear" in model.assign(batch(spikes=0.05)).differs

    @pytest.mark.parametrize("share", [0.9, 1])
    def test_a_column_that_goes_blank_moves_no_other(self, model, batch, rng, share):
        new = batch()
        found = model.assign(new.assign(wear=new.wear.mask(rng.random(500) < share)))
        assert found.differs == found.shifted == []

    def test_a_variable_whose_cause_is_blank_can_be_a_suspect_but_cannot_differ(self, model, batch):
        found = model.assign(batch().eval("noise = noise + 5").assign(wear=np.nan))
        assert found.differs == [] and found.suspects.variable[0] == "noise" and found.suspects.bits[0] > 50

    def test_the_origin_comes_before_what_follows_it(self, model, batch):
        found = model.assign(batch().eval("wear = wear + 3").eval("noise = noise + 3"))
        assert found.differs == ["wear"] and found.suspects.variable[0] == "wear"
        assert "toss-up" not in found.suspects.says[0]

    def test_a_stretch_is_named_by_the_rows_of_its_clock(self, model, batch):
        model = model.fit([daily(**batch()) for _ in range(3)])
        new = daily(**batch())
        new.loc[100:163, "noise"] += 10
        assert "most of all in rows 100 to 163" in model.assign(new[::-1]).suspects.says[0]


class TestTossUps:
    """Two Gaussian variables show no direction, and an episode or a stretch that is too small to show it either."""

    @pytest.fixture
    def pair(self, rng):
        def draw(n):
            first, noise = rng.normal(size=(2, n))
            return pd.DataFrame({"first": first, "second": first + noise})

        return draw

    def test_a_suspect_says_that_it_rests_on_one(self, pair):
        found = Continent().fit(pair(400)).assign(pair(200).eval("second = second + 4"))
        assert "rests on a toss-up" in found.suspects.says[0]

    def test_a_break_says_so_unless_its_direction_is_known(self, rng):
        wind = rng.normal(size=N)
        table = daily(wind=wind, warmth=np.where(TIME < 300, 0.8, -0.8) * wind + 0.6 * rng.normal(size=N))
        (found,) = breaks(table)
        assert {found.variable, *found.toss_ups} == {"wind", "warmth"} and "rests on a toss-up" in found.says
        (known,) = breaks(table, required=[("wind", "warmth")])
        assert known.toss_ups == [] and "toss-up" not in known.says


class TestIncidentPage:
    def dots(self, known, new, **settings):
        """The values of `level` from left to right."""
        stream = Continent(**settings).fit(known).stream_
        (read,) = stream.read(new, "new")
        level = judged(stream, read, 1.0).examined[stream.variables.index("level")]
        places, values = incident._draw(level, read).axes[0].lines[-1].get_data()
        assert places.tolist() == list(range(len(new)))
        return values.tolist()

    @pytest.fixture
    def table(self, rng):
        return pd.DataFrame({"level": rng.normal(size=120), "uptime": np.sort(rng.exponential(size=120))})

    def test_a_column_that_happens_to_rise_leaves_the_rows_in_their_order(self, table):
        assert self.dots(table, table) == table.level.tolist()

    def test_units_do_too(self, table):
        table["pump"] = list("abc") * 40
        assert self.dots(table, table, unit="pump") == table.level.tolist()

    def test_a_clock_gives_its_order(self, table, rng):
        dated = daily(**table)
        assert self.dots(dated, dated.sample(frac=1, random_state=rng)) == table.level.tolist()
