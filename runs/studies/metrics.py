"""What a study can measure. The command line and the page both list these."""

from typing import NamedTuple


class Metric(NamedTuple):
    name: str
    title: str
    exact: bool = False
    """Whether it needs the exact answer, and so gives the model away."""
    checkpoints: int = 0
    """How often, at most, a run is stopped to take it. 0 for one that is read off the moves."""
    by_median: bool = False
    """For one that is often unbounded, which leaves no useful mean."""
    on_simulators: bool = False


METRICS = {
    metric.name: metric
    for metric in (
        Metric("return", "Return", on_simulators=True),
        Metric("reward", "Reward per step"),
        Metric("total-reward", "Total reward"),
        Metric("best-action", "Share of best actions", exact=True),
        Metric("error", "Distance from the exact answer", exact=True, checkpoints=500),
        Metric("greedy-value", "Value of the greedy policy", True, checkpoints=25, by_median=True),
    )
}
