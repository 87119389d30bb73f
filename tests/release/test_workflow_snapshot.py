"""A snapshot that 0.3.0 made: `--preset mini 'methods=[continent,ges,example]' 'experiments=[interventions]'`."""

import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

SNAPSHOT = Path(__file__).with_name("fixtures") / "snapshot1"
COMMAND = [Path(sys.executable).with_name("continent"), "reproduce", "--from", SNAPSHOT, "--out=out"]


@pytest.mark.parametrize(
    ("arguments", "rerun"),
    [
        ([], {"continent"}),
        (["--trust=continent"], set()),
        (["--trust=continent", "method.ges.settings.score=local_score_BIC"], {"ges"}),
    ],
)
def test_it_opens_whole_and_no_rival_runs_again_unless_its_settings_differ(tmp_path, arguments, rerun):
    done = subprocess.run([*COMMAND, "--snakemake=runs.csv", *arguments], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0 and "has no hashes of files" in done.stderr, done.stderr
    assert {folder.name for folder in tmp_path.glob("out/graphs/*")} == rerun
    for name, stored in (("runs", "runs.csv"), ("steps", "steps.csv.gz")):
        then = pd.read_csv(SNAPSHOT / stored).drop(columns=["seconds", "commit", "processor"], errors="ignore")
        pd.testing.assert_frame_equal(pd.read_csv(tmp_path / f"out/{name}.csv")[then.columns], then)
