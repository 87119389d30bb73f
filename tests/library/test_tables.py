"""Tables as people have them in Python give the answer of a plain DataFrame."""

import inspect
import warnings

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from continent import Continent, InputError, InputWarning, explain, plots

NAMES = ["middle", "end", "start", "alone"]
CHAIN = {("start", "middle"), ("middle", "end")}
KINDS = {
    "polars": lambda frame: pl.DataFrame({name: frame[name].tolist() for name in frame}),
    "arrow": lambda frame: pa.Table.from_pandas(frame),
    "record batch": lambda frame: pa.RecordBatch.from_pandas(frame),
    "backed by arrow": lambda frame: frame.convert_dtypes(dtype_backend="pyarrow"),
    "nullable": lambda frame: frame.convert_dtypes(),
    "dict of columns": lambda frame: {name: frame[name].tolist() for name in frame},
}

pytestmark = pytest.mark.filterwarnings("ignore::continent.InputWarning")


@pytest.fixture
def tables(chain):
    return [pd.DataFrame(chain(300), columns=NAMES) for _ in range(3)]


def names(model):
    return [episode.name for episode in model.episodes_]


@pytest.mark.parametrize("kind", KINDS)
def test_columns_keep_their_names_and_values(tables, rng, kind):
    for table in tables:
        table["count"] = rng.poisson(3, 300)
        table["flag"] = rng.random(300) < 0.5
        table["id"] = range(300)
        table["remark"] = [f"sample {k}" for k in range(300)]
        table["day"] = pd.date_range("2024-01-01", periods=300)
        table.loc[5, "alone"] = np.nan
    tables[1] = tables[1].iloc[:, ::-1]
    model = Continent().fit(map(KINDS[kind], tables))
    assert model.episodes_ == Continent().fit(tables).episodes_
    assert model.variables_ == [*NAMES, "count", "flag"]
    assert set(model.graph_.edges) == CHAIN


def test_arrow_columns_with_gaps_work_and_are_left_as_they_were(tables):
    table = tables[0].assign(
        flag=pd.array([True, False, None] * 100, dtype="bool[pyarrow]"),
        count=pd.array([1, 5, 2, None] * 75, dtype="int64[pyarrow]"),
    )
    before = table.copy()
    with pytest.warns(InputWarning, match=r"150 of 300 rows have gaps.*'flag' \(100\), 'count' \(75\)"):
        assert Continent().fit([table]).episodes_[0].rows == 300
    assert Continent.paper().fit([table]).episodes_[0].rows == 150
    pd.testing.assert_frame_equal(table, before)


@pytest.mark.parametrize("given", [dict, lambda named: named.items()])
def test_named_tables(tables, given):
    model = Continent().fit(given({"May": tables[0], 2024: tables[1], ("north", 3): tables[2].to_numpy()}))
    assert names(model) == ["May", "2024", "north, 3"]
    assert set(model.graph_.edges) == CHAIN


@pytest.mark.parametrize(
    "group",
    [
        lambda frame: frame.groupby("month"),
        lambda frame: frame.groupby(["month"]),
        lambda frame: frame.groupby(frame.month),
        lambda frame: KINDS["polars"](frame).group_by("month"),
        lambda frame: KINDS["polars"](frame).group_by([pl.col("month")]),
    ],
)
def test_a_groupby_names_the_episodes_and_its_key_is_no_variable(tables, group):
    frame = pd.concat([table.assign(month=month) for table, month in zip(tables, (11, 2, 7))], ignore_index=True)
    model = Continent().fit(group(frame))
    assert names(model) == ["2", "7", "11"]
    assert model.variables_ == NAMES
    assert model.assign(frame[frame.month == 7]).context == model.assign(tables[0]).context == 0


def test_rows_that_a_groupby_drops_get_a_notice(tables):
    frame = tables[0].assign(site=["a", "b", None] * 100)
    with pytest.warns(InputWarning, match="dropped 100 rows"):
        Continent().fit(frame.groupby("site"))


@pytest.mark.parametrize("kind", KINDS)
def test_one_table_is_one_episode(tables, kind):
    (episode,) = Continent().fit(KINDS[kind](tables[0])).episodes_
    assert episode == Continent().fit([tables[0]]).episodes_[0]


@pytest.mark.parametrize(("episodes", "named"), [("a.csv", "got a str"), (["a.csv"], "got a str"), ({}, "got none")])
def test_what_is_no_table_is_named(episodes, named):
    with pytest.raises(InputError, match=named):
        Continent().fit(episodes)


def test_a_refused_fit_leaves_the_model_as_it_was(tables):
    model = Continent().fit({"first": tables[0]})
    with pytest.raises(InputError, match="June: column 'end' is missing"):
        model.fit({"May": tables[1], "June": tables[2].drop(columns="end")})
    assert names(model) == ["first"]


def test_a_frames_refusal_names_no_flag(tables):
    with pytest.raises(InputError, match="marks for decimals") as refusal:
        Continent().fit([tables[0].assign(end="1,5")])
    assert "--" not in str(refusal.value)


@pytest.mark.parametrize("method", ["fit", "partial_fit", "assign", "predict"])
def test_a_warning_points_at_the_callers_line(tables, method):
    call = getattr(Continent().fit(tables[:1]), method)
    untidy = tables[1].mask(tables[1] > 3)
    with warnings.catch_warnings(record=True, action="always", category=InputWarning) as caught:
        call([untidy, untidy] if method == "fit" else untidy)
        line = inspect.currentframe().f_lineno - 1
    notices = [notice for notice in caught if notice.category is InputWarning]
    assert {(notice.filename, notice.lineno) for notice in notices} == {(__file__, line)}


def test_every_plot_takes_the_model(tables):
    model = Continent().fit([tables[0], tables[1].eval("end = -end")])

    def texts(figure):
        return [text.get_text() for axes in figure.axes for text in (*axes.texts, *axes.get_xticklabels())]

    for source in (model, model.answer_, explain.summary(model)):
        assert texts(plots.timeline(source)) == ["episode 0", "episode 1"]
        assert {"start", "middle", "end"} <= set(texts(plots.graph(source))) & set(texts(plots.difference(source)))
    assert {(axes.get_xlabel(), axes.get_ylabel()) for axes in plots.mechanisms(model).axes} == CHAIN
    with pytest.raises(InputError, match="no context 2"):
        plots.graph(model, 2)


@pytest.mark.parametrize("spelling", ["%m", "%b", "%B"])
def test_a_year_and_a_month_are_the_time(tables, tmp_path, spelling):
    dates = pd.date_range("2001-01-01", periods=300, freq="MS")
    months = dates.month if spelling == "%m" else dates.strftime(spelling)
    shuffled = tables[0].assign(Year=dates.year, Month=months).sample(frac=1, random_state=0)
    Continent().fit([shuffled]).save(tmp_path)
    model = Continent.load(tmp_path)
    assert model.left_out_ == dict.fromkeys(["Year", "Month"], "it is the time")
    (read,) = model.stream_.read(shuffled, "later")
    assert np.array_equal(read.rows, tables[0]) and read.stamps.time(13) == "2002-02-01"


def test_a_calendar_in_columns_is_the_time_only_where_it_tells_the_rows_apart(tables):
    def columns(dates, **more):
        table = tables[0].assign(year=dates.year, month=dates.month, **more)
        return Continent().fit([table]).stream_.columns

    days = pd.date_range("2001-09-01", periods=300)
    assert columns(days, day=days.day).variables == NAMES
    assert columns(days).variables == columns(days, date=days).variables == [*NAMES, "year", "month"]
    panel = columns(pd.date_range("2001-01-01", periods=100, freq="MS").repeat(3), shop=["a", "b", "c"] * 100)
    assert (panel.variables, panel.units) == (NAMES, "shop")
