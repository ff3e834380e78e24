"""Who can reach this server, and at which address."""

import ipaddress
import os

import streamlit as st


def is_shared() -> bool:
    """Whether other computers can reach it, directly or through a proxy."""
    names = [st.get_option("server.address") or "0.0.0.0", *(st.get_option("server.allowedHosts") or ["*"])]
    return bool(os.environ.get("LOGITLAB_ADDRESS")) or not all(map(is_loopback, names))


def is_loopback(name: str) -> bool:
    try:
        return ipaddress.ip_address(name).is_loopback
    except ValueError:
        return name.lower() == "localhost"
