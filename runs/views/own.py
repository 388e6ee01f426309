"""What the page shows of a user's own agent: its changes to q, and whatever stands in its way."""

from dataclasses import dataclass

from ...agents.tabular.history import MOVES_KEPT
from ...worlds.errors import counted
from ..own.faults import Fault
from ..own.following import FILES, is_slow
from ..own.method import GIVEN
from ..own.own_run import OwnRun
from ..session import Session
from .working import Update, entry_of, number

UNREPEATABLE = (
    "{} came out differently when it was replayed. For Back to be exact, take every random number "
    "from the rng that it is given."
)


@dataclass(frozen=True)
class Notice:
    text: str
    place: str = ""
    """The file and the line of a fault."""
    code: str = ""
    detail: str = ""
    offer: str = ""
    """The agent that a button offers to start."""
    refusal: str = ""
    """The same as a refused command words it, which the page need not show as well."""


@dataclass(frozen=True)
class OwnView:
    agents: list[str]
    """Those that the command line has given."""
    shown: bool
    """Whether the chosen run is of an own agent."""
    notice: Notice | None


def own_view(session: Session) -> OwnView | None:
    runs = [lane.run for lane in (session.current, *session.lanes) if isinstance(lane.run, OwnRun)]
    if not (runs or GIVEN):
        return None
    notices = [*map(_trouble, runs), *(_remark(run, len(session.lanes) == 1) for run in runs)]
    return OwnView([*GIVEN], isinstance(session.run, OwnRun), next(filter(None, notices), None))


def changes_of(run: OwnRun, withheld: bool) -> tuple[list[Update], str]:
    """The entries of q that the latest step changed, and a line about them."""
    if run.behind:
        return [], ""
    world, (changed, action, alpha) = run.world, run.latest.item()
    pair = int(run.history.moves[(run.steps - 1) % MOVES_KEPT]["pair"])
    updates, remarks = [], []
    if action != world.table.action[pair]:
        remarks.append(f"It asked for {world.action_names[action]}, which is not legal there.")
    for state, column, old, new in run.changes[:changed].tolist():
        entry = world.legal_pairs(state).get(world.action_names[column])
        name = f"q[{state}][{column}]"
        if entry is not None:
            change, result = (None, None) if withheld else (new - old, new)
            written, argument = entry_of(world, entry, True)
            terms = {"old": old, "change": change, "result": result}
            updates.append(Update("Q", argument, written, [], None, terms))
        if changed == 1 and not withheld:
            remarks.append(f"Its code changed {name}.")
            if alpha:
                target = number(old + (new - old) / alpha)
                remarks.append(f"With α = {number(alpha)}, that is a move toward {target}.")
    if changed != 1 and not withheld:
        entries = counted(changed, "entry", "entries") if changed else "nothing"
        remarks.append(f"Its code changed {entries} in q.")
    return updates, " ".join(remarks)


def _trouble(run: OwnRun) -> Notice | None:
    if fault := FILES.faults.get(run.method.name):
        return _of_fault(fault, "This run goes on with the code that it had.")
    if run.fault:
        during = f"{run.fault.during[:1].upper()}{run.fault.during[1:]}. " * bool(run.fault.during)
        return _of_fault(run.fault, f"{during}Save the file to start again.")
    return None


def _of_fault(fault: Fault, detail: str) -> Notice:
    return Notice(fault.what, fault.place, fault.code, detail, refusal=str(fault))


def _remark(run: OwnRun, alone: bool) -> Notice | None:
    name, title = run.method.name, run.method.title
    offer = name if GIVEN.get(name, run.method) != run.method and alone else ""
    if why := run.stranded:
        return Notice(f"{why[0].upper()}{why[1:]}.", offer=offer, refusal=why)
    if run.replayed is not None:
        return Notice(f"Replaying {title} to go on from here: step {run.replayed:,}.")
    if is_slow(run):
        return Notice(f"Waiting for {title}… Code that never returns is stopped in a few seconds.")
    if run.unrepeatable:
        return Notice(UNREPEATABLE.format(title))
    return Notice(f"This run has an earlier version of {name}.", offer=offer) if offer else None
