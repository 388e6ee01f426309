"""A user's agent, in the worker. Runs and `bellmap check` both reach it only through this."""

import inspect
import operator
import os
import traceback
from collections.abc import Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, redirect_stdout
from dataclasses import replace
from functools import cache
from pathlib import Path
from types import FrameType
from typing import Any, ClassVar, NoReturn, TextIO

import numpy as np

from ...worlds.errors import InputError, shown
from ...worlds.table import Floats
from .faults import AgentError, Fault
from .program import Program
from .source import AgentFile, fault_at

SETTINGS = "alpha", "gamma", "epsilon"
LARGEST_VALUE = 1e30
PARAMETERS = {
    "__init__": ("n_states", "n_actions"),
    "act": ("state",),
    "learn": ("state", "action", "reward", "next_state", "terminated", "truncated"),
}


class Guest:
    current: ClassVar[Guest | None] = None
    """The one that is `present`, for the worker to watch."""

    def __init__(self, file: AgentFile, n_states: int, n_actions: int, seed: int) -> None:
        self.file, self.shape, self._seed = file, (n_states, n_actions), seed
        self.agent: Any = None
        self.steps = 0
        self.call: tuple[Any, ...] | None = None
        """The name and the arguments of what is running: a new tuple each time."""
        self._program = Program(file, seed)
        self._told: dict[str, float] = {}

    @contextmanager
    def present(self) -> Iterator[None]:
        """All else is done inside this, which turns what the agent raises into a `Fault`."""
        Guest.current = self
        try:
            with self._program.installed():
                yield
        except InputError:
            raise
        except BaseException as error:  # `exit()` too
            if self.call is None:
                raise
            what = " ".join(f"{type(error).__name__}: {error}".split()).removesuffix(":")
            frames = reversed([*traceback.walk_tb(error.__traceback__)])
            raise AgentError(self.fault(what[:300], frames)) from None
        finally:
            Guest.current = self.call = None

    def create(self) -> None:
        kind = self._agent_class()
        self.call = "__init__", *self.shape
        self.agent = kind(*self.shape, np.random.default_rng([self._seed, 0]))
        self.call = None
        self.read_q()

    def tell(self, settings: Mapping[str, Any]) -> None:
        """Set those that have changed. In between, what the agent does with them is its affair."""
        for name in SETTINGS:
            if self._told.get(name) != settings[name]:
                self.call = (f"setting self.{name}",)
                setattr(self.agent, name, float(settings[name]))
                self.call, self._told[name] = None, settings[name]

    def act(self, state: int) -> int:
        self.call = "act", state
        returned = self.agent.act(state)
        try:
            action = operator.index(returned)
        except TypeError:
            action = -1
        if not 0 <= action < self.shape[1]:
            actions = f"a whole number from 0 to {self.shape[1] - 1}"
            self._refuse(f"act returned {shown(returned)}, and an action is {actions}")
        self.call = None
        return int(action)

    def learn(self, state: int, action: int, *outcome: float) -> None:
        """The outcome is the reward, the next state, `terminated` and `truncated`."""
        self.call = "learn", state, action, *outcome
        self.agent.learn(state, action, *outcome)
        try:  # reading all of q at every step would be slow
            sound = abs(float(self.agent.q[state][action])) <= LARGEST_VALUE
        except Exception:
            sound = False
        if not sound:
            self.read_q()
        self.call = None
        self.steps += 1

    def read_q(self) -> Floats:
        """A copy, by state and action."""
        outer, self.call = self.call, self.call or ("reading self.q",)
        needed = "{} × {} numbers, one for each state and action".format(*self.shape)
        if not hasattr(self.agent, "q"):
            self._refuse(f"the agent has no self.q; it must be {needed}", outer)
        try:
            q = np.array(self.agent.q, float)
        except TypeError, ValueError:
            self._refuse(f"self.q must be {needed}, not {shown(self.agent.q)}", outer)
        if q.shape != self.shape:
            self._refuse(f"self.q has the shape {q.shape}, and must be {needed}", outer)
        if not (sound := np.abs(q) <= LARGEST_VALUE).all():
            state, action = np.argwhere(~sound)[0]
            what = f"q[{state}][{action}] is {q[state, action]:g}"
            self._refuse(f"{what}; a value must be a number within ±{LARGEST_VALUE:g}", outer)
        self.call = outer
        return q

    def freeze(self) -> tuple[bytes, int, dict[str, float]] | None:
        """All that `thaw` needs, unless the agent holds something that cannot be copied."""
        try:
            return self._program.freeze(self.agent), self.steps, self._told.copy()
        except Exception:
            return None

    def thaw(self, frozen: bytes, steps: int, told: dict[str, float]) -> None:
        self._agent_class()
        self.call = ("restoring the agent",)
        self.agent, self.steps, self._told = self._program.thaw(frozen), steps, told
        self.call = None

    def fault(self, what: str, frames: Iterable[tuple[FrameType, int]] = ()) -> Fault:
        """At the first of these lines that the user wrote."""
        fault = Fault(what, self.file.path.name)
        for frame, line in frames:
            if (path := Path(frame.f_code.co_filename)) in self.file.sources:
                fault = fault_at(path, self.file.sources[path], line or frame.f_lineno or 1, what)
                break
        if self.call is None:
            return fault
        name, *values = self.call
        if name in PARAMETERS:
            given = (f"{key}={value}" for key, value in zip(PARAMETERS[name], values, strict=True))
            name += f"({', '.join(given)})"
        return replace(fault, call=name, step=(self.steps + 1) * (self.call[0] in ("act", "learn")))

    def _agent_class(self) -> type:
        self.call = ("the file's top level",)
        classes = self._program.agent_classes()
        self.call = None
        if len(classes) != 1:
            self._refuse("it needs one class with the methods act and learn; name it Agent")
        for name in "act", "learn":
            try:
                inspect.signature(getattr(classes[0], name)).bind("self", *PARAMETERS[name])
            except AttributeError, TypeError:
                signature = f"{name}(self, {', '.join(PARAMETERS[name])})"
                self._refuse(f"class {classes[0].__name__} has no method {signature}")
        return classes[0]

    def _refuse(self, what: str, blamed: object = True) -> NoReturn:
        self.call = self.call if blamed else None
        raise AgentError(self.fault(what)) from None


def silenced() -> AbstractContextManager[TextIO]:
    return redirect_stdout(nowhere())


@cache
def nowhere() -> TextIO:
    return Path(os.devnull).open("w", encoding="utf-8")
