"""However the launcher is stopped, it leaves no process and no job behind, and the same command goes on."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pandas as pd
import psutil
import pytest

COMMAND = [Path(sys.executable).with_name("continent"), "reproduce", "--preset=mini", "--out=out", "experiments=[iid]"]
SLEEPER = """
import time
from pathlib import Path
import numpy as np

def run(episodes, seed):
    with open({folder!r} + "/calls", "a") as log:
        log.write("call\\n")
    if len(Path({folder!r}, "calls").read_text().split()) == 2:
        Path({folder!r}, "asleep").touch()
        time.sleep(600)
    return np.zeros((episodes[0].shape[1],) * 2)
"""
# Stand-ins for Slurm's commands. Each job is a file in queue/, which holds its name.
SLURM = {
    "sbatch": """
while [ $# -gt 0 ] && [ "$1" != --job-name ]; do shift; done
sleep 0.3; echo "$2" > "$HERE/queue/$$"; echo $$
""",
    "scancel": """
for word; do
    case $word in
        --name=*) grep -lr -- "${word#--name=}" "$HERE/queue" | xargs -r rm ;;
        [0-9]*) rm -f "$HERE/queue/$word" ;;
    esac
done
""",
    "sacct": """
case "$*" in *JobIdRaw*) echo call >> "$HERE/polls" ;; *) exit 0 ;; esac
[ "$SACCT" != fails ] || exit 1
for job in $(ls "$HERE/queue"); do echo "$job|$SACCT"; done
""",
    "sinfo": "echo 'main*'",
    "scontrol": "echo 'MinJobAge = 300 sec'; echo 'MaxArraySize = 1001'",
}


def started(folder, *arguments, **variables):
    return subprocess.Popen(
        [*COMMAND, *arguments],
        cwd=folder,
        env=os.environ | {"CONTINENT_DATA": "", "XDG_CACHE_HOME": str(folder / "cache")} | variables,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a shell's background jobs ignore it
    )


def wait_for(condition, process):
    deadline = time.monotonic() + 120
    while not condition():
        assert process.poll() is None, process.stderr.read()
        assert time.monotonic() < deadline
        time.sleep(0.05)


def ended(process):
    """What it said. No process of its session may be left."""
    try:
        process.wait(60)
        for _ in range(50):
            others = [own for own in psutil.process_iter(["status"]) if own.info["status"] != psutil.STATUS_ZOMBIE]
            if not (left := [own for own in others if is_in_session(own, process.pid)]):
                break
            time.sleep(0.1)
        assert not left
    finally:
        subprocess.run(["pkill", "-KILL", "--session", str(process.pid)])
    return process.stderr.read()


def is_in_session(process, session):
    try:
        return os.getsid(process.pid) == session
    except ProcessLookupError:
        return False


@pytest.fixture
def sleeping(tmp_path):
    """Its first run ends at once, and its second sleeps."""
    (tmp_path / "sleeper.py").write_text(SLEEPER.format(folder=str(tmp_path)))
    return ["method_folder=.", "methods=[sleeper]", "seeds=2", "--cores=1", "--snakemake=runs.csv"]


@pytest.mark.parametrize("sign", ["out/.lock", ".snakemake/log", "asleep"], ids=["starting", "planning", "running"])
@pytest.mark.slow
def test_ctrl_c_ends_the_workflow_without_a_traceback(tmp_path, sleeping, sign):
    process = started(tmp_path, *sleeping)
    wait_for((tmp_path / sign).exists, process)
    os.killpg(process.pid, signal.SIGINT)  # as a terminal does
    assert "Traceback" not in ended(process)
    assert process.returncode == 130
    assert not list(tmp_path.glob("out/graphs/*/*/*.json"))  # an interrupted run is not recorded as a failed one
    if sign == "asleep":
        [log] = tmp_path.glob(".snakemake/log/*")
        assert "Terminating processes on user request" in log.read_text()


@pytest.mark.parametrize(("send", "number"), [(os.kill, signal.SIGTERM), (os.killpg, signal.SIGKILL)])
def test_after_a_kill_the_same_command_makes_no_finished_run_again(tmp_path, sleeping, send, number):
    process = started(tmp_path, *sleeping)
    wait_for((tmp_path / "asleep").exists, process)
    second = started(tmp_path, *sleeping)
    assert "another run is writing" in ended(second)
    send(process.pid, number)
    ended(process)
    assert len((tmp_path / "calls").read_text().split()) == 2
    assert "4 runs, 0 failed" in ended(started(tmp_path, *sleeping))
    assert len((tmp_path / "calls").read_text().split()) == 5
    assert pd.read_csv(tmp_path / "out/runs.csv").status.tolist() == ["ok"] * 4


@pytest.mark.parametrize(
    ("sacct", "is_time"),
    [
        pytest.param("PENDING", lambda queued, polls: queued >= 2, id="while it submits"),
        pytest.param("CANCELLED by 1000", lambda queued, polls: queued >= 2 and polls, id="after a user's scancel"),
        pytest.param("fails", lambda queued, polls: queued >= 4 and polls > 10, id="after sacct has failed"),
    ],
)
@pytest.mark.slow
def test_ctrl_c_leaves_no_job_on_slurm(tmp_path, sacct, is_time):
    for folder in ("bin", "queue"):
        (tmp_path / folder).mkdir()
    (tmp_path / "polls").touch()
    (tmp_path / "queue/1").write_text("another run's")
    for name, text in SLURM.items():
        (tmp_path / "bin" / name).write_text(f"#!/bin/sh\n{text}")
        (tmp_path / "bin" / name).chmod(0o755)
    options = "--slurm-no-account --slurm-status-command=sacct --slurm-init-seconds-before-status-checks=1"
    options += " --seconds-between-status-checks=1 --slurm-status-attempts=5 --group-components data=1"
    variables = {"PATH": f"{tmp_path}/bin:{os.defpath}", "HERE": str(tmp_path), "SACCT": sacct}
    process = started(tmp_path, "methods=[ges]", "seeds=20", "--profile=slurm", f"--snakemake={options}", **variables)

    def queued():
        return [job.name for job in (tmp_path / "queue").iterdir()]

    wait_for(lambda: is_time(len(queued()) - 1, len((tmp_path / "polls").read_text().split())), process)
    os.killpg(process.pid, signal.SIGINT)
    ended(process)
    assert queued() == ["1"]
