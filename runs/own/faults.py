"""What went wrong in a user's agent, and where."""

from dataclasses import dataclass

from ...worlds.errors import InputError


@dataclass(frozen=True)
class Fault:
    what: str
    place: str
    """The file and, where one is to blame, its line."""
    code: str = ""
    """That line itself."""
    call: str = ""
    """What the agent had been asked."""
    step: int = 0
    """The step that it could not take, counted from 1; 0 if that is none, or not known."""
    stuck: bool = False
    """Whether the code is still running, so that its process has to go."""

    @property
    def during(self) -> str:
        when = f"at step {self.step:,}" if self.step else ""
        return ", ".join(filter(None, [when, self.call and f"in {self.call}"]))

    def __str__(self) -> str:
        code = f", `{self.code}`" if self.code else ""
        return f"{self.place}{code}: {self.what}" + f" ({self.during})" * bool(self.during)


class AgentError(InputError):
    def __init__(self, fault: Fault) -> None:
        super().__init__(fault)
        self.fault = fault
