"""The tables of means: Table 1, the summary, the plug-in metrics, and the lead over the pooled learner."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from continent_bench.figures import captions
from continent_bench.figures.catalogue import targets
from continent_bench.figures.comparison import absence, scored
from continent_bench.figures.leads import leads
from continent_bench.figures.listing import BAR
from continent_bench.figures.means import estimate, metric_named, weighted
from continent_bench.figures.results import RUN, Results
from continent_bench.figures.table import Table
from continent_bench.running import status

METRICS = {"shd_norm": "SHD", "sid_norm": "SID", "f1": "F1"}
SUMMARY = METRICS | {"precision": "Precision", "recall": "Recall"}
SERIES = {
    "f1": "Edges",
    "delay_right": "Right delay",
    "break_rows_f1": "Breaks' rows",
    "breaks_f1": "With variables",
    "seconds": "CPU seconds",
}
ROOT_CAUSES = {"origin_first": "First", "origin_top3": "First three", "seconds": "CPU seconds"}
OWN_RUNS = (
    "Means with 95% intervals over each method's runs. As in the figures, a failed run gets the worst score or, where"
    " there is none, is left out for every method."
)


def tables(results: Results) -> Iterator[Table]:
    for target in targets(results.config, results.pairs()):
        for stem in target.tables:
            if stem in MAKERS:
                yield MAKERS[stem](results.only(target.needs))


def table1_held_out(results: Results) -> Table:
    headings = {f"held_out_{metric}": name for metric, name in METRICS.items()}
    table = _means("table1_held_out", results, headings, captions.HELD_OUT)
    assert table.numbers is not None
    numbers = table.numbers.rename(columns=lambda column: column.removeprefix("held_out_"))
    return Table(table.stem, table.cells, table.caption, numbers)


def summary(results: Results) -> Table:
    caption = "Normalised SHD and SID, and orientation F1, precision and recall, of every method's union graph."
    return _means("summary", results, SUMMARY, caption)


def metrics(results: Results) -> Table:
    described = {column: text for column, text in results.config["metrics"].items() if column in results.runs}
    glossary = " ".join(f"{column}: {text.rstrip('.')}." for column, text in described.items())
    caption = f"The plug-in metrics of every method's union graph; shares of edges are pooled by count. {glossary}"
    return _means("metrics", results, {column: column for column in described}, caption)


def series(results: Results) -> Table:
    caption = (
        "Time series: the F1 of the summary graph's edges, the share of the found true edges whose delay is right, and"
        " the F1 of the breaks by their rows alone and with their variables. A rival is scored under the settings that"
        " suit it best, and its time is that of its whole grid."
    )
    own = results.only(pair for pair in results.pairs() if results.is_series(pair[0]))
    return _with_settings(_means("series", own, SERIES, caption), own)


def root_causes(results: Results) -> Table:
    caption = (
        "Root causes: in how many incidents the origin is the first suspect, and is among the first three. A rival"
        " is scored under the settings that suit it best, and its time is that of its whole grid."
    )
    own = results.only(pair for pair in results.pairs() if results.is_incident(pair[0]))
    return _with_settings(_means("root_causes", own, ROOT_CAUSES, caption), own)


def against_pooled(results: Results) -> Table:
    runs = scored(_by_line(results.pick("majority")), "f1")
    bar = runs.loc[runs.method == BAR, [*RUN, "f1"]]
    paired = runs[runs.method != BAR].merge(bar, on=RUN, suffixes=("", "_bar"))
    paired = paired.assign(difference=paired.f1 - paired.f1_bar)
    cells = []
    numbers = []
    for shown, keys, own in _groups(results, paired):
        lead = weighted(own, "difference").within(-1, 1)
        f1 = weighted(own, "f1").value
        bar_f1 = weighted(own, "f1_bar").value
        means = {"F1": f"{f1:.2f}", "Pooled": f"{bar_f1:.2f}", "Difference": format(lead)}
        cells.append(shown | means | {"Runs": len(own)})
        difference = {"difference": lead.mean, "difference_low": lead.low, "difference_high": lead.high}
        numbers.append(keys | {"runs": len(own), "f1": f1, "pooled_f1": bar_f1} | difference)
    caption = (
        f"Each method's F1 minus that of {results.label(BAR)} on the same runs, with its paired 95% interval."
        " Every method with several graphs is scored by their majority. A failed run scores 0, and a method"
        f" that finished none has no row. {results.config['note']}"
    )
    return Table("against_pooled", pd.DataFrame(cells), caption.strip(), pd.DataFrame(numbers))


MAKERS = {
    make.__name__: make for make in (table1_held_out, summary, metrics, series, root_causes, against_pooled, leads)
}


def _with_settings(table: Table, results: Results) -> Table:
    """With a last column that names the alternative which was scored."""
    assert table.numbers is not None
    variants = [runs.variant.dropna() for _, _, runs in _groups(results, results.pick())]
    settings = [next(iter(names), "") or "default" for names in variants]
    return Table(
        table.stem, table.cells.assign(Settings=settings), table.caption, table.numbers.assign(variant=settings)
    )


def _by_line(runs: pd.DataFrame) -> pd.DataFrame:
    return runs.assign(place=runs.study + "/" + runs.point + "/" + runs.d.astype(str))


def _groups(results: Results, runs: pd.DataFrame) -> Iterator[tuple[dict[str, Any], dict[str, Any], pd.DataFrame]]:
    """For each row of a table: its first cells for a reader, the same for the CSV, and its runs."""
    for study in results.studies():
        for point, at_point in runs[runs.study == study].groupby("point", sort=False):
            for d, rows in at_point.groupby("d"):
                by_method = dict(iter(rows.groupby("method")))
                for method in results.methods(rows):
                    shown = {"Experiment": results.title(study, str(point)), "d": d, "Method": results.label(method)}
                    yield shown, {"experiment": study, "point": point, "d": d, "method": method}, by_method[method]


def _means(stem: str, results: Results, headings: dict[str, str], caption: str) -> Table:
    cells = []
    numbers = []
    runs = _by_line(results.pick())
    counted = {column: scored(runs, column) for column in headings}
    for shown, keys, own in _groups(results, runs):
        done = int((own.status == status.OK).sum())
        failed = int(own.status.isin(status.FAILURES).sum())
        unsupported = len(own) - done - failed
        keys |= {"runs": done, "missing": failed, "unsupported": unsupported}
        reason = absence(own)
        for column, heading in headings.items():
            scores = counted[column].loc[own.index.intersection(counted[column].index)]
            value = estimate(scores, column)
            shown[heading] = reason or format(value)
            if metric_named(column).is_yes_or_no and scores[column].count():
                shown[heading] = f"{scores[column].sum():.0f} of {scores[column].count()}"
            keys |= {column: value.mean, f"{column}_low": value.low, f"{column}_high": value.high}
        cells.append(shown | {"Runs": done, "Missing": failed})
        numbers.append(keys)
    caption = f"{caption} {OWN_RUNS} {results.config['note']}".strip()
    return Table(stem, pd.DataFrame(cells), caption, pd.DataFrame(numbers))
