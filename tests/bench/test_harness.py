import os
import sys
import time

import numpy as np
import pytest
from lingam.hsic import hsic_test_gamma

from continent_bench.methods import _hsic
from continent_bench.running import external
from continent_bench.running.harness import answers
from continent_bench.running.isolation import isolated


@pytest.mark.parametrize(
    ("function", "status"),
    [
        (lambda: 1, "ok"),
        (lambda: 1 / 0, "error"),
        (lambda: os._exit(0), "error"),
        (lambda: time.sleep(60), "timeout"),
        (lambda: np.empty(2**55), "memory"),
    ],
)
def test_a_failure_is_a_result(function, status):
    assert isolated(function, 0.5 if status == "timeout" else 60, 10_000).status == status


def test_the_memory_limit_covers_a_program_that_a_method_starts():
    hog = [sys.executable, "-c", "import time; held = b'x' * 2**31; time.sleep(60)"]
    assert isolated(lambda: external.run(hog, [np.eye(2)], 0), 60, 2000).status == "memory"


def test_a_program_that_is_killed_still_has_its_time_counted():
    busy = [sys.executable, "-c", "while True: pass"]
    outcome = isolated(lambda: external.run(busy, [np.eye(2)], 0), 1.5, 10_000)
    assert outcome.status == "timeout"
    assert outcome.seconds > 0.2


@pytest.mark.parametrize("returned", [np.eye(3), np.zeros((2, 2)), np.full((3, 3), 0.5), [[0, 1]], []])
def test_invalid_output_is_refused(returned):
    with pytest.raises(ValueError, match="expected"):
        answers(lambda episodes, seed: returned, [np.eye(3)], [])


@pytest.mark.parametrize("text", ["", "effect,cause\nX0,X1\n", "cause,effect\n0,1\n"])
def test_an_invalid_graph_file_is_refused(tmp_path, text):
    (tmp_path / "graph.csv").write_text(text)
    with pytest.raises(ValueError, match="expected"):
        external.read_graph(tmp_path / "graph.csv", ["X0", "X1"])


@pytest.mark.parametrize("dependence", [0, 0.15, 1])
def test_our_hsic_is_lingams(rng, dependence):
    causes = rng.normal(size=(400, 3))
    effect = dependence * causes[:, 0] ** 2 + rng.normal(size=400)
    assert _hsic.hsic_test_gamma(effect, causes) == pytest.approx(hsic_test_gamma(effect, causes), rel=1e-3, abs=1e-9)
