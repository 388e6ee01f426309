"""From a click to the first painted sign of it, and to its painted result."""

from collections.abc import Callable, Iterator
from pathlib import Path

from playwright.sync_api import Page

from .maps import SIDES, random_world
from .tab import PATIENCE_SECONDS, open_tab
from .table import Figure, Row, Target

TARGET = Target("≤", 100)
REST_MS = 300
"""Between clicks, as a hand would leave, in which the curves catch up."""

WATCH = """() => {
  const view = document.querySelector("world-view");
  const [before, make] = [view.frame, URL.createObjectURL];
  let saved = false;
  URL.createObjectURL = (file) => ((saved = true), (URL.createObjectURL = make)(file));
  const shows = (selector) => document.querySelector(selector)?.checkVisibility();
  const done = (frame) => RESULT;
  // A sign is a dialog, a menu or the waiting bar that comes or goes, or a button that sinks.
  const all = "dialog[open], :popover-open, [aria-pressed=true]";
  const signs = () => [...document.querySelectorAll(all)].map((it) => it.cloneNode().outerHTML);
  const unchanged = String(signs());
  // A message sent from an animation frame arrives after that frame's layout and paint.
  const paint = () => new Promise((resolve) => requestAnimationFrame(() => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = resolve;
    port2.postMessage(null);
  }));
  window.timing = new Promise((resolve) => {
    for (const type of ["click", "change"]) addEventListener(type, resolve, { capture: true });
  }).then(async ({ timeStamp }) => {
    for (let sign; performance.now() < timeStamp + PATIENCE; ) {
      await paint();
      const ms = performance.now() - timeStamp;
      if (String(signs()) !== unchanged) sign ??= ms;
      if (done(view.frame)) return [sign ?? ms, ms];
    }
    throw new Error("the click had no result");
  });
}""".replace("PATIENCE", str(1000 * PATIENCE_SECONDS))
NEW_RUN = "frame.run !== before.run && !frame.compiling"
EXPORTS = "picture.svg", "picture.png", "table.csv", "table.tex", "curves.csv"


def measure(scale: float) -> Iterator[Row]:
    for side in SIDES if scale >= 1 else SIDES[:1]:
        with random_world(side) as world, open_tab(world) as tab:
            tab.probe("playPast", 100 * side**2)
            for name, (sign, result) in _clicks(tab.page, world):
                yield Figure(f"{side}×{side}, {name}: first sign", sign, "ms", TARGET)
                yield Figure(f"{side}×{side}, {name}: result", result, "ms")


def _clicks(page: Page, world: Path) -> Iterator[tuple[str, list[float]]]:
    def timed(act: Callable[[], object], result: str) -> list[float]:
        """`result` is JavaScript, which `WATCH` gives its words."""
        page.wait_for_timeout(REST_MS)
        page.evaluate(WATCH.replace("RESULT", result))
        act()
        return page.evaluate("timing")

    def click(selector: str, result: str) -> list[float]:
        return timed(lambda: page.click(selector), result)

    def choose(menu: str, value: str, result: str) -> list[float]:
        return timed(lambda: page.select_option(f"select[name={menu}]", value), result)

    for layer in "visits", "error", "values", "q":
        drawn = f"frame.look.layer === '{layer}' && !frame.solving"
        yield f"the {layer} layer", click(f"[name=layer][value={layer}]", drawn)
    yield "the table", click("layer-bar [name=table]", "frame.sheet")
    page.click("layer-bar [name=table]")

    yield "Share", click("[name=share]", "shows('share-sheet [name=copy]:enabled')")
    yield "saving the run", click("[name=download-run]", "saved")
    for file in EXPORTS:
        yield f"exporting {file}", click(f"[name=export][value='{file}']", "saved")
    page.keyboard.press("Escape")

    yield "another agent", choose("agent", "sarsa", NEW_RUN)
    page.click("[popovertarget=compare]")
    yield "comparing", choose("beside", "double-q", f"frame.lanes.length === 2 && {NEW_RUN}")
    choose("agent", "linear-q", NEW_RUN)
    choose("features", "coordinates", NEW_RUN)  # one-hot is too wide for a network on the larger
    yield "a first neural agent", choose("agent", "dqn", NEW_RUN)
    choose("agent", "q-learning", NEW_RUN)

    yield "the list of worlds", click("button[name=world]", "!shows('.groups canvas:not(.drawn)')")
    yield "a graph", click("[name=catalog][value=mdp-game]", NEW_RUN)
    page.click("button[name=world]")
    yield "a grid", click("[name=catalog][value=cliff]", NEW_RUN)
    page.click("button[name=world]")
    previewed = "shows('import-preview[data-state=read] dialog')"
    chooser = page.locator("world-picker [type=file]")
    yield "importing", timed(lambda: chooser.set_input_files(world), previewed)
    yield "opening the import", click("import-preview [name=open]", NEW_RUN)

    yield "the list of lessons", click("[name=lessons]", "shows('lesson-menu li')")
    yield "a lesson", click("lesson-menu [value*=cliff]", "frame.lesson && !frame.lesson.busy")
