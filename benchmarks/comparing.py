"""SARSA against Q-learning on the cliff, over many seeds, in the page while both play live."""

from collections.abc import Iterator
from pathlib import Path
from statistics import median

from .playing import FRAMES_TARGET
from .tab import open_tab
from .table import Figure, Row, Target

CLIFF = Path(__file__).parent.parent / "worlds" / "catalog" / "cliff.toml"
ROUNDS = 3
SEEDS, EPISODES = 1_000, 500
LIVE_SPEED = "8"
"""A notch of the speed slider at which every frame has new steps, and little work."""
SIDE_BY_SIDE = """async () => {
  const { attempt } = await import("./static/link.js");
  await attempt({ type: "compare", agents: ["sarsa", "q-learning"], keep: false });
}"""


def measure(scale: float) -> Iterator[Row]:
    seeds = round(SEEDS * scale)
    with open_tab(CLIFF) as tab:
        tab.page.evaluate(SIDE_BY_SIDE)
        tab.probe("playFlatOut")
        tab.page.locator("transport-bar [name=speed]").fill(LIVE_SPEED)
        tab.page.locator("button[name=study]").dispatch_event("click")
        dialog = tab.page.locator("study-dialog")
        dialog.locator("[name=metric]").select_option("return")
        dialog.locator("[name=seeds]").fill(str(seeds))
        dialog.locator("[name=length]").fill(str(EPISODES))
        rounds = [tab.probe("runStudy") for _ in range(ROUNDS)]
        tab.page.locator("transport-bar [name=play]").dispatch_event("click")
        paused = median(tab.probe("runStudy")["seconds"] for _ in range(ROUNDS))
    assert all(each["said"] == f"{seeds:,} seeds" for each in rounds), rounds
    name = f"Cliff in the page, 2 agents × {seeds:,} seeds × {EPISODES} episodes"
    yield Figure(f"{name}, with the page paused", paused, "s")
    yield Figure(name, median(each["seconds"] for each in rounds), "s", Target("≤", 2))
    rate = median(each["frames"] / each["seconds"] for each in rounds)
    yield Figure(f"{name}: the live run meanwhile", rate, "frames/s", FRAMES_TARGET)
