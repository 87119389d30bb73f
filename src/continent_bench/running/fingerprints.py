"""Hashes of code. A job takes them as parameters, so Snakemake reruns it when one changes, and only then.

A fingerprint covers some files, and the definitions in this project that they can reach through imports. So a new or
edited function that a method does not use reruns nothing. Comments, docstrings and layout never count.
"""

import ast
import hashlib
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from importlib.metadata import packages_distributions, version
from pathlib import Path

import continent
from continent_bench.settings.paths import PACKAGE
from continent_bench.settings.registry import parse

DIGITS = 16  # 64 bits: enough to tell one version from the next
OWN = ("continent", "continent_bench")
WHOLE = "*"  # in place of a name: all of a module

# These change no result. Settings reach a job as parameters, and public files are pinned by their checksums.
INERT = {
    PACKAGE / name
    for name in ("settings/schema.py", "settings/errors.py", "sources/downloads.py", "running/records.py")
}
ANSWER = (PACKAGE / "answers.py", "Answer")  # a new field changes no answer of the methods that leave it empty
OUTPUT = Path(continent.__file__).with_name("report")  # the library's texts, plots and reports only show an answer
# The lock file has other versions of these for other Pythons, and they serve a method without being it.
NUMERICAL_BASE = {"networkx", "numba", "numpy", "pandas", "scipy", "sklearn"}

Reference = tuple[str, str]  # a module, and a name in it


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:DIGITS]


def code(module: str) -> str:
    """The fingerprint of one of the workflow's own modules, so that editing it reruns its jobs."""
    return fingerprint(PACKAGE / module)


@cache
def fingerprint(path: Path) -> str:
    """Of a whole file, and of what it reaches in our packages."""
    forms = {statement.form for file, name in _reached(path) for statement in _read(file).statements_for(name)}
    return digest("\n".join(sorted(forms)).encode())


@cache
def _reached(path: Path) -> set[tuple[Path, str]]:
    """The definitions, each as its file and its name."""
    reached: set[tuple[Path, str]] = set()
    waiting = [(path, WHOLE)]
    while waiting:
        file, name = place = waiting.pop()
        if place in reached or place == ANSWER or file in INERT or file.parent == OUTPUT:
            continue
        reached.add(place)
        module = _read(file)
        for statement in module.statements_for(name):
            waiting += [(file, used) for used in statement.names]
        for other, wanted in module.imports_for(name):
            waiting += _places(other, wanted)
    return reached


@cache
def method_fingerprint(file: Path) -> str:
    """Of all that decides a method's answers: its code, the packages that it wraps, and the code that calls it."""
    if file.suffix == ".smk":
        own = [_rule_fingerprint(file), code("running/external.py")]
    else:
        own = [fingerprint(file), *_wrapped_packages(file)]
    return digest(" ".join([*own, code("running/harness.py")]).encode())


def _rule_fingerprint(rule: Path) -> str:
    """Of a rule, and of every file and Python method that it names."""
    text = re.sub(r"(?m)^\s*#.*\n", "", rule.read_text("utf-8"))
    named = [rule.parent / name for name in re.findall(r"""["']([\w./ -]{1,200})["']""", text)]
    methods = [code(f"methods/{name}.py").encode() for name in re.findall(r"""python_method\(["'](\w+)""", text)]
    return digest(b"\0".join([text.encode(), *(file.read_bytes() for file in named if file.is_file()), *methods]))


def _wrapped_packages(file: Path) -> list[str]:
    """The third-party packages that the file imports, itself or through other methods, with their versions."""
    own = [(other, name) for other, name in _reached(file) if other == file or other.parent == PACKAGE / "methods"]
    imported = {module.partition(".")[0] for other, name in own for module, _ in _read(other).imports_for(name)}
    wrapped = sorted(imported - NUMERICAL_BASE - set(OWN))
    return [f"{name} {version(name)}" for top in wrapped for name in _distributions().get(top, [])]


_distributions = cache(packages_distributions)


@dataclass(frozen=True)
class _Statement:
    form: str
    names: set[str]  # that it uses
    imports: list[Reference]  # inside it


@dataclass
class _Module:
    definitions: dict[str, list[_Statement]] = field(default_factory=lambda: defaultdict(list))
    effects: list[_Statement] = field(default_factory=list)  # they define nothing, and run whenever it is imported
    imports: dict[str, list[Reference]] = field(default_factory=lambda: defaultdict(list))  # by the name that they bind

    def statements_for(self, name: str) -> list[_Statement]:
        names = list(self.definitions) if name == WHOLE else [name]
        return [*self.effects, *(statement for own in names for statement in self.definitions.get(own, []))]

    def imports_for(self, name: str) -> list[Reference]:
        names = list(self.imports) if name == WHOLE else [name, WHOLE]
        outer = [reference for own in names for reference in self.imports.get(own, [])]
        return outer + [reference for statement in self.statements_for(name) for reference in statement.imports]


@cache
def _read(file: Path) -> _Module:
    module = _Module()
    for node in _top_level(parse(file)):
        if isinstance(node, ast.Import | ast.ImportFrom):
            for bound, reference in _imports(node):
                module.imports[bound].append(reference)
                # Where a name comes from matters. Our own paths do not, as the definition behind them is covered.
                if reference[0].partition(".")[0] not in OWN:
                    module.definitions[bound].append(_Statement(f"{bound} {reference}", set(), []))
            continue
        names = {part.id for part in ast.walk(node) if isinstance(part, ast.Name)}
        imports = [reference for part in ast.walk(node) for _, reference in _imports(part)]
        statement = _Statement(_form(node), names, imports)
        defined = _defined_by(node)
        for name in defined:
            module.definitions[name].append(statement)
        if not defined:
            module.effects.append(statement)
    return module


def _top_level(tree: ast.Module) -> Iterator[ast.stmt]:
    """Imports for the type checker count as imports: `continent` names its lazy ones in that way."""
    for node in tree.body:
        if isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING":
            yield from node.body
        elif not _is_docstring(node):
            yield node


def _defined_by(node: ast.stmt) -> list[str]:
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return [node.name]
    if isinstance(node, ast.Assign | ast.AnnAssign):
        stored = [part for part in ast.walk(node) if isinstance(part, ast.Name) and isinstance(part.ctx, ast.Store)]
        return [part.id for part in stored]
    return []


def _imports(node: ast.AST) -> list[tuple[str, Reference]]:
    """Each name that an import binds, and what it stands for."""
    if isinstance(node, ast.Import):
        return [(alias.asname or alias.name.partition(".")[0], (alias.name, WHOLE)) for alias in node.names]
    if isinstance(node, ast.ImportFrom):
        return [(alias.asname or alias.name, (str(node.module), alias.name)) for alias in node.names]
    return []


def _places(module: str, name: str) -> list[tuple[Path, str]]:
    """Where a name may be defined. In `from a import b`, b may also be a module."""
    places = [(file, name) for file in _files_of(module)]
    return places + [(file, WHOLE) for file in _files_of(f"{module}.{name}")]


def _files_of(module: str) -> list[Path]:
    if module.partition(".")[0] not in OWN:
        return []
    stem = PACKAGE.parent.joinpath(*module.split("."))
    return [file for file in (stem.with_suffix(".py"), stem / "__init__.py") if file.is_file()]


def _is_docstring(node: object) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _form(node: object) -> str:
    """The syntax tree as text. Unlike `ast.dump`, it leaves out empty parts, which differ between Pythons."""
    if isinstance(node, list):
        return " ".join(_form(item) for item in node if not _is_docstring(item))
    if isinstance(node, ast.Constant):
        return repr(node.value)
    if not isinstance(node, ast.AST):
        return "" if node is None else repr(node)
    parts = {name: _form(value) for name, value in ast.iter_fields(node)}
    filled = ", ".join(f"{name}={text}" for name, text in parts.items() if text)
    return f"{type(node).__name__}({filled})"
