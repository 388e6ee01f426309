"""The parallel methods on tables, simulations and games: what reaches their updates, and when."""

import gymnasium
import numpy as np
import pytest
from builders import PARALLEL, RACERS, entry, graph, grid, new_run, takes
from pytest import approx
from test_saving import through_a_file

import bellmap
from bellmap.agents.parallel.rmsprop import PaperRmsProp
from bellmap.agents.registry import METHODS
from bellmap.runs.edits import Move, Paint, Place, Replace, SetValue
from bellmap.runs.run import Stretch
from bellmap.runs.saving.soundness import check_state
from bellmap.runs.setup import Setup
from bellmap.runs.timeline import Timeline
from bellmap.worlds.errors import InputError
from bellmap.worlds.loading import load_world

every_agent = pytest.mark.parametrize("agent", PARALLEL)
of_each_kind = pytest.mark.parametrize("agent", ["paac", "async-sarsa"])
CART, PONG = "gym:CartPole-v1", "atari:pong"
LINE = graph(("A", "go", "B", 1, 1), ("B", "go", "C", 1, 1), ("C", "go", "END", 1, 1))


def alone(world, agent, **settings):
    return new_run(world, agent, **takes(agent, environments=1, workers=1), **settings)


@every_agent
def test_it_learns_catch(agent):
    steps = 10_000 if agent in RACERS else 20_000
    trained = bellmap.train("catch", agent, steps=steps, **takes(agent, workers=2))
    assert trained.greedy_value > 0.5 * bellmap.solve("catch").start_value


@every_agent
def test_it_finds_each_states_value_and_takes_no_illegal_action(agent):
    rows = ("A", "x", "B", 1, 1), ("B", "y", "END", 1, -4)
    run = new_run(graph(*rows), agent, gamma=0.5, alpha=0.005)
    assert run.policy(run.learned())[:2].tolist() == [1, 1]
    run.advance(1_200)
    run.apply(SetValue("alpha", 0.0005))
    run.advance(400)
    assert [entry(run, "A", "x"), entry(run, "B", "y")] == approx([-1, -4], abs=0.3)


@every_agent
def test_a_step_limit_is_no_end_and_an_end_is_one(agent):
    for limit, target in (1, 1 + 0.9 * 5), (None, 1):
        world = LINE if limit else graph(("A", "go", "END", 1, 1))
        run = alone(world, agent, gamma=0.9, alpha=0, max_steps=limit)
        run.team.weights.online[-2:] = run.team.frozen[-2:] = 5
        run.advance(5)
        [seat] = run.seats.records
        assert seat["reward"] + seat["discount"] * seat["ahead"] == approx(target)


@of_each_kind
def test_a_rollout_holds_the_final_state_and_not_the_next_episodes_first(agent):
    run = alone(LINE, agent, max_steps=2)
    run.advance(4)
    assert run.seats.observations.tolist() == [[0, 1, 0, 1]]
    assert run.seats.next_observations.tolist() == [[1, 2, 1, 2]]
    assert (run.seats.steps["stops"].sum(), run.seats.steps["ends"].sum()) == (2, 0)


@of_each_kind
def test_a_simulations_rollout_holds_its_final_observation(agent):
    run, env = alone(CART, agent, max_steps=3), gymnasium.make("CartPole-v1")
    env.reset(seed=int(run.seats.records["seed"][0]))
    run.advance(4)
    seen = [env.step(action)[0] for action in run.seats.steps["action"][0, :3].tolist()]
    assert run.seats.next_observations[0, :3].tolist() == np.array(seen).tolist()
    assert run.seats.observations[0, 3].tolist() != seen[2].tolist()
    assert (run.returns().tolist(), run.seats.steps["ends"].any()) == ([3], False)


def test_sarsa_waits_for_the_action_that_is_really_taken():
    run = alone(graph(("A", "x", "A", 1, 1), ("A", "y", "A", 1, 1)), "async-sarsa", n=1, alpha=0)
    run.apply(SetValue("freeze_steps", 10**6))
    run.team.frozen[-3:-1] = 10, 20
    run.advance(1)
    assert run.updates == 0
    for _ in range(20):
        run.advance(1)
        assert run.seats.records["ahead"][0] == (10, 20)[run.seats.steps["action"][0, 0]]


@every_agent
def test_every_seats_very_next_update_uses_an_edited_reward_and_discount(agent):
    run = new_run(graph(("A", "go", "A", 1, 1)), agent)
    records = run.seats.records
    run.advance(2 * len(records))
    for edit in SetValue("reward.A.go", 7), SetValue("gamma", 0.25):
        run.apply(edit)
    while not records["updates"].all():
        run.advance(len(records))
    assert set(records[["reward", "discount"]].tolist()) == {(7, 0.25)}


@of_each_kind
def test_a_continuing_task_has_laps_and_no_stops(agent):
    run = alone(graph(("A", "go", "B", 1, 3), ("B", "go", "A", 1, 0)), agent)
    run.advance(100)
    assert (run.returns().tolist(), run.seats.steps["stops"].any()) == ([150], False)


@pytest.mark.parametrize("agent", ["paac", "async-q"])
def test_it_finds_a_noisy_bandits_best_arm(agent):
    arms = [("A", name, "END", 1, mean, 0.5) for name, mean in zip("xyz", (0, 2, 1), strict=True)]
    run = new_run(graph(*arms), agent)
    run.advance(1_500)
    assert run.learned().greedy_value() == 2
    assert len(set(run.returns())) > 1_000


@of_each_kind
def test_painting_over_a_seat_begins_its_episode_anew_and_leaves_the_others(agent):
    run = new_run(grid("S . . . . . . . G"), agent)
    records = run.seats.records
    run.advance(2 * len(records))
    records["state"][:2] = 3, 5
    run.apply(Paint((3,), "wall"))
    assert records[["state", "episode_steps"]][:2].tolist() == [(0, 0), (5, 2)]
    assert run.seats.steps["stops"][:2, 1].tolist() == [True, False]
    run.advance(200)
    assert not run.history.visits[run.world.table.pairs(3)].any()


@every_agent
def test_it_keeps_its_network_when_actions_and_rewards_are_renumbered(agent):
    rows = [("A", "x", "B", 1, 1), ("A", "y", "B", 1, 2), ("B", "x", "A", 1, 3)]
    run = new_run(graph(*rows, ("B", "y", "A", 1, 4)), agent)
    run.advance(51)
    weights = run.team.weights.online.copy()
    run.apply(Replace(graph(*rows)))
    assert (run.team.weights.online == weights).all()
    assert run.world.table.row_sum(run.policy(run.learned())) == approx(1)
    run.advance(100)
    assert set(run.seats.records["reward"]) <= {1, 2, 3}
    check_state(run)


@of_each_kind
def test_a_maze_changes_itself_on_time_for_every_seat(agent):
    run = new_run("blocking-maze", agent)
    run.advance(1_030)
    walls = [pair for s in run.world.terrain.wall.nonzero()[0] for pair in run.world.table.pairs(s)]
    visits = run.history.visits[walls]
    run.advance(300)
    assert [step for step, _ in run.changes_made] == [1_000] * 2
    assert (run.history.visits[walls] == visits).all()


@every_agent
def test_it_says_when_it_has_diverged(agent):
    run = new_run("cliff", agent, gamma=0.5)
    run.team.weights.online[-5:] = 1e30
    run.team.frozen[-5:] = -1e30
    with pytest.raises(InputError, match=r"diverged.*lower α"):
        run.advance(100)
    assert np.isfinite(run.team.weights.online).all()


@pytest.mark.parametrize("edit", [Move("N"), Place(0), SetValue("environments", 2)], ids=str)
def test_what_it_cannot_do_is_refused(edit):
    with pytest.raises(InputError, match=r"by hand|cannot change during a run"):
        new_run("cliff", "paac").apply(edit)


def test_the_papers_recipe():
    setup = Setup.of(load_world(PONG), METHODS["paac"], [SetValue("preset", "paper")])
    paper = {"environments": 32, "n": 5, "gamma": 0.99, "alpha": 0.0224, "entropy": 0.02}
    assert setup.values_at(10**6).items() >= paper.items()
    run = new_run(PONG, "paac", preset="paper")
    run.advance(12)
    shapes = [layer.shape for layer in run.design.layers]
    assert shapes[:3] == [(16, 8, 8, 4), (32, 4, 4, 16), (256, 2_592)]
    assert isinstance(run.training.agent.network, PaperRmsProp)
    assert run.network.weights.square.any()


@of_each_kind
@pytest.mark.parametrize("observation", ["pixels", "ram"])
def test_a_stack_holds_only_frames_of_its_own_game(agent, observation):
    run = alone("atari:freeway", agent, max_steps=40, n=64, observation=observation)
    run.advance(60)
    stacks, ahead, steps = (
        run.seats.observations[0],
        run.seats.next_observations[0],
        run.seats.steps,
    )
    [last] = np.flatnonzero(steps["stops"])
    assert (run.episodes, steps["ends"].any()) == (1, False)
    assert (stacks[last + 1] == stacks[last + 1, 0]).all()
    assert (ahead[last, 1:] == stacks[last, :-1]).all()
    assert (ahead[last, 0] != stacks[last + 1, 0]).any()
    assert (ahead[:last] == stacks[1 : last + 1]).all()


def test_a_lost_life_ends_a_return_and_a_games_score_is_whole_and_unclipped():
    run = alone("atari:space_invaders", "paac", n=256, life_cost=3)
    run.advance(episodes=1)
    assert run.returns()[0] >= 20 and run.returns()[0] % 5 == 0
    rewards = run.training.copies.rewards(run.seats.steps)
    assert set(rewards[run.seats.steps["ends"]]) <= {-3, -2} and rewards.max() <= 1
    assert rewards.min() < 0


@pytest.mark.parametrize("agent", ["async-q", "async-sarsa", "async-n-step-q"])
def test_the_value_methods_copy_their_target_network_on_time(agent):
    run = alone("cliff", agent, freeze_steps=20)
    first = run.team.frozen.copy()
    run.advance(19)
    assert (run.team.frozen == first).all() and (run.team.weights.online != first).any()
    run.advance(1)
    assert (run.team.frozen == run.team.weights.online).all()


@of_each_kind
def test_a_game_resumes_with_its_network_and_its_optimiser(agent):
    straight = Timeline(new_run(PONG, agent).setup)
    straight.run.network.weights.online[-7:] = 1  # so that it has errors before any point is won
    straight.cover(Stretch(25))
    resumed, before = through_a_file(straight), straight.run.network.weights
    resumed.cover(Stretch(15))
    after = resumed.run.network.weights
    assert resumed.run.steps == 40 and before.square.any()
    assert (after.square >= 0.9 * before.square).all() and (after.online != before.online).any()


@pytest.mark.parametrize(("preset", "staleness"), [("fast", 1), ("paper", 0)])
def test_paac_on_a_game_says_how_many_updates_behind_it_plays(preset, staleness):
    run = new_run("atari:pong", "paac", preset=preset, environments=2)
    assert run.seats.records["staleness"].tolist() == [staleness] * 2
