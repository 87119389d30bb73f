"""Find the public data, or download it. Every file is checked against its checksum before it is used."""

import hashlib
import os
import sys
import tomllib
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from http.client import HTTPException
from pathlib import Path
from urllib.request import urlopen

from continent.storage.atomic import write_atomically

LISTINGS = ("downloads_authors.toml", "downloads.toml", "downloads_families.toml")
OZONE = "tuebingen/pair0049.txt"  # Figure 1 draws it
REGED_FILES = {500: "reged/reged0_train.data", 20000: "reged/reged0_test.data"}  # by their number of rows
PATIENCE_SECONDS = 60  # for a server that has gone silent, not for the whole download


class DataError(Exception):
    """A data file is missing or is not what it should be."""


def _sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _git_blob(content: bytes) -> str:
    """The name that Git gives to a file's content."""
    header = b"blob %d\0" % len(content)
    return hashlib.sha1(header + content).hexdigest()


CHECKSUMS: dict[str, Callable[[bytes], str]] = {"sha256": _sha256, "git_blob": _git_blob}


@dataclass(frozen=True)
class Remote:
    url: str
    checksum: str
    kind: str = "sha256"  # one of CHECKSUMS

    def check(self, content: bytes, origin: object) -> None:
        found = CHECKSUMS[self.kind](content)
        if found != self.checksum:
            raise DataError(f"{origin}: expected the checksum {self.checksum}, got {found}")


@cache
def catalogue() -> dict[str, Remote]:
    """Every public file, by its path in the data folder."""
    listings = [tomllib.loads(Path(__file__).with_name(name).read_text()) for name in LISTINGS]
    remotes = {}
    for source in (source for listing in listings for source in listing["source"]):
        for kind in CHECKSUMS:
            for name, checksum in source.get(kind, {}).items():
                remote_path = source.get("remote_path", {}).get(name, name)  # where it differs from our name
                remotes[f"{source['folder']}/{name}"] = Remote(f"{source['url']}/{remote_path}", checksum, kind)
    return remotes


def download_folder() -> Path:
    cache_folder = os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache"
    return Path(cache_folder, "continent")


def locate(name: str) -> Path | None:
    """The file in the folder that CONTINENT_DATA names, or else among the downloads."""
    for folder in (os.environ.get("CONTINENT_DATA"), download_folder()):
        if folder and Path(folder, name).is_file():
            return Path(folder, name)
    return None


def verified(name: str) -> Path:
    path = locate(name)
    if path is None:
        raise DataError(f"{name} is not at hand: run `make data`, or set CONTINENT_DATA")
    catalogue()[name].check(path.read_bytes(), path)
    return path


def download(remote: Remote, path: Path) -> None:
    try:
        with urlopen(remote.url, timeout=PATIENCE_SECONDS) as response:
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
