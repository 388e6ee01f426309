"""Studies in the page, and the page that `compare --plot` writes."""

import csv

from playwright.sync_api import expect


def open_study(screen):
    screen.page.locator("button[name=study]").dispatch_event("click")
    dialog = screen.page.locator("study-dialog")
    expect(dialog.locator(".intro b")).to_have_text("Q-learning")
    return dialog


def test_a_sweep_is_drawn_and_downloaded(screen):
    dialog = open_study(screen)
    dialog.get_by_label("Seeds", exact=True).fill("20")
    dialog.get_by_label("Each for").fill("30")
    dialog.get_by_label("Sweep").select_option("epsilon")
    dialog.get_by_label("Values").fill("0.1, 7")
    dialog.get_by_role("button", name="Run").click()
    expect(dialog.get_by_role("alert")).to_contain_text("epsilon must be")

    dialog.get_by_label("Values").fill("0.1, 0.5")
    dialog.get_by_role("button", name="Run").click()
    expect(dialog.locator(".standing")).to_have_text("20 seeds")
    expect(dialog.locator(".js-plotly-plot")).to_have_count(2)
    expect(dialog.locator("figcaption").last).to_contain_text("Parameter study")
    with screen.page.expect_download() as download:
        dialog.get_by_role("button", name="Download CSV").click()
    heading, *rows = csv.reader(download.value.path().read_text("utf-8-sig").splitlines())
    assert heading == ["variant", "seeds", "episodes", "mean", "low", "high"]
    assert (len(rows), rows[-1][:3]) == (60, ["Q-learning, ε 0.5", "20", "30"])


def test_curves_come_in_until_cancel_or_closing(screen):
    dialog = open_study(screen)
    dialog.get_by_label("Seeds", exact=True).fill("1000000")
    for button in "Cancel", "Close":
        dialog.get_by_role("button", name="Run").click()
        expect(dialog.locator(".standing")).to_contain_text("of 1,000,000 seeds")
        expect(dialog.locator(".js-plotly-plot")).to_be_visible()
        with screen.page.expect_response(lambda reply: reply.request.method == "DELETE"):
            dialog.get_by_role("button", name=button).click()
        expect(dialog.locator(".standing")).to_contain_text("Cancelled after")


def test_a_plot_needs_nothing_else_and_keeps_names_as_text(browser, command, tmp_path):
    name = "</script><b>x</b>"
    (tmp_path / "w.toml").write_text(
        f'name = "{name}"\ntransitions = [["{name}", "a", "END", 1, 0]]'
    )
    words = tmp_path / "w.toml", "--vary", f"reward.{name}.a=1,2", "--plot", tmp_path / "p.html"
    assert command("compare --agent sarsa --seeds 2 --steps 5", *words)[0] == 0
    assert sorted(path.name for path in tmp_path.iterdir()) == ["p.html", "w.toml"]
    with browser.new_context(offline=True) as context:
        page = context.new_page()
        page.goto((tmp_path / "p.html").as_uri())
        expect(page.locator("h1")).to_contain_text(name)
        expect(page.locator("li").first).to_contain_text(name)
        expect(page.locator(".xtitle").last).to_have_text(f"reward.{name}.a")
