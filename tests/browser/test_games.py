"""The real Pong in the page: watched, edited, rewound and taken over."""

from playwright.sync_api import expect

PICTURE = "document.querySelector('game-screen .picture').toDataURL()"
# The highest row in which the agent's own paddle, the green one on the right, is drawn.
PADDLE = """(() => {
  const canvas = document.querySelector("game-screen .picture");
  const column = canvas.getContext("2d").getImageData(141, 34, 1, 160).data;
  return [...Array(160).keys()].find((row) => column[4 * row + 1] > column[4 * row]);
})()"""


def open_pong(screen):
    screen.choose("world", "atari:pong")
    screen.wait_for("drawn.png")


def pause(screen):
    screen.click("Pause")
    screen.wait_for("!drawn.moving")
    for _ in range(2):  # the worker's last word comes after that frame, but before its next answer
        shown = screen.page.evaluate("Boolean(drawn.saliency)")
        screen.click("Saliency")
        screen.wait_for("!drawn.saliency" if shown else "drawn.saliency")


def test_pong_is_watched_edited_and_rewound(screen):
    page = screen.page
    open_pong(screen)
    for name in "Episode", "Edit", "Compare", "Hide result", "Table":
        expect(screen.button(name)).to_be_hidden()
    expect(screen.button("Back")).to_be_disabled()

    screen.type("step_bonus", 0.5)
    screen.click("Saliency", "Play")
    screen.wait_for("drawn.game.mistakes.length && drawn.past.checkpoints.length > 1")
    screen.wait_for("drawn.game.steps > 25 && drawn.saliency")
    pause(screen)
    game = page.evaluate("drawn.game")
    assert game["rewards"] == game["score"] + 0.5 * game["steps"]
    expect(page.locator("game-screen .saliency")).to_be_visible()
    expect(page.locator("largest-errors tbody tr").first).to_contain_text("=")
    expect(screen.updates()).to_have_count(1)
    assert page.evaluate("document.documentElement.scrollHeight <= innerHeight")
    assert page.locator("aside").evaluate("(it) => it.scrollHeight <= it.clientHeight + 1")

    picture, steps = page.evaluate(PICTURE), screen.step_count()
    way = "Try left" if page.evaluate(f"({PADDLE} ?? 0) < 70") else "Try right"  # where it has room
    screen.click(way, way)
    screen.wait_for(f"drawn.game.steps === {game['steps'] + 2} && {PICTURE} !== '{picture}'")
    screen.click("Back", "Back")
    screen.wait_for(f"drawn.game.steps === {game['steps']} && {PICTURE} === '{picture}'")
    assert page.evaluate("drawn.game.q") == game["q"]

    page.get_by_label("Timeline").press("Home")
    expect(page.locator("game-screen .younger")).to_contain_text("The network at step 0")
    screen.wait_for(f"drawn.game.q[0] !== {game['q'][0]}")
    screen.click("Back to the latest network")
    screen.wait_for(f"drawn.game.q[0] === {game['q'][0]}")
    assert screen.step_count() == steps

    screen.click("New game")
    screen.wait_for("drawn.game.steps === 0")
    screen.click("Share")
    expect(page.locator("share-sheet .about")).to_contain_text("has no link")


def test_the_joystick_is_taken_and_handed_back_and_training_outlives_the_tab(screen, open_tab):
    page = screen.page
    open_pong(screen)
    screen.click("Take the joystick")
    screen.wait_for("drawn.moving && drawn.game.by_hand && drawn.game.steps > 15")
    page.keyboard.down("ArrowDown")
    screen.wait_for(f"{PADDLE} > 135")
    page.keyboard.up("ArrowDown")
    screen.wait_for("drawn.world.actions[drawn.game.action] === 'noop'")

    screen.button("Joystick right").hover()
    page.mouse.down()
    screen.wait_for(f"{PADDLE} < 10")
    page.keyboard.down("x")
    screen.wait_for("drawn.world.actions[drawn.game.action] === 'right-fire'")
    page.evaluate("dispatchEvent(new Event('blur'))")
    screen.wait_for("drawn.world.actions[drawn.game.action] === 'noop'")
    page.mouse.up()

    screen.click("Hand it back")
    screen.wait_for("drawn.moving && !drawn.game.by_hand && drawn.game.buffered")
    run, buffered = page.evaluate("[drawn.run, drawn.game.buffered]")
    page.close()
    later = open_tab()
    later.click("Runs")
    later.page.locator("[name=reopen]:visible").first.click()
    later.wait_for(f"drawn.run === {run} && drawn.moving && drawn.game.buffered > {buffered}")
    pause(later)
