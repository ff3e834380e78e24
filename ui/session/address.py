"""Keeping the browser's address and the visitor's settings in step."""

import streamlit as st

from core import InputError, Settings
from core.links import Query, decode, encode, from_query, to_query
from core.settings import RULES
from core.words import quoted

from .catalogue import catalogue
from .visitor import MOST_PINS, UPLOAD, Visitor


def follow_address(me: Visitor) -> None:
    """Open what the address says, if it is not what we last wrote: a link, a reload or the back button."""
    query = _in_browser()
    if not query or query == me.query:  # Streamlit empties it on every page switch
        return
    key = query.get("dataset", [me.settings.dataset if me.query else next(iter(catalogue()))])[-1]
    if key not in me.datasets:
        lost = "Your upload is no longer on the server, and links never hold data. Upload it again on the Data page."
        unknown = f"The link's dataset {quoted(key, 40)} is not on this server, so another is open."
        me.messages.append((lost if key == UPLOAD else unknown, "warning"))
        return
    base = me.datasets[key].settings
    if key == UPLOAD:  # its columns are not in the address, so they come from what the visitor last had
        last = me.settings if me.settings.dataset == UPLOAD else me.upload_settings or base
        base = base.but(**{name: getattr(last, name) for name, rule in RULES.items() if rule.private})
    pins = me.pins
    me.open(_trainable(me, query, base))
    if key == UPLOAD:
        me.pins = [pin for pin in pins if pin.dataset == UPLOAD]
    else:
        me.pins = [_trainable(me, decode(pin), base) for pin in query.get("pin", [])[:MOST_PINS]]
    if not all(epoch.isdecimal() for epoch in st.query_params.get_all("epoch")):
        me.messages.append(("The link's epoch was ignored. It must be a whole number.", "warning"))


def _trainable(me: Visitor, query: Query, base: Settings) -> Settings:
    """The query's settings, less any that cannot be used."""
    settings, problems = from_query(query, base)
    if _fault(me, settings):
        wanted, settings = settings.differences(base), base
        for name, value in wanted.items():
            fault = _fault(me, settings.but(**{name: value}))
            if fault:
                problems.append(f"The link's {name} was ignored. {fault}")
            else:
                settings = settings.but(**{name: value})
    me.messages += [(problem, "warning") for problem in problems]
    return settings


def _fault(me: Visitor, settings: Settings) -> str:
    try:
        me.setup(settings).start(settings)
    except InputError as error:
        return str(error)
    return ""


def query_of(me: Visitor) -> Query:
    base, private = me.dataset.settings, me.settings.dataset == UPLOAD
    query = to_query(me.settings, base, private)
    if me.pins and not private:
        query["pin"] = [encode(to_query(pin, base, always=["learning_rate"])) for pin in me.pins]
    return query


def write_address(me: Visitor) -> None:
    just_opened, me.query = me.query is None, query_of(me)
    if me.query != _in_browser():
        # The player owns the epoch. It is passed on only from a link just opened, before the player has seen it.
        epoch = {"epoch": st.query_params.get_all("epoch")} if "epoch" in st.query_params and just_opened else {}
        st.query_params.from_dict(me.query | epoch)


def _in_browser() -> Query:
    return {name: st.query_params.get_all(name) for name in st.query_params if name in RULES or name == "pin"}
