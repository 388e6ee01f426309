"""What a class adds to `server/protocol.py`. `static/class/protocol.js` is the browser's side."""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field, TypeAdapter

from ...runs.polls import Bar
from ...runs.questions import Answer
from ..protocol import BaseCommand, Command, Name

MAX_STUDENT_COMMAND_BYTES = 16_000
MAX_BYTES_IN_FLIGHT = 24_000
"""A page acknowledges half of this at a time: a receipt costs more than a frame does."""


class Received(BaseCommand):
    """Acknowledges frames, by their size."""

    type: Literal["received"]
    bytes: Annotated[int, Field(ge=0)]


class Turn(BaseCommand):
    """To a fresh copy of the teacher's run, to the copy from before, or back to the teacher."""

    type: Literal["copy", "resume", "follow"]


class Vote(BaseCommand):
    type: Literal["vote"]
    poll: int
    answer: Annotated[float, Field(ge=-1e15, le=1e15)] | Name


class Offer(BaseCommand):
    """Offer the copy, as it stands, for the projector."""

    type: Literal["offer"]
    note: Annotated[str, Field(max_length=60)] = ""


StudentCommand = Received | Turn | Vote | Offer | Command
STUDENT_COMMANDS: TypeAdapter[StudentCommand] = TypeAdapter(
    Annotated[StudentCommand, Field(discriminator="type")]
)


@dataclass(frozen=True)
class PollView:
    number: int
    prompt: str
    choices: tuple[str, ...]
    closed: bool
    bars: list[Bar]
    """Students get none until it is closed."""
    about: str
    """`action`, `value` or `lesson`."""


@dataclass(frozen=True)
class Seat:
    """To a student, whenever any of it changes. The frames that follow are of the run it names."""

    following: bool
    teacher_here: bool
    cannot_copy: str
    """Why the teacher's run cannot be copied now; empty if it can."""
    has_copy: bool
    offered: bool
    poll: PollView | None
    answer: Answer | None
    right: bool | None
    type: Literal["seat"] = "seat"


@dataclass(frozen=True)
class OfferView:
    number: int
    note: str
    summary: str


@dataclass(frozen=True)
class Register:
    """To the teacher's tabs, whenever any of it changes."""

    students: int
    on_copies: int
    poll: PollView | None
    offers: list[OfferView]
    leading: bool = False
    """Whether this is the tab that the class follows."""
    type: Literal["register"] = "register"
