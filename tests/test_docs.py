"""The docs say what the code does."""

import re
import shlex
from pathlib import Path

import pytest
from own_agents import Q_LEARNING, write

from bellmap.runs.reference import settings_reference
from bellmap.server.arguments import parse_arguments
from bellmap.worlds.loading import load_world

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def test_the_settings_reference_is_current():
    assert (ROOT / "docs/settings.md").read_text("utf-8").strip() == settings_reference()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\(([^)#:]+)[#)]", page.read_text("utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_the_example_worlds_load(tmp_path):
    examples = re.findall(r"```toml\n(.*?)```", (ROOT / "docs/worlds.md").read_text("utf-8"), re.S)
    assert examples
    for example in examples:
        (tmp_path / "example.toml").write_text(example, "utf-8")
        assert load_world(tmp_path / "example.toml").table.playable.any()


def example_commands():
    text = "\n".join(page.read_text("utf-8") for page in PAGES).replace("\\\n", " ")
    blocks = re.findall(r"^```\w*\n(.*?)^```", text, re.S | re.M)
    lines = re.findall(r"^bellmap (.*)", "\n".join(blocks), re.M)
    return sorted({line for line in lines if not re.search(r"\[-|WORLD|RUN", line)})


@pytest.mark.parametrize("line", example_commands())
def test_an_example_command_works(line, command, tmp_path, monkeypatch):
    """Briefly. One that needs a user's own file, a cluster or many processes is only parsed."""
    words = shlex.split(re.sub(r"--(seeds|steps|episodes|seconds) \d+", r"--\1 2", line), True)
    assert parse_arguments(words).command == words[0]
    if re.search(
        r"\.(bellmap|csv|xlsx|md)|ledge|train atari|compare.*(dqn|paac)", line.split("--save")[0]
    ):
        return
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("bellmap.server.serving.serve", lambda *_: None)
    write(tmp_path, Q_LEARNING)
    assert command("", *words)[0] == 0
