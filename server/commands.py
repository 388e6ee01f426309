"""Carries out a socket's commands on a session."""

from dataclasses import replace

from ..agents.method import Parallel
from ..runs.atari.live_run import LiveAtariRun
from ..runs.edits import Move, Paint, Place, Replace, SetValue
from ..runs.events import Event
from ..runs.lane import Lane
from ..runs.own.method import offered_agent
from ..runs.saving.pretrained import pretrained
from ..runs.saving.run_file import timeline_of
from ..runs.saving.signs import is_pretrained
from ..runs.session import Session
from ..worlds.errors import InputError
from ..worlds.graph import Graph
from ..worlds.graph_rows import with_rows
from ..worlds.grid import Grid
from ..worlds.loading import listed_world
from . import protocol
from .game_commands import steer_game
from .lesson_commands import steer_lesson


def needs_compiled_loop(command: protocol.Command) -> bool:
    stepping = command.type in ("step", "episode", "phase", "move", "back", "seek", "visit")
    # These can cut an episode.
    return stepping or command.type in ("place", "paint", "undo", "redo", "transitions")


def carry_out(command: protocol.Command, session: Session) -> None:
    transport = session.transport
    if steer_lesson(command, session):
        return
    if isinstance(run := session.run, LiveAtariRun) and steer_game(command, session, run):
        return
    match command:
        case protocol.Press():
            buttons = {
                "step": transport.step,
                "back": transport.back,
                "episode": lambda: transport.finish("episodes"),
                "phase": lambda: transport.finish("phases"),
                "play": transport.playback.play,
                "pause": transport.pause,
                "reset": session.reset,
                "earlier": session.go_back,
                "compare-earlier": session.compare_earlier,
                "reveal": session.reveal,
                "undo": session.undo,
                "redo": lambda: session.undo(back=False),
                "accept": session.accept,
            }
            buttons[command.type]()
        case protocol.Seek():
            transport.seek(command.step)
        case protocol.Visit():
            transport.visit(command.episode)
        case protocol.PauseOn():
            if session.run.setup.simulated and command.event not in ("episode", None):
                raise InputError("a simulation can pause only when an episode ends")
            if isinstance(session.run.setup.method, Parallel) and command.event == "state":
                raise InputError("a run of many environments cannot pause on entering a state")
            state = session.run.world.find_state(command.state) if command.event == "state" else 0
            transport.event = command.event and Event(command.event, state)
        case protocol.Compare():
            session.compare(map(offered_agent, command.agents), command.keep)
        case protocol.PickLane(type="choose-lane"):
            session.choose(command.lane)
        case protocol.PickLane():
            session.close_lane(command.lane)
        case protocol.SetSpeed():
            transport.playback.speed = command.speed
        case protocol.Set():
            session.edit(SetValue(command.name, command.value), command.same_stroke)
        case protocol.PaintCells():
            session.edit(Paint(command.states, command.brush), command.same_stroke)
        case protocol.PlaceAgent():
            session.edit(Place(command.state))
        case protocol.MoveAgent():
            session.edit(Move(command.action))
        case protocol.Joystick():
            if command.held is not None:
                raise InputError("only an Atari game has a joystick")
        case protocol.Switch(type="agent"):
            session.switch_method(offered_agent(command.name))
        case protocol.Switch() if is_pretrained(command.name):
            session.open([Lane(timeline_of(pretrained(command.name)), session.wake)])
        case protocol.Switch():
            session.switch_world(listed_world(command.name))
        case protocol.Resize():
            if not isinstance(world := session.run.next_setup().world, Grid):
                raise InputError("only a grid can be resized")
            session.edit(Replace(world.resized(command.height, command.width)))
        case protocol.SetTransitions():
            if not isinstance(world := session.run.world, Graph):
                raise InputError("this world has no table of transitions to edit")
            session.edit(Replace(with_rows(world, command.rows, command.start)))
        case protocol.ChangeLook():
            changes = command.model_dump(exclude_unset=True, exclude={"type", "id"})
            session.look_at(replace(session.look, **changes))
