"""Choosing a world, bringing one's own, and editing it, in a real browser."""

import tomllib
from pathlib import Path

import httpx
import pytest
from playwright.sync_api import expect

from bellmap.runs.saving.pretrained import shipped
from bellmap.server.page import GAMES
from bellmap.worlds.catalog import CATALOG
from bellmap.worlds.loading import SIMULATIONS

SAMPLES = Path(__file__).parent.parent / "samples"
WALL, JUMP = 6, 9

DROP = """([name, content, size]) => {
  const dataTransfer = new DataTransfer();
  if (name) dataTransfer.items.add(new File([content, new Uint8Array(size)], name));
  else dataTransfer.setData("text/plain", content);
  const options = { dataTransfer, bubbles: true, cancelable: true };
  document.querySelector("main").dispatchEvent(new DragEvent("drop", options));
}"""
FIRST_THUMBNAIL = "document.querySelector('[name=catalog] canvas').toDataURL()"


def drop(screen, name, content, padding=0):
    screen.page.evaluate(DROP, [name, content, padding])


def paste(screen, text):
    screen.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    screen.page.evaluate("(text) => navigator.clipboard.writeText(text)", text)
    screen.keys("ControlOrMeta+v")


def begin(screen, kind):
    screen.page.click("button[name=world]")
    screen.click(f"New {kind}")
    expect(screen.page.locator("world-editor")).to_be_focused()
    screen.wait_for(f"drawn.world.name === 'My {kind}'")


def click_cell(screen, state):
    screen.page.mouse.click(*screen.place_of(state))


def cell(screen, row, heading):
    return screen.page.get_by_label(f"Row {row} {heading}", exact=True)


def retype(screen, field, text):
    field.select_text()
    screen.page.keyboard.type(text)


def downloaded(screen):
    with screen.page.expect_download() as download:
        screen.click("Download")
    return download.value.suggested_filename, download.value.path().read_text("utf-8")


def test_the_picker_draws_every_world_only_once_it_is_opened(screen):
    fetched = "performance.getEntriesByType('resource').some((e) => e.name.includes('thumbnail/'))"
    assert not screen.page.evaluate(fetched)
    screen.page.click("button[name=world]")
    expect(screen.page.locator("[name=catalog] canvas.drawn")).to_have_count(
        len([*CATALOG, *SIMULATIONS, *GAMES, *shipped()])
    )
    light = screen.page.evaluate(FIRST_THUMBNAIL)
    screen.page.emulate_media(color_scheme="dark")
    expect(screen.page.locator("html")).to_have_attribute("data-theme", "dark")
    assert screen.page.evaluate(FIRST_THUMBNAIL) != light
    screen.page.click("[name=catalog][value=cliff]")
    expect(screen.page.locator("button[name=world]")).to_have_text("Cliff")
    screen.keys("Space")
    screen.wait_for("drawn.moving")


def test_a_world_is_chosen_by_keyboard(screen):
    screen.choose("world", "cat")
    screen.page.focus("button[name=world]")
    screen.keys("Enter", "ArrowDown", "ArrowRight", "Enter")
    screen.wait_for("drawn.world.name === 'Teleports'")
    screen.keys("Enter", "ArrowDown", "Escape")
    expect(screen.page.locator("button[name=world]")).to_be_focused()
    expect(screen.page.locator("button[name=world]")).to_have_text("Teleports")


def test_a_preview_replaces_nothing_until_it_is_opened(screen):
    screen.click("Step")
    screen.offer_file("rooms.csv", (SAMPLES / "rooms.csv").read_bytes())
    expect(screen.page.locator("import-preview li").first).to_contain_text("Read as a map")
    screen.click("Cancel")
    screen.click("Step")
    expect(screen.steps).to_have_text("2")
    drop(screen, "rooms.csv", (SAMPLES / "rooms.csv").read_text())
    expect(screen.button("Open")).to_be_focused()
    screen.keys("Enter")
    screen.wait_for("drawn.world.name === 'rooms' && drawn.earlier")


def test_every_sample_is_previewed_or_refused(screen):
    for path in sorted(set(SAMPLES.glob("*.*")) - {SAMPLES / "expected.json"}):
        drop(screen, path.name, path.read_text("utf-8"))
        if path.name.startswith("bad"):
            expect(screen.error).to_contain_text(path.name)
            expect(screen.button("Open")).to_be_disabled()
        else:
            expect(screen.page.locator("import-preview h3 span")).to_have_text(path.stem)
            expect(screen.button("Open")).to_be_enabled()


def test_pasted_text_is_kept_for_correcting(screen):
    paste(screen, "S . .\n. . ?")
    expect(screen.error).to_contain_text("line 2")
    screen.page.get_by_label("The world as text").focus()
    screen.keys("ControlOrMeta+End", "Backspace", "G")
    expect(screen.button("Open")).to_be_enabled()
    expect(screen.error).to_have_count(0)
    screen.keys("Control+Enter")
    screen.wait_for("drawn.world.name === 'pasted' && drawn.world.states === 6")


def test_text_can_be_typed_or_dropped_but_a_field_keeps_its_own_paste(screen):
    screen.field("alpha").select_text()
    paste(screen, "0.25")
    screen.keys("Enter")
    screen.wait_for("drawn.settings.alpha === 0.25")
    screen.page.click("button[name=world]")
    screen.click("Paste text…")
    screen.page.keyboard.type("S . e")
    screen.keys("Backspace", "G")
    expect(screen.page.locator("import-preview h3")).to_contain_text("1 × 3 cells")
    screen.keys("Escape")
    drop(screen, None, "S . . . G")
    expect(screen.page.locator("import-preview h3")).to_contain_text("1 × 5 cells")
    assert screen.step_count() == 0


def test_a_gymnasium_world_is_named(screen):
    screen.page.click("button[name=world]")
    retype(screen, screen.page.get_by_label("Gymnasium id"), "Taxi-v4\n")
    screen.click("Open")
    screen.wait_for("drawn.world.states === 500")
    screen.click("Edit")
    expect(screen.error).to_contain_text("download this world")


def test_a_slow_file_shows_progress_and_never_beats_a_later_one(screen):
    held = []
    screen.page.route("**/offer?*slow.txt", lambda route: held.append(route))
    drop(screen, "slow.txt", "S . . . G")
    expect(screen.page.get_by_role("progressbar")).to_be_visible()
    expect(screen.button("Open")).to_be_disabled()
    drop(screen, "quick.txt", "S G")
    expect(screen.button("Open")).to_be_enabled()
    held[0].fulfill(json={"name": "slow", "notes": ["late"]})
    screen.click("Open")
    screen.wait_for("drawn.world.name === 'quick'")


def test_an_upload_that_ends_late_is_not_the_one_that_opens(screen, server):
    key = screen.page.evaluate("sessionStorage.getItem('session')")

    def slowly():
        yield b"S . . "
        screen.page.wait_for_timeout(300)
        drop(screen, "quick.txt", "S G")
        expect(screen.button("Open")).to_be_enabled()
        yield b". G"

    with httpx.Client(base_url=server.url, trust_env=False) as client:
        query = {"session": key, "filename": "slow.txt"}
        assert client.post("offer", params=query, content=slowly()).status_code == 400
    screen.click("Open")
    screen.wait_for("drawn.world.name === 'quick'")


def test_a_file_over_the_limit_is_never_sent(screen):
    sent = []
    screen.page.on("request", lambda request: sent.append(request.method))
    drop(screen, "huge.txt", "S G", 50_000_000)
    expect(screen.error).to_contain_text("limit of 50 MB")
    assert "POST" not in sent


def test_users_text_stays_text(screen):
    text = 'name = "<b>x</b>"\ntransitions = [["<b>a</b>", "<b>go</b>", "END", 1, 0]]'
    drop(screen, "<b>f.toml", text)
    screen.click("Open", "Edit")
    expect(cell(screen, 1, "state")).to_have_value("<b>a</b>")
    expect(screen.page.locator("button[name=world]")).to_have_text("<b>x</b>")
    expect(
        screen.page.locator(":is(import-preview, run-picker, transition-table) b")
    ).to_have_count(0)


def test_the_keys_undo_a_whole_stroke_with_the_editor_folded(screen):
    screen.choose("world", "windy")
    expect(screen.button("Undo")).to_be_hidden()
    screen.click("Wall")
    screen.drag(0, 3)
    screen.wait_for(f"drawn.kinds[3] === {WALL}")
    screen.keys("ControlOrMeta+z")
    screen.wait_for(f"!drawn.kinds.includes({WALL})")
    screen.keys("ControlOrMeta+Shift+z")
    screen.wait_for(f"drawn.kinds[0] === {WALL} && drawn.kinds[3] === {WALL}")


def test_a_grid_is_resized_only_by_a_finished_number(screen):
    begin(screen, "grid")
    screen.type("rows", 12)
    screen.wait_for("drawn.world.height === 12")
    for size, cause in (1, "cut off the start"), (501, "from 1 to 500"):
        screen.type("rows", size)
        expect(screen.error).to_contain_text(cause)
        expect(screen.field("rows")).to_have_value("12")
    screen.click("Undo")
    expect(screen.field("rows")).to_have_value("5")
    expect(screen.button("Undo")).to_be_disabled()


def test_a_grid_with_new_rules_is_downloaded_and_opened_again(screen):
    begin(screen, "grid")
    screen.click("Goal")
    click_cell(screen, 6)
    screen.click("8 moves")
    screen.page.get_by_role("button", name="pays on leaving").click()
    screen.wait_for("drawn.world.moves === 8 && drawn.world.actions.includes('exit')")
    name, text = downloaded(screen)
    assert name == "my-grid.toml"
    screen.choose("world", "cat")
    screen.open_file(name, text)
    screen.wait_for("drawn.world.moves === 8 && drawn.settings.paid_on === 'leaving'")


def test_wind_is_painted_over_columns_and_undone_as_one(screen):
    begin(screen, "grid")
    screen.type("wind-strength", -2)
    screen.click("Wind")
    screen.drag(1, 10)
    screen.wait_for("drawn.world.wind.join() === '0,-2,-2,-2,0,0,0'")
    screen.click("Undo")
    screen.wait_for("drawn.world.wind.length === 0")
    screen.click("Done")
    expect(screen.page.locator("body.painting")).to_have_count(0)


def test_teleports_are_dragged_clicked_keyed_and_erased(screen):
    begin(screen, "grid")
    screen.click("Teleport")
    screen.drag(0, 9)
    click_cell(screen, 3)
    click_cell(screen, 14)
    screen.page.mouse.move(0, 0)
    screen.keys("Shift+ArrowDown", "Enter", "Shift+ArrowRight", "Enter")
    screen.wait_for(f"[0, 3, 21].every((state) => drawn.kinds[state] === {JUMP})")
    screen.click("Erase")
    click_cell(screen, 0)
    screen.wait_for("drawn.kinds[0] === 0")
    cells = tomllib.loads(downloaded(screen)[1])["cells"].values()
    assert {each["to"] for each in cells if "to" in each} == {"start", "3,1"}


def test_a_refused_table_keeps_what_was_typed(screen):
    begin(screen, "graph")
    retype(screen, cell(screen, 2, "probability"), "2/3\n")
    expect(screen.error).to_contain_text("add up to")
    expect(screen.page.locator("transition-table .wrong th")).to_have_text("2")
    screen.keys("ArrowDown")
    screen.page.keyboard.type("1/3\n")
    screen.wait_for("drawn.can_undo")
    expect(screen.error).to_have_count(0)
    screen.click("Undo")
    expect(cell(screen, 2, "probability")).to_have_value("0.8")
    screen.click("Redo")
    expect(cell(screen, 2, "probability")).to_have_value("2/3")


def test_rows_are_added_deleted_and_brought_back(screen):
    begin(screen, "graph")
    screen.click("Delete row 1")
    expect(cell(screen, 1, "action")).to_have_value("go")
    screen.keys("ControlOrMeta+z")
    expect(cell(screen, 1, "action")).to_have_value("stop")
    expect(cell(screen, 1, "noise")).to_be_hidden()
    screen.click("Noise", "Add row")
    for text in "C", "hop", "A", "1", "-2", "0.5":
        screen.page.keyboard.type(text)
        screen.keys("Tab")
    retype(screen, screen.page.get_by_label("Start in"), "C")
    world = tomllib.loads(downloaded(screen)[1])
    assert (world["start"], world["transitions"][-1]) == ("C", ["C", "hop", "A", 1, -2, 0.5])
    screen.wait_for("drawn.position.name === 'C'")


def test_the_editor_keeps_a_hidden_model_hidden(screen):
    screen.choose("world", "mdp-game")
    screen.click("Edit")
    expect(screen.error).to_contain_text("hidden")
    screen.click("Hide model")
    expect(cell(screen, 1, "reward")).to_be_visible()
    screen.click("Hide model")
    expect(cell(screen, 1, "reward")).to_be_hidden()


@pytest.mark.parametrize("world", ["russell-norvig", "random-walk-19"])
def test_nothing_spills_over_on_a_projector_or_a_phone(screen, world):
    spills = "(e) => [e.scrollWidth > e.clientWidth, e.scrollHeight > e.clientHeight]"
    screen.choose("world", world)
    screen.click("Edit")
    screen.page.click("button[name=world]")
    for part in "html", "world-editor", "grid-controls", ".groups":
        assert screen.page.locator(part).evaluate(spills) == [False, False], part
    screen.page.set_viewport_size({"width": 390, "height": 800})
    for part in "world-editor", ".groups":
        assert not screen.page.locator(part).evaluate(spills)[0], part
