"""Makes the README's animation from the real page: `python -m docs.animate`."""

from io import BytesIO
from pathlib import Path

from PIL import Image

from benchmarks.tab import blank_page
from tests.harness import chromium, running_server

SIZE = 960, 540
ACTS = [("Step", 4, 800), ("Episode", 24, 170), *[("Episode", 12, 170)] * 2]
"""A button, how often it is pressed, and the milliseconds for which each picture stays."""

pictures, durations = [], []
with chromium() as browser, running_server("slippery") as server:
    page = blank_page(browser)
    page.goto(server.url)
    page.locator("notice-board .lasting").wait_for(state="hidden")
    for act, (name, presses, milliseconds) in enumerate(ACTS):
        for _ in range(presses):
            page.get_by_role("button", name=name, exact=True).click(click_count=max(act, 1) ** 2)
            page.wait_for_timeout(700)
            pictures.append(Image.open(BytesIO(page.screenshot())).resize(SIZE, Image.LANCZOS))
            durations.append(milliseconds)
first, *rest = pictures
first.save(
    Path(__file__).with_name("learning.webp"),
    save_all=True,
    append_images=rest,
    duration=[*durations[:-1], 2_500],
    quality=55,
    method=6,
)
