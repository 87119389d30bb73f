"""report.html, and the files beside it."""

import io
import json
import re
import warnings
from base64 import b64encode
from itertools import count
from pathlib import Path

import matplotlib as mpl
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup
from matplotlib.figure import Figure

from continent.core.tuning import TUNING
from continent.paper.findings import FIRM_BITS
from continent.report import export, findings, lookup, mechanisms, phrases, plots, record, text, wording
from continent.report.change_map import mapped_variables
from continent.report.drawing import SHADED
from continent.report.escaping import breakable, visible
from continent.report.provenance import Reported, data_name, provenance
from continent.report.series import drawn_variables
from continent.report.style import NARROW, WIDTH, mechanism_colour
from continent.report.summary import Answered, answer_of
from continent.storage.atomic import write_atomically

DRAWN_EDGES = 40  # more make a tangle; the table has them all
PANELS = 12  # of mechanisms; more would make the page slow to write and to read
SERIES = 8  # that moved; the table has them all
LEAD_LETTERS = 120  # a longer first finding is not read at a glance, however large its type
OPEN_ROWS = 12  # of a table; the others are folded away
OPEN_CHANGES = 10  # the map above them shows the rest
OPEN_VARIABLES = 60  # a reader looks one up by eye, or with the search of the browser
LISTED_ROWS = 3000  # of a table, with the folded ones: a page of a few megabytes still opens at once
VAST = 300_000  # variables and edges of all contexts: files for each would take minutes, and edges.csv has them all
DPI = 150  # of the clouds of points; lines and text are vectors
LOOP_RULE = (
    f"In the paper's loop, a direction is called firm from {FIRM_BITS:g} bits on. That is often wrong on real data."
)
GRAPH_FILE = re.compile(r"context_\d+\.(graphml|dot)")


def write_results(model: Reported, answer: Answered, folder: Path) -> None:
    answer = answer_of(answer)
    parts = sum(len(answer.variables) + len(context.edges) for context in answer.contexts)
    is_vast = parts > VAST
    files = {"result.json": json.dumps(answer.as_dict(), indent=None if is_vast else 1)}
    files["edges.csv"] = export.edges_csv(answer)
    files["graph.graphml"] = export.graphml(answer, None)
    files["graph.dot"] = export.dot(answer, None)
    for k in range(0 if is_vast else len(answer.contexts)):
        files[f"context_{k}.graphml"] = export.graphml(answer, k)
        files[f"context_{k}.dot"] = export.dot(answer, k)
    files["report.html"] = render(model, answer)
    for name, content in files.items():
        write_atomically(folder / name, content.encode())
    for file in folder.iterdir():  # an update may leave fewer contexts than there were
        if GRAPH_FILE.fullmatch(file.name) and file.name not in files:
            file.unlink()


def render(model: Reported, answer: Answered) -> str:
    """One page that needs no other file, no script and no network."""
    trust = record.of_edges() if model.stream_.settings.is_joint else LOOP_RULE
    about = {"data": data_name(model), "provenance": provenance(model), "record": trust}
    return filled("report.html.j2", answer=answer_of(answer), model=model, **about)


def overview(answer: Answered) -> str:
    """The findings, the graph and the change map, as a piece of HTML for a notebook."""
    return filled("overview.html.j2", answer=answer_of(answer))


def filled(template: str, **values: object) -> str:
    """The browser draws the pictures' text, with its own fonts, so a script that Matplotlib lacks does no harm."""
    loader, numbers = PackageLoader("continent", "report"), count()
    templates = Environment(loader=loader, autoescape=True, undefined=StrictUndefined, finalize=_as_text)
    templates.globals.update(plots=plots, phrases=phrases, text=text, mechanisms=mechanisms)
    templates.globals.update(findings=findings, lookup=lookup, wording=wording, drawn_variables=drawn_variables)
    templates.filters.update(breakable=breakable)
    templates.globals.update(mapped_variables=mapped_variables, mechanism_colour=mechanism_colour, SHADED=SHADED)
    templates.globals.update(svg=lambda figure: Markup(_svg(figure, next(numbers))), image=_image)
    templates.globals.update(DRAWN_EDGES=DRAWN_EDGES, PANELS=PANELS, OPEN_ROWS=OPEN_ROWS, WIDTH=WIDTH, NARROW=NARROW)
    templates.globals.update(OPEN_CHANGES=OPEN_CHANGES, SERIES=SERIES, LISTED_ROWS=LISTED_ROWS)
    templates.globals.update(OPEN_VARIABLES=OPEN_VARIABLES, LEAD_LETTERS=LEAD_LETTERS, FIRM=TUNING.firm)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support")
        return templates.get_template(template).render(**values)


def _as_text(value: object) -> str:
    """What the template itself has built is markup. All else is text, and is escaped after this."""
    return value if isinstance(value, Markup) else visible(value)


def _svg(figure: Figure, number: int = 0) -> str:
    """The element alone. Its number keeps the names of its parts apart from those of other pictures on the page."""
    buffer = io.StringIO()
    with mpl.rc_context({"svg.fonttype": "none", "svg.hashsalt": str(number)}):
        figure.savefig(buffer, format="svg", dpi=DPI, metadata=dict.fromkeys(["Creator", "Date", "Format", "Type"]))
    file = buffer.getvalue()
    return file[file.index("<svg") :]


def _image(figure: Figure) -> str:
    """For a notebook, whose page the picture's own styles must not reach."""
    return "data:image/svg+xml;base64," + b64encode(_svg(figure).encode()).decode()
