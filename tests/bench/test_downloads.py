import hashlib
import os
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from continent_bench.running.config import load_config
from continent_bench.sources import downloads
from continent_bench.sources.downloads import DataError, Remote
from continent_bench.sources.known import runs
from continent_bench.streams.make import stream

HELLO = b"hello\n"
SHA256 = hashlib.sha256(HELLO).hexdigest()


@pytest.fixture
def server(tmp_path, monkeypatch):
    (tmp_path / "hello").write_bytes(HELLO)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.delenv("CONTINENT_DATA", raising=False)
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as http:
        threading.Thread(target=http.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{http.server_port}"
        http.shutdown()


@pytest.mark.parametrize("checksum", [(SHA256,), ("ce013625030ba8dba906f756967f9e9ca394464a", "git_blob")])
def test_download_is_checked_and_found_again(server, monkeypatch, checksum):
    monkeypatch.setattr(downloads, "catalogue", lambda: {"a/b": Remote(f"{server}/hello", *checksum)})
    downloads.fetch(["a/b"])
    assert downloads.verified("a/b").read_bytes() == HELLO
    downloads.locate("a/b").write_bytes(b"changed")
    with pytest.raises(DataError, match="checksum"):
        downloads.verified("a/b")


@pytest.mark.parametrize(("name", "message"), [("hello", "checksum"), ("absent", "404")])
def test_a_bad_download_leaves_nothing(server, tmp_path, name, message):
    with pytest.raises(DataError, match=message):
        downloads.download(Remote(f"{server}/{name}", "0" * 64), tmp_path / "cache/file")
    assert not (tmp_path / "cache").exists()


@pytest.mark.skipif(not os.environ.get("CONTINENT_DATA"), reason="needs the public data")
@pytest.mark.parametrize(
    ("study", "shape", "edges"), [("reged5", (50, 5), 4), ("reged15", (50, 15), 14), ("authors_iid", (1000, 5), 10)]
)
def test_public_data_has_its_documented_shape(study, shape, edges):
    design = load_config("paper").experiment[study]
    made = stream(design, runs(design, 0)[0])
    assert made.episodes[0].shape == shape
    assert made.truth.overall.sum() == edges
