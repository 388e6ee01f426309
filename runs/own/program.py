"""One private copy of an agent's modules, so that no two runs share a global variable."""

import io
import pickle
import random
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

import numpy as np

from .source import AgentFile

MAIN = "own_agent"
"""Not the file's name, which could be that of a module that Python needs."""


class Program(MetaPathFinder, Loader):
    """Imports from the text that was read, so a run keeps its code when the file changes."""

    def __init__(self, file: AgentFile, seed: int) -> None:
        self._file = file
        self._paths = {MAIN if path == file.path else path.stem: path for path in file.sources}
        self._modules: dict[str, ModuleType] = {}
        legacy = np.random.RandomState(np.random.SeedSequence([seed, 1]).generate_state(4))
        self._chance = random.Random(seed).getstate(), legacy.get_state()
        """Its own states of the generators behind `random` and `np.random`."""

    def find_spec(self, fullname: str, *_: object) -> ModuleSpec | None:  # pyright: ignore[reportIncompatibleMethodOverride]
        return ModuleSpec(fullname, self) if fullname in self._paths else None

    def exec_module(self, module: ModuleType) -> None:
        path = self._paths[module.__name__]
        module.__file__, self._modules[module.__name__] = str(path), module
        exec(compile(self._file.sources[path], path, "exec", dont_inherit=True), vars(module))

    @contextmanager
    def installed(self) -> Iterator[None]:
        """All else that is done with it belongs inside this."""
        folder = str(self._file.path.parent)
        sys.meta_path.insert(0, self)
        sys.path.append(folder)
        sys.modules.update(self._modules)
        _set_chance(self._chance)
        try:
            yield
        finally:
            self._chance = _get_chance()
            for name in self._modules:
                sys.modules.pop(name, None)
            sys.meta_path.remove(self)
            with suppress(ValueError):
                sys.path.remove(folder)

    def agent_classes(self) -> list[type]:
        """`Agent` or, without one, the classes that act and learn and that no other extends."""
        names = vars(import_module(MAIN))
        if isinstance(named := names.get("Agent"), type):
            return [named]
        classes = {each for each in names.values() if isinstance(each, type)}
        able = {each for each in classes if hasattr(each, "act") and hasattr(each, "learn")}
        return [each for each in able if not any(each in other.__mro__[1:] for other in able)]

    def freeze(self, agent: object) -> bytes:
        """The agent and every variable that it could have changed. Raises if it cannot."""
        owners = {**self._modules, "": type(agent)}
        variables = {name: _variables(owner) for name, owner in owners.items()}
        _Freezer(frozen := io.BytesIO()).dump((agent, variables, _get_chance()))
        return frozen.getvalue()

    def thaw(self, frozen: bytes) -> object:
        """Only ever given what `freeze` made in a worker of this program, never a file's bytes."""
        agent, variables, chance = pickle.loads(frozen)
        for name, values in variables.items():
            owner = import_module(name) if name else type(agent)
            for key, value in values.items():
                setattr(owner, key, value)
        _set_chance(chance)
        return agent


class _Freezer(pickle.Pickler):
    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file, protocol=4)
        self._memories: dict[int, np.ndarray] = {}

    def reducer_override(self, obj: object) -> Any:  # noqa: ANN401
        if isinstance(obj, ModuleType):
            return import_module, (obj.__name__,)
        if isinstance(obj, np.ndarray):
            whole = obj.base if isinstance(obj.base, np.ndarray) else obj
            if self._memories.setdefault(id(whole), obj) is not obj:
                raise pickle.PicklingError("two views of one array would come back as two arrays")
        for index in range(2):
            if obj is _global_generator(index):
                return _global_generator, (index,)
        return NotImplemented


def _variables(owner: object) -> dict[str, object]:
    return {
        name: value
        for name, value in vars(owner).items()
        if not (name.startswith(("__", "_abc")) or callable(value) or hasattr(value, "__get__"))
    }


def _global_generator(index: int) -> Any:  # noqa: ANN401
    draws: Any = random.random, np.random.random
    return draws[index].__self__


def _get_chance() -> tuple[Any, Any]:
    return random.getstate(), _global_generator(1).get_state()


def _set_chance(chance: tuple[Any, Any]) -> None:
    random.setstate(chance[0])
    _global_generator(1).set_state(chance[1])
