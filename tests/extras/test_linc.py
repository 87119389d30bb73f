"""LINC's score, as we recompute it, against its library's. Both run in LINC's own environment."""

import subprocess
from pathlib import Path

import pytest

from continent_bench.running.environments import build

METHODS = Path(__file__).parents[2] / "workflow/methods"
BOTH_SCORES = """
import numpy as np
from linc import gam_bits, library_bits

table = np.random.default_rng(0).normal(size=(300, 3))
table[:, 0] += np.sin(2 * table[:, 1])
for columns in (1, 2, 3):
    print(gam_bits(table[:, :columns]), library_bits("gam", table[:, :columns]))
"""


@pytest.mark.extras
def test_our_gam_score_is_the_librarys(tmp_path):
    python = build(METHODS / "topic.txt", tmp_path / "environment")
    printed = subprocess.check_output([python, "-B", "-c", BOTH_SCORES], cwd=METHODS, text=True)
    ours, theirs = zip(*(map(float, line.split()) for line in printed.splitlines()))
    assert len(ours) == 3
    assert ours == pytest.approx(theirs)
