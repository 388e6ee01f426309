"""Gymnasium environments that have no table, held against the environments themselves."""

import csv
import io
import random
from collections import defaultdict
from contextlib import suppress

import gymnasium
import numpy as np
import pytest
from builders import CLIMBERS, NETWORKS, drive, entries, new_run, replayed, result, takes, untimed
from pytest import approx
from sessions import Screen
from test_saving import at, through_a_file, through_a_link
from twins import greedy, streams

import bellmap
from bellmap.runs import timeline as timelines
from bellmap.runs.curves import Curves
from bellmap.runs.edits import Move, Place, SetValue
from bellmap.runs.exports import curves_csv, curves_of, table_csv, table_latex
from bellmap.runs.run import Stretch
from bellmap.runs.saving.run_file import saved_at_end, write_run
from bellmap.runs.timeline import Timeline
from bellmap.worlds.errors import InputError
from bellmap.worlds.formats.gym_simulated import simulated_world

CART, CAR = "gym:CartPole-v1", "gym:MountainCar-v0"
KINDS = ["q-learning", "mc-control", "linear-sarsa", *NETWORKS, *CLIMBERS, "paac", "ppo"]


def slow_q_learning(world, steps, limit):
    """At α 0.3, ε 0.2, γ 0.9 and seed 4, on the real environment with its own step limit."""
    env, (rng, world_rng) = gymnasium.make(world.id, limit), streams(4)
    q, returns = defaultdict(lambda: [0.0, 0.0]), []

    def bins(observation):
        edges = (np.linspace(low, high, world.bins + 1)[1:-1] for _, low, high in world.axes)
        return ",".join(str(np.digitize(*each)) for each in zip(observation, edges, strict=True))

    def begin():
        return bins(env.reset(seed=int(world_rng.random() * 2**31))[0]), 0

    state, score = begin()
    for _ in range(steps):
        draw = rng.random()
        action = int(draw / 0.2 * 2) if draw < 0.2 else greedy(q[state], (draw - 0.2) / 0.8)
        observation, reward, ended, cut, _ = env.step(action)
        target = reward + (0 if ended else 0.9 * max(q[bins(observation)]))
        q[state][action] += 0.3 * (target - q[state][action])
        state, score = bins(observation), score + reward
        if ended or cut:
            returns.append(score)
            state, score = begin()
    return [value for s in world.states() for value in q[world.state_name(s)]], returns


def test_q_learning_on_bins_matches_its_twin():
    run = new_run(CART, alpha=0.3, epsilon=0.2, gamma=0.9, seed=4, bins=5, max_steps=20)
    run.advance(2_000)
    values, returns = slow_q_learning(run.world, 2_000, 20)
    assert min(returns) < max(returns) == 20  # so both kinds of stop are met
    assert run.returns().tolist() == returns
    assert entries(run) == approx(values, rel=1e-12)


def test_the_buffer_holds_the_final_observation_and_tells_an_end_from_a_limit():
    run, world_rng = new_run(CART, "dqn", max_steps=12), streams(0)[1]
    env, seen = gymnasium.make("CartPole-v1", 12), []
    for actions in [0, 1] * 6, [1] * 12:
        before, _ = env.reset(seed=int(world_rng.random() * 2**31))
        for action in actions:
            after, _, ended, cut, _ = env.step(action)
            drive(run, [run.world.action_names[action]])
            seen.append((before.tolist(), after.tolist(), ended, ended or cut))
            before = after
            if ended:
                break
    slots, *observations, _ = run.network.replay
    columns = (each[: run.steps].tolist() for each in (*observations, slots["ends"], slots["last"]))
    assert list(zip(*columns, strict=True)) == seen
    assert [step[2:] for step in (seen[11], seen[-1])] == [(False, True), (True, True)]


def random_edit(run, rng):
    return rng.choice(
        [
            SetValue(rng.choice(["step_bonus", "end_bonus"]), rng.uniform(-2, 2)),
            SetValue(rng.choice(["gamma", "alpha"]), rng.random() / 10),
            SetValue("max_steps", rng.choice([None, 3, 15])),
            Move(rng.choice(run.world.action_names)),
            Place(0),
        ]
    )


def state_of(run):
    return write_run(saved_at_end(untimed(run), Curves())), run.simulator.observation.tolist()


@pytest.mark.parametrize(("world", "agent"), [*((CART, a) for a in KINDS), (CAR, "sarsa")])
def test_edits_chunks_rewinds_saves_and_links_give_the_same_run(world, agent, monkeypatch):
    monkeypatch.setattr(timelines, "COSTLY_SECONDS_APART", 2e-3)
    rng, seen = random.Random(agent), {}
    timeline = Timeline(new_run(world, agent, **takes(agent, batch_episodes=6)).setup)
    for _ in range(14):
        with suppress(InputError):
            timeline.apply(random_edit(timeline.run, rng))
        run = timeline.run
        seen[run.steps] = state_of(run)
        timeline.cover(Stretch(rng.choice([2, 7, 25])))
    assert timeline.run.updates and timeline.run.episodes
    assert result(replayed(timeline.run)) == result(timeline.run)
    for detour in through_a_file, through_a_link, Timeline.copy:
        timeline = detour(timeline)
        for step in rng.sample(list(seen), 4):
            run = at(timeline, step).run
            assert state_of(run) == seen[step]


def test_bonuses_are_added_to_the_environments_own_rewards():
    run = new_run(CART, alpha=1, step_bonus=0.5)
    run.apply(SetValue("end_bonus", -100))
    run.advance(episodes=1)
    assert run.returns().tolist() == [1.5 * run.steps - 100]
    assert entries(run).min() == 1.5 - 100
    run.apply(SetValue("max_steps", 2))
    run.advance(episodes=1)
    assert run.returns()[-1] == 3  # a step limit earns no end bonus


def test_an_edited_bonus_applies_to_what_is_in_the_buffer():
    run = new_run(CART, "dqn", replay="off", n=1, warm_up=1, update_every=2)
    run.advance(1)
    run.apply(SetValue("step_bonus", 4))
    run.advance(1)
    assert run.network.lessons.samples["reward"][:2].tolist() == [5, 5]


class Lights(gymnasium.Env):
    """Half of a picture is lit, and naming that half pays. Its actions are numbered from 5."""

    def __init__(self, side):
        self.observation_space = gymnasium.spaces.Box(0, 255, (side, side + 2, 3), np.uint8)
        self.action_space = gymnasium.spaces.Discrete(2, start=5)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.lit = int(self.np_random.integers(2))
        self.picture = np.zeros(self.observation_space.shape, np.uint8)
        np.array_split(self.picture, 2)[self.lit][..., 1] = 255
        return self.picture, {}

    def step(self, action):
        return self.picture, float(action == 5 + self.lit), True, False, {}


@pytest.fixture
def lights(request):
    gymnasium.register("Lights-v0", Lights, kwargs={"side": request.param})
    yield "gym:Lights-v0"
    del gymnasium.registry["Lights-v0"]
    simulated_world.cache_clear()


@pytest.mark.parametrize("lights", [6, 36], indirect=True)
def test_dqn_learns_from_pictures(lights):
    settings = {"width": 32, "batch": 8, "buffer": 200, "warm_up": 8, "update_every": 1}
    trained = bellmap.train(lights, "dqn", steps=150, alpha=0.001, epsilon=1, **settings)
    assert trained.actions == ("5", "6")
    assert trained.evaluate(20).tolist() == [1] * 20


def test_dqn_takes_a_tuple_of_discrete_observations(report):
    trained = report("train gym:Blackjack-v1 --agent dqn --episodes 60 --set warm_up=8")
    assert len(trained["returns"]) == 60
    assert {-1, 1} <= set(trained["returns"]) <= {-1, 0, 1}


def test_with_no_agent_named_a_world_without_bins_gets_a_network(report):
    assert "q" not in report("train gym:Acrobot-v1 --steps 5")
    assert len(report(f"train {CAR} --steps 5 --set bins=3")["q"]) == 9


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("train gym:Pendulum-v1 --agent dqn", "continuous (Box) actions"),
        ("train gym:Acrobot-v1 --agent q-learning", "no bins for a table; choose from dqn"),
        ("train gym:CartPol-v1", "did you mean 'CartPole-v1'"),
        (f"train {CART} --agent value-iteration", "no table of outcomes"),
        (f"train {CART} --agent td0", "no table of outcomes"),
        (f"solve {CART}", "no table of outcomes"),
        (f"solve {CART} --method value-iteration", "no table of outcomes"),
        (f"train {CART} --set bins=1", "bins must be"),
        (f"train {CART} --agent dqn --set bins=4", "no setting bins"),
        (f"train {CART} --agent dqn --set features=tiles", "no setting features"),
        (f"train {CART} --set slip=0.1", "no setting slip"),
        ("train cliff --set end_bonus=1", "no setting end_bonus"),
        (f"compare {CART} --agent dqn --seeds 2 --steps 9 --metric error", "only return"),
    ],
)
def test_what_cannot_be_done_is_refused_in_one_line(refusal, line, cause):
    assert cause in refusal(line)


def test_the_python_api(report):
    trained = bellmap.train(CART, "sarsa", steps=300, seed=2, bins=3)
    printed = report(f"train {CART} --agent sarsa --steps 300 --seed 2 --set bins=3")
    assert trained.returns.tolist() == printed["returns"]
    assert (trained.q.shape, trained.actions) == ((81, 2), ("left", "right"))
    assert np.isnan(trained.greedy_value)
    network = bellmap.train(CART, "dqn", steps=5)
    assert all(np.isnan(table).all() for table in (network.v, network.q, network.policy))
    with pytest.raises(InputError, match="names no state"):
        bellmap.train(CART, script="0:left")
    assert bellmap.load(CART, end_bonus=-5).settings["end_bonus"] == -5
    for function in bellmap.solve, bellmap.make_env:
        with pytest.raises(InputError, match="CartPole"):
            function(CART)


@pytest.mark.parametrize("world", [CART, "cliff"])
@pytest.mark.parametrize("agent", ["linear-q", "dqn", "reinforce"])
def test_curves_can_be_exported_and_any_table_that_there_is(world, agent):
    screen = Screen(world, agent, max_steps=10)
    screen.run.advance(episodes=3)
    points = csv.DictReader(io.StringIO(curves_csv(curves_of(screen.session))))
    assert [float(p["y"]) for p in points if p["curve"] == "return"] == [*screen.run.returns()]
    learned = screen.run.learned()
    if world == CART and agent != "linear-q":
        with pytest.raises(InputError, match="no table"):
            table_csv(learned)
        return
    headings, *rows = csv.reader(io.StringIO(table_csv(learned)))
    assert (headings[0], len(rows)) == ("state", screen.run.world.open.sum())
    assert table_latex(learned).count(r"\\") == 1 + len(rows)
