"""Runs save themselves. A crash is a second store on the same folder, with no shutdown."""

import math
import sqlite3
import time
from contextlib import closing

import numpy as np
import pytest
from sessions import Screen

from bellmap.runs.keeping import journal, store
from bellmap.runs.keeping.autosave import Autosave
from bellmap.runs.keeping.keeper import Keeper
from bellmap.runs.keeping.reopening import reopen_run, reopen_tab
from bellmap.runs.keeping.store import Store, file_of
from bellmap.runs.run import Stretch
from bellmap.runs.saving.run_file import read_run, saved_of, write_run
from bellmap.worlds.errors import InputError

TOMORROW = time.time() + 86_400


class KeptScreen(Screen):
    """Nothing is saved but what a frame waits for, and what `flush` asks for."""

    def __init__(self, folder, world="cliff", agent="q-learning", key="tab", number=None):
        super().__init__(world, agent)
        self.keeper = Keeper(Store(folder), lambda: None)
        self.store = self.keeper.store
        if number:
            reopened = reopen_run(self.store, number, lambda: None)
            self.keeper.inherit(*reopened)
            self.session.open([reopened.lane])
        self.autosave = Autosave(self.keeper, key, self.session)
        self.do("look")

    @property
    def number(self):
        return self.session.current.number

    def do(self, type, **fields):
        super().do(type, **fields)
        while not self.autosave.secure():
            self.settle()

    def learn(self, steps):
        self.session.current.timeline.cover(Stretch(steps))
        return self

    def settle(self):
        self.keeper.later(lambda: None).result()

    def flush(self):
        self.autosave.flush()
        self.settle()
        return self


def after_a_crash(folder):
    session = reopen_tab(Store(folder), "tab", lambda: None).session
    while session.transport.seeking is not None:
        session.transport.turn()
    return session


def listed(folder):
    return sorted((entry.name, entry.steps) for entry in Store(folder).entries())


def count_rows(folder):
    return Store(folder).database.ask("SELECT count(*) FROM runs")[0][0]


@pytest.mark.parametrize("agent", ["q-learning", "dyna-q", "sarsa-lambda"])
def test_a_crash_loses_no_confirmed_edit(tmp_path, agent):
    screen = KeptScreen(tmp_path, agent=agent).learn(300).flush()
    screen.learn(50).do("set", name="alpha", value=0.3)
    screen.learn(20).do("paint", states=[14], brush="wall")
    screen.do("undo")
    screen.do("move", action="N")
    screen.do("set", name="epsilon", value=0.4)
    confirmed, values = screen.run.edits.copy(), screen.run.values.copy()
    screen.learn(10)
    for _ in range(2):  # the second crash comes before anything more is saved
        run = after_a_crash(tmp_path).run
        assert (run.steps, len(run.edits), run.setup.values["epsilon"]) == (
            371,
            len(confirmed),
            0.4,
        )
        assert np.array_equal(run.values, values)


def test_steps_are_saved_when_that_is_due_and_only_if_there_are_new_ones(tmp_path):
    screen = KeptScreen(tmp_path).learn(30)
    record = screen.keeper.record(screen.session.current)
    screen.settle()
    for due, steps in (math.inf, []), (0, [("", 30)]):
        record.due = due
        screen.autosave.turn()
        screen.settle()
        assert listed(tmp_path) == steps
    record.due, latest = 0, record.saving
    screen.autosave.turn()
    assert record.saving is latest


def test_a_first_edit_is_enough_to_be_listed(tmp_path):
    screen = KeptScreen(tmp_path)
    assert listed(tmp_path) == []
    screen.do("set", name="alpha", value=0.3)
    assert after_a_crash(tmp_path).run.setup.values["alpha"] == 0.3
    assert listed(tmp_path) == [("", 0)]


def test_a_tab_comes_back_with_its_lanes_its_look_and_its_earlier_runs(tmp_path):
    screen = KeptScreen(tmp_path).learn(70)
    screen.do("compare", agents=["sarsa"], keep=True)
    screen.do("choose-lane", lane=1)
    screen.learn(40).do("seek", step=40)
    screen.flush().do("seek", step=25)
    screen.do("look", layer="visits")
    session = after_a_crash(tmp_path)
    assert [lane.run.setup.method.name for lane in session.lanes] == ["q-learning", "sarsa"]
    assert (session.chosen, session.run.steps, session.current.timeline.length) == (1, 25, 40)
    assert (session.look.layer, session.earlier[0][0].run.steps) == ("visits", 70)
    assert listed(tmp_path) == [("", 40), ("", 40), ("", 70)]


def test_the_store_holds_the_bytes_of_the_file(tmp_path):
    screen = KeptScreen(tmp_path).learn(100).flush()
    content = write_run(saved_of(screen.session.current.timeline))
    assert screen.store.database.ask("SELECT content FROM runs") == [(content,)]
    screen.store.rename(screen.number, "'; DROP TABLE runs; --")
    file = file_of(screen.store.recover(screen.number))
    assert read_run(file, "file").name == "'; DROP TABLE runs; --"


def test_a_reopened_run_goes_on_under_its_name_and_overwrites_nobody(tmp_path):
    first = KeptScreen(tmp_path).learn(100).flush()
    first.store.rename(first.number, "mine")
    second = KeptScreen(tmp_path, key="other", number=first.number).learn(5).flush()
    assert listed(tmp_path) == [("mine", 105)]
    first.learn(20).flush()
    second.learn(1).flush()
    assert listed(tmp_path) == [("mine", 106), ("mine", 120)]


def test_only_old_unnamed_runs_that_no_tab_has_are_dropped(tmp_path, monkeypatch):
    monkeypatch.setattr(store, "UNNAMED_RUNS_KEPT", 2)
    screens = [KeptScreen(tmp_path, key=str(n)).learn(n).flush() for n in range(1, 7)]
    screens[0].store.rename(screens[0].number, "keep")
    screens[5].store.delete(screens[5].number)
    Store(tmp_path).tidy(TOMORROW)
    assert count_rows(tmp_path) == 6
    monkeypatch.setattr(journal, "TABS_KEPT", 0)
    Store(tmp_path).tidy(TOMORROW)
    assert (listed(tmp_path), count_rows(tmp_path)) == ([("", 4), ("", 5), ("keep", 1)], 3)


@pytest.mark.parametrize("filename", ["runs.sqlite3", "journal.sqlite3"])
@pytest.mark.parametrize("cause", ["is damaged", "newer bellmap"])
def test_a_file_that_cannot_be_used_is_reported_and_left_alone(tmp_path, filename, cause):
    path = tmp_path / filename
    if cause == "is damaged":
        path.write_bytes(b"not a database" * 100)
    else:
        with closing(sqlite3.connect(path)) as connection:
            connection.execute("PRAGMA user_version = 99")
    before = path.read_bytes()
    screen = KeptScreen(tmp_path)
    screen.do("set", name="alpha", value=0.3)
    assert cause in screen.flush().autosave.failure
    assert path.read_bytes() == before


@pytest.mark.parametrize(
    ("breaking", "mending", "cause"),
    [
        ("query_only = 1", "query_only = 0", "is read-only"),
        ("max_page_count = 1", "max_page_count = 99999", "full disk"),
    ],
)
def test_saving_resumes_once_the_store_takes_writes(tmp_path, breaking, mending, cause):
    screen = KeptScreen(tmp_path).learn(10).flush()
    screen.keeper.later(lambda: screen.store.database.ask(f"PRAGMA {breaking}"))
    assert cause in screen.learn(200_000).flush().autosave.failure
    assert listed(tmp_path) == [("", 10)]
    screen.keeper.later(lambda: screen.store.database.ask(f"PRAGMA {mending}"))
    assert screen.flush().autosave.failure == ""
    assert listed(tmp_path) == [("", 200_010)]


def test_a_damaged_run_costs_the_tab_only_that_run(tmp_path):
    screen = KeptScreen(tmp_path).learn(10)
    damaged = screen.number
    screen.do("reset")
    screen.learn(3).flush()
    screen.store.database.ask("UPDATE runs SET content = x'00' WHERE number = ?", damaged)
    session = after_a_crash(tmp_path)
    assert (session.run.steps, len(session.earlier)) == (3, 0)
    with pytest.raises(InputError, match="corrupt"):
        screen.store.recover(damaged)
