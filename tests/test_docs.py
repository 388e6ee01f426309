"""The docs say what the code does."""

import re
from pathlib import Path

import pytest

from bellmap.runs.reference import settings_reference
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
