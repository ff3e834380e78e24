"""The Share button and its dialog."""

import io
from urllib.parse import urlsplit

import segno
import streamlit as st

from core.links import encode

from ..session.address import query_of
from ..session.catalogue import shared_address
from ..session.visitor import UPLOAD, Visitor
from ..stage.component import component
from .text import say

# Only the browser knows the epoch on screen, so the button is ours and sends it along.
BUTTON = """
export default function ({ parentElement, setTriggerValue }) {
  const button = parentElement.querySelector("button") ?? parentElement.appendChild(document.createElement("button"));
  Object.assign(button, { className: "ll-button", textContent: "Share" });
  button.onclick = () => {
    const epoch = document.querySelector(".ll-linked[data-epoch]")?.dataset.epoch;
    setTriggerValue("share", { epoch, page: location.origin + location.pathname });
  };
  // After a server restart Streamlit reconnects in silence. Asking for a run restores the page from its address.
  const app = document.querySelector("[data-test-connection-state]");
  const watcher = new MutationObserver(() => {
    if (app.dataset.testConnectionState === "CONNECTED") setTriggerValue("share", null);
  });
  window.reconnection?.disconnect();
  if (app) (window.reconnection = watcher).observe(app, { attributeFilter: ["data-test-connection-state"] });
}
"""


def share_button(me: Visitor) -> None:
    clicked = component("share", BUTTON)(key="share", on_share_change=lambda: None).get("share")
    if clicked:
        page, epoch = urlsplit(clicked["page"]), clicked.get("epoch")
        query = query_of(me) | ({"epoch": [epoch]} if epoch not in (None, str(me.settings.epochs)) else {})
        origin = shared_address() or f"{page.scheme}://{page.netloc}"
        _dialog(f"{origin}{page.path}?{encode(query)}", me.settings.dataset == UPLOAD)


@st.dialog("Share this view")
def _dialog(link: str, private: bool) -> None:
    try:
        image = io.BytesIO()
        segno.make(link, error="l", micro=False).save(image, kind="png", scale=8)
        st.container(horizontal_alignment="center").image(image.getvalue(), "QR code of the link below", width=340)
    except segno.DataOverflowError:
        say("This link is too long for a QR code. Copy it instead.", "info")
    st.code(link, language=None, wrap_lines=True)
    say(
        "The link restores this page, its dataset, every setting, the seed and the epoch. Uploaded data never goes "
        "into a link.",
        "small",
    )
    if private:
        say("You are using an upload, so others will not see it. To share a file, start with --data FOLDER.", "warning")
    if urlsplit(link).hostname in ("localhost", "127.0.0.1"):
        say("This address works on this computer only. For a class, start Logit Lab with --share.", "info")
