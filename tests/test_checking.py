"""`bellmap check` passes right agents in any style, and names the slip in a wrong one."""

import json

import pytest
from own_agents import (
    BEST_NEXT,
    EXPECTED_SARSA,
    Q_LEARNING,
    SARSA_AHEAD,
    SARSA_IN_ACT,
    SARSA_IN_LEARN,
    UPDATE,
    WITH_LISTS,
    changed,
    write,
)

from bellmap.runs.checking.check import check_agent

Q, S, E = "q-learning", "sarsa", "expected-sarsa"
TIE = "best[self.rng.integers(len(best))]"
ZEROS = "np.zeros((n_states, n_actions))"
LIMIT_AS_END = "if terminated else", "if terminated or truncated else"


def q(*pairs):
    return changed(Q_LEARNING, *pairs)


def cached(name):
    return f"self.{name}", f"vars(self).setdefault('kept', self.{name})"


RIGHT = {
    "lists": (Q, WITH_LISTS),
    "noise, single precision": (
        Q,
        q(
            *(TIE, "np.argmax(row + 1e-9 * self.rng.random(len(row)))"),
            *(ZEROS, "np.full((n_states, n_actions), 100, np.float32)"),
        ),
    ),
    "expected, permutation": (E, changed(EXPECTED_SARSA, TIE, "self.rng.permutation(best)[0]")),
    "chooses ahead": (S, changed(SARSA_AHEAD, ZEROS, "rng.normal(size=(n_states, n_actions))")),
    "waits for act": (S, SARSA_IN_ACT),
    "waits for learn": (S, SARSA_IN_LEARN),
}
WRONG = {
    "At a step limit you used target 1; it should be 5.5": (Q, q(*LIMIT_AS_END)),
    "Nothing follows a true end": (Q, q("reward if terminated else ", "")),
    "argmax always gives the first": (Q, q(TIE, "best[0]")),
    "earlier α": (Q, q(*cached("alpha"))),
    "earlier γ": (Q, q(*cached("gamma"))),
    "Changing epsilon makes no difference": (Q, q(*cached("epsilon"))),
    "a sign is wrong": (Q, q("+= self.alpha", "-= self.alpha")),
    "not multiplied by self.gamma": (Q, q("self.gamma * ", "")),
    "max starts from 0": (Q, q(BEST_NEXT, "max(0, *self.q[next_state])")),
    "you changed q[1]": (Q, q("self.q[state, action] +=", "self.q[next_state, action] +=")),
    "as well as": (Q, q("self.q[state, action] +=", "self.q[:, action] +=")),
    "floats": (Q, q(ZEROS, "np.zeros((n_states, n_actions), int)")),
    "wrong way round": (Q, q("< self.epsilon", ">= self.epsilon")),
    "never explores": (Q, q("< self.epsilon", "< 0")),
    "among all the actions": (Q, q("integers(len(row))", "integers(len(row) - 1)")),
    "changes self.epsilon": (Q, q(UPDATE, f"{UPDATE}        self.epsilon *= 0.9\n")),
    "You took the max": (S, Q_LEARNING),
    "and then took another": (S, changed(SARSA_AHEAD, "if self.held is None", "if True")),
    "forget that choice": (S, changed(SARSA_AHEAD, "None if terminated or truncated else ", "")),
    "next episode's first action": (
        S,
        changed(SARSA_IN_LEARN, "if terminated or truncated:", "if terminated:"),
    ),
    "A step limit is not an end": (S, changed(SARSA_IN_ACT, "0 if terminated else", "0 if 1 else")),
    "tied actions share": (E, changed(EXPECTED_SARSA, " / best.sum()", "")),
    "as Q-learning does": (E, Q_LEARNING),
    "line 18, `self.q[state, action] += self.alpa": (Q, q("self.alpha", "self.alpa")),
    "act returned None": (Q, q(f"return {TIE}", "pass")),
    "has the shape (3, 4)": (Q, q("((n_states, n_actions))", "((n_actions, n_states))")),
    "is nan": (Q, q("+= self.alpha", "+= np.nan")),
    "no method learn(self, state,": (Q, q("terminated, truncated)", "done)")),
    "SyntaxError": (Q, q("class Agent:", "class Agent")),
}


@pytest.mark.parametrize("style", RIGHT)
def test_a_right_agent_passes(style, tmp_path):
    like, source = RIGHT[style]
    assert check_agent(write(tmp_path, source), like) == []


@pytest.mark.parametrize("words", WRONG)
def test_a_slip_is_named(words, tmp_path):
    like, source = WRONG[words]
    assert words in " ".join(check_agent(write(tmp_path, source), like))


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("while True: pass", "line 1, `while True: pass`: still running"),
        (q("self.rng = rng", "sum(__import__('itertools').count())"), "stuck inside one built-in"),
    ],
    ids=["at import", "without the interpreter"],
)
def test_an_endless_loop_is_stopped(source, words, tmp_path, monkeypatch):
    monkeypatch.setenv("BELLMAP_PATIENCE", "0.1")
    assert words in check_agent(write(tmp_path, source), Q)[0]


def test_the_command_gives_its_verdict(command, refusal, tmp_path):
    status, out, _ = command("check --like q-learning", write(tmp_path, Q_LEARNING))
    assert (status, out) == (0, "my_agent.py updates and explores like q-learning.\n")
    status, out, _ = command("check --json --like sarsa", tmp_path / "my_agent.py")
    assert (status, json.loads(out)["ok"], len(json.loads(out)["problems"])) == (1, False, 1)
    assert "cannot read" in refusal("check --like sarsa", tmp_path / "absent.py")
