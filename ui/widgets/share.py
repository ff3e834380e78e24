"""The dialog that shares what is on screen."""

import io
from urllib.parse import urlsplit

import segno
import streamlit as st

from ..session.address import address_of
from ..session.catalogue import shared_address
from ..session.visitor import Visitor
from .text import say


def share(me: Visitor) -> None:
    own = urlsplit(me.browser.root)
    link = f"{shared_address() or f'{own.scheme}://{own.netloc}'}{own.path}{address_of(me.work)}"
    try:
        image = io.BytesIO()
        segno.make(link, error="l", micro=False).save(image, kind="png", scale=8)
        st.container(horizontal_alignment="center").image(image.getvalue(), "QR code of the link below", width=340)
    except segno.DataOverflowError:
        say("This link is too long for a QR code. Copy it instead.", "info")
    st.code(link, language=None, wrap_lines=True)
    say(
        "The link restores what is on screen. Uploaded data never goes into a link.",
        "small",
    )
    if me.source and me.view.page != "learn":
        say("Others will not see your own table. Send them the file from Save project instead.", "warning")
    if urlsplit(link).hostname in ("localhost", "127.0.0.1"):
        say("This address works on this computer only. For a class, start Logit Lab with --share.", "info")
