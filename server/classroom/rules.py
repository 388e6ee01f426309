"""What a student may copy, and may do with a copy. Whatever is not listed here is refused."""

from ...agents.method import Method, Neural
from ...agents.registry import METHODS, find_method
from ...runs.session import Session
from ...worlds.catalog import CATALOG
from ...worlds.errors import InputError
from .. import protocol

MOST_STATES, MOST_OUTCOMES = 2_500, 50_000
EDITS = {"set", "paint", "place", "move", "undo", "redo"}
ALLOWED = EDITS | {
    "step", "episode", "phase", "play", "pause", "reset", "earlier", "reveal", "back", "seek",
    "visit", "pause-on", "speed", "look", "world", "agent", "compare", "compare-earlier",
    "choose-lane", "close-lane",
}  # fmt: skip


def may_run(method: Method) -> bool:
    return METHODS.get(method.name) is method and not isinstance(method, Neural)


def why_not_copy(session: Session) -> str:
    """Empty if a student may have a copy of the runs on screen."""
    if (lesson := session.lesson) and (lesson.busy or lesson.asking):
        return "No copies until this step of the lesson has played out."
    for lane in session.lanes:
        setup = lane.run.setup
        if setup.simulated or not may_run(setup.method):
            return "Only tables, planners and linear agents on finite worlds can be copied."
        if setup.world.n_states > MOST_STATES or len(setup.world.table.next_state) > MOST_OUTCOMES:
            return "This world is too large to copy."
        if lane.before_results is not None:
            return "No copies while a result is hidden."
    return ""


def check_command(command: protocol.Command, blind: bool) -> None:
    """`blind` is for a copy that was taken while its model was hidden."""
    if command.type not in ALLOWED:
        raise InputError("only the teacher can do that")
    methods = []
    match command:
        case protocol.Switch(type="world") if command.name not in CATALOG:
            raise InputError("students can open only the worlds of the catalog")
        case protocol.Switch(type="agent"):
            methods = [find_method(command.name)]
        case protocol.Compare():
            methods = [find_method(name) for name in command.agents]
    if not all(map(may_run, methods)):
        raise InputError("only the teacher can train a network")
    if blind and _could_unhide(command):
        raise InputError("the teacher has hidden this model; once it is shown, take a new copy")


def _could_unhide(command: protocol.Command) -> bool:
    if isinstance(command, protocol.ChangeLook):
        return "blind" in command.model_fields_set and not command.blind
    return command.type in ("world", "agent", "compare", "earlier", "compare-earlier")
