"""From the host's options to a running server. Ours reach it in the environment, and Streamlit's as flags."""

import os
import sys
import threading
from argparse import ArgumentTypeError, Namespace
from dataclasses import dataclass
from typing import Any

from ..class_code import ClassCode, class_code, with_code
from ..hosting import LOOPBACK_NAMES, Address, Hosting, host_of, is_loopback
from . import browser, files, network, streamlit_options
from .options import port_number

EVERY_NETWORK = ("0.0.0.0", "::")


@dataclass(frozen=True)
class Plan:
    hosting: Hosting
    code: ClassCode | None
    own: Address  # for the host's own browser
    flags: list[str]  # Streamlit's


def serve(arguments: Namespace, flags: list[str]) -> None:
    if arguments.files:
        files.check_files(arguments.files)
    try:
        plan = make_plan(arguments, flags)
    except ValueError as error:
        sys.exit(f"logitlab: {error}")
    if arguments.files:
        address = f"{with_code(f'{plan.own}/data', plan.code)}#open={files.offer(arguments.files)}"
    else:
        address = with_code(f"{plan.own}/" if plan.own.path or plan.code else str(plan.own), plan.code)
    print(f"Logit Lab is at {address}", flush=True)
    if arguments.files:
        print("That address opens your file, on this computer only. Keep it to yourself.", flush=True)
    _tell_who_else(plan)
    if browser.has_screen() and not arguments.no_browser:
        is_secret = bool(arguments.files or plan.code)
        threading.Thread(target=browser.open_browser, args=(address, plan.own.port, is_secret), daemon=True).start()
    streamlit_options.run(plan.flags)


def make_plan(arguments: Namespace, flags: list[str]) -> Plan:
    """Raises ValueError if the options cannot be followed."""
    _set_environment(arguments)
    direct = streamlit_options.from_flags_and_environment(flags)
    given = streamlit_options.from_files() | direct
    public = _public_address()
    host = given.get("server.address") or "127.0.0.1"
    if arguments.share and is_loopback(host):
        host = "0.0.0.0"
    # A proxy looks for it on one port, so there the next free one would be of no use.
    port = arguments.port or direct.get("server.port") or _environments_port() or given.get("server.port")
    port = int(port or (8501 if public else network.free_port(host)))
    scheme = "https" if given.get("server.sslCertFile") else "http"

    names = [*given.get("server.allowedHosts", ()), *([public.host] if public else [])]
    if arguments.share:
        names += _share(arguments.address, host, scheme, port, needs_network=not public)
    chosen: dict[str, Any] = {"server.address": host, "server.port": port}
    chosen |= {"server.allowedHosts": [*names, *LOOPBACK_NAMES, host] if names else []}
    chosen |= {"server.headless": "true", "logger.hideWelcomeMessage": "true"}
    hosting = Hosting.current((given | chosen).get)

    if arguments.files and (hosting.is_proxied or host not in ("127.0.0.1", "localhost", "0.0.0.0")):
        raise ValueError(
            "FILE is for this computer alone, and behind a proxy or on another address the server cannot tell who "
            "that is. Upload it on the Data page, or offer its folder to everyone with --data."
        )
    # For a file not localhost, which may mean ::1 first, where another account could be listening.
    own = "127.0.0.1" if arguments.files else "localhost" if host in ("127.0.0.1", *EVERY_NETWORK) else host
    path = public.path if public else hosting.base_path
    flags = [*flags, *streamlit_options.as_flags(chosen)]
    return Plan(hosting, class_code(hosting), Address(scheme, own, port, path), flags)


def _set_environment(arguments: Namespace) -> None:
    for name in ("public_url", "data", "class_code", "memory", "upload_limit"):
        if value := getattr(arguments, name):
            os.environ[f"LOGITLAB_{name.upper()}"] = str(value)
    if arguments.no_class_code:
        os.environ.update(LOGITLAB_NO_CLASS_CODE="1", LOGITLAB_CLASS_CODE="")


def _public_address() -> Address | None:
    text = os.environ.get("LOGITLAB_PUBLIC_URL")
    try:
        return Address.parse(text) if text else None
    except ValueError as error:
        raise ValueError(f"--public-url cannot be {text!r}: {error}") from None


def _environments_port() -> int | None:
    try:
        return port_number(text) if (text := os.environ.get("PORT")) else None
    except ArgumentTypeError as error:
        raise ValueError(f"PORT in the environment: {error}") from None


def _share(named: str | None, host: str, scheme: str, port: int, needs_network: bool) -> list[str]:
    """Chooses the address to hand out, and returns all the names that the class may use."""
    if named and host_of(named) != named.lower().rstrip("."):
        raise ValueError("--address takes a name or an address alone. For a scheme, port or path, use --public-url.")
    found = network.network_addresses() if host in EVERY_NETWORK else [host]
    addresses = [host_of(named), *found] if named else found
    if addresses:
        os.environ["LOGITLAB_ADDRESS"] = Address(scheme, addresses[0], port).origin
    elif needs_network:
        raise ValueError("this computer is on no network. Join the classroom's, or give --address")
    return [*addresses, *network.own_names()]


def _tell_who_else(plan: Plan) -> None:
    hosting = plan.hosting
    who = "it needs the class code" if plan.code else "anyone who can reach it can"
    if hosting.public or hosting.on_network:
        root = str(hosting.public or hosting.on_network + hosting.base_path)
        link = with_code(f"{root}/" if plan.own.path or plan.code else root, plan.code)
        print(f"The class opens {link} ({'that link holds the class code' if plan.code else who})", flush=True)
    elif hosting.is_shared:
        print(f"Streamlit's options open it to other computers ({who}).", flush=True)
    if hosting.public and is_loopback(hosting.listens_on):
        print("It listens for a proxy on this computer only. If there is none here, add --share.", flush=True)
