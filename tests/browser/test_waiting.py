"""The bar that stands for a click whose answer is slow."""

from playwright.sync_api import expect

HOLD_COMMANDS = """() => {
  const [held, { send }] = [[], WebSocket.prototype];
  WebSocket.prototype.send = function (text) { held.push(() => send.call(this, text)); };
  window.release = () => {
    WebSocket.prototype.send = send;
    for (const each of held) each();
  };
}"""


def test_it_stands_until_a_command_is_answered(screen):
    bar = screen.page.get_by_role("progressbar", name="Working")
    screen.page.evaluate(HOLD_COMMANDS)
    screen.click("Visits", "Step")
    expect(bar).to_be_visible()
    expect(screen.button("Visits")).to_have_attribute("aria-pressed", "true")
    screen.page.evaluate("release()")
    expect(screen.steps).to_have_text("1")
    expect(bar).to_be_hidden()


def test_it_stands_until_a_request_is_answered_or_fails(screen):
    bar, held = screen.page.locator("#waiting"), []
    screen.page.route("**/run/file?*", lambda route: held.append(route))
    screen.click("Share")
    expect(screen.button("Copy")).to_be_enabled()
    screen.click("Download .bellmap")
    expect(bar).to_be_visible()
    held[0].abort()
    expect(screen.page.locator("share-sheet .problem")).to_contain_text("not answering")
    expect(bar).to_be_hidden()
