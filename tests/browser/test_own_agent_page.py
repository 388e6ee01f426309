"""A student edits an agent while the page is open."""

import os
from contextlib import suppress

import psutil
from audits import violations
from harness import running_server
from own_agents import Q_LEARNING, UPDATE, changed, write
from playwright.sync_api import expect

CHOOSE_SECOND_LANE = """async () =>
  (await import("./static/link.js")).send({ type: "choose-lane", lane: 1 })"""


def test_an_agent_is_driven_broken_and_mended(open_tab, tmp_path):
    path, env = write(tmp_path, Q_LEARNING), {**os.environ, "BELLMAP_PATIENCE": "0.4"}
    with running_server("cat", "--agent", path, env=env) as server:
        screen = open_tab(server.url)
        notice = screen.page.locator(".own-notice")
        expect(screen.page.locator("select[name=agent]")).to_have_value("my_agent.py")
        screen.keys("ArrowLeft")
        expect(screen.updates()).to_have_text("Q(2,W)←0+(−0.1)=−0.1")
        screen.click("Step", "Step", "Back")
        expect(screen.steps).to_have_text("2")

        write(tmp_path, changed(Q_LEARNING, "class Agent:", "class Agent"))
        expect(notice).to_contain_text("my_agent.py, line 4: SyntaxError")
        screen.click("Step")
        expect(screen.steps).to_have_text("3")

        write(tmp_path, changed(Q_LEARNING, UPDATE, f"{UPDATE}        while terminated: pass\n"))
        expect(screen.steps).to_have_text("0")
        screen.click("Episode")
        expect(notice.locator("code")).to_have_text("while terminated: pass")
        expect(notice).to_contain_text(f"At step {screen.step_count() + 1}, in learn(")
        assert violations(screen.page, ".own-notice, update-panel") == []

        screen.click("Earlier run")
        expect(notice).to_contain_text("an earlier version")
        screen.click("Step")
        expect(screen.steps).to_have_text("4")

        write(tmp_path, changed(Q_LEARNING, "self.gamma", "self.gama"))
        expect(screen.steps).to_have_text("0")
        screen.click("Compare")
        screen.page.select_option("select[name=beside]", "q-learning")
        screen.wait_for("drawn.lanes.length === 2")
        screen.page.evaluate(CHOOSE_SECOND_LANE)
        screen.wait_for("drawn.lanes[1].chosen")
        screen.click("Episode")
        expect(notice).to_contain_text("no attribute 'gama'")
        screen.wait_for("!drawn.moving && drawn.lanes.every((lane) => lane.steps === 0)")
        workers = psutil.Process(server.process.pid).children()
    screen.page.close()
    alive = workers
    for _ in range(20):
        _, alive = psutil.wait_procs(alive, 0.2)
        with suppress(psutil.NoSuchProcess):
            alive = [each for each in alive if each.status() != psutil.STATUS_ZOMBIE]
    assert workers and not alive
