"""Miniature runs of the whole workflow."""

import os
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

COMMAND = [str(Path(sys.executable).with_name("continent")), "reproduce", "--preset", "mini"]


def reproduce(out, *arguments):
    offline = os.environ | {"CONTINENT_DATA": "", "XDG_CACHE_HOME": str(out.parent / "cache")}
    done = subprocess.run([*COMMAND, "--out", out, *arguments], env=offline, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stderr


def numbers(out):
    return pd.read_csv(out / "runs.csv").drop(columns="seconds")


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    out = tmp_path_factory.mktemp("workflow") / "with a space"
    return out, reproduce(out, "--cores", "2", "add_experiments=[reged5]")


def test_every_output_is_written(finished):
    out, messages = finished
    runs = numbers(out)
    assert set(runs.status) == {"ok"}
    assert set(runs["aggregate"]) == {"union", "majority", "best"}
    assert runs[["shd_norm", "sid_norm", "f1"]].stack().between(0, 1).all()
    report = (out / "report.html").read_text()
    for stem in ("fig2_selection_bias", "fig3_interventions_majority", "fig4_shd_over_time", "fig5_model_count"):
        assert (out / f"figures/{stem}.png").exists() and (out / f"figures/{stem}.pdf").exists()
        assert f'id="{stem}"' in report
    assert {path.suffix for path in out.glob("tables/table1_held_out.*")} == {".csv", ".md", ".tex"}
    assert "(run `make data`): appendix_reged5, fig1_ozone" in messages


def test_the_numbers_do_not_depend_on_the_core_count(finished, tmp_path):
    reproduce(tmp_path / "out", "--cores", "1", "--snakemake=runs.csv")
    pd.testing.assert_frame_equal(numbers(tmp_path / "out"), numbers(finished[0]))
