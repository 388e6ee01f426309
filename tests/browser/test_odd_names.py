"""Markup, formulas and odd characters in every name that a user can give. They must stay text."""

import csv
import io
import json
import re
from xml.etree import ElementTree

from harness import running_server
from own_agents import Q_LEARNING, write
from playwright.sync_api import expect

from bellmap.worlds.formats.importing import import_world

MARKUP = "<img src=x onerror=x()>"
SIGNS = r"\input{x}$&%#_"
QUOTES = "\"'`,;"
HEBREW = "שלום"
EVERYTHING = f"={MARKUP} {SIGNS} {QUOTES} {HEBREW} 🐈"
STATES = [MARKUP, "=1+1", SIGNS, HEBREW, "__proto__"]
ACTIONS = ["@A1", f"{QUOTES}🐈"]
ROWS = [
    [state, action, ahead, 1, -1]
    for state, ahead in zip(STATES, [*STATES[1:], "END"], strict=True)
    for action in ACTIONS
]


def toml(**values):
    return "\n".join(f"{k} = {json.dumps(v, ensure_ascii=False)}" for k, v in values.items())


WORLD = toml(name=EVERYTHING.replace(" 🐈", "\n🐈"), teaches=EVERYTHING, transitions=ROWS)
LEFT_TO_RIGHT = """(line, words) => {
  const walker = document.createTreeWalker(line, NodeFilter.SHOW_TEXT);
  const places = new Map();
  while (walker.nextNode())
    for (const word of words) {
      const [at, range] = [walker.currentNode.data.indexOf(word), new Range()];
      if (at < 0) continue;
      range.setStart(walker.currentNode, at);
      range.setEnd(walker.currentNode, at + word.length);
      places.set(word, range.getBoundingClientRect().left);
    }
  return [...places.keys()].sort((a, b) => places.get(a) - places.get(b));
}"""


def assert_harmless(screen):
    """No name has become an element, or pushed anything off the page, on a projector or a phone."""
    page = screen.page
    assert page.locator("[onerror], [src=x]").count() == 0
    for width in 390, 1280:
        page.set_viewport_size({"width": width, "height": 720})
        assert page.evaluate("document.documentElement.scrollWidth") == width


def download(screen, button):
    with screen.page.expect_download() as started:
        screen.click(button)
    assert re.fullmatch(r"[\w-]+\.\w+", started.value.suggested_filename)
    return started.value.path().read_bytes().decode("utf-8-sig")


def test_a_world_its_states_and_actions_in_the_page(screen):
    page = screen.page
    screen.open_file("odd.toml", WORLD)
    for part in "button[name=world]", ".teaches":
        expect(page.locator(part)).to_have_text(EVERYTHING)
    expect(page.locator("drive-bar button")).to_have_text(ACTIONS)
    page.mouse.click(*screen.place_of(0))
    expect(page.locator("cell-card h2")).to_contain_text(MARKUP)
    page.get_by_label(f"Reward for {ACTIONS[0]}").fill("2")
    screen.keys("Enter", "Escape", "1")
    expect(screen.story).to_contain_text(MARKUP)
    expect(page.locator("[data-curve=return] .plot")).to_contain_text(MARKUP)
    screen.click("Table")
    expect(page.locator("q-table tbody th")).to_have_text(STATES)
    assert screen.table() == {(MARKUP, ACTIONS[0]): 2 * float(screen.field("alpha").input_value())}
    assert_harmless(screen)

    screen.click("Edit")
    expect(page.get_by_label("Row 1 state")).to_have_value(MARKUP)
    page.click("world-editor [name=done]")
    screen.choose("agent", "value-iteration")
    screen.click("Step")
    expect(page.locator("backup-tree h2")).to_contain_text(MARKUP)
    assert_harmless(screen)


def test_names_that_run_right_to_left_keep_their_places(screen):
    state, action = HEBREW, "ימינה"
    screen.open_file("x.toml", toml(transitions=[[state, action, "END", 1, 7]]))
    screen.click("Step")
    entry = screen.updates().locator(".entry")
    expect(entry).to_contain_text(action)
    assert entry.evaluate(LEFT_TO_RIGHT, [state, action]) == [state, action]


def test_exports(screen):
    screen.open_file("odd.toml", WORLD)
    screen.click("Share")
    picture = ElementTree.fromstring(download(screen, "Picture as SVG"))
    assert picture.find("{*}title").text == EVERYTHING
    assert {"=1+1", HEBREW, *ACTIONS} <= {text.text for text in picture.findall(".//{*}text")}
    assert picture.find(".//{*}img") is None

    headings, *rows = csv.reader(io.StringIO(download(screen, "Table as CSV")))
    assert headings == ["state", "'@A1", ACTIONS[1]]
    assert [row[0] for row in rows] == [MARKUP, "'=1+1", *STATES[2:]]

    latex = download(screen, "Table as LaTeX")
    assert latex.isascii()
    assert r"\textbackslash{}input\{x\}\$\&\%\#\_ &" in latex
    assert {line.count(" & ") for line in latex.splitlines() if line.endswith(r"\\")} == {2}

    screen.keys("Escape")
    screen.click("Edit")
    with screen.page.expect_download() as started:
        screen.page.click("world-editor [name=download]")
    world, _ = import_world(started.value.path().read_bytes(), "odd.toml")
    assert (world.name, [list(row[:5]) for row in world.named_rows()]) == (EVERYTHING, ROWS)


def test_a_run_and_its_branch(screen):
    page = screen.page
    screen.open_file("odd.toml", WORLD)
    screen.click("Step", "Step", "Back")
    screen.type("alpha", 0.3)
    expect(page.locator("[name=earlier]")).to_have_attribute("title", re.compile(MARKUP[:8]))
    screen.click("Runs")
    name = page.locator("run-list [aria-current=true]").get_by_label("Name", exact=True)
    with page.expect_response("**/name?*"):
        name.fill(EVERYTHING)
        screen.keys("Enter")
    screen.keys("Escape")
    with page.expect_response("**/runs?*"):
        screen.click("Runs")
    expect(name).to_have_value(EVERYTHING)
    expect(page.locator("run-list [aria-current=true] .what")).to_contain_text(EVERYTHING)
    assert_harmless(screen)


def test_a_lesson_copied_from_the_screen(screen):
    page = screen.page
    screen.open_file("odd.toml", WORLD)
    screen.keys("2", "1")
    screen.wait_for("drawn.steps === 2")
    screen.click("Lessons", "Copy this screen as a step")
    expect(page.locator("lesson-menu textarea")).to_have_value(re.compile("A new step"))
    step, _, _ = page.locator("lesson-menu textarea").input_value().rstrip().rpartition("\n")
    fence = "~~~~~~" if "~~~~~~" in step else "```"
    ask = toml(prompt=EVERYTHING, answer=f"best({HEBREW})")
    text = f"# {EVERYTHING}\n{step.replace('A new step', EVERYTHING)}\n[ask]\n{ask}\n{fence}\n"
    file = {"name": "odd.md", "mimeType": "text/plain", "buffer": text.encode()}
    page.set_input_files("lesson-menu [type=file]", file)
    for part in ".place :first-child", "#step-title", "#prompt":
        expect(page.locator(f"lesson-panel {part}")).to_have_text(EVERYTHING)
    expect(page.locator(".question .choices button")).to_have_text(ACTIONS)
    screen.wait_for("drawn.lesson && drawn.steps === 2")
    assert_harmless(screen)


def test_an_own_agent_and_a_student(open_tab, tmp_path):
    agent = write(tmp_path, Q_LEARNING, f"{EVERYTHING}.py")
    with running_server("cat", "--agent", agent, "--class", "--host", "127.0.0.1") as server:
        teacher, student = open_tab(server.url), open_tab(server.url.partition("teacher/")[0])
        expect(teacher.page.locator("select[name=agent]")).to_have_value(agent.name)
        teacher.click("Compare")
        teacher.page.select_option("select[name=beside]", "sarsa")
        teacher.wait_for("drawn.lanes.length === 2 && !drawn.compiling")
        teacher.click("Episode")
        teacher.wait_for("drawn.episodes > 0 && drawn.checks.length > 0")
        expect(student.page.locator("side-by-side .caption").first).to_contain_text(agent.name)
        assert_harmless(student)
        teacher.click("Share")
        picture = ElementTree.fromstring(download(teacher, "Picture as SVG"))
        assert agent.name in {text.text for text in picture.findall(".//{*}text")}
        _, *points = csv.reader(io.StringIO(download(teacher, "Curves as CSV")))
        assert {label for _, label, *_ in points} == {f"'{agent.name}", "SARSA"}
        teacher.keys("Escape")
        assert_harmless(teacher)

        teacher.choose("agent", "q-learning")
        student.click("Take a copy", "Offer…")
        student.page.fill("[name=note]", EVERYTHING)
        student.click("Offer it")
        teacher.click("1 offer")
        expect(teacher.page.locator("#offers b")).to_have_text(EVERYTHING)
        assert_harmless(teacher)
