"""The parallel methods in the page: their wall, their controls and their workers."""

import psutil
from playwright.sync_api import expect


def begin(screen, world, agent, **sizes):
    screen.choose("world", world)
    screen.choose("agent", agent)
    for name, value in sizes.items():
        screen.type(name, value)
        screen.wait_for(f"drawn.settings.{name} === {value}")


def pause(screen):
    screen.click("Pause")
    screen.wait_for("!drawn.moving")


def wall_of(screen):
    return screen.page.locator("worker-walls:visible")


def workers_of(server):
    """They are the children of the process in which networks train."""
    children = psutil.Process(server.process.pid).children()
    below = (each for child in children for each in child.children())
    return [each for each in below if "spawn_main" in " ".join(each.cmdline())]


def test_paac_steps_together_and_the_picture_follows_the_selected_screen(screen):
    begin(screen, "catch", "paac")
    screen.click(*["Step"] * 5)
    screen.wait_for("drawn.steps === 80 && drawn.wall.staleness.every((each) => each === 0)")
    expect(wall_of(screen)).to_contain_text("16 environments")
    expect(screen.page.locator("drive-bar")).to_be_hidden()

    screen.page.get_by_role("slider", name="The environment to follow").focus()
    screen.keys("ArrowRight", "ArrowRight")
    screen.wait_for("drawn.wall.selected === 2 && drawn.position.state === drawn.wall.states[2]")
    expect(screen.story).to_contain_text("Environment 3's last rollout")

    screen.click("Hide result", *["Step"] * 5)
    screen.wait_for("drawn.steps === 160 && drawn.withheld && drawn.wall.advantage === null")
    expect(screen.updates()).to_contain_text("?")
    screen.click("Reveal")
    screen.wait_for("new Set(drawn.map_field).size > 10")  # each state has a V of its own


def test_a_shared_name_gets_the_control_of_the_method_on_show(screen):
    begin(screen, "cliff", "paac")
    row = screen.page.locator("setting-row[data-name=n]")
    expect(row).to_be_hidden()
    screen.click("More settings")
    expect(row).to_have_text("rollout steps new run", use_inner_text=True)
    recipes = screen.page.locator("setting-row[data-name=preset] button:visible")
    expect(recipes).to_have_text(["fast", "paper"])
    screen.click("paper")
    expect(wall_of(screen)).to_contain_text("32 environments")
    screen.choose("agent", "n-step-sarsa")
    expect(row.get_by_role("slider")).to_be_visible()
    expect(wall_of(screen)).to_have_count(0)


def test_an_edit_reaches_every_worker_and_a_killed_one_is_reported(screen, server):
    begin(screen, "catch", "async-q", workers=2)
    expect(wall_of(screen)).to_contain_text("no run replays exactly")
    screen.play_flat_out()
    screen.wait_for("drawn.steps > 300")
    screen.type("epsilon", 0.5)
    screen.wait_for("String(drawn.wall.exploring) === '0.5,0.25'")

    before = screen.step_count()
    min(workers_of(server), key=psutil.Process.create_time).kill()
    expect(screen.error).to_contain_text("Nothing that it learned is lost")
    screen.wait_for(f"drawn.moving && drawn.steps > {before + 300}")
    pause(screen)
    assert sorted(screen.page.evaluate("drawn.wall.restarts")) == [0, 1]
