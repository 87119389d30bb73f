"""Snakemake keeps its records of earlier jobs in its working directory, and trusts any result of which it has none.

Plain Snakemake and `continent reproduce` work in different directories, so one cannot see what the other has changed.
The data and the metrics therefore depend on a file that names the last directory. After a switch, their jobs run again.
That is quick, since the methods' runs are found in the store.
"""

import os
from pathlib import Path


def mark_driver(out: Path) -> Path:
    file = out / ".driver"
    directory = os.path.relpath(Path.cwd(), out)
    if not file.exists() or file.read_text() != directory:
        out.mkdir(parents=True, exist_ok=True)
        file.write_text(directory)
    return file
