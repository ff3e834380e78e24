"""A link's way from the projector to a phone."""

import io

import numpy as np
import zxingcpp
from PIL import Image, ImageFilter, ImageOps
from playwright.sync_api import expect


def drawing(count, decimals=1):
    random = np.random.default_rng(count)
    return [(*random.uniform(0, 10, 2).round(decimals).tolist(), at % 2) for at in range(count)]


def long_link(rows):
    return "?dataset=drawn&points=" + "_".join(str(value) for row in rows for value in row)


def presenting(app):
    return "present=1" in app.page.url


def photographed(screenshot):
    """Half the size, askew, out of focus, washed out and grainy."""
    picture = Image.open(io.BytesIO(screenshot)).convert("L").rotate(3, Image.Resampling.BICUBIC, expand=True)
    picture = ImageOps.scale(picture, 0.5).filter(ImageFilter.GaussianBlur(1))
    grain = np.random.default_rng(0).normal(0, 4, (picture.height, picture.width))
    return (70 + 0.55 * np.asarray(picture) + grain).astype(np.uint8)


def test_a_full_drawings_code_scans_from_a_dark_projector_and_a_denser_one_is_not_shown(visit):
    rows = drawing(200)
    pins = "&pin=learning_rate%3D0.01&pin=learning_rate%3D0.1"
    app = visit(f"{long_link(rows)}{pins}&present=1&v=3", color_scheme="dark").click("Share")
    dialog = app.page.get_by_role("dialog")
    link, code = dialog.locator("code").inner_text(), dialog.get_by_role("img", name="QR code")
    assert "".join(f"{round(2020 * x + 20 * y + orange):05}" for x, y, orange in rows) in link
    box = code.bounding_box()
    assert presenting(app)
    assert box["height"] > 0.9 * 768

    screenshot = app.page.screenshot()
    assert [found.text for found in zxingcpp.read_barcodes(photographed(screenshot))] == [link]
    left, top, side = box["x"] + 8, box["y"] + 8, box["width"] - 16  # inside the dialog's round corners
    shades = np.asarray(Image.open(io.BytesIO(screenshot)).convert("L").crop((left, top, left + side, top + side)))
    assert set(np.unique(shades)) == {0, 255}
    assert all(np.rot90(shades, turns)[:20].min() == 255 for turns in range(4))  # the quiet zone

    app.open(long_link(drawing(150, decimals=2))).click("Share")
    expect(dialog).to_contain_text("too long for a QR code")
    expect(dialog.locator("code")).to_contain_text("points=")
    expect(code).to_have_count(0)


def test_a_link_does_not_put_a_phone_in_presentation_mode_but_its_owner_can(visit):
    app = visit("?dataset=iris&present=1", width=390, height=800).shows("virginica")
    assert not presenting(app)
    app.page.get_by_test_id("stExpandSidebarButton").click()
    assert presenting(app.press("Presentation mode"))
    app.page.reload()
    assert presenting(app.wait())
    assert app.main.evaluate("main => main.scrollWidth") <= 390

    app.page.get_by_role("link", name="Learn", exact=True).dispatch_event("click")
    app.wait().page.go_back()
    assert presenting(app.wait().shows("virginica"))

    app.page.set_viewport_size({"width": 932, "height": 430})  # the screen turns with it
    assert not presenting(app.open("learn?lesson=3&present=1").shows("One step by hand"))
