"""Root causes: their data against their truth, their metrics on worked examples, their rivals, and their figure."""

import csv
import json
import os
import warnings
from dataclasses import asdict, replace
from functools import cache, partial

import numpy as np
import pytest

from continent import InputWarning
from continent_bench.answers import Answer, Unsupported, from_edges
from continent_bench.figures import tables
from continent_bench.figures.catalogue import targets
from continent_bench.figures.drawing import plate
from continent_bench.figures.results import KEYS, Results
from continent_bench.methods import continent_plus, own_shift
from continent_bench.running import environments, external, job, orders
from continent_bench.running.config import load_config
from continent_bench.running.harness import answers
from continent_bench.running.plan import Plan
from continent_bench.running.records import as_record
from continent_bench.scoring.collect import frames, joined
from continent_bench.scoring.job import score
from continent_bench.scoring.rows import score_run
from continent_bench.settings import registry
from continent_bench.settings.errors import ConfigError
from continent_bench.sources.downloads import verified
from continent_bench.sources.known import runs, source_of
from continent_bench.streams import job as data_job
from continent_bench.streams import make
from continent_bench.streams.archive import read_streams

needs_data = pytest.mark.skipif(not os.environ.get("CONTINENT_DATA"), reason="needs the public data")
extended = cache(lambda: load_config("extended", ["experiments=[root_causes]"]))
NO_GRAPH = [from_edges([], 5)]


def made(study, seed=0, **changes):
    design = replace(extended().experiment[study], **changes)
    stream = make.stream(design, runs(design, seed)[0])
    return *stream.episodes, stream.truth.origins


@pytest.mark.parametrize("seed", range(6))
def test_just_the_origins_mechanism_departs(seed, monkeypatch):
    """A linear system's whole Kullback-Leibler divergence then lies in the origin, given the variables that stay."""
    design = replace(extended().experiment["incidents"], sizes=[4])
    monkeypatch.setitem(source_of(design).load.__globals__, "INCIDENT_ROWS", 20_000)
    healthy, incident, [origin] = made("incidents", seed, sizes=[4], mechanisms=["linear"], rows=20_000)

    def spread(rows, columns):
        return rows[:, columns].mean(axis=0), np.atleast_2d(np.cov(rows[:, columns].T))

    def divergence(columns):
        if not columns:
            return 0.0
        (usual_mean, usual), (mean, new) = spread(healthy, columns), spread(incident, columns)
        ratio, move = np.linalg.solve(usual, new), mean - usual_mean
        return (np.trace(ratio) - len(columns) - np.linalg.slogdet(ratio)[1] + move @ np.linalg.solve(usual, move)) / 2

    unmoved = [column for column in range(4) if divergence([column]) < 0.002]
    assert origin not in unmoved and divergence(unmoved) < 0.005
    assert divergence([*unmoved, origin]) == pytest.approx(divergence([0, 1, 2, 3]), abs=0.01)


def test_the_data_job_gives_the_methods_two_episodes_and_keeps_the_origin_apart(tmp_path):
    design = replace(extended().experiment["incidents"], mechanisms=["mild"], noises=["uniform"])
    order = {"settings": asdict(design), "seeds": "0-1", "stamps": []}
    data_job.rows(order, tmp_path / "rows")
    data_job.episodes(order, tmp_path / "rows", tmp_path / "rows.npz", tmp_path / "truth")
    truths = json.loads((tmp_path / "truth").read_text())
    for seed, (given, truth) in enumerate(zip(read_streams(str(tmp_path / "rows.npz")), truths, strict=True)):
        _, incident, origins = made("incidents", seed, mechanisms=["mild"], noises=["uniform"])
        assert [rows.shape for rows in given.episodes] == [(1000, 10), (20, 10)] and not given.held_out
        assert np.array_equal(given.episodes[1], incident) and truth["origins"] == origins


@needs_data
@pytest.mark.parametrize(("seed", "folder"), [(0, "test/issue_0"), (13, "train/issue_3")])
def test_the_shops_origin_is_the_labelled_services_average_latency(seed, folder):
    healthy, incident, [origin] = made("petshop", seed)
    label = json.loads(verified(f"petshop/{folder}/target.json").read_text())
    heading = [label["root_cause"]["node"], "latency", "Average"]
    for rows, name in ((healthy, "noissue"), (incident, folder)):
        columns = zip(*csv.reader(verified(f"petshop/{name}/metrics.csv").read_text().splitlines()))
        [column] = [column for column in columns if list(column[:3]) == heading]
        assert np.allclose(rows[:, origin], [float(cell or "nan") for cell in column[4:]], equal_nan=True)
    assert (healthy.shape, incident.shape) == ((589, 34), (5, 34)) and np.isnan(healthy).mean(axis=0).max() <= 0.5


@needs_data
def test_the_shop_has_14_incidents_and_all_are_of_latency():
    design = extended().experiment["petshop"]
    source = source_of(design)
    labels = {source.public_files(design, run)[-1] for seed in range(20) for run in runs(design, seed)}
    assert [json.loads(verified(name).read_text())["target"]["metric"] for name in labels] == ["latency"] * 14


@needs_data
def test_when_the_plant_loses_feed_a_its_flow_stops_and_its_valve_opens():
    healthy, incident, origins = made("chemical_plant", 2)
    assert (healthy.shape, incident.shape) == ((500, 33), (480, 33))
    assert sorted(np.median(incident[:, origins], axis=0)) == pytest.approx([0, 100], abs=0.01)
    assert (np.diff(healthy, axis=0) == 0).mean(axis=0).max() < 0.4  # a slowly sampled column repeats every value
    assert [len(runs(extended().experiment["chemical_plant"], seed)) for seed in (5, 6)] == [1, 0]


@pytest.mark.parametrize("setting", ["selection=hard", "held_out=1", "hidden=1"])
def test_a_key_that_an_incident_cannot_follow_is_refused(setting):
    with pytest.raises(ConfigError, match="an incident"):
        load_config("extended", ["experiments=[incidents]", f"experiment.incidents.{setting}"])


def truth_of(origins, seed=0):
    run = {
        "experiment": "chemical_plant",
        "source": "plant",
        "mechanism": "real",
        "noise": "real",
        "d": 5,
        "seed": seed,
    }
    return {"graphs": [], "labels": None, "overall": None, "held_out": [], "origins": origins, "run": run}


def result_of(suspects, **others):
    alternatives = {name: Answer(NO_GRAPH, suspects=own) for name, own in others.items()}
    record = as_record(Answer(NO_GRAPH, suspects=suspects, alternatives=alternatives), 5, 2)
    return {"status": "ok", "seconds": 1.0, "answers": [record]}


@pytest.mark.parametrize(
    ("suspects", "origins", "expected"),
    [
        ([4, 0, 1, 2], [4], (1, 1)),
        ([4, 0, 1, 2], [1], (0, 1)),
        ([4, 0, 1, 2], [2], (0, 0)),
        ([4, 0, 1, 2], [2, 4], (1, 1)),
        ([], [0], (0, 0)),
        (None, [0], (None, None)),
        ([0], None, (None, None)),
    ],
)
def test_the_origin_is_first_or_among_the_first_three(suspects, origins, expected):
    [row], _ = score_run(result_of(suspects), truth_of(origins))
    assert (row["origin_first"], row["origin_top3"]) == expected and "f1" not in row


@pytest.mark.parametrize("suspects", [[5], [-1], [1.0], [2, 2], ["X1"]])
def test_invalid_suspects_are_refused(suspects):
    with pytest.raises(ValueError, match="as suspects"):
        result_of(suspects)


def test_from_the_answers_to_the_figure_and_the_table(tmp_path):
    """Two alternatives are first equally often, and the first three decide. A failed run is a miss."""
    results = [
        result_of([1, 2, 3], keen=[0, 1, 2], steady=[0, 1, 2]),
        result_of([1, 2, 3], keen=[1, 2, 3], steady=[1, 2, 0]),
        {"status": "error", "seconds": 0, "answers": None},
    ]
    truths, studies = [truth_of([0], seed) for seed in range(3)], ["petshop", "chemical_plant"]
    for study in studies:
        scored = score({"study": study, "point": "", "method": "dowhy"}, results, truths)
        (tmp_path / study).write_text(json.dumps(scored))
    config = KEYS | asdict(extended()) | {"studies": studies, "points": {study: {"": ["dowhy"]} for study in studies}}
    results = Results(*frames(joined(config, [tmp_path / study for study in studies])), config)
    catalogue = {target.name: target for target in targets(config, results.pairs())}
    assert catalogue["root_causes"].figures == {"root_causes": ""} and "series" not in catalogue["tables"].tables
    grids = plate(catalogue["root_causes"], results, "").figure.axes
    assert {axes.get_xlabel(): axes.texts[0].get_text() for axes in grids} == {
        "The origin is the first suspect": "0.33",
        "The origin is among the first three": "0.67",
    }
    assert grids[0].texts[1].get_text() == ".06–.79"  # Wilson's interval for 1 of 3
    assert tables.root_causes(results).cells["First"].tolist() == ["1 of 3"] * 2
    numbers = tables.root_causes(results).numbers[["origin_first", "origin_top3", "missing", "variant"]]
    assert numbers.to_numpy().tolist() == [[1 / 3, 2 / 3, 1, "steady"]] * 2


def chain():
    """A constant, and the chain 3 → 1 → 2 beside a bystander. Variable 1 departs, and its child follows."""
    episodes = []
    for n, offset in ((500, 0), (10, 3)):
        cause, own, last, bystander = np.random.default_rng(n).uniform(-1, 1, (4, n))
        middle = 2 * cause + own + offset
        episodes.append(np.c_[np.ones(n), middle, middle + last, cause, bystander])
        episodes[-1][3, 4] = np.nan
    return episodes


def test_our_method_puts_the_origin_before_its_child():
    with warnings.catch_warnings(action="ignore", category=InputWarning):  # of the constant column
        [record] = answers(partial(continent_plus.run, task="suspects"), chain(), [])
    assert record["suspects"][0] == 1


def test_only_a_method_that_asks_is_told_the_task():
    plan = Plan(extended())
    told = [
        job.Terms(**json.loads(orders.terms(plan, "incidents", name, "0-2")))
        for name in ("continent_plus", "own_shift")
    ]
    assert [terms.settings for terms in told] == [{"task": "suspects"}, {"floors": [0, 0.001, 0.01]}]


def test_own_shift_ranks_by_each_of_its_measures():
    healthy = np.tile([[-1.0], [1.0]], (50, 5))
    healthy[:, 3] = 7
    incident = np.array([[2, 3, 0, 7, np.nan], [2, -3, 0, 7, np.nan], [2, 3, 0, 7, np.nan], [2, -3, 4, 7, np.nan]])
    [record] = answers(own_shift.run, [healthy, incident], [])
    others = {name: other["suspects"] for name, other in record["alternatives"].items()}
    assert record["suspects"] == [0, 2, 1, 3, 4]
    assert others["root mean square, in standard deviations"][0] == 1
    assert others["largest, in interquartile ranges"] == [2, 1, 0, 3, 4]
    incident[0, 3] = 7.1
    assert own_shift.run([healthy, incident], 0).suspects[0] == 3
    assert own_shift.run([healthy, incident], 0, floors=[0.01]).suspects[0] == 0
    with pytest.raises(Unsupported, match="one incident"):
        own_shift.run([healthy], 0)


@pytest.mark.extras
def test_dowhy_finds_the_origin_and_does_so_again(tmp_path):
    files = registry.methods()
    python = environments.build(files["dowhy"].with_suffix(".txt"), tmp_path)
    command = [str(part) for part in (python, files["dowhy"].with_name("dowhy_gcm.py"), files["cam"])]
    [answer] = external.run(command, chain(), 0)
    linear = {name: other.suspects for name, other in answer.alternatives.items() if "DirectLiNGAM" in name}
    assert len(linear) == 6 and all(suspects[0] == 1 and 0 not in suspects for suspects in linear.values())
    [again] = external.run(command, chain(), 0)
    assert again.suspects == answer.suspects
    with pytest.raises(Unsupported):
        external.run(command, chain()[:1], 0)
