"""Figures, their targets, and the Markdown table that shows them."""

from dataclasses import dataclass
from operator import ge, gt, le, lt
from typing import Literal, NamedTuple

HEADER = """\
| Measure | bellmap | Peer | Ratio | Target | Result |
| --- | ---: | ---: | ---: | ---: | --- |"""


class Target(NamedTuple):
    relation: Literal["≥", "≤", "<", ">"]
    bound: float

    def met_by(self, value: float) -> bool:
        return {"≥": ge, "≤": le, "<": lt, ">": gt}[self.relation](value, self.bound)


class Peer(NamedTuple):
    name: str
    value: float


@dataclass(frozen=True)
class Figure:
    measure: str
    value: float
    unit: str
    target: Target | None = None
    """Applies to the ratio where there is a peer, and otherwise to the value."""
    peer: Peer | None = None

    @property
    def met(self) -> bool | None:
        if self.target is None:
            return None
        return self.target.met_by(self.value / self.peer.value if self.peer else self.value)

    def markdown(self) -> str:
        peer = ratio = target = ""
        if self.peer:
            peer = f"{_rounded(self.peer.value)} ({self.peer.name})"
            ratio = f"{_rounded(self.value / self.peer.value)}×"
        if self.target:
            unit = "×" if self.peer else f" {self.unit}"
            target = f"{self.target.relation} {_rounded(self.target.bound)}{unit}"
        value = f"{_rounded(self.value)} {self.unit}"
        return _line(self.measure, value, peer, ratio, target, met=self.met)


@dataclass(frozen=True)
class Check:
    """Something that has to be so."""

    measure: str
    met: bool

    def markdown(self) -> str:
        return _line(self.measure, "yes" if self.met else "no", "", "", "yes", met=self.met)


Row = Figure | Check


def _line(*cells: str, met: bool | None) -> str:
    verdict = {True: "met", False: "**missed**", None: ""}[met]
    return f"| {' | '.join((*cells, verdict))} |"


def _rounded(value: float) -> str:
    """To three significant figures."""
    value = float(f"{value:.3g}")
    if abs(value) >= 1e6:
        return f"{value / 1e6:g} million"
    return f"{value:,g}"
