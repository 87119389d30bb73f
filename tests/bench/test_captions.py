"""What a caption says of its data, and the figures of families, of kinds of stream, of edges and of probabilities."""

from dataclasses import asdict

import numpy as np
import pandas as pd
import pytest

from continent_bench.figures import calibration, example
from continent_bench.figures.catalogue import targets
from continent_bench.figures.data import SOURCES, described
from continent_bench.figures.drawing import draw, plate
from continent_bench.figures.results import Results
from continent_bench.running.config import load_config

METHODS = {"continent_plus": {"contexts": True}, "flop": {}, "ges": {}}


def with_runs(results, runs):
    return Results(runs, results.steps, results.config)


def drawn(results, name):
    [target] = [target for target in targets(results.config, results.pairs()) if target.name == name]
    return plate(target, results.only(target.needs), next(iter(target.figures.values())))


def caption(results, name, folder):
    draw(name, results, folder)
    return (folder / f"captions/{name}.txt").read_text("utf-8")


@pytest.fixture(scope="module")
def designs():
    return load_config("extended").experiment


@pytest.mark.parametrize(
    ("study", "size"),
    [
        ("reged15", "15 variables, 5 episodes of 50 rows"),
        ("reged999", "999 variables, one table of 500 rows"),
        ("sachs", "11 variables, 9 episodes of 707 to 913 rows"),
        ("sweep_episodes", "10 variables, 1 to 20 episodes of 25 rows"),
        ("interventions", "5 to 15 variables, 10 episodes of 1,000 rows"),
        ("syntren", "20 variables, one table of 500 rows"),
        ("wine", "12 variables, 2 episodes of 1,599 and 4,898 rows"),
    ],
)
def test_a_size_is_that_of_the_data_and_not_of_the_keys_that_it_ignores(designs, study, size):
    [sentence] = described([(asdict(designs[study]), designs[study].sizes)])
    assert f"Size: {size}." in sentence


def test_a_pool_has_no_more_rows_than_its_file(designs):
    [sentence] = described([(asdict(designs["authors_iid"]) | {"rows": 5000}, [5])])
    assert "10 episodes of 1,000 rows" in sentence


def test_every_experiment_has_a_size_in_rows(designs):
    assert all("size" in source for source in SOURCES.values())
    assert [name for name, own in designs.items() if " rows" not in described([(asdict(own), own.sizes)])[0]] == []


def test_a_caption_gives_the_data_its_truth_and_the_methods_that_never_ran(invent, tmp_path):
    study = {"source": "reged", "sizes": [15], "episodes": [5], "reged_rows": 500, "figure": "fig6_reged15"}
    results = invent({"reged15": study}, METHODS | {"pcmci": {"tasks": ["delays"]}})
    results = with_runs(results, results.runs.query("method not in ('ges', 'pcmci')"))
    text = caption(results, "fig6_reged15", tmp_path)
    assert "Statnikov" in text and "5 episodes of 50 rows" in text and "Truth: the network" in text
    assert "Not run on this data: ges." in text
    assert "one observation" in text and "95%" not in text
    assert pd.read_csv(tmp_path / "figures/fig6_reged15.csv").low.isna().all()


def test_a_family_is_pooled_over_its_sizes_and_may_lack_sid(invent):
    results = invent({"dream4": {"source": "dream4", "is_family": True}}, METHODS)
    ranked = np.where(results.runs.method == "flop", 0.3, np.nan)
    runs = results.runs.assign(d=10 + results.runs.seed, sid_norm=np.nan, auprc=ranked)
    made = drawn(with_runs(results, runs), "dream4")
    labels = [axes.get_xlabel().replace("\n", " ") for axes in made.figure.axes]
    assert labels == ["Orientation F1", "Area under the precision-recall curve", "Normalised SHD"]
    assert set(pd.concat(made.numbers).runs) == {4}
    assert "has no SID" in " ".join(made.notes) and "10 to 13 variables" in " ".join(made.notes)


@pytest.mark.parametrize("studies", [["seasons"], ["seasons", "drift"]])
def test_kinds_of_stream_show_their_functions_apart_on_the_same_runs(invent, studies, tmp_path):
    methods = METHODS | {"ges": {"seeds_in": dict.fromkeys(studies, 2), "max_runs": 2}}
    results = invent({study: {"figure": "stream_kinds", "seeds": 4} for study in studies}, methods)
    f1 = {"linear": 0.1, "mild": 0.5, "osc": 0.9}
    runs = pd.concat([results.runs.assign(mechanism=name, f1=own) for name, own in f1.items()], ignore_index=True)
    assert "only some of these runs: ges." in caption(with_runs(results, runs), "stream_kinds", tmp_path)
    numbers = pd.read_csv(tmp_path / "figures/stream_kinds.csv").query("metric == 'f1'")
    assert set(zip(numbers.mechanism, numbers["mean"])) == set(f1.items())
    assert set(numbers.method) == {"continent_plus", "flop"} and set(numbers.runs) == {4}


def test_each_edge_gets_one_verdict():
    truth = {(0, 1), (1, 2), (2, 3), (4, 5), (5, 4), (6, 7)}
    estimate = {(0, 1), (2, 1), (0, 3), (4, 5), (6, 7), (7, 6)}
    assert example.verdicts(truth, estimate) == {
        **dict.fromkeys([(0, 1), (4, 5), (6, 7)], "right"),
        (2, 1): "reversed",
        **dict.fromkeys([(0, 3), (7, 6)], "false"),
        **dict.fromkeys([(2, 3), (5, 4)], "missed"),
    }


def test_the_example_is_chosen_without_regard_to_its_score(invent):
    studies = {
        "first": {"sizes": [5, 10, 15]},
        "second": {"sizes": [10]},
        "brains": {"source": "netsim", "set_aside": True},
    }
    results = invent(studies, METHODS)
    runs = results.runs.assign(true_edges="0>1 1>2", edges=np.where(results.runs.d == 10, "none", "0>1 1>2"))
    runs.loc[runs.seed > 0, ["true_edges", "edges"]] = np.nan
    [edges] = drawn(with_runs(results, runs.sample(frac=1, random_state=0)), "example_graph").numbers
    shown = set(zip(edges.study, edges.d, edges.method, edges.verdict))
    assert shown == {("first", 10, "continent_plus", "missed"), ("brains", 5, "continent_plus", "right")}


def test_probabilities_are_pooled_by_their_pairs():
    bins = {"pairs_5": [1, 3, np.nan], "claimed_5": [1.0, 0.8, np.nan], "observed_5": [1.0, 0.0, np.nan]}
    [line] = calibration.pooled(pd.DataFrame({"method": ["flop", "flop", "ges"]} | bins)).to_numpy().tolist()
    assert line == ["flop", 5, 4, pytest.approx(0.85), 0.25]


@pytest.mark.parametrize(("name", "words"), [("calibration", calibration.NONE), ("example_graph", example.NONE)])
def test_a_figure_with_nothing_to_show_says_so(invent, name, words, tmp_path):
    results = invent({"drift": {}}, METHODS)
    assert words in caption(results, name, tmp_path)
    assert [text.get_text() for text in drawn(results, name).figure.texts] == [words]
    assert pd.read_csv(tmp_path / f"figures/{name}.csv").empty
