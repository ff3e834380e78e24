"""Opening the host's own browser."""

import os
import sys
import tempfile
import time
import webbrowser
from html import escape
from pathlib import Path

import psutil

DESKTOPS = ("win32", "darwin")
BROWSER_SECONDS = 60  # for a browser to start


def has_screen() -> bool:
    return sys.platform in DESKTOPS or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")))


def open_browser(address: str, port: int, is_secret: bool) -> None:
    """Once it is this process that listens on the port."""
    while not any(c.status == psutil.CONN_LISTEN and c.laddr.port == port for c in psutil.Process().net_connections()):
        time.sleep(0.1)
    if not is_secret or sys.platform in DESKTOPS:
        webbrowser.open(address)
        return
    # Here every account can read the browser's command line, so that names a private page which leads on.
    within = Path.home() if (Path.home() / "snap").is_dir() else None  # a snap's browser cannot see /tmp
    with tempfile.TemporaryDirectory(prefix="logitlab-", dir=within) as folder:
        page = Path(folder, "open.html")
        page.write_text(f'<meta http-equiv="refresh" content="0;url={escape(address)}">', "utf-8")
        webbrowser.open(page.as_uri())
        time.sleep(BROWSER_SECONDS)
