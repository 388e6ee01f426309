"""Finds a port, starts the server and opens the browser."""

import errno
import gc
import os
import socket
import sys
import threading
import webbrowser

import uvicorn

from ..runs.keeping.arriving import Start
from ..worlds.errors import InputError
from .app import create_app
from .protocol import MAX_COMMAND_BYTES

HOST = "127.0.0.1"
DEFAULT_PORTS = range(8470, 8570)


def serve(start: Start, port: int | None, open_browser: bool) -> None:
    listener = listen(port)
    url = f"http://{HOST}:{listener.getsockname()[1]}/"
    config = uvicorn.Config(
        create_app(start),
        log_level="warning",
        ws_per_message_deflate=False,
        ws_max_size=4 * MAX_COMMAND_BYTES,  # a little over the limit gets a reply, not a hang-up
        timeout_graceful_shutdown=2,
    )
    # Python's default lets a busy thread, such as the compiler's, stall the others for 5 ms.
    sys.setswitchinterval(0.0005)
    gc.freeze()  # or each full collection would stop the page while it went through the libraries
    print(f"bellmap is running at {url} (Ctrl-C stops it)", flush=True)
    if open_browser:
        threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
    uvicorn.Server(config).run(sockets=[listener])


def listen(asked: int | None) -> socket.socket:
    """Listen on the port that was asked for or, if none was, on the first free default."""
    for port in DEFAULT_PORTS if asked is None else [asked]:
        try:
            return socket.create_server((HOST, port))
        except OSError as error:
            if asked is not None:
                busy = error.errno == errno.EADDRINUSE
                why = "it is already in use" if busy else os.strerror(error.errno or 0)
                raise InputError(f"cannot listen on port {port}: {why}") from None
    raise InputError(f"ports {DEFAULT_PORTS[0]} to {DEFAULT_PORTS[-1]} are busy; choose a --port")
