"""Write a file so that a kill or a full disk leaves the old one or the new one, never a part."""

import os
import shutil
from contextlib import suppress
from pathlib import Path
from uuid import uuid4

DRAFT = ".{name}.{mark}.draft"  # what a kill can leave behind


def write_atomically(path: Path, content: bytes) -> None:
    """As a plain write would, it goes through a symbolic link, and keeps the permissions of the file that is there."""
    target = Path(os.path.realpath(path))
    if target.exists() and not target.is_file():
        raise OSError(f"{path} is not a regular file, so it cannot be replaced")
    try:
        _replace(target, content)
    except OSError as error:  # it names the draft, or no file at all
        raise OSError(error.errno, error.strerror or str(error), str(path)) from None


def _replace(target: Path, content: bytes) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(DRAFT.format(name=target.name, mark=uuid4().hex))
    try:
        with draft.open("wb") as file:
            if target.exists():
                _copy_permissions(target, draft)  # first, so that private rows are never open to others
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def _copy_permissions(source: Path, draft: Path) -> None:
    """Only root may give a file away, only a member may give it to a group, and some file systems know neither."""
    status = source.stat()
    for owner, group in ((-1, status.st_gid), (status.st_uid, -1)):
        with suppress(OSError, AttributeError):  # Windows has no chown
            os.chown(draft, owner, group)
    with suppress(PermissionError):
        shutil.copymode(source, draft)
