"""report.html: every figure and table with its caption, in one file. It draws nothing itself."""

from base64 import b64encode
from pathlib import Path

from jinja2 import Environment

from continent_bench.figures import captions
from continent_bench.figures.catalogue import (
    OZONE_STEM,
    PAPER,
    PAPER_STEM,
    REPLICATION_TABLES,
    Kind,
    Target,
    targets,
)
from continent_bench.figures.results import Results
from continent_bench.figures.style import Plate
from continent_bench.figures.table import Table
from continent_bench.running import status

AS_PUBLISHED = "The paper's figures, with its methods"
WITH_ALL = "The paper's figures, with all methods"
SIMULATED = "Further simulations"
SWEEPS = "Sweeps"
REAL = "Real data"
OTHER = "Contexts and cost"
COMPANIONS = "Other ways to combine graphs"
SECTIONS = (AS_PUBLISHED, WITH_ALL, SIMULATED, SWEEPS, REAL, OTHER, COMPANIONS)
LONGEST_OPEN_TABLE = 40  # rows; a longer one starts folded

PAGE = """<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>Learning causal networks from episodic data: results</title>
<style>
body { font: 16px/1.5 system-ui, sans-serif; max-width: 60rem; margin: 2rem auto; padding: 0 1rem; color: #222 }
img { max-width: 100% } figure { margin: 2rem 0 } figcaption { color: #444; font-size: .9rem }
table { border-collapse: collapse; font-size: .9rem } th, td { padding: .15rem .7rem; text-align: left }
tr:nth-child(even) { background: #f5f5f5 } .note { background: #fff4d6; padding: .5rem 1rem }
summary { cursor: pointer } details { overflow-x: auto }
</style>
<h1>Learning causal networks from episodic data</h1>
<p>The evaluation of CONTINENT (Mian, Mameche and Vreeken, KDD 2024), regenerated:
{{ runs }} runs, {{ failed }} failed.</p>
<p>{{ same_runs }}</p>
{% for note in notes if note %}<p class="note">{{ note }}</p>{% endfor %}
<nav><ul>{% for heading, group in (sections.items()|list) + (tables.items()|list) if group %}
<li><a href="#{{ heading|replace(' ', '-') }}">{{ heading }}</a>{% endfor %}</ul></nav>
{% for heading, group in sections.items() if group %}<h2 id="{{ heading|replace(' ', '-') }}">{{ heading }}</h2>
{% for plate in group %}<figure id="{{ plate.stem }}">
<img alt="{{ plate.stem }}" src="data:image/png;base64,{{ image(plate) }}">
<figcaption><b>{{ plate.stem }}.</b> {{ plate.caption }}</figcaption></figure>
{% endfor %}{% endfor %}
{% for heading, group in tables.items() if group %}<h2 id="{{ heading|replace(' ', '-') }}">{{ heading }}</h2>
{% for table in group %}<details id="{{ table.stem }}" {{ "open" if table.cells|length < longest_open }}>
<summary><b>{{ table.stem }}.</b> {{ table.caption }}</summary>
<table><tr>{% for name in table.cells.columns %}<th>{{ name }}{% endfor %}
{% for row in table.cells.to_numpy() %}<tr>{% for cell in row %}<td>{{ cell }}{% endfor %}
{% endfor %}</table></details>
{% endfor %}{% endfor %}</html>
"""


def write(folder: Path) -> None:
    """From runs.csv, config.json and the files that the targets wrote."""
    results = Results.read(folder, steps=False)
    plates = []
    tables = []
    for target in _targets(results):
        for stem, suffix in target.variants.items():
            caption = f"{target.caption} {captions.VARIANTS[suffix].note}" if suffix else target.caption
            if (folder / f"figures/{stem}.png").exists():
                plates.append(Plate(stem, None, caption))
        written = [stem for stem in target.tables if (folder / f"tables/{stem}.md").exists()]
        tables += [Table.read(folder / "tables", stem) for stem in written]
    page = render(results, plates, tables, folder / "figures")
    (folder / "report.html").write_text(page, encoding="utf-8")


def render(results: Results, plates: list[Plate], tables: list[Table], folder: Path) -> str:
    homes = {}
    for target in _targets(results):
        for stem, suffix in target.variants.items():
            homes[stem] = COMPANIONS if suffix else _section(results, target)
    sections: dict[str, list[Plate]] = {heading: [] for heading in SECTIONS}
    for plate in sorted(plates, key=lambda plate: (not plate.stem.startswith("fig"), plate.stem)):
        sections[homes.get(plate.stem, OTHER)].append(plate)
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
        same_runs=captions.SAME_RUNS,
        notes=[results.config["note"], results.failures(runs), results.unsupported(runs), _left_out(results, plates)],
        sections=sections,
        tables=table_sections,
        longest_open=LONGEST_OPEN_TABLE,
        image=lambda plate: b64encode((folder / f"{plate.stem}.png").read_bytes()).decode(),
    )


def _targets(results: Results) -> list[Target]:
    """A released config does not say whether it had the ozone data, so that figure is looked for."""
    return targets({"ozone": True} | results.config, results.pairs())


def _section(results: Results, target: Target) -> str:
    stem = target.figures[0]
    if PAPER_STEM.match(stem):
        return AS_PUBLISHED if stem.endswith(PAPER) or target.kind is Kind.OZONE else WITH_ALL
    if target.kind is Kind.SWEEP:
        return SWEEPS
    if target.kind not in (Kind.STUDY, Kind.OVERVIEW):
        return OTHER
    studies = {study for study, _ in target.needs}
    mechanisms = results.runs.mechanism[results.runs.study.isin(studies)]
    return REAL if (mechanisms == "real").all() else SIMULATED


def _left_out(results: Results, plates: list[Plate]) -> str:
    """A figure that lost just some of its experiments is named with each of them."""
    shown = {plate.stem for plate in plates}
    missing = [] if OZONE_STEM in shown else [OZONE_STEM]
    for study, design in results.config["experiment"].items():
        if study not in results.config["studies"]:
            stem = design["figure"]
            missing.append(f"{study} in {stem}" if stem in shown else stem)
    names = ", ".join(dict.fromkeys(missing))
    return f"Left out for want of data (run make data): {names}" if names else ""
