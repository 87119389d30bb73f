"""report.html, and the files beside it."""

import io
import json
import re
import warnings
from base64 import b64encode
from pathlib import Path

import matplotlib as mpl
from jinja2 import Environment, PackageLoader
from matplotlib.figure import Figure

from continent.explain.fitted import Fitted
from continent.explain.summary import Answered, answer_of
from continent.output import export, plots, text
from continent.storage.atomic import write_atomically

DRAWN = 10  # contexts; more plots would make the page slow to write and to read
DPI = 130  # of the clouds of points; lines and text are vectors
GRAPH_FILE = re.compile(r"context_\d+\.(graphml|dot)")


def write_results(model: Fitted, answer: Answered, folder: Path) -> None:
    answer = answer_of(answer)
    files = {"result.json": json.dumps(answer.as_dict(), indent=1), "edges.csv": export.edges_csv(answer)}
    for k in range(len(answer.contexts)):
        files[f"context_{k}.graphml"] = export.graphml(answer, k)
        files[f"context_{k}.dot"] = export.dot(answer, k)
    files["report.html"] = render(model, answer)
    for name, content in files.items():
        write_atomically(folder / name, content.encode())
    for file in folder.iterdir():  # an update may leave fewer contexts than there were
        if GRAPH_FILE.fullmatch(file.name) and file.name not in files:
            file.unlink()


def render(model: Fitted, answer: Answered) -> str:
    """One page that needs no other file, no script and no network."""
    answer = answer_of(answer)
    sizes = [context.rows for context in answer.contexts]
    largest = sorted(range(len(sizes)), key=lambda k: -sizes[k])
    templates = Environment(loader=PackageLoader("continent", "output"), autoescape=True)
    page = templates.get_template("report.html.j2")
    return page.render(model=model, answer=answer, drawn=largest[:DRAWN], plots=plots, text=text, image=_image)


def _image(figure: Figure) -> str:
    """The browser draws the text, with its own fonts, so a script that Matplotlib lacks does no harm."""
    buffer = io.BytesIO()
    with mpl.rc_context({"svg.fonttype": "none", "svg.hashsalt": "continent"}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support")
        figure.savefig(buffer, format="svg", dpi=DPI, metadata={"Date": None})
    return "data:image/svg+xml;base64," + b64encode(buffer.getvalue()).decode()
