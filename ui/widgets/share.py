"""The dialog that shares what is on screen."""

import re
from urllib.parse import urlsplit

import segno
import streamlit as st

from ..class_code import class_code, with_code
from ..hosting import Hosting, is_loopback
from ..session.address import address_of
from ..session.visitor import Visitor
from .text import say

# This leaves nearly 6 pixels for each square on a projector 768 pixels high. Scanning fails at about 5.
DENSEST_VERSION = 25
MANY_DIGITS = re.compile("([0-9]{20,})")


def qr_code(link: str) -> segno.QRCode | None:
    """None if it would be too dense to scan."""
    # As a part of its own, a drawing takes 3.3 bits a digit instead of 8.
    parts = [part for part in MANY_DIGITS.split(link) if part]
    try:
        code = segno.make_qr(parts, error="l")  # type: ignore[arg-type]
    except segno.DataOverflowError:
        return None
    return code if int(code.version) <= DENSEST_VERSION else None


def share(me: Visitor) -> None:
    hosting = Hosting.current()
    code = class_code(hosting)
    link = with_code(hosting.root_for_others(me.browser.root) + address_of(me.work), code)
    if squares := qr_code(link):
        picture = squares.png_data_uri(scale=8, dark="black", light="white")
        st.html(f'<img class="ll-qr" src="{picture}" alt="QR code of the link">')
    else:
        say("This link is too long for a QR code that can be scanned. Copy it instead.", "info")
    st.container(key="share-link").code(link, language=None, wrap_lines=True)
    say("The link restores what is on screen. Uploaded data never goes into a link.", "small")
    if code:
        say(f"The link holds the class code, {code.text}. Whoever has either can open the class's tables.", "small")
    if me.work.uses_saved and me.view.page != "learn":
        say("Others will not see the saved model or its file. Send them the file from Save project instead.", "warning")
    elif me.source and me.view.page != "learn":
        say("Others will not see your own table. Send them the file from Save project instead.", "warning")
    if is_loopback(urlsplit(link).hostname or ""):
        say("This address works on this computer only. For a class, start Logit Lab with --share.", "info")
