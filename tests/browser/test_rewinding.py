"""Going back, branching, and runs side by side."""

from playwright.sync_api import expect


def test_the_clicker_goes_back_and_forward(screen):
    screen.click("Table")
    screen.keys("ArrowUp", "ArrowLeft")
    expect(screen.steps).to_have_text("2")
    screen.keys("PageUp")
    expect(screen.updates().locator(".entry")).to_have_text("Q(2,N)")
    assert screen.table() == {("2", "N"): -0.5}
    screen.keys("PageDown")
    expect(screen.updates().locator(".entry")).to_have_text("Q(2,W)")


def test_scrub_back_edit_and_see_both_futures(screen):
    screen.choose("world", "cliff")
    screen.play_flat_out()
    screen.wait_for("drawn.steps > 100000")
    box = screen.page.get_by_label("Timeline").bounding_box()
    screen.page.mouse.click(box["x"] + box["width"] / 4, box["y"] + box["height"] / 2)
    screen.wait_for("!drawn.moving && drawn.steps < drawn.past.length / 3")
    screen.type("epsilon", 0)
    screen.wait_for("drawn.past.branched_at === drawn.steps")
    expect(screen.page.locator("timeline-bar .marks i")).to_have_count(1)
    screen.click("Compare", "Add the old future", "Episode")
    expect(screen.button("Q-learning, ε 0")).to_have_attribute("aria-pressed", "true")
    screen.click("Q-learning, ε 0.1")
    expect(screen.field("epsilon")).to_have_value("0.1")
    screen.wait_for("drawn.lanes[0].steps === drawn.lanes[1].steps")


def test_the_history_menu_finds_an_episode_and_pauses_on_an_event(screen):
    screen.click("History")
    screen.page.select_option("[name=pause-on]", "optimal")
    screen.keys("Escape")
    screen.play_flat_out()
    expect(screen.notice).to_contain_text("now optimal")
    screen.click("History", "First")
    expect(screen.steps).to_have_text("0")


def test_on_the_cliff_sarsa_is_one_click_away(screen):
    screen.choose("world", "cliff")
    screen.click("vs SARSA")
    screen.play_flat_out()
    screen.wait_for("drawn.lanes[1]?.episodes > 500")
    expect(screen.page.locator("side-by-side .pane:visible")).to_have_count(1)
    screen.click("Pause", "Close SARSA")
    screen.wait_for("drawn.lanes.length === 1")
