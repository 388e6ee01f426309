"""The tests share a browser context, and must not see each other through it."""

import httpx


def test_a_wiped_profile_has_no_tabs_and_nothing_stored(open_tab, profile):
    page = open_tab().page
    page.evaluate("localStorage.setItem('left', 'behind'); document.cookie = 'left=behind'")
    profile.wipe([])
    assert page.is_closed()
    seen = open_tab().page.evaluate("[localStorage.getItem('left'), document.cookie]")
    assert seen == [None, ""]


def test_only_the_tests_server_lets_files_be_kept_unasked(url, server):
    for address, expected in (url, "no-cache"), (server.url, "max-age=86400"):
        reply = httpx.get(f"{address}static/main.js", trust_env=False)
        assert reply.headers["Cache-Control"] == expected
