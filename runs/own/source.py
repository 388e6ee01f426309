"""An agent's file as text. Nothing here runs it."""

import ast
import hashlib
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from importlib.util import decode_source
from pathlib import Path

from ...worlds.errors import InputError
from .faults import AgentError, Fault

SUFFIX = ".py"
DIGEST_LETTERS = 16


@dataclass(frozen=True, eq=False)
class AgentFile:
    path: Path
    sources: dict[Path, str]
    """Its own, and those of the modules beside it that it imports."""

    @cached_property
    def digest(self) -> str:
        texts = "\0".join(self.sources.values())
        return hashlib.sha256(texts.encode()).hexdigest()[:DIGEST_LETTERS]


def is_agent_file(word: object) -> bool:
    return isinstance(word, Path) or str(word).lower().endswith(SUFFIX)


def read_agent(path: Path) -> AgentFile:
    """A syntax error is an `AgentError`."""
    if not is_agent_file(path.name):
        raise InputError(f"an agent's file must end in {SUFFIX}, not {path.name[-60:]}")
    path = path.absolute()
    sources, unread = dict[Path, str](), [path]
    while unread:
        if (file := unread.pop()) not in sources:
            sources[file], tree = _parsed(file)
            beside = (path.parent / f"{name}{SUFFIX}" for name in _imports(tree))
            unread += filter(Path.is_file, beside)
    return AgentFile(path, sources)


def fault_at(path: Path, source: str, line: int, what: str) -> Fault:
    code = "".join(source.split("\n")[line - 1 : line]).strip()
    return Fault(what, f"{path.name}, line {line}", code[:200])


def _parsed(path: Path) -> tuple[str, ast.AST]:
    source = ""
    try:
        source = decode_source(path.read_bytes())
        with warnings.catch_warnings(action="ignore"):  # the worker will give them
            compile(source, path.name, "exec", dont_inherit=True)  # finds more than a parse does
            return source, ast.parse(source)
    except OSError as error:
        raise InputError(f"cannot read {str(path)[-200:]}: {error.strerror}") from None
    except SyntaxError as error:
        what = f"{type(error).__name__}: {error.msg}"
        raise AgentError(fault_at(path, source, error.lineno or 1, what)) from None
    except (ValueError, RecursionError, MemoryError) as error:
        raise AgentError(Fault(f"Python cannot read it: {error}", path.name)) from None


def _imports(tree: ast.AST) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            yield node.module
