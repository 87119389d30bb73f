"""Download all the public data: python -m continent_bench.downloads"""

import sys

from continent_bench.sources.downloads import (
    DataError,
    Remote,
    catalogue,
    download,
    download_folder,
    fetch,
    locate,
    verified,
)

__all__ = ["DataError", "Remote", "catalogue", "download", "download_folder", "fetch", "locate", "verified"]

if __name__ == "__main__":
    try:
        fetch(catalogue())
    except DataError as error:
        sys.exit(f"error: {error}")
