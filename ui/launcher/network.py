"""This computer's addresses and ports."""

import ipaddress
import socket

import psutil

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


def own_names() -> list[str]:
    """What the network may call this computer. Asking a name server would be an outside request."""
    name = socket.gethostname().lower()
    return [name, short := name.partition(".")[0], f"{short}.local"]


def free_port(host: str) -> int:
    for port in range(8501, 8600):
        try:
            socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
        except OSError:
            continue
        return port
    raise ValueError(f"no port from 8501 to 8599 can be opened on {host}. Choose another with --port")
