"""The memory budget and the limits on uploads. What is in use is made up from what the tabs hold."""

import contextlib
import gzip
import threading

import numpy as np
import pandas as pd
import pytest
from helpers import CASES
from tab import Tab

from core.limits import MEGABYTE
from ui.environment import check_environment
from ui.session import allowance, memory
from ui.session.cache import Halted
from ui.session.choices import Set
from ui.session.files import Receive
from ui.session.results import best_fit
from ui.session.work import File

HELD = 30 * MEGABYTE  # by a tab with a table


@pytest.fixture(scope="module")
def table():
    """Reading it claims about 5 MB."""
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(12_000, 4)), columns=list("abcd"))
    return frame.assign(y=random.integers(2, size=len(frame))).to_csv(index=False).encode()


class Server:
    def __init__(self, monkeypatch, megabytes):
        self.caches = []
        self.memory = memory.Memory(megabytes * MEGABYTE, 0, self.in_use, lambda: self.caches)
        monkeypatch.setattr("ui.session.visitor.server_memory", lambda: self.memory)
        monkeypatch.setattr(memory, "PATIENCE", 0.05)
        monkeypatch.setattr(memory, "GLANCE_SECONDS", 0.01)
        monkeypatch.setattr(memory, "TINY", MEGABYTE)
        monkeypatch.setattr(memory, "release", lambda: None)

    def in_use(self):
        return HELD * sum(bool(cache.tables) for cache in self.caches)

    def tab(self):
        tab = Tab()
        self.caches.append(tab.connection.cache)
        return tab


def idle(tab, seconds):
    tab.connection.cache.used_at -= seconds
    return tab


def test_the_longest_idle_tab_makes_room_and_comes_back_whole(monkeypatch, table):
    server = Server(monkeypatch, 75)
    first, second = (server.tab().upload(table).do(Set("epochs", 77)) for _ in range(2))
    before = best_fit(second.me).to_json()
    idle(first, 60), idle(second, 600)
    assert server.tab().upload(table).work.count("mine.csv")
    assert [bool(cache.tables) for cache in server.caches] == [True, False, True]
    assert second.connection.cache.was_dropped

    assert (best_fit(second.do().me).to_json(), second.settings.epochs) == (before, 77)
    assert (second.asked, bool(first.connection.cache.tables)) == (["mine.csv"] * 2, False)


def test_busy_tabs_stay_and_the_newcomer_is_told_why(monkeypatch, table):
    server = Server(monkeypatch, 62)
    server.tab().upload(table)
    server.memory.in_use = lambda: 60 * MEGABYTE
    late = server.tab().upload(table)
    assert "other visitors are using it" in late.notes and "Nothing was changed" in late.notes
    assert (late.me.work.upload, bool(server.caches[0].tables)) == (None, True)

    server.memory.in_use = server.in_use
    server.memory.budget *= 2
    assert late.upload(table).me.work.upload


def test_a_refusal_while_restoring_loses_no_choice_and_is_not_remembered(monkeypatch, table):
    server = Server(monkeypatch, 100)
    tab = server.tab().upload(table).do(Set("degree", 2))
    work = tab.me.work
    tab.connection.cache.drop()
    server.memory.in_use = lambda: 99 * MEGABYTE
    with pytest.raises(Halted, match="memory") as halt:
        best_fit(tab.do().me)
    assert (halt.value.button, tab.me.work) == ("Try again", work)
    server.memory.in_use = server.in_use
    assert len(best_fit(tab.do().me).recipe.names) == 1 + 4 + 10


@pytest.mark.parametrize(
    "kind", ["a small file of many cases", "a small file that unpacks", "many terms", "a workbook"]
)
def test_what_could_never_fit_is_refused_by_size_and_drops_nobody(monkeypatch, table, kind):
    server = Server(monkeypatch, 50)
    other, tab = idle(server.tab().upload(table), 600), server.tab()
    server.memory.in_use = lambda: 0
    if kind == "many terms":
        tab.upload(table).do(Set("degree", 6))
    elif kind == "a workbook":
        monkeypatch.setattr("core.limits.TO_READ_A_CELL", 10 * MEGABYTE)
        tab.upload(CASES / "two_tier_header.xlsx")
    elif kind == "a small file that unpacks":
        tab.upload(gzip.compress(b"x,y\n" + b"1,0\n2,1\n" * 2_000_000), "mine.csv.gz")
    else:
        tab.upload("dose,died,count\nlow,yes,900000\nlow,no,800000\nhigh,yes,700000\nhigh,no,600000\n")
    assert "it has 45 MB for all visitors" in tab.notes and "--memory" in tab.notes
    assert other.connection.cache.tables


def test_a_file_that_could_never_be_used_is_refused_unread_or_unsent(monkeypatch):
    tab = Server(monkeypatch, 50).tab()
    monkeypatch.setattr("core.tables.read.typed", None)
    assert "for all visitors" in tab.upload(b"x,y\n" + b"1,0\n2,1\n" * 140_000).notes
    assert "about 60 MB" in tab.do(Receive("upload", (File("a", "big.csv", 10 * MEGABYTE),))).notes
    assert tab.asked == ["mine.csv"]


def test_a_step_waits_for_anothers_claim_to_end(monkeypatch):
    server = Server(monkeypatch, 100)
    monkeypatch.setattr(memory, "PATIENCE", 60)
    one, two = (server.tab().connection.cache for _ in range(2))
    is_waiting, order = threading.Event(), []

    def second():
        with server.memory.claimed(two, 60 * MEGABYTE, lambda: contextlib.nullcontext(lambda _: is_waiting.set())):
            order.append("second")

    with server.memory.claimed(one, 60 * MEGABYTE, None):
        (thread := threading.Thread(target=second)).start()
        assert is_waiting.wait(20)
        order.append("first")
    thread.join()
    assert order == ["first", "second"]


def test_large_steps_leave_room_for_small_ones(monkeypatch):
    server = Server(monkeypatch, 1000)
    server.memory.in_use = lambda: 880 * MEGABYTE
    cache = server.tab().connection.cache
    with pytest.raises(memory.NoRoom), server.memory.claimed(cache, 30 * MEGABYTE, None):
        pass
    server.memory.in_use = lambda: 980 * MEGABYTE
    with server.memory.claimed(cache, 10 * MEGABYTE, None):
        pass


def test_the_budget_is_a_share_of_what_a_container_allows(monkeypatch, tmp_path):
    (tmp_path / "own").write_text("0::/system.slice/logitlab.service\n")
    (tmp_path / "system.slice" / "logitlab.service").mkdir(parents=True)
    (tmp_path / "system.slice" / "logitlab.service" / "memory.max").write_text("max\n")
    (tmp_path / "system.slice" / "memory.max").write_text("800000000\n")
    monkeypatch.setattr(allowance, "OWN_GROUP", tmp_path / "own")
    monkeypatch.setattr(allowance, "GROUPS", tmp_path)
    monkeypatch.setattr(allowance, "is_shared", lambda: True)
    assert allowance.memory_budget() == 400_000_000
    monkeypatch.setenv("LOGITLAB_MEMORY", "0.5")
    assert allowance.memory_budget() == 512 * MEGABYTE
    monkeypatch.setenv("LOGITLAB_MEMORY", "2048")
    assert allowance.memory_budget() == 800_000_000


@pytest.mark.parametrize(("name", "text"), [("MEMORY", "2GB"), ("UPLOAD_LIMIT", "-1"), ("NO_CLASS_CODE", "true")])
def test_a_mistake_in_the_environment_is_named_at_the_start(monkeypatch, name, text):
    monkeypatch.setenv(f"LOGITLAB_{name}", text)
    with pytest.raises(SystemExit, match=f"LOGITLAB_{name} in the environment: '{text}'"):
        check_environment()


@pytest.mark.parametrize(
    ("shared", "option", "sizes", "said"),
    [
        (False, "", [1024 * MEGABYTE + 1], "The upload is just over the limit of 1,024 MB"),
        (True, "", [142 * MEGABYTE], "The upload is 142 MB, and the limit is 100 MB"),
        (True, "150", [100 * MEGABYTE] * 2, "Their size together is 200 MB, and the limit is 150 MB"),
    ],
)
def test_an_upload_past_the_limit_is_refused_unsent(monkeypatch, shared, option, sizes, said):
    monkeypatch.setattr(allowance, "is_shared", lambda: shared)
    monkeypatch.setenv("LOGITLAB_UPLOAD_LIMIT", option)
    tab = Tab().do(Receive("upload", tuple(File(str(at), "big.csv", size) for at, size in enumerate(sizes))))
    assert (said in tab.notes, "--upload-limit" in tab.notes, tab.asked) == (True, shared, []), tab.notes
