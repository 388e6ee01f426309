"""Features, networks and policy gradients, as the page shows them."""

import re

import psutil
from playwright.sync_api import expect

WORDS_IN_THE_PICTURE = """async () => {
  const { SvgPen } = await import("./static/exporting/svg-pen.js");
  const pen = new SvgPen(1, 1, "");
  document.querySelector("world-view").picture.draw(pen, { cursor: null, progress: null });
  return pen.markup;
}"""


def begin(screen, world, agent):
    screen.choose("world", world)
    screen.choose("agent", agent)


def play_until(screen, condition):
    screen.play_flat_out()
    screen.wait_for(condition)
    screen.click("Pause")
    screen.wait_for("!drawn.moving")


def titles(screen):
    return screen.page.locator("inside-panel h2:visible")


def assert_all_fits(screen):
    for part in "inside-panel", "aside":
        assert screen.page.locator(part).evaluate("(it) => it.scrollHeight <= it.clientHeight + 1")


def test_a_linear_update_spills_over_and_a_cell_shows_its_features(screen):
    begin(screen, "four-rooms", "linear-q")
    screen.choose("features", "tiles")
    screen.click("Step")
    screen.wait_for("drawn.glow.length > 3")
    screen.page.mouse.move(*screen.place_of(30))
    expect(titles(screen)).to_have_text(["Weights", "Features of 2,8"])
    expect(screen.page.locator("colour-key")).to_contain_text("share features with this one")
    assert_all_fits(screen)
    screen.click("Inside")
    expect(screen.page.locator("inside-panel")).to_be_hidden()


def test_the_mark_hands_alpha_back_to_the_agents_own_schedule(screen):
    begin(screen, "four-rooms", "linear-q")
    mark = screen.page.get_by_role("button", name="α schedule")
    expect(mark).to_have_text("visits")
    screen.page.get_by_label("Slider for alpha").fill("0.5")
    expect(mark).to_have_attribute("aria-pressed", "false")
    mark.click()
    screen.wait_for("drawn.settings.alpha_schedule === 'visits'")
    begin(screen, "four-rooms", "linear-td")
    expect(mark).to_have_text("falling")
    expect(screen.page.locator("option[value=visits]")).to_have_attribute("hidden", "")


def test_baird_diverges_legibly_and_stops_with_the_reason(screen):
    begin(screen, "baird", "linear-td")
    screen.play_flat_out()
    expect(screen.error).to_contain_text("The weights diverged")
    notice, aside = screen.error.bounding_box(), screen.page.locator("aside").bounding_box()
    assert notice["x"] + notice["width"] <= aside["x"]
    screen.wait_for("!drawn.moving && drawn.scale > 1e15")
    picture = screen.page.evaluate(WORDS_IN_THE_PICTURE)
    assert picture.count("each 0.167") == 1
    assert re.search(r">[\d.]+e1\d<", picture)
    assert "NaN" not in picture + screen.page.inner_text("main")


def test_dqn_trains_with_its_tricks_switched_live_and_goes_back(screen):
    begin(screen, "slippery", "dqn")
    play_until(screen, "drawn.steps > 200")
    expect(titles(screen)).to_have_text(["Replay buffer", "max Q, by each network", "Loss"])
    expect(screen.page.locator("timeline-bar .checkpoints i").first).to_be_attached()
    assert_all_fits(screen)

    screen.page.get_by_role("switch", name="replay").uncheck()
    screen.click("Step", "Step")
    expect(screen.page.locator("inside-panel")).to_contain_text("Replay is off")
    falling = screen.page.get_by_role("button", name="α schedule")
    expect(falling).to_have_attribute("aria-pressed", "true")
    screen.page.get_by_label("Slider for alpha").fill("0.0005")
    screen.wait_for("drawn.settings.alpha === 0.0005")
    expect(falling).to_have_attribute("aria-pressed", "false")

    steps = screen.step_count()
    screen.click("Back", "Back", "Back")
    screen.wait_for(f"drawn.steps === {steps - 3}")
    expect(screen.page.get_by_role("switch", name="replay")).to_be_checked()
    screen.click("History")
    expect(screen.page.get_by_text("only a file keeps the exact weights")).to_be_visible()


def test_a_killed_worker_is_announced_and_the_run_goes_on(screen, server):
    screen.choose("agent", "dqn")
    screen.play_flat_out()
    screen.wait_for("drawn.steps > 100")
    children = psutil.Process(server.process.pid).children()
    (worker,) = (child for child in children if "spawn_main" in " ".join(child.cmdline()))
    worker.kill()
    expect(screen.error).to_contain_text("Nothing is lost")
    screen.wait_for("!drawn.moving")
    steps = screen.step_count()
    screen.click("Step")
    screen.wait_for(f"drawn.steps === {steps + 1}")


def test_cartpole_has_its_picture_and_map_and_nothing_that_needs_a_model(screen):
    screen.choose("world", "gym:CartPole-v1")
    screen.keys("ArrowLeft")
    expect(screen.story).to_contain_text("Chose left")
    screen.wait_for("drawn.png.length > 0 && drawn.map_field.length > 0")
    screen.click("Step")
    expect(screen.steps).to_have_text("2")
    picture = screen.page.evaluate(WORDS_IN_THE_PICTURE)
    assert all(part in picture for part in ("<image", "pole angle", "pole spin", "−0.21"))
    for name in "Error", "Edit", "Hide model":
        expect(screen.button(name)).to_be_hidden()
    expect(screen.page.locator("curve-panel figure:visible")).to_have_count(1)
    expect(screen.page.locator("[name=agent] [value=value-iteration]")).to_be_disabled()
    screen.choose("world", "cat")
    expect(screen.page.locator("[name=agent] [value=value-iteration]")).to_be_enabled()


def test_the_ladder_follows_the_chosen_rung(screen):
    begin(screen, "two-by-two", "reinforce")
    play_until(screen, "drawn.pushes.length > 0")
    expect(titles(screen)).to_contain_text(["The last batch:", "by rung"])
    screen.page.select_option("[name=weight]", label="reward to go")
    screen.wait_for("drawn.inside[1].labels[drawn.inside[1].marked] === 'reward to go'")
    expect(screen.page.locator("[data-curve=greedy]")).to_contain_text("Policy's value")
    assert_all_fits(screen)
