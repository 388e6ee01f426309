"""Each export, downloaded from the page and read back."""

import csv
import io
import struct
from xml.etree import ElementTree

import pytest

ODD_WORLD = """state,action,next_state,probability,reward
<b>&é,=go,B_1,1,-2
B_1,back,<b>&é,1,0
"""


def download(screen, name):
    if not screen.button(name).is_visible():
        screen.click("Share")
    with screen.page.expect_download() as started:
        screen.click(name)
    return started.value.suggested_filename, started.value.path().read_bytes()


def figure(screen):
    """The SVG's root, and the words in it."""
    root = ElementTree.fromstring(download(screen, "Picture as SVG")[1])
    return root, [text.text for text in root.findall(".//{*}text")]


def test_each_button_saves_its_file(screen):
    screen.open_file("odd world.csv", ODD_WORLD)
    screen.type("alpha", 0.25)
    screen.click("Step")
    screen.wait_for("drawn.steps === 1 && drawn.checks.length > 0")

    root, words = figure(screen)
    assert {"<b>&é", "B_1", "−0.5"} <= set(words)
    name, png = download(screen, "Picture as PNG")
    assert name == "odd-world-picture.png"
    size = tuple(3 * int(root.get(side)) for side in ("width", "height"))
    assert struct.unpack(">II", png[16:24]) == size

    text = download(screen, "Table as CSV")[1].decode("utf-8-sig")
    rows = [["state", "'=go", "back"], ["<b>&é", "-0.5", ""], ["B_1", "", "0.0"]]
    assert list(csv.reader(io.StringIO(text))) == rows
    assert rb"$<$b$>$\&\'{e} & $-0.500$" in download(screen, "Table as LaTeX")[1]
    assert b"1,Q-learning,distance,step," in download(screen, "Curves as CSV")[1]


def test_runs_side_by_side_are_cropped_and_labelled(screen):
    screen.choose("world", "cliff")
    screen.page.click("button[name=rival]")
    screen.wait_for("drawn.lanes.length === 2")
    board = screen.page.evaluate("document.querySelector('world-view').picture.height")
    root, words = figure(screen)
    assert {"Q-learning", "SARSA"} <= set(words)
    assert [len(cells) for cells in root.findall(".//{*}g[@shape-rendering]")] == [48, 48]
    assert float(root.find(".//{*}clipPath/*").get("height")) == pytest.approx(board, abs=12)
    assert root.find(".//{*}image") is None


def test_a_large_grid_is_one_bitmap(screen):
    screen.open_file("large.txt", "\n".join(["S" + "." * 118 + "G", *["." * 120] * 119]))
    screen.wait_for("drawn.world.width === 120")
    assert len(figure(screen)[0].findall(".//{*}image")) == 1


def test_four_graphs_keep_their_words_and_a_phone_the_cliffs_numbers(screen):
    screen.choose("world", "cliff")
    screen.click("Values")
    screen.page.set_viewport_size({"width": 390, "height": 800})
    assert figure(screen)[1].count("0") > 37
    screen.keys("Escape")

    screen.choose("world", "max-bias")
    for lanes, agent in enumerate(["sarsa", "double-q", "expected-sarsa"], 2):
        screen.click("Compare")
        screen.page.select_option("select[name=beside]", agent)
        screen.wait_for(f"drawn.lanes.length === {lanes}")
    assert figure(screen)[1].count("right") == 4
    screen.page.set_viewport_size({"width": 1280, "height": 720})
    screen.wait_for("document.querySelector('world-view').size.width > 400")
    assert figure(screen)[1].count("right") == 4
