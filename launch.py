"""The `logitlab` command."""

import argparse
import importlib
import ipaddress
import os
import socket
import sys
from pathlib import Path

import psutil

APP = Path(__file__).with_name("app.py")
VIRTUAL = ("docker", "br-", "veth", "virbr", "vmnet", "vbox", "utun", "tun", "vethernet")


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


def main() -> None:
    if sys.argv[1:2] == ["score"]:
        # Installed, this file is logitlab.launch; in a clone it is a script beside core.
        command = importlib.import_module(f"{__package__}.core.command" if __package__ else "core.command")
        command.score(sys.argv[2:])
    else:
        serve()


def serve() -> None:
    parser = argparse.ArgumentParser(
        "logitlab",
        description="A browser playground for logistic regression.",
        epilog="To score a file without the app: logitlab score MODEL FILE -o OUT (see logitlab score --help).",
    )
    parser.add_argument("--share", action="store_true", help="serve the local network, not only this computer")
    parser.add_argument("--address", help="with --share: the name or address that the class uses to reach you")
    parser.add_argument("--data", type=Path, metavar="FOLDER", help="add this folder's tables to everyone's picker")
    parser.add_argument("--port", type=int, help="default: 8501, or the next free one")
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    arguments = parser.parse_args()
    if arguments.address and not arguments.share:
        parser.error("--address goes with --share")
    if arguments.data:
        if not arguments.data.is_dir():
            parser.error(f"{arguments.data} is not a folder")
        os.environ["LOGITLAB_DATA"] = str(arguments.data.resolve())

    host = "0.0.0.0" if arguments.share else "127.0.0.1"
    port = arguments.port or free_port(host)
    flags = [f"--server.address={host}", f"--server.port={port}", "--logger.hideWelcomeMessage=true"]
    flags += ["--browser.serverAddress=localhost"]
    flags += ["--server.headless=true"] * arguments.no_browser
    print(f"Logit Lab is at http://localhost:{port}", flush=True)
    if arguments.share:
        addresses = [*filter(None, [arguments.address]), *network_addresses()]
        if not addresses:
            parser.error("this computer is on no network. Join the classroom's, or give --address")
        os.environ["LOGITLAB_ADDRESS"] = f"http://{addresses[0]}:{port}"
        flags += [f"--server.allowedHosts={name}" for name in ("localhost", "127.0.0.1", *addresses)]
        print(f"The class opens {os.environ['LOGITLAB_ADDRESS']} (anyone on this network can)", flush=True)

    from streamlit.web import cli  # slow to import, so --help and mistakes come first

    cli.main(["run", str(APP), *flags])


if __name__ == "__main__":
    main()
