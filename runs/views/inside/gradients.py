"""A policy-gradient agent's batch, each step's push, and the ladder's variance and bias."""

import numpy as np

from ....agents.deep.parts import PolicyParts
from ....agents.gradients.ladder import RUNGS, TD, Batch
from ....agents.method import one_step
from ....worlds.errors import counted
from ...deep.network_run import NetworkRun
from ...ladder import measure_ladder, play_trial
from ...learner_run import LearnerRun
from ..working import Entry, Update, entry_of, number
from .figures import Figure, Series

ADVANTAGES = (
    "{target|G₀}",
    "{target|Gₜ}",
    "{target|Gₜ} − {old|b}",
    "{target|Gₜ} − {old|V(s)}",
    "{target|Q(s,a)} − {old|V(s)}",
    one_step("V(s′)") + " − {old|V(s)}",
)
TITLES = "whole return", "reward to go", "− constant", "− learned V", "Q − V", "TD error"
MOST_EPISODES, MOST_STEPS = 12, 60
TRIAL_EPISODES, TRIAL_STEPS = 200, 4_096


def gradient_figures(run: LearnerRun, batch: Batch) -> list[Figure]:
    return [_episodes(run, batch), _ladder(run, batch)]


def gradient_formula(run: LearnerRun, batch: Batch) -> str:
    """That of the last batch, whose numbers are on show."""
    rung = batch.tally["rung"][0] if len(_used(batch)) else _chosen_rung(run)
    return "{entry|A(s,a)} ← " + ADVANTAGES[rung]


def gradient_working(run: LearnerRun, batch: Batch, withheld: bool) -> tuple[list[Update], str]:
    """The last batch's strongest push, and how far the next batch has got."""
    steps, tally, wanted = _used(batch), batch.tally[0], run.setup.values["batch_episodes"]
    gathering = f"Gathering episode {min(tally['episodes'] + 1, wanted)} of {wanted}"
    if not len(steps):
        return [], f"{gathering}; then θ moves along their mean Σ A ∇log π(a|s)."
    step, rung = steps[np.abs(steps["weight"]).argmax()], tally["rung"]
    advantage = float(step["weight"] / step["fade"])
    targets = advantage, *[step["to_go"]] * 3, step["q"], 0.0
    terms: dict[str, float | None] = {
        "target": float(targets[rung]),
        "old": float(tally["baseline"] if RUNGS[rung] == "constant" else step["value"]),
        "reward": float(step["reward"]),
        "gamma": float(tally["gamma"]),
        "bootstrap": 0.0 if step["ends"] else float(step["next_value"]),
        "result": None if withheld else advantage,
    }
    written, argument = _entry(run, int(step["pair"]))
    read = [Entry(int(step["next_state"]))] if rung == TD and not step["ends"] else []
    moved = ""
    if not (withheld or run.setup.simulated):
        now = float(run.policy(run.learned())[step["pair"]])
        moved = f" π(a|s): {number(round(step['chance'], 3))} → {number(round(now, 3))}."
    aside = f"The strongest push of the last batch, in Σ A ∇log π(a|s).{moved} {gathering}."
    return [Update("A", argument, written, read, None, terms)], aside


def pushes_of(run: LearnerRun, batch: Batch) -> np.ndarray:
    """Rows of state, slot and push, from −1 to 1: the last batch's weights, summed by pair."""
    steps, table = _used(batch), run.world.table
    pairs, places = np.unique(steps["pair"], return_inverse=True)
    totals, states = np.bincount(places, steps["weight"]), table.states_of(pairs)
    shares = totals / (np.abs(totals).max(initial=0) or 1)
    return np.column_stack([states, pairs - table.first_pair[states], shares]).astype(np.float32)


def _used(batch: Batch) -> np.ndarray:
    return np.asarray(batch.used)[: batch.tally["used_steps"][0]]


def _chosen_rung(run: LearnerRun) -> int:
    return RUNGS.index(run.setup.values.get("weight") or run.setup.values["advantage"])


def _entry(run: LearnerRun, pair: int) -> tuple[Entry, str]:
    if run.setup.simulated:
        return Entry(0), f"s,{run.world.action_names[run.world.table.action[pair]]}"
    return entry_of(run.world, pair, True)


def _episodes(run: LearnerRun, batch: Batch) -> Figure:
    steps, rows = _used(batch), []
    episodes = np.split(steps, np.flatnonzero(steps["last"]) + 1)[:-1]
    for episode in episodes[:MOST_EPISODES]:
        shown = episode[:: -(-len(episode) // MOST_STEPS)]
        pushes = Series.of("", shown["weight"]).values
        total = episode["to_go"][0]
        labels = [_entry(run, pair)[1] for pair in shown["pair"].tolist()]
        rows.append(Series(f"G = {number(float(f'{total:.3g}'))}", pushes, labels))
    note = "Up makes a step's action likelier; down, rarer."
    if any(len(episode) > MOST_STEPS for episode in episodes[:MOST_EPISODES]):
        note += " Long episodes are sampled."
    title = f"The last batch: {counted(len(episodes), 'episode')}"
    if not episodes:
        title, note = "The last batch", "None is complete yet. Press Episode or Play."
    return Figure("episodes", title, note, rows)


def _ladder(run: LearnerRun, batch: Batch) -> Figure:
    if isinstance(run, NetworkRun) and isinstance(run.network, PolicyParts):
        scores, episodes = run.network.scores, int(batch.tally["used_episodes"][0])
        how = "of the last batch, in the last layer. Bias is estimated against Monte Carlo."
    else:
        trial = play_trial(run, TRIAL_EPISODES, TRIAL_STEPS)
        scores, episodes = measure_ladder(run, trial), int(trial.steps["last"].sum())
        how = "under this policy. Bias is against a perfect critic."
    title = "One episode's gradient, by rung"
    if episodes < 2:
        return Figure("bars", title, "A variance takes two whole episodes.")
    series = [Series.of("variance", scores[0]), Series.of("bias²", scores[1])]
    note = f"On the same {episodes} episodes {how}"
    chosen = [_chosen_rung(run)]
    return Figure("bars", title, note, series, list(TITLES), marked=chosen, logarithmic=True)
