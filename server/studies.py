"""Studies from the page: start one, ask how it stands, cancel it. A tab has one at a time."""

import asyncio
import secrets
import threading
import time
from concurrent.futures import CancelledError, ThreadPoolExecutor
from typing import Any
from weakref import WeakKeyDictionary

from fastapi import APIRouter, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import JSONResponse

from ..agents.method import Planner
from ..runs.session import Session
from ..runs.studies.metrics import METRICS, Metric
from ..runs.studies.results import Results
from ..runs.studies.running import run_study
from ..runs.studies.shelf import Shelf
from ..runs.studies.study import Measure, Study
from ..runs.studies.variants import Sweep, runs_on_screen, swept
from ..worlds.errors import InputError, unknown
from ..worlds.settings import SEED, Setting
from .exports import spreadsheet
from .sessions import Sessions

SECONDS_BETWEEN_REPORTS = 0.2
SECONDS_UNTIL_ABANDONED = 10
"""A tab that has not asked for this long is gone, and its study stops."""


class _Ongoing:
    def __init__(self, study: Study) -> None:
        self.key, self.results = secrets.token_hex(8), Results(study)
        self.asked_at, self.cancelled = time.monotonic(), False
        thread = ThreadPoolExecutor(1, "study")
        self.finished = asyncio.wrap_future(thread.submit(self._work))
        thread.shutdown(wait=False)

    def _work(self) -> str | None:
        """Returns why it stopped short, if it did."""
        study = self.results.study
        try:
            shelf = Shelf(study) if study.costly else None
            run_study(self.results, checkpoint=self._checkpoint, shelf=shelf)
        except CancelledError:
            return "the comparison was stopped"
        except InputError as error:
            return str(error)

    def _checkpoint(self) -> None:
        abandoned = time.monotonic() > self.asked_at + SECONDS_UNTIL_ABANDONED
        # Python joins these threads as it exits, and would wait for the whole study.
        if self.cancelled or abandoned or not threading.main_thread().is_alive():
            raise CancelledError


def study_routes(sessions: Sessions) -> APIRouter:
    router = APIRouter(prefix="/study")
    latest, ask = WeakKeyDictionary[Session, _Ongoing](), sessions.ask

    async def find(session: str, key: str) -> _Ongoing:
        tab = await ask(session, lambda it: it)
        if tab not in latest or latest[tab].key != key:
            raise InputError("this comparison is no longer kept; run it again")
        _check_in_sight(tab, latest[tab].results.study.measure.metric)
        return latest[tab]

    @router.get("/choices")
    async def choices(session: str) -> dict[str, Any]:
        return await ask(session, _choices)

    @router.post("")
    async def start(
        session: str,
        metric: str,
        seeds: str,
        length: str,
        unit: str,
        sweep: str = "",
        values: str = "",
    ) -> dict[str, str]:
        if metric not in METRICS:
            raise unknown("metric", metric, METRICS)
        if unit not in ("episodes", "steps"):
            raise unknown("unit", unit, ["episodes", "steps"])
        measure = Measure(METRICS[metric], unit, _count(unit, length), brief=True)
        tab, variants = await ask(session, lambda it: (it, runs_on_screen(it.lanes)))
        _check_in_sight(tab, measure.metric)
        if sweep:
            variants = await run_in_threadpool(swept, variants, Sweep.listed(sweep, values))
        study = Study(variants, measure, _count("seeds", seeds))
        if tab in latest:
            latest[tab].cancelled = True
        latest[tab] = _Ongoing(study)
        return {"key": latest[tab].key}

    @router.get("")
    async def standing(session: str, key: str) -> JSONResponse:
        """Answers after a short while, or as soon as the study is done."""
        ongoing = await find(session, key)
        ongoing.asked_at = time.monotonic()
        done, _ = await asyncio.wait([ongoing.finished], timeout=SECONDS_BETWEEN_REPORTS)
        if done and (problem := ongoing.finished.result()):
            raise InputError(problem)
        results = ongoing.results
        state = {"done": bool(done), "share": results.share_done}
        return await run_in_threadpool(lambda: JSONResponse(state | {"report": results.report()}))

    @router.get("/curves.csv")
    async def curves(session: str, key: str) -> Response:
        ongoing = await find(session, key)
        return spreadsheet(await run_in_threadpool(ongoing.results.csv))

    @router.delete("")
    async def cancel(session: str, key: str) -> None:
        """What it has found so far can still be downloaded."""
        (await find(session, key)).cancelled = True

    return router


def _count(name: str, typed: str) -> int:
    return Setting(name, name, "", 1, 1e15, whole=True).check(typed)


def _check_in_sight(session: Session, metric: Metric) -> None:
    if metric.exact:
        session.look.check_in_sight()


def _choices(session: Session) -> dict[str, Any]:
    runs = runs_on_screen(session.lanes)
    plans = any(isinstance(run.setup.method, Planner) for run in runs)
    settings = {setting.name: setting for run in runs for setting in run.setup.settings}
    return {
        "world": session.run.world.name,
        "continuing": session.run.world.continuing,
        "costly": any(lane.run.costly for lane in session.lanes),
        "blind": session.look.blind,
        "labels": [run.label for run in runs],
        "metrics": [
            {
                "name": metric.name,
                "title": metric.title,
                "allowed": not (metric.exact and session.look.blind)
                and (metric.on_simulators or not session.run.setup.simulated)
                and not (plans and not metric.checkpoints),
            }
            for metric in METRICS.values()
        ],
        "settings": [
            {
                "name": name,
                "title": f"{setting.symbol} {setting.label}".strip(),
                "values": _example(setting),
            }
            for name, setting in sorted(settings.items(), key=lambda each: each[1].folded)
            if "." not in name and setting is not SEED
        ],
    }


def _example(setting: Setting) -> str:
    """Values to begin from."""
    if setting.choices:
        return ", ".join(setting.choices)
    if (setting.low, setting.high) == (0, 1):
        usual = setting.default
        near_one = isinstance(usual, float) and usual > 0.5
        return "0.5, 0.8, 0.9, 0.99" if near_one else "0.01, 0.03, 0.1, 0.3"
    return ", ".join(str(n) for n in (0, 1, 4, 16) if setting.low <= n <= setting.high)
