"""Every registered method must pass these, a new one included. A method that is a rule runs through the workflow."""

import json
import runpy
import subprocess
import sys
from itertools import permutations
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from continent import Continent
from continent_bench.answers import Unsupported
from continent_bench.methods import continent, continent_plus, continent_pooled
from continent_bench.running.harness import answers
from continent_bench.settings import registry
from continent_bench.settings.compose import compose_config
from continent_bench.settings.schema import EPISODIC

TRUTH, MOVED = {(2, 0), (3, 0), (0, 1)}, [1, 3, 0, 2]
ENTRIES = compose_config("extended", [], None).method
# test_series_rivals.py and test_incidents.py have these.
FOR_OTHER_TASKS = {name for name, entry in ENTRIES.items() if EPISODIC not in entry.tasks}


def cases():
    """A collider and its child. No one data set suits all families of methods, so there are two."""
    a, b, c, e = np.random.default_rng(1).uniform(-1, 1, (4, 1500))
    straight, bent = a + b + 0.5 * c, 3 * a**2 + np.sin(4 * b) + 0.5 * c
    tables = {
        "linear": np.c_[straight, straight + 2 * e, a, b],
        "nonlinear": np.c_[bent, 2 * np.sin(2 * bent) + e, a, b],
    }
    tables |= {f"{name}_moved": rows[:, MOVED] for name, rows in tables.items()}
    tables |= {f"{name}_constants": np.c_[tables[name], np.ones((1500, 2))] for name in ("linear", "nonlinear")}
    return {name: np.split(rows, 3) for name, rows in (tables | {"nonlinear_again": tables["nonlinear"]}).items()}


def through_the_workflow(name, folder):
    experiments = {}
    (folder / "truth.csv").write_text("cause,effect\nc,a\n")
    for case, episodes in cases().items():
        pd.DataFrame(np.vstack(episodes), columns=list("abcdef")[: episodes[0].shape[1]]).assign(
            part=np.repeat(list("xyz"), 500)
        ).to_csv(folder / f"{case}.csv")
        experiments[case] = {
            "name": "one",
            "source": "files",
            "path": f"{case}.csv",
            "by": "part",
            "truth": "truth.csv",
        }
    (folder / "own.yaml").write_text(
        json.dumps({"experiment": experiments, "experiments": [*experiments], "methods": [name]})
    )
    command = [
        Path(sys.executable).with_name("continent"),
        "reproduce",
        "--preset=mini",
        "--config=own.yaml",
        "--out=out",
    ]
    subprocess.run([*command, "--snakemake=runs.csv"], cwd=folder, check=True)
    results = {case: json.loads((folder / f"out/graphs/{name}/{case}/0-0.json").read_text())[0] for case in experiments}
    assert {result["status"] for result in results.values()} == {"ok"}
    return {case: result["answers"] for case, result in results.items()}


def outcome(name, folders):
    """The harness refuses invalid output, so all that comes back is valid."""
    if (file := registry.methods()[name]).suffix == ".smk":
        return through_the_workflow(name, folders.mktemp(name))
    run = runpy.run_path(str(file))["run"]
    return {case: answers(run, episodes, []) for case, episodes in cases().items()}


@pytest.fixture(
    scope="module",
    params=[
        pytest.param(name, marks=[pytest.mark.extras] if "python_with(" in file.read_text() else [])
        for name, file in registry.methods().items()
        if name not in {*FOR_OTHER_TASKS, "dagma"}
    ],
)
def given(request, tmp_path_factory):
    return outcome(request.param, tmp_path_factory)


def majority(records):
    graphs = [set(map(tuple, edges)) for edges in records[-1]["graphs"]]
    return {edge for edge in set().union(*graphs) if 2 * sum(edge in graph for graph in graphs) >= len(graphs)}


def solved(given, flip=1):
    true, turned = ({edge[::way] for edge in TRUTH} for way in (flip, -flip))
    return [
        case for case in ("linear", "nonlinear") if majority(given[case]) >= true and not majority(given[case]) & turned
    ]


def test_edges_point_from_cause_to_effect(given):
    assert solved(given)
    assert "nonlinear" not in solved(given, flip=-1)  # on linear data, a Gaussian score may reverse all by chance


def follows_its_columns(given):
    """Where it finds the truth, the directions must follow too."""
    moved = {case: {(MOVED[i], MOVED[j]) for i, j in majority(given[f"{case}_moved"])} for case in solved(given)}
    return bool(moved) and all(edges == majority(given[case]) for case, edges in moved.items())


def test_edges_follow_their_columns(given):
    assert follows_its_columns(given)


@pytest.mark.extras
def test_dagmas_edges_run_along_the_order_with_the_least_squares(tmp_path_factory):
    """That is its aim. On standardised rows it turns any collider round, so the truth cannot check its directions."""
    given = outcome("dagma", tmp_path_factory)
    for case in ("linear", "linear_moved"):
        correlations = np.corrcoef(np.vstack(cases()[case]).T)
        factors = {order: np.linalg.cholesky(correlations[np.ix_(order, order)]) for order in permutations(range(4))}
        squares = {order: (factor.diagonal() ** 2).sum() for order, factor in factors.items()}
        edges = majority(given[case])
        along = [order for order in squares if all(order.index(i) < order.index(j) for i, j in edges)]
        assert len(edges) >= 3 and min(map(squares.get, along)) == pytest.approx(min(squares.values()), abs=0.02)
    assert majority(given["linear_constants"]) == majority(given["linear"])
    assert given["nonlinear_again"] == given["nonlinear"]


@pytest.mark.parametrize("edges", [TRUTH, set()], ids=["the same edges for any columns", "no edges"])
def test_a_method_that_ignores_its_columns_would_be_seen(edges):
    assert not follows_its_columns({case: [{"graphs": [edges]}] for case in cases()})


def test_constant_columns_get_no_edges_and_change_no_others(given):
    for case in solved(given):
        assert majority(given[f"{case}_constants"]) == majority(given[case])


def test_the_same_input_gives_the_same_answers(given):
    assert given["nonlinear_again"] == given["nonlinear"]


@pytest.mark.parametrize("selection_aware", [True, False])
def test_remembering_changes_no_result_of_the_papers_method(selection_aware):
    rows = np.vstack(cases()["nonlinear"])
    slices = np.split(rows[rows[:, 0].argsort()], 6)
    episodes = [slices[k] for k in (3, 0, 5, 1, 4, 2)]
    *steps, final = continent.run(episodes, 0, selection_aware=selection_aware)
    plain = Continent.paper(selection_aware=selection_aware)
    for step, episode in zip(steps, episodes, strict=True):
        plain.partial_fit(episode)
        assert step.merged.labels == plain.labels_.tolist()
        for view, contexts in ((step, plain.models_), (step.running, plain.models_), (step.merged, plain.contexts_)):
            edges = [set(zip(*graph.nonzero())) for graph in view.graphs]
            assert edges == [set(context.graph.edges) for context in contexts]
    *unwatched, same_final = continent.run(episodes, 0, selection_aware=selection_aware, every_episode=False)
    assert [(step.running.labels, step.merged) for step in unwatched] == [(step.labels, None) for step in steps]
    assert np.array_equal(same_final.graphs, final.graphs)


def test_our_method_says_what_changed_and_what_is_firm():
    changed, *usual = cases()["nonlinear"]
    changed[:, 1] *= -1
    *_, final = continent_plus.run([changed, *usual], 0)
    assert final.changes.tolist() == [[0, 1, 0, 0], [0, 0, 0, 0], [0, 0, 0, 0]]
    assert set(zip(*final.firm.nonzero())) == TRUTH
    assert final.running.labels == final.merged.labels == final.labels == [0, 1, 1]


@pytest.mark.parametrize("method", [continent, continent_plus, continent_pooled])
def test_what_the_library_refuses_is_unsupported(method):
    with pytest.raises(Unsupported, match="too few rows"):
        list(method.run([np.eye(3)], 0))


WARM = """
import sys
from numba.core.registry import CPUDispatcher
from continent_bench.methods import {method} as method
from continent_bench.running.config import load_config
from continent_bench.sources.known import runs
from continent_bench.streams.make import stream

def compiled():
    modules = [module for name, module in sys.modules.items() if name.startswith("continent.")]
    kernels = [value for module in modules for value in vars(module).values() if isinstance(value, CPUDispatcher)]
    return {{(kernel.__name__, signature) for kernel in kernels for signature in kernel.signatures}}

before = compiled()
hard = "{{sizes: [4], episodes: [4], rows: 150, autocorrelation: 0.8, gaps: 0.02, columns: [capped, categorical]}}"
config = load_config("mini", ["experiment.changes_selection=" + hard, "add_experiments=[changes_selection]"])
for design in config.experiment.values():
    made = stream(design, runs(design, 0)[0])
    list(method.run(made.episodes, 0, every_episode=False))
assert before and compiled() == before, compiled() - before
"""


@pytest.mark.parametrize("method", ["continent", "continent_plus"])
def test_no_timed_run_loads_a_kernel(method):
    subprocess.run([sys.executable, "-c", WARM.format(method=method)], check=True)
