"""How often the Playground redraws while something is dragged."""

import math
import time
from collections.abc import Iterator

from playwright.sync_api import Page

from core.datasets.library import built_in

from .in_browser import FRAME_RATE, new_page, settle
from .measure import Result
from .servers import chromium, logit_lab, serving

# The equation is rewritten whenever the stage shows another run.
COUNT_REDRAWS = """() => {
  const equation = document.querySelector(".ll-footer");
  window.redraws = 0;
  let last = equation.textContent;
  const look = () => {
    redraws += equation.textContent !== last;
    last = equation.textContent;
    requestAnimationFrame(look);
  };
  look();
}"""
SECONDS = 3
FULL_DRAWING = "".join(f"{2020 * (n % 20) // 2 + 20 * (n // 20) + (n % 20 + n % 7 > 12):05}" for n in range(200))


def _rate_dragging(page: Page, url: str) -> float:
    page.goto(url)
    settle(page)
    slider = page.get_by_role("slider", name="Learning rate slider")
    slider.hover()
    page.mouse.down()
    page.wait_for_timeout(1000)
    page.evaluate(COUNT_REDRAWS)
    rate = float(slider.evaluate(FRAME_RATE, False))
    # Rates that all reach the optimum give the same equation, so not every frame counts as a redraw.
    assert page.evaluate("redraws") > rate * SECONDS / 2, "the stage did not follow the slider"
    page.mouse.up()
    return rate


def _point_dragging(page: Page, url: str, x: float, y: float) -> float:
    page.goto(url)
    settle(page)
    box = page.locator("[data-panel=surface] .nsewdrag").bounding_box()
    assert box
    page.mouse.move(box["x"] + x / 10 * box["width"], box["y"] + (1 - y / 10) * box["height"])
    page.mouse.down()
    page.evaluate(COUNT_REDRAWS)
    started = time.perf_counter()
    while (spent := time.perf_counter() - started) < SECONDS:
        across, down = (0.5 + 0.4 * wave(4 * spent) for wave in (math.cos, math.sin))
        page.mouse.move(box["x"] + across * box["width"], box["y"] + down * box["height"])
    redraws = page.evaluate("redraws")
    page.mouse.up()
    return float(redraws) / spent


def dragging() -> Iterator[Result]:
    with serving(logit_lab()) as server, chromium() as browser:
        page = new_page(browser)
        rates = {key: _rate_dragging(page, f"{server.url}/?dataset={key}") for key in built_in()}
        slowest = min(rates, key=rates.__getitem__)
        what = f"Dragging the rate, on the slowest built-in dataset ({slowest})"
        yield Result(what, f"{rates[slowest]:.0f} frames/s", "60 frames/s", "", "55 or more", rates[slowest] >= 55)
        for points, query in ((14, ""), (200, f"&v=3&drawing={FULL_DRAWING}")):
            fits = _point_dragging(page, f"{server.url}/?dataset=drawn{query}", 2, 3)
            yield Result(
                f"Dragging one of {points} drawn points", f"{fits:.0f} fits/s", "", "", "10 or more", fits >= 10
            )
