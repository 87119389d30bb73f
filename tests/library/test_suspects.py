"""What broke: the verdict on new rows, and its suspects."""

import json
import re

import numpy as np
import pandas as pd
import pytest
from scipy.signal import lfilter
from scipy.stats import norm

from continent import Continent
from continent.answers.surprise import _bits
from continent.cli import main

pytestmark = pytest.mark.filterwarnings("ignore::continent.InputWarning")


def shop(rng, n, busier=0.0, slower=0.0, jitter=1.0, servers="abc"):
    """Load slows the database, and that the page, tenfold. The last variable stands alone."""
    load = rng.uniform(1, 4, n) + busier
    database = load**2 / 4 + slower + jitter * rng.uniform(-0.3, 0.3, n)
    columns = {"load": load, "database": database, "page": 10 * database + rng.uniform(-2, 2, n)}
    return pd.DataFrame(columns | {"server": rng.choice(list(servers), n)})


@pytest.fixture(scope="module")
def model(seed):
    rng = np.random.default_rng([seed, 1])
    return Continent(tiers=[["load"], ["database"], ["page"]]).fit([shop(rng, 600) for _ in range(3)])


@pytest.mark.parametrize("rows", [1, 5, 200])
@pytest.mark.parametrize("slower", [3, 100])
def test_the_origin_comes_first_and_what_follows_it_is_cleared(model, rng, rows, slower):
    found = model.assign(shop(rng, rows, slower=slower))
    first, second = found.suspects[:2].itertuples()
    assert (found.verdict, first.variable) == ("differs", "database")
    assert first.bits > 10 * second.bits
    assert "higher than usual at the same load" in first.says


@pytest.mark.parametrize(
    ("rows", "faulty", "where"),
    [(5, slice(2, 5), "from row 2"), (40, slice(10, 20), "in rows 10 to 19"), (40, slice(40), "over all 40 rows")],
)
def test_the_verdict_says_where_to_look_and_from_when(model, rng, rows, faulty, where):
    slower = np.zeros(rows)
    slower[faulty] = 20
    new = shop(rng, rows, slower=slower)
    said = (
        f"Something broke. Look first at database: about {new.database[faulty].mean():.0f} {where}, against a usual 1."
    )
    assert model.assign(new).says.startswith(said)


def test_rows_with_a_clock_are_named_by_their_time_too(rng):
    def hours(table, start):
        return table.assign(time=pd.date_range(start, periods=len(table), freq="h"))

    model = Continent(tiers=[["load"], ["database"], ["page"]]).fit(hours(shop(rng, 500), "2024-01-01"))
    new = hours(shop(rng, 20, slower=20.0 * (np.arange(20) >= 15)), "2024-03-01")
    assert "from row 15 (2024-03-01 15:00:00)" in model.assign(new[::-1]).says


def test_a_fault_inside_the_usual_range_is_told_against_its_causes(model, rng):
    new = shop(rng, 200, slower=0.5)
    said = re.search(
        r"database: about (\S+) over all 200 rows, where its causes would give (\S+)\.$", model.assign(new).says
    )
    assert [float(number) for number in said.groups()] == pytest.approx(
        [new.database.mean(), (new.load**2 / 4).mean()], abs=0.07
    )


def test_each_other_verdict_has_its_words(model, rng):
    assert model.assign(shop(rng, 2000)).says == "All is well."
    assert model.assign(shop(rng, 5)).says == "All looks well, but it is hard to tell from 5 rows."
    assert model.assign(shop(rng, 400, busier=0.5)).says.startswith("Nothing broke. load moved")
    assert model.assign(shop(rng, 200, servers="d")).says.endswith(
        "server: never before 'd', and now in 200 of 200 rows."
    )
    assert "database: it strays" in model.assign(shop(rng, 200, jitter=4)).says


def test_more_noise_is_a_suspect_too(model, rng):
    assert model.assign(shop(rng, 20, jitter=4)).suspects.says[0].startswith("database strays")


def test_healthy_rows_do_not_differ(model, rng):
    assert {model.assign(shop(rng, rows)).verdict for rows in (1, 5, 5, 5, 20)} == {"too few rows"}
    assert model.assign(shop(rng, 2000)).verdict == "fits"


def test_a_short_spike_in_a_long_batch_is_found_with_its_rows(model, rng):
    found = model.assign(shop(rng, 600, slower=2.0 * (np.arange(600) // 16 == 20)))
    assert found.differs == ["database"]
    assert "rows 320 to 335" in found.suspects.says[0]


def test_a_root_may_move_but_not_to_values_never_seen(model, rng):
    assert model.assign(shop(rng, 200, busier=0.5)).verdict == "fits"
    found = model.assign(shop(rng, 200, busier=20))
    assert "load" in found.differs and found.unseen["load"].endswith("the model has seen 1.0 to 4.0")


def test_a_batch_of_a_new_level_does_not_fit_and_the_level_is_named(model, rng):
    found = model.assign(shop(rng, 200, servers="d"))
    assert (found.verdict, found.differs, found.unseen) == ("differs", ["server"], {"server": "'d'"})


def test_rows_that_wander_as_they_always_did_fit(rng):
    def draw(n):
        cause = rng.uniform(-2, 2, n)
        return np.column_stack([cause, cause**2 + lfilter([0.2], [1, -0.98], rng.normal(size=n + 200))[200:]])

    model = Continent().fit([draw(1000)])
    assert [model.assign(draw(100)).verdict for _ in range(5)] == ["fits"] * 5


def test_the_child_of_a_toss_up_shares_the_blame(rng):
    def draw(n, shift=0.0):
        first = rng.normal(size=n) + shift
        return pd.DataFrame({"first": first, "copy": first + rng.normal(size=n) / 5, "other": rng.normal(size=n)})

    found = Continent().fit([draw(500)]).assign(draw(10, shift=10).assign(other=rng.normal(2, 1, 10)))
    assert found.suspects.variable[2] == "other"


def test_a_stretch_costs_what_its_own_bell_curve_would_save(rng):
    values = rng.normal(1, 2, 30)
    saved = norm.logpdf(values, values.mean(), values.std()) - norm.logpdf(values)
    assert _bits(values, 30) == pytest.approx([saved.sum() / np.log(2)])


def test_the_command_prints_the_suspects_and_writes_a_page(model, rng, tmp_path, capsys):
    model.save(tmp_path)
    file = tmp_path / "<b>.csv"
    shop(rng, 8, slower=5).to_csv(file, index=False)
    assert main(["assign", str(tmp_path), str(file), "--out", str(tmp_path / "new/page.html")]) == 0
    assert "suspect 1: database is 5." in capsys.readouterr().out
    page = (tmp_path / "new/page.html").read_text("utf-8")
    assert "&lt;b&gt;.csv" in page and "<b>.csv" not in page and "Look first at database" in page and "<svg" in page

    main(["assign", str(tmp_path), str(file), "--json"])
    (episode,) = json.loads(capsys.readouterr().out)["episodes"]
    assert episode["suspects"][0].keys() == {"variable", "bits", "says"}


def test_a_cause_that_barely_strays_does_not_clear_its_changed_effect(rng):
    def table(a, offset=0):
        other = rng.uniform(0, 100, len(a))
        return pd.DataFrame({"a": a, "other": other, "b": a + 4 * other + offset + rng.normal(0, 1, len(a))})

    model = Continent(tiers=[["a", "other"], ["b"]]).fit([table(rng.uniform(0, 100, 500))])
    assert model.assign(table(rng.uniform(50, 100, 200), offset=-20)).suspects.variable[0] == "b"


def test_an_effect_is_not_blamed_for_a_bend_beyond_the_known_range(rng):
    def table(cause):
        return pd.DataFrame({"cause": cause, "effect": np.sin(cause) + rng.normal(0, 0.05, len(cause))})

    model = Continent(tiers=[["cause"], ["effect"]]).fit([table(rng.uniform(-1.5, 1.5, 1000))])
    wider = rng.permutation([*rng.uniform(-1.5, 1.5, 14), *rng.uniform(3, 4, 6)])
    assert model.assign(table(wider)).suspects.variable[0] == "cause"
