"""Snakemake's --use-conda, with no other conda than environment.yml provides."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
import yaml

ROOT = Path(__file__).parents[2]


@pytest.mark.extras
@pytest.mark.skipif(not shutil.which("micromamba"), reason="needs micromamba")
def test_use_conda_works_with_the_programs_of_environment_yml(tmp_path):
    """Its pip packages are those of this environment, so they are not installed again."""
    declared = yaml.safe_load((ROOT / "environment.yml").read_text())
    programs = [entry for entry in declared["dependencies"] if isinstance(entry, str)]
    (tmp_path / "programs.yml").write_text(yaml.safe_dump(declared | {"dependencies": programs}))
    subprocess.run(["micromamba", "create", "-qy", "-p", tmp_path / "env", "-f", tmp_path / "programs.yml"], check=True)

    command = [Path(sys.executable).with_name("continent"), "reproduce", "--preset=mini", "--out=out"]
    command += ["--snakemake=runs.csv --use-conda", "methods=[example]", "experiments=[iid]"]
    subprocess.run(command, cwd=tmp_path, env=os.environ | {"PATH": f"{tmp_path}/env/bin:/usr/bin:/bin"}, check=True)
    assert set(pd.read_csv(tmp_path / "out/runs.csv").status) == {"ok"}
    assert list(tmp_path.glob(".snakemake/conda/*/bin/gawk"))
