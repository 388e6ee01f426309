import pytest
from harness import chromium, running_server
from screen import Screen


@pytest.fixture(scope="session")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="session")
def server():
    with running_server() as server:
        yield server


@pytest.fixture
def open_tab(browser, server):
    """Opens tabs, and fails the test if a script in any of them threw."""
    context = browser.new_context(viewport={"width": 1280, "height": 720})
    errors = []
    context.on("weberror", lambda event: errors.append(event.error))
    yield lambda url=server.url: Screen(context.new_page(), url)
    context.close()
    assert errors == []


@pytest.fixture
def screen(open_tab):
    return open_tab()
