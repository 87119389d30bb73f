"""Call a function in a process of its own, so that a crash, a hang or a memory leak is a result."""

import json
import os
import signal
import sys
import tempfile
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import IO, Any, NoReturn

import psutil

OUT_OF_MEMORY = 3  # the child's exit code for a MemoryError


@dataclass(frozen=True)
class Outcome:
    status: str  # ok, error, timeout or memory
    seconds: float  # CPU time
    value: Any = None


def isolated(function: Callable[[], Any], timeout: float, memory_mb: float) -> Outcome:
    """The function's value must suit JSON. The limits cover the programs that it starts too."""
    sys.stdout.flush()
    with tempfile.TemporaryFile("w+") as channel:
        if not (pid := os.fork()):
            _child(function, channel)
        stopped, start = None, time.monotonic()
        while not (ended := os.wait4(pid, os.WNOHANG))[0]:
            elapsed = time.monotonic() - start
            stopped = stopped or _enforce(psutil.Process(pid), elapsed > timeout, memory_mb)
            time.sleep(min(0.2, 0.01 + elapsed / 20))
        code, seconds = os.waitstatus_to_exitcode(ended[1]), round(ended[2].ru_utime + ended[2].ru_stime, 3)
        if stopped or code or not os.fstat(channel.fileno()).st_size:
            return Outcome(stopped or ("memory" if code in (OUT_OF_MEMORY, -signal.SIGKILL) else "error"), seconds)
        channel.seek(0)
        return Outcome("ok", seconds, json.load(channel))


def _child(function: Callable[[], Any], channel: IO[str]) -> NoReturn:
    code = 0
    try:
        json.dump(function(), channel)
        channel.flush()
    except BaseException as error:
        traceback.print_exc()
        code = OUT_OF_MEMORY if isinstance(error, MemoryError) else 1
    finally:
        sys.stdout.flush()
        os._exit(code)


def _enforce(process: psutil.Process, late: bool, memory_mb: float) -> str | None:
    """Kill the process and its descendants if they are past a limit, and say which."""
    family, used = [process, *process.children(recursive=True)], 0
    for member in family:
        with suppress(psutil.NoSuchProcess):
            used += member.memory_info().rss
    reason = "memory" if used > memory_mb * 2**20 else "timeout" if late else None
    for member in family if reason else ():
        with suppress(psutil.NoSuchProcess):
            member.kill()
    return reason
