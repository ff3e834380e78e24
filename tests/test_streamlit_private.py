"""The server reaches into Streamlit's private parts. These fail when one of those moves."""

import asyncio
import socket
from concurrent.futures import ThreadPoolExecutor

from streamlit.runtime import Runtime
from streamlit.web.server.starlette.starlette_app import create_streamlit_routes

import app
from ui.server import streamlit_private


def test_its_front_page_and_bundles_are_where_we_look():
    page, bundles = streamlit_private.front_page(), streamlit_private.bundles()
    assert ("<title>Streamlit" in page, "</head>" in page) == (True, True)
    assert any(f'src="./{address}"' in page for address in bundles)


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
