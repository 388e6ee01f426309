"""A poll's histogram, and fair shares of a thread."""

import math
from types import SimpleNamespace

import pytest

from bellmap.runs import fair_shares
from bellmap.runs.fair_shares import FairShares, Share
from bellmap.runs.polls import Poll
from bellmap.runs.questions import Question, Truth
from bellmap.worlds.errors import InputError


def bars(poll):
    return [(bar.label, bar.votes, bar.right) for bar in poll.histogram()]


def test_numbers_that_are_near_enough_count_as_the_truth():
    poll = Poll(Question("?"), dict(zip("abcd", [-0.19, -0.188, -0.1, 5.0], strict=True)))
    assert bars(poll) == [
        ("−0.19", 1, False),
        ("−0.188", 1, False),
        ("−0.1", 1, False),
        ("5", 1, False),
    ]
    poll.truth = Truth((-0.1875,))
    assert bars(poll) == [("−0.1875", 2, True), ("−0.1", 1, False), ("5", 1, False)]


def test_rare_numbers_are_gathered():
    poll = Poll(Question("?"), {str(n): float(min(n, 19)) for n in range(30)})
    assert bars(poll)[-2:] == [("19", 11, False), ("other", 15, False)]
    with pytest.raises(InputError, match="number"):
        poll.vote("late", "north")


def test_long_turns_earn_no_more_than_short_ones_and_a_click_goes_first(monkeypatch):
    now, used, order = [0.0], {}, []
    clock = SimpleNamespace(monotonic=lambda: now[0], thread_time=lambda: now[0])
    monkeypatch.setattr(fair_shares, "time", clock)

    def share(name, seconds, wait=0.0):
        def turn():
            now[0] += seconds
            used[name] = used.get(name, 0) + seconds
            order.append(name)
            return wait

        return Share(turn, [])

    fair, clicker = FairShares(), share("clicker", 0.001, math.inf)
    fair.shares += [share("long", 0.02), share("short", 0.001), clicker]
    while now[0] < 2:
        fair.turn()
    fair.shares.append(share("late", 0.005))
    while now[0] < 5:
        fair.turn()
    assert [used[name] for name in ("long", "short", "late")] == pytest.approx([2, 2, 1], abs=0.06)
    clicker.woken = True
    clicker.inbox.append("step")
    fair.turn()
    assert order[-1] == "clicker"
