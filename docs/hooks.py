"""For MkDocs: each command's help, and the files outside docs/ that a page links to."""

import io
import os
import re
from contextlib import redirect_stdout, suppress
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files
from mkdocs.structure.pages import Page

from continent.cli import main

DOCS = Path(__file__).parent
HELP = re.compile(r"<!-- help (\w+) -->")
OUTSIDE = re.compile(r"(?<=\]\()\.\./([^)#]+)")  # only the pages at the top link to such files


def on_files(files: Files, config: MkDocsConfig) -> None:
    linked = {path for page in DOCS.glob("*.md") for path in OUTSIDE.findall(page.read_text("utf-8"))}
    for path in linked:
        files.append(File.generated(config, _copy_of(path), abs_src_path=str(DOCS.parent / path)))


def on_page_markdown(markdown: str, page: Page, **_: object) -> str:
    if "/" not in page.file.src_uri:
        markdown = OUTSIDE.sub(lambda link: _copy_of(link[1]), markdown)
    return HELP.sub(lambda command: f"```text\n{_help(command[1])}```", markdown)


def _copy_of(path: str) -> str:
    return f"repository/{path}"


def _help(command: str) -> str:
    os.environ["COLUMNS"] = "100"
    with redirect_stdout(io.StringIO()) as printed, suppress(SystemExit):
        main([command, "--help"])
    return printed.getvalue()
