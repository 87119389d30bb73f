"""Tables for someone else's paper: their layout, their CSV, and their LaTeX as it compiles."""

import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from continent_bench.figures import replication, tables
from continent_bench.figures.cells import Cell
from continent_bench.figures.listing import TABLE_TITLES, table_stems
from continent_bench.figures.means import estimate
from continent_bench.figures.results import Results
from continent_bench.figures.table import Table
from continent_bench.settings.schema import SUSPECTS

SNAPSHOT = Path(__file__).parents[2] / "results/snapshot"
AWKWARD = r"[R² α −½ ü] 50% & $x_1^2$ #~ {\input{x}} <a|b> *q* --é Ω 因"
FAMILIES = {
    "nets": {"source": "fitted", "figure": "families", "sizes": [5, 10], "is_family": True},
    "brains": {"source": "netsim", "figure": "families", "is_family": True},
    "biased": {"source": "fitted", "figure": "families_bias", "is_family": True},
}
METHODS = {"ges": {}, "continent_plus": {"contexts": True}, "resit": {"max_runs": 2}}


def saved(results, folder):
    folder.mkdir(exist_ok=True)
    for stem in (*table_stems(results.config), "table1_held_out"):
        replication.table(stem, results).save(folder)
    return folder


@pytest.fixture(scope="module")
def awkward(invent, ending, tmp_path_factory):
    studies = {"selection_bias": {"title": AWKWARD, "sizes": [5, 10]}, "proteins": {"source": "sachs"}} | FAMILIES
    crowd = {f"m{number}": {"label": f"A LONG NAME, WITH MANY WORDS {number}"} for number in range(40)}
    own = {"continent": {"contexts": True, "in_paper": True}, "ges": {"label": AWKWARD, "in_paper": True}}
    results = ending(invent(studies, METHODS | own | crowd), "error", "method == 'ges' and seed == 0")
    results = Results(results.runs, results.steps, results.config | {"focus": "ges", "note": AWKWARD})
    return saved(results, tmp_path_factory.mktemp("awkward"))


@pytest.fixture(scope="module")
def snapshot(tmp_path_factory):
    return saved(Results.read(SNAPSHOT), tmp_path_factory.mktemp("snapshot"))


def compiled(files, folder, options=""):
    """The log, and the PDF."""
    inputs = "".join(f"{file.read_text('ascii')}\\clearpage\n" for file in files)
    preamble = rf"\documentclass[{options}]{{article}}\usepackage{{booktabs}}"
    (folder / "all.tex").write_text(f"{preamble}\n\\begin{{document}}\n{inputs}\\end{{document}}\n")
    done = subprocess.run(
        ["pdflatex", "-interaction=batchmode", "-halt-on-error", "all"], cwd=folder, capture_output=True
    )
    log = (folder / "all.log").read_text("latin-1")
    assert done.returncode == 0, log[-2000:]
    return log, folder / "all.pdf"


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
@pytest.mark.parametrize(
    ("made", "options"),
    [("awkward", ""), ("awkward", "twocolumn"), pytest.param("snapshot", "", marks=pytest.mark.slow)],
)
def test_every_latex_table_compiles_and_fits_its_page(request, tmp_path, made, options):
    files = sorted(request.getfixturevalue(made).glob("*.tex"))
    log, _ = compiled(files, tmp_path, options)
    assert len(files) > 20
    assert re.findall(r"Overfull.*|Float too large.*|Missing character.*", log) == []


@pytest.mark.skipif(not (shutil.which("pdflatex") and shutil.which("pdftotext")), reason="needs pdflatex and pdftotext")
def test_a_users_text_stays_text_and_a_long_table_loses_no_cell(tmp_path):
    cells = pd.DataFrame([[f"r{row}c{column}e" for column in range(20)] for row in range(120)]).rename(columns=str)
    Table("long", cells, r"50% & $1 #2 {\relax} <a|b> α").save(tmp_path)
    _, pdf = compiled([tmp_path / "long.tex"], tmp_path)
    text = subprocess.check_output(["pdftotext", "-layout", pdf, "-"], encoding="utf-8")
    assert r"50%&$1#2{\relax}<a|b>α" in text.replace(" ", "")
    assert set(re.findall(r"r\d+c\d+e", text)) == set(cells.to_numpy().flat)


@pytest.mark.parametrize("made", ["awkward", "snapshot"])
def test_a_csv_holds_numbers_and_every_table_says_whether_its_data_shaped_the_default(request, made):
    for file in request.getfixturevalue(made).glob("*.csv"):
        numbers = pd.read_csv(file, low_memory=False)
        texts = numbers.select_dtypes(exclude="number")
        assert not [own for own in set(texts.to_numpy().flat) if re.match(r"[-+]?\d|–", str(own))], file.name
        if len(numbers):
            table = Table.read(file.parent, file.stem)
            shown = {cell.text for grid in table.grids for line in grid for cell in line}
            assert numbers.shaped.notna().all() and ("Shaped" in shown) == (numbers.shaped.nunique() > 1)
            assert re.search(r"[Ss]haped? (says whether )?the default", table.caption)


def test_no_table_says_our(awkward):
    texts = [*TABLE_TITLES.values(), *(file.read_text("utf-8") for file in awkward.glob("*.md"))]
    assert not re.findall(r"(?i)\bours?\b.*", "\n".join(texts))


def test_a_table_comes_back_from_its_markdown(tmp_path):
    parts = pd.DataFrame({AWKWARD: [Cell("**", {}, is_best=True), "**a**"]}), pd.DataFrame({"b": [AWKWARD]})
    table = Table("mine", parts[0], "A caption", parts)
    table.save(tmp_path)
    read = Table.read(tmp_path, "mine")
    assert (read.markdown(), read.caption) == (table.markdown(), "A caption")
    assert [line[0].is_best for line in read.grids[0]] == [False, True, False]


def test_a_large_count_is_not_rounded_in_the_csv(tmp_path):
    Table("mine", pd.DataFrame([{"a": 1, "Edges": 123456}, {"a": 2}], dtype=object), "").save(tmp_path)
    assert (tmp_path / "mine.csv").read_text().split() == ["a,edges", "1,123456", "2,"]


def test_runs_that_share_their_rows_are_one_observation(invent):
    runs = invent({"proteins": {"source": "sachs"}, "drift": {}}, {"ges": {}}).runs
    shared, own = runs[runs.study == "proteins"], runs[runs.study == "drift"]
    assert format(estimate(shared, "f1")) == f"{shared.f1.mean():.2f}"
    assert format(estimate(shared.assign(origin_first=1.0), "origin_first")) == "1.00"
    as_one = pd.DataFrame({"f1": [shared.f1.mean(), *own.f1], "weight": 1.0})
    assert estimate(runs, "f1") == pytest.approx(estimate(as_one, "f1"))


def test_the_comparison_has_the_focus_first_and_the_best_on_the_same_runs_in_bold(invent):
    results = invent({f"s{number}": {} for number in range(5)} | {"proteins": {"source": "sachs"}}, METHODS)
    runs = results.runs.assign(f1=results.runs.method.map({"ges": 0.6, "continent_plus": 0.4, "resit": 0.9}))
    runs["f1"] += np.where(runs.seed % 2, 0.1, -0.1)
    runs.loc[runs.eval("study == 's1' and method == 'ges'"), "f1"] = [1.0, 1.0, 0.0, 0.0]
    table = tables.comparison(Results(runs, results.steps, results.config))
    assert [len(grid[0]) - 1 for grid in table.grids] == [3, 2, 1]
    assert table.markdown().split("\n\n")[-1].splitlines()[2:] == [
        "| continent_plus | 0.40 |",
        "| ges | 0.60 |",
        "| resit | **0.90†** |",
    ]
    assert table.cells.s0.tolist() == ["0.40 ± 0.12", "0.60 ± 0.12", "0.90 ± 0.14†"]
    assert table.numbers.query("experiment == 's1' and is_best").method.tolist() == ["ges"]  # on resit's two runs
    assert table.latex().count(r"\bfseries") == table.numbers.is_best.sum() == 6


def test_the_best_by_a_distance_is_the_lowest(invent):
    results = invent({"drift": {}}, {"ges": {}, "boss": {}})
    numbers = tables.comparison(
        Results(results.runs, results.steps, results.config | {"lead_metric": "sid_norm"})
    ).numbers
    assert numbers.method[numbers.is_best].item() == results.runs.groupby("method").sid_norm.mean().idxmin()


def test_the_families_weigh_alike_and_a_rival_is_compared_on_its_own_runs(invent, ending):
    results = invent(FAMILIES, METHODS)
    runs = results.runs.assign(auprc=0.7, found_edges=8)  # of which 2 are firm
    results = ending(Results(runs, results.steps, results.config), "skipped", "method == 'ges' and study == 'brains'")
    table = tables.families(results)
    one_table = table.cells.set_index("One table")
    f1 = runs[runs.study != "biased"].pivot(index=["study", "d", "seed"], columns="method", values="f1")

    def mean(method, on):
        return f"{f1[method][f1[on].notna()].groupby('study').mean().mean():.2f}"

    assert one_table.Mean.continent_plus == mean("continent_plus", on="continent_plus")
    assert one_table.Mean.resit == f"{mean('resit', on='resit')} (6: {mean('continent_plus', on='resit')})"
    assert one_table.Mean.ges == f"{f1.ges.nets.mean():.2f} (8: {f1.continent_plus.nets.mean():.2f})"
    assert one_table.brains.ges == "skipped"
    assert one_table.Mean.tolist()[-4:] == ["12 of 24", "0.25", "0.70", 12]
    assert [cell.text for cell in table.grids[1][0]] == ["In episodes", "biased", "Mean"]
    assert "All this data shaped" in table.caption


def test_a_family_has_no_row_per_size_and_a_skipped_run_is_not_unsupported(invent, ending):
    results = ending(invent(FAMILIES, METHODS), "skipped", "method == 'ges'")
    summary = tables.summary(results)
    assert len(summary.cells) == len(FAMILIES) * len(METHODS) and set(summary.cells.d) == {"all"}
    assert set(summary.cells.query("Method == 'ges'").F1) == {"skipped"}
    assert summary.numbers[["skipped", "unsupported", "missing"]].sum().tolist() == [16, 0, 0]
    assert replication.table("coverage", results).cells.ges[0] == "8 (8 skipped)"


def test_a_family_of_incidents_is_in_the_tables_of_root_causes(invent):
    design = {"source": "sockshop", "task": SUSPECTS, "is_family": True, "sizes": [5, 10]}
    results = invent({"shop": design}, {"continent_plus": {"contexts": True}, "dowhy": {}})
    is_first = (results.runs.seed > 0).astype(float)
    runs = results.runs.assign(f1=np.nan, origin_first=is_first, origin_top3=1.0, variant=None)
    results = Results(runs, results.steps, results.config)
    assert tables.root_causes(results).cells.First.tolist() == ["6 of 8"] * 2
    assert replication.table("root_cause_leads", results).cells.Data.tolist() == ["measured"]


def test_data_that_was_set_aside_is_called_blind(invent):
    results = invent(
        {"drift": {}, "mine": {"source": "files"}, "blind": FAMILIES["nets"] | {"set_aside": True}}, {"ges": {}}
    )
    assert tables.summary(results).cells.Shaped.tolist() == ["yes", "no", "no, blind"]
