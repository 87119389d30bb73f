"""From files to named tables, one per episode."""

from continent.files.reading import Reading, read_table
from continent.files.splitting import split

__all__ = ["Reading", "read_table", "split"]
