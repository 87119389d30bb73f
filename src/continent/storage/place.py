"""Where a saved model lies, and the lock that lets one process change it at a time."""

import glob
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path

from filelock import FileLock, Timeout

from continent.storage.atomic import DRAFT

FILE = "model.npz"


def locate(path: str | PathLike[str]) -> Path:
    """A folder stands for the model in it."""
    return Path(path, FILE) if Path(path).is_dir() else Path(path)


@contextmanager
def locked(path: Path, on_wait: Callable[[], None]) -> Iterator[None]:
    """The lock ends with its process, so a kill leaves none behind. The drafts that a kill does leave are cleared."""
    file = Path(os.path.realpath(locate(path)))  # all the links to one model share its lock
    lock = FileLock(file.with_name(f".{file.name}.lock"))
    try:
        lock.acquire(blocking=False)
    except Timeout:
        on_wait()
        lock.acquire()
    try:
        in_folder = path.glob(DRAFT.format(name="*", mark="*"))
        beside_model = file.parent.glob(DRAFT.format(name=glob.escape(file.name), mark="*"))
        for draft in [*in_folder, *beside_model]:
            draft.unlink(missing_ok=True)
        yield
    finally:
        lock.release()
