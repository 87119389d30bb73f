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

from continent_bench.answers import Unsupported
from continent_bench.running import status

OUT_OF_MEMORY = 3  # the child's exit code for a MemoryError
CANNOT_TAKE = 4  # and for data that its method does not support
MEMORY_CODES = (OUT_OF_MEMORY, -signal.SIGKILL)  # the system kills a process when memory runs out
BYTES_PER_MB = 2**20

# The pause between looks at the child grows with its age: a short run is not kept waiting, and a long one costs little.
SHORTEST_PAUSE = 0.01  # seconds
LONGEST_PAUSE = 0.2
PAUSE_PER_SECOND = 0.05


@dataclass(frozen=True)
class Outcome:
    status: str  # one of those in status.py
    seconds: float  # CPU time
    value: Any = None
    reason: str = ""  # why there is none


def isolated(function: Callable[[], Any], timeout: float, memory_mb: float) -> Outcome:
    """The function's value must suit JSON. The limits cover the programs that it starts too."""
    sys.stdout.flush()  # or else the child would print what is waiting there again
    with tempfile.TemporaryFile("w+") as channel:
        pid = os.fork()
        if pid == 0:
            _child(function, channel)
        ending = _watch(pid, timeout, memory_mb)
        channel.seek(0)
        said = channel.read()
    if ending.status == status.OK and said:
        return Outcome(status.OK, ending.seconds, json.loads(said))
    if ending.status in (status.OK, status.ERROR):
        return Outcome(status.ERROR, ending.seconds, reason=said or "its process ended without an answer")
    return Outcome(ending.status, ending.seconds, reason=said if ending.status == status.UNSUPPORTED else "")


def last_line(error: BaseException) -> str:
    """Of its traceback, without any further lines of its message."""
    return f"{type(error).__name__}: {error}".splitlines()[0]


def _child(function: Callable[[], Any], channel: IO[str]) -> NoReturn:
    """It writes the value to the channel, or else why there is none."""
    code = 0
    try:
        channel.write(json.dumps(function()))
    except Unsupported as reason:
        channel.write(str(reason))
        code = CANNOT_TAKE
    except BaseException as error:
        traceback.print_exc()
        channel.write(last_line(error))
        code = OUT_OF_MEMORY if isinstance(error, MemoryError) else 1
    finally:
        channel.flush()
        sys.stdout.flush()
        os._exit(code)


def _watch(pid: int, timeout: float, memory_mb: float) -> Outcome:
    """Hold the child to its limits until it ends."""
    start = time.monotonic()
    broken_limit = None
    seconds_when_killed = 0.0  # a killed program is never waited for, so its time would be lost
    while True:
        ended, wait_status, usage = os.wait4(pid, os.WNOHANG)
        if ended:
            break
        elapsed = time.monotonic() - start
        if broken_limit is None:
            child = psutil.Process(pid)
            family = [child, *child.children(recursive=True)]
            broken_limit = _broken_limit(family, elapsed > timeout, memory_mb)
            if broken_limit:
                seconds_when_killed = _kill(family)
        time.sleep(min(LONGEST_PAUSE, SHORTEST_PAUSE + PAUSE_PER_SECOND * elapsed))
    seconds = round(max(usage.ru_utime + usage.ru_stime, seconds_when_killed), 3)
    code = os.waitstatus_to_exitcode(wait_status)
    return Outcome(broken_limit or _status_of(code), seconds)


def _status_of(code: int) -> str:
    if code in MEMORY_CODES:
        return status.MEMORY
    return {0: status.OK, CANNOT_TAKE: status.UNSUPPORTED}.get(code, status.ERROR)


def _broken_limit(family: list[psutil.Process], is_late: bool, memory_mb: float) -> str | None:
    if _resident_bytes(family) > memory_mb * BYTES_PER_MB:
        return status.MEMORY
    return status.TIMEOUT if is_late else None


def _kill(family: list[psutil.Process]) -> float:
    """Returns the CPU time that they have used."""
    seconds = 0.0
    for member in family:
        with suppress(psutil.NoSuchProcess):
            times = member.cpu_times()
            seconds += times.user + times.system
            member.kill()
    return seconds


def _resident_bytes(family: list[psutil.Process]) -> int:
    total = 0
    for member in family:
        with suppress(psutil.NoSuchProcess):
            total += member.memory_info().rss
    return total
