"""Carries out a socket's commands on a session."""

from dataclasses import replace

from ..agents.registry import find_method
from ..runs.edits import Move, Paint, Place, SetValue
from ..runs.session import Session
from ..worlds.grid_file import read_grid
from ..worlds.loading import catalog_world
from . import protocol


def needs_compiled_loop(command: protocol.Command) -> bool:
    stepping = command.type in ("step", "episode", "move")
    return stepping or command.type in ("place", "paint")  # these can cut an episode


def carry_out(command: protocol.Command, session: Session) -> None:
    match command:
        case protocol.Press():
            buttons = {
                "step": session.step,
                "episode": session.playback.finish_episode,
                "play": session.playback.play,
                "pause": session.playback.pause,
                "reset": session.reset,
                "earlier": session.go_back,
                "reveal": session.reveal,
            }
            buttons[command.type]()
        case protocol.SetSpeed():
            session.playback.speed = command.speed
        case protocol.Set():
            session.edit(SetValue(command.name, command.value))
        case protocol.PaintCells():
            session.edit(Paint(command.states, command.brush))
        case protocol.PlaceAgent():
            session.edit(Place(command.state))
        case protocol.MoveAgent():
            session.edit(Move(command.action))
        case protocol.Switch(type="agent"):
            session.switch_method(find_method(command.name))
        case protocol.Switch():
            session.switch_world(catalog_world(command.name))
        case protocol.OpenFile():
            session.switch_world(read_grid(command.text, command.filename))
        case protocol.ChangeLook():
            changes = command.model_dump(exclude_unset=True, exclude={"type", "id"})
            session.look = replace(session.look, **changes)
