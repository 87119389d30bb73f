"""Write a file so that a kill or a full disk leaves the old one or the new one, never a part."""

import os
from pathlib import Path
from uuid import uuid4

DRAFTS = ".*.draft"  # what a kill can leave behind


def write_atomically(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{uuid4().hex}.draft")
    try:
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
