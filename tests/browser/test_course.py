"""Planners, and what each kind of learner has to show."""

from playwright.sync_api import expect


def test_a_backup_shows_every_action_outcome_and_number(screen):
    screen.choose("world", "russell-norvig")
    screen.choose("agent", "value-iteration")
    screen.click("Step", "Step", "Step")
    expect(screen.page.locator(".formula .worked")).to_have_text(
        "V(0,2) ← max(0.064, 0.792, 0.064, −0.04) = 0.792"
    )
    expect(screen.page.locator("backup-tree .sum")).to_have_count(12)
    expect(screen.page.locator("backup-tree .best .sum")).to_have_text(
        ["0.8 × (1 + 1 × 0)", "0.1 × (−0.04 + 1 × 0)", "0.1 × (−0.04 + 1 × 0)"]
    )


def test_one_sweep_of_q_gives_the_lectures_table(screen):
    screen.choose("world", "two-by-two")
    screen.choose("agent", "q-iteration")
    screen.click("Sweep", "Table")
    screen.wait_for("drawn.sheet && drawn.episodes === 1")
    assert list(screen.table().values()) == [-5, -1, 10, -5, -5, -5, -10, -1]
    expect(screen.page.locator("[data-curve=return]")).to_contain_text("γᵏ bound")


def test_policy_iteration_steps_by_phase_until_its_policy_stands(screen):
    screen.choose("world", "corners")
    screen.choose("agent", "policy-iteration")
    screen.click("Phase")
    screen.wait_for("Math.round(drawn.field[3]) === -22 && !drawn.moving")
    screen.wait_for_arrows(1, "NESW")
    screen.click("Phase")
    screen.wait_for_arrows(1, "W")
    screen.click("Phase", "Phase")
    expect(screen.story).to_contain_text("The policy stands")


def test_a_settled_planner_plays_on_when_the_world_is_edited(screen):
    screen.choose("world", "russell-norvig")
    screen.choose("agent", "value-iteration")
    screen.play_flat_out()
    screen.wait_for("drawn.settled")
    screen.wait_for_arrows(6, "N")
    screen.type("step_reward", -2)  # life is now so hard that the pit is a way out
    screen.wait_for_arrows(6, "E")


def test_a_painted_policy_is_the_one_evaluated(screen):
    screen.choose("agent", "policy-evaluation")
    screen.page.select_option("select[name=policy]", "painted")
    expect(screen.button("Policy")).to_have_attribute("aria-pressed", "true")
    screen.drag(1, 7)
    screen.drag(7, 6)
    screen.wait_for_arrows(4, "S")
    screen.play_flat_out()
    screen.wait_for("drawn.settled && drawn.field[1] === -10 + 0.5 * (-1 + 0.5 * 10)")
    screen.click("Greedy")
    screen.wait_for("drawn.look.lookahead && !drawn.arrows[4 * 1 + 2]")


def test_monte_carlo_sums_the_return_and_learns_at_the_end(screen):
    screen.choose("agent", "mc-control")
    screen.keys("ArrowLeft", "ArrowDown")
    aside = screen.page.locator(".formula .aside")
    expect(aside).to_contain_text("So far, G = −1 + 0.5×(−1) = −1.5")
    expect(screen.updates()).to_have_count(0)
    screen.keys("ArrowDown")
    expect(aside).to_contain_text("G = −1 + 0.5×(−1) + 0.25×10 = 1")
    expect(screen.updates()).to_have_text("Q(2,W)←0+0.1×(1−0)=0.1")
    expect(screen.page.locator(".sketch")).to_contain_text("whole return")


def test_traces_and_replays_are_shown(screen):
    screen.choose("agent", "td-lambda")
    screen.keys("ArrowLeft", "ArrowDown")
    expect(screen.page.locator(".formula .aside")).to_contain_text("δ = −1, also moves 1 earlier")
    screen.wait_for("String(drawn.glow) === '1,0,102,0,0,255'")
    screen.choose("agent", "dyna-q")
    screen.click("Step")
    expect(screen.page.locator(".formula .aside")).to_contain_text("50 replays")
    expect(screen.updates()).to_have_count(2)


def test_another_way_of_exploring_brings_its_own_setting(screen):
    screen.click("More settings")
    screen.page.select_option("select[name=exploration]", "softmax")
    expect(screen.field("temperature")).to_be_visible()
    expect(screen.field("epsilon")).to_be_hidden()
    screen.keys("ArrowUp")
    screen.wait_for("drawn.arrows[4] === Math.round(255 * Math.exp(-0.5))")


def test_a_large_grid_zooms_and_pans_and_is_sent_in_part(screen):
    rows = ["S" + "." * 199, *["." * 200] * 198, "." * 199 + "G"]
    screen.open_file("field.toml", 'map = """\n{}\n"""'.format("\n".join(rows)))
    screen.wait_for("drawn.world.states === 40000 && drawn.look.span")
    screen.click(*["Zoom in"] * 5)
    screen.wait_for("drawn.arrows && drawn.kinds.length < 10000")
    middle = 100 * 200 + 100
    before = screen.place_of(middle)
    screen.drag(middle, middle + 2)
    assert screen.place_of(middle)[0] > before[0] + 100
    screen.page.mouse.click(*screen.place_of(middle))
    expect(screen.page.locator("cell-card h2")).to_contain_text("Cell 100,100")
