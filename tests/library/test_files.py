"""Comments, marks in numbers, rows about the data, packed files and limits."""

import bz2
import gzip
import io
import lzma
import tracemalloc
import unicodedata
import zipfile
from decimal import Decimal

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from continent import InputError, InputWarning
from continent.core.work import watched_by
from continent.data import limits, lines
from continent.data.columns import Columns
from continent.data.episodes import read_episodes
from continent.data.margins import data_rows
from continent.data.reading import Reading, read_table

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
        rows, _, columns, *_ = read_episodes(frame, name, columns or Columns(), mixed=True)[0]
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
    "decimal commas": (TABLE.to_csv(index=False, sep=";", decimal=","), {}),
    "decimal commas between tabs": (TABLE.to_csv(index=False, sep="\t", decimal=","), {}),
    "decimal commas between bars": (TABLE.to_csv(index=False, sep="|", decimal=","), {}),
    "decimal commas in quotes": (TABLE.to_csv(index=False, decimal=","), {}),
    "decimal commas beside dates": (TABLE.assign(day="31.01.2024").to_csv(index=False, sep=";", decimal=","), {}),
    "carriage returns": (CLEAN.replace("\n", "\r"), {}),
    "units": (CLEAN.replace("\n", "\nmg,,1/s\n", 1), {}),
    "a total in any language": (NAMED + line("Insgesamt", TABLE.sum()), {}),
    "a total without a label": (CLEAN + line("", TABLE.sum(), 0)[1:], {}),
    "a mean in any language, below a total": (NAMED + line("Summe", TABLE.sum()) + line("Mittel", TABLE.mean()), {}),
    "a total of terms that were rounded later": (NAMED + line("TOTAL:", TABLE.sum() + 0.03), {}),
    "a mean alone": (NAMED + line("Average", TABLE.mean(), 1), {}),
    "a mark of byte order, though the encoding is given": ("\ufeff" + CLEAN, {"encoding": "utf-8"}),
    "inches": (TABLE.assign(note=[f'{k}" tube' for k in range(30)]).to_csv(index=False, sep="\t", quoting=3), {}),
    "paragraphs": (
        TABLE.assign(note=[f"no, no, no, no\nyes, yes, yes, v{k}" for k in range(30)]).to_csv(index=False),
        {},
    ),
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
    "two stray quotes": (NAMED.replace("s3,", '"s3,').replace("s20,", 's20",'), {}, "line 5 opens a quote"),
    "two on neighbouring lines": (
        NAMED.replace("s3,", '"s3,').replace("s4,", '"s4,').replace(",", "\t"),
        {},
        "line 5 ",
    ),
    "two between blanks": (
        NAMED.replace("s3,", '"s3,').replace("s9,", 's9",').replace(",", " "),
        {"sep": " "},
        "line 5 ",
    ),
    "no header, and mostly text": (TABLE.assign(b="x", c="y").to_csv(index=False, header=False), {}, "--no-header"),
    "a last row with a level and strays": (
        TABLE.assign(arm="A").to_csv(index=False) + "?,?,?,A\n",
        {},
        r"row 32: '\?'",
    ),
    "very many columns": (("abc," * 200_000 + "\n") * 2, {}, "too many columns: the limit is 2,000"),
    "a point of either kind": (grouped(".", ";"), {}, r"row 2: '1.050' .* --thousands \. if it is 1050"),
    "a comma of either kind": (grouped(",", ","), {}, "--decimal , if it is 1.05, or .*--thousands , if it is 1050"),
    "commas of either kind between semicolons": (grouped(",", ";"), {}, "row 2: '1,050' .* if it is 1050"),
    "one slip among thousands": (grouped(",", ";").replace("947", "9,47", 1), {}, "row 2: '1,050'"),
    "lists beside thousands": (grouped(",", ",").replace(",9\n", ',"1,2"\n'), {}, "row 2: '1,050'"),
    "a point among decimal commas": (
        TABLE.to_csv(index=False, sep=";", decimal=",") + "1.050;2;3",
        {},
        "row 32: '1.050'",
    ),
    "one column of either kind": ("n\n" + "1,050\n947\n" * 9, {}, "row 2: '1,050' .* if it is 1050"),
    "one column or two": ("52,9\n51,3\n" * 9, {"header": False}, "--decimal , if it is one number, or --sep ,"),
    "one column that begins with a stray": ("n\ninf\n" + "1.5\n" * 20, {}, "column 'n', row 2"),
    "one column without a name": ("0\nNA\n" + "1.5\n" * 20, {}, "--no-header"),
    "blanks between whole numbers": (COUNTS.to_csv(index=False, sep=" "), {}, "--sep"),
    "colons": (CLEAN.replace(",", ":"), {}, "--sep"),
    "narrow spaces": (grouped("\u202f", ";"), {}, '--thousands " " if it is 1050'),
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


@pytest.mark.parametrize(
    ("content", "notice", "rows"),
    [
        (SAME["a total in any language"][0], r"left out row 32 \('Insgesamt'\)", 30),
        (NAMED + "Total,21.5,18.25,19.75\n", r"kept row 32 \('Total'\)", 31),
        (NAMED + line("Max", TABLE.mean()), r"kept row 32 \('Max'\)", 31),
        (NAMED + line("Teil", TABLE.sum()) + "s30,1,2,3\n", r"kept row 33 \('s30'\)", 31),
        (NAMED.replace("s3,", '"s\n3",'), "quotes join lines 5 to 6", 30),
        (CLEAN + "21.5,18.25\n", "line 32 has fewer cells", 31),
    ],
    ids=["a total", "a firm called Total", "a man called Max", "a subtotal", "a line break", "a short line"],
)
def test_a_doubtful_row_gets_a_notice_and_stays_unless_it_is_proved_no_data(read, content, notice, rows):
    with pytest.warns(InputWarning, match=notice):
        assert len(read(content)) == rows


def test_a_label_does_not_make_a_mean_of_coarse_values(read):
    assert len(read("a,b,rating\n" + "1,5,Good\n5,2,Poor\n" * 6 + "3,4,Average\n")) == 13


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
    found = read(TABLE.assign(harm=["None", "Mild"] * 15, c=["None", "Null", "NAN", *TABLE.c[3:]]).to_csv(index=False))
    assert found.harm.tolist() == [1, 0] * 15
    assert found.c.isna().sum() == 3


DATA = {
    "answers from 1 to 5": lambda rng: rng.integers(1, 6, (30, 4)),
    "rare events": lambda rng: rng.random((200, 5)) < 0.01,
    "running totals": lambda rng: np.cumsum(rng.poisson(50, (60, 4)) * (rng.random((60, 1)) < 0.7), axis=0),
    "a doubling dose, in two units": lambda rng: np.outer(2 ** np.arange(25), rng.integers(1, 9, 2)),
    "a steady process that ends on its mean": lambda rng: np.vstack(
        [rows := rng.normal(50, 1, (40, 6)).round(2), rows.mean(axis=0).round(2)]
    ),
    "many small counts": lambda rng: rng.poisson(0.5, (10, 1000)),
    "centred": lambda rng: rng.normal(size=(12, 2)).round(1),
}


@pytest.mark.parametrize("kind", DATA)
def test_a_row_of_data_is_no_summary(rng, kind):
    for _ in range(15):
        rows = DATA[kind](rng).astype(float)
        assert data_rows(pd.DataFrame(rows), rows, []).all()


@pytest.mark.parametrize(("suffix", "packer"), [("gz", gzip), ("BZ2", bz2), ("xz", lzma)])
def test_packed_files(read, suffix, packer):
    packed = packer.compress(CLEAN.encode("utf-16"))
    assert_same(read(packed, f"a.csv.{suffix}", encoding="utf-16"), TABLE)
    with pytest.raises(InputError, match=rf"a\.csv\.{suffix}"):
        read(packed[:-20], f"a.csv.{suffix}", encoding="utf-16")


def test_a_zip_holds_one_file_beside_what_a_mac_adds(read, tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        for name in ("data/", "data/.DS_Store", "__MACOSX/data/._a.csv"):
            archive.writestr(name, "")
        archive.writestr("data/a.csv", CLEAN)
    assert_same(read(None, "a.zip"), TABLE)
    with zipfile.ZipFile(tmp_path / "a.zip", "a") as archive:
        archive.writestr("data/b.csv", CLEAN)
    with pytest.raises(InputError, match="expected one file in it, got 2"):
        read(None, "a.zip")


def test_accents_and_apostrophes_match_however_they_are_typed(read):
    table = TABLE.assign(région=["Côte d'Or", "Isère", "Côte d’Or"] * 10).to_csv(index=False)
    found = read(unicodedata.normalize("NFD", table), columns=Columns(only=["a", "région"]))
    assert found.iloc[:, 1].tolist() == [0, 1, 0] * 10


@pytest.mark.parametrize("spelling", ["%d-%b-%y", "%d%b%Y", "%B %d, %Y", "%d. %m. %Y", "%m/%d/%Y %I:%M %p"])
def test_dates_put_the_rows_in_order_in_any_spelling_and_letter_case(read, spelling):
    days = pd.date_range("2024-04-20", periods=30).strftime(spelling).str.upper()
    assert_same(read(TABLE.assign(when=days)[::-1].to_csv(index=False)), TABLE)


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


def test_a_hidden_sheet_is_read_only_if_it_is_named(read, tmp_path):
    with pd.ExcelWriter(tmp_path / "a.xlsx", engine="openpyxl") as writer:
        COUNTS.to_excel(writer, sheet_name="lookup", index=False)
        TABLE.to_excel(writer, sheet_name="data", index=False)
        writer.book.active = 1
        writer.book["lookup"].sheet_state = "hidden"
    assert_same(read(None, "a.xlsx"), TABLE)
    assert_same(read(None, "a.xlsx", sheet="lookup"), COUNTS)


def test_a_formula_without_a_value_is_no_gap(read, tmp_path):
    workbook(tmp_path, A32="Total", B32="=SUM(B2:B31)")
    assert_same(read(None, "a.xlsx"), TABLE)
    workbook(tmp_path, C9="=A9*2")
    with pytest.raises(InputError, match="column 'c', row 9: its formulas have no stored values"):
        read(None, "a.xlsx")


def test_a_far_cell_in_a_sheet_is_refused(read, tmp_path):
    workbook(tmp_path, XFD50000="x")
    with pytest.raises(InputError, match="row 50000 has a cell in column 16,384"):
        read(None, "a.xlsx")


def test_a_file_past_the_limit_is_refused_before_it_is_kept(read, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_CELLS", 299_999)
    monkeypatch.setattr(lines, "BLOCK", 10_000)
    (tmp_path / "a.csv").write_text("a,b,c\n" + "1.5,2.5,3.5\n" * 100_000)
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match="too many cells"):
            read(None)
        assert tracemalloc.get_traced_memory()[1] < 500_000
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("mark", [".", "\u00a0", "'"])
def test_thousands_beside_a_decimal_comma_need_no_option(read, mark):
    table = COUNTS + 0.5
    spelt = table.map(lambda value: f"{value:_}".replace(".", ",").replace("_", mark))
    assert_same(read(spelt.to_csv(index=False, sep=";")), table)


def test_other_numbers_settle_a_doubtful_comma(read):
    assert read(grouped(",", ";").replace(";9", ";0,5")).a[0] == 1.05


FLOW = "".join(f"{value}\n" for value in TABLE.a)
ONE_COLUMN = {
    "plain": ("flow\n" + FLOW, {}),
    "a separator that it lacks": ("flow\n" + FLOW, {"sep": ","}),
    "a title": ("Gauge 7, daily; raw\n\nflow\n" + FLOW, {}),
    "blank lines and gaps": ("flow\nNA\n" + FLOW.replace("\n", '\n\n""\n'), {}),
    "decimal commas": ("flow\n" + FLOW.replace(".", ","), {}),
    "a title and decimal commas": ('Gauge 7, daily\n"flow"\n' + FLOW.replace(".", ","), {}),
    "decimal commas in quotes": (TABLE.a.rename("flow").to_csv(index=False, decimal=","), {}),
    "no header": (FLOW, {"header": False}),
    "no header, and decimal commas": (FLOW.replace(".", ","), {"header": False, "decimal": ","}),
}


@pytest.mark.parametrize("case", ONE_COLUMN)
def test_one_column(read, case):
    content, how = ONE_COLUMN[case]
    assert_same(read(content, **how), TABLE.a.to_frame("X1" if "header" in how else "flow"))


def test_two_columns_of_whole_numbers_are_not_one(read):
    assert_same(read("Counts\n" + COUNTS.to_csv(index=False)), COUNTS)


@pytest.fixture(params=[1, 100, lines.BLOCK], ids="blocks of {}".format)
def long_file(request, tmp_path, monkeypatch):
    """Reads a file in which the given text begins on line 102, far below the head."""
    monkeypatch.setattr(lines, "BLOCK", request.param)

    def call(text):
        (tmp_path / "a.csv").write_text("a,b,c\n" + "1.5,2,x\n" * 100 + text)
        return read_table(tmp_path / "a.csv", Reading())

    return call


def test_rows_keep_their_lines_across_blocks(long_file):
    found = long_file('\n3,4,"y\nz"\n5,6\n7,8, "w"\n' + "9,NA,x\n" * 40).loc[101:107]
    assert found.a.to_dict() == {101: 1.5, 103: 3, 105: 5, 106: 7, 107: 9}
    assert found.c.dropna().tolist() == ["x", "y\nz", "w", "x"]


@pytest.mark.parametrize("text", ["1,2,x,4\n", '1,2,"x', '1,2,"x\n3,4,x\n5,6,x"\n'])
def test_a_fault_far_down_is_named_by_its_line(long_file, text):
    with pytest.raises(InputError, match="line 102 "):
        long_file(text)


def test_floats_come_back_to_the_last_bit(tmp_path, rng):
    table = pd.DataFrame(rng.normal(size=(2000, 2)) * 10.0 ** rng.integers(-30, 30, (2000, 2)), columns=["a", "b"])
    table.to_csv(tmp_path / "a.csv", index=False)
    assert_same(read_table(tmp_path / "a.csv", Reading()), table)


def test_reading_shows_its_progress_with_totals(long_file):
    totals = []
    with watched_by(lambda steps, doing, count: totals.append(count) or steps):
        long_file("")
    assert totals and all(totals)


@pytest.mark.parametrize(
    ("written", "changed"),
    [
        (b"</fills>", b"<fill/></fills>"),
        (b"schemas.openxmlformats.org/officeDocument/2006", b"purl.oclc.org/ooxml/officeDocument"),
        (b"</sheetData>", b""),
    ],
    ids=["an empty fill", "strict", "a broken sheet"],
)
def test_a_workbook_that_cannot_be_read_gets_advice(read, tmp_path, written, changed):
    workbook(tmp_path)
    with zipfile.ZipFile(tmp_path / "a.xlsx") as source, zipfile.ZipFile(tmp_path / "b.xlsx", "w") as copy:
        for name in source.namelist():
            copy.writestr(name, source.read(name).replace(written, changed))
    with pytest.raises(InputError, match=r"b\.xlsx: .* save it as CSV"):
        read(None, "b.xlsx")


@pytest.mark.parametrize("name", ["b.csv", "b.xlsx", "b.parquet", "b.gz", "b.zip"])
def test_a_damaged_or_misnamed_file_is_refused_by_name(read, tmp_path, name):
    openpyxl.Workbook().save(tmp_path / "empty.xlsx")
    for content in (b"", (tmp_path / "empty.xlsx").read_bytes(), TABLE.to_parquet()[:-20]):
        with pytest.raises(InputError, match=name):
            read(content, name)


ODD = {
    "binary": pa.array([b"\xff"] * 30),
    "list": pa.array([[1, 2]] * 30),
    "struct": pa.array([{"x": 1}] * 30),
    "time": pa.array([1] * 30, pa.time64("ns")),
    "duration": pa.array([1] * 30, pa.duration("s")),
    "endless date": pa.array([2**31 - 1] * 30, pa.date32()),
    "past 9999 in its zone": pa.array([253_402_300_799] * 30, pa.timestamp("s", "Europe/Berlin")),
}


@pytest.mark.parametrize("kind", ODD)
def test_an_odd_parquet_column_leaves_the_others_as_they_are(tmp_path, kind):
    TABLE.assign(odd=pd.arrays.ArrowExtensionArray(ODD[kind])).to_parquet(tmp_path / "a.parquet")
    assert_same(read_table(tmp_path / "a.parquet", Reading()).drop(columns="odd"), TABLE)


def test_sparks_open_ended_dates_keep_their_year(tmp_path):
    ends = pa.array([253_402_300_799] * 30, pa.timestamp("s"))
    pq.write_table(pa.table({"end": ends}), tmp_path / "a.parquet", use_deprecated_int96_timestamps=True)
    assert set(read_table(tmp_path / "a.parquet", Reading()).end.dt.year) == {9999}
