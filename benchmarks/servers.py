"""Starting a server and a browser on this computer. The browser tests use these too."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from playwright.sync_api import Browser, sync_playwright

CHROMIUMS = ("chromium-headless-shell", "chromium", "chromium-browser")  # the first takes a third less time
ROOT = Path(__file__).parent.parent


@dataclass(frozen=True)
class Server:
    port: int
    pid: int
    log: IO[str]

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}"

    def output(self) -> str:
        return Path(self.log.name).read_text("utf-8")


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


@contextmanager
def serving(command: Sequence[str], port: int = 0, folder: Path = ROOT, **environment: str) -> Iterator[Server]:
    """Runs the command, in which {port} stands for a free port, until the block ends."""
    port = port or free_port()
    with tempfile.NamedTemporaryFile("w") as log:
        arguments = [part.format(port=port) for part in command]
        process = subprocess.Popen(arguments, cwd=folder, stdout=log, stderr=log, env=os.environ | environment)
        try:
            server = Server(port, process.pid, log)
            for _ in range(600):
                with socket.socket() as probe:
                    if process.poll() is not None or not probe.connect_ex(("127.0.0.1", port)):
                        break
                time.sleep(0.1)
            if process.poll() is not None:
                raise RuntimeError(f"The server did not start:\n{server.output()}")
            yield server
        finally:
            process.kill()
            process.wait()


def logit_lab(*arguments: str) -> list[str]:
    return [sys.executable, str(ROOT / "launch.py"), "--no-browser", "--port={port}", *arguments]


def system_chromium() -> str | None:
    return next(filter(None, map(shutil.which, CHROMIUMS)), None)


@contextmanager
def chromium() -> Iterator[Browser]:
    """The system's Chromium if there is one, and otherwise Playwright's own."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=system_chromium())
        yield browser
        browser.close()


def plain_page() -> list[str]:
    """Streamlit's default settings, but for where it listens and reports. Start it from another folder."""
    flags = ["--server.address=127.0.0.1", "--server.headless=true", "--browser.gatherUsageStats=false"]
    return [
        sys.executable,
        "-m",
        "streamlit",
        "run",
        str(ROOT / "benchmarks" / "plain_page.py"),
        "--server.port={port}",
        *flags,
    ]
