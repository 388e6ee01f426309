"""The real emulator: frames, scores, lives and rewards, and the targets that are made of them."""

import numpy as np
import pytest
import torch
from pytest import approx

import bellmap
from bellmap.agents.atari.additions import lambda_returns, prioritise_newest, sample_by_priority
from bellmap.agents.atari.frames import new_frames, rewards_of, sample_evenly
from bellmap.agents.registry import METHODS
from bellmap.runs.atari.show import Show
from bellmap.runs.curves import Curves
from bellmap.runs.edits import SetValue
from bellmap.runs.saving.pretrained import pretrained, shipped
from bellmap.runs.saving.run_file import read_run, saved_at_end, timeline_of, write_run
from bellmap.runs.setup import Setup
from bellmap.runs.starting import start_run
from bellmap.worlds.arcade import Arcade, Played
from bellmap.worlds.atari import Payoff, atari_world
from bellmap.worlds.emulator import Console, games
from bellmap.worlds.errors import InputError

PLAIN = Payoff(1.0, 1.0, 0.0, 0.0, False)
SIZE = 42, 40
SMALL = {"warm_up": 256, "buffer": 1_000, "batch": 8}


def rng(seed=0):
    return np.random.default_rng(seed)


def world(game, **settings):
    return bellmap.load(f"atari:{game}", **settings).definition


def new_run(game="pong", **settings):
    changes = [SetValue(*each) for each in (SMALL | settings).items()]
    return start_run(Setup.of(atari_world(game), METHODS["dqn"], changes))


def step(arcade, action=0):
    arcade.send(np.broadcast_to(np.int64(action), len(arcade.frames)).copy())
    return arcade.receive()


def filled(gains, ended=(), cut=(), lost=(), capacity=0):
    """One game, whose frame at time t is the single byte t."""
    replay = new_frames(capacity, np.zeros((1, 1), np.uint8))
    for t, gain in enumerate(gains):
        flags = (np.array([t in times]) for times in (lost, ended, cut))
        frame = np.array([[t + 1]], np.uint8)
        replay.add(Played(np.zeros(1), np.array([gain]), *flags, frame, frame))
    return replay


def returns_of(replay, places, gamma, lambda_, payoff=PLAIN):
    returns = np.empty(len(places))
    lambda_returns(replay, np.array(places), payoff, gamma, lambda_, returns)
    return returns.tolist()


def test_every_game_starts_and_steps():
    assert len(games()) > 100
    for game in games():
        console = Console(game, 0.25, rng())
        console.reset()
        console.run("fire", 4)
        assert console.observe(SIZE).shape == (42 * 40,) and console.look().ndim == 3


@pytest.mark.parametrize("typed", ["SpaceInvaders", "space-invaders", "ALE/SpaceInvaders-v5"])
def test_a_game_is_found_however_it_is_typed(typed):
    assert atari_world(typed).id == "space_invaders"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("train atari:pongg", "did you mean 'pong'"),
        ("train atari:combat", "unknown Atari game"),
        ("train atari:pong --agent sarsa", "choose dqn"),
        ("solve atari:pong", "no table"),
        ("evaluate pretrained:tetris", "unknown pretrained agent"),
    ],
)
def test_a_mistake_is_named(refusal, line, cause):
    assert cause in refusal(line)


def test_an_action_lasts_four_frames():
    arcade = Arcade(world("pong"), 1, SIZE, rng())
    env = arcade._consoles._env
    before, after = (env.step(np.zeros(1, np.int64))[4]["frame_number"][0] for _ in range(2))
    assert after - before == 4


def test_the_game_on_show_is_seen_as_those_in_training_are():
    console, arcade = Console("breakout", 0, rng()), Arcade(world("breakout"), 1, SIZE, rng())
    console.reset()
    assert np.abs(console.observe(SIZE).astype(int) - arcade.frames[0]).max() <= 1


@pytest.mark.parametrize("size", [SIZE, None])
def test_a_score_is_raw_and_of_the_whole_game(size):
    arcade, draws, steps = Arcade(world("space_invaders"), 1, size, rng()), rng(), []
    while not arcade.finished:
        steps.append(step(arcade, draws.integers(6)))
    [game] = arcade.finished
    gains = [played.gains[0] for played in steps]
    assert (game.score, game.steps, game.ended) == (sum(gains), len(steps), True)
    assert max(gains) > 1
    assert sum(played.lost_life[0] for played in steps) == 3


@pytest.mark.parametrize("size", [SIZE, None])
def test_an_agent_that_never_serves_still_finishes_breakout(size):
    arcade = Arcade(world("breakout"), 1, size, rng())
    assert any(step(arcade).ended[0] for _ in range(1_000))


@pytest.mark.parametrize("size", [SIZE, None])
def test_a_step_limit_is_a_cut_and_no_end(size):
    arcade = Arcade(world("pong", max_steps=20), 1, size, rng())
    last = next(played for played in iter(lambda: step(arcade), None) if arcade.finished)
    assert (last.cut[0], last.ended[0], last.lost_life[0]) == (True, False, False)


@pytest.mark.parametrize("size", [SIZE, None])
def test_a_game_that_is_cut_gives_its_own_last_frame(size):
    cut, whole = (Arcade(world("pong", max_steps=n), 1, size, rng()) for n in (40, 400))
    first = whole.frames
    while not cut.finished:
        last, same = step(cut), step(whole)
    # The emulator may cut a game in the middle of an action's four frames.
    assert (last.last_frames != same.frames).sum() < (last.last_frames != first).sum()
    assert (last.frames != first).sum() < (last.frames != same.frames).sum()


@pytest.mark.parametrize("game", ["pong", "space_invaders"])
def test_convolving_the_spots_alone_gives_the_same_outputs_and_gradients(game):
    run = new_run(game)
    run.advance(400)
    agent, stacks = run.training.agent, run.replay.stacks(np.arange(200, 400, 9))
    inputs, network = agent.inputs, agent.online
    dense = inputs.dense(stacks)
    frames = stacks.astype(np.float32)
    assert np.array_equal(32 * dense[..., 0], frames[:, 0] - run.network.background)
    assert np.array_equal(32 * dense[..., 1:], -np.diff(frames, axis=1).swapaxes(1, 2))
    assert 0 < np.count_nonzero(dense) < dense.size / 4
    network.flat += 0.02 * torch.from_numpy(rng().standard_normal(len(network.flat), np.float32))
    found = []
    for seen in inputs.encode(stacks), inputs.arranged(dense):
        features = network.hidden(seen)
        found.append([features, *torch.autograd.grad(features[:, :9].sum(), network._views[:4])])
    torch.testing.assert_close(*found, atol=1e-3, rtol=1e-3)


def test_a_stack_holds_only_frames_of_its_own_game():
    replay = filled([0] * 8, ended=[3], lost=[5])
    stacks = replay.stacks(np.array([0, 3, 4, 5, 7, 8]))[..., 0].tolist()
    assert stacks[:4] == [[0, 0, 0, 0], [3, 2, 1, 0], [4, 4, 4, 4], [5, 4, 4, 4]]
    assert stacks[4:] == [[7, 6, 5, 4], [8, 7, 6, 5]]  # a lost life does not end the game


def test_no_sample_reaches_overwritten_frames_or_the_next_game():
    replay, places = filled([0] * 70, cut=[60]), np.empty(2_000, np.int64)
    sample_evenly(replay, rng().random(len(places)), places)
    assert set(places) == set(range(42, 70)) - {60}
    assert (replay.stacks(places[places < 60])[:, 3, 0] == places[places < 60] - 3).all()


def test_the_lambda_return_by_hand():
    replay = filled([1, 2, 3, 4, 5, 6, 7, 8], ended=[2], cut=[4])
    replay.slots["value"][:8] = 10, 20, 30, 40, 50, 60, 70, 80
    second = 2 + 0.9 * (0.5 * 3 + 0.5 * 30)
    expected = [1 + 0.9 * (0.5 * second + 0.5 * 20), second, 3, 4 + 0.9 * 50, 7 + 0.9 * 80]
    assert returns_of(replay, [0, 1, 2, 3, 6], 0.9, 0.5) == approx(expected)
    assert returns_of(replay, [0], 0.9, 0.0) == approx([1 + 0.9 * 20])


def test_an_edited_reward_reaches_the_buffer():
    replay, rewards = filled([7, -3, 0], lost=[2]), np.empty(3)
    rewards_of(replay.slots[:3], Payoff(2.0, 0.5, 4.0, 0.25, False), rewards)
    assert rewards.tolist() == [14.25, -1.25, -3.75]
    rewards_of(replay.slots[:3], PLAIN._replace(clips=True), rewards)
    assert rewards.tolist() == [1, -1, 0]


def test_slots_are_replayed_in_proportion_to_their_priority():
    replay, places = filled([0] * 6), np.empty(20_000, np.int64)
    prioritise_newest(replay, PLAIN, 0.9, 0.5)
    assert replay.slots["priority"][2] == approx(0.3**0.5)
    replay.slots["priority"][:3] = 0.1, 0.3, 0.6
    sample_by_priority(replay, rng(), places)
    assert np.bincount(places) / len(places) == approx([0.1, 0.3, 0.6], abs=0.02)


def test_the_papers_target_by_hand():
    run = new_run(preset="nature", gamma=0.5, step_bonus=0.25, freeze_updates=3)
    run.advance(272)
    replay, (place, _, _, reward, discount, bootstrap) = (
        run.replay,
        run.network.lessons.samples[0].item(),
    )
    agent = run.training.agent
    frozen = agent.q(agent.steady, replay.stacks(np.array([place + replay.games])))
    assert (reward, discount) == (replay.at(np.array(place))["gain"] + 0.25, 0.5)
    assert bootstrap == approx(frozen.max(), abs=1e-6) and bootstrap != 0
    assert not np.array_equal(run.network.steady, run.network.weights.online)


def test_a_preset_brings_its_own_defaults_and_keeps_what_is_given():
    changes = [SetValue("batch", 8), SetValue("preset", "nature")]
    values = Setup.of(atari_world("pong"), METHODS["dqn"], changes).values
    assert [values[name] for name in ("gamma", "buffer", "batch")] == [0.99, 1_000_000, 8]


def test_a_preset_can_be_left_and_come_back_to():
    setup = first = Setup.of(atari_world("pong"), METHODS["dqn"])
    for preset in "nature", "fast":
        setup = setup.edited(SetValue("preset", preset))
    assert (setup.method, setup.values) == (first.method, first.values)


def test_a_buffer_that_would_not_fit_is_refused(monkeypatch):
    monkeypatch.setattr("psutil.virtual_memory", lambda: type("", (), {"available": 2e9}))
    with pytest.raises(InputError, match=r"needs 7\.1 GB, and 2\.0 GB of memory is free"):
        new_run(preset="nature", buffer=1_000_000).advance(1)


@pytest.mark.parametrize("settings", [{}, {"observation": "ram", "action_set": "all"}])
def test_training_does_not_depend_on_its_chunks_and_a_file_keeps_it(settings):
    whole, parts = (new_run(step_bonus=0.1, **settings) for _ in range(2))
    whole.advance(500)
    for steps in 1, 99, 400:
        parts.advance(steps)
    opened = timeline_of(read_run(write_run(saved_at_end(parts, Curves())), "a file")).run
    assert whole.network.weights.mean.any() and opened.steps == 500
    np.testing.assert_equal(opened.arrays(), parts.arrays())
    np.testing.assert_equal(whole.network.weights, parts.network.weights)
    opened.advance(400)
    assert opened.network.weights.updates[0] > parts.network.weights.updates[0]


def test_the_game_on_show_rewinds_exactly_even_with_sticky_actions():
    run = new_run(sticky=0.5)
    show, actions = Show(run.game, SIZE, rng()), rng().integers(6, size=60).tolist()

    def play(some):
        for action in some:
            show.step(agent, action)
        sight = show.sight(agent, salient=True)
        return sight.png, sight.standing

    with run.thinking():
        agent = run.player()
        midway, end = play(actions[:30]), play(actions[30:])
        for _ in range(30):
            show.back()
        np.testing.assert_equal(play([]), midway)
        np.testing.assert_equal(play(actions[30:]), end)
    assert end[0] != midway[0]


@pytest.mark.parametrize(
    ("game", "position", "action"),
    [("pong", "up", "right"), ("breakout", "up-fire", "fire"), ("boxing", "up-fire", "up-fire")],
)
def test_the_joystick_finds_the_games_nearest_action(game, position, action):
    assert atari_world(game).actions[atari_world(game).nearest_action(position)] == action


def test_the_shipped_agents_play_well(report):
    assert shipped() == ["breakout", "pong", "pong-paac"]
    assert len(timeline_of(pretrained("pretrained:pong")).checkpoints) > 2
    assert report("evaluate pretrained:pong --episodes 2")["mean"] >= 14
    assert report("evaluate pretrained:pong-paac --episodes 2")["mean"] >= 14
    assert report("evaluate pretrained:breakout --episodes 4")["mean"] >= 15


def test_a_new_buffer_size_empties_the_buffer_and_keeps_the_network():
    run = new_run()
    run.advance(400)
    weights = run.network.weights.online.copy()
    run.apply(SetValue("buffer", 3_200))
    run.advance(160)
    assert (run.replay.size, len(run.replay.slots)) == (160, 3_200)
    assert np.array_equal(weights, run.network.weights.online)
