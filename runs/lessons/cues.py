"""The things that a step can do to its runs, each written as a few words: `move W N`."""

import shlex
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple, cast, get_args

from ...agents.method import Parallel, Planner
from ...worlds.atari import Atari
from ...worlds.errors import InputError, shown, unknown
from ...worlds.grid import Brush
from ...worlds.settings import Setting
from ..edits import Edit, Move, Paint, Place, SetValue
from ..run import Stretch
from ..setup import Setup

MOST_STEPS = 10**12
COUNTED = {"steps": "steps", "episodes": "episodes", "sweeps": "episodes", "phases": "phases"}
"""The field of `Stretch` that each word counts."""


@dataclass(frozen=True)
class Checkpoint:
    """Have the network as it was near this step play the game on show."""

    step: int


Deed = Edit | Stretch | Checkpoint


class Cue(NamedTuple):
    deed: Deed
    lanes: tuple[int, ...]
    """The runs that it is for. The first counts a stretch, and the others keep in step with it."""
    blame: Callable[[object], InputError]
    """Says where in the file it stands, for what only the run can find wrong with it."""


def deeds_of(text: str, setup: Setup) -> Iterator[Deed]:
    try:
        verb, *words = shlex.split(text) or [""]
    except ValueError:
        raise InputError(f"{shown(text)} has a quote that is not closed") from None
    verb, world = verb.lower(), setup.world
    verb += "s" * (verb + "s" in COUNTED)
    _check_fits(verb, setup)
    match verb, words:
        case _, [] | [_] if verb in COUNTED:
            yield Stretch()._replace(**{COUNTED[verb]: _count(verb, *words)})
        case "settle", []:
            yield Stretch(until_settled=True)
        case "checkpoint", [step]:
            yield Checkpoint(_count(verb, step))
        case "place", [state]:
            world.check_open(found := world.find_state(state))
            yield Place(found)
        case "move", [_, *_]:
            yield from (Move(_action(word, setup)) for word in words)
        case "paint", [brush, _, *_]:
            if brush.lower() not in get_args(Brush):
                raise unknown("brush", brush, get_args(Brush))
            yield Paint(tuple(map(world.find_state, words[1:])), cast(Brush, brush.lower()))
        case "set", [_, *_] if "=" in text:
            name, _, value = " ".join(words).partition("=")
            yield SetValue(setting_name(name), value.strip() or None)
        case _ if verb in FORMS:
            raise InputError(f"{shown(text)} should look like {FORMS[verb]!r}")
        case _:
            raise unknown("cue", verb, FORMS)


FORMS = {
    **{verb: f"{verb} 10" for verb in COUNTED},
    "settle": "settle",
    "place": "place 2",
    "move": "move W N",
    "paint": "paint wall 0,1 1,1",
    "set": "set gamma=0.5",
    "checkpoint": "checkpoint 50000",
}


def setting_name(typed: str) -> str:
    """In lower case, but for the state or action after a dot."""
    family, dot, member = typed.strip().partition(".")
    return family.lower() + dot + member


def _check_fits(verb: str, setup: Setup) -> None:
    method, atari = setup.method, isinstance(setup.world, Atari)
    if verb == "checkpoint" and not atari:
        raise InputError("only a pretrained Atari agent has checkpoints to choose from")
    if atari and verb in FORMS and verb not in ("steps", "set", "checkpoint"):
        raise InputError("on Atari the cues are steps, set and checkpoint; play = true trains")
    if verb == "settle" and not isinstance(method, Planner):
        raise InputError(f"only a planner settles, and {method.name} is a learner")
    if verb == "phases" and not method.improves:
        raise InputError("only policy-iteration has phases")
    if verb in ("place", "move") and isinstance(method, Planner | Parallel):
        raise InputError(f"{method.name} cannot be driven by hand")


def _count(what: str, typed: str = "1") -> int:
    return Setting(what, what, "", 0, MOST_STEPS, whole=True).check(typed.replace(",", ""))


def _action(typed: str, setup: Setup) -> str:
    names = setup.world.action_names
    if found := next((n for n in (typed, typed.upper(), typed.lower()) if n in names), None):
        return found
    raise unknown("action", typed, names)
