"""The page as a person uses it."""

from playwright.sync_api import expect

expect.set_options(timeout=20_000)

WATCH_FRAMES = """async () => {
  const { onFrame, send } = await import("./static/link.js");
  onFrame((frame) => { window.drawn = frame; });
  send({ type: "look" });
}"""
PLACE_OF_CELL = """(state) => {
  const view = document.querySelector("world-view");
  const [[x, y], box] = [view.picture.at(state), view.getBoundingClientRect()];
  return [box.left + x, box.top + y];
}"""


class Screen:
    def __init__(self, page, url):
        self.page = page
        self.steps = page.locator("output[name=steps]")
        self.story = page.locator(".story p")
        self.error = page.get_by_role("alert")
        self.notice = page.locator("notice-board .lasting")
        page.goto(url)
        self.wait_until_ready()

    def wait_until_ready(self):
        expect(self.notice).to_be_hidden(timeout=120_000)
        self.page.evaluate(WATCH_FRAMES)
        self.wait_for("true")

    def wait_for(self, condition, seconds=30):
        """Wait until this JavaScript is true of the frame on screen, which is called `drawn`."""
        for _ in range(20 * seconds):  # the page's policy rules out Playwright's own polling
            if self.page.evaluate(f"Boolean(window.drawn && ({condition}))"):
                return
            self.page.wait_for_timeout(50)
        raise AssertionError(f"never came true: {condition}")

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def click(self, *names):
        for name in names:
            self.button(name).click()

    def keys(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def field(self, name):
        return self.page.locator(f"input[type=number][name={name}]")

    def type(self, name, value):
        self.field(name).select_text()
        self.page.keyboard.type(f"{value}\n")

    def choose(self, menu, name):
        before = self.page.evaluate("drawn.run")
        if menu == "world":
            self.page.click("button[name=world]")
            self.page.click(f"button[name=catalog][value='{name}']")
        else:
            self.page.select_option(f"select[name={menu}]", name)
        self.wait_for(f"drawn.run !== {before} && !drawn.compiling")

    def offer_file(self, name, content):
        """Choose a file, and stop at its preview."""
        content = content.encode() if isinstance(content, str) else content
        self.page.click("button[name=world]")
        with self.page.expect_file_chooser() as chooser:
            self.click("Choose a file…")
        chooser.value.set_files({"name": name, "mimeType": "text/plain", "buffer": content})

    def open_file(self, name, content):
        """A file that is refused leaves its preview open, with the reason in `error`."""
        self.offer_file(name, content)
        expect(self.page.locator("import-preview")).not_to_have_attribute("data-state", "reading")
        if self.button("Open").is_enabled():
            self.click("Open")
            expect(self.page.locator("dialog[open]")).to_have_count(0)

    def play_flat_out(self):
        speed = self.page.locator("input[name=speed]")
        speed.fill(speed.get_attribute("max"))
        self.click("Play")

    def step_count(self):
        return int(self.steps.inner_text().replace(",", ""))

    def place_of(self, state):
        return self.page.evaluate(PLACE_OF_CELL, state)

    def drag(self, start, stop):
        self.page.mouse.move(*self.place_of(start))
        self.page.mouse.down()
        self.page.mouse.move(*self.place_of(stop), steps=3)
        self.page.mouse.up()

    def wait_for_arrows(self, state, actions):
        arrows = f"drawn.world.actions.filter((_, a) => drawn.arrows[4 * {state} + a]).join('')"
        self.wait_for(f"{arrows} === '{actions}'")

    def updates(self):
        """The formula's rows of numbers."""
        return self.page.locator(".formula mtr:not(:first-child)")

    def table(self):
        """The entries of the table on screen that are not zero, by state and heading."""
        rows = self.page.locator("q-table table").inner_text().splitlines()
        (_, *headings), *rows = (row.split("\t") for row in rows)
        return {
            (state, heading): float(text.replace("−", "-"))
            for state, *texts in rows
            for heading, text in zip(headings, texts, strict=True)
            if text != "0"
        }
