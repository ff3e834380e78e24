"""The server reaches into Streamlit's private parts. These fail when one of those moves."""

import asyncio
import socket
from concurrent.futures import ThreadPoolExecutor

from streamlit.runtime import Runtime
from streamlit.runtime.app_session import AppSession
from streamlit.runtime.scriptrunner import ScriptRunnerEvent
from streamlit.testing.v1 import AppTest
from streamlit.web.server.starlette.starlette_app import create_streamlit_routes

import app
from ui.server import streamlit_private


def test_its_front_page_and_bundles_are_where_we_look():
    page, bundles = streamlit_private.front_page(), streamlit_private.bundles()
    assert ("<title>Streamlit" in page, "</head>" in page) == (True, True)
    assert any(f'src="./{address}"' in page for address in bundles)
    first = streamlit_private.first_bundles()
    assert set(first) <= set(bundles)
    assert {"BidiComponent", "Html", "purify"} <= {bundles[address].name.partition(".")[0] for address in first}


def test_its_sessions_can_be_expired_and_its_upload_route_is_the_one_we_close(monkeypatch):
    async def start():
        return app.app._create_runtime()

    monkeypatch.setattr(Runtime, "_instance", None)
    with ThreadPoolExecutor(1) as thread:  # Playwright may have a loop running in this one
        runtime = thread.submit(asyncio.run, start()).result()
    sessions = runtime._session_mgr._session_storage._cache
    expired = []
    monkeypatch.setattr(type(sessions), "expire", lambda cache: expired.append(cache))
    streamlit_private.expire_sessions()
    assert expired[0] is sessions
    assert any(streamlit_private.UPLOAD_ROUTE in route.path for route in create_streamlit_routes(runtime))


def test_a_listening_socket_is_told_not_to_delay():
    with socket.create_server(("127.0.0.1", 0)) as listening:
        streamlit_private.send_without_delay()
        assert listening.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)


def test_our_components_are_sent_as_its_own_would_be():
    def page(is_ours):
        import streamlit as st

        from ui.streamlit_private import stateless_component

        if is_ours:
            stateless_component("kind", "export default () => {}", "key", b"data", 165)
        else:
            component = st.components.v2.component("kind", js="export default () => {}", isolate_styles=False)
            component(key="key", data=b"data", width=165)

    ours, its = (AppTest.from_function(page, args=(is_ours,)).run().main[0].proto for is_ours in (True, False))
    assert ours.id.endswith("-key") and ours.bytes == b"data"
    ours.id = its.id
    assert ours == its


def test_elements_go_in_order_when_the_page_ends_or_after_a_moment(monkeypatch):
    monkeypatch.setattr(AppSession, "_on_scriptrunner_event", AppSession._on_scriptrunner_event)  # to put it back
    session, handled = object.__new__(type("Bare", (AppSession,), {"__del__": lambda _: None})), []
    monkeypatch.setattr(
        AppSession,
        "_handle_scriptrunner_event_on_event_loop",
        lambda _session, _sender, _event, forward_msg=None: handled.append(forward_msg),
    )
    streamlit_private.send_in_batches()

    async def after(pause, event, **details):
        session._event_loop = asyncio.get_running_loop()
        session._on_scriptrunner_event(None, event=event, **details)
        await asyncio.sleep(pause)
        return list(handled)

    async def draw():
        element, end = ScriptRunnerEvent.ENQUEUE_FORWARD_MSG, ScriptRunnerEvent.SCRIPT_STOPPED_WITH_SUCCESS
        assert await after(0, element, forward_msg="a") == []
        assert await after(0, end) == ["a", None]
        await after(0, element, forward_msg="b")
        assert await after(2 * streamlit_private.GATHERING, element, forward_msg="c") == ["a", None, "b", "c"]

    with ThreadPoolExecutor(1) as thread:
        thread.submit(asyncio.run, draw()).result()
