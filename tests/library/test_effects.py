"""Sizes, changes and what-ifs, against the systems that made the rows."""

import csv
import io
import json
import warnings
from dataclasses import dataclass, replace

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy.signal import lfilter
from scipy.stats import norm

from continent import Continent, InputError, InputWarning
from continent.answers.answer import Answer
from continent.cli import main
from continent.core.network import Additive, Curve, GaussianNoise, Mechanism, Network
from continent.report import export

CAUSES, EFFECTS = ["dose", "smokes", "site"], ["level", "cough", "strain"]


def clinic(rng, n=3000):
    dose, smokes, site = rng.uniform(0, 5, n), rng.random(n) < 0.4, rng.choice(["a", "b", "c"], n)
    level = 20 - 2 * dose + rng.normal(size=n)
    level[rng.random(n) < 0.05] = np.nan
    cough = rng.random(n) < 0.2 + 0.35 * smokes
    strain = (dose - 2) ** 2 + 2 * (site == "b") + (site == "c") + 0.5 * rng.normal(size=n)
    columns = [dose, np.where(smokes, "yes", "no"), site, level, np.where(cough, "yes", "no"), strain]
    return pd.DataFrame(dict(zip(CAUSES + EFFECTS, columns)))


@pytest.fixture(scope="module")
def patients(seed):
    return clinic(np.random.default_rng(seed))


@pytest.fixture(scope="module")
def coughing_smokers(patients):
    """Their share in the rows that the model is fitted to."""
    smokers = patients.query("smokes == 'yes'")
    return (smokers.cough == "yes").mean()


def dosed(rng, gain=1.0, offset=0.0, noise=1.0, start=0.0, n=800):
    dose = rng.uniform(start, start + 4, n)
    return pd.DataFrame({"dose": dose, "level": 20 + offset + 3 * gain * (dose - 2) + noise * rng.normal(size=n)})


def fitted(episodes, **settings):
    with warnings.catch_warnings(action="ignore", category=InputWarning):
        return Continent(**settings).fit(episodes)


def with_change(rng, **change):
    return fitted([dosed(rng), dosed(rng), dosed(rng), dosed(rng, **change)], tiers=[["dose"], ["level"]])


def edge_of(model, cause, effect):
    return next(edge for edge in model.answer_.edges if (edge.cause, edge.effect) == (cause, effect))


@pytest.fixture(scope="module")
def model(patients):
    return fitted([patients], tiers=[CAUSES, EFFECTS])


@pytest.fixture(scope="module")
def saved(model, tmp_path_factory):
    folder = tmp_path_factory.mktemp("model")
    model.save(folder)
    return str(folder)


def test_a_slope_is_in_the_users_units(model):
    edge = edge_of(model, "dose", "level")
    assert edge.sign == -1
    assert edge.size == pytest.approx(-2, abs=0.07)
    assert edge.low < edge.size < edge.high < edge.low + 0.2
    assert edge.says.startswith(f"level falls by {-edge.size:.2f} (") and edge.says.endswith("per unit of dose")


def test_a_yes_or_no_effect_is_in_points(model, patients):
    edge = edge_of(model, "smokes", "cough")
    shares = (patients.cough == "yes").groupby(patients.smokes).mean()
    assert (edge.sign, edge.size) == (1, pytest.approx(shares["yes"] - shares["no"], abs=1e-4))
    assert edge.high - edge.low == pytest.approx(0.068, abs=0.005)
    assert edge.says.startswith(f"cough is {100 * edge.size:.0f} (")
    assert edge.says.endswith("points more often 'yes' where smokes is 'yes'")


def test_without_a_sign_the_size_is_the_largest_contrast(model):
    by_site, by_dose = edge_of(model, "site", "strain"), edge_of(model, "dose", "strain")
    assert (by_site.sign, by_site.size) == (None, pytest.approx(2, abs=0.1))
    assert by_site.says.endswith("higher where site is 'b' than where it is 'a'")
    assert (by_dose.sign, by_dose.size) == (0, pytest.approx((0.975 * 5 - 2) ** 2, abs=0.3))


def test_an_effect_that_another_cause_turns_round_has_no_sign(rng):
    x, switch = rng.uniform(-1, 1, 1500), rng.choice([-1, 1], 1500)
    rows = pd.DataFrame({"x": x, "switch": switch, "y": 2 * x * switch + 0.3 * rng.normal(size=1500)})
    edge = edge_of(fitted([rows], required=[("x", "y"), ("switch", "y")]), "x", "y")
    assert (edge.sign, edge.size) == (0, pytest.approx(2 * 1.9, abs=0.2))
    assert "up or down" in edge.says


@pytest.mark.parametrize(
    ("change", "amount", "says"),
    [
        ({"offset": 3}, 3, "% ("),
        ({"gain": 1.4}, 1.4, "times as strong"),
        ({"noise": 0.5}, 0.5, "the noise of level is "),
        ({"gain": 0}, None, "level no longer depends on dose"),
        ({"gain": 0, "noise": 0, "offset": -16}, 4, "level is held at 4"),
    ],
)
def test_a_change_is_said_with_its_amount(change, amount, says, rng):
    (found,) = with_change(rng, **change).answer_.changes
    assert found.amount == (amount and pytest.approx(amount, rel=0.1))
    assert says in found.says and ", and" not in found.says


def test_a_change_is_measured_at_the_same_parents(rng):
    changes = with_change(rng, offset=-3, start=1).answer_.changes
    amounts = {change.variable: change.amount for change in changes}
    assert amounts == pytest.approx({"dose": 1, "level": -3}, abs=0.2)  # the mean of level has not moved


def test_the_largest_side_of_a_change_is_said_first(rng):
    (found,) = with_change(rng, gain=1.5, offset=3).answer_.changes
    assert (found.kind, found.amount) == ("offset", pytest.approx(3, abs=0.3))
    assert "higher at the same dose, and the effect of dose on level is 1." in found.says


def test_a_cause_is_read_at_every_phase_of_a_cycle(rng):
    hour = np.arange(4800) % 24  # a 200th of the rows, evenly spaced, would all be at midnight
    x = rng.uniform(-1, 1, len(hour))
    rows = pd.DataFrame({"hour": hour, "x": x, "y": x * (hour - 11.5) / 6 + 0.3 * rng.normal(size=len(x))})
    assert edge_of(fitted([rows], required=[("x", "y"), ("hour", "y")]), "x", "y").sign == 0


def test_a_context_has_its_own_size_and_its_own_what_if(rng):
    model = with_change(rng, gain=2)
    assert [context.edges[0].size for context in model.answer_.contexts] == pytest.approx([3, 6], abs=0.2)
    assert model.edges_["size"].tolist() == pytest.approx([3], abs=0.2)
    means = [model.sample(5000, do={"dose": 3}, context=k, seed=0).level.mean() for k in (None, 0, 1)]
    assert means == pytest.approx([23, 23, 26], abs=0.15)


def test_numbers_and_levels_follow_what_is_set(model, coughing_smokers):
    rows = model.sample(20_000, do={"dose": 4, "smokes": "yes"}, seed=0)
    assert list(rows) == CAUSES + EFFECTS and not rows.isna().any().any()
    assert set(rows.smokes) == {"yes"} and set(rows.site) == {"a", "b", "c"}
    assert (rows.level.mean(), rows.level.std()) == pytest.approx((12, 1), abs=0.07)
    assert (rows.cough == "yes").mean() == pytest.approx(coughing_smokers, abs=0.01)
    assert rows.strain.mean() == pytest.approx(4 + 1, abs=0.15)


def test_setting_an_effect_leaves_the_rest_as_it_was(model):
    before, after = model.sample(50, seed=3), model.sample(50, do={"level": np.linspace(12, 18, 50)}, seed=3)
    pd.testing.assert_frame_equal(after, before.assign(level=np.linspace(12, 18, 50)))
    assert not before.equals(model.sample(50, seed=4))


@pytest.mark.filterwarnings("ignore::continent.InputWarning")
def test_a_confounder_does_not_follow_and_a_floor_holds(rng):
    def system(rng, n, x=None):
        z = rng.normal(size=n)
        x = z + rng.normal(size=n) if x is None else x
        return pd.DataFrame({"z": z, "x": x, "y": np.maximum(x + 2 * z + rng.normal(size=n), 0)})

    model = fitted([system(rng, 2000)], tiers=[["z"], ["x"], ["y"]])
    drawn, truth = model.sample(20_000, do={"x": 1}, seed=0).y, system(rng, 100_000, x=1.0).y
    assert drawn.mean() == pytest.approx(truth.mean(), abs=0.1 * truth.std())
    assert drawn.min() == 0 and (drawn == 0).mean() == pytest.approx((truth == 0).mean(), abs=0.03)


@pytest.mark.filterwarnings("ignore::continent.InputWarning")
@pytest.mark.xfail(reason="it is right on half of such tables: the noise passes for an own past, or is overstated")
def test_slow_noise_that_goes_with_a_cause_does_not_follow_when_it_is_set(rng):
    n = 4000
    season = np.sin(np.arange(n) * 2 * np.pi / 1000)

    def simulated():
        x = season + 0.1 * lfilter([1], [1, -0.95], rng.normal(size=n))
        y = 2 * season - 2 * x + 0.02 * rng.normal(size=n)
        model = fitted([pd.DataFrame({"x": x, "y": y})], required=[("x", "y")])
        before, after = model.sample(10_000, seed=0).y, model.sample(10_000, do={"x": 0.5}, seed=0).y
        return before.std() / y.std(), after.mean(), after.std()

    right = [simulated() == pytest.approx((1, -1, 2 * season.std()), abs=0.12) for _ in range(12)]
    assert sum(right) >= 10


def test_a_category_follows_a_number(rng):
    def chances(x):
        weights = np.exp(np.outer(x, [1.5, -1.5, 0]))
        return weights / weights.sum(axis=1, keepdims=True)

    x = rng.normal(size=2000)
    codes = (rng.random((2000, 1)) > chances(x).cumsum(axis=1)).sum(axis=1)
    model = fitted([pd.DataFrame({"x": x, "kind": np.array(["p", "q", "r"])[codes]})], required=[("x", "kind")])
    shares = model.sample(20_000, do={"x": 1}, seed=0).kind.value_counts(normalize=True, sort=False)
    assert shares.tolist() == pytest.approx(chances([1])[0], abs=0.05)
    assert edge_of(model, "x", "kind").sign is None


@pytest.mark.parametrize("column", ["site", "cough"])
def test_a_level_that_is_new_can_be_predicted_and_assigned(model, column, rng):
    rows = clinic(rng, 300)
    rows.loc[:29, column] = "other"
    with warnings.catch_warnings(action="ignore", category=InputWarning):
        assert model.predict(rows) == 0
        assert np.isfinite(model.assign(rows).bits).all()
    assert "other" not in set(model.sample(1000, seed=0)[column])


def test_a_parents_new_level_is_a_mixture_of_the_known_ones(rng):
    site = rng.choice(3, 3000, p=[0.6, 0.3, 0.1])
    rows = np.column_stack([site, 4 * site + rng.normal(size=3000)])
    stream = fitted([rows], categorical=[0], required=[(0, 1)]).stream_
    mechanism = stream.findings.mechanism(1, 0)

    values = np.array([0.0, 4.0, 8.0])
    bits = mechanism.bits(values, np.column_stack([[3, 3, 3], values]), precision=1.0)
    assert bits == pytest.approx(-np.log2(np.array([0.6, 0.3, 0.1]) * norm.pdf(0)), abs=0.25)


def test_beyond_the_data_a_line_goes_on_with_a_warning(model):
    with pytest.warns(InputWarning, match="dose = 7 lies outside the data"):
        assert model.sample(5000, do={"dose": 7}, seed=0).level.mean() == pytest.approx(6, abs=0.2)
    with warnings.catch_warnings(action="error"):
        model.sample(5000, do={"dose": 4}, seed=0)


def test_an_edge_that_is_not_firm_is_named_whichever_end_is_set(rng):
    rows = rng.multivariate_normal([0, 0], [[1, 0.6], [0.6, 1]], 500)
    model = fitted([pd.DataFrame(rows, columns=["a", "b"])])
    for name in "ab":
        with pytest.warns(InputWarning, match="an edge that is not firm: [ab] -- [ab]"):
            model.sample(10, do={name: 0})


@dataclass(frozen=True)
class Laplace:
    def bits(self, residuals, mean, rows):
        return 1 + np.abs(residuals) / np.log(2)


def line_learner(rows):
    slope, intercept = np.polyfit(*rows.T, 1)
    ends = np.array([rows[:, 0].min(), rows[:, 0].max()])
    root = Mechanism(Additive(rows[:, 0].mean(), {}), GaussianNoise(rows[:, 0].std()))
    return Network((root, Mechanism(Additive(intercept, {0: Curve(ends, slope * ends)}), Laplace())), 0.0)


@pytest.mark.filterwarnings("ignore::continent.InputWarning")
@pytest.mark.parametrize(
    ("make", "bend"),  # GLOBE needs a bend to tell the direction
    [(Continent.paper, 0.7), (lambda: Continent(line_learner), 0), (lambda: Continent(gain=Continent.paper().gain), 0)],
)
def test_the_loop_and_other_learners_give_sizes_and_what_ifs(make, bend, rng):
    x = rng.uniform(-2, 2, 1000)
    y = 3 * x + bend * x**2 + rng.normal(size=1000)
    model = make().fit([pd.DataFrame({"x": x, "y": y})])
    assert edge_of(model, "x", "y").size == pytest.approx(np.mean(3 + 2 * bend * x), abs=0.2)
    drawn = model.sample(10_000, do={"x": 1.5}, seed=0).y
    assert (drawn.mean(), drawn.std()) == pytest.approx((4.5 + bend * 1.5**2, 1), abs=0.2)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"do": {"dos": 1}}, "there is a column 'dose'"),
        ({"do": {"site": "d"}}, r"one of the levels \['a', 'b', 'c'\], got 'd'"),
        ({"do": {"dose": "much"}}, "expected a finite number"),
        ({"do": {"dose": np.nan}}, "expected a finite number"),
        ({"do": {"dose": [1, 2]}}, "one for each of the 10 rows"),
        ({"do": {"dose": 1, "Dose": 2}}, "set twice"),
        ({"do": ["dose"]}, "expected a dict"),
        ({"context": 1}, "from 0 to 0"),
        ({"context": -1}, "from 0 to 0"),
        ({"n": 0}, "n: expected"),
        ({"n": 10**12}, "n: expected"),
        ({"seed": -1}, "seed: expected"),
    ],
)
def test_bad_questions_are_refused(model, arguments, message):
    with pytest.raises(InputError, match=message):
        model.sample(**{"n": 10} | arguments)


def test_the_command_gives_before_and_after(saved, capsys, coughing_smokers):
    assert main(["whatif", saved, "--set", "smokes=Yes", "--set", "dose=6", "--json"]) == 0
    printed = capsys.readouterr()
    result = json.loads(printed.out)
    affected = {facts["variable"]: facts for facts in result["affected"]}
    assert set(affected) == set(EFFECTS)
    assert affected["level"]["before"] == pytest.approx({"mean": 15, "sd": np.sqrt(100 / 12 + 1)}, abs=0.15)
    assert affected["level"]["after"] == pytest.approx({"mean": 8, "sd": 1}, abs=0.15)
    assert affected["cough"]["after"]["shares"] == pytest.approx([1 - coughing_smokers, coughing_smokers], abs=0.01)
    assert "dose = 6 lies outside" in result["warnings"][0]
    assert printed.err.splitlines() == [f"note: {warning}" for warning in result["warnings"]]

    assert main(["whatif", saved, "--set", "smokes=yes"]) == 0
    text = capsys.readouterr().out
    assert f"{affected['cough']['after']['shares'][1]:.1%}" in text
    assert text.index("cough") < text.index("no path to these") < text.index("level")


@pytest.mark.parametrize("words", [["dose"], ["dose="], ["age=3"], ["dose=1", "dose=2"], ["dose=1", "--context", "4"]])
def test_the_command_refuses_bad_questions(saved, capsys, words):
    assert main(["whatif", saved, "--set", *words]) == 2
    assert capsys.readouterr().err.startswith("error: ")


def test_every_export_has_the_sizes(model):
    edge = edge_of(model, "dose", "level")
    facts = {name: getattr(edge, name) for name in ("sign", "size", "low", "high", "says")}
    assert Answer.from_dict(json.loads(json.dumps(model.answer_.as_dict(), allow_nan=False))) == model.answer_
    assert model.edges_.set_index(["cause", "effect"]).loc[("dose", "level"), list(facts)].to_dict() == facts
    table = pd.read_csv(io.StringIO(export.edges_csv(model)), index_col=["cause", "effect"])
    assert table.loc[("dose", "level"), list(facts)].to_dict() == facts
    assert facts.items() <= nx.parse_graphml(export.graphml(model, None))["dose"]["level"].items()
    assert f'effect_says="{edge.says}"' in export.dot(model, None)


def test_a_clause_stays_text_in_a_spreadsheet_and_a_graph_file(model):
    edge = replace(model.answer_.edges[0], says='=a"\x07 rises')
    answer = replace(model.answer_, edges=[edge], contexts=[replace(model.answer_.contexts[0], edges=[edge])])
    assert next(csv.DictReader(io.StringIO(export.edges_csv(answer))))["says"].startswith("'=")
    assert nx.parse_graphml(export.graphml(answer))[edge.cause][edge.effect]["says"] == '=a"\\x07 rises'
    assert 'effect_says="=a\\"\\x07 rises"' in export.dot(answer)
