"""The worlds that are measured, as files, so that every front door gets the same one."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from scipy import ndimage

SIDES = (10, 100)


@contextmanager
def world_file(rows: Iterable[Iterable[str]], hole: float, **settings: float) -> Iterator[Path]:
    """A temporary grid file, in which `H` ends the episode with the reward `hole`."""
    lines = [
        *(f"{name} = {value!r}" for name, value in settings.items()),
        'map = """',
        *(" ".join(row) for row in rows),
        '"""',
        "[cells.H]",
        f"reward = {hole}",
        "end = true",
    ]
    with TemporaryDirectory() as folder:
        path = Path(folder) / "benchmark.toml"
        path.write_text("\n".join(lines), encoding="utf-8")
        yield path


@contextmanager
def random_world(side: int, slip: float = 0.2) -> Iterator[Path]:
    """A square of walls and pits, with a way from one corner to the goal in the other."""
    rng = np.random.default_rng(side)
    while True:
        cells = rng.choice([".", "#", "H"], (side, side), p=[0.83, 0.15, 0.02])
        cells[0, 0], cells[-1, -1] = "S", "G"
        regions, _ = ndimage.label(~np.isin(cells, ["#", "H"]))
        if regions[0, 0] == regions[-1, -1] and "H" in cells:
            break
    settings = {"alpha": 0.1, "gamma": 0.99, "epsilon": 0.1, "slip": slip, "step_reward": -0.01}
    with world_file(cells, hole=-1, **settings) as path:
        yield path
