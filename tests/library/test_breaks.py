"""Lasting changes inside one table, and all that must not pass for one."""

import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from scipy.signal import lfilter

from continent import Continent, plots
from continent.model.steps import _explained_by_steps

pytestmark = pytest.mark.filterwarnings("ignore::continent.InputWarning")

N = 2000
TIME = np.arange(N)


def slow(rng, share=0.7, n=N):
    return lfilter([np.sqrt(1 - share**2)], [1, -share], rng.normal(size=n))


def kiln(rng, row=1200, offset=0.0, gain=1.0, scale=1.0):
    is_after, fuel = row <= TIME, np.clip(slow(rng), -2, 2)
    heat = np.where(is_after, offset + gain * fuel, fuel) + np.where(is_after, scale, 1) * slow(rng) / 2
    return pd.DataFrame({"fuel": fuel, "heat": heat, "glaze": np.tanh(heat / 2) + slow(rng) / 5})


KNOWN = [("fuel", "heat"), ("heat", "glaze")]


@pytest.mark.parametrize(("kind", "amount"), [("offset", 1.0), ("gain", 2.0), ("scale", 2.0)])
def test_a_break_is_found_where_it_is_and_not_in_what_follows_from_it(rng, kind, amount):
    (found,) = Continent(required=KNOWN).fit([kiln(rng, **{kind: amount})]).answer_.breaks
    assert (found.variable, found.kind) == ("heat", kind)
    assert abs(found.row - 1200) < 30
    assert found.amount == pytest.approx(amount, rel=0.2)


def test_one_short_column_is_enough_and_its_years_are_named(rng):
    years = np.arange(1900, 2000)
    flow = 1100 - 250 * (years >= 1930) + 125 * rng.normal(size=100)
    (found,) = Continent().fit([pd.DataFrame({"year": years, "flow": flow})]).answer_.breaks
    misfits = [row * flow[:row].var() + (100 - row) * flow[row:].var() for row in range(10, 90)]
    assert found.row == pytest.approx(10 + np.argmin(misfits), abs=1) and found.time == 1900 + found.row
    assert found.amount == pytest.approx(flow[found.row :].mean() - flow[: found.row].mean(), rel=0.1)


def test_a_change_that_is_undone_is_two_breaks(rng):
    level = 2.0 * ((TIME >= 700) & (TIME < 1300)) + slow(rng, 0.5)
    assert Continent().fit([level[:, None]]).breaks_.row.tolist() == pytest.approx([700, 1300], abs=15)


STEADY = {
    "counts": lambda rng: rng.poisson(np.exp(1 + 0.7 * slow(rng, 0.95))),
    "seasons": lambda rng: 2 * np.sin(2 * np.pi * TIME / 365) + rng.normal(size=N),
    "a trend": lambda rng: 3 * (TIME / N) ** 2 + rng.normal(size=N),
    "a walk": lambda rng: rng.standard_t(4, N).cumsum(),
    "spikes": lambda rng: slow(rng) + 12 * (rng.random(N) < 0.003),
}


@pytest.mark.parametrize("kind", STEADY)
def test_what_only_moves_slowly_has_no_break(rng, kind):
    least, draws = (7, 10) if kind == "counts" else (3, 3)  # a tenth of such slow counts get a false break
    assert sum(Continent().fit([STEADY[kind](rng)[:, None]]).breaks_.empty for _ in range(draws)) >= least


def test_a_break_shows_beside_a_trend_and_a_season(rng):
    sales = TIME / 700 + np.sin(2 * np.pi * TIME / 365) + 1.5 * (TIME >= 900) + rng.normal(size=N) / 2
    assert Continent().fit([sales[:, None]]).breaks_.row.tolist() == pytest.approx([900], abs=10)


def test_an_episode_has_the_mechanism_that_holds_for_most_of_it(rng):
    episodes = [kiln(rng), kiln(rng), kiln(rng), kiln(rng, row=1500, offset=2), kiln(rng, row=500, offset=2)]
    model = Continent(required=KNOWN).fit([*episodes, kiln(rng, row=0, offset=2)])
    assert model.breaks_.episode.tolist() == ["episode 3", "episode 4"]
    assert model.changes_.heat.tolist() == [0, 0, 0, 0, 1, 1]


def test_a_step_shows_in_a_level_that_drifts(rng):
    level = rng.normal(size=N).cumsum() / 8 + 5 * (TIME >= 800) + rng.normal(size=N)
    assert Continent().fit([level[:, None]]).breaks_.row.tolist() == pytest.approx([800], abs=10)


def test_a_break_shows_beside_a_sharp_season(rng):
    sales = 3 * np.tile(rng.normal(size=12), 16) - 4 * (np.arange(192) >= 160) + rng.normal(size=192)
    assert Continent().fit([sales[:, None]]).breaks_.row.tolist() == pytest.approx([160], abs=2)


def test_the_running_sums_give_what_refitting_would(rng):
    columns, features, target = rng.normal(size=(3, 40)), rng.normal(size=(2, 40)), rng.normal(size=40)
    basis = np.ascontiguousarray(np.linalg.qr(columns.T)[0].T)
    explained = _explained_by_steps(basis, target - basis @ target @ basis, features)

    def left(*more):
        return np.linalg.lstsq(np.vstack([columns, *more]).T, target)[1][0]

    refitted = [[left() - left(own * (np.arange(40) >= row)) for row in range(40)] for own in features]
    assert explained[:, :35] == pytest.approx(np.array(refitted)[:, :35], rel=1e-3, abs=1e-6)


def test_the_command_names_the_date_and_the_report_draws_the_series(rng, tmp_path):
    days = pd.date_range("2019-01-01", periods=N)
    table = pd.DataFrame({"day": days.strftime("%d/%m/%Y"), "level": slow(rng, 0.3) + 8 * (TIME >= 1000)})
    table[::-1].to_csv(tmp_path / "a.csv", index=False)
    command = [sys.executable, "-c", "from continent.cli import main; main()", "fit", "a.csv", "--out", "out", "--json"]
    (found,) = json.loads(subprocess.check_output(command, cwd=tmp_path))["breaks"]
    assert (found["row"], found["time"]) == (1000, "2021-09-27")
    assert "level rose from 2021-09-27" in (tmp_path / "out/report.html").read_text("utf-8")

    model = Continent.load(tmp_path / "out")
    (axes,) = plots.breaks(model).axes
    assert model.breaks_.time.tolist() == [days[1000]] == [axes.lines[-1].get_xdata()[0]]


def test_a_slow_walk_under_quicker_noise_has_no_break(rng):
    def breaks():
        steps, shocks = rng.normal(size=(2, 3000))
        level = steps.cumsum() / 15 + lfilter([0.6], [1, -0.8], shocks)
        return len(Continent().fit([level[:, None]]).breaks_)

    assert sum(breaks() > 0 for _ in range(60)) <= 9  # at 5%, more come once in 1,000 times
