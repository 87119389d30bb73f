"""What a message advises works as it is given."""

import ast
import inspect
import re
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import continent
from continent import Continent, InputWarning
from continent.cli import commands, main

pytestmark = pytest.mark.filterwarnings("ignore::continent.InputWarning")
TABLE = pd.DataFrame(np.random.default_rng(0).normal(20, 3, (24, 2)).round(2), columns=["é", "b"])
CLEAN = TABLE.to_csv(index=False)
MONTHLY = TABLE.assign(when=pd.date_range("2023-01-01", periods=24, freq="MS").strftime("%d/%m/%Y 08:30"))
LARGE = (TABLE * 100).round().astype(int)

# A file, and the words of the message that are to be typed.
CASES = {
    "blanks": (CLEAN.replace(",", " "), r'--sep " "'),
    "decimal commas": (TABLE.to_csv(index=False, sep=";", decimal=","), r"--decimal \S"),
    "spaces in numbers": (LARGE.map("{:,}".format).to_csv(index=False, sep=";").replace(",", " "), r"--dec.*(?= if)"),
    "apostrophes": (LARGE.map("{:,}".format).to_csv(index=False, sep=";").replace(",", "'"), r"--dec.*(?= if)"),
    "no names": (TABLE.to_csv(index=False, header=False), "--no-header"),
    "years as names": (CLEAN.replace("é,b", "2023,2024"), "--header"),
    "a wide title": ("Report,May\n" + TABLE.assign(c=TABLE.b**2 % 1).to_csv(index=False), r"--skip-rows \d"),
    "a mark for a gap": (CLEAN + "-999,20\n-999,21\n", r"--missing \S+"),
    "day or month first": (MONTHLY.to_csv(index=False), r'--date-format "%d\S+'),
}


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Only the reading matters here, so nothing is learned or drawn."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(commands, "_finish", lambda model, options: model.save(options.out) or 0)

    def call(line):
        return main(shlex.split(line)), capsys.readouterr().err

    return call


@pytest.mark.parametrize("case", CASES)
def test_the_advised_option_settles_it(run, case):
    content, advice = CASES[case]
    Path("a.csv").write_text(content, "utf-8")
    option = re.search(advice, run("fit a.csv --out first")[1])[0].rstrip(".")
    code, said = run(f"fit {option} a.csv --out second")
    assert code == 0 and "--" not in said
    assert Continent.load("second").episodes_[0].rows >= len(TABLE)


def test_a_date_format_is_for_the_dates_that_it_fits(run):
    MONTHLY.assign(when=pd.date_range("2023-01-01", periods=24).strftime("%Y年%m月%d日")).to_csv("a.csv", index=False)
    TABLE.add(1).assign(when=pd.date_range("2024-01-01", periods=24)).to_csv("b.csv", index=False)
    assert "--" not in run("fit a.csv b.csv --date-format %Y年%m月%d日 --out out")[1]
    assert Continent.load("out").stream_.columns.time == "when"


def test_a_new_column_can_be_excluded_in_any_letter_case(run):
    TABLE.to_csv("a.csv", index=False)
    (TABLE + 1).assign(Extra=TABLE.b**2 % 1).to_csv("b.csv", index=False)
    run("fit a.csv --out out")
    assert "exclude it" in run("update out b.csv")[1]
    assert run("update out b.csv --exclude extra") == (0, "")


def test_fit_takes_the_argument_that_its_warning_advises():
    with pytest.warns(InputWarning, match="skip_repeats=True"):
        assert len(Continent().fit([TABLE, TABLE]).episodes_) == 2
    assert len(Continent().fit([TABLE, TABLE], skip_repeats=True).episodes_) == 1


def test_doubtful_dates_in_python_get_advice_for_python():
    with pytest.warns(InputWarning, match=r"one order; convert the column with pandas\.to_datetime\. "):
        assert Continent().fit([MONTHLY]).stream_.columns.time is None
    converted = MONTHLY.assign(when=pd.to_datetime(MONTHLY.when, dayfirst=True))
    assert Continent().fit([converted]).stream_.columns.time == "when"


def test_every_option_and_argument_that_the_source_names_exists(capsys):
    for command in ("fit", "update", "assign", "effect", "whatif"):
        with pytest.raises(SystemExit):
            main([command, "--help"])
    flag = r"(?<![\w(-])--[a-z][a-z-]+"
    flags = {"--version", "--help", *re.findall(flag, capsys.readouterr().out)}
    arguments = {name for call in (Continent, Continent.fit) for name in inspect.signature(call).parameters}
    trees = [ast.parse(file.read_bytes()) for file in Path(continent.__file__).parent.rglob("*.py")]
    texts = "\n".join(str(node.value) for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Constant))
    assert set(re.findall(flag, texts)) <= flags
    assert set(re.findall(r"pass (\w+)=", texts)) <= arguments
