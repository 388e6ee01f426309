"""Carries out a socket's commands on a session."""

from dataclasses import replace

from ..agents.registry import find_method
from ..runs.edits import Move, Paint, Place, Replace, SetValue
from ..runs.session import Session
from ..worlds.catalog import catalog_world
from ..worlds.errors import InputError
from ..worlds.graph import Graph
from ..worlds.graph_rows import with_rows
from ..worlds.grid import Grid
from . import protocol


def needs_compiled_loop(command: protocol.Command) -> bool:
    stepping = command.type in ("step", "episode", "phase", "move")
    # These can cut an episode.
    return stepping or command.type in ("place", "paint", "undo", "redo", "transitions")


def carry_out(command: protocol.Command, session: Session) -> None:
    match command:
        case protocol.Press():
            buttons = {
                "step": session.step,
                "episode": lambda: session.playback.finish("episodes"),
                "phase": lambda: session.playback.finish(
                    "phases" if session.run.setup.method.improves else "episodes"
                ),
                "play": session.playback.play,
                "pause": session.playback.pause,
                "reset": session.reset,
                "earlier": session.go_back,
                "reveal": session.reveal,
                "undo": session.undo,
                "redo": lambda: session.undo(back=False),
                "accept": session.accept,
            }
            buttons[command.type]()
        case protocol.SetSpeed():
            session.playback.speed = command.speed
        case protocol.Set():
            session.edit(SetValue(command.name, command.value), command.same_stroke)
        case protocol.PaintCells():
            session.edit(Paint(command.states, command.brush), command.same_stroke)
        case protocol.PlaceAgent():
            session.edit(Place(command.state))
        case protocol.MoveAgent():
            session.edit(Move(command.action))
        case protocol.Switch(type="agent"):
            session.switch_method(find_method(command.name))
        case protocol.Switch():
            session.switch_world(catalog_world(command.name))
        case protocol.Resize():
            if not isinstance(world := session.run.next_setup().world, Grid):
                raise InputError("only a grid can be resized")
            session.edit(Replace(world.resized(command.height, command.width)))
        case protocol.SetTransitions():
            if not isinstance(world := session.run.world, Graph):
                raise InputError("a grid has no table of transitions to edit")
            session.edit(Replace(with_rows(world, command.rows, command.start)))
        case protocol.ChangeLook():
            changes = command.model_dump(exclude_unset=True, exclude={"type", "id"})
            session.look = replace(session.look, **changes).fitting(session.run.setup)
