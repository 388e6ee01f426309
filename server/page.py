"""Renders the page. Its menus and controls come from the catalog and the settings."""

from dataclasses import replace
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

from jinja2 import Environment, FileSystemLoader

from ..agents.registry import METHODS, OTHER_FORMS
from ..runs.playback import SPEEDS
from ..runs.saving.pretrained import game_and_agent, shipped
from ..runs.saving.signs import PREFIX
from ..runs.setup import all_settings
from ..worlds.catalog import CATALOG, catalog_world
from ..worlds.formats.gym_simulated import KNOWN
from ..worlds.grid import CELL_REWARD
from ..worlds.loading import SIMULATIONS
from ..worlds.settings import Setting
from ..worlds.terrain import MAX_SIDE

STATIC, TEMPLATES = (Path(__file__).parents[1] / name for name in ("static", "templates"))
PLOTLY = Path(str(files("plotly") / "package_data" / "plotly.min.js"))
GROUPS = {
    "First steps": ("cat", "two-by-two", "bandit", "mdp-game", "slippery"),
    "Planning with a model": ("russell-norvig", "teleport", "corners", "gambler", "frozen-lake"),
    "Learning from experience": ("random-walk", "random-walk-19", "windy", "windy-king", "cliff"),
    "Exploration and replay": (
        "max-bias",
        "frozen-lake-8x8",
        "maze",
        "blocking-maze",
        "shortcut-maze",
    ),
    "Features and networks": ("four-rooms", "baird", "short-corridor", "catch", *SIMULATIONS),
}
"""The picker's columns. A world that none of them lists goes under "More"."""
GAMES = {
    "pong": "From random weights and pixels alone, it learns to win while you watch.",
}
RIVALS = {
    "cliff": ("q-learning", "sarsa"),
    "max-bias": ("q-learning", "double-q"),
    "maze": ("q-learning", "dyna-q"),
    "shortcut-maze": ("dyna-q", "dyna-q-plus"),
    "random-walk": ("td0", "mc-prediction"),
}
"""The agents that a world is famous for telling apart. From either, the other is one click."""
CHOICE_WORDS = {
    "over": {"v": "V", "q": "Q"},
    "exploration": {"epsilon-greedy": "ε-greedy", "ucb": "UCB"},
    "features": {"tiles": "coarse tiles", "radial": "radial bases", "own": "the world's own"},
    "weight": {
        "return": "whole return",
        "to-go": "reward to go",
        "constant": "to go − a constant",
        "learned": "to go − learned V",
    },
    "advantage": {"q-v": "Q − V", "td": "TD error"},
    "observation": {"ram": "memory (RAM)"},
    "action_set": {"own": "the game's own", "all": "all 18"},
}
"""By setting: the choices that a menu words differently from `--set`."""
LEADING_ROWS = (
    "preset", "alpha", "gamma", "epsilon", "temperature", "confidence", "weight", "advantage",
)  # fmt: skip


class Card(NamedTuple):
    name: str
    teaches: str


def render_template(name: str, **values: object) -> str:
    templates = Environment(loader=FileSystemLoader(TEMPLATES), autoescape=True, trim_blocks=True)
    return templates.get_template(name).render(values)


def render_page(role: str = "", address: str = "") -> str:
    """In a class, for the `teacher` or a `student`; `address` is where students join."""
    return render_template(
        "index.html",
        role=role,
        address=address,
        world_groups=_world_groups(simulations=role != "student"),
        games=_game_cards(),
        rivals={
            catalog_world(world).name: [(name, METHODS[name].title) for name in names]
            for world, names in RIVALS.items()
        },
        max_side=MAX_SIDE,
        methods=METHODS.values(),
        settings=_rows(),
        choice_words=CHOICE_WORDS,
        scheduled={name for each in (*METHODS.values(), *OTHER_FORMS) for name in each.schedules},
        cell_reward=CELL_REWARD,
        speeds=SPEEDS,
    )


def _rows() -> list[Setting]:
    """One for each name. A frame says where its method's declaration differs."""
    first: dict[str, Setting] = {}
    for setting in all_settings():
        row = first.setdefault(setting.name, setting)
        choices = tuple(dict.fromkeys(row.choices + setting.choices))
        first[setting.name] = replace(row, choices=choices)
    names = dict.fromkeys([*LEADING_ROWS, *first])
    return [first[name] for name in names if "." not in name]


def _world_groups(simulations: bool) -> dict[str, dict[str, Card]]:
    others = [name for name in CATALOG if not any(name in names for names in GROUPS.values())]
    groups = {**GROUPS, "More": others}
    return {
        title: {name: _card(name) for name in names if simulations or name in CATALOG}
        for title, names in groups.items()
        if names
    }


def game_title(game: str) -> str:
    return game.replace("_", " ").title()


def _game_cards() -> dict[str, Card]:
    """Made from names alone, so that the server's start does not wait for the emulator."""
    cards = {f"atari:{game}": Card(game_title(game), teaches) for game, teaches in GAMES.items()}
    trained = "It plays well at once. Slide back to its earlier stages, or train it further."
    for name in sorted(shipped(), key=lambda name: not name.startswith("pong")):
        game, agent = game_and_agent(name)
        how = "trained" if agent == "dqn" else f"by {METHODS[agent].title}"
        cards[PREFIX + name] = Card(f"{game_title(game)}, {how}", trained)
    return cards


def _card(name: str) -> Card:
    if name in SIMULATIONS:  # making one would keep the server's start waiting for Gymnasium
        id = name.removeprefix("gym:")
        return Card(id, KNOWN[id.partition("-")[0]]["teaches"])
    world = catalog_world(name)
    return Card(world.name, world.teaches)
