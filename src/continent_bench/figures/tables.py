"""The tables of means: Table 1, the summary, the plug-in metrics, and the lead over the pooled learner."""

from collections import Counter
from collections.abc import Callable, Iterator

import pandas as pd

from continent_bench.figures import captions, cells, layout
from continent_bench.figures.catalogue import targets
from continent_bench.figures.cells import Cell
from continent_bench.figures.comparison import absence, scored
from continent_bench.figures.contest import leads_of
from continent_bench.figures.layout import Row, Rows
from continent_bench.figures.leads import leads
from continent_bench.figures.listing import BAR
from continent_bench.figures.losses import losses
from continent_bench.figures.means import Estimate, estimate, metric_named, needed_for
from continent_bench.figures.results import Results
from continent_bench.figures.side_by_side import comparison, families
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
    " there is none, is left out for every method. Runs that share their rows are one observation, and get no interval."
)


def tables(results: Results) -> Iterator[Table]:
    for target in targets(results.config, results.pairs()):
        for stem in target.tables:
            if stem in MAKERS:
                yield MAKERS[stem](results.only(target.needs))


def table1_held_out(results: Results) -> Table:
    headings = {f"held_out_{metric}": name for metric, name in METRICS.items()}
    return _means("table1_held_out", results, headings, captions.HELD_OUT)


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
    return _means("series", own, SERIES, caption, with_settings=True)


def root_causes(results: Results) -> Table:
    caption = (
        "Root causes: in how many incidents the origin is the first suspect, and is among the first three. A rival"
        " is scored under the settings that suit it best, and its time is that of its whole grid."
    )
    own = results.only(pair for pair in results.pairs() if results.is_incident(pair[0]))
    return _means("root_causes", own, ROOT_CAUSES, caption, with_settings=True)


def against_pooled(results: Results) -> Table:
    caption = (
        f"Each method's F1 minus that of {results.label(BAR)} on the same runs, with its paired 95% interval."
        " Every method with several graphs is scored by their majority. A failed run scores 0, and a method"
        " that finished none has no row."
    )
    return layout.table_of("against_pooled", results, _against_pooled(results), caption)


def _against_pooled(results: Results) -> Rows:
    for head, rows in layout.lines(results, scored(_by_line(results, results.pick("majority")), "f1")):
        by_method = {found.other: found for found in leads_of(BAR, rows, "f1", "majority", sign=-1)}
        for method in filter(by_method.__contains__, results.methods(rows)):
            found = by_method[method]
            yield head | {
                "Method": layout.method(results, method),
                "F1": cells.number(found.other_score),
                "Pooled": cells.number(found.score).named("pooled_f1"),
                "Difference": cells.interval(found.estimate, found.text),
                "Runs": found.runs,
            }


MAKERS: dict[str, Callable[[Results], Table]] = {
    make.__name__: make
    for make in (
        *(table1_held_out, summary, metrics, series, root_causes, against_pooled),
        *(leads, losses, comparison, families),
    )
}


def _by_line(results: Results, runs: pd.DataFrame) -> pd.DataFrame:
    sizes = runs.d.astype(str).mask(runs.study.isin(list(filter(results.is_family, results.studies()))), "")
    return runs.assign(place=runs.study + "/" + runs.point + "/" + sizes)


def _means(stem: str, results: Results, headings: dict[str, str], caption: str, with_settings: bool = False) -> Table:
    runs = _by_line(results, results.pick())
    counted = {column: _by_method(scored(runs, column), column) for column in headings}
    lines = []
    for head, rows in layout.lines(results, runs):
        by_method = dict(iter(rows.groupby("method")))
        for method in results.methods(rows):
            own = by_method[method]
            row = head | {"Method": layout.method(results, method)}
            reason, key = absence(own), (own.place.iloc[0], method)
            for column, heading in headings.items():
                row[heading] = _mean(counted[column].get(key), column, reason).named(column.removeprefix("held_out_"))
            row |= _endings(own)
            if with_settings:
                row["Settings"] = Cell(name := next(iter(own.variant.dropna()), "") or "default", {"variant": name})
            lines.append(row)
    return layout.table_of(stem, results, lines, f"{caption} {OWN_RUNS}")


def _by_method(rows: pd.DataFrame, column: str) -> dict[tuple, pd.DataFrame]:
    """By place and method, with just the columns that a mean needs."""
    return dict(iter(rows[["place", "method", *needed_for(column)]].groupby(["place", "method"])))


def _mean(scores: pd.DataFrame | None, column: str, reason: str) -> Cell:
    if scores is None:
        return cells.interval(Estimate(float("nan")), reason)
    is_count = metric_named(column).is_yes_or_no
    text = f"{scores[column].sum():.0f} of {scores[column].count()}" if is_count else ""
    return cells.interval(estimate(scores, column), text)


def _endings(own: pd.DataFrame) -> Row:
    endings = Counter(own.status.tolist())
    failed = sum(endings[ending] for ending in status.FAILURES)
    untried = {ending: endings[ending] for ending in status.UNTRIED}
    return {"Runs": endings[status.OK], "Missing": Cell(str(failed), {"missing": failed} | untried)}
