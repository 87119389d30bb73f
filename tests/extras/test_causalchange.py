"""TOPIC and LINC as we call them, against their library's own results. They run in their own environment."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from continent_bench.running.environments import build

pytestmark = pytest.mark.extras

METHODS = Path(__file__).parents[2] / "workflow/methods"
ROWS = """
import json
import numpy as np
import pandas as pd

rng = np.random.default_rng(0)
table = rng.normal(size=(300, 4))
table[:, 2] = np.round(table[:, 2])  # ties make knots coincide
table[:, 0] += np.sin(2 * table[:, 1]) + table[:, 2] / 2
table[:, 3] += np.repeat([0, 0, 3], 100) + np.abs(table[:, 0])
rows = pd.DataFrame(table, columns=list("abcd"))
"""
SCORES = """
from causalchange.scoring.regression import fit_regression_score, fit_score_gam
from causalchange_gam import gam_bits, splines

sets = [[], [1], [2], [1, 2, 3]]
ours = [gam_bits(table[:, 0], [splines(table[:, j]) for j in parents]) for parents in sets]
print(json.dumps([ours, [fit_regression_score(table, parents, 0, fit_score_gam)[0] for parents in sets]]))
"""
TOPIC = """
import topic
from causalchange import Topic

models = topic.fit(rows), Topic().fit(rows)
print(json.dumps([[[edge["gain"] for edge in step["outgoing_scores"]] for step in model.history_] for model in models]))
"""
LINC = """
import linc
from causalchange import Linc

rows["episode"] = np.repeat([0, 1, 2], 100)
models = linc.fit(rows, seed=0), Linc(score_type="gam", context_col="episode").fit(rows)
print(json.dumps([linc.answer(model, list("abcd")) for model in models]))
"""


@pytest.fixture(scope="module")
def ours_and_theirs(tmp_path_factory):
    python = build(METHODS / "causalchange.txt", tmp_path_factory.mktemp("environment"))
    return lambda code: json.loads(subprocess.check_output([python, "-B", "-c", ROWS + code], cwd=METHODS))


def test_our_gam_score_is_the_librarys(ours_and_theirs):
    ours, theirs = ours_and_theirs(SCORES)
    assert ours == pytest.approx(theirs)


def test_topic_runs_with_its_librarys_default_score(ours_and_theirs):
    ours, theirs = ours_and_theirs(TOPIC)
    assert len(ours[0]) == 3
    assert ours == [pytest.approx(step) for step in theirs]


def test_linc_gives_its_librarys_graph_and_groups(ours_and_theirs):
    ours, theirs = ours_and_theirs(LINC)
    assert ours == theirs
    assert ours["graphs"][0] and len(set(ours["labels"])) > 1


@pytest.mark.parametrize("version", ["3.11", "3.13", "3.14"])
@pytest.mark.parametrize("file", sorted(METHODS.glob("*.txt")), ids=lambda file: file.stem)
def test_an_environment_has_wheels_for_each_python(file, version):
    uv = Path(sys.executable).with_name("uv")
    resolve = [uv, "pip", "compile", "--quiet", "--only-binary=:all:", "--python-version", version, file]
    done = subprocess.run(resolve, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
