"""A user's agent as a method. Only `give` makes one that has code; a name never does."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from ...agents.deep.agent import advance
from ...agents.method import Learner, Method
from ...agents.registry import find_method
from ...agents.tabular.pending import one_pending
from ...worlds.errors import InputError
from ...worlds.settings import ALPHA, EPSILON
from .source import DIGEST_LETTERS, AgentFile, is_agent_file, read_agent

SETTINGS = replace(ALPHA, when=()), replace(EPSILON, when=())
STORED_NAME = re.compile(rf"([^/\n]{{1,250}}\.py)@([0-9a-f]{{{DIGEST_LETTERS}}})", re.IGNORECASE)


@dataclass(frozen=True, eq=False, kw_only=True)
class Own(Learner):
    """One version of a file. Its `name` is the file's."""

    digest: str
    file: AgentFile | None
    """None for the agent of a stored run, unless the same code has been given."""

    @property
    def stored_name(self) -> str:
        return f"{self.name}@{self.digest}"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Own) and other.stored_name == self.stored_name

    def __hash__(self) -> int:
        return hash(self.stored_name)

    def __reduce__(self) -> tuple[Callable[..., Method], tuple[object, ...]]:
        return _own, (self.name, self.title, self.digest, self.file)


GIVEN: dict[str, Own] = {}
"""By name, the latest version of each file that the command line or a Python call has named."""
_versions: dict[str, Own] = {}


def give(path: Path) -> Own:
    """Read a file that the user has named, or read it again."""
    file = read_agent(path)
    name = path.name.encode(errors="replace").decode()  # a file's name need not be Unicode
    earlier = sum(each.name == name for each in _versions.values())
    method = _own(name, f"{name} v{earlier + 1}" if earlier else name, file.digest, file)
    if known := _versions.get(method.stored_name):
        method = replace(method, title=known.title)
    GIVEN[name] = _versions[method.stored_name] = method
    return method


def named_agent(word: str | Path) -> Method:
    """For a word of the command line, or a Python argument: a built-in agent, or a file."""
    return give(Path(word)) if is_agent_file(word) else find_method(str(word))


def offered_agent(name: str) -> Method:
    """For a page: a built-in agent, or one that the command line has given. It reads no file."""
    if is_agent_file(name) and name not in GIVEN:
        raise InputError("your own agent can only be given on the command line, with --agent")
    return GIVEN.get(name) or find_method(name)


def stored_agent(stored_name: str) -> Own | None:
    """For a file or a link; None if it names a built-in agent. It reads no file."""
    if not (parts := STORED_NAME.fullmatch(stored_name)):
        return None
    return _versions.get(stored_name) or _own(parts[1], parts[1], parts[2], None)


def why_stranded(method: Method) -> str:
    """Why a run of it can go neither forward nor back, if it cannot."""
    if not isinstance(method, Own) or method.file:
        return ""
    if method.name in GIVEN:
        return (
            f"this run was made by another version of {method.name}, so it cannot go on or back: "
            "a stored run holds no code"
        )
    return (
        f"this run was made by {method.name}, and a stored run holds no code; to go on or back, "
        f"give bellmap the same file with --agent {method.name}"
    )


def _own(name: str, title: str, digest: str, file: AgentFile | None) -> Own:
    return Own(
        name=name,
        title=title,
        family="Your own",
        summary="Your own agent, which is read again whenever its file is saved.",
        formula="{entry|Q(s,a)} ← {old|Q(s,a)} + {change|change}",
        backup="a s",
        settings=SETTINGS,
        advance=advance,
        seeks="optimal",
        memory=one_pending,
        digest=digest,
        file=file,
    )
