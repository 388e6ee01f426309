"""Writes `docs/settings.md` from the settings' declarations."""

from ..agents.atari.methods import ON_ATARI
from ..agents.deep.methods import ON_SIMULATORS
from ..agents.method import Learner, Method, Planner
from ..agents.registry import METHODS
from ..worlds.atari import Atari
from ..worlds.graph import Graph
from ..worlds.grid import Grid
from ..worlds.settings import Setting
from ..worlds.simulated import Simulated
from .setup import all_settings

INTRODUCTION = """\
# Settings

Set them in the page, with `--set NAME=VALUE`, or in a [world file](worlds.md). A world may bring
its own values in place of these defaults.

A name such as `alpha` has several rows where it means something else, or has another default, for
other agents. A simulation is a Gymnasium world with no table of outcomes, such as CartPole.

| Name | Meaning | Range | Default | Belongs to |
| --- | --- | --- | --- | --- |"""

_TABULAR = [method for method in METHODS.values() if type(method) is Learner]
GROUPS = {
    "tabular learners": _TABULAR,
    "tabular learners that choose their actions": [m for m in _TABULAR if m.seeks != "policy"],
    "planners": [method for method in METHODS.values() if isinstance(method, Planner)],
}


def settings_reference() -> str:
    lines = [INTRODUCTION]
    settings = all_settings()
    names = [setting.name for setting in settings]
    for setting in sorted(settings, key=lambda each: names.index(each.name)):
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
    if setting in Atari.settings and setting not in Simulated.settings:
        return "Atari"
    if presets := [method.form for method in ON_ATARI if setting in method.settings]:
        return "`dqn` on Atari" + f", `{presets[0]}`" * (len(presets) == 1)
    if setting in Simulated.settings and setting not in Grid.settings:
        return "simulations"
    users = [method for method in METHODS.values() if setting in method.settings]
    simulated = [method for method in ON_SIMULATORS if setting in method.settings]
    if users or simulated:
        # Some methods take another form on a simulation, which may have other settings.
        other_forms = {method.name for method in ON_SIMULATORS}
        modelled = [method for method in users if method.name in other_forms]
        both = {method.name for method in modelled} & {method.name for method in simulated}
        parts = {
            "": [m for m in users if m not in modelled or m.name in both],
            ", except on a simulation": [m for m in modelled if m.name not in both],
            " on a simulation": [m for m in simulated if m.name not in both],
        }
        return "; ".join(_listed(methods) + where for where, methods in parts.items() if methods)
    of_grids, of_graphs = setting in Grid.settings, setting in Graph.settings
    return "all" if of_grids == of_graphs else "grids" if of_grids else "graphs"


def _listed(methods: list[Method]) -> str:
    """By name, but for any group that is there in full."""
    words = []
    for word, members in GROUPS.items():
        if all(member in methods for member in members):
            words.append(word)
            methods = [method for method in methods if method not in members]
    return ", ".join([*words, *(f"`{method.name}`" for method in methods)])


if __name__ == "__main__":
    print(settings_reference())
