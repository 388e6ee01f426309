"""A damaged file or link is refused in one line, or else opens as a run that can go on."""

import copy
import json
import random
import zlib
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pytest
from test_saving import EXPECTED, NETWORK_SAMPLES, SAMPLES

from bellmap.runs.run import Stretch
from bellmap.runs.saving.columns import columns_of
from bellmap.runs.saving.links import link_text, read_link
from bellmap.runs.saving.run_file import (
    HEADER,
    MAX_RUN_BYTES,
    framed,
    read_run,
    recipe_to_json,
    timeline_of,
    write_run,
)
from bellmap.worlds.errors import InputError

FILE = (SAMPLES / "v1-traces.bellmap").read_bytes()
LINK = EXPECTED["v1-traces"]["link"]
ODD_JSON = [None, True, -1, 0, 1, 3, 40, 2**31, 2**70, 10**400, 0.5, np.nan, "", "wall", [], {}]
ODD_WHOLE = [-2, -1, 0, 1, 2, 5, 47, 48, 200, 2**18, 2**31, 2**59, 2**63 - 1]
ODD_REAL = [np.nan, np.inf, -1e308, 1e99, -1.0, 0.0, 2.0]
ROUNDS = 12


def refusal_of(stored):
    with pytest.raises(InputError) as error:
        read_link(stored) if isinstance(stored, str) else read_run(stored, "run.bellmap")
    assert "\n" not in str(error.value)
    return str(error.value)


def sample(name):
    return read_run((SAMPLES / f"{name}.bellmap").read_bytes(), name)


def forged(saved, change):
    """A file with a good checksum, whose columns have been changed."""
    arrays = {name: array.copy() for name, array in saved.head.arrays.items()}
    change(dict(columns_of(arrays)))
    return write_run(replace(saved, head=replace(saved.head, arrays=arrays)))


@pytest.mark.parametrize("stored", [FILE, LINK], ids=["file", "link"])
def test_every_cut_is_called_one(stored):
    assert all("cut off" in refusal_of(stored[:length]) for length in range(len(stored)))


def test_every_changed_byte_is_noticed():
    for place in range(12, len(FILE)):
        assert "corrupt" in refusal_of(FILE[:place] + bytes([FILE[place] ^ 4]) + FILE[place + 1 :])
    for place in range(2, len(LINK) - 9):
        assert "corrupt" in refusal_of(LINK[:place] + "ab"[LINK[place] == "a"] + LINK[place + 1 :])
    assert "corrupt" in refusal_of(FILE + b"\n")
    assert "not a saved run" in refusal_of(b'map = "S . G"')
    assert "holds no run" in refusal_of("http://127.0.0.1:8470/")


def test_a_newer_version_is_called_one():
    assert "newer" in refusal_of(FILE[:10] + b"\3\0 whatever follows")
    assert "newer" in refusal_of("3.whatever~follows")


def test_what_is_oversized_or_unpacks_to_be_is_called_so():
    assert "too large" in refusal_of(FILE + bytes(MAX_RUN_BYTES))
    assert "too large once unpacked" in refusal_of(framed(bytes(MAX_RUN_BYTES + 1)))
    assert "too large once unpacked" in refusal_of(link_text(bytes(9_000_000)))
    assert "too large" in refusal_of("1." + "a" * 9_000_000)
    assert "corrupt" in refusal_of(link_text(b"[" * 100_000))


def test_a_link_survives_the_post():
    wrapped = f" http://localhost:9/%23run%3D{LINK[:70]}\r\n {LINK[70:]}). "
    assert read_link(wrapped).checksum == read_link(LINK).checksum


@pytest.mark.parametrize(
    ("name", "column", "value"),
    [
        ("q-learning", "values", np.nan),
        ("q-learning", "counts", -1),
        ("q-learning", "history.progress.state", 48),
        ("q-learning", "history.progress.bin_shift", 64),
        ("q-learning", "history.moves.pair", 192),
        ("held-step", "memory.steps.reward_index", 10**6),
        ("window", "memory.pending.waiting.oldest", 0),
        ("episode", "memory.pending.waiting.stop", 2**18 + 1),
        ("traces", "memory.entries", 144),
        ("traces", "memory.entries", 192),
        ("traces", "memory.live", 193),
        ("twins", "memory.both", np.inf),
        ("changing-maze", "memory.known", 10**6),
        ("changing-maze", "memory.outcomes.pair", 3),
        ("changing-maze", "memory.outcomes.next_state", 54),
        ("changing-maze", "memory.outcomes.tried", 10**6),
        ("planner", "policy", 0.0),
        ("planner", "progress.entry", 12),
    ],
)
def test_state_that_does_not_fit_the_world_is_refused(name, column, value):
    content = forged(sample(f"v1-{name}"), lambda columns: columns[column].fill(value))
    assert "corrupt" in refusal_of(content)


@pytest.mark.parametrize(
    ("name", "column", "value"),
    [
        ("linear", "memory.weights", np.inf),
        ("linear", "memory.pending.steps.next_state", 48),
        ("linear", "memory.pending.waiting.oldest", 0),
        ("gradient", "memory.moments", -1),
        ("gradient", "memory.batch.tally.steps", 2**15),
        ("gradient", "memory.batch.tally.used_steps", 2**15 + 1),
        ("gradient", "memory.batch.tally.rung", 6),
        ("gradient", "memory.batch.gathered.state", 48),
        ("gradient", "memory.batch.gathered.pair", 192),
        ("gradient", "memory.batch.gathered.reward_index", 10**6),
        ("gradient", "memory.batch.used.last", False),
        ("dqn", "network.weights.online", np.nan),
        ("dqn", "network.weights.online", 1e30),
        ("dqn", "network.frozen", 1e30),
        ("dqn", "network.weights.square", -1),
        ("dqn", "network.weights.mean", 1e30),
        ("dqn", "network.weights.updates", -1),
        ("dqn", "network.unit", 0),
        ("dqn", "network.unit", 1e99),
        ("dqn", "network.replay.added", 10**6),
        ("dqn", "network.replay.observations", 48),
        ("dqn", "network.replay.slots.action", 4),
        ("dqn", "network.replay.slots.reward_index", 10**6),
        ("dqn", "network.lessons.samples.last_slot", 10**6),
        ("dqn", "network.lessons.tally.updates", 257),
        ("cart-pole", "history.progress.episode_steps", 0),
        ("cart-pole", "network.critic.square", -1),
        ("cart-pole", "network.replay.added", 0),
        ("cart-pole", "network.batch.gathered.reward_index", 2),
        ("paac", "network.weights.online", 1e30),
        ("paac", "network.seats.records.steps", 0),
        ("paac", "network.seats.records.steps", 10**6),
        ("paac", "network.seats.records.held", 5),
        ("paac", "network.seats.records.state", 48),
        ("paac", "network.seats.records.taught_action", 4),
        ("paac", "network.seats.steps.action", 4),
        ("paac", "network.seats.steps.paid", 10**6),
        ("paac", "network.seats.steps.value", 1e99),
        ("paac", "network.seats.next_observations", 48),
        ("paac", "reading.actions", -1),
        ("paac", "clock.seconds", -1),
        ("a3c", "network.frozen", 1e30),
        ("a3c", "network.weights.square", -1),
        ("a3c", "network.seats.actions", 2),
        ("a3c", "network.seats.records.episode_steps", 100_000),
    ],
)
def test_weights_and_buffers_that_cannot_be_are_refused(name, column, value):
    content = forged(sample(f"v2-{name}"), lambda columns: columns[column].fill(value))
    assert "corrupt" in refusal_of(content)


def test_a_simulations_episode_holds_only_its_own_actions():
    saved = sample("v2-cart-pole")
    facts = saved.head.facts | {"actions": [2] * len(saved.head.facts["actions"])}
    assert "corrupt" in refusal_of(write_run(replace(saved, head=replace(saved.head, facts=facts))))


def mangled(data, rng):
    """JSON with one part replaced or removed."""
    data = parent = copy.deepcopy(data)
    while True:
        key = rng.choice(list(parent) if isinstance(parent, dict) else range(len(parent)))
        if not (isinstance(child := parent[key], dict | list) and child and rng.random() < 0.9):
            break
        parent = child
    if rng.random() < 0.15:
        del parent[key]
    elif isinstance(child, str) and len(child) > 40:
        place = rng.randrange(len(child))
        parent[key] = child[:place] + rng.choice('#.SG9\n"') + child[place + 1 :]
    else:
        parent[key] = rng.choice(ODD_JSON)
    return json.dumps(data).encode()


def use(timeline):
    timeline.seek(timeline.run.steps)
    for _ in range(2):
        timeline.travel()
        with suppress(InputError):  # the values may diverge
            timeline.cover(Stretch(20 if timeline.run.costly else 1_300))
        assert np.isfinite(timeline.run.values).all()
        timeline.run.policy(timeline.run.learned())
        timeline.seek(0)


@pytest.mark.parametrize("name", [*EXPECTED, *NETWORK_SAMPLES])
def test_forgeries_are_refused_or_can_step(name):
    rng, saved = random.Random(name), sample(name)
    description, _, columns = zlib.decompress(write_run(saved)[HEADER.size :]).partition(b"\n")

    def spoil(columns):
        column = rng.choice([each for each in columns.values() if each.size])
        odd = np.array(rng.choice(ODD_REAL if column.dtype.kind == "f" else ODD_WHOLE))
        place = rng.choice([0, rng.randrange(column.size), slice(None)])
        with np.errstate(over="ignore"):
            column.flat[place] = odd.astype(column.dtype)

    for _ in range(ROUNDS):
        flipped = bytearray(columns)
        flipped[rng.randrange(len(flipped))] ^= 1 << rng.randrange(8)
        for stored in (
            forged(saved, spoil),
            framed(mangled(json.loads(description), rng) + b"\n" + columns),
            framed(description + b"\n" + flipped),
            link_text(mangled(recipe_to_json(saved), rng)),
        ):
            try:
                linked = isinstance(stored, str)
                opened = read_link(stored) if linked else read_run(stored, name)
            except InputError as error:
                assert "corrupt" in str(error) and "\n" not in str(error)
            else:
                use(opened.timeline() if linked else timeline_of(opened))
