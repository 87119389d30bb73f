"""Files as people save them give the clean file's rows, or a message that names the cause."""

import numpy as np
import pandas as pd
import pytest

from continent import Continent, InputError, InputWarning
from continent.data.columns import Columns
from continent.data.episodes import read_episodes
from continent.data.reading import Reading, read_table
from continent.data.splitting import split

pytestmark = pytest.mark.filterwarnings("ignore::continent.InputWarning")
TABLE = pd.DataFrame(np.random.default_rng(0).normal(size=(12, 3)), columns=["a", "b", "c"])
CLEAN = TABLE.to_csv(index=False)


def read(path, content=None, **how):
    if content is not None:
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_episodes(read_table(path, Reading(**how)), str(path), Columns())[0].rows


def with_cell(text):
    table = TABLE.astype(object)
    table.loc[4, "b"] = text
    return table.to_csv(index=False)


SAME = {
    "tabs": (TABLE.to_csv(index=False, sep="\t"), {}),
    "bom and crlf": ("\ufeff" + CLEAN.replace("\n", "\r\n"), {}),
    "blank rows": ("\n" + CLEAN.replace("\n", "\n\n,,\n", 3), {}),
    "title": ("Monthly report\n\n" + CLEAN, {}),
    "padded title": ("Monthly report,,\n" + CLEAN, {}),
    "spaces": (CLEAN.replace(",", ", "), {}),
    "trailing commas": (CLEAN.replace("\n", ",\n"), {}),
    "saved index": (TABLE.set_axis(range(24, 0, -2)).to_csv(), {}),
    "other columns": (TABLE.assign(day="31.01.2024", id=range(12), n=20240131, who="x").to_csv(index=False), {}),
    "total": (TABLE.assign(who="x").to_csv(index=False) + f"{TABLE.a.sum():.3f},,,Total\n", {}),
    "decimal commas": (TABLE.to_csv(index=False, sep=";", decimal=","), {"decimal": ","}),
    "no header": (TABLE.to_csv(index=False, header=False), {"header": False}),
    "utf-16": (CLEAN.encode("utf-16"), {"encoding": "utf-16"}),
    "blanks between": (CLEAN.replace(",", "  "), {"sep": " "}),
}
REFUSED = {
    "stray": (with_cell("<0.5"), "column 'b', row 6: '<0.5' is not a number"),
    "all strays": (TABLE.assign(b="<0.5").to_csv(index=False), "column 'b', row 2"),
    "infinity": (with_cell("inf"), "column 'b', row 6: 'inf' is infinite"),
    "twice": (CLEAN.replace("c", "a", 1), "columns 1 and 3 are all called 'a'"),
    "short": (TABLE[:3].to_csv(index=False), "too few rows"),
    "empty": ("", "empty"),
    "just a header": ("a,b,c\n", "empty"),
    "ragged": (CLEAN + "1,2,3,4\n", "line 14"),
    "wide": (",".join(f"c{j}" for j in range(3000)), "limit is 2,000"),
    "no header": (SAME["no header"][0], "--no-header"),
    "utf-16": (SAME["utf-16"][0], "--encoding"),
    "blanks between": (SAME["blanks between"][0], "--sep"),
}


@pytest.mark.parametrize("case", SAME)
def test_the_clean_rows_come_back(tmp_path, case):
    assert np.array_equal(read(tmp_path / "a.csv", SAME[case][0], **SAME[case][1]), TABLE)


@pytest.mark.parametrize("case", REFUSED)
def test_a_refusal_names_the_file_and_the_cause(tmp_path, case):
    with pytest.raises(InputError, match=f"a.csv: .*{REFUSED[case][1]}"):
        read(tmp_path / "a.csv", REFUSED[case][0])


def test_a_point_is_not_misread_among_decimal_commas(tmp_path):
    with pytest.raises(InputError, match="--thousands"):
        read(tmp_path / "a.csv", TABLE.assign(b="1.234").to_csv(index=False, sep=";", decimal=","), decimal=",")


def test_parquet_and_excel(tmp_path):
    TABLE.to_parquet(tmp_path / "a.parquet")
    TABLE.assign(day=pd.Timestamp("2024-01-31")).to_excel(tmp_path / "a.xlsx", startrow=2)
    assert np.array_equal(read(tmp_path / "a.parquet"), TABLE)
    assert read(tmp_path / "a.xlsx") == pytest.approx(TABLE.to_numpy())
    for name in ("a.parquet", "a.xlsx"):
        with pytest.raises(InputError, match=name):
            read(tmp_path / name, CLEAN)


def parts(values, **how):
    found = split(pd.DataFrame({"key": values, "x": 1}), Reading(by="key", **how))
    return dict(zip(found.names, np.bincount(found.episode)))


@pytest.mark.parametrize(
    "spelling", ["%Y-%m-%d", "%d.%m.%Y", "%m/%d/%Y", "%d %b %Y", "%Y%m%d", "%Y-%m-%dT%H:%M:%S+02:00"]
)
def test_periods(spelling):
    days = pd.date_range("2024-05-01", "2024-07-31")[::-1].strftime(spelling)
    assert list(parts(days, per="month").items()) == [("2024-05", 31), ("2024-06", 30), ("2024-07", 31)]
    assert parts(days, per="quarter") == {"2024Q2": 61, "2024Q3": 31}


def test_day_and_month_are_never_guessed():
    with pytest.raises(InputError, match="--date-format"):
        parts(["01/02/2024", "01/03/2024"], per="month")
    assert parts(["01/02/2024", "01/03/2024"], per="month", date_format="%d/%m/%Y") == {"2024-02": 1, "2024-03": 1}


def test_columns_are_matched_by_name_and_gaps_are_counted():
    tables = [TABLE, (TABLE * 2).mask(TABLE > 1.3)[["c", "a", "b"]].rename(columns=str.upper)]
    with pytest.warns(InputWarning, match="2 of 12 rows have gaps, and are kept"):
        model = Continent().fit(tables)
    assert (model.episodes_[1].rows, model.episodes_[1].dropped) == (12, 0)
    assert Continent.paper().fit(tables).episodes_[1].dropped == 2
    for table, named in (
        (TABLE[["a", "c"]], "'b' is missing"),
        (TABLE.assign(z=TABLE.a**2), "'z'"),
        (np.ones(5), "shape"),
    ):
        with pytest.raises(InputError, match=named):
            model.partial_fit(table)
    assert len(model.labels_) == 2


def test_a_constant_column_joins_in_once_it_varies(chain):
    first = chain()
    first[:, 1] = 0
    with pytest.warns(InputWarning, match=r"constant so far.*\[1\]"):
        model = Continent().fit([first])
    assert set(model.graph_.edges) == {(2, 0)}
    assert set(model.partial_fit(chain()).graph_.edges) == {(2, 0), (0, 1)}


@pytest.mark.parametrize("make", [Continent, Continent.paper])
def test_collinear_columns_get_a_warning_and_a_finite_result(chain, make):
    tables = [pd.DataFrame(chain(300), columns=list("abcd")).eval("e = 2 * a - d") for _ in range(2)]
    with pytest.warns(InputWarning, match="'a', 'd', 'e' are exactly collinear"):
        model = make().fit(tables)
    assert np.isfinite([*(bits for *_, bits in model.graph_.edges(data="bits")), *model.assign(tables[0]).bits]).all()
    assert list(model.labels_) == [0, 0]


def test_integers_and_ties(rng):
    def draw():
        cause, flag = rng.integers(-3, 4, 800), rng.random(800) < 0.1
        return np.column_stack(
            [cause, flag, (cause**2 + 3 * flag + rng.normal(size=800)).round(), rng.poisson(0.2, 800)]
        )

    [context] = Continent().fit(draw() for _ in range(3)).contexts_
    assert set(context.graph.edges) == {(0, 2), (1, 2)}
