"""report.html: every figure and table with its caption, in one file. It draws nothing itself."""

from base64 import b64encode
from pathlib import Path
from typing import NamedTuple

from jinja2 import Environment

from continent_bench.figures.catalogue import (
    BY_METRIC,
    OZONE_STEM,
    PAPER_STEM,
    REPLICATION_TABLES,
    VARIANTS,
    Kind,
    Target,
    targets,
)
from continent_bench.figures.results import Results
from continent_bench.figures.table import Table
from continent_bench.running import status

PAPERS = "The paper's figures"
SIMULATED = "Further simulations"
SWEEPS = "Sweeps"
REAL = "Real data"
OTHER = "Contexts and cost"
BY_FOLDER = {BY_METRIC: "Further metrics", VARIANTS: "Variants: other protocols, and other sets of methods"}
SECTIONS = (PAPERS, SIMULATED, SWEEPS, REAL, OTHER, *BY_FOLDER.values())
LONGEST_OPEN_TABLE = 40  # rows; a longer one starts folded

PAGE = """<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>Learning causal networks from episodic data: results</title>
<style>
body { font: 16px/1.5 system-ui, sans-serif; max-width: 60rem; margin: 2rem auto; padding: 0 1rem; color: #222 }
img { max-width: 100% } .narrow { width: 36rem } figure { margin: 2rem 0 } figcaption { color: #444; font-size: .9rem }
table { border-collapse: collapse; font-size: .9rem } th, td { padding: .15rem .7rem; text-align: left }
tr:nth-child(even) { background: #f5f5f5 } .note { background: #fff4d6; padding: .5rem 1rem }
summary { cursor: pointer } details { overflow-x: auto }
</style>
<h1>Learning causal networks from episodic data</h1>
<p>The evaluation of CONTINENT (Mian, Mameche and Vreeken, KDD 2024), regenerated:
{{ runs }} runs, {{ failed }} failed.</p>
{% for note in notes if note %}<p class="note">{{ note }}</p>{% endfor %}
<nav><ul>{% for heading, group in (sections.items()|list) + (tables.items()|list) if group %}
<li><a href="#{{ heading|replace(' ', '-') }}">{{ heading }}</a>{% endfor %}</ul></nav>
{% for heading, group in sections.items() if group %}<h2 id="{{ heading|replace(' ', '-') }}">{{ heading }}</h2>
{% for shown in group %}<figure id="{{ shown.stem.rpartition('/')[2] }}">
<img alt="{{ shown.stem }}" {{ "class=narrow" if shown.is_narrow }} src="data:image/png;base64,{{ shown.image }}">
<figcaption><b>{{ shown.stem }}.</b> {{ shown.caption }}</figcaption></figure>
{% endfor %}{% endfor %}
{% for heading, group in tables.items() if group %}<h2 id="{{ heading|replace(' ', '-') }}">{{ heading }}</h2>
{% for table in group %}<details id="{{ table.stem }}" {{ "open" if table.cells|length < longest_open }}>
<summary><b>{{ table.stem }}.</b> {{ table.caption }}</summary>
<table><tr>{% for name in table.cells.columns %}<th>{{ name }}{% endfor %}
{% for row in table.cells.to_numpy() %}<tr>{% for cell in row %}<td>{{ cell }}{% endfor %}
{% endfor %}</table></details>
{% endfor %}{% endfor %}</html>
"""


class Shown(NamedTuple):
    stem: str
    caption: str
    image: str  # in base 64
    is_narrow: bool


def write(folder: Path) -> None:
    """From runs.csv, config.json and the files that the targets wrote."""
    (folder / "report.html").write_text(render(Results.read(folder, steps=False), folder), encoding="utf-8")


def render(results: Results, folder: Path) -> str:
    sections: dict[str, list[Shown]] = {heading: [] for heading in SECTIONS}
    tables = []
    for target in targets(results.config, results.pairs()):
        for stem in target.figures:
            if (caption := folder / f"captions/{stem}.txt").exists():
                image = b64encode((folder / f"figures/{stem}.png").read_bytes()).decode()
                shown = Shown(stem, caption.read_text("utf-8"), image, target.is_narrow)
                sections[_section(results, target, stem)].append(shown)
        written = [stem for stem in target.tables if (folder / f"tables/{stem}.md").exists()]
        tables += [Table.read(folder / "tables", stem) for stem in written]
    for group in sections.values():
        group.sort(key=lambda shown: (not Path(shown.stem).name.startswith("fig"), shown.stem))
    stems = {shown.stem for group in sections.values() for shown in group}
    filled = [table for table in tables if len(table.cells)]
    table_sections = {
        "Tables": [table for table in filled if table.stem not in REPLICATION_TABLES],
        "The replication's tables": [table for table in filled if table.stem in REPLICATION_TABLES],
    }
    runs = results.pick()
    template = Environment(autoescape=True).from_string(PAGE)
    return template.render(
        runs=len(runs),
        failed=runs.status.isin(status.FAILURES).sum(),
        notes=[results.config["note"], results.failures(runs), results.unsupported(runs), _left_out(results, stems)],
        sections=sections,
        tables=table_sections,
        longest_open=LONGEST_OPEN_TABLE,
    )


def _section(results: Results, target: Target, stem: str) -> str:
    if "/" in stem:
        return BY_FOLDER[stem.partition("/")[0]]
    if PAPER_STEM.match(stem):
        return PAPERS
    if target.kind in (Kind.SWEEP, Kind.SETTINGS):
        return SWEEPS
    if target.kind not in (Kind.STUDY, Kind.OVERVIEW):
        return OTHER
    studies = {study for study, _ in target.needs}
    mechanisms = results.runs.mechanism[results.runs.study.isin(studies)]
    return REAL if (mechanisms == "real").all() else SIMULATED


def _left_out(results: Results, shown: set[str]) -> str:
    """A figure that lost just some of its experiments is named with each of them."""
    missing = [] if OZONE_STEM in shown else [OZONE_STEM]
    for study, design in results.config["experiment"].items():
        if study not in results.config["studies"]:
            stem = design["figure"]
            missing.append(f"{study} in {stem}" if stem in shown else stem)
    names = ", ".join(dict.fromkeys(missing))
    return f"Left out for want of data (run make data): {names}" if names else ""
