"""The real page in Chromium, with `probe.js` watching it from inside."""

from collections.abc import Iterator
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

    def probe(self, function: str, *arguments: object) -> Any:  # noqa: ANN401
        """Call one of `probe.js`'s functions, and wait for its result."""
        call = "(probe, [name, values]) => probe[name](...values)"
        return self._probe.evaluate(call, [function, list(arguments)])


@contextmanager
def open_tab(world: Path) -> Iterator[Tab]:
    """A tab on this world, paused, and done with all that it loads once."""
    with chromium() as browser, running_server(world) as server:
        tab = Tab(blank_page(browser), server)
        tab.probe("playFlatOut")
        tab.page.wait_for_selector(".js-plotly-plot", state="attached")
        tab.probe("reset")
        yield tab
