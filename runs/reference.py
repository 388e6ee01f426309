"""Writes `docs/settings.md` from the settings' declarations."""

import sys
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from ..agents.method import Learner, Method, Parallel, Planner
from ..agents.parallel.methods import WORKERS
from ..agents.registry import METHODS, OTHER_FORMS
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

A name such as `alpha` has several rows where it means something else for other agents. A simulation
is a Gymnasium world with no table of outcomes, such as CartPole.

| Name | Meaning | Range | Default | Belongs to |
| --- | --- | --- | --- | --- |"""

BY_AGENT = """
## Defaults by agent

"1 → 0.1 over 500 steps" is a schedule, which falls by the same factor at each step and then stays
level. Made constant with no value given, such a setting takes its default from the table above, or
the one in brackets, or else the schedule's first value.

| Agent | Defaults |
| --- | --- |"""

FORMS = [*METHODS.values(), *OTHER_FORMS]
PLACES = {"": "a table", "simulated": "a simulation", "atari": "Atari"}
_TABULAR = [m for m in METHODS.values() if type(m) is Learner]
_PARALLEL = [m for m in METHODS.values() if isinstance(m, Parallel)]
GROUPS = {
    "tabular learners": _TABULAR,
    "tabular learners that choose their actions": [m for m in _TABULAR if m.seeks != "policy"],
    "planners": [m for m in METHODS.values() if isinstance(m, Planner)],
    "parallel learners": _PARALLEL,
}


def settings_reference() -> str:
    rows: dict[str, list[Setting]] = defaultdict(list)
    names = [setting.name for setting in all_settings()]
    for setting in sorted(all_settings(), key=lambda each: names.index(each.name)):
        rows[f"`{setting.name}` | {_meaning(setting)} | {setting.range}"].append(setting)

    lines, varying = [INTRODUCTION], set[Setting]()
    for cells, alike in rows.items():
        default, *others = set(map(_default, alike))
        if others:
            default = "[by agent](#defaults-by-agent)"
            varying.update(alike)
        lines.append(f"| {cells} | {default} | {_users(alike)} |")

    sharing: dict[str, list[Method]] = defaultdict(list)
    for method in sorted(FORMS, key=lambda each: [*METHODS].index(each.name)):
        if defaults := "; ".join(_own_defaults(method, varying)):
            sharing[defaults].append(method)
    lines += [BY_AGENT, *(f"| {_listed(forms)} | {own} |" for own, forms in sharing.items())]
    return "\n".join(lines)


def _meaning(setting: Setting) -> str:
    if (name := setting.name).endswith("_schedule"):  # each one's own help has its numbers
        falls = f"Whether `{name.removesuffix('_schedule')}` falls as the steps go by."
        setting = replace(setting, help=f"{falls} Giving it a value makes it constant.")
    choice, *words = setting.when or [""]
    condition = f" It applies if `{choice}` is {' or '.join(words)}." if choice else ""
    return setting.help + condition + ("" if setting.live else " Changing it begins a new run.")


def _default(setting: Setting) -> str:
    if setting.name == WORKERS.name:
        return "the cores"
    if setting.name == "preset":  # each recipe is declared with itself as the default
        return setting.choices[0]
    if setting.name.endswith("_schedule"):
        return "falling, if it has a [schedule](#defaults-by-agent)"
    return "" if setting.default is None else str(setting.default).removesuffix(".0")


def _own_defaults(method: Method, varying: set[Setting]) -> Iterator[str]:
    for setting in method.settings:
        start, end, steps = method.schedules.get(setting.name, (0, 0, 0))
        if end < start:
            apart = setting in varying and setting.default != start
            falls = f"`{setting.name}` {start:g} → {end:g} over {steps:,} steps"
            yield falls + f" ({_default(setting)})" * apart
        elif setting in varying:
            yield f"`{setting.name}` {_default(setting)}"


def _users(alike: list[Setting]) -> str:
    if forms := [method for method in FORMS if set(alike) & set(method.settings)]:
        return _listed(forms)
    setting = alike[0]
    if setting in Atari.settings and setting not in Simulated.settings:
        return "Atari"
    if setting in Simulated.settings and setting not in Grid.settings:
        return "simulations"
    of_grids, of_graphs = setting in Grid.settings, setting in Graph.settings
    return "all" if of_grids == of_graphs else "grids" if of_grids else "graphs"


def _listed(forms: list[Method]) -> str:
    """By name, but for any group that is there in full; and where, unless it is everywhere."""
    by_place: dict[str, list[str]] = defaultdict(list)
    for name in dict.fromkeys(method.name for method in forms):
        by_place[_where(name, {m.form for m in forms if m.name == name})].append(name)
    return "; ".join(_grouped(names) + where for where, names in by_place.items())


def _where(name: str, forms: set[str]) -> str:
    """A form is a place, and perhaps a preset."""
    others = {method.form for method in FORMS if method.name == name} - forms
    if not others:
        return ""
    places, presets = zip(*(form.partition(" ")[::2] for form in forms), strict=True)
    where = " on " + " or ".join(word for place, word in PLACES.items() if place in places)
    if not any(form.partition(" ")[0] in places for form in others):
        return where
    return f"{where}, " + " or ".join(sorted({f"`{preset or 'fast'}`" for preset in presets}))


def _grouped(names: list[str]) -> str:
    words = []
    for word, members in GROUPS.items():
        if (group := {member.name for member in members}) <= set(names):
            words.append(word)
            names = [name for name in names if name not in group]
    return ", ".join([*words, *(f"`{name}`" for name in names)])


if __name__ == "__main__":
    sys.stdout.buffer.write(f"{settings_reference()}\n".encode())  # UTF-8 on Windows too
