"""`effect`, and the intervals of what-ifs: on systems whose equations are known, and on real trials."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy.signal import lfilter

from continent import Continent, InputError, InputWarning
from continent.answers.least_squares import Estimate
from continent.cli import main

pytestmark = pytest.mark.filterwarnings("ignore::continent.InputWarning")

N = 1500
NO_EDGE = [("pill", "health"), ("health", "pill")]


def fit(*tables, **settings):
    return Continent(**settings).fit([pd.DataFrame(table) for table in tables])


def assert_near(found, size, width):
    """The interval is that narrow, and holds the size once it is twice as wide: chance breaks that once in 10,000."""
    reach = (found.high - found.low) / 2
    assert found.low - reach < size < found.high + reach and 2 * reach < width


@pytest.fixture
def trial(rng):
    """The pill adds 0.15."""
    pill, (age, noise) = rng.choice(["drug", "dummy"], 3 * N), rng.uniform(-2, 2, (2, 3 * N))
    return pd.DataFrame({"pill": pill, "age": age, "health": 0.15 * (pill == "drug") + age**2 + noise})


def test_an_effect_without_an_edge_is_estimated(trial):
    model = fit(trial, forbidden=NO_EDGE)
    found = model.effect("pill", "health", values=("dummy", "drug"))
    assert_near(found, 0.15, 0.15)
    assert found.adjusted_for == ["age"]
    assert found.values == ["dummy", "drug"] and found.rows == 3 * N
    assert model.effect("PILL", "health").size == pytest.approx(-found.size)


def test_a_common_cause_is_held_and_what_follows_is_not(rng):
    age, first, second, third, fourth = rng.uniform(-2, 2, (5, N))
    dose = np.sin(2 * age) + age + first / 2
    level = dose + np.abs(dose) + second / 2
    pulse = level + 2 * age**2 - 3 * age + third / 2
    table = {"age": age, "dose": dose, "level": level, "pulse": pulse, "alarm": np.tanh(pulse / 4) + fourth / 20}
    model = fit(table, tiers=[["age"], ["dose"], ["level", "pulse", "alarm"]])
    found = model.effect("dose", "pulse", values=(0.5, 1.5))
    assert found.adjusted_for == ["age"]
    assert_near(found, 2, 0.8)
    assert_near(model.effect("dose", "pulse"), 1 + np.sign(dose).mean(), 0.4)


def test_an_open_order_widens_the_interval_until_tiers_settle_it(rng):
    income, first, second = rng.normal(size=(3, N))
    table = {"income": income, "sport": income + first, "health": 0.3 * (income + first) + income + second}
    found = fit(table).effect("sport", "health")
    assert found.low < 0.35 and found.high > 0.75 and found.deciding == ["income"]
    assert_near(fit(table, tiers=[["income"], ["sport"], ["health"]]).effect("sport", "health"), 0.3, 0.15)


def test_a_firm_direction_that_disagrees_is_named(rng):
    cause = rng.uniform(-2, 2, N)
    model = fit({"cause": cause, "result": cause**2 + cause + rng.normal(size=N) / 5})
    assert "But cause is firmly found" in model.effect("result", "cause").says
    assert "But" not in model.effect("cause", "result").says


def test_the_episode_may_be_the_common_cause(rng):
    def site(level):
        dose = level + rng.uniform(-2, 2, 400)
        return {"dose": dose, "pulse": 0.5 * dose - 3 * level + rng.uniform(-1, 1, 400)}

    assert_near(fit(*map(site, (0, 0.5, 1, 1.5))).effect("dose", "pulse"), 0.5, 0.15)


def test_a_treatment_that_is_given_by_batch_counts_once_for_each(rng):
    batches = [{"treated": k % 2, "score": rng.normal() + rng.normal(size=200)} for k in range(20)]
    found = fit(*batches).effect("treated", "score")
    assert_near(found, 0, 4)
    assert found.high - found.low > 1


def test_delays_add_up_along_a_path(rng):
    rain, first, second = rng.normal(size=(3, 2 * N))
    soil = lfilter([1], [1, -0.5], np.roll(rain, 2) + first / 2)
    found = fit({"rain": rain, "soil": soil, "river": np.roll(soil, 3) + second / 2}).effect("rain", "river")
    assert_near(found, 2, 0.5)
    assert "after 5 rows" in found.says


def test_an_outcome_with_two_levels_moves_in_its_share(rng):
    pill = rng.integers(0, 2, 2 * N)
    found = fit({"pill": pill, "cured": rng.random(2 * N) < 0.3 + 0.2 * pill}).effect("pill", "cured")
    assert_near(found, 0.2, 0.08)
    assert "points" in found.says


def test_the_papers_loop_has_effects_too(trial):
    numbers = trial[:N].assign(pill=1 * (trial.pill == "drug"))
    assert_near(Continent.paper().fit([numbers]).effect("pill", "health"), 0.15, 0.3)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("age", "age"), "both the cause and the outcome"),
        (("age", "wealth"), "'wealth' is missing"),
        (("ward", "health"), "pass the two values"),
        (("age", "ward"), "two levels"),
        (("age", "health", (1, 1)), "two different values"),
        (("age", "health", 3), "two values"),
        (("pill", "health", ("drug", "tea")), "one of the levels"),
        (("age", "health", (0, 1e308)), "the limit for a value"),
        (("age", "health", (0, 1e-320)), "two different values"),
        ((["age"], "health"), "the name of one column"),
        (("none", "health"), "'none' is missing"),
        (("age", "health", None, ["none"]), "'none' is missing"),
        (("age", "health", None, ["health"]), "cannot be held equal"),
        (("age", "health", None, 3), "a list of columns"),
        (("age", "flat"), "has one value"),
        (("early", "late"), "too few rows"),
    ],
)
def test_a_bad_question_is_refused(trial, arguments, message):
    table = trial[:300].assign(ward=list("abc") * 100, flat=1.0, early=trial.age[:150], late=trial.health[150:300] ** 2)
    with pytest.raises(InputError, match=message):
        fit(table).effect(*arguments)


def test_the_commands_never_take_a_missing_edge_for_no_effect(trial, tmp_path, capsys):
    model, file = fit(trial, forbidden=NO_EDGE), str(tmp_path / "model.npz")
    model.save(file)
    assert main(["effect", file, "pill", "health", "--values", "dummy", "drug", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["size"] == model.effect("pill", "health", ("dummy", "drug")).size

    assert main(["whatif", file, "--set", "pill=drug", "--json"]) == 0
    (health,) = (own for own in json.loads(capsys.readouterr().out)["others"] if own["variable"] == "health")
    assert_near(Estimate(**health["change"]), 0.075, 0.08)
    with pytest.warns(InputWarning, match="no evidence"):
        model.sample(10, do={"pill": "drug"})


def test_a_what_if_along_edges_has_an_interval(trial, tmp_path, capsys):
    fit(trial).save(tmp_path)
    main(["whatif", str(tmp_path), "--set", "age=1.5", "--json"])
    change = json.loads(capsys.readouterr().out)["affected"][0]["change"]
    assert_near(Estimate(**change), 1.5**2 - np.mean(trial.age**2), 0.3)
