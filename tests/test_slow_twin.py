"""Each compiled method against a few lines of plain Python that draw the same numbers."""

from itertools import accumulate

import numpy as np
import pytest
from builders import END, entries, grid, new_run, outcomes_of, random_grid
from pytest import approx


def streams(seed):
    """The agent's generator and the world's."""
    return np.random.Generator(np.random.SFC64(seed)).spawn(2)


def twin(table, agent, steps, seed, alpha, gamma, max_steps, initial_value, epsilon=1, **world):
    states, starts = outcomes_of(table), table.starts.tolist()
    agent_rng, world_rng = streams(seed)
    q = [[initial_value] * len(actions) for actions in states]
    v = [initial_value] * len(states)

    def begin():
        return starts[int(world_rng.random() * len(starts))] if len(starts) > 1 else starts[0]

    def act(state):
        draw = agent_rng.random()
        if draw < epsilon:
            return int(draw / epsilon * len(q[state]))
        best = [action for action, value in enumerate(q[state]) if value == max(q[state])]
        return best[int((draw - epsilon) / (1 - epsilon) * len(best))]

    def move(outcomes):
        draw = world_rng.random() if len(outcomes) > 1 else 0
        passed = sum(total <= draw for total in accumulate(o[0] for o in outcomes[:-1]))
        return outcomes[passed][1:]

    def update(row, column, reward, ahead):
        row[column] += alpha * (reward + gamma * ahead - row[column])

    state, rewards, returns, waiting = begin(), [], [], None
    for _ in range(steps):
        action = act(state)
        after, reward = move(states[state][action])
        rewards.append(reward)
        over = after is END or len(rewards) == max_steps
        if agent == "q-learning":
            update(q[state], action, reward, 0 if after is END else max(q[after]))
        elif agent == "td0":
            update(v, state, reward, 0 if after is END else v[after])
        else:
            if waiting:
                update(*waiting, q[state][action])
            waiting = q[state], action, reward
            if over:
                imagined = act(after or 0)  # drawn at a true end too, where it counts for nothing
                update(*waiting, 0 if after is END else q[after][imagined])
                waiting = None
        state = after
        if over:
            returns.append(sum(rewards))
            state, rewards = begin(), []
    return v if agent == "td0" else [value for row in q for value in row], returns


@pytest.mark.parametrize("agent", ["q-learning", "sarsa", "td0"])
@pytest.mark.parametrize("seed", range(8))
def test_the_compiled_method_matches_its_twin(agent, seed):
    settings = {"max_steps": 25, "alpha": 0.3, "epsilon": 0.2}
    world = random_grid(seed, **settings) if seed else grid("S . 1/S S -1", slip=0.3, **settings)
    run = new_run(world, agent, seed=seed, initial_value=seed % 3)
    run.advance(2_000)
    values, returns = twin(world.table, agent, 2_000, **run.setup.values)
    assert entries(run) == approx(values, rel=1e-12)
    assert run.returns() == approx(returns)


def test_numpys_streams_have_not_changed():
    """If they do, every saved recipe replays differently."""
    assert [rng.random() for rng in streams(0)] == [0.5484188289858579, 0.9154380682102005]


@pytest.mark.parametrize(
    ("agent", "returns"),
    [
        ("q-learning", [-12, -15, -30, -15, -25, -24, -33, -17]),
        ("sarsa", [-12, -22, -23, -18, -38, -21, -20, -24]),
        ("td0", [-15, -35, -12, -43, -15, -14, -36, -27]),
    ],
)
def test_a_seed_gives_the_run_that_it_always_has(agent, returns):
    run = new_run("slippery", agent, seed=7)
    run.advance(episodes=8)
    assert run.returns().tolist() == returns
