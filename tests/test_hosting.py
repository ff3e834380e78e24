"""The host's options, and what the server then lets in. Requests go through its real layers, with no socket."""

import asyncio
import json
import os
import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
import streamlit as st
from starlette.applications import Starlette
from starlette.datastructures import Headers
from starlette.responses import Response
from starlette.routing import Mount

from ui import class_code
from ui.hosting import Address, is_shared
from ui.launcher import network, options, streamlit_options
from ui.launcher.serve import make_plan
from ui.server import guesses, refusals, serving

PUBLIC = "--public-url=https://stats.example.edu/lab"
NAME, SITE = "stats.example.edu", "https://stats.example.edu"
SOCKET = "/_stcore/stream"


@pytest.fixture(autouse=True)
def fresh_computer(monkeypatch, tmp_path):
    monkeypatch.setattr(os, "environ", {"HOME": str(tmp_path)})
    monkeypatch.setattr(network, "network_addresses", lambda: ["192.0.2.5"])
    monkeypatch.setattr(network, "free_port", lambda host: 8599)
    monkeypatch.setattr(refusals.LOG, "written", set())
    monkeypatch.setattr(guesses, "PAUSE_SECONDS", 0.01)
    st.get_option("server.port")  # so that Streamlit's own options are not read from the folder below
    monkeypatch.chdir(tmp_path)
    class_code._secret.cache_clear()


def plan_for(words):
    return make_plan(*options.parse(words.split()))


def run(coroutine):
    with ThreadPoolExecutor(1) as thread:  # Playwright may have a loop running in this one
        return thread.submit(asyncio.run, coroutine).result()


class Server:
    """Our layers, with the options that the launcher gives Streamlit, around an app that answers 299."""

    def __init__(self, words, monkeypatch):
        self.plan = plan_for(words)
        given = streamlit_options.from_files() | streamlit_options.from_flags_and_environment(self.plan.flags)
        defaults = {"server.baseUrlPath": "", "browser.serverAddress": "localhost", "server.enableCORS": True}
        monkeypatch.setattr(st, "get_option", (defaults | given).get)
        self.app = Starlette(routes=[Mount("", self.inner)], middleware=serving.MIDDLEWARE)

    async def inner(self, scope, receive, send):
        self.reached = scope
        await Response(status_code=299)(scope | {"type": "http"}, receive, send)

    async def asked(self, target, host="localhost", method="GET", client="127.0.0.1", version="1.1", **headers):
        path, _, query = target.partition("?")
        raw = [(name.replace("_", "-").encode(), value.encode()) for name, value in {"host": host, **headers}.items()]
        kind = "websocket" if method == "SOCKET" else "http"
        scope = {"type": kind, "method": method, "scheme": "http", "http_version": version, "client": (client, 1)}
        sent = []

        async def send(message):
            sent.append(message)

        scope |= {"path": path, "query_string": query.encode(), "headers": raw}
        await self.app(scope, asyncio.Event().wait, send)
        text = b"".join(message.get("body", b"") for message in sent).decode()
        return SimpleNamespace(
            status=sent[0].get("status", 403), headers=Headers(raw=sent[0].get("headers", [])), text=text
        )

    def ask(self, *arguments, **more):
        return run(self.asked(*arguments, **more))


@pytest.fixture
def start(monkeypatch):
    return lambda words="": Server(words, monkeypatch)


@pytest.mark.parametrize(
    ("given", "meant"),
    [
        ("HTTPS://Stats.Example.EDU:443/Lab//", "https://stats.example.edu/Lab"),
        ("http://stats.example.edu:80/", "http://stats.example.edu"),
        ("https://[2001:db8::1]:8443/a/b", "https://[2001:db8::1]:8443/a/b"),
        ("https://bücher.example", "https://xn--bcher-kva.example"),
    ],
)
def test_a_public_address_is_spelt_as_a_browser_spells_it(given, meant):
    assert str(Address.parse(given)) == meant


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        *(
            (f"--public-url={url}", "--public-url cannot be")
            for url in ("a.edu", "https://a:b", "https://a/?b", "https://a/../b")
        ),
        ("--class-code=1-2-3-4", "6 to 64"),
        ("--share --address=https://a.edu", "use --public-url"),
        ("--server.adress=0.0.0.0", "No such option"),
        (f"mine.csv {PUBLIC}", "for this computer alone"),
        (f"mine.csv --server.allowedHosts={NAME}", "for this computer alone"),
    ],
)
def test_options_that_cannot_be_followed_are_refused(words, reason):
    with pytest.raises(ValueError, match=reason):
        plan_for(words)


@pytest.mark.parametrize("word", ["--memory=0", "--memory=nan", "--upload-limit=-1", "--port=70000", "--class-code="])
def test_numbers_are_checked(word, capsys):
    with pytest.raises(SystemExit):
        options.parse([word])
    assert word.partition("=")[0] in capsys.readouterr().err.splitlines()[-1]


def test_the_nearest_word_on_the_port_and_address_counts(tmp_path):
    def place(words=""):
        plan = plan_for(words)
        return plan.hosting.listens_on, plan.own.port, plan.hosting.is_shared

    assert place() == ("127.0.0.1", 8599, False)
    (tmp_path / ".streamlit").mkdir()
    (tmp_path / ".streamlit/config.toml").write_text('[server]\naddress = "0.0.0.0"\nport = 1001')
    assert place() == ("0.0.0.0", 1001, True)
    os.environ.update(PORT="1002", STREAMLIT_SERVER_ADDRESS="::1")
    assert place() == ("::1", 1002, False)
    assert place("--server.port 1003 --server.address=192.0.2.5") == ("192.0.2.5", 1003, True)
    assert place("--server.port 1003 --port 1004 --share") == ("0.0.0.0", 1004, True)


@pytest.mark.parametrize(
    ("words", "host", "origin", "status"),
    [
        ("", "LocalHost:8599", "http://localhost:8599", 299),
        ("", NAME, SITE, 400),
        ("", "127.0.0.1:8599", SITE, 403),
        ("", "localhost:8599", "http://localhost:3000", 403),
        ("", "localhost", "null", 403),
        (PUBLIC, NAME, SITE, 299),
        (PUBLIC, "127.0.0.1:8501", SITE, 299),  # the Host that nginx sends by default
        (PUBLIC, f"{NAME}:443", SITE, 299),
        (PUBLIC, f"{NAME}.other.example", SITE, 400),
        (PUBLIC, NAME, f"{SITE}:8443", 403),
        (PUBLIC, NAME, "https://other.example", 403),
        ("--share --address=lectern.test", "lectern.test:8599", "http://lectern.test:8599", 299),
        ("--share", NAME, SITE, 400),
        ("--server.address=0.0.0.0", NAME, SITE, 299),
        ("--server.allowedHosts=*.example.edu", NAME, SITE, 299),
        ("--server.allowedHosts=*.example.edu", "badexample.edu", "https://badexample.edu", 400),
        (f"--server.corsAllowedOrigins={SITE}", "localhost", SITE, 299),
        (f"--browser.serverAddress={NAME}", "localhost", SITE, 299),
        ("--server.enableCORS=false", "localhost", SITE, 299),
    ],
)
def test_which_hosts_and_origins_are_let_in(start, words, host, origin, status, capsys):
    server = start(words)
    assert is_shared() == bool(words)
    assert server.ask("/a.txt", host, origin=origin).status == status
    assert server.ask(SOCKET, host, "SOCKET", origin=origin).status == (299 if status == 299 else 403)
    log = capsys.readouterr().err
    if status == 299:  # Streamlit would look this computer's address up outside, to judge the origin
        assert (log, "origin" in Headers(scope=server.reached)) == ("", False)
    else:
        assert (log.count("\n"), "--public-url" in log) == (1, True)
        assert (f"--server.allowedHosts={host}" if status == 400 else "--server.corsAllowedOrigins=") in log


def test_refusals_neither_flood_the_log_nor_write_to_the_terminal(start, capsys):
    server = start()
    for number in range(50):
        server.ask("/", f"\x1b[2J\n{number}" + "a" * 5000)
    server.ask(SOCKET)
    *lines, rest = capsys.readouterr().err.split("\n", 20)
    assert all(line.isprintable() and len(line) < 600 for line in lines)
    assert ("not logged" in lines[-1], "Refused" in rest, "proxy_http_version 1.1;" in rest) == (True, False, True)


@pytest.mark.parametrize(("words", "base"), [(PUBLIC, ""), (f"{PUBLIC} --server.baseUrlPath=/lab/", "/lab")])
def test_a_proxy_may_keep_or_strip_the_sub_path(start, words, base):
    server = start(words)
    for target, own in (("/lab/a.txt", "/a.txt"), ("/a.txt", "/a.txt"), ("/label.txt", "/label.txt")):
        assert (server.ask(target).status, server.reached["path"]) == (299, base + own)
    moves = [server.ask(target).headers["location"] for target in ("/lab?epochs=5", "/lab/data/?epochs=5", "/data/")]
    assert moves == ["./lab/?epochs=5", "../data?epochs=5", "../data"]


@pytest.mark.parametrize(
    ("words", "asks"),
    [
        ("--data=.", False),
        ("--share", False),
        ("--share --data=.", True),
        ("--server.address=0.0.0.0 --data=.", True),
        ("--share --data=. --no-class-code", False),
        ("--class-code=Größe-101", True),
    ],
)
def test_who_is_asked_for_the_code(start, words, asks):
    server = start(words)
    assert server.ask("/a.txt").status == (403 if asks else 299)
    link = class_code.with_code("/data?a=%3C&b=", server.plan.code) + ("" if asks else "&code=old")
    entered = server.ask(link)
    assert entered.headers["location"] == "./data?a=%3C&b="
    assert server.ask("/a.txt", cookie=entered.headers.get("set-cookie", "").partition(";")[0]).status == 299


def test_the_code_guards_every_route_and_outlives_the_server(start, tmp_path):
    server = start(f"{PUBLIC} --data=.")
    routes = "GET /, SOCKET /_stcore/stream, PUT /files/a, GET /downloads/1, POST /glimpse, POST /rows, GET /offer/0"
    for method, path in map(str.split, f"{routes}, GET /media/a, GET /_stcore/health/../../rows".split(",")):
        assert server.ask(f"/lab{path}", NAME, method).status == 403
    assert server.ask("/lab/_stcore/health").status == 299
    assert "<b>" not in server.ask('/lab/?"><b>="><b>').text
    cookie, *traits = server.ask(f"/lab/?code={server.plan.code.text}", NAME).headers["set-cookie"].split("; ")
    assert {"Secure", "HttpOnly"} <= set(traits)
    assert (tmp_path / ".local/state/logitlab/secret").stat().st_mode & 0o077 == 0
    long = server.ask(f"/lab/?a={'1' * 5000}&code={server.plan.code.sealed}")
    assert (len(str(long.headers)) < 1000, f'url=./?a={"1" * 5000}"' in long.text) == (True, True)

    def status_after_a_restart(words):
        class_code._secret.cache_clear()
        return start(f"{PUBLIC} {words}").ask(SOCKET, NAME, "SOCKET", cookie=cookie).status

    assert [status_after_a_restart(words) for words in ("--data=.", "--data=.local")] == [299, 403]
    shutil.rmtree(tmp_path / ".local")
    assert status_after_a_restart("--data=.") == 403
    assert status_after_a_restart(f"--class-code={server.plan.code.text}") == 299


@pytest.mark.parametrize("way", ["typed", "with forged addresses", "as cookies"])
def test_guesses_are_slowed_and_the_class_gets_past_them(start, way):
    server = start("--class-code=stats-101")
    name = server.ask("/?code=stats101").headers["set-cookie"].partition("=")[0]

    def guess(number):
        if way == "as cookies":
            return server.asked("/", cookie=f"{name}=guess{number}")
        return server.asked(f"/?code=guess{number}", client="127.0.0.1" if way == "typed" else f"192.0.2.{number}")

    async def lecture():
        began, wrong = time.monotonic(), [asyncio.create_task(guess(number)) for number in range(30)]
        await asyncio.sleep(0)
        for given, most_ahead in ((server.plan.code.sealed, 0), ("Stats+101", 2)):
            assert (await server.asked(f"/?code={given}")).status == 303
            assert sum(task.done() for task in wrong) <= most_ahead
        assert {answer.status for answer in await asyncio.gather(*wrong)} == {403}
        assert time.monotonic() - began >= 30 * guesses.PAUSE_SECONDS

    run(lecture())


def test_a_right_guess_is_not_told_apart_by_coming_back_at_once(start, monkeypatch):
    monkeypatch.setattr(guesses, "PAUSE_SECONDS", 60)
    monkeypatch.setattr(guesses, "PATIENCE_SECONDS", 0.01)
    server = start("--class-code=stats-101")

    async def both():
        return await asyncio.gather(server.asked("/?code=stats101"), server.asked("/?code=wrong"))

    assert [answer.status for answer in run(both())] == [429, 429]


def test_a_proxy_is_not_taken_for_this_computer(start):
    assert start("--data=.").ask("/a.txt", x_forwarded_for="192.0.2.7").status == 403
    del os.environ["LOGITLAB_DATA"]
    os.environ["LOGITLAB_OFFER"] = json.dumps({"secret": "s", "files": ["mine.csv"]})
    signs = [{}, {"version": "1.0"}, {"x_real_ip": "192.0.2.7"}, {"host": "192.0.2.5"}, {"client": "192.0.2.7"}]
    server = start("--share")
    assert [server.ask("/offer/names", x_logitlab_tab="s", **sign).status for sign in signs] == [200, *[404] * 4]
    assert start(PUBLIC).ask("/offer/names", x_logitlab_tab="s").status == 404
