"""Write files so that a kill leaves the old one or the new one, never a part."""

import os
from pathlib import Path


# The library has its like, but importing the library would cost every small job two seconds.
def write_atomically(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    draft.write_bytes(content)
    draft.replace(path)
