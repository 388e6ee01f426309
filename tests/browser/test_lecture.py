"""What a lecturer does in front of a class."""

from playwright.sync_api import expect

ARROWS = {"N": "ArrowUp", "E": "ArrowRight", "S": "ArrowDown", "W": "ArrowLeft"}

# From the start: the way to the episode's first cell, then each action and the entry it writes.
CAT_EPISODES = [
    ("", ["2 W −0.1", "1 N −0.5", "1 S −0.1", "4 E −1", "5 S −0.1", "8 W 1"]),
    ("SW", ["4 W −0.5", "4 S 1"]),
    ("E", ["3 W −0.1", "2 S −1", "5 W −0.05", "4 S 1.9"]),
]


def test_the_cat_episodes_by_keyboard_give_the_lectures_numbers(screen):
    screen.click("Table")
    expected = {}
    for way, moves in CAT_EPISODES:
        screen.keys(*(f"Shift+{ARROWS[direction]}" for direction in way), "p")
        for state, action, result in map(str.split, moves):
            screen.keys(ARROWS[action])
            expect(screen.updates().locator(".entry")).to_have_text(f"Q({state},{action})")
            expect(screen.updates().locator(".result")).to_have_text(result)
            expect(screen.page.locator("q-table tr.updated th")).to_have_text(state)
            expected[state, action] = float(result.replace("−", "-"))
    assert screen.table() == expected
    expect(screen.updates()).to_have_text("Q(4,S)←1+0.1×(10+0.5×0−1)=1.9")


def test_changing_a_reward_during_play_turns_the_arrows(screen):
    screen.choose("world", "two-by-two")
    screen.play_flat_out()
    screen.wait_for_arrows(1, "W")
    before = screen.page.locator("world-view canvas").screenshot()
    steps = screen.step_count()

    screen.page.mouse.click(*screen.place_of(3))
    screen.page.keyboard.type("50\n")
    screen.wait_for_arrows(1, "S")
    screen.wait_for_arrows(0, "E")
    assert screen.page.locator("world-view canvas").screenshot() != before
    assert screen.step_count() > steps
    expect(screen.button("Pause")).to_be_visible()
    expect(screen.page.locator("[data-curve=return]")).to_contain_text("reward at 4 → 50")


def test_the_next_update_uses_a_slider_that_was_just_moved(screen):
    screen.page.get_by_label("Slider for alpha").fill("0.5")
    screen.page.evaluate("document.activeElement.blur()")
    screen.keys("ArrowUp")
    expect(screen.updates().locator(".result")).to_have_text("−2.5")
    expect(screen.field("alpha")).to_have_value("0.5")


def test_after_typing_a_value_the_arrows_drive_again(screen):
    screen.type("bump_reward", -20)
    screen.keys("ArrowUp")
    expect(screen.updates().locator(".result")).to_have_text("−2")


def test_a_hidden_result_is_nowhere_until_the_clicker_reveals_it(screen):
    screen.click("Table", "Hide result")
    screen.keys("ArrowUp")
    expect(screen.updates().locator(".result")).to_have_text("?")
    assert screen.table() == {}
    screen.keys("PageDown")
    expect(screen.updates().locator(".result")).to_have_text("−0.5")
    assert screen.table() == {("2", "N"): -0.5}
    expect(screen.steps).to_have_text("1")


def test_hovering_shows_learned_and_exact_values(screen):
    screen.keys("ArrowLeft")
    screen.page.mouse.move(*screen.place_of(1))
    rows = screen.page.locator("cell-card tbody tr")
    expect(rows).to_have_text(["max Q01", "Q(N)0−4.5", "Q(E)0−1.25", "Q(S)0−8", "Q(W)−0.11"])


def test_sarsa_says_that_it_waits_for_the_next_action(screen):
    screen.choose("agent", "sarsa")
    screen.keys("ArrowLeft")
    expect(screen.story).to_contain_text("waits for the next action")
    expect(screen.updates()).to_have_count(0)
    screen.keys("ArrowDown")
    expect(screen.updates().locator(".entry")).to_have_text("Q(2,W)")


def test_a_slip_and_an_exploring_action_are_called_out(screen):
    screen.type("slip", 1)
    screen.type("epsilon", 1)
    screen.click("Step")
    expect(screen.story.locator(".tag")).to_have_text(["explored", "slipped"])


def test_a_painted_wall_blocks_the_agent_and_keeps_what_it_learned(screen):
    screen.keys("ArrowUp")
    screen.click("Table", "Wall")
    screen.wait_for("drawn.sheet")
    screen.drag(0, 3)
    screen.keys("ArrowLeft")
    expect(screen.story).to_contain_text("west in 2 and bumped")
    assert screen.table() == {("2", "N"): -0.5, ("2", "W"): -0.5}


def test_the_agent_can_be_dragged_to_a_cell(screen):
    screen.drag(1, 7)
    screen.keys("ArrowLeft")
    expect(screen.updates().locator(".entry")).to_have_text("Q(8,W)")


def test_reset_forgets_and_the_earlier_run_is_one_click_away(screen):
    screen.click("Step", "Step", "Reset")
    expect(screen.steps).to_have_text("0")
    screen.click("Earlier run")
    expect(screen.steps).to_have_text("2")


def test_the_page_fits_a_projector_and_a_phone(screen):
    overflow = "[document.body.scrollWidth - innerWidth, document.body.scrollHeight - innerHeight]"
    screen.click("Episode", "Table")
    screen.wait_for("drawn.sheet")
    assert screen.page.evaluate(overflow) == [0, 0]
    screen.page.set_viewport_size({"width": 360, "height": 740})
    screen.wait_for(f"{overflow}[0] === 0")
