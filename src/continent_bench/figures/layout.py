"""What all tables of results share: how a row names its data and method, and whether that data shaped the default."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import pandas as pd

from continent_bench.figures.cells import Cell
from continent_bench.figures.results import Results
from continent_bench.figures.table import Table

Row = dict[str, Any]  # by heading
Rows = Iterator[Row]

SHAPED = "Shaped"
BLIND = "no, blind"
SHAPING = {
    "yes": "All this data shaped the default method, which was designed with it in view.",
    "no": "None of this data shaped the default method.",
    BLIND: "This data was set aside for a blind test, and did not shape the default method.",
}
MIXED = "Shaped says whether the default method was designed with that data in view."
ALL_SIZES = Cell("all", {})


def shaping(results: Results, study: str) -> str:
    if results.design(study).get("set_aside"):  # a stored config may lack the key
        return BLIND
    return "yes" if results.data(study).shaped else "no"


def experiment(results: Results, study: str, point: str = "", title: str = "") -> Row:
    name = Cell(title or results.title(study, point), {"experiment": study, "point": point})
    return {"Experiment": name, SHAPED: shaping(results, study)}


def method(results: Results, name: str) -> Cell:
    return Cell(results.label(name), {"*": name})


def sizes(results: Results, study: str, rows: pd.DataFrame) -> Iterator[tuple[Any, pd.DataFrame]]:
    """The runs of a study by d. Those of a family stay together."""
    if results.is_family(study):
        return iter([(ALL_SIZES, rows)] if len(rows) else [])
    return iter(rows.groupby("d"))


def lines(results: Results, runs: pd.DataFrame) -> Iterator[tuple[Row, pd.DataFrame]]:
    """For each experiment, point and size: the first cells of its rows, and its runs."""
    for study in results.studies():
        for point, at_point in runs[runs.study == study].groupby("point", sort=False):
            for d, rows in sizes(results, study, at_point):
                yield experiment(results, study, str(point)) | {"d": d}, rows


def table_of(
    stem: str,
    results: Results,
    rows: Iterable[Row],
    caption: str,
    arrange: Callable[[pd.DataFrame], Iterable[pd.DataFrame]] = lambda values: [values],
) -> Table:
    """The CSV has these rows, and a reader gets them as arranged. If all are alike in Shaped, the caption says it."""
    values = pd.DataFrame(list(rows), dtype=object)
    if values.empty:
        return Table(stem, values, f"{caption} {results.config['note']}".strip())
    values[SHAPED] = values.pop(SHAPED)
    is_mixed = values[SHAPED].nunique() > 1
    sentence = MIXED if is_mixed else SHAPING[values[SHAPED].iloc[0]]
    parts = arrange(values if is_mixed else values.drop(columns=SHAPED))
    return Table(stem, values, f"{caption} {sentence} {results.config['note']}".strip(), tuple(parts))
