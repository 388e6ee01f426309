"""`bellmap compare`: its table, and its figure as a page that needs nothing else."""

from argparse import Namespace
from pathlib import Path
from typing import Any

from ..runs.own.method import named_agent
from ..runs.saving.disk import check_destination, write_whole
from ..runs.studies.metrics import METRICS
from ..runs.studies.results import Results
from ..runs.studies.running import run_study
from ..runs.studies.shelf import Shelf
from ..runs.studies.study import Measure, Study
from ..runs.studies.variants import Sweep, variants_of_agents
from ..worlds.errors import InputError
from ..worlds.formats.reading import Reading
from . import printing
from .page import PLOTLY, STATIC, render_template

STYLES = ("theme.css", "study/figures.css")


def compare_agents(reading: Reading, arguments: Namespace) -> dict[str, Any]:
    world, notes = reading
    sweeps = [Sweep.listed(each.name, each.value) for each in arguments.vary]
    variants = variants_of_agents(world, map(named_agent, arguments.agent), arguments.set, sweeps)
    unit = "episodes" if arguments.steps is None else "steps"
    measure = Measure(METRICS[arguments.metric], unit, getattr(arguments, unit))
    results = Results(Study(variants, measure, arguments.seeds))
    if arguments.plot is not None:
        _check_writable(arguments.plot)  # now, and not after all the work
    printing.print_notes(notes)
    with printing.progress_bar("Comparing") as progress:
        shelf = Shelf(results.study, arguments.fresh)
        run_study(results, progress, ray=arguments.ray, shelf=shelf)
    printing.print_notes(shelf.notes())
    report = results.report()
    if arguments.plot is not None:
        _write_plot(arguments.plot, report)
    return report


def _check_writable(path: Path) -> None:
    if path.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"--plot writes a web page, so its name must end in .html, not {path}")
    check_destination(path, overwrite=True)


def _write_plot(path: Path, report: dict[str, Any]) -> None:
    page = render_template(
        "study-plot.html",
        report=report,
        plotly=PLOTLY.read_text("utf-8"),
        styles="".join((STATIC / name).read_text("utf-8") for name in STYLES),
        figures=(STATIC / "study" / "figures.js").read_text("utf-8"),
    )
    write_whole(page.encode(errors="replace"), path, overwrite=True)
