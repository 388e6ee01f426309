"""Starts one setup under seed after seed."""

import numpy as np

from ..edits import SetValue
from ..learner_run import LearnerRun
from ..run import Run
from ..setup import Setup
from ..snapshots import take_snapshot
from ..starting import blank_run, start_run
from ..streams import reseed


class Starter:
    """Building a run takes as long as a short one lasts, so where it can, this wipes an old one."""

    def __init__(self, setup: Setup) -> None:
        self._setup, self._run = setup, blank_run(setup)
        arrays, blank = self._run.arrays(), take_snapshot(self._run).arrays
        # As bytes, since NumPy copies records field by field.
        self._wipes = [
            (arrays[name][: len(part)].view(np.uint8), part.view(np.uint8))
            for name, part in blank.items()
            if name in arrays
        ]

    def start(self, seed: int) -> Run:
        """The run that it returned before may not be used any more."""
        setup, run = self._setup, self._run
        same_world = setup.world.seeded(seed).unchanging() is setup.world
        if not (same_world and isinstance(run, LearnerRun) and not run.costly):
            return start_run(setup.edited(SetValue("seed", seed)))
        for array, blank in self._wipes:
            array[:] = blank
        reseed(run.streams, seed)
        run.begin()
        return run
