"""The `logitlab` command."""

import argparse
import importlib
import ipaddress
import json
import math
import os
import secrets
import socket
import sys
import tempfile
import threading
import time
import webbrowser
from contextlib import suppress
from pathlib import Path
from types import ModuleType

import psutil

APP = Path(__file__).with_name("app.py")
VIRTUAL = ("docker", "br-", "veth", "virbr", "vmnet", "vbox", "utun", "tun", "vethernet")
DESKTOPS = ("win32", "darwin")
BROWSER_SECONDS = 60  # for a browser to start


def network_addresses() -> list[str]:
    """This computer's addresses on its networks, the likeliest to be the classroom's first."""
    up = {name for name, state in psutil.net_if_stats().items() if state.isup}
    found = [
        (name.lower().startswith(VIRTUAL), not address.is_private, str(address))
        for name, entries in psutil.net_if_addrs().items()
        for address in (ipaddress.ip_address(entry.address) for entry in entries if entry.family == socket.AF_INET)
        if name in up and not address.is_loopback and not address.is_link_local
    ]
    return [address for *_, address in sorted(found)]


def free_port(host: str) -> int:
    for port in range(8501, 8600):
        try:
            socket.create_server((host, port)).close()
        except OSError:
            continue
        return port
    raise SystemExit("Ports 8501 to 8599 are all in use. Choose another with --port.")


def from_core(name: str) -> ModuleType:
    """Installed, this file is logitlab.launch; in a clone it is a script beside core."""
    return importlib.import_module(f"{__package__}.core.{name}" if __package__ else f"core.{name}")


def check_files(paths: list[Path]) -> None:
    """What is in them is for the page to judge, since there a wrong guess about a file can be corrected."""
    for path in paths:
        if os.path.isdir(path):
            sys.exit(f"logitlab: {path} is a folder. Name a file in it, or offer its tables to everyone with --data.")
        if not os.path.isfile(path):
            sys.exit(f"logitlab: There is no file at {path}.")
        try:
            with path.open("rb") as stream:
                if not stream.read(1):
                    sys.exit(f"logitlab: {path} is empty.")
        except OSError as error:
            sys.exit(f"logitlab: {path} cannot be read: {error.strerror or error}.")
    try:
        from_core("limits").check_bytes(sum(path.stat().st_size for path in paths), what=" with ".join(map(str, paths)))
    except from_core("errors").InputError as error:
        sys.exit(f"logitlab: {error}")


def offer(paths: list[Path], port: int) -> str:
    """The address that opens these files. ui/server/offer.py serves them."""
    secret = secrets.token_urlsafe()
    os.environ["LOGITLAB_OFFER"] = json.dumps({"secret": secret, "files": [str(path.absolute()) for path in paths]})
    # Not localhost, which may mean ::1 first, where another account could be listening.
    return f"http://127.0.0.1:{port}/data#open={secret}"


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
        page.write_text(f'<meta http-equiv="refresh" content="0;url={address}">', "utf-8")
        webbrowser.open(page.as_uri())
        time.sleep(BROWSER_SECONDS)


def positive(text: str) -> float:
    with suppress(ValueError):
        if 0 < float(text) < math.inf:
            return float(text)
    raise argparse.ArgumentTypeError(f"{text!r} is not a number above zero")


def main() -> None:
    if sys.argv[1:2] == ["score"]:
        from_core("command.score").score(sys.argv[2:])
    else:
        serve()


def serve() -> None:
    parser = argparse.ArgumentParser(
        "logitlab",
        description="A browser playground for logistic regression.",
        epilog="To score a file without the app: logitlab score MODEL FILE -o OUT (see logitlab score --help).",
    )
    parser.add_argument(
        "files", type=Path, metavar="FILE", nargs="*", help="a table, a project or a saved model, opened for you alone"
    )
    parser.add_argument("--share", action="store_true", help="serve the local network, not only this computer")
    parser.add_argument("--address", help="with --share: the name or address that the class uses to reach you")
    parser.add_argument("--data", type=Path, metavar="FOLDER", help="add this folder's tables to everyone's picker")
    parser.add_argument("--port", type=int, help="default: 8501, or the next free one")
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    parser.add_argument("--memory", type=positive, metavar="GB", help="the most memory for all visitors together")
    parser.add_argument("--upload-limit", type=positive, metavar="MB", help="the largest file that a visitor may open")
    arguments = parser.parse_intermixed_args()
    for name, value in (("LOGITLAB_MEMORY", arguments.memory), ("LOGITLAB_UPLOAD_LIMIT", arguments.upload_limit)):
        if value:
            os.environ[name] = str(value)
    if arguments.address and not arguments.share:
        parser.error("--address goes with --share")
    if arguments.data:
        if not arguments.data.is_dir():
            parser.error(f"{arguments.data} is not a folder")
        os.environ["LOGITLAB_DATA"] = str(arguments.data.resolve())

    if arguments.files:
        check_files(arguments.files)

    host = "0.0.0.0" if arguments.share else "127.0.0.1"
    port = arguments.port or free_port(host)
    flags = [f"--server.address={host}", f"--server.port={port}", "--logger.hideWelcomeMessage=true"]
    flags += ["--browser.serverAddress=localhost"]
    flags += ["--server.headless=true"]
    address = offer(arguments.files, port) if arguments.files else f"http://localhost:{port}"
    print(f"Logit Lab is at {address}", flush=True)
    if arguments.files:
        print("That address opens your file, on this computer only. Keep it to yourself.", flush=True)
    if arguments.share:
        addresses = [*filter(None, [arguments.address]), *network_addresses()]
        if not addresses:
            parser.error("this computer is on no network. Join the classroom's, or give --address")
        os.environ["LOGITLAB_ADDRESS"] = f"http://{addresses[0]}:{port}"
        flags += [f"--server.allowedHosts={name}" for name in ("localhost", "127.0.0.1", *addresses)]
        print(f"The class opens {os.environ['LOGITLAB_ADDRESS']} (anyone on this network can)", flush=True)

    has_screen = sys.platform in DESKTOPS or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")))
    if has_screen and not arguments.no_browser:
        threading.Thread(target=open_browser, args=(address, port, bool(arguments.files)), daemon=True).start()

    from streamlit.web import cli  # slow to import, so --help and mistakes come first

    cli.main(["run", str(APP), *flags])


if __name__ == "__main__":
    main()
