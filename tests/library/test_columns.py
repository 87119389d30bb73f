"""Gaps, categories and wild values, as the default method is given them."""

import hashlib
import warnings

import numpy as np
import pandas as pd
import polars as pl
import pytest

from continent import Continent, InputError, InputWarning
from continent.data.columns import Columns
from continent.data.episodes import read_episodes
from continent.data.reading import Reading, read_table
from continent.data.wild import wild

pytestmark = pytest.mark.filterwarnings("ignore::continent.InputWarning")
ROWS = 120


@pytest.fixture
def table(rng):
    return pd.DataFrame(rng.normal(size=(ROWS, 3)), columns=["a", "b", "c"])


def repeated(*values):
    return list(values) * (ROWS // len(values))


def read(table, columns=None, **choices):
    return read_episodes(table, "May", columns or Columns(**choices), mixed=True)[0][:3]


def notices(table, columns=None):
    with warnings.catch_warnings(record=True, action="always") as caught:
        read(table, columns)
    return "\n".join(str(notice.message) for notice in caught)


def test_only_rows_without_any_value_are_dropped(table):
    table.loc[:49, "b"] = np.nan
    table.loc[[60, 61], "c"] = np.nan
    table.loc[100] = np.nan
    rows, episode, _ = read(table)
    np.testing.assert_array_equal(rows, table.drop(100))
    assert (episode.rows, episode.dropped) == (119, 1)
    assert "most gaps are in 'b' (50), 'c' (2)" in notices(table)


def test_an_episode_needs_ten_rows_with_a_value(table):
    columns = read(table)[2]
    assert np.isnan(read(table[:10].assign(b=None), columns)[0][:, 1]).all()
    table.loc[9:] = np.nan
    with pytest.raises(InputError, match="at least 10 with a value, got 9"):
        read(table, columns)


def test_collinear_columns_are_found_among_gaps(rng):
    table = pd.DataFrame(rng.normal(size=(400, 4)), columns=list("abcd")).eval("e = a - 2 * b")
    table = table.mask(rng.random(table.shape) < [0.1, 0.1, 0.1, 0.99, 0.1])
    assert "'a', 'b', 'e' are exactly collinear" in notices(table)
    assert "collinear" not in notices(table.drop(columns="e"))


@pytest.mark.parametrize("mixed", [False, True])
def test_an_episode_is_known_in_any_order_and_by_the_digest_of_the_release(table, mixed):
    def record(table):
        return read_episodes(table, "May", Columns(), mixed=mixed)[0].record

    table.loc[3, "a"], table.loc[5, "b"], table.loc[7, "c"] = np.nan, 999, 0.0
    complete = np.ascontiguousarray(table.dropna())
    assert record(table).released_digest == hashlib.sha256(complete.data).hexdigest()[:32]
    assert record(table[::-1].replace(0.0, -0.0)).digest == record(table).digest
    assert record(table.assign(a=table.a.to_numpy()[::-1])).digest != record(table).digest
    assert record(-table).digest != record(table).digest


@pytest.mark.parametrize(
    ("values", "levels", "codes"),
    [
        (repeated("red", "blue", None), ["blue", "red"], [1, 0, np.nan]),
        (repeated("yes", " Yes ", "no", "yes", " "), ["no", "yes"], [1, 1, 0, 1, np.nan]),
        (repeated(True, False), [False, True], [1, 0]),
        (repeated(True, None), [False, True], [1, np.nan]),
        (pd.Categorical(repeated("b", "a"), ["c", "b", "a"]), ["a", "b"], [1, 0]),
        (pd.Categorical(repeated(10, 9, None)), [9, 10], [1, 0, np.nan]),
    ],
)
def test_a_column_with_few_levels_is_categorical(table, values, levels, codes):
    table["kind"] = values
    rows, _, columns = read(table)
    assert columns.levels == read(table[::-1])[2].levels == {"kind": levels}
    np.testing.assert_array_equal(rows[:, 3], repeated(*codes))


def test_a_polars_categorical_is_one_too(table):
    frame = pl.DataFrame({"a": table.a.tolist(), "kind": pl.Series(repeated("y", "x"), dtype=pl.Categorical)})
    assert read(frame)[2].levels == {"kind": ["x", "y"]}


@pytest.mark.parametrize(
    "values",
    [
        [f"sample {k}" for k in range(ROWS)],
        repeated(*(f"site {k}" for k in range(24))),
        ["late", "wet", "late", *[None] * (ROWS - 3)],
        repeated("north"),
        repeated("2024-01-01", "2024-01-02"),
        repeated("1 May 2024", "2 June 2024"),
        repeated("2024-01", "2024-02"),
        [[k] for k in range(ROWS)],
    ],
)
def test_other_text_stays_out_for_good(table, values):
    columns = read(table.assign(kind=values))[2]
    assert list(columns.left_out) == ["kind"]
    assert read(table.assign(kind=repeated("x", "y"), new=repeated("x", "y")), columns)[2].variables == ["a", "b", "c"]


def test_numbers_with_a_stray_are_refused_unless_they_are_declared(table):
    table["children"] = repeated("0", "1", "2", "3+")
    with pytest.raises(InputError, match=r"'3\+' is not a number.*categorical"):
        read(table)
    assert read(table, categorical=["children"])[2].levels == {"children": [0, 1, 2, "3+"]}


def test_later_levels_are_appended_up_to_a_limit(table):
    first = read(table.assign(kind=repeated("m", "n")))[2]
    rows, _, second = read(table.assign(KIND=repeated("z", "N", "a")), first)
    assert (first.levels["kind"], second.levels["kind"]) == (["m", "n"], ["m", "n", "a", "z"])
    assert rows[:3, 3].tolist() == [3, 1, 2]
    with pytest.raises(InputError, match="122 levels, past the limit of 50"):
        read(table.assign(kind=[f"k{k}" for k in range(ROWS)]), first)
    with pytest.raises(InputError, match="expected levels such as 'm'"):
        read(table.assign(kind=repeated(0, 1)), first)


def test_yes_and_no_may_come_back_as_truth_values(table):
    rows, _, columns = read(table.assign(kind=repeated("yes", "no")))
    for values in (repeated(True, False), repeated(1, 0)):
        np.testing.assert_array_equal(read(table.assign(kind=values), columns)[0], rows)


def test_a_later_table_or_array_may_lack_the_text(table):
    table["flag"] = repeated(True, False)
    with_text = table.assign(kind=repeated("x", "y"))[["a", "kind", "b", "c", "flag"]]
    whole, _, columns = read(with_text)
    np.testing.assert_array_equal(read(with_text.to_numpy(), columns)[0], whole)
    whole[:, 1] = np.nan
    for later in (table, table.to_numpy(float)):
        np.testing.assert_array_equal(read(later, columns)[0], whole)
        assert "'kind' is missing" in notices(later, columns)
    with pytest.raises(InputError, match="'flag' is missing"):
        read(table.drop(columns="flag"), columns)


def test_a_declared_column_is_categorical_and_is_saved_so(table, tmp_path):
    table["ward"] = repeated(30, 4, 999)
    rows, _, columns = read(table, categorical=["Ward"])
    assert rows[:3, 3].tolist() == [1, 0, 2]
    assert read(table.astype(float), columns)[2].levels == {"ward": [4, 30, 999]}

    model = Continent(categorical=["Ward"]).fit([table])
    model.stream_.columns = columns
    model.save(tmp_path / "model.npz")
    loaded = Continent.load(tmp_path / "model.npz")
    assert (loaded.categorical, loaded.stream_.columns) == (["Ward"], columns)
    with pytest.raises(InputError, match="fixed which variables are categorical"):
        loaded.set_params(categorical=[]).partial_fit(table)


def test_the_papers_loop_gets_complete_numbers_only(table):
    table.loc[3, "a"], table.loc[5, "b"] = np.nan, 999
    rows, _, columns, *_ = read_episodes(table.assign(kind=repeated("x", "y")), "May", Columns())[0]
    np.testing.assert_array_equal(rows, table.dropna())
    assert (columns.left_out, columns.levels) == ({"kind": "text"}, {})


def test_wild_values_are_kept_and_named(table):
    table.loc[7, "a"] = 999
    table.loc[[2, 40, 41], "c"] = -999
    np.testing.assert_array_equal(read(table)[0], table)
    said = notices(table)
    assert "'a': wild values, which are kept but count for little: 999 in row 7" in said
    assert "-999 in row 2, -999 in row 40, -999 in row 41" in said
    assert "--" not in said


def test_a_far_value_in_many_rows_is_kept_with_a_notice(table):
    table.loc[:19, "a"] = -999
    np.testing.assert_array_equal(read(table)[0], table)
    assert "-999 lies far from all other values, in 20 rows" in notices(table)


TAME = {
    "log-normal": lambda rng, n: rng.lognormal(0, 2, n),
    "mirrored": lambda rng, n: -rng.lognormal(0, 2, n),
    "zero-inflated": lambda rng, n: rng.lognormal(0, 1, n) * (rng.random(n) < 0.04),
    "capped": lambda rng, n: np.minimum(rng.lognormal(0, 1, n), 0.2),
    "rare": lambda rng, n: (rng.random(n) < 0.005).astype(float),
    "two clusters": lambda rng, n: rng.normal(size=n) + 1000 * (rng.random(n) < 0.1),
}


@pytest.mark.parametrize("kind", TAME)
def test_a_tail_is_not_wild(rng, kind):
    assert sum(wild(TAME[kind](rng, 500)).any() for _ in range(100)) <= 3


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "parquet"])
def test_marks_for_gaps_in_every_format(table, tmp_path, suffix):
    path = tmp_path / f"a.{suffix}"
    table = table.round(3)
    marked = table.astype({"b": str})
    marked.loc[[1, 2], "a"], marked.loc[3, "b"], marked.loc[4, "b"] = -999.0, "?", "-999.0"
    getattr(marked, {"csv": "to_csv", "xlsx": "to_excel", "parquet": "to_parquet"}[suffix])(path, index=False)
    table.loc[[1, 2], "a"] = table.loc[[3, 4], "b"] = np.nan

    with pytest.raises(InputError, match=r"'\?' is not a number.*--missing"):
        read(read_table(path, Reading()))
    with pytest.warns(InputWarning, match="pass --missing -999$"):
        read(read_table(path, Reading(missing=["?"])))
    frame = read_table(path, Reading(missing=["?", "-999"]))
    np.testing.assert_array_equal(read(frame)[0], table)
    assert "wild" not in notices(frame)
