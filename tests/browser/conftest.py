from contextlib import ExitStack
from pathlib import Path
from unittest.mock import patch
from urllib.parse import urlsplit

import pytest
from harness import chromium, running_server
from screen import Screen

LASTING = (
    *("add_init_script", "expose_binding", "expose_function", "on", "route", "route_web_socket"),
    *("set_default_timeout", "set_extra_http_headers", "set_geolocation", "set_offline"),
)
"""A context on which a test has called one of these is not handed to the next test."""


class Profile:
    """One context for test after test, since a cold page costs three times as much to load."""

    def __init__(self, browser, url):
        self.browser, self.url = browser, url
        self.begin()

    def begin(self):
        self.context = self.browser.new_context(viewport={"width": 1280, "height": 720})
        # This tab keeps alive the process that has compiled the page's scripts.
        self.anchor = self.context.new_page()
        self.anchor.goto(f"{self.url}static/logo.svg")
        self.devtools = self.context.new_cdp_session(self.anchor)

    def replace(self):
        self.context.close()
        self.begin()

    def wipe(self, urls):
        """Forget all but the cached files."""
        for page in set(self.context.pages) - {self.anchor}:
            page.close()
        for origin in {"{}://{}".format(*urlsplit(url)) for url in (self.url, *urls)}:
            everything = {"origin": origin, "storageTypes": "all"}
            self.devtools.send("Storage.clearDataForOrigin", everything)
        self.context.clear_cookies()
        self.context.clear_permissions()


@pytest.fixture(scope="session")
def browser():
    lightest_first = "chromium-headless-shell", "chromium"
    with chromium("--process-per-site", programs=lightest_first) as browser:
        yield browser


@pytest.fixture(scope="session")
def server():
    with running_server(program=[Path(__file__).with_name("caching.py")]) as server:
        yield server


@pytest.fixture(scope="session")
def profile(browser, server):
    return Profile(browser, server.url)


@pytest.fixture
def open_tab(profile, server, request):
    """Opens tabs, and fails the test if a script in any of them threw."""
    context, errors, urls, failures = profile.context, [], [], request.session.testsfailed

    def note(event):
        errors.append(event.error)

    def open(url=server.url):
        urls.append(url)
        return Screen(context.new_page(), url)

    context.on("weberror", note)
    with ExitStack() as stack:
        spies = [
            stack.enter_context(patch.object(context, name, wraps=getattr(context, name)))
            for name in LASTING
        ]
        yield open
    # After a failure, a script may still be holding up the process.
    if request.session.testsfailed > failures or any(spy.called for spy in spies):
        profile.replace()
    else:
        profile.wipe(urls)
        context.remove_listener("weberror", note)
    assert errors == []


@pytest.fixture
def screen(open_tab):
    return open_tab()
