"""Sharing a run, and finding it again in the list."""

import random

from harness import running_server
from playwright.sync_api import expect

DROP = """([name, bytes]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""


def link_from(screen):
    screen.click("Share")
    expect(screen.button("Copy")).to_be_enabled()
    link = screen.page.get_by_label("Link", exact=True).input_value()
    screen.keys("Escape")
    return link


def test_a_link_opens_on_another_server_with_the_same_numbers(screen, open_tab):
    screen.click("Episode")
    screen.wait_for("drawn.episodes === 1 && !drawn.moving")
    screen.type("alpha", 0.7)
    screen.click("Episode")
    screen.wait_for("drawn.episodes === 2 && !drawn.moving")
    numbers, steps = screen.page.evaluate("[[...drawn.entries], drawn.steps]")
    address = "#" + link_from(screen).partition("#")[2]
    with running_server("cliff") as server:
        other = open_tab(server.url + address)
        other.wait_for(f"drawn.steps === {steps} && drawn.settings.alpha === 0.7")
        assert other.page.evaluate("[...drawn.entries]") == numbers
        assert other.page.url == server.url
        expect(other.error).to_be_hidden()

        other.click("Step")
        other.page.goto(server.url + address[:-12])
        expect(other.error).to_contain_text("cut off")
        other.page.goto(server.url + address)
        other.wait_for(f"drawn.steps === {steps}")
        other.click("Earlier run")
        other.wait_for(f"drawn.steps === {steps + 1}")


def test_a_run_is_named_reopened_downloaded_and_deleted(open_tab):
    with running_server() as server:
        first = open_tab(server.url)
        first.click("Step", "Step", "Runs")
        first.page.get_by_label("Name", exact=True).fill("<b>Mine</b>")
        with first.page.expect_response("**/name?*"):
            first.keys("Enter")

        screen = open_tab(server.url)
        screen.click("Runs")
        expect(screen.page.get_by_label("Name", exact=True)).to_have_value("<b>Mine</b>")
        with screen.page.expect_download() as saved:
            screen.click("Download")
        assert saved.value.suggested_filename == "b-mine-b.bellmap"
        screen.click("Open")
        expect(screen.steps).to_have_text("2")
        screen.click("Step", "Runs")
        rows = screen.page.locator("run-list li")
        expect(rows).to_contain_text(["3 steps"])
        screen.click("Delete", "Keep", "Delete", "Delete for good")
        expect(rows).to_have_count(0)

        screen.page.evaluate(DROP, ["mine.bellmap", list(saved.value.path().read_bytes())])
        expect(screen.steps).to_have_text("2")
        screen.page.evaluate(DROP, ["other.bellmap", [1, 2, 3]])
        expect(screen.error).to_contain_text("other.bellmap is not a saved run")


def test_a_run_too_large_for_a_link_offers_its_file(screen):
    rng = random.Random(0)
    rows = (" ".join(rng.choices(".#", k=200)) for _ in range(200))
    screen.open_file("large.txt", "S" + "\n".join(rows)[1:-1] + "G")
    screen.click("Share")
    expect(screen.page.locator("share-sheet .about")).to_contain_text("too large for a link")
    with screen.page.expect_download() as saved:
        screen.click("Download .bellmap")
    assert saved.value.suggested_filename == "large.bellmap"


def test_neither_is_offered_while_the_model_is_hidden(screen):
    screen.choose("world", "mdp-game")
    expect(screen.button("Share")).to_be_disabled()
    expect(screen.button("Runs")).to_be_disabled()
