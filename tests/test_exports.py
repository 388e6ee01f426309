"""The table and the curves, read back as a spreadsheet or LaTeX would read them."""

import csv
import io
import math

import pytest
from builders import drive, entry, graph, grid
from sessions import Screen

from bellmap.runs.exports import curves_csv, curves_of, table_csv, table_latex
from bellmap.runs.latex import tabular
from bellmap.worlds.catalog import catalog_world


def read(text):
    return list(csv.reader(io.StringIO(text, newline="")))


def table(screen):
    return read(table_csv(screen.session.current.shown()))


def curves(screen):
    headings, *rows = read(curves_csv(curves_of(screen.session)))
    assert headings == ["run", "label", "curve", "axis", "x", "y"]
    found = {}
    for run, label, name, axis, x, y in rows:
        found.setdefault((int(run), label, name, axis), []).append((int(x), float(y or "nan")))
    return found


def test_q_is_written_to_the_last_bit():
    screen = Screen(catalog_world("cliff"), alpha=1 / 3)
    screen.do("episode")
    (_, *actions), *rows = table(screen)
    assert actions == ["N", "E", "S", "W"]
    assert len(rows) == 37  # neither the cliff nor the goal
    assert any(len(cell) > 15 for row in rows for cell in row)
    for state, *cells in rows:
        assert [float(cell) for cell in cells] == [entry(screen.run, state, a) for a in actions]


def test_a_method_without_q_gives_v():
    screen = Screen(catalog_world("corners"), "value-iteration")
    screen.do("episode")
    assert table(screen)[:2] == [["state", "V"], ["0,1", "-1.0"]]


def test_many_actions_take_a_row_each():
    headings, *rows = table(Screen(catalog_world("gambler")))
    assert headings == ["state", "action", "Q"]
    assert ["50", "50", "0.0"] in rows
    assert len([row for row in rows if row[0] == "2"]) <= 3


def test_names_stay_text_and_numbers_stay_numbers():
    world = graph(
        ("=1+1", "@go", "-3", 1, -2),
        ("-3", '+a,"b"', "-x", 1, 0),
        ("-x", "@go", "=1+1", 1, 0),
    )
    screen = Screen(world, alpha=0.5)
    drive(screen.run, ["@go"])
    assert table(screen) == [
        ["state", "'@go", '\'+a,"b"'],
        ["'=1+1", "-1.0", ""],
        ["-3", "", "0.0"],
        ["'-x", "0.0", ""],
    ]


def test_a_hidden_result_stays_out_of_the_table():
    screen = Screen(catalog_world("cliff"))
    before = table(screen)
    screen.do("look", hide_results=True)
    screen.do("step")
    assert table(screen) == before
    screen.do("reveal")
    assert table(screen) != before


def test_every_lane_has_its_curves():
    screen = Screen(catalog_world("cliff"))
    screen.do("compare", agents=["sarsa"], keep=True)
    screen.solve()
    for _ in range(3):
        screen.do("episode")
    found = curves(screen)
    for number, lane in enumerate(screen.session.lanes, 1):
        returns = found.get((number, lane.run.setup.method.title, "return", "episode"), [])
        assert returns == list(enumerate(lane.run.returns(), 1))
    assert {run for run, *_ in found} == {1, 2}
    assert found[1, "Q-learning", "optimal_value", "step"] == [(0, pytest.approx(-13))]


@pytest.mark.parametrize(
    ("world", "agent", "curve", "x"),
    [
        ("corners", "value-iteration", ("largest_change", "sweep"), 1),
        ("teleport", "q-learning", ("reward_per_step", "step"), 100),
    ],
)
def test_a_curve_is_named_for_what_it_measures(world, agent, curve, x):
    screen = Screen(catalog_world(world), agent)
    screen.do("episode")
    assert {key[2:]: points[0][0] for key, points in curves(screen).items()}[curve] == x


def test_a_hidden_model_keeps_the_exact_answer_out_of_the_curves():
    screen = Screen(catalog_world("mdp-game"))
    screen.solve()
    for blind in True, False:
        screen.do("look", blind=blind)
        assert any("optimal_value" in key for key in curves(screen)) != blind


def test_latex_escapes_names_and_rounds_numbers():
    rows = [("[a]_$&\\", -1 / 3, None), ("é α\n猫", -1e-9, -math.inf), ("%--", 2.5e9, 12.0)]
    assert tabular(["state", "<", "#"], rows).splitlines()[1:] == [
        r"\begin{tabular}{lrr}",
        r"\toprule",
        r"state & $<$ & \# \\",
        r"\midrule",
        r"{[}a]\_\$\&\textbackslash{} & $-0.333$ &  \\",
        r"\'{e} $\alpha$ {[U+732B]} & $0.000$ & $-\infty$ \\",
        r"\%{-}{-} & $2.500 \times 10^{9}$ & $12.000$ \\",
        r"\bottomrule",
        r"\end{tabular}",
    ]


def test_a_long_table_may_break_across_pages():
    text = table_latex(Screen(grid("S" + " ." * 50 + " G")).session.current.shown())
    assert r"\begin{longtable}{lrrrr}" in text
    assert text.count(r"\\") == 52


@pytest.mark.parametrize("file", ["table.csv", "table.tex", "curves.csv"])
def test_only_a_tab_can_fetch_its_files(open_tab, file):
    tab = open_tab()
    assert tab.request("GET", f"export/{file}").status_code == 200
    assert tab.request("GET", f"export/{file}", session="another").status_code == 400
