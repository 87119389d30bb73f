"""The time series: their data against their truth, their metrics on worked examples, and their figures."""

import json
import os
from dataclasses import asdict, replace
from functools import cache
from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import linear_sum_assignment

from continent_bench.answers import Answer, Break, Link, from_edges
from continent_bench.figures import tables
from continent_bench.figures.catalogue import targets
from continent_bench.figures.drawing import plate
from continent_bench.figures.results import KEYS, Results
from continent_bench.running import notices
from continent_bench.running.config import load_config
from continent_bench.running.plan import Plan
from continent_bench.running.records import as_record
from continent_bench.scoring.collect import frames, joined
from continent_bench.scoring.job import score
from continent_bench.scoring.measures._time import matched_f1
from continent_bench.scoring.rows import score_run
from continent_bench.settings.errors import ConfigError
from continent_bench.sources.downloads import verified
from continent_bench.sources.known import runs, source_of
from continent_bench.streams import make

needs_data = pytest.mark.skipif(not os.environ.get("CONTINENT_DATA"), reason="needs the public data")
extended = cache(lambda: load_config("extended", ["experiments=[delays,breaks,rivers,pump]"]))
NO_GRAPH = [from_edges([], 4)]


def made(study, seed=0, **changes):
    design = replace(extended().experiment[study], **changes)
    stream = make.stream(design, runs(design, seed)[0])
    [rows] = stream.episodes
    return rows, stream.truth, stream.truth.timing


def least_squares(columns, values):
    """The weights, their t-statistics, and the residuals."""
    weights = np.linalg.lstsq(columns, values)[0]
    residuals = values - columns @ weights
    return weights, weights / residuals.std() / np.sqrt(np.diag(np.linalg.inv(columns.T @ columns))), residuals


def test_least_squares_recovers_the_delays():
    rows, truth, timing = made("delays", mechanisms=["linear"])
    for effect in range(10):
        at_once = [(link.cause, 0) for link in timing.links if link[1:] == (effect, 0)]
        candidates = [*at_once, *product(range(10), range(1, 6))]
        columns = np.column_stack([rows[5 - lag : len(rows) - lag, cause] for cause, lag in candidates])
        _, t, _ = least_squares(columns, rows[5:, effect])
        true = {(link.cause, link.lag) for link in timing.links if link.effect == effect}
        assert {candidate for candidate, size in zip(candidates, t) if abs(size) > 4.5} == true | {(effect, 1)}
    assert {link.lag for link in timing.links} == {0, 1, 2, 3}
    assert np.array_equal(truth.overall, from_edges([link[:2] for link in timing.links], 10))


@pytest.mark.parametrize("mechanism", ["linear", "mild", "osc"])
def test_the_loops_are_delayed_and_stable_and_no_scale_tells_a_depth(mechanism):
    rows, truth, timing = made("delays", mechanisms=[mechanism])
    at_once = from_edges([link[:2] for link in timing.links if link.lag == 0], 10)
    assert (truth.overall & truth.overall.T).any() and not np.linalg.matrix_power(at_once, 10).any()
    for half in np.split(rows, 2):
        assert np.abs(half.mean(axis=0)).max() < 0.5 and np.abs(half.std(axis=0) - 1).max() < 0.3


def test_a_mechanism_breaks_just_where_the_truth_says():
    """A regression on the true parents gains from a cut only there."""
    design = replace(extended().experiment["breaks"], mechanisms=["linear"])
    run = runs(design, 0)[0]
    source = source_of(design)
    system, loaded = source.system(design, run, run.generator()), source.load(design, run, run.generator())
    [rows] = loaded.episodes
    assert rows.shape == (3000, 10) and np.diff([0, *(found.row for found in loaded.breaks), 3000]).min() >= 300
    broken = {}
    for node in range(10):
        parents = [link.cause for link in system.links if link.effect == node]
        columns, values = np.c_[rows[1:, parents], rows[:-1, node], np.ones(2999)], rows[1:, node]

        def nats(part, columns=columns, values=values):
            return len(values[part]) * np.log(least_squares(columns[part], values[part])[2].std())

        gains = {cut: nats(np.s_[:]) - nats(np.s_[:cut]) - nats(np.s_[cut:]) for cut in range(100, 2900, 20)}
        if max(gains.values()) > 20:
            broken[node] = max(gains, key=gains.get)
    assert broken == {found.variable: pytest.approx(found.row, abs=30) for found in loaded.breaks}
    shuffled, _, timing = made("breaks", mechanisms=["linear"])
    for before, after in zip(loaded.breaks, timing.breaks, strict=True):
        assert np.array_equal(rows[:, before.variable], shuffled[:, after.variable])


@needs_data
def test_the_rivers_flow_downstream_and_show_no_scale():
    rows, truth, _ = made("rivers")
    assert rows.shape == (3010, 42) and truth.overall.sum() == 42
    assert np.allclose(np.nanmean(rows, axis=0), 0) and np.allclose(np.nanstd(rows, axis=0), 1)
    raw = pd.read_csv(verified("rivers/rivers_ts_flood.csv"), index_col=0).dropna().to_numpy()
    same = np.corrcoef(rows[~np.isnan(rows).any(axis=1)].T, raw.T)[:42, 42:].argmax(axis=1)
    discharge = raw.mean(axis=0)[same]
    assert np.mean([discharge[cause] < discharge[effect] for cause, effect in np.argwhere(truth.overall)]) > 0.85


@needs_data
def test_the_pump_has_its_labels_in_the_truth_alone():
    every = [made("pump", seed) for seed in range(17)]
    assert sum(len(timing.break_rows) for _, _, timing in every) == 65
    assert {(rows.shape[1], timing.tolerance) for rows, _, timing in every} == {(8, 60)}
    assert min(len(np.unique(column)) for rows, _, _ in every for column in rows.T) > 2  # a label has two values


@pytest.mark.parametrize(
    "override", ["experiment.delays.selection=hard", "experiment.breaks.hidden=1", "experiment.iid.task=delays"]
)
def test_a_key_that_does_not_suit_is_refused(override):
    key, _ = override.split("=")
    with pytest.raises(ConfigError, match=key):
        load_config("extended", [override, "experiments=[iid,delays,breaks]"])


def truth_of(links=None, **timing):
    edges = links and [link[:2] for link in links]
    run = {"mechanism": "linear", "noise": "uniform", "d": 4, "seed": 0}
    graphs = {"graphs": [edges] if edges else [], "overall": edges, "labels": None}
    return graphs | {"run": run, "timing": {"links": links, "tolerance": 30} | timing}


def result_of(answer):
    return {"status": "ok", "seconds": 1.0, "answers": [as_record(answer, 4, 2)]}


def row_of(answer, truth):
    [row], _ = score_run(result_of(answer), truth)
    return row


def linked(*links):
    return Answer([from_edges([link[:2] for link in links], 4)], links=[Link(*link) for link in links])


def test_worked_example_of_delays():
    """Of four true edges, three are found, and one of those has a further delay. Two edges are false."""
    truth = truth_of([[0, 1, 0], [1, 0, 2], [1, 2, 3], [2, 3, 1]])
    row = row_of(linked((0, 1, 0), (1, 0, 2), (1, 2, 3), (1, 2, 4), (3, 2, 1), (0, 3, 1)), truth)
    assert [row[name] for name in ("f1", "precision", "recall")] == pytest.approx([6 / 9, 3 / 5, 3 / 4])
    assert (row["delay_right"], row["delay_edges"]) == (pytest.approx(2 / 3), 3)
    undefined = ["sid_norm", "sid_best", "sid_worst", "parent_aid", "ancestor_aid", "oset_aid", "cpdag_shd"]
    assert {row.get(name) for name in [*undefined, "direction_credit", "breaks_f1", "break_rows_f1"]} == {None}


def test_half_of_a_loop_is_one_edge_of_two():
    assert row_of(linked((0, 1, 1)), truth_of([[0, 1, 1], [1, 0, 2]]))["f1"] == pytest.approx(2 / 3)


def test_worked_example_of_breaks():
    """One is right at the tolerance, one has the wrong variable, one is a row too late, and one is in another table."""
    truth = truth_of(breaks=[[0, 100, 0], [0, 500, 1], [0, 900, 2]])
    reported = [Break(0, 130, 0), Break(0, 500, 3), Break(0, 931, 2), Break(1, 900, 2)]
    named = row_of(Answer(NO_GRAPH, breaks=reported), truth)
    unnamed = row_of(Answer(NO_GRAPH, break_rows=[found[:2] for found in reported]), truth)
    assert (named["breaks_f1"], named["break_rows_f1"]) == pytest.approx((2 / 7, 4 / 7))
    assert (unnamed["breaks_f1"], unnamed["break_rows_f1"]) == (None, named["break_rows_f1"])


@pytest.mark.parametrize(
    ("reported", "expected"),
    [([(98, 0), (100, 1), (110, 2)], 1), ([(98, 0), (100, 0)], 2 / 3), ([(90, 0), (110, 1)], 2 / 3), ([], 0)],
    ids=["one event in three variables", "one variable twice", "too far apart", "none"],
)
def test_by_rows_alone_an_event_counts_once(reported, expected):
    row = row_of(Answer(NO_GRAPH, breaks=[Break(0, *found) for found in reported]), truth_of(break_rows=[[0, 100]]))
    assert (row["break_rows_f1"], row["breaks_f1"]) == (pytest.approx(expected), None)


def test_the_matching_is_as_large_as_scipys(rng):
    for _ in range(200):
        true, reported = rng.integers(200, size=5), rng.integers(200, size=7)
        is_near = np.abs(true[:, None] - reported) <= 30
        most = is_near[linear_sum_assignment(is_near, maximize=True)].sum()
        assert matched_f1([(0, row) for row in true], [(0, row) for row in reported], 30) == 2 * most / 12
    assert matched_f1([], [], 30) == 1


@pytest.mark.parametrize(
    "fields", [{"links": [(0, 4, 1)]}, {"links": [(0, 1, -1)]}, {"breaks": [(0, 5)]}, {"break_rows": [(0, 5.5)]}]
)
def test_an_invalid_link_or_break_is_refused(fields):
    with pytest.raises(ValueError, match="whole numbers"):
        as_record(Answer(NO_GRAPH, **fields), 4, 1)


def test_from_the_answers_to_the_figures_and_the_table(tmp_path):
    """The rival on breaks has an alternative that is right, and it is the one that counts."""
    right = Answer(NO_GRAPH, break_rows=[(0, 100)])
    cases = {
        ("delays", "pcmci"): (linked((0, 1, 2)), truth_of([[0, 1, 2], [1, 0, 1]])),
        ("breaks", "ruptures"): (
            Answer(NO_GRAPH, break_rows=[], alternatives={"keen": right}),
            truth_of(breaks=[[0, 100, 0]]),
        ),
    }
    for (study, method), (answer, truth) in cases.items():
        scored = score({"study": study, "point": "", "method": method}, [result_of(answer)], [truth])
        (tmp_path / study).write_text(json.dumps(scored))
    config = KEYS | asdict(extended()) | {"studies": ["delays", "breaks"]}
    config["points"] = {study: {"": [method]} for study, method in cases}
    results = Results(*frames(joined(config, [tmp_path / study for study, _ in cases])), config)
    catalogue = {target.name: target for target in targets(config, set(cases))}
    drawn = {study: plate(catalogue[study], results.only([(study, method)]), "") for study, method in cases}
    assert {study: [axes.get_xlabel() for axes in own.figure.axes] for study, own in drawn.items()} == {
        "delays": ["Orientation F1", "Found edges with the right delay"],
        "breaks": ["F1 of the breaks' rows"],
    }
    cells = tables.series(results).cells[["Edges", "Right delay", "Breaks' rows", "Settings"]]
    assert cells.to_numpy().tolist() == [["0.67", "1.00", "–", "default"], ["–", "–", "1.00", "keen"]]


def test_a_method_that_has_none_of_the_tasks_is_named():
    plan = Plan(load_config("extended", ["experiments=[delays]", "methods=[ges,pcmci]"]))
    assert plan.pairs == [("delays", "pcmci")]
    assert notices.idle(plan) == ["These experiments ask for delays, which the `tasks` of ges lack."]
