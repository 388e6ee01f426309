"""Reading a lesson: what it may hold, and what is said about a mistake."""

import json
import re
from pathlib import Path

import pytest
from sittings import Sitting, lesson_of, text_of

from bellmap.runs.lessons.directions import CONTROLS
from bellmap.runs.lessons.formulas import TAGS
from bellmap.runs.lessons.lesson_file import read_lesson
from bellmap.server.page import render_page
from bellmap.worlds.errors import InputError

CAT = 'world = "cat"\n'
ASK = CAT + '[ask]\nprompt = "Well?"\n'
MANUAL = (Path(__file__).parent.parent / "docs/lessons.md").read_text("utf-8")


def elements(prose):
    for node in prose:
        if not isinstance(node, str):
            yield node
            yield from elements(node.children)


# A step's words are on line 5, and its TOML begins on line 8.
@pytest.mark.parametrize(
    ("step", "line", "cause"),
    [
        ('world = "cta"', 8, "did you mean 'cat'"),
        ('world = "/etc/hosts"', 8, "unknown world"),
        (CAT + 'agnet = "sarsa"', 9, "did you mean 'agent'"),
        (CAT + 'agent = "sarsaa"', 9, "did you mean 'sarsa'"),
        (CAT + "set = { alpha = 2 }", 9, "alpha must be a number from 0 to 1"),
        (CAT + 'do = [\n"move W",\n"move Q"]', 11, "unknown action 'Q'"),
        (CAT + 'do = "place 7"', 9, "ends the episode"),
        (CAT + 'do = "steps many"', 9, "whole number"),
        (CAT + 'do = "settle"', 9, "only a planner settles"),
        (CAT + 'do = "paint wall"', 9, "should look like"),
        (CAT + 'do = "set seed=3"', 9, "begins a new run"),
        (CAT + 'show = ["alhpa"]', 9, "did you mean 'alpha'"),
        (CAT + 'look = { layer = "v" }', 9, "layer must be values, q, visits or error"),
        (CAT + "agent = []", 9, "from 1 to 4 agents"),
        (ASK + "answer = 4", 11, "what to read off the run"),
        (CAT + "alpha = 0.5", 9, "goes in set"),
        (("So $\\alpha = {{alpha}}$.", CAT), 5, "beside the formula"),
        (ASK + 'answer = "Q(2)"', 11, "(STATE,ACTION)"),
        (ASK + 'answer = "highest score"', 11, "there is only one"),
        (ASK + 'answer = "V(2) of 2"', 11, "names agent 2"),
        (ASK + 'answer = "V(2)"\nshow = []', 12, "belongs above"),
        (("It is {{V(12)}}.", CAT), 5, "no cell '12'"),
        (("It is {{chance(2,W)}}.", CAT), 5, "has no chance"),
        (("So $\\gama$.", CAT), 5, "unknown command \\gama"),
        (("So $x^$.", CAT), 5, "cannot read the formula"),
        (("![a cat](https://example.org/cat.png)", CAT), 5, "no images"),
    ],
)
def test_a_mistake_is_named_with_its_step_and_line(step, line, cause):
    with pytest.raises(InputError) as refusal:
        lesson_of(step)
    assert str(refusal.value).startswith(f"mine.md, step 1, line {line}: ")
    assert cause in str(refusal.value) and "\n" not in str(refusal.value)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"# Only a title", "each under a ## heading"),
        (b"## One\n\nWords.", "step 1: the first step needs a toml block with a world"),
        (b"```toml\nworld = 'cat'\n```\n## One", "line 1: put this block under a ## heading"),
        (b"## One\n```toml\nworld = cat\n```", "step 1 is not valid TOML: .* line 3"),
        (b"## One\n```toml\n```\n```toml\n```", "line 4: a step has only one toml block"),
        (b"## One\n\ncaf\xe9", "line 3: not UTF-8"),
        (b"## One\n" * 61, "from 1 to 60 steps"),
        (b"## One\n" + b"word " * 1300, "at most 6,000 characters"),
        (b" " * 200_001, "limit of 200 kB"),
    ],
    ids=range(9),
)
def test_a_file_that_is_no_lesson_is_refused(content, cause):
    with pytest.raises(InputError, match=cause):
        read_lesson(content, "mine.md")


def test_serve_names_a_mistake_in_one_line(refusal, tmp_path):
    (path := tmp_path / "Mine.MD").write_text("## One\n```toml\nworld = 'cta'\n```")
    assert "Mine.MD, step 1, line 3: unknown world" in refusal("serve", path)
    assert "cannot read" in refusal("serve", tmp_path / "missing.md")


def test_a_byte_order_mark_windows_lines_and_capitals_change_nothing():
    text = '# T\n## One\nIt is {{q(2,w)}}.\n```TOML\nWorld = "Cat"\nAgent = "Q-Learning"\n'
    text += 'Set = { Alpha = 0.5 }\nDo = "Move w"\nShow = "Step"\nLook = { Layer = "Values" }\n```'
    sitting = Sitting(read_lesson(text.replace("\n", "\r\n").encode("utf-8-sig"), "t.md"))
    assert text_of(sitting.lesson.text) == "It is −0.5."
    assert (sitting.lesson.lesson.title, sitting.lesson.step.controls) == ("T", ("step",))


def test_front_matter_and_comments_are_left_out():
    text = "---\nauthor: me\n---\n# T\n## S\nA<!-- b\n## c -->\n```toml\nworld = 'cat'\n```"
    [step] = read_lesson(text.encode(), "mine.md").steps
    assert [node.children for node in step.passage.prose] == [["A"]]


def test_markup_stays_text_also_inside_a_formula():
    words = (
        "<script>alert(1)</script> <img src=x onerror=alert(1)> [a](javascript:alert(1))"
        " [b](data:text/html,x) [c](//example.org) [d](https://example.org)"
        r" $\text{<img src=x>}$ $\href{javascript:alert(1)}{x}$ $\style{background:url(x)}{x}$"
    )
    prose = lesson_of((words, CAT)).steps[0].passage.prose
    assert {node.tag for node in elements(prose)} <= {"p", "a", *TAGS}
    assert [node.attributes["href"] for node in elements(prose) if node.tag == "a"] == [
        "https://example.org"
    ]
    assert not re.search("script:|url|src", json.dumps([n.attributes for n in elements(prose)]))
    assert "<script>alert(1)</script>" in text_of(prose)


def test_formulas_become_mathml_and_prices_do_not():
    prose = lesson_of((r"It costs $5 or $6, and $\frac{1}{\gamma}$.", CAT)).steps[0].passage.prose
    [fraction] = [node for node in elements(prose) if node.tag == "mfrac"]
    assert text_of([fraction]) == "1γ" and "$5 or $6" in text_of(prose)


def test_the_page_and_the_manual_have_every_control_that_a_step_can_name():
    assert set(re.findall(r'data-part="(\w+)"', render_page())) == set(CONTROLS)
    assert [name for name in CONTROLS if f"`{name}`" not in MANUAL] == []


def test_the_manuals_example_plays():
    [example] = re.findall(r"````markdown\n(.*?)````", MANUAL, re.S)
    sitting = Sitting(read_lesson(example.encode(), "example.md"))
    assert sitting.at(1, revealed=True).lesson.truth.answers == (-0.1,)
    assert sitting.at(2, revealed=True).lesson.truth.answers == ("SARSA",)
