"""Find the public data, or download it. Every file is checked against its checksum before it is used."""

import hashlib
import os
import sys
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from http.client import HTTPException
from pathlib import Path
from urllib.request import urlopen

from continent_bench.files import write_atomically


class DataError(Exception):
    """A data file is missing or is not what it should be."""


@dataclass(frozen=True)
class Remote:
    url: str
    checksum: str
    kind: str = "sha256"  # or git_blob

    def check(self, content: bytes, origin: object) -> None:
        if self.kind == "git_blob":
            found = hashlib.sha1(b"blob %d\0" % len(content) + content).hexdigest()
        else:
            found = hashlib.sha256(content).hexdigest()
        if found != self.checksum:
            raise DataError(f"{origin}: expected the checksum {self.checksum}, got {found}")


@cache
def catalogue() -> dict[str, Remote]:
    return {
        f"{source['folder']}/{name}": Remote(f"{source['url']}/{name}", checksum, kind)
        for source in tomllib.loads(Path(__file__).with_name("sources.toml").read_text())["source"]
        for kind in ("sha256", "git_blob")
        for name, checksum in source.get(kind, {}).items()
    }


def download_folder() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "continent"


def locate(name: str) -> Path | None:
    """The file in the folder that CONTINENT_DATA names, or else among the downloads."""
    folders = filter(None, [os.environ.get("CONTINENT_DATA"), download_folder()])
    return next((path for folder in folders if (path := Path(folder, name)).is_file()), None)


def verified(name: str) -> Path:
    path = locate(name)
    if path is None:
        raise DataError(f"{name} is not at hand: run `make data`, or set CONTINENT_DATA")
    catalogue()[name].check(path.read_bytes(), path)
    return path


def download(remote: Remote, path: Path) -> None:
    try:
        with urlopen(remote.url, timeout=60) as response:
            content = response.read()
    except (OSError, HTTPException) as error:
        raise DataError(f"could not download {remote.url}: {error}") from error
    remote.check(content, remote.url)
    write_atomically(path, content)


def fetch(names: Iterable[str]) -> None:
    for name in names:
        if locate(name) is None:
            print(f"Downloading {name}", file=sys.stderr)
            download(catalogue()[name], download_folder() / name)


if __name__ == "__main__":
    try:
        fetch(catalogue())
    except DataError as error:
        sys.exit(f"error: {error}")
