"""The table of every comparison that the focus loses."""

from collections.abc import Iterator
from itertools import chain, product

import pandas as pd

from continent_bench.figures import layout
from continent_bench.figures.captions import PROTOCOLS
from continent_bench.figures.cells import Cell
from continent_bench.figures.contest import RULE
from continent_bench.figures.layout import SHAPED, Row
from continent_bench.figures.means import metric_named
from continent_bench.figures.results import Results
from continent_bench.figures.standings import Comparison, Contest, standings
from continent_bench.figures.table import Table

CAPTION = (
    "Every loss of {focus}, by each metric, protocol, size and family of functions that a figure shows. A curve over"
    " episodes counts by its end, and a count of models by how often it is right. Each rival's score stands against"
    " that of {focus}, on the runs that they share. The one that is furthest ahead comes first, and the lead is over"
    " it. A protocol is named unless the lead is the same under all. The CSV has a row for each rival and protocol."
    " {rule}"
)
MOST_NAMED = 3  # of the rivals in a row
AHEAD = "Rivals that are ahead"
HEADINGS = ["Experiment", "Metric", "Lead", AHEAD]


def losses(results: Results) -> Table:
    groups = [group for contest in standings(results).contests for group in (*_forfeits(contest), *_losses(contest))]
    summed_up = pd.DataFrame([rows[0] | {AHEAD: _rivals(rows)} for rows in groups], dtype=object)
    caption = CAPTION.format(focus=results.focus_label, rule=RULE)

    def arrange(values: pd.DataFrame) -> list[pd.DataFrame]:
        return [summed_up.reindex(columns=[*HEADINGS, *values.columns.intersection([SHAPED])])]

    return layout.table_of("losses", results, chain(*groups), caption, arrange)


def _head(contest: Contest, part: str) -> Row:
    title = ", ".join(filter(None, [contest.results.title(contest.study, contest.point), part]))
    return layout.experiment(contest.results, contest.study, contest.point, title) | {"Part": part}


def _forfeits(contest: Contest) -> Iterator[list[Row]]:
    for part, reason in contest.forfeits.items():
        head = _head(contest, part) | _metric(contest.metric)
        everyone = Cell("Every method that finished", {"other": None})
        yield [head | {AHEAD: everyone, "Lead": Cell(reason, {"score_absent": reason})}]


def _losses(contest: Contest) -> Iterator[list[Row]]:
    """For each part of the experiment and each metric: a row per rival and protocol, the worst first."""
    for part, metric in product(contest.asked, dict.fromkeys(metric for metric, _ in contest.shown)):
        protocols = [protocol for protocol in PROTOCOLS if (metric, protocol) in contest.shown]
        lost = [found for own in protocols for found in contest.losses.get(Comparison(part, metric, own), [])]
        rows = []
        for found in sorted(lost, key=lambda found: found.lead):
            alike = [PROTOCOLS[own.protocol].name for own in lost if (own.other, own.lead) == (found.other, found.lead)]
            remarks = alike * (len(alike) < len(protocols)) + contest.fewer_runs(found, part)
            name = layout.method(contest.results, found.other).remarked(", ".join(remarks))
            ahead = Cell(f"{name}: {found.other_score:.2f} against {found.score:.2f}", found._asdict())
            rows.append(_head(contest, part) | _metric(metric) | {AHEAD: ahead, "Lead": Cell(found.text, {})})
        if rows:
            yield rows


def _metric(metric: str) -> Row:
    return {"Metric": Cell(metric_named(metric).label, {"metric": metric})}


def _rivals(rows: list[Row]) -> str:
    """Each once, where it is furthest ahead."""
    worst: dict[str, str] = {}
    for row in rows:
        worst.setdefault(row[AHEAD].numbers["other"], row[AHEAD].text)
    more = len(worst) - MOST_NAMED
    return "; ".join(list(worst.values())[:MOST_NAMED] + [f"and {more} more"] * (more > 0))
