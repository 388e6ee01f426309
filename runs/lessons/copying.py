"""Writes the screen as a step of a lesson, which sets up the same runs again."""

import shlex
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any, NamedTuple, Self

from ...agents.method import Planner
from ...worlds.atari import Atari
from ...worlds.catalog import CATALOG, catalog_world
from ...worlds.errors import InputError
from ...worlds.formats.toml_text import assignments, spelled
from ...worlds.formats.writing import world_toml
from ...worlds.world import World
from ..edits import Edit, Move, Paint, Place, Replace, SetValue
from ..look import Look
from ..own.method import Own
from ..run import Made, Run
from ..saving.pretrained import INVITATION
from ..saving.signs import PREFIX
from ..session import Session
from ..setup import Setup
from ..views.seats import is_asynchronous
from .directions import FLAT_OUT, LOOK_CHOICES, LOOK_FLAGS
from .lesson_file import MAX_LESSON_BYTES

NOT_REPLAYED = "# Training on Atari cannot be replayed, so this step begins before yours did."
NOT_THE_SAME = "# An asynchronous run comes out a little differently each time."
GAME_CONTROLS = ("back", "step", "play", "timeline", "frames", "actions", "value")


class Take(NamedTuple):
    """One run's recipe, up to the step on show."""

    setup: Setup
    edits: tuple[Made, ...]
    steps: int
    note: str
    younger: int | None
    """On Atari, the checkpoint that is playing."""

    @classmethod
    def of(cls, run: Run) -> Self:
        if isinstance(run.setup.method, Own):
            raise InputError("a lesson holds no code, so it cannot have your own agent")
        if isinstance(run.world, Atari):
            since = run.steps and (run.episodes or run.world.teaches != INVITATION)
            shipped = run.world.teaches == INVITATION
            setup, edits = (run.first_setup, run.edits) if shipped else (run.setup, [])
            edits = tuple(made._replace(step=0) for made in edits)
            return cls(setup, edits, 0, NOT_REPLAYED * bool(since), getattr(run, "younger", None))
        note = NOT_THE_SAME * is_asynchronous(run)
        return cls(run.first_setup, tuple(run.edits), run.steps, note, None)


class Screen(NamedTuple):
    """Nothing in it changes, so it can be written out on another thread."""

    takes: list[Take]
    look: Look
    chosen: int
    speed: float | None
    controls: Sequence[str] | None

    @classmethod
    def of(cls, session: Session) -> Self:
        takes = [Take.of(lane.run) for lane in session.lanes]
        controls = session.lesson.step.controls if session.lesson else None
        return cls(takes, session.look, session.chosen, session.transport.playback.speed, controls)


def step_of(screen: Screen) -> str:
    first = screen.takes[0].setup
    look = {name: getattr(screen.look, name) for name in (*LOOK_CHOICES, *LOOK_FLAGS)}
    usual = Look().adapted(None, first)
    look = {k: "none" if v is None else v for k, v in look.items() if v != getattr(usual, k)}
    shared = assignments(
        {
            "look": look or None,
            "show": list(_controls(first) if screen.controls is None else screen.controls),
            "speed": screen.speed or FLAT_OUT,
            "chosen": screen.chosen + 1 if screen.chosen else None,
        }
    )
    (world, agent), *others = map(_directions, screen.takes)
    lines = [*filter(None, {take.note for take in screen.takes}), f"world = {_quoted(world)}"]
    if not others:
        lines += [*agent.lines("agent"), *shared]
    else:
        lines += shared
        for own, each in (world, agent), *others:
            lines += ["", "[[agent]]", *[f"world = {_quoted(own)}"] * (own != world)]
            lines += each.lines("name")
    toml = "\n".join(lines)
    fence = "~~~~~~" if "```" in toml else "```"
    text = f"## A new step\n\nSay here what to look for.\n\n{fence}toml\n{toml}\n{fence}\n"
    if len(text.encode()) > MAX_LESSON_BYTES:
        raise InputError("this screen is too large for a lesson, whose limit is 200 kB")
    return text


class _Agent(NamedTuple):
    name: str
    settings: dict[str, Any]
    cues: list[str]

    def lines(self, key: str) -> list[str]:
        lines = assignments({key: self.name, "set": self.settings or None})
        cues = list(map(_quoted, self.cues))
        if len(one_line := f"do = [{', '.join(cues)}]") > 100:
            return [*lines, "do = [", *(f"  {cue}," for cue in cues), "]"]
        return lines + [one_line] * bool(cues)


def _directions(take: Take) -> tuple[str, _Agent]:
    """Its world, by name or written out, and what is done there."""
    setup, method = take.setup, take.setup.method
    cues = [*_cues(take), *[f"checkpoint {take.younger}"] * (take.younger is not None)]
    if setup.world.teaches == INVITATION:
        return PREFIX + getattr(setup.world, "id", ""), _Agent(method.name, {}, cues)
    for name, world in _known_worlds(setup.world):
        settings = _settings(setup, world)
        begun = Setup.of(world, method, [SetValue(*each) for each in settings.items()])
        if name == "" or world_toml(begun.world) == world_toml(setup.world):
            break
    else:
        raise AssertionError("the last is the world itself")
    # A value whose choice is switched off can only be given as an edit, and the choice after it.
    dormant = [s for s in method.settings if _differs(s.name, setup, begun) and s.when and s.live]
    names = dict.fromkeys([*(s.name for s in dormant), *(s.when[0] for s in dormant)])
    early = [_cue(SetValue(n, setup.values[n]), setup.world) for n in names if take.edits]
    return name or world_toml(world), _Agent(method.name, settings, early + cues)


def _known_worlds(world: World) -> Iterator[tuple[str, World]]:
    """Those that it may be, but for its settings, and last the world itself, which has no name."""
    yield from ((n, catalog_world(n)) for n in CATALOG if catalog_world(n).name == world.name)
    yield "", world


def _settings(setup: Setup, world: World) -> dict[str, Any]:
    """Those that turn a new run on this world into this setup."""
    settings: dict[str, Any] = {}
    if setup.values.get("policy") == "painted":
        settings = {f"policy.{state}": "+".join(taken) for state, taken in setup.painted.items()}
    # A preset brings defaults of its own, and a value switches on its choice, so look again.
    for _ in range(3):
        begun = Setup.of(world, setup.method, [SetValue(*each) for each in settings.items()])
        names = [s.name for s in setup.settings if setup.applies(s)]
        names = [name for name in names if _differs(name, setup, begun)]
        settings |= {name: setup.values[name] for name in {"preset"} & {*names} or names}
    return settings


def _differs(name: str, setup: Setup, other: Setup) -> bool:
    return setup.values.get(name) not in (None, other.values.get(name))


def _cues(take: Take) -> Iterator[str]:
    step, world, cues = 0, take.setup.world, list[str]()
    for made, later in zip(take.edits, [*take.edits[1:], None], strict=False):
        cues += [f"steps {made.step - step}"] * (made.step > step)
        step = made.step + isinstance(made.edit, Move)
        if not (later and _outdates(later, made)):
            cues.append(_cue(made.edit, world))
        world = made.edit.world if isinstance(made.edit, Replace) else world
    cues += [f"steps {take.steps - step}"] * (take.steps > step)
    for moves, group in groupby(cues, lambda cue: cue.startswith("move ")):
        alike = list(group)
        yield from ["move" + "".join(cue.removeprefix("move") for cue in alike)] if moves else alike


def _outdates(later: Made, earlier: Made) -> bool:
    """A dragged slider leaves many edits at one step."""
    if not (isinstance(later.edit, SetValue) and isinstance(earlier.edit, SetValue)):
        return False
    return (later.step, later.edit.name) == (earlier.step, earlier.edit.name)


def _cue(edit: Edit, world: World) -> str:
    match edit:
        case SetValue():
            return shlex.join(["set", f"{edit.name}={'' if edit.value is None else edit.value}"])
        case Paint():
            return shlex.join(["paint", edit.brush, *map(world.state_name, edit.states)])
        case Place():
            return shlex.join(["place", world.state_name(edit.state)])
        case Move():
            return shlex.join(["move", edit.action])
    if edit.overruled:
        raise InputError("a step cannot undo a stroke over cells that the world changes itself")
    return world_toml(edit.world)


def _quoted(text: str) -> str:
    return f"'''\n{text}'''" if "\n" in text and "'''" not in text else spelled(text)


def _controls(setup: Setup) -> Sequence[str]:
    if isinstance(setup.world, Atari):
        return GAME_CONTROLS
    curve = "distance" if isinstance(setup.method, Planner) else "return"
    return "formula", "back", "step", "episode", "play", curve
