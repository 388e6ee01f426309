"""Everything that crosses the socket. `static/protocol.js` is the browser's side of it.

Commands, `Hello` and `Refusal` are JSON text. A frame is binary: the length of its JSON header as
four little-endian bytes, the header, and then each array, padded to a multiple of eight bytes.
"""

from dataclasses import dataclass
from typing import Annotated, Literal, Protocol

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError
from pydantic_core import to_json

from ..runs.look import Layer, Panel
from ..runs.transport import Which
from ..runs.views.frame import Arrays, View
from ..worlds.errors import InputError, shown
from ..worlds.grid import Brush

MAX_COMMAND_BYTES = 1_000_000
MAX_FRAMES_IN_FLIGHT = 2

Name = Annotated[str, Field(max_length=255)]
State = Annotated[int, Field(ge=0)]


class BaseCommand(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, frozen=True)

    id: int = Field(0, ge=0, lt=2**53)
    """Chosen by the sender. A frame names the latest one that it reflects."""


class Press(BaseCommand):
    type: Literal[
        "step", "episode", "phase", "play", "pause", "reset", "earlier", "reveal",
        "undo", "redo", "accept", "back", "compare-earlier",
    ]  # fmt: skip


class Seek(BaseCommand):
    type: Literal["seek"]
    step: State


class Visit(BaseCommand):
    """Go to the beginning of an episode."""

    type: Literal["visit"]
    episode: Which


class PauseOn(BaseCommand):
    type: Literal["pause-on"]
    event: Literal["episode", "state", "policy", "optimal"] | None
    state: Name = ""


class Compare(BaseCommand):
    """Begin again with these agents side by side."""

    type: Literal["compare"]
    agents: tuple[Name, ...] = Field(min_length=1, max_length=4)
    keep: bool
    """Whether they join those on screen, or replace them."""


class PickLane(BaseCommand):
    type: Literal["choose-lane", "close-lane"]
    lane: State


class SetSpeed(BaseCommand):
    type: Literal["speed"]
    speed: Annotated[float, Field(ge=1, le=1e12)] | None
    """Steps a second; null is flat out."""


class Set(BaseCommand):
    type: Literal["set"]
    name: Name
    value: float | Name | None
    same_stroke: bool = False


class PaintCells(BaseCommand):
    type: Literal["paint"]
    states: tuple[State, ...] = Field(min_length=1)
    brush: Brush
    same_stroke: bool = False
    """Whether it goes on from the last, so that one undo takes back both."""


class Resize(BaseCommand):
    type: Literal["resize"]
    height: int
    width: int


class SetTransitions(BaseCommand):
    """A graph's whole table, as typed: state, action, next state, probability, reward, noise."""

    type: Literal["transitions"]
    rows: tuple[tuple[Name, ...], ...]
    start: Name | None = None
    """None keeps the starts as they are."""


class PlaceAgent(BaseCommand):
    type: Literal["place"]
    state: State


class MoveAgent(BaseCommand):
    type: Literal["move"]
    action: Name


class Joystick(BaseCommand):
    """Hold the joystick of the game on show, as in `up-fire` or `noop`; null hands it back."""

    type: Literal["joystick"]
    held: Name | None


class Switch(BaseCommand):
    type: Literal["world", "agent"]
    name: Name
    """From the catalog or the registry. A browser never names a path."""


class ChangeLook(BaseCommand):
    """Only the fields that are given change."""

    type: Literal["look"]
    layer: Layer = "values"
    arrows: bool = True
    lookahead: bool = False
    saliency: bool = False
    panel: Panel = None
    hide_results: bool = False
    blind: bool = False
    inspected: State | None = None
    seat: State = 0
    table_row: State = 0
    span: tuple[State, State] | None = None
    cell: Annotated[float, Field(ge=0, le=1e6)] = 0


class TurnLesson(BaseCommand):
    """`lesson-next` reveals an open question first; `lesson-reveal` does only that."""

    type: Literal["lesson-next", "lesson-previous", "lesson-reveal", "lesson-leave"]


class GoToStep(BaseCommand):
    type: Literal["lesson-step"]
    index: State


class AnswerLesson(BaseCommand):
    """One of the question's choices or, if it has none, a number. The truth follows."""

    type: Literal["lesson-answer"]
    answer: Annotated[float, Field(allow_inf_nan=False)] | Name


LessonCommand = TurnLesson | GoToStep | AnswerLesson


class Drawn(BaseCommand):
    """Acknowledges one frame."""

    type: Literal["drawn"]


Command = (
    Press
    | Seek
    | Visit
    | PauseOn
    | Compare
    | PickLane
    | SetSpeed
    | Set
    | PaintCells
    | PlaceAgent
    | MoveAgent
    | Joystick
    | Switch
    | Resize
    | SetTransitions
    | ChangeLook
    | LessonCommand
    | Drawn
)
_COMMANDS: TypeAdapter[Command] = TypeAdapter(Annotated[Command, Field(discriminator="type")])


class Message(Protocol):
    @property
    def type(self) -> str: ...


@dataclass(frozen=True)
class Hello:
    """The first message. Connecting with `?session=` and this key returns to the same run."""

    session: str
    lost: bool
    """True if the session that was asked for no longer exists."""
    type: Literal["hello"] = "hello"


@dataclass(frozen=True)
class Refusal:
    message: str
    id: int = 0
    type: Literal["error"] = "error"


@dataclass(frozen=True)
class FrameHeader:
    command: int
    lanes: list[tuple[View, list[tuple[str, str, int]]]]
    """Each run on screen, with the name, element type and length of each of its arrays."""


def parse_command(text: str) -> Command:
    if len(text.encode()) > MAX_COMMAND_BYTES:
        raise InputError("that command is larger than the limit of 1 MB")
    return parse(text, _COMMANDS)


def parse[T](text: str, commands: TypeAdapter[T]) -> T:
    try:
        return commands.validate_json(text)
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"][:2]))
        raise InputError(f"bad command {shown(where)}: {first['msg'][:300]}") from None


def encode_message(message: Message) -> str:
    return to_json(message).decode()


def encode_frame(command: int, lanes: list[tuple[View, Arrays]]) -> bytes:
    listings = [
        (view, [(name, array.dtype.name, array.size) for name, array in arrays.items()])
        for view, arrays in lanes
    ]
    # JSON has no infinity, so it travels as "Infinity", which JavaScript's Number() reads.
    header = to_json(FrameHeader(command, listings), inf_nan_mode="strings")
    parts = [len(header).to_bytes(4, "little") + header]
    parts += [array.tobytes() for _, arrays in lanes for array in arrays.values()]
    return b"".join(part + bytes(-len(part) % 8) for part in parts)
