"""Renders the page. Its menus and controls come from the catalog and the settings."""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader

from ..agents.registry import METHODS
from ..runs.playback import SPEEDS
from ..runs.setup import all_settings
from ..worlds.catalog import CATALOG, catalog_world
from ..worlds.grid import CELL_REWARD


def render_page() -> str:
    folder = Path(__file__).parent.parent / "templates"
    templates = Environment(loader=FileSystemLoader(folder), autoescape=True, trim_blocks=True)
    return templates.get_template("index.html").render(
        worlds={name: catalog_world(name) for name in CATALOG},
        methods=METHODS.values(),
        settings=[setting for setting in all_settings() if "." not in setting.name],
        cell_reward=CELL_REWARD,
        speeds=SPEEDS,
    )
