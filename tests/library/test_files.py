"""Comments, marks in numbers, rows about the data, packed files and limits."""

import gzip
import io
import tracemalloc
import zipfile
from decimal import Decimal

import numpy as np
import openpyxl
import pandas as pd
import pytest

from continent import InputError, InputWarning
from continent.data import limits
from continent.data.columns import Columns
from continent.data.episodes import read_episode
from continent.data.reading import Reading, read_table
from continent.data.summaries import are_summaries

pytestmark = pytest.mark.filterwarnings("ignore::continent.InputWarning")
TABLE = pd.DataFrame(np.random.default_rng(0).normal(20, 3, (30, 3)).round(2), columns=["a", "b", "c"])
CLEAN = TABLE.to_csv(index=False)
NAMED = TABLE.set_axis([f"s{k}" for k in range(30)]).rename_axis("sample").to_csv()
COUNTS = pd.DataFrame({"a": [1050, 947, 12_300, 8] * 3, "b": [4, 1, 9] * 4})


@pytest.fixture
def read(tmp_path):
    def call(content, name="a.csv", columns=None, **how):
        if content is not None:
            (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        frame = read_table(tmp_path / name, Reading(**how))
        rows, _, columns, _ = read_episode(frame, name, columns or Columns(), mixed=True)
        return pd.DataFrame(rows, columns=columns.variables)

    return call


def assert_same(found, expected):
    assert list(found) == list(expected)
    np.testing.assert_array_equal(found, expected.astype(float))


def savetxt(header, **options):
    text = io.StringIO()
    np.savetxt(text, TABLE, header=header, **options)
    return text.getvalue()


def line(label, values, digits=2):
    return ",".join([label, *(f"{value:.{digits}f}" for value in values)]) + "\n"


def grouped(mark, sep):
    return COUNTS.map(lambda value: f"{value:,}".replace(",", mark)).to_csv(index=False, sep=sep)


SAME = {
    "savetxt": (savetxt("a b c"), {"sep": " "}),
    "savetxt with commas": (savetxt("a,b,c", delimiter=","), {}),
    "comments above savetxt's names": (savetxt("run 7 of the new pump\na b c"), {"sep": " "}),
    "a comment as wide as the names": ("# my old data\n" + CLEAN.replace(",", " "), {"sep": " "}),
    "tabs and blanks": (CLEAN.replace(",", " \t").replace("\n", " \n  "), {"sep": " "}),
    "a column called #": (TABLE.rename_axis("#").to_csv(sep=" "), {"sep": " "}),
    "a title over two lines": ('"Report\nof May"\n' + CLEAN, {}),
    "carriage returns": (CLEAN.replace("\n", "\r"), {}),
    "units": (CLEAN.replace("\n", "\nmg,,1/s\n", 1), {}),
    "a total in any language": (NAMED + line("Insgesamt", TABLE.sum()), {}),
    "a total without a label": (CLEAN + line("", TABLE.sum(), 0)[1:], {}),
    "a total with a ratio": (NAMED + line("All", [TABLE.a.sum(), TABLE.b.sum(), 1.02]), {}),
    "a total at the top": (NAMED.replace("\n", "\n" + line("All", TABLE.sum()), 1), {}),
    "statistics": (NAMED + "".join(line(name, TABLE.agg(name)) for name in ("min", "max", "std", "mean")), {}),
    "a total and remarks": (NAMED + line("合計", TABLE.sum()) + "\nSource: our lab\nSee page 3\n", {}),
    "a remark among numbers": (CLEAN + "\nMeasured by Ann, Bo\n", {}),
}
REFUSED = {
    "a name with a blank": (CLEAN.replace(",", " ").replace("a", "a mg", 1), {"sep": " "}, "quotes round a name"),
    "an empty cell between blanks": (TABLE.mask(TABLE > 23).to_csv(index=False, sep=" "), {"sep": " "}, "write NA"),
    "an open quote": (NAMED.replace("s20", '"s20'), {}, "line 22 opens a quote"),
    "a point of either kind": (grouped(".", ";"), {}, r"row 2: '1.050' .* --thousands \. if it is 1050"),
    "a comma of either kind": (grouped(",", ","), {}, "--decimal , if it is 1.05, or .*--thousands , if it is 1050"),
    "narrow spaces": (grouped("\u202f", ";"), {}, "--thousands ' ' if it is 1050"),
    "a fraction among thousands": (CLEAN, {"thousands": ".", "decimal": ","}, r"pass --decimal \. if it is 20.38"),
    "a plain file after European ones": (grouped(".", ","), {"thousands": "."}, "--sep , if it is 1050"),
    "a decimal comma among thousands": (TABLE.to_csv(sep=";", decimal=","), {"thousands": ","}, "--decimal ,"),
    "a stray in the last row": (CLEAN + "<0.5,,\n", {}, "row 32: '<0.5'"),
}


@pytest.mark.parametrize("case", SAME)
def test_the_clean_table_comes_back(read, case):
    content, how = SAME[case]
    assert_same(read(content, **how), TABLE)


@pytest.mark.parametrize("case", REFUSED)
def test_what_is_ambiguous_is_refused_with_its_cause(read, case):
    content, how, cause = REFUSED[case]
    with pytest.raises(InputError, match=cause):
        read(content, **how)


def test_rows_that_are_left_out_get_a_notice(read):
    with pytest.warns(InputWarning, match=r"left out row 32 \('Insgesamt'\)"):
        read(SAME["a total in any language"][0])


def test_a_quoted_name_keeps_its_blank(read):
    table = TABLE.rename(columns={"a": "a mg"})
    assert_same(read(table.to_csv(index=False, sep=" "), sep=" "), table)


@pytest.mark.parametrize(("mark", "option"), [(".", "."), (",", ","), ("\u00a0", " "), ("’", "'")])
def test_the_advice_on_thousands_works(read, mark, option):
    assert_same(read(grouped(mark, ";"), thousands=option), COUNTS)


def test_a_doubtful_point_is_settled_by_the_user_or_by_another_number(read):
    assert read(grouped(".", ";"), decimal=".").a[0] == 1.05
    assert read(grouped(".", ";").replace(";9", ";0.5")).a[0] == 1.05
    with_more = grouped(".", ";").replace("\n", ";7\n").replace("b;7", "b;c")
    assert list(read(with_more, columns=Columns(exclude=["a"]))) == ["b", "c"]


def test_a_date_with_points_is_no_number(read):
    content = TABLE.assign(day="31.01.2024").to_csv(index=False, sep=";", decimal=",")
    assert_same(read(content, decimal=",", thousands="."), TABLE)


def test_none_is_a_level_among_words_and_a_gap_among_numbers(read):
    found = read(TABLE.assign(harm=["None", "Mild"] * 15, c=["None", *TABLE.c[1:]]).to_csv(index=False))
    assert found.harm.tolist() == [1, 0] * 15
    assert found.c.isna().sum() == 1


DATA = {
    "answers from 1 to 5": lambda rng: rng.integers(1, 6, (30, 4)),
    "rare events": lambda rng: rng.random((200, 5)) < 0.01,
    "running totals": lambda rng: np.cumsum(rng.poisson(50, (60, 4)) * (rng.random((60, 1)) < 0.7), axis=0),
    "a doubling dose": lambda rng: np.column_stack([2 ** np.arange(25), rng.normal(size=25)]),
    "centred": lambda rng: rng.normal(size=(12, 2)).round(1),
}


@pytest.mark.parametrize("kind", DATA)
def test_a_row_of_data_is_no_summary(rng, kind):
    tables = (DATA[kind](rng).astype(float) for _ in range(100))
    assert not any(are_summaries(rows[-k:], rows[:-k]) for rows in tables for k in (1, 3))


def test_packed_files(read, tmp_path):
    packed = gzip.compress(CLEAN.encode())
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("a.csv", CLEAN)
    assert_same(read(packed, "a.csv.gz"), TABLE)
    assert_same(read(None, "a.zip"), TABLE)
    with pytest.raises(InputError, match=r"a\.csv\.gz"):
        read(packed[:-20], "a.csv.gz")


def test_parquet_with_arrows_types_and_decimals(read, tmp_path):
    table = TABLE.convert_dtypes(dtype_backend="pyarrow").assign(c=[Decimal(f"{value:.2f}") for value in TABLE.c])
    table.assign(tags=[["x"]] * 30, nothing=None).to_parquet(tmp_path / "a.parquet")
    assert_same(read(None, "a.parquet", decimal=","), TABLE)


def workbook(tmp_path, units=(), **cells):
    book = openpyxl.Workbook()
    for row in [list(TABLE), *([units] if units else []), *TABLE.to_numpy().tolist()]:
        book.active.append(row)
    for place, value in cells.items():
        book.active[place] = value
    book.save(tmp_path / "a.xlsx")


def test_a_sheet_with_units_errors_and_remarks(read, tmp_path):
    workbook(tmp_path, units=["mg", "%", "m/s"], B3="#N/A", C4="#DIV/0!", F2="checked", H900="old")
    expected = TABLE.copy()
    expected.loc[0, "b"] = expected.loc[1, "c"] = np.nan
    assert_same(read(None, "a.xlsx"), expected)
    assert_same(read(None, "a.xlsx", decimal=",", thousands="."), expected)


def test_a_far_cell_in_a_sheet_is_refused(read, tmp_path):
    workbook(tmp_path, XFD50000="x")
    with pytest.raises(InputError, match="row 50000 has a cell in column 16,384"):
        read(None, "a.xlsx")


def test_a_file_past_the_limit_is_refused_before_it_is_kept(read, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_CELLS", 299_999)
    (tmp_path / "a.csv").write_text("a,b,c\n" + "1.5,2.5,3.5\n" * 100_000)
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match="too many cells"):
            read(None)
        assert tracemalloc.get_traced_memory()[1] < 500_000
    finally:
        tracemalloc.stop()
