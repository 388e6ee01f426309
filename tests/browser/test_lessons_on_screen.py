"""Every lesson, played to its end by keyboard alone; and Present."""

import pytest
from harness import running_server
from playwright.sync_api import expect

RISES, FALLS = "It rises", "It falls"
# What each lesson's words take for granted, question by question.
ANSWERS = {
    1: [FALLS, "150", 20, "2"],
    2: ["0", "Q-learning, ε 0.1", "Q-learning, ε 0.1", "Q-learning, explores by ucb"],
    3: [-0.1, -0.5, 1, -0.05, 1.9, "W"],
    4: [-1.75, "−22", "0.5", 0.792],
    5: ["1/2", 0.55, "0,5", "TD(0)", FALLS, "TD(λ), λ 0.8"],
    6: ["−13", "Q-learning", "SARSA", "Q-learning"],
    7: ["W", "W", "E", "on"],
    8: [RISES, "3,000", FALLS, "0"],
    9: ["1,000", "0", "DQN, replay on", RISES],
    10: ["0.6", "Actor-critic"],
    11: [FALLS, RISES],
    12: ["−0.5", "0.9", "PPO"],
}
READY = "!drawn.lesson.busy"
FITS = """[document.documentElement, document.querySelector("lesson-panel .page")].every(
  (it) => it.scrollHeight <= it.clientHeight + 1 && it.scrollWidth <= it.clientWidth + 1)"""
MINE = '# Mine\n## One\nFirst.\n```toml\nworld = "cat"\n```\n## Two\n<b>Second</b>, $x^2$.\n'


def tab_to(screen, control, key="Tab"):
    target = control.element_handle()
    for _ in range(60):
        if target.evaluate("(it) => it === document.activeElement"):
            return
        screen.keys(key)
    raise AssertionError(f"the keyboard never reached {control}")


def answer(screen, words):
    page = screen.page
    if page.evaluate("drawn.lesson.question.choices.length"):
        choice = page.locator(".question").get_by_role("button", name=words, exact=True)
        tab_to(screen, choice, "Shift+Tab")
    else:
        tab_to(screen, page.locator("[name=guess]"), "Shift+Tab")
        page.keyboard.type(str(words))
    screen.keys("Enter")
    screen.wait_for("drawn.lesson.verdict || drawn.lesson.problem", seconds=120)
    assert page.locator(".verdict").text_content().startswith("Right."), words


def test_every_lesson_is_played_to_its_end_by_keyboard(screen):
    page, onward = screen.page, screen.page.locator("button[name=next]")
    tab_to(screen, screen.button("Lessons"))
    for number, answers in ANSWERS.items():
        screen.keys("Enter")  # on Lessons, or on the last step's More lessons
        expect(page.locator("lesson-menu li")).to_have_count(len(ANSWERS))
        tab_to(screen, page.locator("lesson-menu li button").nth(number - 1))
        screen.keys("Enter")
        screen.wait_for(f"drawn.lesson?.filename.startsWith('{number:02}')")
        expect(page.locator("dialog[open]")).to_have_count(0)
        tab_to(screen, onward)
        steps, left = page.evaluate("drawn.lesson.titles.length"), answers.copy()
        assert 5 <= steps <= 9
        for index in range(steps):
            screen.keys(*["Enter"] * bool(index))
            screen.wait_for(f"drawn.lesson.index === {index} && {READY}", seconds=120)
            if page.evaluate("drawn.lesson.asking"):
                answer(screen, left.pop(0))
            words, where = page.locator("lesson-panel .page").inner_text(), (number, index + 1)
            assert page.evaluate("drawn.lesson.problem") == "", where
            assert "…" not in words and "unknown" not in words and page.evaluate(FITS), where
        assert left == []
        expect(onward).to_have_text("More lessons")
    screen.keys("PageUp")  # so that nothing is left training
    screen.click("Leave lesson")


@pytest.fixture
def mine(tmp_path):
    (path := tmp_path / "mine.md").write_text(MINE, "utf-8")
    with running_server(path) as server:
        yield path, server.url


def test_a_lecturer_serves_presents_edits_and_extends_a_lesson(mine, open_tab):
    path, url = mine
    screen = open_tab(url)
    page, text = screen.page, screen.page.locator(".prose.text")
    expect(text).to_have_text("First.")
    expect(screen.field("alpha")).to_be_hidden()

    screen.keys("f", "PageDown")
    expect(text).to_have_text("<b>Second</b>, x2.")
    expect(text.locator("math msup")).to_be_visible()
    expect(page.locator("header")).to_be_hidden()
    screen.click("Step")
    screen.wait_for("drawn.steps === 1")
    page.reload()
    screen.wait_until_ready()
    screen.wait_for("drawn.lesson.index === 1 && drawn.steps === 1")
    screen.keys("Escape")

    screen.click("Lessons", "Copy this screen as a step")
    step = page.get_by_label("The screen as a step")
    expect(step).to_be_visible()
    path.write_text(MINE + "```toml\ndo = 'jump'\n```", "utf-8")
    screen.click("Reload mine.md")
    expect(screen.error).to_contain_text("mine.md, step 2, line 10: unknown cue 'jump'")
    path.write_text(MINE + step.input_value(), "utf-8")
    screen.click("Reload mine.md")
    screen.wait_for("drawn.lesson.titles.length === 3 && drawn.steps === 0 && drawn.earlier")
    screen.keys("PageDown")
    screen.wait_for(f"drawn.lesson.index === 2 && {READY} && drawn.steps === 1")

    screen.click("Leave lesson", "Present")
    expect(page.locator("aside")).to_be_hidden()
    screen.keys("PageDown")
    screen.wait_for("drawn.steps === 2")
    assert page.locator("world-view").bounding_box()["height"] > 350
    screen.click("Stop presenting")
    expect(screen.field("alpha")).to_be_visible()
