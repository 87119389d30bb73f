"""report.html: every figure and table with its caption, in one file."""

from base64 import b64encode
from pathlib import Path

from jinja2 import Environment

from continent_bench.figures.results import Results
from continent_bench.figures.style import Plate
from continent_bench.figures.tables import Table

PAGE = """<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>Learning causal networks from episodic data: results</title>
<style>
body { font: 16px/1.5 system-ui, sans-serif; max-width: 60rem; margin: 2rem auto; padding: 0 1rem; color: #222 }
img { max-width: 100% } figure { margin: 2rem 0 } figcaption { color: #444; font-size: .9rem }
table { border-collapse: collapse; font-size: .9rem } th, td { padding: .15rem .7rem; text-align: left }
tr:nth-child(even) { background: #f5f5f5 } .note { background: #fff4d6; padding: .5rem 1rem }
summary { cursor: pointer }
</style>
<h1>Learning causal networks from episodic data</h1>
<p>The evaluation of CONTINENT (Mian, Mameche and Vreeken, KDD 2024), regenerated:
{{ runs }} runs, {{ failed }} failed.</p>
{% for note in notes if note %}<p class="note">{{ note }}</p>{% endfor %}
{% for heading, group in sections.items() if group %}<h2>{{ heading }}</h2>
{% for plate in group %}<figure id="{{ plate.stem }}">
<img alt="{{ plate.stem }}" src="data:image/png;base64,{{ image(plate) }}">
<figcaption><b>{{ plate.stem }}.</b> {{ plate.caption }}</figcaption></figure>
{% endfor %}{% endfor %}
<h2>Tables</h2>
{% for table in tables %}<details id="{{ table.stem }}" {{ "open" if table.cells|length < 40 }}>
<summary><b>{{ table.stem }}.</b> {{ table.caption }}</summary>
<table><tr>{% for name in table.cells.columns %}<th>{{ name }}{% endfor %}
{% for row in table.cells.to_numpy() %}<tr>{% for cell in row %}<td>{{ cell }}{% endfor %}
{% endfor %}</table></details>
{% endfor %}</html>
"""


def render(results: Results, plates: list[Plate], tables: list[Table], folder: Path) -> str:
    sections: dict[str, list[Plate]] = {
        "The paper's figures": [],
        "Further figures": [],
        "Other ways to combine graphs": [],
    }
    paper, further, companions = sections.values()
    for plate in sorted(plates, key=lambda plate: (not plate.stem.startswith("fig"), plate.stem)):
        own = paper if plate.stem.startswith(("fig", "appendix")) else further
        (companions if plate.stem.endswith(("_majority", "_best")) else own).append(plate)
    wanted = [
        "fig1_ozone",
        *(d["figure"] for s, d in results.config["experiment"].items() if s not in results.config["studies"]),
    ]
    left_out = [stem for stem in wanted if stem not in {plate.stem for plate in plates}]
    needs_data = f"Left out for want of data (run make data): {', '.join(left_out)}" if left_out else ""
    runs = results.pick()
    return (
        Environment(autoescape=True)
        .from_string(PAGE)
        .render(
            runs=len(runs),
            failed=(runs.status != "ok").sum(),
            notes=[results.config["note"], results.failures(runs), needs_data],
            sections=sections,
            tables=tables,
            image=lambda plate: b64encode((folder / f"{plate.stem}.png").read_bytes()).decode(),
        )
    )
