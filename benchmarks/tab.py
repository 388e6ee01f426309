"""The real page in Chromium, with `probe.js` watching it from inside."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from playwright.sync_api import Browser, Page

from tests.harness import Server, chromium, running_server

PROBE = Path(__file__).with_name("probe.js")
PATIENCE_SECONDS = 60


def blank_page(browser: Browser) -> Page:
    """A projector-sized page with an empty cache."""
    page = browser.new_page(viewport={"width": 1280, "height": 720})
    page.set_default_timeout(PATIENCE_SECONDS * 1000)
    return page


class Tab:
    """Opens a server's page, and waits for its first picture."""

    def __init__(self, page: Page, server: Server) -> None:
        self.page, self.server = page, server
        page.goto(server.url)
        address = server.url + PROBE.name
        page.route(address, lambda route: route.fulfill(path=PROBE))
        self._probe = page.evaluate_handle("address => import(address)", address)
        page.unroute(address)
        self.probe("opened")

    def probe(
        self, function: str, *arguments: object, meanwhile: Callable[[], None] | None = None
    ) -> Any:  # noqa: ANN401
        """Call one of `probe.js`'s functions, and wait for its result or repeat `meanwhile`."""
        call = "(probe, [name, values]) => probe.begin(probe[name](...values))"
        job = self._probe.evaluate_handle(call, [function, list(arguments)])
        while meanwhile and not job.evaluate("job => job.done"):
            meanwhile()
        return job.evaluate("job => job.result")


@contextmanager
def open_tab(world: Path | str, *options: str) -> Iterator[Tab]:
    """A tab on this world, paused, and done with all that it loads once."""
    with chromium() as browser, running_server(world, *options) as server:
        tab = Tab(blank_page(browser), server)
        tab.probe("playFlatOut")
        tab.page.wait_for_selector(".js-plotly-plot", state="attached")
        tab.probe("reset")
        yield tab
