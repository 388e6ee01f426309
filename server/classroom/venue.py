"""Where a class is held: the addresses that the teacher and the students use."""

import re
import secrets
import socket
from dataclasses import dataclass, field
from ipaddress import ip_address
from urllib.parse import urlsplit

import psutil

from ...worlds.errors import InputError, shown

EVERYWHERE, LOOPBACK = "0.0.0.0", "127.0.0.1"
VIRTUAL = re.compile(r"docker|br-|veth|virbr|vm|vbox|virtual|tun|tap|utun|wg|bridge", re.I)
"""The names of interfaces that seldom lead to a lecture hall."""


@dataclass(frozen=True)
class Venue:
    host: str
    public_url: str = ""
    secret: str = field(default_factory=lambda: secrets.token_urlsafe(16))

    @classmethod
    def of(cls, host: str | None, public_url: str | None) -> Venue:
        if public_url is None:
            return cls(host or EVERYWHERE)
        if not re.fullmatch(r"https?://[^\s/?#]+[^\s?#]*", public_url):
            example = "https://example.org/rl/"
            raise InputError(
                f"--public-url is an address such as {example}, not {shown(public_url)}"
            )
        return cls(host or LOOPBACK, public_url.rstrip("/") + "/")

    def addresses(self, port: int) -> list[str]:
        """For students, the likeliest first."""
        if self.public_url:
            return [self.public_url]
        hosts = _own_addresses() if self.host == EVERYWHERE else [self.host]
        return [f"http://{host}:{port}/" for host in hosts or [LOOPBACK]]

    def teachers_link(self, port: int) -> str:
        """Where it can, it stays on this machine, so that the secret never crosses the network."""
        host = LOOPBACK if self.host == EVERYWHERE else self.host
        return f"{self.public_url or f'http://{host}:{port}/'}teacher/?key={self.secret}"

    def announcement(self, port: int) -> str:
        first, *others = self.addresses(port)
        lines = [
            "That link is the teacher's: keep it off the projector.",
            f"Students join at {first}",
        ]
        lines += [f"If they cannot, start again with --host {urlsplit(a).hostname}" for a in others]
        if self.public_url:
            lines.append(f"The proxy is to forward to http://{self.host}:{port}/")
        elif self.host == EVERYWHERE and LOOPBACK in first:
            lines.append("This machine is on no network, so nobody else can join.")
        return "\n".join(lines)


def _own_addresses() -> list[str]:
    up = {name for name, status in psutil.net_if_stats().items() if status.isup}
    found = [
        (bool(VIRTUAL.match(name)), each.address)
        for name, addresses in psutil.net_if_addrs().items()
        for each in addresses
        if name in up and each.family == socket.AF_INET
        if not (ip_address(each.address).is_loopback or ip_address(each.address).is_link_local)
    ]
    return [address for _, address in sorted(found, key=lambda each: each[0])]
