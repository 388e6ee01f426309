"""axe-core finds nothing serious on any screen, in light or in dark."""

from audits import violations
from playwright.sync_api import expect


def test_no_screen_has_a_serious_violation(screen):
    page, found = screen.page, {}

    def audit(name, part="html"):
        if serious := violations(page, part):
            found[name] = serious

    def audit_dialog(name, opener, sign):
        page.click(opener)
        expect(page.locator(sign).first).to_be_visible()
        audit(name, "dialog[open], :popover-open")
        screen.keys("Escape")

    screen.click("Table", "More settings", "Step")
    page.mouse.click(*screen.place_of(0))
    expect(page.locator("cell-card.pinned")).to_be_visible()
    audit("grid")
    screen.keys("Escape")
    screen.click("More settings", "Table")
    audit_dialog("picker", "button[name=world]", "button[name=catalog]")
    audit_dialog("share", "button[name=share]", "share-sheet [name=copy]:enabled")
    audit_dialog("runs", "button[name=runs]", "run-list li")
    audit_dialog("history", "[popovertarget=history]", "history-menu")
    audit_dialog("keys", "[popovertarget=keys]", "#keys")
    audit_dialog("lessons", "button[name=lessons]", "lesson-menu li")
    screen.click("Edit")
    audit("grid editor", "world-editor")

    screen.choose("world", "max-bias")
    expect(page.locator("transition-table input").first).to_be_visible()
    audit("graph and its editor", "world-editor, .stage, drive-bar")
    screen.click("Done")
    screen.click("Step")
    page.click("button[name=rival]")
    screen.click("Compare")
    audit("side by side", "side-by-side, compare-menu")
    screen.click("Run many seeds…")
    screen.type("seeds", 4)
    expect(page.locator("study-dialog .js-plotly-plot").first).to_be_visible()
    audit("study", "study-dialog")
    screen.keys("Escape")

    screen.offer_file("map.txt", "S . G")
    expect(screen.button("Open")).to_be_enabled()
    audit("import", "import-preview")
    screen.click("Open")
    page.click("side-by-side .caption button:last-child")
    screen.wait_for("drawn.lanes.length === 1")
    for agent, name in ("policy-iteration", "planner"), ("linear-q", "inside"), ("paac", "wall"):
        screen.choose("agent", agent)
        screen.click("Step")
        screen.wait_for("drawn.steps")
        audit(name, ".pictures, update-panel")
    screen.choose("agent", "dqn")
    screen.choose("world", "gym:CartPole-v1")
    audit("simulation", ".stage")
    screen.choose("world", "pretrained:pong")
    screen.wait_for("drawn.png")
    audit("Atari", "main")

    screen.click("Lessons")
    page.get_by_role("button", name="Q-learning by hand").click()
    screen.click("2. The first update")
    expect(page.locator("[name=guess]")).to_be_visible()
    audit("lesson")
    screen.click("7. Let it run", "N", "Present")
    screen.wait_for("drawn.lesson.verdict")
    audit("present")
    assert found == {}
