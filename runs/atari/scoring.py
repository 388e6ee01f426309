"""Scores an Atari agent on whole games."""

from collections.abc import Callable

import numpy as np

from ...agents.atari.frames import new_frames
from ...worlds.arcade import Arcade
from ...worlds.cores import CORES
from ...worlds.table import Floats
from ..streams import Streams
from .atari_run import AtariRun

MOST_AT_ONCE = 16


def score_games(
    run: AtariRun, games: int, streams: Streams, progress: Callable[[float], None]
) -> Floats:
    """Each console plays its share. Taking the first games to finish would favour short ones."""
    count = max(n for n in range(1, MOST_AT_ONCE + 1) if games % n == 0)
    count = count if 2 * count > min(games, MOST_AT_ONCE) else MOST_AT_ONCE
    arcade = Arcade(run.game, count, run.design.size, streams.world, CORES)
    replay, scores = new_frames(0, arcade.frames), np.full(games, np.nan)
    next_game = list(range(count))
    with run.thinking():
        player = run.player()
        while min(next_game) < games:
            worth, _ = player.judge(replay.stacks(replay.newest))
            arcade.send(player.choose(worth, streams.agent))
            replay.add(arcade.receive())
            for game in arcade.finished:
                if next_game[game.place] < games:
                    scores[next_game[game.place]] = game.score
                    next_game[game.place] += count
                    progress(float(np.isfinite(scores).mean()))
    return scores
