"""Run Snakemake in a process of its own, and leave Ctrl-C to it: it has cluster jobs to cancel.

The terminal sends the signal to both processes. `run_snakemake` is the parent's side, and `_be_snakemake` the child's.
"""

import os
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

INTERRUPTED = 128 + signal.SIGINT  # the exit code by which a shell knows Ctrl-C


def run_snakemake(options: Sequence[str], lock: int) -> int:
    """Its exit code, once it has ended. It holds the lock too, in case it outlives this process."""
    command = [sys.executable, "-m", "continent_bench.cli.launch", *options]
    with _noting_ctrl_c() as interrupted:
        with _delaying_ctrl_c():
            process = subprocess.Popen(command, env=_environment(), pass_fds=[lock])
        code = process.wait()
    return INTERRUPTED if interrupted.is_set() else code


def _environment() -> dict[str, str]:
    environment = dict(os.environ)
    data_folder = environment.get("CONTINENT_DATA")
    if data_folder:  # the jobs run in the results folder
        environment["CONTINENT_DATA"] = str(Path(data_folder).resolve())
    return environment


@contextmanager
def _noting_ctrl_c() -> Iterator[threading.Event]:
    """Ctrl-C only sets the event. Ignoring the signal would not do, since children inherit that."""
    interrupted = threading.Event()
    if threading.current_thread() is not threading.main_thread():  # only that one may set a handler
        yield interrupted
        return
    previous = signal.signal(signal.SIGINT, lambda number, frame: interrupted.set())
    try:
        yield interrupted
    finally:
        signal.signal(signal.SIGINT, previous)


@contextmanager
def _delaying_ctrl_c() -> Iterator[None]:
    """A child that is started here gets no Ctrl-C until it says that it is ready."""
    previous = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, previous)


def _be_snakemake() -> None:
    """As `python -m snakemake`, which prints a traceback for a Ctrl-C that comes before its first job."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # during the import there is nothing to clean up
    signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGINT])
    from snakemake.cli import args_to_api, parse_args
    from snakemake.exceptions import print_exception

    try:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        parser, options = parse_args(sys.argv[1:])
        # Snakemake 9.27's limit on jobs per second leaves a repeating timer behind for each job, until the scheduler
        # takes a core from the runs. Local jobs need no limit, but no value of its flag says "none".
        if options.executor in (None, "local"):
            options.max_jobs_per_timespan = None
        sys.exit(0 if args_to_api(options, parser) else 1)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except Exception as error:
        print_exception(error)
        sys.exit(1)


if __name__ == "__main__":
    _be_snakemake()
