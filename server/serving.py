"""Finds a port, starts the server and opens the browser."""

import asyncio
import errno
import gc
import socket
import sys
import threading
import webbrowser

import uvicorn

from ..runs.keeping.arriving import Start
from ..worlds.errors import InputError, shown
from .app import create_app
from .classroom.venue import EVERYWHERE, LOOPBACK, Venue
from .page import render_page
from .protocol import MAX_COMMAND_BYTES

DEFAULT_PORTS = range(8470, 8570)
RECEIVE_BUFFER_BYTES = 16_384
"""All that a socket has received is parsed at once, so this bounds the pause that a flood makes."""
OPEN_FILES = 8_192


def serve(start: Start, port: int | None, open_browser: bool, venue: Venue | None = None) -> None:
    listener = listen(venue.host if venue else LOOPBACK, port)
    port = int(listener.getsockname()[1])
    if venue:
        from .classroom.app import create_class_app

        _prepare_for_a_crowd(listener)
        url, more = venue.teachers_link(port), [venue.announcement(port)]
        app = create_class_app(start, venue.secret, venue.addresses(port)[0])
    else:
        url, more, app = f"http://{LOOPBACK}:{port}/", [], create_app(start, render_page())
    config = uvicorn.Config(
        app,
        log_level="warning",
        ws_per_message_deflate=False,
        ws_max_size=4 * MAX_COMMAND_BYTES,  # a little over the limit gets a reply, not a hang-up
        timeout_graceful_shutdown=2,
    )
    # Python's default lets a busy thread, such as the compiler's, stall the others for 5 ms.
    sys.setswitchinterval(0.0005)
    gc.freeze()  # or each full collection would stop the page while it went through the libraries
    print(f"bellmap is running at {url} (Ctrl-C stops it)", *more, sep="\n", flush=True)
    if open_browser:
        threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
    # Windows's usual loop prints a traceback for each connection that a browser resets. Its other
    # loop holds only 512 sockets, which is too few for a class.
    plain = sys.platform == "win32" and not venue
    loop = asyncio.SelectorEventLoop if plain else None
    asyncio.run(uvicorn.Server(config).serve([listener]), loop_factory=loop)


def _prepare_for_a_crowd(listener: socket.socket) -> None:
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, RECEIVE_BUFFER_BYTES)
    if sys.platform != "win32":  # macOS allows 256 unless asked
        import resource

        now, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = OPEN_FILES if most == resource.RLIM_INFINITY else min(OPEN_FILES, most)
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(now, wanted), most))


def listen(host: str, asked: int | None) -> socket.socket:
    """Listen on the port that was asked for or, if none was, on the first free default."""
    for port in DEFAULT_PORTS if asked is None else [asked]:
        try:
            return _listener(host, port)
        except OSError as error:
            busy = error.errno == errno.EADDRINUSE
            if host not in (LOOPBACK, EVERYWHERE) and not busy:
                raise InputError(f"{shown(host)} is not an address of this machine") from None
            if asked is not None:
                cause = str(error.strerror).partition(" (while attempting")[0]
                why = "it is already in use" if busy else cause
                raise InputError(f"cannot listen on port {port}: {why}") from None
    raise InputError(f"ports {DEFAULT_PORTS[0]} to {DEFAULT_PORTS[-1]} are busy; choose a --port")


def _listener(host: str, port: int) -> socket.socket:
    if sys.platform != "linux" and host in (LOOPBACK, EVERYWHERE):
        _check_unshared(LOOPBACK if host == EVERYWHERE else EVERYWHERE, port)
    listener = socket.create_server((host, port))
    # Its connections inherit this, which asyncio sets only for a listener that it made itself.
    # Without it, a second small message waits some 40 ms for the receipt of the first.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    return listener


def _check_unshared(other_host: str, port: int) -> None:
    """macOS and Windows let one program have a port on loopback, and another on every address."""
    with socket.socket() as probe:
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, sys.platform != "win32")
        probe.bind((other_host, port))
