"""Call the `snakemake` command, and see to it that nothing of it outlives a stop: no process, and no job on Slurm."""

import fcntl
import re
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from continent_bench.settings.errors import ConfigError
from continent_bench.settings.paths import PYTHON

SNAKEMAKE = [*PYTHON, "-m", "snakemake"]
STOPS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
SIGNALLED = 128  # plus the signal's number: the exit code by which a shell knows it
GRACE_SECONDS = 15  # for Snakemake to cancel its jobs and to tidy up, before it is killed
SLURM_NAME = re.compile(r"SLURM run ID: ([\w-]+)")  # all jobs of a run have this name


def run_snakemake(options: Sequence[str], out: Path) -> int:
    """Its exit code, once it has ended."""
    with _alone_in(out) as (lock, was_killed), _noting_stops() as stops:
        if was_killed:
            subprocess.run([*SNAKEMAKE, *options, "--unlock"], capture_output=True)
        process = psutil.Popen([*SNAKEMAKE, *options], stderr=subprocess.PIPE, errors="replace", pass_fds=[lock])
        slurm_names: list[str] = []
        relay = threading.Thread(target=_relay, args=(process, stops, slurm_names), daemon=True)
        relay.start()
        while relay.is_alive() and not stops:
            relay.join(0.1)
        if stops:
            _stop(process, stops[0])
            relay.join(1)
        code = process.wait()
        if code or stops:  # the plugin goes on submitting after Ctrl-C, and may have lost track of some jobs
            for name in slurm_names:
                subprocess.run(["scancel", f"--name={name}"], start_new_session=True)
        if code >= 0:  # Snakemake has ended by itself, and so has given up its own lock
            (out / ".lock").write_text("")
    return SIGNALLED + stops[0] if stops else code


def _relay(process: psutil.Popen, stops: list[int], slurm_names: list[str]) -> None:
    """After a stop, all that it has to say is how its jobs were interrupted."""
    for line in process.stderr:
        slurm_names += SLURM_NAME.findall(line)
        if not stops:
            print(line, end="", file=sys.stderr, flush=True)


def _stop(process: psutil.Popen, number: int) -> None:
    """A terminal sends Ctrl-C to Snakemake and its jobs too. Any other stop is passed on to them as Ctrl-C."""
    family = _family(process)
    if number != signal.SIGINT:
        _send(family, signal.SIGINT)
    with suppress(psutil.TimeoutExpired):
        process.wait(GRACE_SECONDS)
    _send([*_family(process), *family], signal.SIGKILL)


def _family(process: psutil.Popen) -> list[psutil.Process]:
    try:
        return [process, *process.children(recursive=True)]
    except psutil.NoSuchProcess:
        return []


def _send(family: list[psutil.Process], number: int) -> None:
    for member in family:
        with suppress(psutil.NoSuchProcess):
            member.send_signal(number)


@contextmanager
def _noting_stops() -> Iterator[list[int]]:
    """The signals that have come. Under nohup, a hang-up is none."""
    stops: list[int] = []
    caught = [own for own in STOPS if own != signal.SIGHUP or signal.getsignal(own) != signal.SIG_IGN]
    before = {own: signal.signal(own, lambda number, frame: stops.append(number)) for own in caught}
    try:
        yield stops
    finally:
        for own, handler in before.items():
            signal.signal(own, handler)


@contextmanager
def _alone_in(out: Path) -> Iterator[tuple[int, bool]]:
    """A lock that ends with its processes, unlike Snakemake's own. So it also tells if they were killed."""
    with (out / ".lock").open("a") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise ConfigError(f"another run is writing to {out}") from None
        was_killed = lock.tell() > 0
        print("running", file=lock, flush=True)
        yield lock.fileno(), was_killed
