"""Each kind of figure as it is rendered: its text can be read in print, and no marker hides another."""

import re
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.markers import MarkerStyle
from matplotlib.text import Text
from matplotlib.transforms import Affine2D, Bbox

from continent_bench.figures.catalogue import targets
from continent_bench.figures.drawing import plate
from continent_bench.figures.results import Results
from continent_bench.figures.style import COLUMN, PAGE, panels
from continent_bench.running.config import load_config
from continent_bench.scoring.claims import COLUMNS

SNAPSHOT = Path(__file__).parents[2] / "results/snapshot"
SMALLEST = 7  # points


def printed_texts(figure):
    """Those that the renderer is asked to draw, which leaves out the ticks beyond an axis."""
    FigureCanvasAgg(figure)
    figure.set_dpi(288)  # at fewer dots, letters are rounded to whole ones
    figure.draw_without_rendering()
    figure.set_layout_engine("none")
    seen = {}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Text, "draw", lambda text, _: seen.setdefault(text))
        figure.draw_without_rendering()
    return [text for text in seen if text.get_visible() and text.get_text()]


def markers(figure):
    """Each marker of a method: whose it is, and its box on the page."""
    for line in (line for axes in figure.axes for line in axes.lines if line.get_gid()):
        style = MarkerStyle(line.get_marker())
        if not style:
            continue
        scale = Affine2D().scale(line.get_markersize() * figure.dpi / 72)
        box = style.get_path().get_extents(style.get_transform() + scale)
        points = line.get_xydata()[line.get_markevery() or slice(None)]
        for point in line.get_transform().transform(points[np.isfinite(points).all(axis=1)]):
            yield line, box.translated(*point)


def faults(figure):
    found = [] if figure.get_figwidth() in (COLUMN, PAGE) else ["it would be scaled in print"]
    texts = printed_texts(figure)
    found += [f"small: {text.get_text()}" for text in texts if text.get_fontsize() < SMALLEST]
    found += [f"ours: {text.get_text()}" for text in texts if re.search(r"\bours?\b", text.get_text(), re.IGNORECASE)]
    ink = 0.8 * figure.dpi / 72  # a text's box has about so much space around its letters
    words = [(text.get_text(), text.get_window_extent().padded(-ink)) for text in texts]
    marks = list(markers(figure))
    boxes = [*words, *((f"the marker of {line.get_gid()}", box) for line, box in marks)]
    page = figure.bbox.padded(1)
    found += [f"cut off: {name}" for name, box in boxes if Bbox.union([box, page]).bounds != page.bounds]
    found += [f"outside: {line.get_gid()}" for line, box in marks if not line.axes.bbox.overlaps(box)]
    return found + [f"{one} overlaps {other}" for (one, a), (other, b) in combinations(boxes, 2) if a.overlaps(b)]


def faults_of(results, name):
    [target] = [target for target in targets(results.config, results.pairs()) if target.name == name]
    return faults(plate(target, results.only(target.needs), next(iter(target.figures.values()))).figure)


def test_the_check_finds_a_hidden_marker_and_small_text():
    figure, [[axes]] = panels(1, 1, COLUMN, 2)
    axes.plot(0.5, 0.5, marker="o", gid="below")
    axes.plot(0.51, 0.5, marker="*", gid="above")
    axes.set(xlim=(0, 1), ylim=(0, 1))
    axes.set_title("tiny", size=4.4)
    assert faults(figure) == ["small: tiny", "the marker of below overlaps the marker of above"]


@pytest.fixture(scope="module")
def snapshot():
    """With the labels that the config gives now."""
    results = Results.read(SNAPSHOT)
    for name, method in load_config("extended").method.items():
        results.config["method"].get(name, {})["label"] = method.label
    return results


@pytest.mark.parametrize(
    "name",
    [
        *("fig2_selection_bias", "fig3_interventions", "fig3_interventions_rivals", "fig4_shd_over_time"),
        *("fig5_model_count", "fig6_reged15", "stream_kinds", "real_tables", "root_causes", "mixed_networks"),
        *("sweeps", "delays", "context_recovery", "time_against_accuracy", "example_graph", "calibration"),
    ],
)
def test_a_figure_of_the_snapshot_is_fit_to_print(snapshot, name):
    assert faults_of(snapshot, name) == []


@pytest.fixture(scope="module")
def tied(invent):
    """Many methods with long labels, of which one is the focus, and all score exactly the same."""
    methods = {f"mine{k}": {"contexts": True, "label": f"A method with a rather long label, {k}"} for k in range(7)}
    for part in ("nothing", "noise_shape", "autocorrelation"):
        methods[part] = {"swept_from": "parts", "sweep": {"without": [part]}}
    methods |= {f"pc{alpha}": {"swept_from": "pc", "sweep": {"alpha": [alpha]}} for alpha in (0.001, 0.01, 0.1)}
    studies = {
        "selection_bias": {"figure": "fig2_selection_bias", "sizes": [5, 10, 15, 20]},
        "scarce": {"sweep": {"rows": [5, 10, 25, 75, 250]}},
        **{f"kind {k}": {"figure": "kinds", "source": "sachs"} for k in range(10)},
    }
    results = invent(studies, methods)
    scores = dict.fromkeys(["f1", "shd_norm", "sid_norm", "seconds"], 1.0)
    return Results(results.runs.assign(**scores), results.steps, results.config | {"focus": "mine3"})


@pytest.mark.parametrize(
    "name",
    [
        *("fig2_selection_bias", "fig5_model_count", "scarce", "kinds", "context_recovery", "time_against_accuracy"),
        *("settings_parts", "settings_pc"),
    ],
)
def test_methods_that_tie_hide_nothing(tied, name):
    assert faults_of(tied, name) == []


@pytest.mark.parametrize("name", ["families", "example_graph", "calibration"])
def test_the_figures_of_families_are_fit_to_print(invent, name):
    family = {"figure": "families", "is_family": True, "sizes": [15]}
    results = invent({source: family | {"source": source} for source in ("fitted", "netsim", "dream4", "servers")})
    bins = {}
    for k, columns in enumerate(COLUMNS):
        bins |= dict(zip(columns, (10 ** (4 - k), 0.1 + k / 5, k / 4)))
    runs = results.runs.assign(auprc=0.5, true_edges="0>1 1>2 2>0 3>14 14>3", edges="0>1 2>1 4>5 5>4", **bins)
    assert faults_of(Results(runs, results.steps, results.config), name) == []
