"""On Atari, the transport's commands steer the game on show, and training only plays or pauses."""

from ..runs.atari.live_run import LiveAtariRun
from ..runs.session import Session
from ..worlds.errors import InputError
from . import protocol


def steer_game(command: protocol.Command, session: Session, run: LiveAtariRun) -> bool:
    """False for a command that means the same as on any other world."""
    playback, timeline = session.transport.playback, session.current.timeline
    match command:
        case protocol.Press(type="episode"):
            run.wishes.append("new-game")
        case protocol.Press(type="step" | "back" as wish):
            playback.pause()
            run.wishes.append(wish)
        case protocol.MoveAgent():
            playback.pause()
            run.wishes.append(run.game.nearest_action(command.action))
        case protocol.Joystick():
            run.held = None if command.held is None else run.game.nearest_action(command.held)
        case protocol.Seek():
            kept = timeline.checkpoint_near(command.step)
            run.see_through(kept and kept.steps, kept.arrays if kept else {})
        case protocol.Visit() | protocol.PauseOn():
            raise InputError(
                "training on Atari goes only forward; the timeline has its checkpoints"
            )
        case _:
            return False
    return True
