"""Worlds that are not grids: graphs, arms and charts."""

import pytest
from harness import running_server
from playwright.sync_api import expect

PLACE_OF_ACTION = """(pair) => {
  const view = document.querySelector("world-view");
  const [[x, y], box] = [view.picture.layout.actions.get(pair).at, view.getBoundingClientRect()];
  return [box.left + x, box.top + y];
}"""
WORDS_DRAWN = """async ([width, height]) => {
  const { pictureOf } = await import("./static/pictures.js");
  const { Pen } = await import("./static/pen.js");
  const [pen, words] = [new Pen(document.createElement("canvas"), width, height), []];
  pen.text = (text) => words.push(text);
  pictureOf(drawn, width, height).draw(pen, { cursor: null, carried: null, progress: null });
  return words;
}"""
COLLISIONS = """async ([width, height]) => {
  const { pictureOf } = await import("./static/pictures.js");
  const { gap } = await import("./static/graph/geometry.js");
  const { states, actions, ends, wires, words } = pictureOf(drawn, width, height).layout;
  const labels = wires.flatMap(({ label }) => label ?? []);
  const boxes = [...states, ...actions.values(), ...ends.values(), ...labels];
  const overlaps = boxes.flatMap((box, n) => boxes.slice(n + 1).filter((b) => gap(box, b) < 0));
  const outside = boxes.filter(({ at: [x, y], width: w, height: h }) =>
    Math.min(x, width - x) < w / 2 || Math.min(y, height - y) < h / 2);
  return { words, overlaps, outside };
}"""
WIDE, BESIDE_A_PANEL, PHONE, THUMBNAIL = (900, 410), (540, 410), (370, 336), (150, 90)


def words_drawn(screen, box=WIDE):
    return screen.page.evaluate(WORDS_DRAWN, box)


def click_action(screen, pair):
    screen.page.mouse.click(*screen.page.evaluate(PLACE_OF_ACTION, pair))


@pytest.fixture
def game_server():
    with running_server("mdp-game") as server:
        yield server


def test_the_mdp_game_is_played_blind_and_then_revealed(open_tab, game_server):
    screen = open_tab(game_server.url)
    click_action(screen, 2)  # one of B's, while the agent is in A
    screen.keys("Escape")
    score = 0
    for step in (1, 2, 3):
        click_action(screen, 0)
        screen.wait_for(f"drawn.steps === {step}")
        reward = screen.page.evaluate("drawn.working.move.reward")
        assert 7 <= reward <= 13
        score += reward
    words = words_drawn(screen)
    assert {f"Score {score} after 3 moves", f"+{reward}"} <= set(words)
    assert not [word for word in words if "±" in word or word == "0.99"]

    screen.click("Hide model")
    screen.wait_for("!drawn.look.blind")
    assert {"0.99", "0.01", "+40 ± 3", "−10 ± 3"} <= set(words_drawn(screen))
    click_action(screen, 1)
    screen.wait_for("drawn.steps === 4 && drawn.working.move.slot === 1")


@pytest.mark.parametrize("world", ["mdp-game", "max-bias", "random-walk", "short-corridor"])
def test_nothing_in_a_graph_collides(screen, world):
    screen.choose("world", world)
    screen.choose("agent", "q-iteration")
    for box in (WIDE, BESIDE_A_PANEL, PHONE):
        found = screen.page.evaluate(COLLISIONS, box)
        assert found == {"words": True, "overlaps": [], "outside": []}, box
    assert words_drawn(screen, THUMBNAIL) == []


def test_a_click_pulls_an_arm(screen):
    screen.choose("world", "bandit")
    canvas = screen.page.locator("world-view canvas")
    box = canvas.bounding_box()
    canvas.click(position={"x": box["width"] - 20, "y": box["height"] / 2})
    screen.wait_for("drawn.steps === 1 && drawn.visits[9] === 1 && !drawn.solving")
    assert "true mean" in words_drawn(screen)
    assert words_drawn(screen, THUMBNAIL) == []
    screen.click("Hide model")
    screen.wait_for("drawn.look.blind")
    assert "true mean" not in words_drawn(screen)


def test_the_gamblers_chart_is_read_by_pointing(screen):
    screen.choose("world", "gambler")
    screen.choose("agent", "value-iteration")
    screen.play_flat_out()
    screen.wait_for("drawn.settled && !drawn.solving")
    assert {"learned V", "exact", "best actions"} <= set(words_drawn(screen))
    assert words_drawn(screen, THUMBNAIL) == []
    screen.page.mouse.move(
        *screen.place_of(screen.page.evaluate("drawn.world.names.indexOf('50')"))
    )
    expect(screen.page.locator("cell-card h2")).to_contain_text("State 50")
    expect(screen.button("Later states")).to_be_hidden()


def test_a_long_chart_has_pages(screen):
    screen.choose("world", "bandit")
    rows = "".join(f"s{n},go,s{(n + 1) % 2200},1,1\n" for n in range(2200))
    screen.open_file("ring.csv", "state,action,next_state,probability,reward\n" + rows)
    for first in (1000, 2000):
        screen.click("Later states")
        screen.wait_for(f"drawn.world.first === {first}")
    expect(screen.page.locator(".pages")).to_contain_text("2,001–2,200 of 2,200")
    expect(screen.button("Later states")).to_be_disabled()
    screen.click("Earlier states")
    screen.wait_for("drawn.world.names[0] === 's1000'")
