"""Plotly's script, cut down to the kinds of trace that we draw. tests/test_figures.py fails if its form changes.

The script is a list of modules, `var name=module(…);`, each run when it is first called. The last one registers every
kind of trace. So whatever cannot be reached from a shorter list can go: three quarters of it, mostly maps and WebGL.
"""

import re
from functools import cache
from importlib.resources import files

FLAT_TRACES = ("bar", "heatmap", "contour")  # and scatter, which is built in
SOLID_TRACES = ("scatter3d", "surface")

# Modules have two forms, whose makers' names the minifier chooses. An inner one stands in the text of the one before.
MAKERS = re.compile(r"var (?P<inner>[\w$]+)=\(e,t,r\)=>\(\)=>.+?var (?P<outer>[\w$]+)=\(e,t\)=>\(\)=>")
KINDS = re.compile(r"(?<=\.register\(\[).*?(?=\])")
CALL = re.compile(r"(?<![\w$.])([\w$]++)\(\)")


@cache
def plotly_script(with_3d: bool) -> str:
    """All of it, should a release be put together in another way."""
    whole = (files("plotly") / "package_data" / "plotly.min.js").read_text("utf-8")
    if not (makers := MAKERS.search(whole, 0, 5000)):
        return whole
    start, *parts = re.split(rf"var ([\w$]+)={re.escape(makers['outer'])}\(", whole)
    modules, last = dict(zip(parts[::2], parts[1::2], strict=True)), parts[-2]
    wanted = FLAT_TRACES + SOLID_TRACES * with_3d

    def fewer(kinds: re.Match[str]) -> str:
        return ",".join(f"{name}()" for name in CALL.findall(kinds[0]) if _trace_of(name, modules) in wanted)

    modules[last] = KINDS.sub(fewer, modules[last], count=1)
    needed = _reached(last, modules, makers["inner"])
    return start + "".join(f"var {name}={makers['outer']}({text}" for name, text in modules.items() if name in needed)


def _trace_of(name: str, modules: dict[str, str]) -> str | None:
    """A registered module only names another, which describes the trace."""
    found = re.search(r'moduleType:"trace",name:"(\w+)"', modules[CALL.findall(modules[name])[0]])
    return found[1] if found else None


def _reached(first: str, modules: dict[str, str], inner_maker: str) -> set[str]:
    inner = re.compile(rf"[ ,]([\w$]++)={re.escape(inner_maker)}\(")
    homes = {name: home for home, text in modules.items() for name in (home, *inner.findall(text))}
    reached, unread = {first}, [first]
    while unread:
        called = {homes[name] for name in CALL.findall(modules[unread.pop()]) if name in homes} - reached
        reached |= called
        unread += called
    return reached
