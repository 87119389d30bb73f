"""report.html, and the files beside it."""

import io
import json
import warnings
from base64 import b64encode
from pathlib import Path
from typing import Any

import matplotlib as mpl
from jinja2 import Environment, PackageLoader
from matplotlib.figure import Figure

from continent import plots
from continent.atomic import write_atomically
from continent.estimator import Continent
from continent.output import export, text

DRAWN = 10  # contexts


def write_results(model: Continent, answer: dict[str, Any], folder: Path) -> None:
    files = {"result.json": json.dumps(answer, indent=1), "edges.csv": export.edges_csv(answer)}
    for k in range(len(answer["contexts"])):
        files |= {f"context_{k}.graphml": export.graphml(answer, k), f"context_{k}.dot": export.dot(answer, k)}
    for name, content in (files | {"report.html": render(model, answer)}).items():
        write_atomically(folder / name, content.encode())
    for stale in folder.glob("context_*"):
        if stale.name not in files and stale.suffix in (".graphml", ".dot") and stale.stem[8:].isdigit():
            stale.unlink()


def render(model: Continent, answer: dict[str, Any]) -> str:
    """One page that needs no other file, no script and no network."""
    largest = sorted(range(len(answer["contexts"])), key=lambda k: -answer["contexts"][k]["rows"])
    page = Environment(loader=PackageLoader("continent", "output"), autoescape=True).get_template("report.html.j2")
    return page.render(model=model, answer=answer, drawn=largest[:DRAWN], plots=plots, text=text, image=_image)


def _image(figure: Figure) -> str:
    """The browser draws the text, with its own fonts, so a script that Matplotlib lacks does no harm."""
    with mpl.rc_context({"svg.fonttype": "none", "svg.hashsalt": "continent"}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support")
        figure.savefig(buffer := io.BytesIO(), format="svg", dpi=130, metadata={"Date": None})
    return "data:image/svg+xml;base64," + b64encode(buffer.getvalue()).decode()
