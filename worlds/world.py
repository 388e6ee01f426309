"""What every world offers: a grid, a graph or a simulation. Every edit returns a new one."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, ClassVar, Self

from .errors import InputError, unknown
from .senses import Senses
from .settings import Setting, find_setting
from .table import Flags, OutcomeTable


@dataclass(frozen=True, eq=False, kw_only=True)
class World(ABC):
    name: str
    gamma: float = 0.9
    max_steps: int | None = None
    teaches: str = ""
    source: str = ""
    suggested: Mapping[str, Any] = field(default_factory=dict)
    """The learners' settings that make this world's point."""

    settings: ClassVar[tuple[Setting, ...]]

    @cached_property
    def table(self) -> OutcomeTable:
        return self._compile()

    @cached_property
    def senses(self) -> Senses:
        """What function approximators see. It always has coordinates."""
        return self._senses().with_coordinates(self.n_states)

    @cached_property
    def continuing(self) -> bool:
        """Whether it is one task that goes on for ever, with no end and no step limit."""
        return self.max_steps is None and not self._has_ends()

    @cached_property
    def values(self) -> dict[str, Any]:
        """What each setting comes to."""
        limit = None if self.continuing else self.max_steps or 100 * self.n_states
        return {"gamma": self.gamma, "max_steps": limit, **self._own_values()}

    def with_value(self, name: str, value: object) -> Self:
        """The world with one setting changed. None restores a default that follows from others."""
        setting = find_setting(name, self.settings)
        restored = value is None and setting.default is None
        return self._with(name, None if restored else replace(setting, name=name).check(value))

    def seeded(self, seed: int) -> Self:
        """The world as it is under this seed. Most are the same under all."""
        return self

    def unchanging(self) -> Self:
        """The world without the changes that it would make to itself."""
        return self

    def bare(self) -> Self:
        """A copy that has not built its table yet, and so is cheap to keep."""
        return replace(self)

    @property
    def open(self) -> Flags:
        """The states in which an agent can be."""
        return self.table.playable

    def has_states_of(self, other: World) -> bool:
        """Whether each state's number means the same in both."""
        return type(self) is type(other) and self._shape() == other._shape()

    def legal_pairs(self, state: int) -> dict[str, int]:
        """A state's actions, by name."""
        table = self.table
        return {self.action_names[table.action[pair]]: pair for pair in table.pairs(state)}

    def find_action(self, state: int, typed: str) -> str:
        legal = self.legal_pairs(state)
        for name in typed, typed.upper(), typed.lower():
            if name in legal:
                return name
        raise unknown("action", typed, legal)

    def check_states(self, states: Sequence[int]) -> None:
        for state in states:
            if not 0 <= state < self.n_states:
                raise InputError(f"this world has no state number {state}")

    @property
    @abstractmethod
    def n_states(self) -> int: ...

    @property
    @abstractmethod
    def action_names(self) -> tuple[str, ...]: ...

    @abstractmethod
    def states(self) -> Sequence[int]:
        """Every state that users know of."""

    @abstractmethod
    def state_name(self, state: int) -> str: ...

    @abstractmethod
    def find_state(self, name: str) -> int: ...

    @abstractmethod
    def check_open(self, state: int) -> None:
        """Refuse a state in which an agent cannot be put."""

    @abstractmethod
    def _shape(self) -> object: ...

    @abstractmethod
    def _compile(self) -> OutcomeTable: ...

    @abstractmethod
    def _has_ends(self) -> bool: ...

    @abstractmethod
    def _with(self, name: str, value: Any) -> Self: ...  # noqa: ANN401

    def _senses(self) -> Senses:
        return Senses()

    def _own_values(self) -> dict[str, Any]:
        return {}
