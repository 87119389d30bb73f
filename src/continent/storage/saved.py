"""What a file holds, whatever its format version."""

from dataclasses import dataclass
from typing import Any

from continent.stream.stream import Stream


@dataclass(frozen=True)
class Saved:
    arguments: dict[str, Any]  # of `Continent`, as the user gave them
    stream: Stream
    metadata: dict[str, Any]
