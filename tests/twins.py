"""The learners in plain Python, drawing the same random numbers as the compiled ones."""

import math
from collections import Counter, defaultdict
from itertools import accumulate

import numpy as np
from builders import END, outcomes_of

PLAIN = {"exploration": "epsilon-greedy", "decay_steps": 1, "step_size": "constant"}
"""For the linear methods, which have no such choices."""


def streams(seed):
    """The agent's generator and the world's."""
    return np.random.Generator(np.random.SFC64(seed)).spawn(2)


def pick(chances, draw):
    return sum(total <= draw for total in accumulate(chances[:-1]))


class QLearning:
    """Also what the others share. An entry is a state and an action, or a state and None."""

    predicts = False

    def __init__(self, table, settings):
        self.table, self.states, self.settings = table, outcomes_of(table), PLAIN | settings
        self.gamma, self.steps = settings["gamma"], 0
        self.rng, self.world_rng = streams(settings["seed"])
        self.q = defaultdict(lambda: settings["initial_value"])
        self.updates, self.visits = Counter(), Counter()
        self.held, self.traces, self.model = [], {}, {}

    def run(self, steps):
        """The returns of the episodes."""
        state, rewards, returns = self.begin(), [], []
        while self.steps < steps:
            action = self.act(state)
            outcomes = self.states[state][action]
            draw = self.world_rng.random() if len(outcomes) > 1 else 0
            _, after, reward = outcomes[pick([o[0] for o in outcomes], draw)]
            self.visits[state, action] += 1
            self.learn((state, None if self.predicts else action), reward, after)
            state, rewards, self.steps = after, [*rewards, reward], self.steps + 1
            if after is END or len(rewards) == self.settings["max_steps"]:
                self.end_episode(after)
                returns.append(sum(rewards))
                state, rewards, self.held, self.traces = self.begin(), [], [], {}
        return returns

    def entries(self):
        return [self.q[e] for state in range(len(self.states)) for e in self.entries_of(state)]

    def entries_of(self, state):
        return [(state, a) for a in ([None] if self.predicts else range(len(self.states[state])))]

    def row(self, state):
        return [0] if state is END else [self.q[e] for e in self.entries_of(state)]

    def begin(self):
        starts = self.table.starts.tolist()
        return starts[int(self.world_rng.random() * len(starts))] if len(starts) > 1 else starts[0]

    def epsilon(self):
        decays = self.settings["exploration"] == "decaying"
        return self.settings["epsilon"] / (1 + decays * self.steps / self.settings["decay_steps"])

    def chances(self, state):
        row, how, epsilon = self.row(state), self.settings["exploration"], 0
        if how == "ucb":
            tried = [self.visits[state, action] for action in range(len(row))]
            doubt, c = math.log(max(sum(tried), 1)), self.settings["confidence"]
            bonuses = [c * math.sqrt(doubt / n) if n else math.inf for n in tried]
            row = [q + bonus for q, bonus in zip(row, bonuses, strict=True)]
        weights = [q == max(row) for q in row]
        if how == "softmax":
            weights = [math.exp((q - max(row)) / self.settings["temperature"]) for q in row]
        elif how != "ucb":
            epsilon = self.epsilon()
        return [epsilon / len(row) + (1 - epsilon) * weight / sum(weights) for weight in weights]

    def act(self, state):
        draw = self.rng.random()
        if self.predicts:
            return int(draw * len(self.states[state]))
        if self.settings["exploration"] in ("softmax", "ucb"):
            return pick(self.chances(state), draw)
        row, epsilon = self.row(state), self.epsilon()
        if draw < epsilon:
            return int(draw / epsilon * len(row))
        return greedy(row, (draw - epsilon) / (1 - epsilon))

    def expected(self, state):
        row = self.row(state)
        chances = [1] if self.predicts else self.chances(state)
        return sum(chance * q for chance, q in zip(chances, row, strict=True))

    def alpha(self, entry):
        constant = self.settings["step_size"] == "constant"
        return self.settings["alpha"] if constant else 1 / self.updates[entry]

    def update(self, entry, target):
        self.updates[entry] += 1
        self.q[entry] += self.alpha(entry) * (target - self.q[entry])

    def learn(self, entry, reward, after):
        self.update(entry, reward + self.gamma * max(self.row(after)))

    def end_episode(self, after):
        pass


def greedy(row, draw):
    best = [action for action, value in enumerate(row) if value == max(row)]
    return best[int(draw * len(best))]


class TD0(QLearning):
    predicts = True


class ExpectedSarsa(QLearning):
    def learn(self, entry, reward, after):
        self.update(entry, reward + self.gamma * self.expected(after))


class DoubleQ(QLearning):
    def __init__(self, table, settings):
        super().__init__(table, settings)
        self.both = QLearning(table, settings), QLearning(table, settings)

    def learn(self, entry, reward, after):
        side = int(2 * self.rng.random())
        own, other = self.both[side], self.both[1 - side]
        favourite = greedy(own.row(after), self.rng.random())
        own.update(entry, reward + self.gamma * other.row(after)[favourite])
        self.q[entry] = (own.q[entry] + other.q[entry]) / 2


class NStepSarsa(QLearning):
    def learn(self, entry, reward, after):
        if len(self.held) == self.settings.get("n", 1):
            self.update_oldest(self.q[entry])
        self.held.append((entry, reward))

    def end_episode(self, after):
        action = self.act(after)
        while self.held:
            self.update_oldest(self.row(after)[action])

    def update_oldest(self, rest):
        rewards = [reward for _, reward in self.held]
        target = sum(self.gamma**k * each for k, each in enumerate([*rewards, rest]))
        self.update(self.held.pop(0)[0], target)


class MonteCarlo(QLearning):
    def learn(self, entry, reward, after):
        self.held.append((entry, reward))

    def end_episode(self, after):
        total = self.expected(after)
        while self.held:
            entry, reward = self.held.pop()
            total = reward + self.gamma * total
            if self.settings["visits"] == "every" or entry not in dict(self.held):
                self.update(entry, total)


class MonteCarloPrediction(MonteCarlo):
    predicts = True


class Traced(QLearning):
    def update(self, entry, target):
        error, decay = target - self.q[entry], self.gamma * self.settings["lambda"]
        kept = decay * self.traces.pop(entry, 0) * (self.settings["trace"] == "accumulating")
        self.traces = {e: decay * z for e, z in self.traces.items() if decay * z >= 1e-6}
        self.traces[entry] = 1 + kept
        self.updates[entry] += 1
        for each, trace in self.traces.items():
            self.q[each] += self.alpha(each) * trace * error


class TDLambda(Traced):
    predicts = True


class SarsaLambda(Traced, NStepSarsa):
    pass


class QLambda(Traced):
    def learn(self, entry, reward, after):
        if self.q[entry] < max(self.row(entry[0])):
            self.traces = {}
        super().learn(entry, reward, after)


class Dyna(QLearning):
    def learn(self, entry, reward, after):
        super().learn(entry, reward, after)
        for untried in self.entries_of(entry[0]) if "kappa" in self.settings else ():
            self.model.setdefault(untried, (0, entry[0], 0))
        self.model[entry] = reward, after, self.steps
        for _ in range(self.settings["replays"]):
            entry = list(self.model)[int(self.rng.random() * len(self.model))]
            reward, after, when = self.model[entry]
            bonus = self.settings.get("kappa", 0) * math.sqrt(self.steps - when)
            super().learn(entry, reward + bonus, after)


TWINS = {
    "q-learning": QLearning,
    "sarsa": NStepSarsa,
    "expected-sarsa": ExpectedSarsa,
    "double-q": DoubleQ,
    "td0": TD0,
    "mc-prediction": MonteCarloPrediction,
    "mc-control": MonteCarlo,
    "n-step-sarsa": NStepSarsa,
    "td-lambda": TDLambda,
    "sarsa-lambda": SarsaLambda,
    "q-lambda": QLambda,
    "dyna-q": Dyna,
    "dyna-q-plus": Dyna,
}
