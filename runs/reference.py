"""Writes `docs/settings.md` from the settings' declarations."""

from ..agents.registry import METHODS
from .setup import all_settings

INTRODUCTION = """\
# Settings

Set them in the page, with `--set NAME=VALUE`, or in a [world file](worlds.md). A world may bring
its own values in place of these defaults.

| Name | Meaning | Range | Default | Agents |
| --- | --- | --- | --- | --- |"""


def settings_reference() -> str:
    lines = [INTRODUCTION]
    for setting in all_settings():
        users = [f"`{method.name}`" for method in METHODS.values() if setting in method.settings]
        cells = (
            f"`{setting.name}`",
            setting.help + ("" if setting.live else " Changing it begins a new run."),
            setting.range,
            "" if setting.default is None else f"{setting.default:g}",
            ", ".join(users) if 0 < len(users) < len(METHODS) else "all",
        )
        lines.append(f"| {' | '.join(cells)} |")
    return "\n".join(lines)


if __name__ == "__main__":
    print(settings_reference())
