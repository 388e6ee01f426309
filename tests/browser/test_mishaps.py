"""Refreshes, lost servers and mistakes: none of them costs the run."""

from urllib.parse import urlsplit

from harness import running_server
from playwright.sync_api import expect


def test_each_tab_has_its_own_run_and_a_refresh_returns_to_it(open_tab):
    first, second = open_tab(), open_tab()
    first.click("Step", "Step", "Step")
    second.click("Step")
    first.type("gamma", 0.7)
    first.wait_for("drawn.settings.gamma === 0.7")
    first.page.reload()
    expect(first.steps).to_have_text("3")
    expect(first.field("gamma")).to_have_value("0.7")
    expect(second.steps).to_have_text("1")


def test_a_killed_server_is_announced_and_comes_back_with_the_run(open_tab, tmp_path):
    with running_server(home=tmp_path) as server:
        screen = open_tab(server.url)
        screen.click("Step", "Step", "Step")
        screen.type("gamma", 0.7)
        screen.wait_for("drawn.settings.gamma === 0.7")
        run = screen.page.evaluate("drawn.run")
    expect(screen.notice).to_contain_text("not answering")
    with running_server(port=urlsplit(server.url).port, home=tmp_path):
        screen.wait_for(f"drawn.run !== {run} && drawn.steps === 3 && drawn.settings.gamma === 0.7")
        screen.click("Step")
        expect(screen.steps).to_have_text("4")
        expect(screen.error).to_be_hidden()


def test_a_server_that_never_had_the_run_says_so(open_tab):
    with running_server() as server:
        screen = open_tab(server.url)
    with running_server(port=urlsplit(server.url).port):
        expect(screen.error).to_contain_text("this is a new one")
        screen.click("Step")
        expect(screen.steps).to_have_text("1")


def test_pause_interrupts_an_episode_that_would_never_end(screen):
    screen.open_file("pocket.toml", 'map = "S . # G"\nmax_steps = 1e12')
    screen.wait_for("drawn.world.name === 'pocket'")
    screen.click("Episode")
    screen.wait_for("drawn.steps > 1000")
    screen.click("Pause")
    screen.wait_for("!drawn.moving && drawn.episodes === 0")


def test_a_bad_value_is_named_and_the_field_goes_back(screen):
    screen.type("alpha", 7)
    expect(screen.error).to_have_text("Alpha must be a number from 0 to 1, not 7")
    expect(screen.field("alpha")).to_have_value("0.1")


def test_a_broken_file_names_its_line_and_the_run_goes_on(screen):
    screen.click("Step")
    screen.open_file("mine.toml", 'map = """\nS . .\n. X G\n"""')
    expect(screen.error).to_contain_text("mine.toml, line 3")
    screen.click("Cancel", "Step")
    expect(screen.steps).to_have_text("2")


def test_markup_in_a_world_stays_text(screen):
    screen.open_file("x.toml", 'teaches = "<b>bold</b>"\nmap = "S G"\nnames = "<i>a</i> b"')
    expect(screen.page.locator(".teaches")).to_have_text("<b>bold</b>")
    screen.keys("ArrowRight")
    expect(screen.story).to_contain_text("in <i>a</i>")
