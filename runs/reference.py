"""Writes `docs/settings.md` from the settings' declarations."""

from ..agents.planning.plan import PLANNING
from ..agents.registry import METHODS
from ..agents.tabular.exploration import CONTROL
from ..agents.tabular.tables import LEARNING
from ..worlds.graph import Graph
from ..worlds.grid import Grid
from ..worlds.settings import Setting
from .setup import all_settings

INTRODUCTION = """\
# Settings

Set them in the page, with `--set NAME=VALUE`, or in a [world file](worlds.md). A world may bring
its own values in place of these defaults.

| Name | Meaning | Range | Default | Belongs to |
| --- | --- | --- | --- | --- |"""


def settings_reference() -> str:
    lines = [INTRODUCTION]
    for setting in all_settings():
        choice, *words = setting.when or [""]
        condition = f" It applies if `{choice}` is {' or '.join(words)}." if choice else ""
        cells = (
            f"`{setting.name}`",
            setting.help + condition + ("" if setting.live else " Changing it begins a new run."),
            setting.range,
            "" if setting.default is None else str(setting.default).removesuffix(".0"),
            _users(setting),
        )
        lines.append(f"| {' | '.join(cells)} |")
    return "\n".join(lines)


def _users(setting: Setting) -> str:
    users = [method.name for method in METHODS.values() if setting in method.settings]
    for word, members in (
        ("learners", LEARNING[:2]),
        ("learners that choose their actions", CONTROL[len(LEARNING) :]),
        ("planners", PLANNING[:2]),
    ):
        if setting in members:
            return word
    if 0 < len(users) < len(METHODS):
        return ", ".join(f"`{name}`" for name in users)
    of_grids, of_graphs = setting in Grid.settings, setting in Graph.settings
    return "all" if of_grids == of_graphs else "grids" if of_grids else "graphs"


if __name__ == "__main__":
    print(settings_reference())
