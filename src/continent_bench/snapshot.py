"""Publish a finished run: python -m continent_bench.snapshot RESULTS SNAPSHOT [PAGE...]"""

import sys
from pathlib import Path

from continent_bench.cli.snapshot import publish, take, with_tables

__all__ = ["take", "with_tables"]

if __name__ == "__main__":
    publish(*map(Path, sys.argv[1:]))
