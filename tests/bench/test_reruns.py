"""What an edit reruns, and what a method's job is told."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from continent_bench.methods import continent_plus
from continent_bench.methods._parts import SWITCHES, switched_off
from continent_bench.running import job
from continent_bench.running.code import code_of_rule
from continent_bench.running.config import load_config
from continent_bench.running.plan import Plan
from continent_bench.running.sketches import are_alike, sketch
from continent_bench.settings import registry
from continent_bench.settings.errors import ConfigError
from continent_bench.streams.archive import Given, write_streams
from continent_bench.streams.make import stream
from continent_bench.streams.stream import Stream, Truth

ROOT = Path(__file__).parents[2]
METHODS = {"ges", "globe", "continent", "continent_plus", "example", "dowhy"}
STAMPS = f"""
import json
from continent_bench.running.config import load_config
from continent_bench.running.plan import Plan
plan = Plan(load_config("mini", ["methods=[{",".join(METHODS)}]", "mechanisms=[osc]"]))
stamps = {{name: plan.method_stamp(name) for name in plan.config.method}}
print(json.dumps(stamps | {{"data": plan.data_stamp("selection_bias", 0)}}))
"""
NEW_CODE = "\n\ndef unused():\n    return 1\n"


@pytest.fixture(scope="module")
def copy(tmp_path_factory):
    root = tmp_path_factory.mktemp("copy")
    for name in ("src", "config", "workflow"):
        shutil.copytree(ROOT / name, root / name, ignore=shutil.ignore_patterns("__pycache__"))
    return root


def stamps(root):
    environment = os.environ | {"PYTHONPATH": str(root / "src")}
    return json.loads(subprocess.check_output([sys.executable, "-c", STAMPS], env=environment))


@pytest.fixture(scope="module")
def before(copy):
    return stamps(copy)


def append(text):
    return lambda old: old + text


@pytest.mark.parametrize(
    ("edits", "rerun"),
    [
        pytest.param(
            {
                "src/continent_bench/sources/functions/new.py": append(NEW_CODE),
                "src/continent_bench/sources/functions/poly.py": append(NEW_CODE),
                "src/continent_bench/sources/downloads.py": lambda old: old.replace("urlopen(", "other("),
                "src/continent_bench/figures/style.py": append(NEW_CODE),
                "src/continent_bench/running/job.py": append(NEW_CODE),
            },
            set(),
            id="code that is not used",
        ),
        ({"src/continent_bench/methods/ges.py": append("# a comment\n")}, {"ges"}),
        ({"src/continent_bench/methods/cam.py": append(NEW_CODE)}, {"dowhy"}),
        ({"src/continent_bench/running/harness.py": append(NEW_CODE)}, METHODS),
        ({"src/continent_bench/sources/functions/osc.py": append(NEW_CODE)}, {"data"}),
        ({"src/continent/paper/mars.py": append(NEW_CODE)}, {"globe", "continent", "continent_plus"}),
        ({"src/continent/data/clocks.py": lambda old: old.replace('"wave", ', "")}, {"continent_plus"}),
        ({"src/continent/answers/effects.py": append(NEW_CODE)}, {"continent_plus"}),
        (
            {
                "src/continent/core/tuning.py": lambda old: old.replace("bins: int = 256", "bins: int = 128"),
                "workflow/methods/example.awk": lambda old: old.replace("0.09", "0.1"),
            },
            {"continent", "continent_plus", "example"},  # the paper's loop reads its rows as the default does
        ),
    ],
)
def test_an_edit_reruns_just_what_it_can_change(copy, before, edits, rerun):
    originals = {name: (copy / name).read_text() if (copy / name).exists() else "" for name in edits}
    try:
        for name, edit in edits.items():
            assert edit(originals[name]) != originals[name]
            (copy / name).write_text(edit(originals[name]))
        assert {name for name, stamp in stamps(copy).items() if stamp != before[name]} == rerun
    finally:
        for name, text in originals.items():
            (copy / name).write_text(text)


def test_a_rule_with_its_own_environment_follows_a_package_that_is_installed_with_e(tmp_path):
    files = {"a.smk": 'python_with("a.txt"), beside("a.py")', "a.txt": "-e ./own\n", "a.py": "import mine"}
    files |= {"own/src/mine/__init__.py": "", "own/src/mine/weights.json": "[]", "unused.py": ""}
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert code_of_rule(tmp_path / "a.smk").files == {tmp_path / name for name in files if name != "unused.py"}


def test_rows_are_known_again_despite_rounding_but_not_after_an_edit(rng):
    rows = rng.normal(size=(5000, 3)) * [1e-6, 1, 1e6]
    known = sketch(Given([rows], [], []))
    edited = rows.copy()
    edited[77, 0] *= 1.001
    assert are_alike(sketch(Given([np.nextafter(rows, np.inf)], [], [])), known)
    for other in ([edited], [rows[::-1]], [rows * [2, 1, 1]], np.split(rows, 2)):
        assert not are_alike(sketch(Given(other, [], [])), known)
    assert not are_alike(sketch(Given([rows], [], [1])), known)


def run_job(folder, streams, method, made_from="data", **terms):
    """The first run is not watched."""
    write_streams(streams, folder / "streams.npz", [made_from])
    (folder / "own.py").write_text(method)
    labels = [{"name": f"run {k}", "stamp": ["method", "data", k > 0]} for k in range(len(streams))]
    terms = json.dumps(terms | {"file": str(folder / "own.py"), "labels": labels})
    files = [folder / "streams.npz", folder / "graphs/own/study/0-0.json"]
    subprocess.run([sys.executable, "-m", job.__name__, terms, "60", "9000", *files], check=True)
    return json.loads(files[1].read_text())


TOLD = """
import numpy as np
from continent_bench.answers import Answer, Unsupported

def run(episodes, seed, *, categorical=(), every_episode=True):
    if episodes[0].shape[1] == 2:
        raise Unsupported("too few")
    return Answer([np.zeros((3, 3))], changes=np.array([[len(episodes[0]), *categorical, every_episode]]))
"""


@pytest.mark.parametrize(("gaps", "rows"), [(False, 29), (True, 30)])
def test_a_method_is_told_what_it_asks_for_and_may_decline(tmp_path, rng, gaps, rows):
    table = rng.normal(size=(30, 4))
    table[0, 0] = np.nan
    truth = Truth([], None, None)
    streams = [Stream([table[:, :d]], truth, categorical=[1]) for d in (3, 2, 4)]
    results = run_job(tmp_path, streams, TOLD, limit_d=3, gaps=gaps, told=["categorical"])
    assert [result["reason"] for result in results] == ["", "too few", "the config allows it at most 3 variables"]
    assert [result["status"] for result in results] == ["ok", "unsupported", "skipped"]
    assert results[0]["answers"][0]["changes"] == [[rows, 1, 0]]


def test_a_stream_of_too_many_episodes_is_skipped(tmp_path, rng):
    episodes = list(rng.normal(size=(3, 30, 3)))
    streams = [Stream(episodes[:count], Truth([], None, None)) for count in (2, 3)]
    results = run_job(
        tmp_path, streams, "def run(episodes, seed, **_):\n    return episodes[0][:3] * 0\n", limit_episodes=2
    )
    assert [result["status"] for result in results] == ["ok", "skipped"]


def test_episodes_from_other_settings_are_refused(tmp_path):
    with pytest.raises(subprocess.CalledProcessError):
        run_job(tmp_path, [Stream([np.eye(3)], Truth([], None, None))], TOLD, made_from="other data")


def test_the_defaults_settings_and_parts_can_be_swept():
    plan = Plan(load_config("mini", ["methods=[continent_plus]", "method.continent_plus.sweep.min_bits=[8,1e9]"]))
    made = stream(plan.points["selection_bias"].design, plan.runs["selection_bias"][0][0])
    settings = [method.settings | {"every_episode": False} for method in plan.config.method.values()]
    answers = [next(continent_plus.run(made.episodes, 0, **own)) for own in settings]
    assert [answer.graphs[0].any() for answer in answers] == [True, False]
    assert registry.settings(registry.methods()["continent_plus"])["without"] == list(SWITCHES)
    ablation = Plan(load_config("ablation")).config.method.values()
    assert [method.settings["without"] for method in ablation] == list(SWITCHES)
    for part in SWITCHES:
        with switched_off(part):  # it raises if the library has lost that name
            pass


def test_a_stem_stands_for_its_experiments_and_a_method_can_take_their_first_seeds():
    plan = Plan(load_config("extended", ["experiments=[stream_kinds,iid]", "method.gnies.max_seeds=2"]))
    assert len(plan.points) == 10
    assert [plan.batches("seasons", name) for name in ("boss", "gnies")] == [["0-2", "3-5"], ["0-1"]]
    assert plan.batches("iid", "linc") == []


def test_a_methods_sweep_has_a_method_per_combination():
    sweep = "method.resit.sweep={alpha:[0.01,0.05],regressor:[splines,forest]}"
    plan = Plan(load_config("mini", ["methods=[resit,ges]", sweep]))
    *swept, other = plan.config.method.values()
    assert [tuple(method.settings.values()) for method in swept] == [
        (regressor, alpha) for alpha in (0.01, 0.05) for regressor in ("splines", "forest")
    ]
    assert (swept[1].label, other.label) == ("RESIT, alpha=0.01, regressor=forest", "GES")
    assert len({plan.method_stamp(name) for name in plan.config.method}) == 5
    assert plan.config.method[plan.config.focus] is swept[0]


def test_a_sweep_has_a_point_per_combination():
    plan = Plan(load_config("mini", ["experiment.selection_bias.sweep={episodes:[2,4],selection:[hard,soft]}"]))
    swept = [point for point in plan.points.values() if point.study == "selection_bias"]
    assert [(point.design.episodes, point.design.selection) for point in swept] == [
        ([2], "hard"),
        ([2], "soft"),
        ([4], "hard"),
        ([4], "soft"),
    ]
    assert swept[1].values == {"episodes": 2, "selection": "soft"}
    assert len(plan.points) == 5


@pytest.mark.parametrize(
    ("override", "named"),
    [
        ("sweep.rowz=[50]", "did you mean rows"),
        ("sweep.rows=[50,50]", "none twice"),
        ("sweep.rows=[many]", "sweep.rows"),
        ("sweep.selection=[hard,sof]", "did you mean soft"),
        ("method.ges.sweep.scor=[a]", "did you mean score"),
        ("method.ges.sweep.score=[a,a]", "none twice"),
        ("rows=50,100", "sweep.KEY"),
        ("experiment.idd.rows=50", "did you mean iid"),
    ],
)
def test_a_bad_sweep_is_refused(override, named):
    with pytest.raises(ConfigError, match=named):
        Plan(load_config("mini", [override]))
