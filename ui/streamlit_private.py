"""All that a page takes from Streamlit's private parts. tests/test_streamlit_private.py fails if one moves."""

from typing import Any

import streamlit as st
from streamlit.elements.lib.layout_utils import LayoutConfig
from streamlit.elements.lib.utils import compute_and_register_element_id
from streamlit.proto.BidiComponent_pb2 import BidiComponent

UNUSED: dict[str, Any] = dict.fromkeys(("js_source_path", "html_content", "css_content", "css_source_path"), "")


def stateless_component(name: str, script: str, key: str, data: bytes, width: int | str) -> None:
    """What `st.components.v2` would send, without the two widgets that it keeps for each component's answers."""
    identity = compute_and_register_element_id("bidi_component", user_key=key, key_as_main_identity=True, dg=None)
    component = BidiComponent(id=identity, component_name=name, js_content=script, bytes=data, **UNUSED)
    st._main._enqueue("bidi_component", component, LayoutConfig(width=width, height="content"))  # type: ignore[arg-type]
