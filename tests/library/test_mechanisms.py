"""The columns that real tables have, as causes and as effects."""

import numpy as np
import pandas as pd
import pytest

from continent import Continent, InputWarning

pytestmark = pytest.mark.filterwarnings("ignore::continent.InputWarning")

N = 1200


def fitted(episodes=2, **columns):
    table = pd.DataFrame(columns)
    return Continent().fit(part for _, part in table.groupby(np.arange(len(table)) * episodes // len(table)))


def edges(**columns):
    return set(fitted(**columns).graph_.edges)


RECORDED = {
    "skewed": lambda value, rng: np.exp(1.5 * value),
    "capped": lambda value, rng: np.minimum(value, 0.0),
    "zero-inflated": lambda value, rng: np.maximum(value - 0.5, 0) ** 2,
    "counted": lambda value, rng: rng.poisson(np.exp(0.7 * value)),
    "ranked": lambda value, rng: np.digitize(value, [-1.5, -0.5, 0.3, 1.5]),
    "yes or no": lambda value, rng: value > 0.5,
}


@pytest.mark.parametrize("kind", RECORDED)
def test_an_outcome_of_any_kind_stays_the_effect_of_its_causes(rng, kind):
    rain, sun, noise = rng.normal(size=(3, N))
    crop = RECORDED[kind](rain + sun + 0.5 * noise, rng)
    model = fitted(rain=rain, sun=sun, crop=crop)
    assert set(model.graph_.edges) == {("rain", "crop"), ("sun", "crop")}
    assert not model.changes_.any(axis=None)


@pytest.mark.parametrize("kind", RECORDED)
def test_a_cause_of_any_kind_stays_a_cause(rng, kind):
    hidden, sun, noise = rng.normal(size=(3, N))
    pests = RECORDED[kind](hidden, rng)
    harm = np.log1p(np.abs(pests.astype(float)))
    crop = sun - harm / harm.std() + 0.5 * noise
    assert edges(pests=pests, sun=sun, crop=crop) == {("pests", "crop"), ("sun", "crop")}


def test_an_offset_under_a_skewed_map_is_one_change(rng):
    """It multiplies the noise too, and in one table of four it is named after that."""
    offset, changes = np.repeat([0, 0, 1, 0], N // 4), []
    for rain, sun, noise in rng.normal(size=(10, 3, N)):
        model = fitted(episodes=4, rain=rain, sun=sun, crop=np.exp(rain + sun + offset + 0.5 * noise))
        if model.changes_.to_dict("list") == {"rain": [0] * 4, "sun": [0] * 4, "crop": [0, 0, 1, 0]}:
            changes += model.answer_.changes
    amounts = [change.amount for change in changes if change.kind == "offset"]
    assert len(changes) >= 8 and len(amounts) >= 4
    assert np.median(amounts) == pytest.approx((np.e - 1) * np.exp(2.25 / 2), rel=0.25)


def test_a_parent_that_acts_only_through_a_product_is_found(rng):
    hour, weekend = rng.uniform(0, 24, N), rng.random(N) < 0.5
    guests = hour / 8 + np.where(weekend, 1, -1) * np.sin(hour * np.pi / 12) + rng.normal(0, 0.4, N)
    assert edges(hour=hour, weekend=weekend, guests=guests) == {("hour", "guests"), ("weekend", "guests")}


def test_two_parents_that_act_only_together_are_found_and_simulated(rng):
    force, lever, other = rng.uniform(-2, 2, (3, N))
    model = fitted(force=force, lever=lever, other=other, torque=force * lever + rng.normal(0, 0.5, N))
    assert set(model.graph_.edges) == {("force", "torque"), ("lever", "torque")}
    assert model.sample(500, do={"force": 1.5, "lever": -1.0}, seed=0).torque.mean() == pytest.approx(-1.5, abs=0.2)


def test_a_parent_that_changes_only_the_spread_is_found(rng):
    aim, wind = rng.uniform(-2, 2, (2, N))
    hit = 2 * np.sin(aim) + 0.4 * np.exp(0.6 * wind) * rng.normal(size=N)
    assert edges(aim=aim, wind=wind, hit=hit) == {("aim", "hit"), ("wind", "hit")}


YIELDS = {"clay": 0.0, "loam": 2.0, "peat": -1.0, "sand": 1.0}


def fields(rng, soils, n=400):
    soil, rain = rng.choice(soils, n), rng.uniform(-2, 2, n)
    crop = pd.Series(soil).map(YIELDS) + np.sin(rain) + rng.normal(0, 0.4, n)
    return pd.DataFrame({"soil": soil, "rain": rain, "crop": crop})


def test_a_category_is_a_cause(rng):
    model = Continent().fit(fields(rng, list(YIELDS)) for _ in range(2))
    assert set(model.graph_.edges) == {("soil", "crop"), ("rain", "crop")}
    assert set(model.sample(200, seed=0).soil) == set(YIELDS)


def test_a_category_without_any_order_is_an_effect(rng):
    """Each choice has a direction of its own in the plane of the two causes."""
    east, north = rng.normal(size=(2, N))
    angles = 2 * np.pi * np.array([0, 2, 4, 1, 3]) / 5
    appeal = 2 * (np.outer(east, np.cos(angles)) + np.outer(north, np.sin(angles))) + rng.gumbel(size=(N, 5))
    port = np.array(list("ABCDE"))[appeal.argmax(axis=1)]
    assert edges(east=east, north=north, port=port) == {("east", "port"), ("north", "port")}


def test_a_table_of_categories_is_learned_and_its_change_is_found(rng):
    """The effect is the sum of its causes round a circle, which no sum of their indicators gives."""

    def draw(slips, n=400):
        first, second = rng.choice(3, (2, n), p=[0.6, 0.3, 0.1])
        total = np.where(rng.random(n) < slips, 0, (first + second) % 3)
        return pd.DataFrame({"first": first, "second": second, "total": total}).map("xyz".__getitem__)

    model = Continent().fit([draw(0.2), draw(0.2), draw(0.7), draw(0.2)])
    assert set(model.graph_.edges) == {("first", "total"), ("second", "total")}
    assert model.changes_.to_dict("list") == {"first": [0] * 4, "second": [0] * 4, "total": [0, 0, 1, 0]}
    totals = model.sample(500, do={"first": "y", "second": "y"}, seed=0).total
    assert (totals == "z").mean() == pytest.approx(0.8, abs=0.1)


def test_unrelated_categories_whose_levels_linger_get_no_edges(rng):
    def lingering():
        return rng.choice(list("xyz"), N)[np.cumsum(rng.random(N) < 0.03)]

    assert edges(first=lingering(), second=lingering(), third=lingering()) == set()


def test_a_level_may_first_appear_in_a_later_episode(rng):
    model = Continent().fit(fields(rng, ["loam", "sand"]) for _ in range(2))
    assert set(model.graph_.edges) == {("soil", "crop"), ("rain", "crop")}
    model.partial_fit(fields(rng, ["clay", "loam", "sand"]))
    assert set(model.graph_.edges) == {("soil", "crop"), ("rain", "crop")}
    assert model.changes_.to_dict("list") == {"soil": [0, 0, 1], "rain": [0, 0, 0], "crop": [0, 0, 0]}
    for soil in ("clay", "loam"):
        crop = model.sample(500, do={"soil": soil, "rain": 0.0}, seed=0).crop
        assert crop.mean() == pytest.approx(YIELDS[soil], abs=0.2)


def test_numbers_that_are_declared_categorical_give_the_answer_of_text(rng):
    tables = [fields(rng, list(YIELDS)) for _ in range(2)]
    codes = {"clay": 7, "loam": 12, "peat": 300, "sand": 301}
    declared = Continent(categorical=["soil"]).fit(table.assign(soil=table.soil.map(codes)) for table in tables)
    assert declared.edges_.bits.tolist() == pytest.approx(Continent().fit(tables).edges_.bits.tolist())


@pytest.fixture
def river(rng):
    """A chain of six gauges."""
    columns = [rng.uniform(-2, 2, N)]
    for _ in range(5):
        columns.append(2 * np.sin(1.3 * columns[-1]) + rng.uniform(-0.7, 0.7, N))
    return pd.DataFrame(dict(zip("abcdef", columns)))


RIVER = set(zip("abcde", "bcdef"))


def test_rows_with_gaps_count_even_if_none_is_complete(river, rng):
    gappy = river.mask(np.eye(6, dtype=bool)[rng.integers(6, size=N)])
    with pytest.warns(InputWarning, match="rows have gaps, and are kept; most gaps are in"):
        model = fitted(**gappy)
    assert set(model.graph_.edges) == RIVER
    assert [episode.rows for episode in model.episodes_] == [N // 2] * 2
    assert not model.changes_.any(axis=None)


def test_a_column_that_one_episode_did_not_record_is_no_change(river):
    river.loc[2 * N // 3 :, "f"] = np.nan
    model = fitted(episodes=3, **river)
    assert set(model.graph_.edges) == RIVER
    assert not model.changes_.any(axis=None)


def test_a_few_wild_values_change_no_edge_and_are_named(river):
    river.loc[17, "b"], river.loc[[40, 900], "d"] = 1e7, -9999
    with pytest.warns(InputWarning) as notices:
        model = fitted(**river)
    assert set(model.graph_.edges) == RIVER
    assert not model.changes_.any(axis=None)
    assert any("'b'" in str(notice.message) and "row 17" in str(notice.message) for notice in notices)
