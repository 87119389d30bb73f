"""report.html: wins and losses, the paper's claims and figures, then the rest. It links the folder's files."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined

from continent_bench.figures import layout, opening, roster
from continent_bench.figures.captions import FIGURE_TITLES, PROTOCOLS
from continent_bench.figures.catalogue import OZONE_STEM, Kind, Target, targets
from continent_bench.figures.cells import unbroken
from continent_bench.figures.claims import claims
from continent_bench.figures.contest import RULE
from continent_bench.figures.listing import TABLE_TITLES
from continent_bench.figures.means import Estimate, metric_named
from continent_bench.figures.results import Results
from continent_bench.figures.table import Table
from continent_bench.running import status

PAPERS = "The paper's figures and table"
OPENING = "Wins and losses"
SET_ASIDE = "Data that was set aside"
SIMULATED = "Further simulations"
SWEEPS = "Sweeps"
SAMPLED = "Samples from other people's models"
MEASURED = "Measured data"
MIXED = "Several kinds of data"
OTHER = "Further figures"
TABLES = "Further tables"
SECTIONS = (OPENING, PAPERS, SET_ASIDE, SIMULATED, SWEEPS, SAMPLED, MEASURED, MIXED, OTHER, TABLES)
SECTION_OF_KIND = {"simulated": SIMULATED, "sampled": SAMPLED, "measured": MEASURED}

# The paper's, as its text takes them up, with the published Table 1 after its replication.
IN_PAPER = (
    *(OZONE_STEM, "fig2_selection_bias", "fig3_interventions", "table1_held_out", "published_table1"),
    *("fig4_shd_over_time", "fig5_model_count", "fig6_reged15", "appendix_iid", "appendix_reged5"),
)
DATA_FILES = {
    "runs.csv": "the scores of every run",
    "steps.csv": "the scores after each episode",
    "steps.csv.gz": "the scores after each episode",
    "config.json": "the settings",
    "provenance.json": "the versions and the hardware",
}


class Picture(NamedTuple):
    stem: str  # within figures/
    title: str
    caption: str
    is_narrow: bool
    has_numbers: bool


class Exhibit(NamedTuple):
    """A figure with its other versions, or a table."""

    stem: str
    title: str
    section: str
    pictures: list[Picture]
    table: Table | None  # of a figure, if it is a grid of numbers

    @property
    def anchor(self) -> str:
        """A figure and a table may share a stem."""
        return self.stem if self.pictures else f"table-{self.stem}"


def write(folder: Path) -> None:
    """From the folder's runs, steps and config, and the files that the targets wrote."""
    (folder / "report.html").write_text(render(Results.read(folder), folder), encoding="utf-8")


def render(results: Results, folder: Path) -> str:
    known = targets(results.config, results.pairs())
    exhibits = [*_figures(results, known, folder), *_tables(known, folder)]
    exhibits.sort(key=lambda own: IN_PAPER.index(own.stem) if own.section == PAPERS else len(IN_PAPER))
    sections = {heading: [own for own in exhibits if own.section == heading] for heading in SECTIONS}
    by_stem = {own.stem: own for own in exhibits}
    absent = [(FIGURE_TITLES | TABLE_TITLES)[stem] for stem in IN_PAPER if stem not in by_stem]
    endings = results.pick().status

    pages = Environment(loader=PackageLoader("continent_bench", "figures"), autoescape=True, undefined=StrictUndefined)
    pages.filters["unbroken"] = unbroken
    return pages.get_template("report.html.j2").render(
        note=results.config["note"],
        runs=len(endings),
        failed=endings.isin(status.FAILURES).sum(),
        unsupported=(endings == status.UNSUPPORTED).sum(),
        skipped=(endings == status.SKIPPED).sum(),
        rule=RULE,
        focus=results.focus_label,
        groups=opening.groups(results),
        folded=opening.FOLDED,
        opening_tables=sections.pop(OPENING),
        claims=claims(results),
        by_stem=by_stem,
        papers=sections.pop(PAPERS),
        sections={heading: group for heading, group in sections.items() if group},
        methods=roster.methods(results),
        unfinished=Table("unfinished", roster.unfinished(results), ""),
        left_out={"Parts of the paper that this grid lacks": absent} | roster.left_out(results),
        lacks_ozone=OZONE_STEM not in by_stem,
        files={name: text for name, text in DATA_FILES.items() if (folder / name).exists()},
    )


def _figures(results: Results, known: list[Target], folder: Path) -> Iterator[Exhibit]:
    versions: dict[str, list[tuple[Target, Picture]]] = defaultdict(list)
    for target in known:
        for rank, (stem, protocol) in enumerate(target.figures.items()):
            if (caption := folder / f"captions/{stem}.txt").exists():
                title = PROTOCOLS[protocol].title if rank else target.version
                has_numbers = (folder / f"figures/{stem}.csv").exists()
                picture = Picture(stem, title, caption.read_text("utf-8"), target.is_narrow, has_numbers)
                versions[target.version_of or next(iter(target.figures))].append((target, picture))
    for stem, drawn in versions.items():
        target, main = drawn[0]
        numbers = _numbers(results, folder, stem) if target.kind is Kind.OVERVIEW and main.stem == stem else None
        pictures = [picture for _, picture in drawn]
        yield Exhibit(stem, _title(results, target, stem), _section(results, target, stem), pictures, numbers)


def _tables(known: list[Target], folder: Path) -> Iterator[Exhibit]:
    sections = dict.fromkeys(IN_PAPER, PAPERS) | {"losses": OPENING}
    declared = {stem for target in known for stem in target.tables}
    for stem, title in TABLE_TITLES.items():
        if stem in declared and (folder / f"tables/{stem}.md").exists():
            table = Table.read(folder / "tables", stem)
            if len(table.cells):
                yield Exhibit(stem, title, sections.get(stem, TABLES), [], table)


def _numbers(results: Results, folder: Path, stem: str) -> Table:
    """An overview's grid as text."""
    rows: dict[tuple[str, ...], dict[str, str]] = {}
    for own in pd.read_csv(folder / f"figures/{stem}.csv").to_dict("records"):
        head = {"Experiment": results.title(own["study"]), "Metric": metric_named(own["metric"]).label}
        if "mechanism" in own:
            head["Functions"] = own["mechanism"]
        row = rows.setdefault(tuple(head.values()), head)
        row[results.label(own["method"])] = format(Estimate(own["mean"], own["low"], own["high"]))
    return Table(stem, pd.DataFrame(rows.values()), "")


def _title(results: Results, target: Target, stem: str) -> str:
    if stem in FIGURE_TITLES:
        return FIGURE_TITLES[stem]
    studies = {study for study, _ in target.needs}
    if target.kind in (Kind.STUDY, Kind.SWEEP) and len(studies) == 1:
        return results.title(*studies)
    return stem.replace("_", " ").capitalize()


def _section(results: Results, target: Target, stem: str) -> str:
    if stem in IN_PAPER:
        return PAPERS
    if {layout.shaping(results, study) for study, _ in target.needs} == {layout.BLIND}:
        return SET_ASIDE
    if target.kind in (Kind.SWEEP, Kind.SETTINGS):
        return SWEEPS
    if target.kind not in (Kind.STUDY, Kind.OVERVIEW):
        return OTHER
    kinds = {results.data(study).kind for study, _ in target.needs}
    return SECTION_OF_KIND[kinds.pop()] if len(kinds) == 1 else MIXED
