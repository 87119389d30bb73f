"""Download all the public data: python -m continent_bench.downloads"""

import sys

from continent_bench.sources.downloads import DataError, catalogue, fetch

if __name__ == "__main__":
    try:
        fetch(catalogue())
    except DataError as error:
        sys.exit(f"error: {error}")
