"""A world that is seen as a picture: that picture, the actions' worth now, and a map of values."""

import io
import time
from dataclasses import dataclass
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from PIL import Image

from ...agents.deep.parts import ValueParts
from ...agents.exact.solver import Solution
from ...worlds.senses import UNLIT
from ...worlds.simulated import MAP_SIDE, Axis, Simulated
from ...worlds.simulator import Simulator
from ...worlds.world import World
from ..deep.network_run import NetworkRun
from ..learned import Learned
from ..look import Look
from ..pictures import png_of
from ..run import Run
from ..stepwise_run import StepwiseRun
from .inside.networks import latest_samples
from .layers import arrows_of, field_of, round_up
from .seats import seats_of, selected, simulator_on_show, state_on_show

PICTURES_SHARE_OF_A_CORE = 0.05
"""While steps race by. A picture that is drawn in Python takes as long as dozens of them."""
MOST_CELLS = 10_000


@dataclass(frozen=True)
class Bar:
    action: str
    value: float
    exact: float | None
    best: bool


@dataclass(frozen=True)
class Map:
    columns: int
    across: Axis
    down: Axis
    """Its `low` is at the top, and may be the larger."""
    at: tuple[float, float]
    """Where the agent is, as shares of the width and the height."""
    note: str
    """What has become of any other coordinates."""


@dataclass(frozen=True)
class Screen:
    measure: str
    """What the bars show: Q, or π."""
    bars: list[Bar]
    map: Map | None
    shape: float
    """The picture's width over its height; 0 if there is none."""


class _Mapped(NamedTuple):
    map: Map
    field: np.ndarray
    arrows: np.ndarray
    """Cells × actions, from 0 to 255."""


@dataclass
class _Camera:
    simulator: Simulator
    moment: object = None
    due: float = 0.0
    png: bytes = b""


_cameras = WeakKeyDictionary[Run, _Camera]()


def screen_of(
    run: Run, look: Look, learned: Learned, exact: Solution | None, racing: bool
) -> tuple[Screen, dict[str, np.ndarray], float]:
    """Also the arrays to draw, and the value at which colours are strongest."""
    world, table = run.world, run.world.table
    state, simulator = state_on_show(run, look), simulator_on_show(run, look)
    worth, samples = (
        learned.q if learned.chances is None else learned.chances,
        run.setup.method.samples,
    )
    best = learned.best
    if simulator and (seats := seats_of(run)) and (seat := selected(seats, look)):
        # The network reads only the first seat afresh. The others' are those of their last step.
        worth = seats.worth[seat, table.action] if seats.records["steps"][seat] else worth
        best = worth == worth.max()
    bars = [
        Bar(
            world.action_names[table.action[pair]],
            float(worth[pair]),
            float(exact.q[pair]) if exact and not samples else None,
            bool(best[pair]),
        )
        for pair in table.pairs(state)
    ]
    png = _picture(run, simulator, racing) if simulator else png_of(lit_pixels(world, state))
    width, height = Image.open(io.BytesIO(png)).size if png else (0, 1)
    arrays: dict[str, np.ndarray] = {"png": np.frombuffer(png, np.uint8)}
    mapped = _map(run, look, learned, exact, state)
    if mapped:
        arrays["map_field"] = mapped.field.astype(np.float32)
        arrays |= {"map_arrows": mapped.arrows.astype(np.uint8)} if look.arrows else {}
        arrays |= _sampled(run)
    sizes = np.abs(mapped.field if mapped else np.array([bar.value for bar in bars]))
    scale = round_up(float(sizes.max(initial=0, where=np.isfinite(sizes))))
    screen = Screen("π" if samples else "Q", bars, mapped and mapped.map, width / height)
    return screen, arrays, scale


def lit_pixels(world: World, state: int) -> np.ndarray:
    pixels = world.senses.pixels
    assert pixels
    lit = np.zeros(pixels.height * pixels.width, np.uint8)
    lit[pixels.lit[state][pixels.lit[state] != UNLIT]] = 255
    return lit.reshape(pixels.height, pixels.width)


def _picture(run: Run, simulator: Simulator, racing: bool) -> bytes:
    assert isinstance(run.world, Simulated)
    camera = _cameras.setdefault(run, _Camera(Simulator(run.world.id, draws=True)))
    moment, began = (run.steps, simulator.seed), time.monotonic()
    if moment != camera.moment and not (racing and began < camera.due):
        camera.simulator.go_to(simulator.seed, simulator.actions)
        picture = camera.simulator.picture()
        first, camera.moment = camera.moment is None, moment
        camera.png = b"" if picture is None else png_of(picture)
        camera.due = began + (not first) * (time.monotonic() - began) / PICTURES_SHARE_OF_A_CORE
    return camera.png


def _map(
    run: Run, look: Look, learned: Learned, exact: Solution | None, state: int
) -> _Mapped | None:
    world, table = run.world, run.world.table
    if isinstance(world, Simulated) and not world.axes:
        return None
    if isinstance(run, NetworkRun) and isinstance(world, Simulated) and look.layer != "visits":
        return _network_map(run, world, look, learned)
    field = field_of(run, look, learned, exact)
    arrows = np.zeros((world.n_states, len(world.action_names)))
    arrows[table.spread(np.arange(world.n_states)), table.action] = arrows_of(run, look, learned)
    if isinstance(world, Simulated) and isinstance(run, StepwiseRun):
        return _binned_map(run, world, look, field, arrows * (not isinstance(run, NetworkRun)))

    coordinates, names = world.senses.coordinates, world.senses.axes
    if coordinates is None or coordinates.shape[1] < 2:
        return None
    (rows, row), (columns, column) = (np.unique(c, return_inverse=True) for c in coordinates.T[:2])
    if len(rows) * len(columns) > MOST_CELLS:
        return None
    beside = (coordinates[:, 2:] == coordinates[state, 2:]).all(1) & table.playable
    states = np.full(len(rows) * len(columns), -1)
    states[(row * len(columns) + column)[beside]] = np.flatnonzero(beside)
    across, down = (
        Axis(names[n], float(each[0]), float(each[-1])) for n, each in ((1, columns), (0, rows))
    )
    at = float(column[state] + 0.5) / len(columns), float(row[state] + 0.5) / len(rows)
    note = f"with the {' and '.join(names[2:])} where it is now" if names[2:] else ""
    return _Mapped(
        Map(len(columns), across, down, at, note),
        np.where(states < 0, np.nan, field[states]),
        arrows[states] * (states >= 0)[:, None],
    )


def _network_map(run: NetworkRun, world: Simulated, look: Look, learned: Learned) -> _Mapped:
    actions, beside = (rows[1:] for rows in run.reading)
    best = actions.max(1, keepdims=True)
    if run.setup.method.samples:
        field, arrows = beside[:, 0], actions == best if look.lookahead else actions / best
    else:
        field, arrows = best[:, 0], actions == best
    hidden = np.nan if learned.step != run.steps else 1  # while a result is withheld
    outline = _outline(run, look, world, MAP_SIDE, "with the other measurements at 0")
    return _Mapped(outline, field * hidden, 255 * arrows * (hidden == 1))


def _binned_map(
    run: StepwiseRun, world: Simulated, look: Look, field: np.ndarray, arrows: np.ndarray
) -> _Mapped:
    def arranged(by_state: np.ndarray) -> np.ndarray:
        """Cells × the bins of the other axes × whatever else."""
        bins = by_state.reshape(*[world.bins] * len(world.axes), -1)
        ordered = np.moveaxis(bins, world.mapped[::-1], (0, 1))[::-1]
        return ordered.reshape(world.bins**2, -1, bins.shape[-1])

    visits = arranged(world.table.row_sum(run.history.visits))
    shares = (visits + 1e-9) / (visits + 1e-9).sum(1, keepdims=True)
    means = (arranged(field) * (1 if look.layer == "visits" else shares)).sum(1)
    votes = (arranged(arrows) * shares).sum(1)
    outline = _outline(run, look, world, world.bins, "over the other measurements, by visits")
    return _Mapped(
        outline, means[:, 0], np.rint(255 * votes / votes.max(1, keepdims=True).clip(1e-9))
    )


def _outline(run: Run, look: Look, world: Simulated, side: int, note: str) -> Map:
    simulator = simulator_on_show(run, look)
    assert simulator
    across, up = (world.axes[n] for n in world.mapped)
    x, y = _places(world, simulator.observation[None])[0].tolist()
    note *= len(world.axes) > 2
    return Map(side, across, Axis(up.name, up.high, up.low), (x, y), note)


def _places(world: Simulated, observations: np.ndarray) -> np.ndarray:
    return world.shares(observations)[:, world.mapped] * [1, -1] + [0, 1]


def _sampled(run: Run) -> dict[str, np.ndarray]:
    """Where on the map the latest batch lies."""
    world = run.world
    if not (isinstance(run, NetworkRun) and isinstance(run.network, ValueParts)):
        return {}
    seen = run.network.replay.observations[latest_samples(run.network)["slot"]]
    if isinstance(world, Simulated):
        return {"map_dots": _places(world, seen).astype(np.float32)}
    coordinates = world.senses.coordinates
    assert coordinates is not None
    ranks = [np.unique(each, return_inverse=True)[1] for each in coordinates.T[1::-1]]
    places = np.column_stack([(rank[seen] + 0.5) / (rank.max() + 1) for rank in ranks])
    return {"map_dots": places.astype(np.float32)}
