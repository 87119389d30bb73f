"""The library as a process: what it loads, where it may write, and how it stops."""

import errno
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from threadpoolctl import threadpool_info, threadpool_limits

import continent
from continent.core.threads import one_thread
from continent.storage.atomic import write_atomically

COMMAND = Path(sys.executable).with_name("continent")
NUMERICAL = {"numpy", "scipy", "pandas", "numba", "matplotlib", "networkx", "pyarrow"}
TIMED_IMPORTS = os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}  # each import is then named on standard error


@pytest.mark.parametrize("arguments", ["--help", "--version", "fit --help", "reproduce --help"])
def test_help_loads_no_numerical_library(arguments):
    done = subprocess.run([COMMAND, *arguments.split()], env=TIMED_IMPORTS, capture_output=True, text=True, check=True)
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "continent.cli.parser" in loaded
    assert not loaded & NUMERICAL


@pytest.mark.parametrize("moment", ["argparse", "numpy", "numba"])
def test_ctrl_c_during_an_import_prints_no_traceback(tmp_path, moment):
    command = [COMMAND, "fit", "a.csv", "--out", tmp_path]
    with subprocess.Popen(command, env=TIMED_IMPORTS, stderr=subprocess.PIPE, text=True) as process:
        next(line for line in process.stderr if moment in line)
        process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.stderr.read()
    assert process.returncode == 130


def test_it_runs_where_nothing_can_be_written(tmp_path):
    """Permissions do not bind root, so files stand in the way of every folder that a cache could go to."""
    package = tmp_path / "continent"
    shutil.copytree(Path(continent.__file__).parent, package, ignore=shutil.ignore_patterns("__pycache__"))
    for init in package.rglob("__init__.py"):
        init.with_name("__pycache__").touch()
    (tmp_path / "home").touch()
    program = (
        "import continent.cli.commands, continent.plots, continent.paper.mars as mars;"
        "print(mars.__file__, mars.integer_bits(16))"
    )
    environment = {"HOME": str(tmp_path / "home"), "PYTHONPATH": str(tmp_path)}
    file, bits = subprocess.check_output([sys.executable, "-c", program], env=environment, text=True).split()
    assert Path(file).is_relative_to(package)
    assert float(bits) == pytest.approx(8.5186, abs=1e-4)


def test_the_limit_on_threads_reaches_the_blas():
    with threadpool_limits(2), one_thread():
        threads = {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}
    assert threads == {1}


KERNELS = """
from continent.core.kernels import kernel

@kernel
def inner(x):
    return x + 1

@kernel
def outer(x):
    return 2 * inner(x)

print(outer(20), sum(outer.stats.cache_hits.values()))
"""


def test_a_damaged_compile_cache_is_rebuilt(tmp_path):
    def result_and_hits():
        environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
        return subprocess.check_output([sys.executable, tmp_path / "tiny.py"], env=environment, text=True).split()

    (tmp_path / "tiny.py").write_text(KERNELS)
    assert result_and_hits() == ["42", "0"]
    for suffix in ("nbi", "nbc"):
        truncated, garbled = sorted(tmp_path.rglob(f"*.{suffix}"))
        truncated.write_bytes(truncated.read_bytes()[:100])
        garbled.write_bytes(b"not a cache")
        assert result_and_hits() == ["42", "0"]
        assert result_and_hits() == ["42", "1"]


def test_a_full_disk_is_reported_with_the_name_of_the_file(tmp_path, monkeypatch):
    def fail(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    file = tmp_path / "report.html"
    file.write_text("old")
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(OSError) as failure:
        write_atomically(file, b"new")
    assert (failure.value.errno, failure.value.filename) == (errno.ENOSPC, str(file))
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]
